const ASPECTS = { BP: "Biological process", MF: "Molecular function", CC: "Cellular component" };
const aspectName = (aspect) => (Object.hasOwn(ASPECTS, aspect) ? ASPECTS[aspect] : aspect);
let data, terms, genes, aspects, termsById, genesByName;

function records(columns) {
  const entries = Object.entries(columns);
  return entries[0][1].map((_, at) => Object.fromEntries(entries.map(([key, column]) => [key, column[at]])));
}

async function unpack() {
  const text = atob($("#data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  terms = records(data.terms).map((term) => Object.assign(term, { candidates: [], fresh: [], children: [] }));
  genes = records(data.genes).map((gene) => Object.assign(gene, { functions: [], candidacies: [] }));
  terms.forEach((term) => term.parents.forEach((parent) => terms[parent].children.push(term)));
  const { pairs } = data;
  const electronic = new Set(pairs.electronic);
  for (const [name, list] of Object.entries(data.lists)) {
    list.pairs.forEach((at, place) => {
      const [term, gene] = [terms[pairs.term[at]], genes[pairs.gene[at]]];
      const pair = { term, gene, score: pairs.score[at], note: list.notes[place], electronic: electronic.has(at), reasons: pairs.reasons[at] };
      (name === "functions" ? gene : term)[name].push(pair);
      if (name === "candidates") gene.candidacies.push(pair);
    });
  }
  aspects = [...new Set(terms.filter((term) => term.predicted).map((term) => term.aspect))].sort();
  termsById = new Map(terms.map((term) => [term.id, term]));
  genesByName = new Map(genes.map((gene) => [gene.name, gene]));
}

const total = (pairs) => pairs.reduce((sum, pair) => sum + pair.score, 0);

// Those with the term or one below it: known genes or, in a new genome, annotated proteins.
function membersOf(term) {
  const below = new Set([term]);
  for (const one of below) one.children.forEach((child) => below.add(child));
  return genes.filter((gene) => (data.genome ? gene.functions.some((pair) => below.has(pair.term)) : gene.known.some((at) => below.has(terms[at]))));
}
