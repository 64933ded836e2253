"""Matrices of genes by samples: TSV, CSV, PCL, GCT and GEO series matrices."""

import logging
import re

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.formats import GENE_HEADING
from gopredict.io.readers.layout import split
from gopredict.io.readers.options import choice, flag, network_options
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

log = logging.getLogger(__name__)
# Columns of numbers that are not measurements: PCL's weights, Affymetrix calls, featureCounts' coordinates.
_NOT_A_SAMPLE = (
    r"gweight|gorder|gid|name|description|(abs|detection)?call(1p0a)?|.*detectionp(val|value)?"
    r"|chr(om|omosome)?|start|end|strand|(gene)?length|(entrez|ncbi)?(gene)?id|entrez(gene)?"
)
# A spreadsheet's last row, and the counts that HTSeq and STAR could not assign.
_SUMMARY_ROW = r"(Grand )?([Tt]otal|TOTAL):?|Sum|Mean|Average|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
_GCT_SIZE_LINE = r"\d+[\t,; ]+\d+(?:[\t,; ]+\d+[\t,; ]+\d+)?[\t,; ]*$"


def read_profiles(given: Readable, executor: Executor | None = None) -> Records:
    source = as_source(given)
    options = network_options(source, "profiles")
    table = Table(source, executor)
    _refuse_other_geo_files(table)
    declared = _gct_size(table)
    if declared:
        table = Table(source, executor, skip=_GCT_SIZE_LINE)
    layout = table.layout
    gene, *samples = table.chosen_columns() or [gene_column(table)]
    skipped = []
    if not samples:
        annotations = layout.columns[: 1 + declared[2]] if len(declared) == 4 else []
        skipped = sorted({*layout.named(_NOT_A_SAMPLE), *annotations} - {gene})
        samples = sorted(set(range(layout.columns[0], layout.width)) - {gene, *skipped})
    records = table.read("profiles", {"gene": gene}, {str(column): column for column in samples})
    if declared:
        _check_gct(table, records, declared)
    records.drop(records.each("gene", lambda name: name in ("EWEIGHT", "EORDER", "AID"), bool), "a PCL weight row")
    records.drop(records.each("gene", lambda name: bool(re.fullmatch(_SUMMARY_ROW, name)), bool), "a summary row")
    if skipped := sorted(skipped + _drop_text_columns(records)):
        headings = dict.fromkeys(layout.heading(column) or f"column {column + 1}" for column in skipped)
        log.info("%s: skipped %d columns that are no samples: %s", source.name, len(skipped), examples(headings, 8))
    _check_samples(table, records)
    if flag(source, "log"):
        _log_transform(table, records)
    records.options |= options
    records.options["correlation"] = choice(source, "correlation", {"pearson": "pearson", "spearman": "spearman"})
    return records


def gene_column(table: Table) -> int:
    """The first column, unless it is a serial number or a measurement and another is headed as genes."""
    layout = table.layout
    first = layout.columns[0]
    headed = [column for column in layout.named(GENE_HEADING) if not layout.is_numeric(column)]
    numbered = layout.is_numeric(first) and first not in layout.named(r"(entrez|ncbi)?gene(id)?|entrez(id)?|idref")
    return headed[0] if headed and numbered else first


def _refuse_other_geo_files(table: Table) -> None:
    comments = "\n".join(table.comments)
    if next(table.source.chunks())[1].lstrip().startswith(("^DATABASE", "^DATASET", "^SERIES", "^SAMPLE")):
        raise table.source.error("is in GEO's SOFT format, which is not read: download the series matrix")
    if "!series_matrix_table_begin" in comments:
        if len(table.layout.sample) < 2:
            raise table.source.error(
                "is a GEO series matrix whose table is empty, as is usual for RNA-seq: "
                "use the counts among the series' supplementary files"
            )
        if not any("!series_matrix_table_end" in chunk for _, chunk in table.source.chunks()):
            raise table.source.error("is cut off: the GEO table has no !series_matrix_table_end line")


def _gct_size(table: Table) -> list[int]:
    if not table.comments or table.comments[0].strip('"')[:4] not in ("#1.2", "#1.3"):
        return []
    lines = (line for line in next(table.source.chunks())[1].split("\n", 20) if line[:1].isdecimal())
    cells = [cell for cell in split(next(lines, ""), table.layout.separator) if cell]
    if len(cells) not in (2, 4) or not all(cell.isdecimal() for cell in cells):
        raise table.source.error("the second line of a GCT file must give its numbers of rows and samples")
    return [int(cell) for cell in cells]


def _check_gct(table: Table, records: Records, declared: list[int]) -> None:
    if records.rows < declared[0]:
        raise table.source.error(f"is cut off: it declares {declared[0]:,} rows and has {records.rows:,}")
    if len(declared) == 4:
        records.drop(np.arange(len(records.table)) < records.rows - declared[0], "GCT sample metadata")


def _drop_text_columns(records: Records) -> list[int]:
    unreadable = records.options.pop("unreadable")
    numbers = records.table[list(unreadable)].notna().sum().to_dict()
    text = [column for column, lines in unreadable.items() if len(lines) > numbers[column]]
    if strays := [lines for column, lines in unreadable.items() if len(lines) <= numbers[column]]:
        lines = np.unique(np.concatenate(strays))
        log.warning("%s: cells that are not numbers count as missing (line %s)", records.name, examples(lines))
    records.table = records.table.drop(columns=text)
    return [int(column) for column in text]


def _check_samples(table: Table, records: Records) -> None:
    samples = int(records.table.drop(columns="gene").notna().any().sum())
    if samples < 3:
        raise table.source.error(
            f"has {samples} columns of numbers, and a correlation needs at least 3; "
            f"its columns are {table.describe_columns()}"
        )


def _log_transform(table: Table, records: Records) -> None:
    values = records.table.drop(columns="gene")
    if (negative := (values < 0).any(axis=1)).any():
        raise table.source.error("log=yes is for counts, but a value is negative", int(negative.idxmax()))
    records.table = np.log2(values + 1.0).assign(gene=records.table["gene"])
