"""Features that a gene has or lacks: InterProScan TSV, GMT, gene-feature pairs and 0/1 tables."""

import logging
import re

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.formats import GENE_HEADING, Format, read_as
from gopredict.io.readers.gmt import is_gmt, read_gmt
from gopredict.io.readers.layout import MISSING, is_number, split
from gopredict.io.readers.options import network_options
from gopredict.io.readers.profiles import gene_column
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

log = logging.getLogger(__name__)
_PRESENT = ("1", "1.0", "1,0", "t", "true", "y", "yes", "x", "+")
_ABSENT = ("0", "0.0", "0,0", "f", "false", "n", "no", *(cell.lower() for cell in MISSING))
_STRAY = -1
_FLAGS = dict.fromkeys(_PRESENT, 1.0) | dict.fromkeys(_ABSENT, 0.0) | {"": np.nan}
_FEATURE_HEADING = r"(domain|feature|attribute|pfam|interpro|prosite|family)s?(id|accession|acc)?"


def read_attributes(given: Readable, executor: Executor | None = None) -> Records:
    source = as_source(given)
    options = network_options(source, "attributes")
    records = read_as(Table(source, executor), FORMATS)
    records.options |= options
    return records


def _interproscan(table: Table) -> Records:
    records = table.read("attributes", {"gene": 0, "signature": 4, "entry": 11}, optional=("entry",), ragged=True)
    # Signatures of one InterPro entry describe one domain, so the entry stands for them all.
    integrated = records.each("entry", lambda cell: cell.startswith("IPR"), bool)
    features = np.where(integrated, records.table["entry"], records.table["signature"])
    records.table = records.table[["gene"]].assign(feature=pd.Categorical(features))
    return records


def _flag_columns(table: Table) -> list[int]:
    """Columns of mostly flags. A stray cell in one is an error later, not a reason to skip the column."""
    layout, gene = table.layout, gene_column(table)

    def holds_flags(cells: list[str]) -> bool:
        others = [cell for cell in cells if cell not in _FLAGS]
        few = sum(cell.lower() not in _FLAGS for cell in others) <= len(cells) // 10
        return few and not any(map(is_number, others)) and bool(layout.header or cells)

    return [column for column in layout.columns if column != gene and holds_flags(layout.cells(column))]


def _is_matrix(table: Table) -> bool:
    flags = [column for column in _flag_columns(table) if table.layout.cells(column)]
    return len(flags) > 1 or (len(flags) == 1 and len(table.layout.columns) == 2)


def _matrix(table: Table) -> Records:
    layout = table.layout
    gene, *flags = table.chosen_columns() or [gene_column(table)]
    flags = flags or [column for column in _flag_columns(table) if column != gene]
    if skipped := sorted(set(layout.columns) - {gene, *flags}):
        headings = examples((layout.heading(column) or f"column {column + 1}" for column in skipped), 8)
        log.info("%s: skipped %d columns that are not 0/1: %s", table.source.name, len(skipped), headings)
    columns = {str(column): column for column in flags}
    records = table.read("attributes", {"gene": gene}, columns, code=lambda cell: _FLAGS.get(cell.lower(), _STRAY))
    values = records.table[list(columns)].to_numpy()
    if (strays := values == _STRAY).any():
        row, place = divmod(int(strays.argmax()), len(flags))
        line = records.table.index.to_numpy()[[row]]
        text = next(rows[0] for _, _, rows in table.source.rows_at({"stray": line}) if rows)
        cell = split(text, layout.separator)[flags[place]]
        raise table.source.error(f"{cell!r} is neither 0 nor 1: give measurements as profiles", int(line[0]))
    places, rows = np.nonzero(values.T == 1)
    features = pd.Categorical([layout.heading(column) or name for name, column in columns.items()])
    records.table = records.table[["gene"]].iloc[rows].assign(feature=features[places])
    return records


def _pairs(table: Table) -> Records:
    layout = table.layout
    columns, flagged = table.chosen_columns(), set(_flag_columns(table))
    if not columns:
        headed = layout.named(GENE_HEADING)[:1] + layout.named(_FEATURE_HEADING)[:1]
        columns = headed if len(headed) == 2 else [c for c in layout.columns if c not in flagged]
    if len(columns) != 2:
        raise table.source.error(
            "is neither gene-feature pairs nor a 0/1 table: choose the gene and the feature with "
            f"FILE:columns=GENE,FEATURE from {table.describe_columns()}"
        )
    marked = len(layout.columns) == 3 and "columns" not in table.source.options
    flags = {str(column): column for column in flagged - set(columns) if marked}
    text = dict(zip(("gene", "feature"), columns)) | flags
    records = table.read("attributes", text, optional=("feature", *flags))
    for name in flags:
        records.drop(records.each(name, lambda cell: cell.lower() not in _PRESENT, bool), "marked as absent")
    if any(re.search("[;|]", cell) for cell in records.distinct("feature")):
        lists = records.table["feature"].astype(object).str.strip(";| ").str.split(r"\s*[;|]\s*")
        records.table = records.table.assign(feature=lists).explode("feature").astype({"feature": "category"})
    records.drop(records.each("feature", lambda cell: cell in MISSING, bool), "no feature")
    return records


FORMATS = (
    Format("interproscan", lambda t: t.layout.width >= 11 and t.layout.matches(1, "[0-9a-f]{32}"), _interproscan),
    Format("gmt", is_gmt, lambda table: read_gmt(table, "attributes", "feature")),
    Format("matrix", _is_matrix, _matrix),
    Format("pairs", lambda table: True, _pairs),
)
