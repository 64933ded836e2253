"""Any tool's gene-term-score table or CAFA submission, and the small tables that go with an evaluation."""

import re

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.io.readers.formats import GENE_HEADING
from gopredict.io.readers.labels import term_column
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.io.readers.table import Table
from gopredict.io.readers.verdicts import negative_labels
from gopredict.model.records import Records

# A row of a gene with such a name has a term and a score after it.
_CAFA_LINES = r"(?:AUTHOR|MODEL|KEYWORDS|ACCURACY)[ \t,;](?!.+[ \t,;][-+.\d][-+.\deE]*[\s,;]*$)|END[\s,;]*$"
_MODEL_LINE = re.compile(r"^MODEL[ \t,;]+(\d+)[ \t,;]*$", re.M)


def read_predictions(given: Readable, executor: Executor | None = None) -> Records:
    source = as_source(given)
    head = next(source.chunks(), (1, ""))[1][:100_000]
    # Looking for these lines takes time, so only files that show one are searched.
    skipped = [_CAFA_LINES] * ("MODEL" in head or "AUTHOR" in head or "\nEND" in head) + [r"\S+\tText\t"] * (
        "\tText\t" in head
    )
    table = Table(source, executor, skip="|".join(skipped))
    gene, term, score = _three_columns(table, "score|probability|confidence|prediction|value", "SCORE")
    known = dict(zip(["known"], table.layout.named("known")))
    records = table.read("predictions", {"gene": gene, "term": term} | known, {"score": score}, optional=("known",))
    if known:
        records.table = records.table.assign(known=records.each("known", lambda cell: cell.lower() == "yes", bool))
    if "MODEL" in head:
        _mark_models(records, source)
    records.drop(~np.isfinite(records.table["score"].to_numpy(float)), "malformed: the score is not a finite number")
    if 2 * len(records.table) < records.rows:
        raise source.error(f"most rows have no score; the columns are {table.describe_columns()}")
    return records


def _mark_models(records: Records, source: Source) -> None:
    """Where a CAFA submission has several models, a column says which one each row is of."""
    lines, models = [], []
    for first, chunk in source.chunks():
        for match in _MODEL_LINE.finditer(chunk) if "MODEL" in chunk else ():
            lines.append(first + chunk.count("\n", 0, match.start()))
            models.append(int(match[1]))
    if len(set(models)) < len(models):
        raise source.error("holds one MODEL twice, as joined submissions do: give each as a file of its own", lines[-1])
    if len(models) > 1:
        above = np.maximum(np.searchsorted(lines, records.table.index) - 1, 0)
        records.table = records.table.assign(model=np.array(models)[above])


def read_gold_standard(given: Readable, executor: Executor | None = None) -> Records:
    """Rows of gene, term and label, where the label says positive or negative."""
    table = Table(as_source(given), executor)
    records = table.read("labels", dict(zip(("gene", "term", "label"), _three_columns(table, "label|class", "LABEL"))))
    records.table = records.table.assign(negated=negative_labels(table, records, "label"))
    return records


def _three_columns(table: Table, heading: str, what: str) -> list[int]:
    layout, columns = table.layout, table.chosen_columns()
    if not columns and len(layout.columns) >= 3:
        term = term_column(table)
        term = layout.columns[1] if term is None else term
        others = [column for column in layout.columns if column != term]
        gene = ([column for column in layout.named(GENE_HEADING) if column != term] or others)[0]
        rest = [column for column in others if column != gene]
        rest = layout.named(heading)[:1] or [column for column in rest if layout.is_numeric(column)] or rest
        columns = [gene, term, *rest]
    if len(columns) != 3:
        raise table.source.error(
            f"needs three columns: choose with FILE:columns=GENE,TERM,{what} from {table.describe_columns()}"
        )
    return columns
