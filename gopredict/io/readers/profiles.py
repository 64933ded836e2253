"""Matrices of genes by samples: free-form tables, PCL, GCT and GEO series matrices."""

import logging
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.counts import scale_values
from gopredict.io.readers.formats import Format, finish, guessed, note_namespace, read_as
from gopredict.io.readers.guess import GENE_HEADING
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.options import choice, flag, network_options
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.model.namespaces import PERHAPS_PROBE, PROBE
from gopredict.model.records import Records

log = logging.getLogger(__name__)
# Columns of numbers that are not measurements: PCL's weights, Affymetrix calls, coordinates, ids and row numbers.
_NOT_A_SAMPLE = (
    r"gweight|gorder|gid|name|description|(abs|detection)?call(1p0a)?|.*detectionp(val|value)?|unnamed0\d?"
    r"|(gene|tx|transcript)?(chr(om|omosome)?(name)?|(start|end|stop)(position|bp)?|strand|width|.*gccontent|gc)"
    r"|(gene|transcript|effective|eff)?length.*"
    r"|(entrez|ncbi)?(gene)?id|entrez(gene)?"
)
# Those of DESeq2, edgeR, limma, Seurat, sleuth and Cuffdiff, with any name of a contrast around them.
_STATISTIC = (
    r".*(basemean|foldchange|log2?fc|lfcse|logcpm|aveexpr|pvalue|pval|padj|qval|svalue|waldstat|teststat).*"
    r"|stat|fdr|fdr.*|.*fdr|lfc"
)
_STATISTIC_AMONG_THEM = r"t|b|f|lr|z|se|pct[12]|dispersion|rank|maxcooks"
_MEASURE_OF_ONE_SAMPLE = r"expectedcount|tpm|fpkm|numreads|estcounts|coverage"
# A spreadsheet's last row, and the counts that HTSeq and STAR could not assign.
_SUMMARY_ROW = r"(Grand )?([Tt]otal|TOTAL):?|Sum|Mean|Average|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
_SAMPLE_ID = r"(GSM|[SED]R[RXS]|SAMN|ACH-)\d+.*|(TCGA|GTEX)[-.].*|sample\W?_?\d+"


def read_profiles(given: Readable, executor: Executor | None = None) -> Records:
    """A matrix of measurements in any [profile format](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with the column `gene` and a column of numbers for each sample.
    """
    source = as_source(given)
    options = network_options(source, "profiles")
    if next(source.chunks(), (1, ""))[1].lstrip().startswith(("^DATABASE", "^DATASET", "^SERIES", "^SAMPLE")):
        raise source.error("is in GEO's SOFT format, which is not read: download the series matrix")
    table = Table(source, executor)
    records = read_as(table, FORMATS)
    _require_samples(table, records)
    _drop_summary_rows(records)
    scale_values(table, records)
    records.options |= options
    records.options["correlation"] = choice(source, "correlation", {"pearson": "pearson", "spearman": "spearman"})
    note_namespace(table, records, "gene", PERHAPS_PROBE)
    finish(table)
    return records


def gene_column(table: Table) -> int:
    """The first column, unless another holds the known genes, or is headed as genes where the first holds numbers."""
    layout = table.layout
    first, names = layout.columns[0], [column for column in layout.columns[:20] if not layout.is_numeric(column)]
    known = table.gene_columns(names) if set(names) - {first} else []
    headed = [column for column in layout.named(GENE_HEADING) if not layout.is_numeric(column)] if names else []
    if layout.is_numeric(first) and first in layout.named(r"(entrez|ncbi)?gene(id)?|entrez(id)?|idref"):
        return first
    return known[0] if known else headed[0] if headed and layout.is_numeric(first) else first


def has_genes_in_columns(table: Table, first: int) -> bool:
    layout, known = table.layout, table.source.known
    if (said := flag(table.source, "transpose")) is not None or not layout.header:
        if said and not layout.header:
            raise table.source.error("transpose=yes needs the genes' names in a header")
        return bool(said)
    headings, names = layout.header[first + 1 : first + 400], layout.cells(first)
    if layout.matches(first, _SAMPLE_ID):
        return True
    return 4 * known.count(headings) > len(headings) and 10 * known.count(names) < len(names)


def _read(table: Table, gene: int, skipped: list[int]) -> Records:
    layout = table.layout
    gene, *samples = table.chosen_columns() or [gene]
    skipped = [] if samples else [column for column in skipped if column != gene]
    samples = samples or sorted(set(range(layout.columns[0], layout.width)) - {gene, *skipped})
    records = table.read("profiles", {"gene": gene}, {str(column): column for column in samples})
    if skipped := sorted(skipped + _drop_text_columns(records)):
        table.roles["values"] = sorted(set(samples) - set(skipped))
        headings = dict.fromkeys(layout.heading(column) or f"column {column + 1}" for column in skipped)
        table.remarks.append(f"skipped the columns that are no samples: {examples(headings, 8)}")
    return records


def _drop_summary_rows(records: Records) -> None:
    records.drop(records.each("gene", lambda name: bool(re.fullmatch(_SUMMARY_ROW, name)), bool), "a summary row")


def _require_samples(table: Table, records: Records) -> None:
    samples = int(records.table.drop(columns="gene").notna().any().sum())
    if samples < 3 and table.layout.named(_STATISTIC):
        raise table.source.error("holds the statistics of a test, not profiles: give the matrix of samples behind it")
    if samples < 3:
        raise table.source.error(
            f"has {samples} columns of numbers, and a correlation needs at least 3; "
            f"its columns are {table.describe_columns()}"
        )


def _free_form(table: Table) -> Records:
    layout = table.layout
    gene = (table.chosen_columns() or [gene_column(table)])[0]
    if has_genes_in_columns(table, gene):
        return _transposed(table, _read(table, gene, []))
    is_measurement = layout.is_numeric(gene) and not re.search("gene|entrez|id|probe", layout.plain_headings[gene])
    if is_measurement and layout.columns[0] == gene > 0 and layout.cells(0):
        raise table.source.error("has row numbers where the genes' names should be: save it with its gene column")
    if layout.matches(gene, r"-?\d+[.,]\d*[1-9]\d*(e.*)?"):
        raise table.source.error("has measurements where the genes' names should be: save it with its gene column")
    statistics = layout.named(_STATISTIC)
    # limma's t and B stand beside its other statistics. Further off, B is a sample.
    statistics += [column for column in layout.named(_STATISTIC_AMONG_THEM) if {column - 1, column + 1} & {*statistics}]
    if len(layout.named(_MEASURE_OF_ONE_SAMPLE)) > 1:
        raise table.source.error("holds several measures of one sample: join the samples' files into one matrix")
    return _read(table, gene, layout.named(_NOT_A_SAMPLE) + statistics)


def _transposed(table: Table, records: Records) -> Records:
    _drop_summary_rows(records)
    values = records.table.drop(columns="gene")
    genes = [table.layout.heading(int(column)) for column in values.columns]
    line = max(number for number, _ in [(1, ""), *table.first_lines] if number < max(2, table.layout.first_line))
    frame = pd.DataFrame(values.to_numpy(float).T, [line] * len(genes)).rename(columns=str)
    records.table = frame.assign(gene=pd.Categorical(genes))[[bool(gene) for gene in genes]]
    table.roles = {"sample": table.roles["gene"], "genes": table.roles["values"]}
    return records


def _pcl(table: Table) -> Records:
    """Also Cluster's CDT, which puts the column GID first."""
    layout = table.layout
    skipped = layout.named("gid|name|gweight|gorder")
    records = _read(
        table, layout.columns[1] if layout.named("gid") == layout.columns[:1] else gene_column(table), skipped
    )
    records.drop(records.each("gene", lambda name: name in ("EWEIGHT", "EORDER", "AID"), bool), "a PCL weight row")
    return records


def _gct_size(table: Table) -> list[int]:
    return [int(cell) if cell.isdecimal() else -1 for cell in " ".join(table.rows[0]).split()]


def _gct_layout(table: Table) -> Layout | None:
    if not table.comments or table.comments[0].strip('"\t,; ') not in ("#1.2", "#1.3"):
        return None
    size = _gct_size(table)
    if len(size) not in (2, 4) or min(size) < 0 or len(table.rows) < 3:
        raise table.source.error("the second line of a GCT file must give its numbers of rows and samples")
    layout = table.laid_out(1, min(2 + sum(size[3:]), len(table.rows)))
    return replace(layout, skipped=layout.skipped[1:])


def _gct(table: Table) -> Records:
    rows, _, *metadata = _gct_size(table)
    first, unread = table.layout.columns[0], sum(metadata[1:]) - len(table.layout.skipped)
    records = _read(table, first, list(range(first + 1, first + 1 + (metadata[0] if metadata else 1))))
    records.drop(np.arange(len(records.table)) < unread, "GCT sample metadata")
    if (found := records.rows - sum(metadata[1:])) < rows:
        raise table.source.error(f"is cut off: it declares {rows:,} rows and has {found:,}")
    return records


def _geo_layout(table: Table) -> Layout | None:
    return table.laid_out(0, 1) if any("!series_matrix_table_begin" in line for line in table.comments) else None


def _geo(table: Table) -> Records:
    if len(table.layout.sample) < 2:
        raise table.source.error(
            "is a GEO series matrix whose table is empty, as is usual for RNA-seq: "
            "use the counts among the series' supplementary files"
        )
    if not any("!series_matrix_table_end" in chunk for _, chunk in table.source.chunks()):
        raise table.source.error("is cut off: the GEO table has no !series_matrix_table_end line")
    records = _read(table, table.layout.columns[0], [])
    records.options["namespace"] = PROBE
    return records


def _drop_text_columns(records: Records) -> list[int]:
    unreadable = records.options.pop("unreadable")
    numbers = records.table[list(unreadable)].notna().sum().to_dict()
    text = [column for column, lines in unreadable.items() if len(lines) > numbers[column]]
    if strays := [lines for column, lines in unreadable.items() if len(lines) <= numbers[column]]:
        lines = np.unique(np.concatenate(strays))
        log.warning("%s: cells that are not numbers count as missing (line %s)", records.name, examples(lines))
    records.table = records.table.drop(columns=text)
    return [int(column) for column in text]


def _pcl_layout(table: Table) -> Layout | None:
    weights = (at for at, row in enumerate(table.rows[:5]) if at and "EWEIGHT" in row[:2])
    return table.by_header("gweight") or next((table.laid_out(at - 1, at) for at in weights), None)


FORMATS = (
    Format("gct", _gct_layout, _gct, takes_columns=True),
    Format("geo", _geo_layout, _geo, takes_columns=True),
    Format("pcl", _pcl_layout, _pcl, takes_columns=True),
    Format("matrix", guessed, _free_form),
)
