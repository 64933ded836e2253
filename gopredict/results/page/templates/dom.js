// Names only ever enter the page as text nodes, or as attributes that run nothing.
const $ = (selector) => document.querySelector(selector);

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const heading = (text) => element("h1", { tabindex: -1 }, text);
const note = (...parts) => element("p", { class: "note" }, parts);
const lead = (...parts) => element("p", { class: "lead" }, parts);
const outside = (text, href) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);
const joined = (nodes, between = ", ") => nodes.map((node, at) => (at ? [between, node] : node));
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, what) => `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;

// The address holds all that is shown: a view, and its settings.
const address = (view, settings) => `#${view}?${new URLSearchParams(Object.entries(settings).filter(([, value]) => value))}`;
const termLink = (term, more = {}) => element("a", { href: address("term", { id: term.id, ...more }) }, term.name);
const labelOf = (gene) => (gene.symbol && gene.symbol !== gene.name ? `${gene.name} (${gene.symbol})` : gene.name);
const geneLink = (gene) => element("a", { href: address("gene", { name: gene.name }) }, labelOf(gene));

function checkbox(label, key, settings) {
  const change = (event) => amend({ [key]: event.target.checked ? "1" : "" });
  return element("label", {}, element("input", { type: "checkbox", id: key, checked: Boolean(settings[key]), change }), label);
}

function choice(label, key, options, chosen) {
  const items = Object.entries(options).map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  const change = (event) => amend({ [key]: event.target.value, rising: "" });
  return element("label", {}, `${label} `, element("select", { id: key, change }, items));
}
