"use strict";
// Names only ever enter the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const SVG = "http://www.w3.org/2000/svg";
const $ = (selector) => document.querySelector(selector);

const terms = data.terms.id.map((_, at) => {
  const term = Object.fromEntries(Object.entries(data.terms).map(([key, column]) => [key, column[at]]));
  term.best = term.hits.length ? term.hits[0][3] : null;
  term.text = [term.id, term.name, ...term.hits.map((hit) => data.genes[hit[0]])].join(" ").toLowerCase();
  return term;
});
const view = { key: "best", falling: true, shown: PAGE, open: null };

function element(tag, attributes, ...children) {
  const drawn = ["svg", "line", "circle", "text"].includes(tag);
  const node = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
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

function unpack([gene, rank, tied, score, explained, flags, own, known, ...lists]) {
  const pairs = (flat) => flat.flatMap((value, at) => (at % 2 ? [] : [[value, flat[at + 1]]]));
  const [annotations, genes, networks, neighbours] = lists.map(pairs);
  const [type, description] = data.notes[gene];
  return { name: data.genes[gene], type, description, rank, tied, score, explained, flags, own, known, annotations, genes, networks, neighbours };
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
    [element("td", {}, term.name, tag(term.aspect)), number(term.known, 0), number(term.best, 3), number(term.recall), number(term.precision)],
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
  if (term.recall === null) return "There are too few known genes to measure how well they are found again.";
  return `When hidden, ${percent(term.recall)} of the known genes came back in the top ${data.top} `
    + `(${percent(term.recallByDegree)} by degree alone). Known genes are easier to find than new ones.`;
}

function showTerm(term) {
  view.open = term;
  const hits = term.hits.map(unpack);
  const key = (kind, text) => [element("span", { class: `key ${kind}` }), text];
  const rows = hits.map((hit, at) => choosable([
    number(hit.rank, 0),
    element("td", {}, hit.name,
      hit.flags & 1 ? tag("IEA", "It already has this term by electronic annotation") : "",
      hit.flags & 2 ? tag("networks only", "The annotation file does not name it") : "",
      hit.tied ? tag(`tied with ${hit.tied}`, "Other genes have the same score, so their order means nothing") : "",
      hit.type && hit.type !== "protein" ? tag(hit.type, "The gene's type") : ""),
    number(hit.score, 3),
    element("td", {}, element("div", { class: "bar", title: `${hit.own}% own prior, ${hit.known}% known genes` },
      ...["own", "known"].map((kind) => element("span", { class: kind, style: `width:${hit[kind]}%` })))),
    element("td", {}, element("div", { class: "about", title: hit.description }, hit.description)),
  ], at === 0, () => showHit(hit)));
  $("#detail").replaceChildren(
    element("h3", {}, term.name, term.id === term.name ? "" : tag(term.id)),
    element("p", { class: "note" }, `${term.known} known genes. ${confidence(term)}`),
    element("table", { id: "hits" },
      element("thead", {}, element("tr", {}, element("th", {}), element("th", {}, "Candidate"),
        element("th", { class: "number" }, "Score"),
        element("th", { colspan: 2 }, ...key("own", "own prior"), ...key("known", "known genes"), ...key("other", "other priors")))),
      element("tbody", {}, ...rows)),
    element("div", { id: "why" }),
  );
  if (hits.length) showHit(hits[0]);
}

function showHit(hit) {
  const part = (title, pairs, names) => [
    element("h4", {}, title),
    element("ul", {}, ...pairs.filter(([, share]) => share > 0).map(([at, share]) => element("li", {}, `${names[at]}: ${share}%`))),
  ];
  $("#why").replaceChildren(
    element("div", {},
      element("h4", {}, `${hit.name} has the propagation score ${hit.explained}`),
      ...part(`${hit.own}% is its own prior`, hit.annotations, data.annotations),
      ...part(`${100 - hit.own}% arrives over networks`, hit.networks, data.networks),
      ...part(`${hit.known} of those ${100 - hit.own} points start at known genes`, hit.genes, data.genes)),
    neighbourhood(hit),
  );
}

// A known neighbour's index is stored with its bits flipped.
function neighbourhood(hit) {
  const most = Math.max(1, ...hit.neighbours.map(([, share]) => share));
  const node = (x, y, kind, name) => [
    element("circle", { cx: x, cy: y, r: 8, fill: `var(--${kind})` }),
    element("text", { x, y: y + (y < 0 ? -12 : 20) }, name),
  ];
  const places = hit.neighbours.map(([gene, share], at) => {
    const angle = 2 * Math.PI * at / hit.neighbours.length - Math.PI / 2;
    return { x: 115 * Math.cos(angle), y: 80 * Math.sin(angle), share, known: gene < 0, name: data.genes[gene < 0 ? ~gene : gene] };
  });
  return element("svg", { viewBox: "-165 -115 330 250", role: "img", "aria-label": "The neighbours that give most support" },
    ...places.map((p) => element("line", { x2: p.x, y2: p.y, stroke: "var(--other)", "stroke-width": 0.6 + 5 * p.share / most })),
    ...places.flatMap((p) => node(p.x, p.y, p.known ? "known" : "other", p.name)),
    ...node(0, 0, "own", hit.name),
    element("text", { y: 128 }, places.length ? "Neighbours by support; blue ones have the term" : "No neighbour gives support"),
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
