"""Annotation files: GAF, GPAD, NCBI gene2go, GMT and plain gene-term tables."""

import re

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.readers.eco import GO_CODES
from gopredict.io.readers.formats import GENE_HEADING, Format, keep_one_species, read_as
from gopredict.io.readers.gmt import is_gmt, read_gmt
from gopredict.io.readers.numbers import parse_dates
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table, rewrite
from gopredict.io.readers.verdicts import apply_verdicts, shows_labels, verdict_columns
from gopredict.model.evidence import CODES
from gopredict.model.records import Records

TERM_ID = r"[A-Za-z]+[:_]\d{4,}"
_ECO = r"ECO:\d+"
_EVIDENCE = "|".join([*CODES, _ECO])
_OPTIONAL = ("gene", "synonyms", "qualifier", "date", "taxon", "type", "properties")


def read_labels(given: Readable, executor: Executor | None = None) -> Records:
    table = Table(as_source(given), executor)
    records = read_as(table, FORMATS)
    if "taxon" in records.table:
        keep_one_species(table, records, "taxon")
    if "evidence" in records.table:
        rewrite(records, "evidence", lambda code: GO_CODES.get(code.upper(), code.upper()))
    if "qualifier" in records.table:
        negated = records.each("qualifier", _is_negation, bool) | records.table.get("negated", False)
        records.table = records.table.assign(negated=negated)
    if "date" in records.table:
        try:
            dates = parse_dates(records.distinct("date"))
        except UserError as error:
            raise table.source.error(str(error)) from None
        records.table = records.table.assign(date=records.each("date", lambda cell: dates.get(cell, 0), "i4"))
    return records


def read_gene_sets(given: Readable, executor: Executor | None = None) -> dict[str, list[str]]:
    """Each set's genes, from any label format."""
    table = read_labels(given, executor).table
    table = table[~table["negated"]] if "negated" in table else table
    sets: dict[str, list[str]] = {}
    for name, gene in zip(table["term"].tolist(), table.get("gene", table.get("object_id")).tolist()):
        sets.setdefault(name, []).append(gene)
    return sets


def _is_negation(qualifier: str) -> bool:
    return "not" in re.split(r"[|\s,]+", qualifier.lower())


def _read_fixed(table: Table, columns: dict[str, int]) -> Records:
    """For formats whose specification fixes the order of the columns. Blank columns before the first are skipped."""
    shifted = {name: column + table.layout.columns[0] for name, column in columns.items()}
    records = table.read("labels", shifted, optional=_OPTIONAL, ragged=True)
    if "date" in columns:
        broken = [lines.max() for lines in records.dropped.values()]
        undated = records.each("date", lambda cell: len(cell) < 6, bool)
        if max(broken, default=0) > records.table.index[-1] or (undated[-1] and undated.sum() == 1 < len(undated)):
            raise table.source.error("is cut off in its last row", max([*broken, records.table.index[-1]]))
    return records


def _has(table: Table, column: int, pattern: str) -> bool:
    return table.layout.matches(column + table.layout.columns[0], pattern)


def _gaf(table: Table) -> Records:
    columns = {"object_id": 1, "gene": 2, "qualifier": 3, "term": 4, "evidence": 6, "aspect": 8}
    records = _read_fixed(table, columns | {"synonyms": 10, "type": 11, "taxon": 12, "date": 13})
    records.drop(records.each("type", lambda kind: "complex" in kind.lower(), bool), "a complex, not a gene")
    shifted = records.each("evidence", lambda code: not re.fullmatch(rf"[A-Z]{{2,3}}|{_ECO}", code, re.I), bool)
    records.drop(shifted, "malformed: column 7 is no evidence code")
    return records


def _gpad(table: Table) -> Records:
    # Version 2 joins the database and the id in its first column, and puts NOT alone in the second.
    second = not table.layout.cells(1) or _has(table, 1, "not")
    columns = {"object_id": 0, "qualifier": 1} if second else {"object_id": 1, "qualifier": 2}
    records = _read_fixed(table, columns | {"term": 3, "evidence": 5, "date": 8, "properties": 11})
    if second:
        rewrite(records, "object_id", lambda curie: curie.partition(":")[2] or curie)
    stated = records.each("properties", lambda cell: "".join(re.findall(r"go_evidence=(\w+)", cell)[:1]), object)
    codes = records.table["evidence"].astype(object).where(stated == "", stated)
    records.table = records.table.assign(evidence=codes.astype("category"))
    return records


def _gene2go(table: Table) -> Records:
    return _read_fixed(table, {"taxon": 0, "object_id": 1, "term": 2, "evidence": 3, "qualifier": 4})


def _gene_sets(table: Table) -> Records:
    records = read_gmt(table, "labels", "term_name")
    rewrite(records, "term_name", lambda name: (re.findall(r"\((GO:\d{7})\)", name) or [name])[0], into="term")
    return records


def term_column(table: Table) -> int | None:
    layout = table.layout
    found = [column for column in layout.columns if layout.matches(column, r"GO[:_]\d+(\s*[;,|].*)?")]
    found = found or [c for c in layout.named(r"(go)?(term|go|class)(id|accession)?") if not shows_labels(layout, c)]
    found = found or [column for column in layout.columns[1:] if layout.matches(column, TERM_ID)]
    return found[0] if found else None


def _plain(table: Table) -> Records:
    layout = table.layout
    chosen = table.chosen_columns()
    term = chosen[1] if len(chosen) > 1 else term_column(table)
    labels = {column for column in layout.columns if shows_labels(layout, column)}
    names = [column for column in layout.columns if column not in labels or len(layout.columns) != 3]
    if term is None and len(names) == 2:
        term = names[1]
    others = [column for column in layout.columns if column != term]
    others.sort(key=lambda column: layout.matches(column, rf"{_EVIDENCE}|\d{{4}}-\d\d-\d\d|[PFC]|[BMC][PFC]O?"))
    others.sort(key=lambda column: column in labels or layout.matches(column, r"-?\d[.,]\d+(e.*)?|0|1"))
    if term is None or not others or len(chosen) not in (0, 2, 3):
        raise table.source.error(
            "is not a GAF, GPAD, gene2go or GMT file, and has no column of term ids: choose with "
            f"FILE:columns=GENE,TERM[,LABEL] from {table.describe_columns()}"
        )
    genes = chosen[:1] or [column for column in layout.named(GENE_HEADING) if column != term] or others
    symbols = [] if chosen else layout.named(r"(gene|dbobject)?symbol")
    extras = {
        "evidence": [column for column in others if layout.matches(column, _EVIDENCE) and column != genes[0]],
        "qualifier": layout.named("qualifiers?|negation"),
        "date": layout.named("date"),
        "taxon": layout.named("tax(on)?(id)?"),
        "object_id": genes[:1] if symbols and symbols[0] != genes[0] else [],
    }
    columns = {"gene": (symbols or genes)[0], "term": term} | {k: found[0] for k, found in extras.items() if found}
    # A column headed `negation` holds NOT, or else yes and no.
    taken = set(columns.values()) - set(layout.named("negation"))
    spare = chosen[2:] or verdict_columns(layout, [c for c in others if c not in taken], headed_only=bool(chosen))
    verdicts = {str(column): column for column in spare}
    optional = (*_OPTIONAL[0 if extras["object_id"] else 1 :], *verdicts)
    records = table.read("labels", columns | verdicts, optional=optional)
    apply_verdicts(table, records, verdicts, chosen=len(chosen) == 3)
    if any(re.search(rf"{TERM_ID}\s*[;,|]", cell) for cell in records.distinct("term")):
        terms = records.table["term"].astype(object).str.findall(TERM_ID)
        records.table = records.table.assign(term=terms).explode("term").fillna({"term": ""})
        records.table = records.table.astype({"term": "category"})
    return records


FORMATS = (
    Format("gaf", lambda table: _has(table, 4, TERM_ID) and _has(table, 8, "[A-Z]"), _gaf),
    Format("gpad", lambda table: _has(table, 3, TERM_ID) and _has(table, 5, _ECO), _gpad),
    Format("gene2go", lambda table: _has(table, 2, TERM_ID) and _has(table, 7, "Comp.*|Func.*|Proc.*"), _gene2go),
    Format("gmt", is_gmt, _gene_sets),
    Format("table", lambda table: True, _plain),
)
