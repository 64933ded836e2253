// One term: its candidates, and why each is listed.
const ENOUGH_TO_JUDGE = 5;

function confidence(term, pairs, fresh) {
  if (data.probabilities) return `If all ${pairs.length} were studied, expect ${total(pairs).toFixed(1)} to have this term.`;
  if (data.genome || fresh) return "Scores rank the genes, and are no probabilities.";
  if (term.recall === null) return "There are too few known genes to test how well they are found again.";
  return `When its known genes were hidden, ${percent(term.recall)} came back among the candidates. Simply listing the best-connected `
    + `genes brought back ${percent(term.recall_by_degree)}. Known genes are easier to find than new ones.`;
}

function laterRecord(term) {
  if (!term.true_genes) return "";
  const gained = `In the test against later annotations, ${counted(term.true_genes, "gene")} gained this term`;
  if (term.true_genes < ENOUGH_TO_JUDGE) return note(`${gained}: too few to say how good its ranking is.`);
  const chance = (term.true_genes / term.ranked_genes).toPrecision(1);
  return note(`${gained}. Their average precision was ${term.average_precision.toFixed(2)}, where 1 is perfect and chance is about ${chance}.`);
}

function termView(settings) {
  const term = termsById.get(settings.id);
  if (!term) return searchView({ q: settings.id ?? "" });
  const fresh = Boolean(settings.fresh) && !data.genome;
  const pairs = fresh ? term.fresh : term.candidates;
  const about = (pair) => [...remarks(pair), ...(pair.note ? [`Tied with ${counted(pair.note, "other")}.`] : [])];
  const columns = [
    { title: "Rank", kind: "number", value: (pair) => 1 + pairs.findIndex((other) => other === pair || (pair.note && other.score === pair.score)) },
    { title: data.genome ? "Protein" : "Gene", kind: "name short", value: (pair) => pair.gene.name, cell: (pair) => geneLink(pair.gene) },
    scoreColumn(),
    { title: "Description", value: (pair) => pair.gene.description, cell: (pair) => [pair.gene.description, about(pair).length > 0 && element("div", { class: "note" }, about(pair).join(" "))] },
    { title: "Remarks", hidden: true, value: (pair) => about(pair).join(" ") },
    reasonColumn(),
  ];
  const members = membersOf(term);
  const narrower = term.children.filter((child) => child.size || child.predicted);
  return [
    heading(sentence(term.name)),
    note(joined([aspectName(term.aspect), term.link ? outside(`${term.id} at AmiGO`, term.link) : term.id], " · ")),
    term.definition && element("p", { id: "definition" }, term.definition),
    element("h2", {}, data.genome ? "The likeliest proteins" : "Candidates"),
    pairs.length ? lead(confidence(term, pairs, fresh)) : lead(term.predicted ? "No gene is a candidate." : "This term was not predicted."),
    term.predicted === 1 && element("div", { class: "controls" }, !data.genome && checkbox("Only uncharacterised genes", "fresh", settings), downloadButton(term.id, columns, pairs)),
    pairs.length > 0 && table("candidates", columns, pairs),
    laterRecord(term),
    element("h2", {}, data.genome ? `${counted(members.length, "protein")} got this term` : counted(members.length, "known gene")),
    element("details", { id: "members", open: members.length <= 60 }, element("summary", {}, "Their names"), element("p", {}, joined(members.map(geneLink)))),
    term.parents.length > 0 && note("Broader terms: ", joined(term.parents.map((at) => termLink(terms[at])), "; ")),
    narrower.length > 0 && note("Narrower terms: ", joined(narrower.map((child) => termLink(child)), "; ")),
  ];
}
