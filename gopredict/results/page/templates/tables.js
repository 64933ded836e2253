// A column has a `title`, a `value` for downloads and, if that is not what is shown, a `cell`.
function table(id, columns, rows, header = (column) => element("th", { class: column.kind ?? false }, column.title)) {
  const shown = columns.filter((column) => !column.hidden);
  const cell = (column, row) => element("td", { class: column.kind ?? false, "data-label": column.title }, (column.cell ?? column.value)(row));
  return element("table", { id, class: "cards" },
    element("thead", {}, element("tr", {}, shown.map(header))),
    element("tbody", {}, rows.map((row) => element("tr", {}, shown.map((column) => cell(column, row))))));
}

// A spreadsheet would run a cell that starts as a formula does.
const asText = (value) => (typeof value === "string" ? value.replace(/[\t\r\n]/g, " ").replace(/^(?='*[=+\-@"#!`])/, "'") : value ?? "");

function downloadButton(name, columns, rows) {
  function click() {
    const lines = [columns.map((column) => column.title), ...rows.map((row) => columns.map((column) => asText(column.value(row))))];
    const text = lines.map((cells) => `${cells.join("\t")}\n`).join("");
    const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
    element("a", { href, download: `${name.replace(/[^\w.-]+/g, "_")}.tsv` }).click();
  }
  return element("button", { type: "button", id: "download", click }, "Download this table");
}

const reasonsOf = (pair) => pair.reasons.map((at) => sentence(data.texts[at]));

const unsaidIea = (pair) => pair.electronic && !reasonsOf(pair).some((text) => text.endsWith("(IEA)"));

function remarks(pair) {
  return [
    pair.gene.type !== "protein" && pair.gene.type && `${sentence(pair.gene.type)}.`,
    unsaidIea(pair) && "Already has this term by electronic annotation.",
    !pair.gene.listed && "Not in the annotation file.",
  ].filter(Boolean);
}

const scoreColumn = () => ({
  title: data.probabilities ? "Probability" : "Score",
  kind: "number",
  value: (pair) => pair.score,
  cell: ({ score }) => [score < 0.01 ? score.toPrecision(1) : Math.min(score, 0.99).toFixed(2), element("span", { class: "bar", style: `width: ${100 * score}%` })],
});

const reasonColumn = () => ({
  title: "Why",
  value: (pair) => reasonsOf(pair).join("; "),
  cell: (pair) => (pair.reasons.length ? element("ul", {}, reasonsOf(pair).map((text) => element("li", {}, text))) : "No evidence speaks for it."),
});
