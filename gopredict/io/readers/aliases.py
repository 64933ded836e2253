"""Tables of names that belong together: GPI, NCBI gene_info, STRING's aliases and generic tables."""

import re

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.io.readers.formats import Format, keep_one_species, read_as
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table, recode, rewrite
from gopredict.model.aliases import bare_names, taxon_prefixes
from gopredict.model.records import Records

_SYMBOL_HEADING = r"(official|approved|hgnc|standard)?(gene)?symbol|(standard)?genename|standardname|preferredname"
_SYNONYM_HEADING = r".*(alias|synonym|previous|other).*"
_NO_NAMES_HEADING = r".*(description|type|qualifier|chromosome|strand|start|stop|date|title|annotation|size).*|end"
_STRING_SYMBOL = r".*(HGNC_symbol|HGNC|HUGO|GN_Name|UniProt_GN|SGD_PRIMARY|MGI|FlyBase_NAME)( .*)?"


def read_aliases(given: Readable, executor: Executor | None = None) -> Records:
    """One row for each name, with its group and its role: `key`, `symbol`, `id` or `synonym`.

    In a table with no headings, the role `column N` leaves it to the known genes to show which holds symbols.
    """
    return read_as(Table(as_source(given), executor), FORMATS)


def _long(table: Table, key: int, roles: dict[int, str], taxon: int | None = None, prefixed: int = -1) -> Records:
    """Names in the `prefixed` column are written database:id."""
    columns = {str(column): column for column in roles} | ({} if taxon is None else {"taxon": taxon})
    records = table.read("aliases", {"group": key} | columns, optional=tuple(columns), ragged=True)
    if taxon is not None:
        keep_one_species(table, records, "taxon")
    for column in roles:
        # pandas writes a column of Entrez ids with gaps as 7157.0.
        rewrite(records, str(column), lambda cell: cell[:-2] if cell[-2:] == ".0" and cell[:-2].isdecimal() else cell)
    if prefixed >= 0:
        rewrite(records, str(prefixed), _cross_references)
    parts = [_names(records.table, str(column), role) for column, role in roles.items()]
    return _with_keys(records, parts)


def _cross_references(cell: str) -> str:
    """Bare numbers, such as OMIM's, keep their database: they would pass for Entrez ids."""
    pairs = [reference.partition(":") for reference in cell.split("|")]
    return "|".join(f"{database}:{id}" if id.isdecimal() else id for database, _, id in pairs)


def _names(frame: pd.DataFrame, column: str, role: object) -> pd.DataFrame:
    names = pd.DataFrame({"group": frame["group"], "name": frame[column].astype(object), "role": role})
    if any("|" in cell or "///" in cell for cell in frame[column].cat.categories.tolist()):
        lists = [[name.strip() for name in re.split(r"\||///", cell)] for cell in names["name"].tolist()]
        names = names.assign(name=lists).explode("name")
    return names[~names["name"].isin(["", "-", "---"])]


def _with_keys(records: Records, parts: list[pd.DataFrame]) -> Records:
    groups = records.table[["group"]].drop_duplicates()
    cells = groups["group"].array
    bare = groups.assign(bare=recode(cells, bare_names(cells.categories.tolist())))
    keys = [
        _names(groups, "group", "key"),
        _names(bare[bare["bare"].astype(object) != cells.astype(object)], "bare", "key"),
    ]
    records.table = pd.concat([*keys, *parts]).astype("category")
    return records


def _gpi(table: Table) -> Records:
    # Version 1.2 has the database in a column of its own; 1.1 and 2.0 start with the id.
    shift = 1 if table.layout.matches(6, "taxon:.*") else 0
    roles = {1 + shift: "symbol", 3 + shift: "synonym", (xrefs := 8 + (not shift)): "id"}
    roles = roles if shift or table.layout.matches(0, ".+:.+") else {1: "symbol", 3: "synonym", (xrefs := 7): "id"}
    records = _long(table, shift, roles, taxon=5 + shift, prefixed=xrefs)
    if not shift:
        keys = records.table[records.table["role"] == "key"]
        local = keys.assign(name=[name.partition(":")[2] or name for name in keys["name"]])
        records.table = pd.concat([records.table, local]).astype("category")
    return records


def _gene_info(table: Table) -> Records:
    return _long(table, 1, {2: "symbol", 3: "id", 4: "synonym", 5: "id"}, taxon=0, prefixed=5)


def _sgd_features(table: Table) -> Records:
    records = _long(table, 0, {3: "id", 4: "symbol", 5: "synonym"})
    # The key is a database id, so a gene with no symbol is better known by its systematic name.
    records.options["fallback_role"] = "id"
    return records


def _string(table: Table) -> Records:
    records = table.read("aliases", {"group": 0, "alias": 1, "source": 2})
    rewrite(records, "group", lambda name: "".join(taxon_prefixes([name])), into="taxon")
    keep_one_species(table, records, "taxon")
    roles = records.each("source", _string_role, object)
    return _with_keys(records, [_names(records.table, "alias", roles)])


def _string_role(source: str) -> str:
    if re.fullmatch(_STRING_SYMBOL, source):
        return "symbol"
    return "synonym" if re.search("synonym|alias|prev|_DE|name|descr|Wiki|KEGG", source, re.I) else "id"


def _generic(table: Table) -> Records:
    layout = table.layout
    chosen = table.chosen_columns()
    taxon = layout.named("tax(on)?(id)?")[:1]
    ignored = {*taxon, *layout.named(_NO_NAMES_HEADING)}
    columns = chosen or [c for c in layout.columns if c not in ignored or (c == layout.columns[0] and not taxon)]
    if len(columns) < 2:
        raise table.source.error("an alias table needs at least two columns of names")
    symbols, synonyms = layout.named(_SYMBOL_HEADING)[:1], layout.named(_SYNONYM_HEADING)

    def role(column: int) -> str:
        if column in symbols:
            return "symbol"
        listed = not layout.heading(column) and np.any(["|" in cell for cell in layout.cells(column)])
        if column in synonyms or listed:
            return "synonym"
        return "id" if symbols else f"column {column}"

    roles = {column: role(column) for column in columns}
    if roles[columns[0]] != "symbol":
        del roles[columns[0]]
    records = _long(table, columns[0], roles, taxon=taxon[0] if taxon else None)
    records.options["two_columns"] = len(columns) == 2
    return records


def _is_gpi(table: Table) -> bool:
    return any(table.layout.matches(column, r"(NCBI)?taxon:\d+") for column in (5, 6))


def _is_gene_info(table: Table) -> bool:
    layout = table.layout
    return layout.width >= 15 and layout.matches(0, r"\d+") and layout.matches(1, r"\d+")


def _is_string(table: Table) -> bool:
    layout = table.layout
    return layout.width == 3 and (layout.matches(0, r"\d+\.\w.*") or bool(layout.named("stringproteinid")))


FORMATS = (
    Format("gpi", _is_gpi, _gpi),
    Format("gene_info", _is_gene_info, _gene_info),
    Format("string", _is_string, _string),
    Format("sgd_features", lambda t: t.layout.width == 16 and t.layout.matches(0, r"S\d{9}"), _sgd_features),
    Format("table", lambda table: True, _generic),
)
