// One gene: what it may do, apart from what is known.
const MOST_UNFOLDED = 12;
const EVIDENCE = ["none", "weak", "good"];

function functionColumns(withEvidence) {
  return [
    { title: "Id", hidden: true, value: (pair) => pair.term.id },
    { title: "Term", value: (pair) => pair.term.name, cell: (pair) => [termLink(pair.term), unsaidIea(pair) && element("div", { class: "note" }, "Already has it by electronic annotation.")] },
    { title: "Aspect", kind: "short", value: (pair) => pair.term.aspect },
    scoreColumn(),
    ...(withEvidence ? [{ title: "Evidence", kind: "short", value: (pair) => EVIDENCE[pair.note] }] : []),
    reasonColumn(),
  ];
}

function knownFunctions(gene) {
  const known = gene.known.map((at) => terms[at]).sort((a, b) => a.size - b.size);
  const lists = [...Map.groupBy(known, (term) => term.aspect)].sort();
  return element("div", { id: "known" },
    element("h2", {}, "Known functions"),
    lists.map(([aspect, own]) => element("details", { open: own.length <= MOST_UNFOLDED },
      element("summary", {}, `${aspectName(aspect)} (${own.length})`), element("p", {}, joined(own.map((term) => termLink(term)), "; ")))),
    !known.length && element("p", {}, "None: it is uncharacterised."));
}

function geneView(settings) {
  const named = found(settings.name ?? "").exact;
  const gene = genesByName.get(settings.name) ?? (named.length === 1 && named[0].gene);
  if (!gene) return searchView({ q: settings.name ?? "" });
  const columns = functionColumns(!data.genome);
  const without = data.lists.functions ? aspects.filter((aspect) => !gene.functions.some((pair) => pair.term.aspect === aspect)) : [];
  const others = gene.candidacies.filter((pair) => !gene.functions.some((own) => own.term === pair.term)).sort((a, b) => b.score - a.score);
  const [database, href] = gene.link;
  return [
    heading(labelOf(gene)),
    gene.description && element("p", {}, gene.description),
    note(joined([gene.type && sentence(gene.type), gene.aliases.length > 0 && `Also called ${gene.aliases.slice(0, 6).join(", ")}`, outside(`Look\u00a0it\u00a0up\u00a0at\u00a0${database}`, href)].filter(Boolean), " · ")),
    gene.type === "dubious ORF" && lead("It is probably no gene. Deleting it may hit a real gene that it overlaps."),
    !data.genome && knownFunctions(gene),
    element("h2", {}, data.genome ? "Predicted functions" : "Likely new functions"),
    without.length > 0 && lead(`There is no real evidence for ${data.genome ? "a" : "a new"} ${without.map((aspect) => aspectName(aspect).toLowerCase()).join(" or ")}.`),
    !data.lists.functions && lead("Only each term's best genes were kept, so its own functions cannot be ranked."),
    gene.functions.length > 0 && [element("div", { class: "controls" }, downloadButton(gene.name, columns, gene.functions)), table("functions", columns, gene.functions)],
    others.length > 0 && element("details", {}, element("summary", {}, `It is also among the best candidates for ${counted(others.length, "term")}`), table("candidacies", functionColumns(false), others.slice(0, 100))),
  ];
}
