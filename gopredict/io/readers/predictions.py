"""Any tool's gene-term-score table or CAFA submission, and the small tables that go with an evaluation."""

import re

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.io.readers.annotators import ANNOTATORS
from gopredict.io.readers.formats import Format, finish, guessed, note_namespace, read_as
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.io.readers.table import Table
from gopredict.io.readers.term_columns import (
    TermColumns,
    gene_candidates,
    is_wide,
    read_wide,
    split_terms,
    term_columns,
)
from gopredict.io.readers.verdicts import negative_labels
from gopredict.model.records import Records

# A row of a gene with such a name has a term and a score after it.
_CAFA_LINES = r"(?:AUTHOR|MODEL|KEYWORDS|ACCURACY)[ \t,;](?!.+[ \t,;][-+.\d][-+.\deE]*[\s,;]*$)|END[\s,;]*$"
_MODEL_LINE = re.compile(r"^MODEL[ \t,;]+(\d+)[ \t,;]*$", re.M)


def read_predictions(given: Readable, executor: Executor | None = None) -> Records:
    """Any tool's predictions, in any [prediction format](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with a row for each `gene`, `term` and `score`.
    """
    source = as_source(given)
    head = next(source.chunks(), (1, ""))[1][:100_000]
    # Looking for these lines takes time, so only files that show one are searched.
    skipped = [_CAFA_LINES] * ("MODEL" in head or "AUTHOR" in head or "\nEND" in head) + [r"\S+\tText\t"] * (
        "\tText\t" in head
    )
    table = Table(source, executor, skip="|".join(skipped))
    records = read_as(table, (*ANNOTATORS, Format("table", guessed, _free_form)))
    records.kind = "predictions"
    if "score" not in records.table:
        records.table = records.table.assign(score=1.0)
        table.remarks.append("it gives no score for a term, so each counts as 1")
    if "MODEL" in head:
        _mark_models(records, source)
    scored = np.isfinite(records.table["score"].to_numpy(float))
    if 2 * scored.sum() < len(scored) or not len(scored):
        raise source.error(f"most rows have no score; the columns are {table.describe_columns()}")
    records.drop(~scored, "malformed: the score is not a finite number")
    note_namespace(table, records, "gene")
    finish(table)
    return records


def _free_form(table: Table) -> Records:
    terms = term_columns(table, table.chosen_columns()[1:2])
    if is_wide(table, terms) and "columns" not in table.source.options:
        records = read_wide(table, "predictions", {"gene": gene_candidates(table, terms.columns)[0]}, terms)
        if "score" in records.table or not any(map(table.layout.is_numeric, table.layout.columns[1:])):
            return records
    if len(table.layout.columns) == 2 and len(terms.columns) == 1 and "columns" not in table.source.options:
        records = table.read(
            "predictions", {"gene": gene_candidates(table, terms.columns)[0], "term": terms.columns[0]}, {}
        )
        split_terms(records, terms)
        return records
    gene, term, score = _three_columns(table, terms, "score|probability|confidence|prediction|value|.*ppv", "SCORE")
    known = dict(zip(["known"], table.layout.named("known")))
    records = table.read("predictions", {"gene": gene, "term": term} | known, {"score": score}, optional=("known",))
    if known:
        records.table = records.table.assign(known=records.each("known", lambda cell: cell.lower() == "yes", bool))
    split_terms(records, terms)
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
    """Rows of gene, term and label, where the label says positive or negative.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.
    """
    table = Table(as_source(given), executor)
    terms = term_columns(table, table.chosen_columns()[1:2])
    records = table.read(
        "labels", dict(zip(("gene", "term", "label"), _three_columns(table, terms, "label|class", "LABEL")))
    )
    split_terms(records, terms)
    note_namespace(table, records, "gene")
    finish(table)
    records.table = records.table.assign(negated=negative_labels(table, records, "label"))
    return records


def _three_columns(table: Table, terms: TermColumns, heading: str, what: str) -> list[int]:
    layout, columns = table.layout, table.chosen_columns()
    if not columns and len(layout.columns) >= 3:
        term = (terms.columns or layout.columns[1:])[0]
        gene, *rest = gene_candidates(table, [term])
        rest = layout.named(heading)[:1] or [column for column in rest if layout.is_numeric(column)] or rest
        columns = [gene, term, *rest]
    if len(columns) != 3:
        raise table.source.error(
            f"needs three columns: choose with FILE:columns=GENE,TERM,{what} from {table.describe_columns()}"
        )
    return columns
