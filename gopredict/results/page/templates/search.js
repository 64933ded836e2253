// Genes by any whole name, before those whose names only start so. Terms by their words.
const MOST_FOUND = 25;
let index;

function indexed() {
  const named = new Map();
  for (const field of [(gene) => [gene.name], (gene) => gene.aliases]) {
    for (const gene of genes) {
      for (const name of field(gene)) {
        const key = name.toUpperCase();
        named.set(key, [...(named.get(key) ?? []), { gene, name }]);
      }
    }
  }
  return {
    named,
    names: [...named.keys()],
    descriptions: genes.map((gene) => gene.description.toUpperCase()),
    terms: terms.map((term) => `${term.name} ${term.id}`.toUpperCase()),
  };
}

// The share of letter pairs that two texts have in common, which a slip of the finger lowers little.
function likenessTo(text) {
  const pairsOf = (own) => Array.from(` ${own}`, (letter, at) => letter + (own[at] ?? " "));
  const typed = new Set(pairsOf(text));
  return (other) => (Math.abs(other.length - text.length) > 3 ? 0 : (2 * new Set(pairsOf(other).filter((pair) => typed.has(pair))).size) / (typed.size + other.length + 1));
}

function nearest(items, nameOf, text) {
  const likeness = likenessTo(text);
  const scored = items.map((item) => [likeness(nameOf(item).toUpperCase()), item]).filter(([score]) => score >= 0.5);
  return scored.sort((a, b) => b[0] - a[0]).slice(0, 4).map(([, item]) => item);
}

function found(query) {
  const text = query.trim().toUpperCase();
  const words = text.split(/\s+/);
  const holds = (own) => words.every((word) => own.includes(word));
  const shortest = (a, b) => a.length - b.length;
  const exact = (index.named.get(text) ?? []).toSorted((a, b) => (b.name === query.trim()) - (a.name === query.trim()));
  const starting = index.names.filter((name) => name.startsWith(text)).sort(shortest).slice(0, 10 * MOST_FOUND).flatMap((name) => index.named.get(name));
  const described = genes.filter((_, at) => holds(index.descriptions[at])).map((gene) => ({ gene, name: gene.name }));
  const seen = new Set(exact.map(({ gene }) => gene));
  return {
    exact: exact.filter(({ gene }, at) => exact.findIndex((other) => other.gene === gene) === at),
    others: [...starting, ...described].filter(({ gene }) => !seen.has(gene) && seen.add(gene)),
    terms: terms.filter((_, at) => holds(index.terms[at])).sort((a, b) => shortest(a.name, b.name)),
  };
}

function searchView({ q = "" }) {
  const results = found(q);
  const geneItem = ({ gene, name }) => element("li", {}, geneLink(gene), name !== gene.name && name !== gene.symbol && ` (${name})`, gene.description && `: ${gene.description}`);
  const termItem = (term) => element("li", {}, termLink(term), ` (${term.aspect}, ${counted(term.size, data.genome ? "protein" : "known gene")})`);
  const part = (id, title, items, item) => items.length > 0 && [
    element("h2", {}, title),
    element("ul", { id }, items.slice(0, MOST_FOUND).map(item)),
    items.length > MOST_FOUND && note("There are more: type more to narrow them down."),
  ];
  const parts = [
    part("exact", "With this name", results.exact, geneItem),
    part("found-terms", "Terms", results.terms, termItem),
    part("found-genes", results.exact.length ? "Other genes" : "Genes", results.others, geneItem),
  ].filter(Boolean);
  if (parts.length) return [heading(`Search for “${q}”`), parts];
  const text = q.trim().toUpperCase();
  const meant = [...nearest(genes, (gene) => gene.name, text).map(geneLink), ...nearest(terms, (term) => term.name, text).map((term) => termLink(term))];
  return [heading(`Nothing is called “${q}”`), meant.length > 0 && element("p", { id: "meant" }, "Did you mean ", joined(meant), "?")];
}
