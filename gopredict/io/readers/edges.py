"""Interaction files: the known formats, and free-form edge lists."""

import re
from collections import Counter

import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.cytoscape import CYTOSCAPE_FORMATS, RELATION
from gopredict.io.readers.formats import Format, cell_is, finish, guessed, note_namespace, read_as
from gopredict.io.readers.guess import GENE_HEADING
from gopredict.io.readers.interaction_databases import DATABASE_FORMATS
from gopredict.io.readers.listed_cells import split_genes
from gopredict.io.readers.options import network_options, number
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

_END = rf"{GENE_HEADING}[ab12]?|source|target|from(node)?|to(node)?|bait|prey|(itemid|preferredname)[ab]|tf|regulator"
_WEIGHT = r".*(weight|score|confidence|correlation|similarity|strength).*|pcc|r|w|value"
_NOT_A_WEIGHT = r".*(pubmed|pmid|year|date|tax|organism).*|.*id|(row|index|no|number|unnamed\d+)"
_SMALLER_IS_STRONGER = (
    r"(?!.*(neg|minus)log).*([pqe]val|padj|adjp|adjustedp|fdr|fwer|bonferroni|dist(ance|$|score)|rank|dissim|diverg).*"
    r"|(raw|emp|perm|log|log10)?[pq](corr(ected)?|bh|adjust(ed)?|bonf)?|e|mr|hrr|bh|cost|error|dist.*"
)


def read_edges(given: Readable, executor: Executor | None = None) -> list[Records]:
    """Interactions in any [edge format](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        One table for each network in the file, with the columns `a`, `b` and perhaps `weight`.
    """
    source = as_source(given)
    options = network_options(source, "edges")
    table = Table(source, executor)
    networks = read_as(table, FORMATS)
    cut = number(source, "min-score")
    for records in networks:
        records.options |= options
        note_namespace(table, records, "a")
        unreadable = records.options.pop("unreadable", {}).get("weight", [])
        if len(unreadable):
            records.drop(records.table.index.isin(unreadable), "malformed: the weight is not a number")
        if cut is not None and "weight" not in records.table:
            raise source.error("has no weights for min-score to apply to")
        if cut is not None:
            # STRING's site shows as 0.4 what its files hold as 400.
            scale = records.options.get("full_score")
            least = cut * scale / (1 if cut < 1 or cut == scale == 1 else 1000) if scale else cut
            records.drop(records.table["weight"].to_numpy() < least, "below min-score")
    finish(table)
    return networks


def _free_form(table: Table) -> list[Records]:
    columns = table.chosen_columns() or _likely_columns(table)
    if len(columns) not in (2, 3):
        raise table.source.error(
            "an edge list needs two gene columns and may have a weight, and it is unclear which they are: "
            f"choose with FILE:columns=A,B[,WEIGHT] from {table.describe_columns()}"
        )
    records = table.read("edges", dict(zip("ab", columns)), dict(zip(["weight"], columns[2:])))
    for end in "ab":
        split_genes(table, records, end)
    return [records]


def _likely_columns(table: Table) -> list[int]:
    layout = table.layout
    ends = _ends(table)
    if len(layout.columns) > 3 and len({*layout.cells(layout.columns[0])} & {*(layout.header or ())}) > 2:
        raise table.source.error("is a matrix of genes by genes: list its edges, one a row, as gene, gene and weight")
    numeric = {column for column in layout.columns if column not in ends and layout.is_numeric(column)}
    # With no heading to say otherwise, these are PubMed ids.
    numeric -= {column for column in numeric if not layout.heading(column) and layout.matches(column, r"\d{7,8}")}
    reversed_ = {c for c in layout.named(_SMALLER_IS_STRONGER) if not re.match(r"[-−] ?log", layout.heading(c), re.I)}
    weights = sorted(numeric & set(layout.named(_WEIGHT)) - reversed_) or sorted(
        numeric - set(layout.named(_NOT_A_WEIGHT))
    )
    overall = layout.named("(combined)?score|weight")
    weights = overall if len(weights) > 1 and len(overall) == 1 else weights
    if len(ends) == 2 and (len(weights) > 1 or reversed_.intersection(weights)):
        raise table.source.error(
            f"it is unclear which column, if any, is a weight that grows with the evidence: choose with "
            f"FILE:columns={ends[0] + 1},{ends[1] + 1}[,WEIGHT] from {table.describe_columns()}"
        )
    return ends + weights if len(ends) == 2 else []


def _ends(table: Table) -> list[int]:
    """By their headings, or else by the genes in them, or else the first two that could hold names."""
    layout = table.layout
    ends = layout.named(_END)
    if len(ends) > 2:
        return _matching_pair(table, ends)
    if len(ends) == 2 and layout.plain_headings[ends[1]] != "source":
        return ends
    names = [c for c in layout.columns if not layout.matches(c, rf"-?\d*[.,]\d+(e.*)?|(?-i:{RELATION})|true|false")]
    known = table.gene_columns(names) if len(names) > 2 else []
    return known if len(known) == 2 else ends if len(ends) == 2 and len(names) == 2 else names[:2]


def _matching_pair(table: Table, candidates: list[int]) -> list[int]:
    """Among several gene-like headings, the first two that differ only in A and B, or 1 and 2."""
    stems = [
        re.sub(r"[ab12]$|^(source|target|from|to|bait|prey)$", "", table.layout.plain_headings[c]) for c in candidates
    ]
    for stem, count in Counter(stems).items():
        if count == 2:
            return [column for column, other in zip(candidates, stems) if other == stem]
    headings = examples((table.layout.heading(column) for column in candidates), 8)
    raise table.source.error(f"several columns could hold the genes ({headings}): choose with FILE:columns=A,B")


def _networkx(table: Table) -> list[Records]:
    def edge(row: list[str]) -> list[tuple[str, ...]] | str:
        weight = re.search(r"'weight': *(?:np\.\w+\()?([-+.\de]+)[,})]", " ".join(row[2:]))
        return [(row[0], row[1], weight[1] if weight else "1")] if len(row) > 2 else "malformed: a cell is missing"

    records = table.read_rows("edges", ["a", "b", "weight"], edge)
    records.table = records.table.assign(weight=pd.to_numeric(records.table["weight"].astype(object), errors="coerce"))
    return [records]


_NETWORKX = Format("networkx", lambda table: table.by_rows(lambda row: cell_is(row, 2, r"\{('.*|\})")), _networkx)
FORMATS = (*DATABASE_FORMATS, *CYTOSCAPE_FORMATS, _NETWORKX, Format("table", guessed, _free_form))
