"""The output of other annotators, as rows of gene, term and, where they give one, score."""

import re

import numpy as np

from gopredict.io.readers.cells import Row, is_number
from gopredict.io.readers.formats import Format, cell_is
from gopredict.io.readers.listed_cells import explode
from gopredict.io.readers.table import Table
from gopredict.io.readers.term_columns import GO_ID, bare_go_ids
from gopredict.model.records import Records


def is_interproscan(row: Row) -> bool:
    return len(row) >= 11 and cell_is(row, 1, "[0-9a-f]{32}") and is_number(row[2])


def _listed_terms(table: Table, gene: int, terms: int, remedy: str) -> Records:
    records = table.read("labels", {"gene": gene, "term": terms}, optional=("term",), ragged=True)
    explode(records, "term", re.compile(GO_ID).findall, "no term")
    if records.table.empty:
        raise table.source.error(f"holds no GO id: {remedy}")
    return records


def _interproscan(table: Table) -> Records:
    return _listed_terms(table, table.layout.indent, table.layout.indent + 13, "run InterProScan with --goterms")


def _eggnog(table: Table) -> Records:
    gene, terms = (table.layout.named(heading)[0] for heading in _EGGNOG)
    return _listed_terms(table, gene, terms, "run eggNOG-mapper with --go_evidence all")


def _pannzer(table: Table) -> Records:
    """GO.out, or anno.out, in which `type` tells GO predictions from descriptions and EC numbers."""
    named = table.layout.named
    text = {"gene": named("qpid")[0], "term": named("(go)?id")[0]} | dict(zip(["kind"], named("type")))
    records = table.read("labels", text, {"score": named(".*ppv")[0]}, optional=("term", "kind"), ragged=True)
    if "kind" in text:
        records.drop(records.each("kind", lambda kind: kind[:3] not in ("MF_", "BP_", "CC_"), bool), "no term")
    explode(records, "term", bare_go_ids, "no term")
    records.drop(np.isnan(records.table["score"].to_numpy(float)), "malformed: the score is not a number")
    return records


_EGGNOG = ("x?query(name)?", "gos|goterms")
ANNOTATORS = (
    Format("interproscan", lambda table: table.by_rows(is_interproscan), _interproscan),
    Format("eggnog", lambda table: table.by_header(*_EGGNOG, "seed(eggnog)?ortholog"), _eggnog),
    Format("pannzer", lambda table: table.by_header("qpid", "(go)?id", ".*ppv"), _pannzer),
)
