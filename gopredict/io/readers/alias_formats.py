"""GPI, NCBI gene_info, SGD's features, STRING's aliases, UniProt's idmapping, GFF3 and GTF."""

import re
from itertools import compress

import pandas as pd

from gopredict.io.readers.alias_rows import as_rows, names_in, read_columns, with_keys
from gopredict.io.readers.cells import PLACEHOLDERS, Row, is_number
from gopredict.io.readers.formats import Format, cell_is
from gopredict.io.readers.gff import is_gff, read_gff
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.species import keep_one_species
from gopredict.io.readers.table import Table
from gopredict.model.aliases import taxon_prefixes
from gopredict.model.namespaces import ENTREZ, database_named, qualified
from gopredict.model.records import Records

_STRING_SYMBOL = r".*(HGNC_symbol|HGNC|HUGO|GN_Name|UniProt_GN|SGD_PRIMARY|MGI|FlyBase_NAME)( .*)?"
_MAPPED = {"Gene_Name": "symbol", "Gene_Synonym": "synonym", "Gene_ORFName": "synonym"} | dict.fromkeys(
    ("UniProtKB-ID", "Gene_OrderedLocusName", "GeneID", "RefSeq", "RefSeq_NT", "STRING", "HGNC", "MGI", "SGD", "RGD"),
    "id",
)
_MAPPED |= {f"{database}{part}": "id" for database in ("Ensembl", "EnsemblGenome") for part in ("", "_TRS", "_PRO")}
_COMPLEX = re.compile(r".*complex.*|GO:0032991", re.I)
_SO_TYPES = {"SO:0000336": "pseudogene", "SO:0000655": "ncRNA", "SO:0001263": "ncRNA", "SO:0001217": "protein-coding"}


def _cross_references(cell: str) -> str:
    """Numbers keep their database. So do ids such as MGI:97490, of which it is a part."""
    pairs = [reference.partition(":") for reference in cell.split("|")]
    return "|".join(qualified(database, id) for database, _, id in pairs)


def _gpi(table: Table) -> Records:
    """Version 1.2 has the database in a column of its own, 1.1 has none, and 2.0 joins it to the id."""
    layout = table.layout
    shift = 1 if layout.matches(layout.indent + 6, "taxon:.*") else 0
    joined = not shift and layout.matches(layout.indent, ".+:.+")
    kind, references, parents = 4 + shift, 9 if joined else 7 + shift, [7, 6] if joined else [6 + shift]
    roles = {1 + shift: "symbol", 2 + shift: "description", 3 + shift: "synonym", kind: "type", references: "id"}
    records = read_columns(table, shift, roles | dict.fromkeys([0, *parents], ""), taxon=5 + shift)
    records.rewrite(str(references), _cross_references)
    complexes = records.each(str(kind), lambda cell: bool(_COMPLEX.fullmatch(cell)), bool)
    records.rewrite(str(kind), lambda cell: _SO_TYPES.get(cell) or cell)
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
    names = [names_in(records.table, str(column), role) for column, role in roles.items()]
    return with_keys(records, [*names, names_in(parts, "own", "id")])


def _gene_info(table: Table) -> Records:
    roles = {10: "symbol", 2: "id", 3: "id", 4: "synonym", 5: "id", 8: "description", 9: "type"}
    records = read_columns(table, 1, roles, taxon=0, of_ncbi=True)
    records.rewrite("5", _cross_references)
    # NCBI's own symbol, such as ND1, gives way to the official one, MT-ND1.
    official, own = (records.table[column].astype(object) for column in ("10", "2"))
    symbols = official.where(~official.isin(PLACEHOLDERS), own)
    records.table = records.table.assign(
        **{"10": pd.Categorical(symbols), "2": pd.Categorical(own.where(own != symbols, ""))}
    )
    return as_rows(records, roles, {"group": ENTREZ})


def _sgd_features(table: Table) -> Records:
    roles = {3: "id", 4: "symbol", 5: "synonym", 1: "type", 2: "type", 15: "description"}
    records = read_columns(table, 0, roles)
    # The key is a database id, so a gene with no symbol is better known by its systematic name.
    records.options["fallback_role"] = "id"
    return as_rows(records, roles, {})


def _string(table: Table) -> Records:
    records = table.read("aliases", table.indented({"group": 0, "alias": 1, "source": 2}))
    records.rewrite("group", lambda name: "".join(taxon_prefixes([name])), into="taxon")
    keep_one_species(table, records, "taxon")
    names = names_in(records.table, "alias", records.each("source", _string_role, object))
    numbered = names["name"].str.isdecimal().to_numpy(bool)
    sources = records.table["source"].astype(object).loc[names.index[numbered]].tolist()
    databases = {source: _string_database(source) for source in set(sources)}
    names.loc[numbered, "name"] = [
        f"{databases[source]}:{name}" for source, name in zip(sources, names["name"][numbered])
    ]
    return with_keys(records, [names])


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
    return with_keys(records, [records.table.assign(column="name").astype({"name": object})])


def _uniprot_mapping(table: Table) -> Records:
    records = table.read("aliases", table.indented({"group": 0, "kind": 1, "alias": 2}))
    taxa = records.table[records.table["kind"] == "NCBI_TaxID"].drop_duplicates("group")
    taxon_of = dict(zip(taxa["group"].tolist(), taxa["alias"].tolist()))
    records.rewrite("group", lambda accession: taxon_of.get(accession.partition("-")[0], ""), into="taxon")
    keep_one_species(table, records, "taxon")
    records.drop(records.each("kind", lambda kind: kind not in _MAPPED, bool), "no name of a gene or its products")
    records.rewrite("group", lambda accession: accession.partition("-")[0])
    kinds = records.table.groupby("kind", observed=True)
    return with_keys(
        records, [names_in(rows, "alias", _MAPPED[kind], ENTREZ if kind == "GeneID" else kind) for kind, rows in kinds]
    )


def _is_gpi(row: Row) -> bool:
    return any(cell_is(row, column, r"(NCBI)?taxon:\d+") for column in (5, 6))


def _is_mapping(rows: list[Row]) -> bool:
    return all(len(row) == 3 for row in rows) and len(_MAPPED.keys() & {row[1] for row in rows[1:]}) > 1


def _is_gene_info(row: Row) -> bool:
    return len(row) >= 15 and is_number(row[0]) and is_number(row[1]) and not any(map(is_number, row[2:6]))


def _string_layout(table: Table) -> Layout | None:
    return table.by_rows(
        lambda row: len(row) == 3 and cell_is(row, 0, r"\d+\.\w*[a-z].*") and cell_is(row, 2, r"\D\S*( \S+)*")
    )


ALIAS_FORMATS = (
    Format("gpi", lambda table: table.by_rows(_is_gpi), _gpi),
    Format("gene_info", lambda table: table.by_rows(_is_gene_info), _gene_info),
    Format("gff", lambda table: table.by_rows(is_gff, share=0), _gff),
    Format("idmapping", lambda t: t.laid_out(None, 0) if _is_mapping(t.rows) else None, _uniprot_mapping),
    Format("string", _string_layout, _string),
    Format(
        "sgd_features", lambda t: t.by_rows(lambda row: len(row) == 16 and cell_is(row, 0, r"S\d{9}")), _sgd_features
    ),
)
