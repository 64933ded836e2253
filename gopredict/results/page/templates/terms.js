// The opening view: all terms, the most promising first.
const ROWS_A_PAGE = 50;

function termColumns(list) {
  const best = (term) => term[list].slice(0, 4).map((pair) => pair.gene);
  const size = { key: "size", title: data.genome ? "Proteins" : "Known genes", kind: "number", value: (term) => term.size };
  const expected = { key: "confidence", title: "Expect right", kind: "number", value: (term) => Number(total(term[list]).toFixed(2)) };
  const recall = { key: "confidence", title: "Recall", kind: "number", value: (term) => term.recall, cell: (term) => (term.recall === null ? "" : percent(term.recall)) };
  return [
    { title: "Id", hidden: true, value: (term) => term.id },
    { key: "name", title: "Term", value: (term) => term.name, cell: (term) => termLink(term, { fresh: list === "fresh" && "1" }) },
    { title: "Aspect", kind: "short", value: (term) => term.aspect },
    size,
    ...(data.genome ? [] : [data.probabilities ? { ...expected, cell: (term) => total(term[list]).toFixed(1) } : recall]),
    { title: data.genome ? "The likeliest" : "Best candidates", value: (term) => best(term).map((gene) => gene.name).join(", "), cell: (term) => joined(best(term).map(geneLink)) },
  ];
}

function sortedBy(rows, column, rising) {
  const compare = (a, b) => (a === null || b === null ? (a === null) - (b === null) : (rising ? 1 : -1) * (a.localeCompare?.(b) ?? a - b));
  return rows.map((row) => [column.value(row), row]).sort(([a], [b]) => compare(a, b)).map(([, row]) => row);
}

function termsView(settings) {
  const list = settings.fresh && !data.genome ? "fresh" : "candidates";
  const columns = termColumns(list);
  const sortable = columns.filter((column) => column.key);
  const sorting = sortable.find((column) => column.key === settings.sort) ?? sortable.at(-1);
  const rising = (sorting.key === "name") !== Boolean(settings.rising);
  const offered = terms.filter((term) => term.predicted && (term.size || !data.genome) && (!settings.aspect || term.aspect === settings.aspect));
  const specific = offered.filter((term) => term.size <= data.largestSpecific);
  const rows = sortedBy(settings.broad || !specific.length ? offered : specific, sorting, rising);
  const shown = Number(settings.rows) || ROWS_A_PAGE;

  function header(column) {
    if (!column.key) return element("th", {}, column.title);
    const next = { ...settings, sort: column.key, rising: column === sorting && !settings.rising && "1" };
    const order = column === sorting && (rising ? "ascending" : "descending");
    const click = (event) => { event.preventDefault(); amend(next); };
    return element("th", { class: column.kind ?? false, "aria-sort": order }, element("a", { id: `by-${column.key}`, href: address("terms", next), click }, column.title));
  }

  return [
    element("h2", {}, "Terms"),
    !data.genome && note(data.probabilities
      ? "“Expect right” is how many of a term's listed candidates would turn out to have it, if all were studied."
      : "“Recall” is the share of a term's known genes that came back among its candidates when they were hidden."),
    element("div", { class: "controls" },
      choice("Aspect", "aspect", { "": "All", ...Object.fromEntries(aspects.map((aspect) => [aspect, aspectName(aspect)])) }, settings.aspect ?? ""),
      choice("Sort by", "sort", Object.fromEntries(sortable.map((column) => [column.key, column.title])), sorting.key),
      !data.genome && checkbox("Only uncharacterised genes", "fresh", settings),
      checkbox(`Broad terms too (over ${data.largestSpecific} genes)`, "broad", settings),
      downloadButton("terms", columns, rows)),
    table("terms", columns, rows.slice(0, shown), header),
    element("div", { class: "controls" },
      element("span", { id: "count", role: "status" }, `${Math.min(shown, rows.length)} of ${counted(rows.length, "term")}`),
      rows.length > shown && element("button", { type: "button", id: "more", click: () => amend({ rows: shown + 4 * ROWS_A_PAGE }) }, "Show more")),
  ];
}
