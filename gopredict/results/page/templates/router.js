// Shows what the address says, so that links, reload and Back all keep the place.
const VIEWS = new Map([["terms", termsView], ["term", termView], ["gene", geneView], ["search", searchView]]);
const TITLE = document.title;

function current() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const view = VIEWS.has(name) || ["accuracy", "inputs"].includes(name) ? name : "terms";
  return [view, Object.fromEntries(new URLSearchParams(query))];
}

function show() {
  const [view, settings] = current();
  $("#summary").hidden = view !== "terms";
  for (const part of ["accuracy", "inputs"]) $(`#${part}-part`).hidden = view !== part;
  $("#view").replaceChildren(element("div", {}, VIEWS.get(view)?.(settings)));
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${view}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  const title = [...document.querySelectorAll("h1")].find((one) => one.offsetParent);
  document.title = `${title.textContent} · ${TITLE}`;
  return title;
}

function arrive() {
  const [view, settings] = current();
  $("#search").value = view === "search" ? settings.q ?? "" : "";
  show().focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
}

// Other settings for the same view. The control in use keeps the focus.
function amend(changes) {
  const [view, settings] = current();
  const { id } = document.activeElement;
  history.replaceState(history.state, "", address(view, { ...settings, ...changes }));
  show();
  document.getElementById(id)?.focus({ preventScroll: true });
}

const keepScroll = () => history.replaceState({ scroll: scrollY }, "");

function search() {
  const q = $("#search").value;
  const target = q.trim() ? address("search", { q }) : "#terms";
  if (current()[0] === "search") history.replaceState(null, "", target);
  else history.pushState(null, "", target);
  show();
  scrollTo(0, 0);
}

unpack().then(() => {
  index = indexed();
  history.scrollRestoration = "manual";
  for (const event of ["click", "scrollend", "pagehide"]) addEventListener(event, keepScroll, true);
  addEventListener("hashchange", arrive);
  $("#search").addEventListener("input", search);
  $("form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (current()[0] === "search") $("#view a")?.click();
  });
  if ($("#search").value && !location.hash) search();
  else arrive();
});
