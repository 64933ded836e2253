"""Annotation files: the fixed formats, other annotators' output, GMT and free-form tables."""

import re

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.readers.annotators import ANNOTATORS
from gopredict.io.readers.cells import PLACEHOLDERS
from gopredict.io.readers.eco import go_codes
from gopredict.io.readers.formats import Format, finish, guessed, note_namespace, read_as, statement
from gopredict.io.readers.gmt import gmt_layout, read_gmt
from gopredict.io.readers.go_formats import GO_FORMATS, genes_of_products
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.listed_cells import split_genes
from gopredict.io.readers.numbers import parse_dates
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.species import SPECIES_HEADING, keep_one_species, stated_species
from gopredict.io.readers.table import Table
from gopredict.io.readers.term_columns import (
    EVIDENCE,
    SET_NAME,
    TermColumns,
    gene_candidates,
    is_wide,
    read_wide,
    split_terms,
    term_columns,
)
from gopredict.io.readers.verdicts import apply_verdicts, shows_labels, verdict_columns
from gopredict.model.evidence import CODES
from gopredict.model.records import Records

_SYMBOL_HEADING = r"(gene|dbobject|hgnc|mgi|official|approved)*symbol|(external|associated)?genenames?(primary)?"
_ID_HEADING = r"(db|ensembl|entrez|ncbi)*(gene|object|protein)(product|stable)?id|entry|entrez(id|gene)?|uniprot(id)?"
_QUALIFIER = (
    r"not\b.*|enables|contributes_to|involved_in|acts_upstream\w+|located_in|is_active_in|part_of|colocalizes_with"
)
_AGAINST = re.compile(r"negative_effect|RO:0004033|RO:0004035", re.I)


def read_labels(given: Readable, executor: Executor | None = None) -> Records:
    """Annotations in any [label format](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with a row for each gene and term, indexed by line number; and `dropped`, the other lines by reason.
    """
    table = Table(as_source(given), executor)
    records = read_as(table, FORMATS)
    if "score" in records.table:
        records.drop(records.table["score"].to_numpy(float) <= 0, "a score of 0 or less")
    if "taxon" in records.table:
        keep_one_species(table, records, "taxon", of_ncbi="of_ncbi" in records.options)
    if stated := stated_species(table.source):
        records.table, records.options["species"] = records.table.drop(columns="taxon", errors="ignore"), stated
    if "object_id" in records.table:
        genes_of_products(records)
    if "object_id" in records.table and "gene" in records.table:
        _blank_placeholders(records, is_required=table.format == "gaf")
    if "evidence" in records.table:
        records.rewrite("evidence", _evidence_code)
    _apply_qualifiers(records)
    if "date" in records.table:
        try:
            dates = parse_dates(records.distinct("date"))
        except UserError as error:
            raise table.source.error(str(error)) from None
        records.table = records.table.assign(date=records.each("date", lambda cell: dates.get(cell, 0), "i4"))
    if records.table.empty:
        raise table.source.error(f"has no row with a gene and a term; it was read as {statement(table)}")
    note_namespace(table, records, "object_id" if "object_id" in records.table else "gene")
    finish(table)
    return records


def read_gene_sets(given: Readable, executor: Executor | None = None) -> dict[str, list[str]]:
    """Each set's genes, from any label format.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.
    """
    table = read_labels(given, executor).table
    table = table[~table["negated"]] if "negated" in table else table
    sets: dict[str, list[str]] = {}
    symbols = table.get("gene", table.get("object_id")).tolist()
    ids = table["object_id"].tolist() if "object_id" in table else symbols
    for name, symbol, id in zip(table["term"].tolist(), symbols, ids):
        sets.setdefault(name, []).append(symbol or id)
    return sets


def _blank_placeholders(records: Records, is_required: bool) -> None:
    """Where a format requires a symbol, NA may be one, unless several genes have it."""
    for symbol in PLACEHOLDERS.intersection(records.distinct("gene")) - {""}:
        ids = records.table["object_id"][records.table["gene"] == symbol]
        if not (is_required and symbol.isalpha() and ids.nunique() == 1):
            records.rewrite("gene", lambda cell, symbol=symbol: "" if cell == symbol else cell)


def _evidence_code(cell: str) -> str:
    code = cell.upper()
    return go_codes().get(code, code) if code.startswith("ECO:") else code


def _apply_qualifiers(records: Records) -> None:
    for column in {"qualifier", "relation"}.intersection(records.table):
        against = records.each(column, lambda cell: bool(_AGAINST.search(cell)), bool)
        records.drop(against, "the gene acts against the process")
    if "qualifier" in records.table:
        negated = records.each("qualifier", lambda cell: "not" in re.split(r"[|\s,]+", cell.lower()), bool)
        records.table = records.table.assign(negated=negated | records.table.get("negated", False))
        records.drop(negated & records.table.get("isoform", False), "NOT for one isoform only")


def _gene_sets(table: Table) -> Records:
    records = read_gmt(table, "labels", "term_name")
    records.rewrite("term_name", lambda name: (re.findall(r"\((GO:\d{7})\)", name) or [name])[0], into="term")
    return records


def _free_form(table: Table) -> Records:
    layout, chosen = table.layout, table.chosen_columns()
    terms = term_columns(table, chosen[1:2])
    unsure = False
    if not terms.columns and not chosen:
        terms, unsure = _set_column(table)
    others = chosen[:1] or gene_candidates(table, terms.columns)
    if not terms.columns or not others or len(chosen) not in (0, 2, 3):
        raise table.source.error(
            "is in no known format of annotations, and has no column of term ids: choose with "
            f"FILE:columns=GENE,TERM[,LABEL] from {table.describe_columns()}"
        )
    names = {"gene": others[0]} if chosen else _gene_and_id(table, others)
    if not chosen and layout.matches(names["gene"], f"(?-i:{EVIDENCE})") and len(layout.sample) > 2:
        raise table.source.error(f"has no column of genes: its columns are {table.describe_columns()}")
    extras = _extra_columns(
        table, [column for column in layout.columns if column not in (*names.values(), *terms.columns)]
    )
    # An evidence code, a qualifier or a label speaks of one term, so such a table has one column of them.
    of_one_term = any(layout.cells(extras[name]) for name in extras.keys() & {"evidence", "qualifier"})
    if is_wide(table, terms) and not (of_one_term or layout.named("label|negated")):
        of_gene = {name: column for name, column in extras.items() if name in ("taxon", "description", "type")}
        records = read_wide(table, "labels", names | of_gene, terms)
    else:
        fullest = max(terms.columns, key=lambda column: sum(bool(terms.ids(cell)) for cell in layout.cells(column)))
        records = _narrow(table, names | {"term": fullest} | extras, terms, chosen)
    if "object_id" in names and re.search("gene(stable)?id", layout.plain_headings[names["object_id"]]):
        records.options["of_loci"] = True
    if "object_id" not in names:
        records.options["only_symbols"] = names["gene"] in layout.named(".*symbol")
        split_genes(table, records, "gene")
    elif layout.plain_headings[names["gene"]].startswith("genenames"):
        # UniProt lists a gene's names, the symbol first.
        records.rewrite("gene", lambda cell: "|".join(cell.split()[1:]), into="synonyms")
        records.rewrite("gene", lambda cell: cell.partition(" ")[0].rstrip(";"))
    if unsure and len(records.distinct("term")) >= 3 * len(records.distinct("gene")) > 3:
        records.table = records.table.rename(columns={"gene": "term", "term": "gene"})
        table.roles |= {"gene": table.roles["term"], "term": table.roles["gene"]}
    return records


def _set_column(table: Table) -> tuple[TermColumns, bool]:
    """Of two columns of names, the one that is not the genes'; and whether only their order says so."""
    layout = table.layout
    names = [column for column in layout.columns if not shows_labels(layout, column) or len(layout.columns) != 3]
    if len(names) != 2:
        return TermColumns([], None), False
    genes = table.gene_columns(names) or [column for column in names if not layout.matches(column, SET_NAME)]
    genes = genes if len(genes) == 1 else [column for column in layout.named(".*(gene|symbol).*") if column in names]
    return TermColumns([names[genes != names[1:]]], None), len(genes) != 1


def _gene_and_id(table: Table, others: list[int]) -> dict[str, int]:
    symbols, ids = (
        [c for c in table.layout.named(heading) if c in others] for heading in (_SYMBOL_HEADING, _ID_HEADING)
    )
    ids = ids or [column for column in others[:1] if column not in symbols]
    return {"gene": symbols[0], "object_id": ids[0]} if symbols and ids else {"gene": others[0]}


def _extra_columns(table: Table, others: list[int]) -> dict[str, int]:
    """Those that say more of each row."""
    layout = table.layout
    codes = [column for column in others if layout.matches(column, EVIDENCE)]
    headed = [
        c for c in layout.named("(go)?(term)?evidence(code)?") if any(cell.upper() in CODES for cell in layout.cells(c))
    ]
    extras = {
        "evidence": sorted(codes, key=lambda column: layout.matches(column, "ECO:.*")) or headed,
        "qualifier": layout.named("qualifiers?|negation") or _unheaded_qualifiers(layout, others),
        "date": layout.named("date"),
        "with_from": layout.named("with(or)?from"),
        "taxon": layout.named(SPECIES_HEADING),
        "description": layout.named("genedescription|geneproductname|proteinnames"),
        "type": layout.named("gene(bio)?type|geneproducttype"),
    }
    return {name: found[0] for name, found in extras.items() if found}


def _unheaded_qualifiers(layout: Layout, others: list[int]) -> list[int]:
    """As in columns cut from a GAF. NOT is rare, so the column may be blank in the first rows."""
    worded = [column for column in others if layout.matches(column, _QUALIFIER) and not shows_labels(layout, column)]
    unnamed = [
        column for column in range(layout.width) if re.fullmatch(r"|[vx]?\d+|relation", layout.plain_headings[column])
    ]
    return worded or [column for column in unnamed if not layout.cells(column) and 0 < column < layout.width - 1]


def _narrow(table: Table, columns: dict[str, int], terms: TermColumns, chosen: list[int]) -> Records:
    """One column of terms."""
    layout = table.layout
    # A column headed `negation` holds NOT, or else yes and no.
    taken = set(columns.values()) - set(layout.named("negation"))
    spare = chosen[2:] or verdict_columns(
        layout, [c for c in layout.columns if c not in taken], headed_only=bool(chosen)
    )
    verdicts = {str(column): column for column in spare}
    optional = (*verdicts, *(name for name in columns if name != ("object_id" if "object_id" in columns else "gene")))
    # Only a tab cannot stand inside a cell, so only then is a row with further cells safe to read.
    records = table.read(
        "labels", columns | verdicts, optional=optional, ragged=layout.separator == "\t" and bool(chosen)
    )
    records.drop(records.each("term", lambda cell: not terms.ids(cell), bool), "no term")
    apply_verdicts(table, records, verdicts, chosen=len(chosen) == 3)
    split_terms(records, terms)
    return records


FORMATS = (*GO_FORMATS, *ANNOTATORS, Format("gmt", gmt_layout, _gene_sets), Format("table", guessed, _free_form))
