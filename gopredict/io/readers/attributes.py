"""Features that a gene has or lacks: InterProScan TSV, GMT, gene-feature pairs and 0/1 tables."""

import re
from unicodedata import normalize

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.annotators import is_interproscan
from gopredict.io.readers.cells import MISSING, is_number, split
from gopredict.io.readers.formats import Format, finish, guessed, is_named, note_namespace, read_as
from gopredict.io.readers.gmt import gmt_layout, read_gmt
from gopredict.io.readers.guess import GENE_HEADING
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.listed_cells import explode, split_genes
from gopredict.io.readers.options import network_options
from gopredict.io.readers.profiles import gene_column, has_genes_in_columns
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.io.readers.term_columns import SET_NAME
from gopredict.model.records import Records

_PRESENT = ("1", "t", "true", "y", "yes", "x", "+")
_ABSENT = ("0", "f", "false", "n", "no", *(cell.lower() for cell in MISSING))
_STRAY = -1
_FLAGS = dict.fromkeys(_PRESENT, 1.0) | dict.fromkeys(_ABSENT, 0.0) | {"": np.nan}
_FEATURE_HEADING = r"(domain|feature|attribute|pfam|interpro|prosite|family)s?(id|accession|acc)?"


def read_attributes(given: Readable, executor: Executor | None = None) -> Records:
    """Genes' features in any [attribute format](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with a row for each `gene` and `feature`.
    """
    table = Table(as_source(given), executor)
    options = network_options(table.source, "attributes")
    records = read_as(table, FORMATS)
    records.options |= options
    note_namespace(table, records, "gene")
    finish(table)
    return records


def _interproscan(table: Table) -> Records:
    records = table.read(
        "attributes", table.indented({"gene": 0, "signature": 4, "entry": 11}), optional=("entry",), ragged=True
    )
    # Signatures of one InterPro entry describe one domain, so the entry stands for them all.
    integrated = records.each("entry", lambda cell: cell.startswith("IPR"), bool)
    features = np.where(integrated, records.table["entry"], records.table["signature"])
    records.table = records.table[["gene"]].assign(feature=pd.Categorical(features))
    return records


def _flag(cell: str) -> float:
    """Spreadsheets write 1 as 1.00, and NumPy as 1.000e+00."""
    number = re.fullmatch(r"\+?([01])([.,]0*)?(e[-+]?0+)?", cell := normalize("NFKC", cell).lower())
    return _FLAGS.get(number[1] if number else cell, _STRAY)


def _flag_columns(table: Table) -> list[int]:
    """Columns of mostly flags. A stray cell in one is an error later, not a reason to skip the column."""
    layout, gene = table.layout, gene_column(table)

    def holds_flags(cells: list[str]) -> bool:
        others = [cell for cell in cells if cell not in _FLAGS and _flag(cell) == _STRAY]
        few = len(others) <= len(cells) // 10
        return few and not any(map(is_number, others)) and bool(layout.header or cells)

    return [column for column in layout.columns if column != gene and holds_flags(layout.cells(column))]


def _has_flags(table: Table, column: int) -> bool:
    """A column of nothing but dashes is an annotator's empty one."""
    return any(cell not in MISSING for cell in table.layout.cells(column))


def _matrix_layout(table: Table) -> Layout | None:
    flags = [column for column in _flag_columns(table) if _has_flags(table, column)]
    is_matrix = len(flags) > 1 or (len(flags) == 1 and len(table.layout.columns) == 2)
    return table.layout if is_matrix or is_named(table, "matrix") else None


def _matrix(table: Table) -> Records:
    layout = table.layout
    gene, *flags = table.chosen_columns() or [gene_column(table)]
    flags = flags or [column for column in _flag_columns(table) if column != gene]
    if skipped := sorted(set(layout.columns) - {gene, *flags}):
        headings = examples((layout.heading(column) or f"column {column + 1}" for column in skipped), 8)
        table.remarks.append(f"skipped {len(skipped)} columns that are not 0/1: {headings}")
    columns = {str(column): column for column in flags}
    records = table.read("attributes", {"gene": gene}, columns, code=_flag)
    values = records.table[list(columns)].to_numpy()
    if (strays := values == _STRAY).any():
        row, place = divmod(int(strays.argmax()), len(flags))
        line = records.table.index.to_numpy()[[row]]
        text = next(rows[0] for _, _, rows in table.source.rows_at({"stray": line}) if rows)
        cell = split(text, layout.separator)[flags[place]]
        raise table.source.error(f"{cell!r} is neither 0 nor 1: give measurements as profiles", int(line[0]))
    places, rows = np.nonzero(values.T == 1)
    features = pd.Categorical([layout.heading(column) or name for name, column in columns.items()])
    records.note(~(values == 1).any(axis=1), "no feature")
    records.table = records.table[["gene"]].iloc[rows].assign(feature=features[places])
    if has_genes_in_columns(table, gene):
        records.table = records.table.rename(columns={"gene": "feature", "feature": "gene"})
        table.roles = {"feature": [gene], "genes": flags}
    return records


def _pairs(table: Table) -> Records:
    layout = table.layout
    columns, flagged = table.chosen_columns(), set(_flag_columns(table))
    if not columns:
        names = [column for column in layout.columns if column not in flagged]
        genes = layout.named(f"{GENE_HEADING}|x?query(name)?") or table.gene_columns(names)
        genes = genes or [column for column in names if not layout.matches(column, SET_NAME)] or names
        features = layout.named(_FEATURE_HEADING)[:1] or [column for column in names if column not in genes[:1]]
        columns = genes[:1] + features
    if len(set(columns)) != 2:
        raise table.source.error(
            "is neither gene-feature pairs nor a 0/1 table: choose the gene and the feature with "
            f"FILE:columns=GENE,FEATURE from {table.describe_columns()}"
        )
    marked = len(layout.columns) == 3 and "columns" not in table.source.options
    flags = {str(column): column for column in flagged - set(columns) if marked and _has_flags(table, column)}
    text = dict(zip(("gene", "feature"), columns)) | flags
    records = table.read("attributes", text, optional=("feature", *flags))
    for name in flags:
        records.drop(records.each(name, lambda cell: cell.lower() not in _PRESENT, bool), "marked as absent")
    # A name in words may hold a comma, as "Zinc finger, C2H2" does.
    with_commas = [cell for cell in records.distinct("feature") if "," in cell]
    worded = sum(bool(re.search(r"\w \w", cell)) for cell in with_commas)
    marks = re.compile(r"\s*[;|]\s*" if 10 * worded > len(with_commas) else r"\s*[;|,]\s*")
    # Trinotate joins its hits with backticks, and a hit's fields with carets.
    records.rewrite(
        "feature", lambda cell: ";".join(hit.partition("^")[0] for hit in cell.split("`")) if "^" in cell else cell
    )
    explode(records, "feature", lambda cell: [item for item in marks.split(cell) if item not in MISSING], "no feature")
    split_genes(table, records, "gene")
    return records


FORMATS = (
    Format("interproscan", lambda table: table.by_rows(is_interproscan), _interproscan),
    Format("gmt", gmt_layout, lambda table: read_gmt(table, "attributes", "feature")),
    Format("matrix", _matrix_layout, _matrix),
    Format("pairs", guessed, _pairs),
)
