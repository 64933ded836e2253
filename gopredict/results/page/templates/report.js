"use strict";
// Names only ever enter the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const $ = (selector) => document.querySelector(selector);

const terms = data.terms.id.map((_, at) => {
  const term = Object.fromEntries(Object.entries(data.terms).map(([key, column]) => [key, column[at]]));
  term.best = term.hits.length ? term.hits[0][3] : null;
  term.text = [term.id, term.name, ...term.hits.map((hit) => data.genes[hit[0]])].join(" ").toLowerCase();
  return term;
});
const view = { key: "best", falling: true, shown: PAGE, open: null };

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const number = (value, digits = 2) => element("td", { class: "number" }, value === null ? "" : value.toFixed(digits));
const tag = (text, title = "") => element("span", { class: "tag", title }, text);
const percent = (share) => `${Math.round(100 * share)}%`;

function choosable(cells, chosen, choose) {
  const row = element("tr", { tabindex: 0, "aria-current": chosen }, ...cells);
  row.onclick = () => {
    for (const other of row.parentNode.children) other.setAttribute("aria-current", other === row);
    choose();
  };
  row.onkeydown = (event) => event.key === "Enter" && row.click();
  return row;
}

function unpack([gene, rank, tied, score, flags, reasons]) {
  const [type, description] = data.notes[gene];
  return { name: data.genes[gene], type, description, rank, tied, score, flags, reasons };
}

function matching() {
  const words = $("#search").value.toLowerCase().split(/\s+/);
  const sign = view.falling ? -1 : 1;
  return terms.filter((term) => words.every((word) => term.text.includes(word))).sort((one, other) => {
    const [a, b] = [one[view.key], other[view.key]];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "string" ? a.localeCompare(b) : a - b);
  });
}

function showTerms() {
  const found = matching();
  $("#terms tbody").replaceChildren(...found.slice(0, view.shown).map((term) => choosable(
    [element("td", {}, term.name, tag(term.aspect)), number(term.known, 0), number(term.best, 3), number(term.expected ?? term.recall), number(term.precision)],
    term === view.open,
    () => showTerm(term),
  )));
  $("#more").hidden = found.length <= view.shown;
  $("#count").textContent = `${found.length} of ${terms.length} terms`;
  for (const button of document.querySelectorAll("#terms th button")) {
    const order = view.falling ? "descending" : "ascending";
    button.parentNode.setAttribute("aria-sort", button.dataset.key === view.key ? order : "none");
  }
}

function confidence(term) {
  if (term.expected !== null) return `If all ${term.hits.length} were studied, expect ${term.expected.toFixed(1)} to have the term.`;
  if (term.recall === null) return "There are too few known genes to measure how well they are found again.";
  return `When hidden, ${percent(term.recall)} of the known genes came back in the top ${data.top} `
    + `(${percent(term.recallByDegree)} by degree alone). Known genes are easier to find than new ones.`;
}

function showTerm(term) {
  view.open = term;
  const hits = term.hits.map(unpack);
  const rows = hits.map((hit, at) => choosable([
    number(hit.rank, 0),
    element("td", {}, hit.name,
      hit.flags & 1 ? tag("IEA", "It already has this term by electronic annotation") : "",
      hit.flags & 2 ? tag("networks only", "The annotation file does not name it") : "",
      hit.tied ? tag(`tied with ${hit.tied}`, "Other genes have the same score, so their order means nothing") : "",
      hit.type && hit.type !== "protein" ? tag(hit.type, "The gene's type") : ""),
    number(hit.score, 3),
    element("td", {}, element("div", { class: "about", title: hit.description }, hit.description)),
  ], at === 0, () => showHit(hit)));
  $("#detail").replaceChildren(
    element("h3", {}, term.name, term.id === term.name ? "" : tag(term.id)),
    element("p", { class: "note" }, `${term.known} known genes. ${confidence(term)}`),
    element("table", { id: "hits" },
      element("thead", {}, element("tr", {}, element("th", {}), element("th", {}, "Candidate"),
        element("th", { class: "number" }, "Score"),
        element("th", {}, "Description"))),
      element("tbody", {}, ...rows)),
    element("div", { id: "why" }),
  );
  if (hits.length) showHit(hits[0]);
}

function showHit(hit) {
  $("#why").replaceChildren(
    element("h4", {}, `Why ${hit.name} is listed`),
    hit.reasons.length ? "" : "No evidence speaks for it.",
    element("ul", {}, ...hit.reasons.map(([kind, share, text]) => element("li", {}, text, tag(`${data.kinds[kind]}, ${share}%`)))),
  );
}

$("#search").oninput = () => { view.shown = PAGE; showTerms(); };
$("#more").onclick = () => { view.shown += 5 * PAGE; showTerms(); };
for (const button of document.querySelectorAll("#terms th button")) {
  button.onclick = () => {
    view.falling = button.dataset.key === view.key ? !view.falling : button.dataset.key !== "name";
    view.key = button.dataset.key;
    showTerms();
  };
}
showTerm(matching()[0]);
showTerms();
