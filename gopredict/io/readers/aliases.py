"""Tables of names that belong together: GPI, NCBI gene_info, STRING's aliases, GFF3, GTF and free-form tables."""

import re
from itertools import compress

import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.io.readers.cells import PLACEHOLDERS, Row
from gopredict.io.readers.formats import Format, cell_is, finish, guessed, read_as
from gopredict.io.readers.gff import is_gff, read_gff
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.options import choice
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.species import keep_one_species
from gopredict.io.readers.table import Table
from gopredict.model.aliases import bare_names, taxon_prefixes
from gopredict.model.namespaces import ENTREZ, NAMESPACES, PROBE, database_named, qualified
from gopredict.model.records import Records

_SYMBOL_HEADING = r"(official|approved|hgnc|mgi|standard)?(gene)?symbol"
_SYMBOL_HEADING += r"|(standard|external)?genename(sprimary)?|standardname|preferredname"
_SYNONYM_HEADING = r".*(alias|synonym|previous|other).*"
_NO_NAMES_HEADING = (
    r".*(chromosome|strand|start|stop|date|annotation|size|length|sequence|ontology|species|status).*|end"
)
_NOTES = {"description": r".*(description|title)|approvedname|proteinnames", "type": r".*(type|qualifier)|locusgroup"}
_STRING_SYMBOL = r".*(HGNC_symbol|HGNC|HUGO|GN_Name|UniProt_GN|SGD_PRIMARY|MGI|FlyBase_NAME)( .*)?"
_COMPLEX = re.compile(r".*complex.*|GO:0032991", re.I)
_SO_TYPES = {"SO:0000336": "pseudogene", "SO:0000655": "ncRNA", "SO:0001263": "ncRNA", "SO:0001217": "protein-coding"}


def read_aliases(given: Readable, executor: Executor | None = None) -> Records:
    """Names that belong to one gene, in any [format for ids](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with a row for each `name`, its `group`, and its `role`: key, symbol, id, synonym, description or type.
        The role `column N` leaves it to the known genes to show which column holds symbols.
    """
    table = Table(as_source(given), executor)
    records = read_as(table, FORMATS)
    finish(table)
    return records


def _wide(table: Table, key: int, roles: dict[int, str], taxon: int | None = None, of_ncbi: bool = False) -> Records:
    """With each column under its number. Those of a fixed format are counted from its first."""
    columns = {str(column): column for column in roles} | ({} if taxon is None else {"taxon": taxon})
    records = table.read("aliases", table.indented({"group": key} | columns), optional=tuple(columns), ragged=True)
    if taxon is not None:
        keep_one_species(table, records, "taxon", of_ncbi=of_ncbi)
    for column in ("group", *map(str, roles)):
        # pandas writes a column of Entrez ids with gaps as 7157.0.
        records.rewrite(column, lambda cell: cell[:-2] if cell[-2:] == ".0" and cell[:-2].isdecimal() else cell)
    return records


def _long(records: Records, roles: dict[int, str], databases: dict[object, str]) -> Records:
    """`databases` has those whose numbers a column, or the `group`, holds."""
    parts = [_names(records.table, str(column), role, databases.get(column, "")) for column, role in roles.items()]
    return _with_keys(records, parts, databases.get("group", ""))


def _cross_references(cell: str) -> str:
    """Numbers keep their database. So do ids such as MGI:97490, of which it is a part."""
    pairs = [reference.partition(":") for reference in cell.split("|")]
    return "|".join(qualified(database, id) for database, _, id in pairs)


def _names(frame: pd.DataFrame, column: str, role: object, database: str = "") -> pd.DataFrame:
    names = pd.DataFrame(
        {"group": frame["group"], "name": frame[column].astype(object), "role": role, "column": column}
    )
    listed = not (isinstance(role, str) and role in _NOTES)
    if listed and re.search(r"\||///|\d; ?\w", "\0".join(frame[column].cat.categories.tolist())):
        lists = [[name.strip() for name in re.split(r"\||///|(?<=\d\d\d);", cell)] for cell in names["name"].tolist()]
        names = names.assign(name=lists).explode("name")
    names = names[~names["name"].isin(PLACEHOLDERS)]
    if database and database != PROBE:
        names = names.assign(
            name=[f"{database}:{name}" if name.isdecimal() else name for name in names["name"].tolist()]
        )
    return names.assign(column=PROBE) if database == PROBE else names


def _with_keys(records: Records, parts: list[pd.DataFrame], database: str = "") -> Records:
    groups = records.table[["group"]].drop_duplicates()
    spelled = groups["group"].tolist()
    groups = groups.assign(key=pd.Categorical(spelled), bare=pd.Categorical(bare_names(spelled)))
    unwrapped = groups[groups["bare"].astype(object) != groups["key"].astype(object)]
    keys = [_names(groups, "key", "key", database), _names(unwrapped, "bare", "key", database)]
    records.table = pd.concat([*keys, *parts]).astype("category")
    return records


def _gpi(table: Table) -> Records:
    """Version 1.2 has the database in a column of its own, 1.1 has none, and 2.0 joins it to the id."""
    layout = table.layout
    shift = 1 if layout.matches(layout.indent + 6, "taxon:.*") else 0
    joined = not shift and layout.matches(layout.indent, ".+:.+")
    kind, references, parents = 4 + shift, 9 if joined else 7 + shift, [7, 6] if joined else [6 + shift]
    roles = {1 + shift: "symbol", 2 + shift: "description", 3 + shift: "synonym", kind: "type", references: "id"}
    records = _wide(table, shift, roles | dict.fromkeys([0, *parents], ""), taxon=5 + shift)
    records.rewrite(str(references), _cross_references)
    complexes = records.each(str(kind), lambda cell: bool(_COMPLEX.fullmatch(cell)), bool)
    records.rewrite(str(kind), lambda cell: _SO_TYPES.get(cell, cell))
    frame = records.table
    curies = (frame["0"].astype(object) + ":" + frame["group"].astype(object) if shift else frame["group"]).tolist()
    ids = {curie: curie.partition(":")[2] if joined or shift else curie for curie in curies}
    keys = {curie: qualified(curie.partition(":")[0] * (id != curie), id) for curie, id in ids.items()}
    # An isoform or a modified form stands for the protein or gene that the file names as its parent.
    owners: dict[str, str] = {}
    for column in parents:
        pairs = zip(curies, frame[str(column)].tolist())
        owners = {curie: parent for curie, parent in pairs if parent != curie and parent in ids} | owners
    owners = {part: owners.get(owner, owner) for part, owner in owners.items()}
    records.options["owners"] = {ids[part]: ids[owner] for part, owner in owners.items()}
    records.options["owners"] |= {ids[curie]: "" for curie in compress(curies, complexes)}
    groups, own = (pd.Categorical([keys[of.get(curie, curie)] for curie in curies]) for of in (owners, {}))
    records.table = frame.assign(group=groups, own=own)
    records.drop(complexes, "a complex, not a gene")
    is_part = (groups.astype(object) != own.astype(object))[~complexes]
    parts, records.table = records.table[is_part], records.table[~is_part]
    names = [_names(records.table, str(column), role) for column, role in roles.items()]
    return _with_keys(records, [*names, _names(parts, "own", "id")])


def _gene_info(table: Table) -> Records:
    roles = {10: "symbol", 2: "id", 3: "id", 4: "synonym", 5: "id", 8: "description", 9: "type"}
    records = _wide(table, 1, roles, taxon=0, of_ncbi=True)
    records.rewrite("5", _cross_references)
    # NCBI's own symbol, such as ND1, gives way to the official one, MT-ND1.
    official, own = (records.table[column].astype(object) for column in ("10", "2"))
    symbols = official.where(~official.isin(PLACEHOLDERS), own)
    records.table = records.table.assign(
        **{"10": pd.Categorical(symbols), "2": pd.Categorical(own.where(own != symbols, ""))}
    )
    return _long(records, roles, {"group": ENTREZ})


def _sgd_features(table: Table) -> Records:
    roles = {3: "id", 4: "symbol", 5: "synonym", 1: "type", 2: "type", 15: "description"}
    records = _wide(table, 0, roles)
    # The key is a database id, so a gene with no symbol is better known by its systematic name.
    records.options["fallback_role"] = "id"
    return _long(records, roles, {})


def _string(table: Table) -> Records:
    records = table.read("aliases", table.indented({"group": 0, "alias": 1, "source": 2}))
    records.rewrite("group", lambda name: "".join(taxon_prefixes([name])), into="taxon")
    keep_one_species(table, records, "taxon")
    names = _names(records.table, "alias", records.each("source", _string_role, object))
    numbered = names["name"].str.isdecimal().to_numpy(bool)
    sources = records.table["source"].astype(object).loc[names.index[numbered]].tolist()
    databases = {source: _string_database(source) for source in set(sources)}
    names.loc[numbered, "name"] = [
        f"{databases[source]}:{name}" for source, name in zip(sources, names["name"][numbered])
    ]
    return _with_keys(records, [names])


def _string_database(source: str) -> str:
    first = source.replace("GeneID", "entrez").replace("GENEID", "entrez")
    found = [database_named(part) for part in first.split()]
    return ENTREZ if ENTREZ in found else next(filter(None, found), source.split()[0])


def _string_role(source: str) -> str:
    if re.fullmatch(_STRING_SYMBOL, source):
        return "symbol"
    return "synonym" if re.search("synonym|alias|prev|_DE|name|descr|Wiki|KEGG", source, re.I) else "id"


def _gff(table: Table) -> Records:
    records = read_gff(table)
    records.options["is_genome"] = True
    return _with_keys(records, [records.table.assign(column="name").astype({"name": object})])


def _free_form(table: Table) -> Records:
    layout = table.layout
    chosen = table.chosen_columns()
    taxon = layout.named("tax(on)?(id)?")[:1]
    notes = {
        column: role for role, heading in _NOTES.items() for column in layout.named(heading) if column not in chosen
    }
    ignored = {*taxon, *notes, *layout.named(_NO_NAMES_HEADING)}
    columns = chosen or [c for c in layout.columns if c not in ignored or (c == layout.columns[0] and not taxon)]
    if len(columns) < 2 and not (columns and notes):
        raise table.source.error("an alias table needs at least two columns of names")
    symbols, synonyms = layout.named(_SYMBOL_HEADING)[:1], layout.named(_SYNONYM_HEADING)

    def role(column: int) -> str:
        if column in symbols:
            return "symbol"
        if column in synonyms or (not layout.heading(column) and any("|" in cell for cell in layout.cells(column))):
            return "synonym"
        return "id" if symbols else f"column {column}"

    roles = notes | {column: role(column) for column in columns}
    if roles[columns[0]] != "symbol":
        del roles[columns[0]]
    records = _wide(table, columns[0], roles, taxon=taxon[0] if taxon else None)
    records.options["two_columns"] = len(columns) == 2
    table.roles = {"group": columns[:1], "other names": columns[1:]} | {
        role: [column] for column, role in notes.items()
    }
    databases: dict[object, str] = {column: database_named(layout.heading(column)) for column in columns}
    # GEO's platform tables head their probes so.
    usual = PROBE if layout.heading(columns[0]) == "ID" else databases[columns[0]]
    return _long(records, roles, databases | {"group": choice(table.source, "namespace", NAMESPACES) or usual})


def _is_gpi(row: Row) -> bool:
    return any(cell_is(row, column, r"(NCBI)?taxon:\d+") for column in (5, 6))


def _is_gene_info(row: Row) -> bool:
    return (
        len(row) >= 15
        and cell_is(row, 0, r"\d+")
        and cell_is(row, 1, r"\d+")
        and cell_is(row, 14, r"\d{8}|-|.*\d{4}.*")
    )


def _string_layout(table: Table) -> Layout | None:
    return table.by_rows(
        lambda row: len(row) == 3 and cell_is(row, 0, r"\d+\.\w*[a-z].*") and cell_is(row, 2, r"\D\S*( \S+)*")
    )


FORMATS = (
    Format("gpi", lambda table: table.by_rows(_is_gpi), _gpi),
    Format("gene_info", lambda table: table.by_rows(_is_gene_info), _gene_info),
    Format("gff", lambda table: table.by_rows(is_gff, share=0), _gff),
    Format("string", _string_layout, _string),
    Format(
        "sgd_features", lambda t: t.by_rows(lambda row: len(row) == 16 and cell_is(row, 0, r"S\d{9}")), _sgd_features
    ),
    Format("table", guessed, _free_form),
)
