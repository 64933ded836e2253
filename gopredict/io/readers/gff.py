"""GFF3 and GTF, as tables of the names under which a gene's transcripts and proteins go."""

import re
from urllib.parse import unquote

from gopredict.io.readers.cells import Row
from gopredict.io.readers.table import Table
from gopredict.model.namespaces import qualified
from gopredict.model.records import Records

_GTF_ATTRIBUTE = re.compile(r'(\w+) "*([^";]*)"*(?:;|$)')
_GENE_ROLES = {"Name": "symbol", "gene_name": "symbol", "gene": "symbol", "gene_id": "id", "locus_tag": "id"}
_GENE_ROLES |= {"Alias": "synonym", "gene_synonym": "synonym", "old_locus_tag": "synonym"}
_GENE_ROLES |= dict.fromkeys(("description", "Note", "product"), "description")
_GENE_ROLES |= dict.fromkeys(("biotype", "gene_biotype", "gene_type", "orf_classification"), "type")
_PRODUCT_KEYS = ("transcript_id", "protein_id", "Name", "orig_protein_id", "orig_transcript_id")
_PARTS = re.compile(r"exon|intron|.*utr|.*codon|.*region|chromosome|contig|scaffold|supercontig|.*match.*", re.I)
# Ensembl and NCBI put the kind of feature before its id.
_KIND_PREFIX = re.compile(r"^(?:(?:gene|transcript|CDS|mRNA|Gene|Transcript):|(?:gene|rna|cds)-)")
Name = tuple[str, str, str]


def is_gff(row: Row) -> bool:
    return len(row) >= 9 and row[3].isdecimal() and row[4].isdecimal() and row[6] in ("+", "-", ".", "?")


def read_gff(table: Table) -> Records:
    """Rows of group, name and role. A parent may come after its children, so genes are traced at the end."""
    parents: dict[str, str] = {}
    seen: set[Name] = set()
    latest: dict[str, str] = {}

    def names(row: Row) -> list[Name] | str:
        row = row[table.layout.indent :]
        if not is_gff(row):
            return "not a feature"
        text, kind = ";".join(row[8:]), row[2]
        is_gtf = "=" not in text.partition(" ")[0]
        if not is_gtf and _PARTS.fullmatch(kind):
            return "a feature that names no gene, transcript or protein"
        # A protein's or transcript's lines follow each other, and mostly say the same.
        if text == latest.get(kind):
            return "a feature that adds no name"
        latest[kind] = text
        found = _gtf_names(text, kind) if is_gtf else _gff3_names(text, kind, parents)
        new = [entry for entry in found if entry not in seen]
        seen.update(new)
        return new or "a feature that adds no name"

    records = table.read_rows("aliases", ["group", "name", "role"], names)

    def gene_of(id: str) -> str:
        for _ in range(10):
            id = parents.get(id, id)
        return _KIND_PREFIX.sub("", id)

    records.table = records.table.assign(group=records.each("group", gene_of, object)).astype("category")
    return records


def _gtf_names(text: str, kind: str) -> list[Name]:
    values = dict(_GTF_ATTRIBUTE.findall(text))
    if not (gene := values.get("gene_id")):
        # AUGUSTUS and BRAKER write a bare id on these lines, and repeat it on the exons.
        return []
    own = [(gene, values[key], role) for key, role in _GENE_ROLES.items() if values.get(key)]
    return own + [(gene, values[key], "id") for key in _PRODUCT_KEYS if values.get(key)]


def _gff3_names(text: str, kind: str, parents: dict[str, str]) -> list[Name]:
    values = {key.strip(): value for key, _, value in (item.partition("=") for item in text.split(";"))}
    id, parent = values.get("ID", ""), (values.get("Parent") or values.get("Derives_from", "")).partition(",")[0]
    if parent:
        parents |= {id: parent} if id and id != parent else {}
        own = [values.get(key, "") for key in _PRODUCT_KEYS] + [id, _KIND_PREFIX.sub("", id)]
        product = [(parent, unquote(values["product"]), "description")] if "product" in values else []
        return [(parent, unquote(name), "id") for name in own if name] + product
    if not id or not re.search("gene|RNA|transcript|CDS", kind):
        return []
    # Where `gene` holds the symbol, as at SGD and NCBI, `Name` may be the systematic name.
    roles = _GENE_ROLES | ({"Name": "id"} if "gene" in values or "gene_name" in values else {})
    found = [(id, id, "id"), (id, kind, "type")]
    for key in roles.keys() & values.keys():
        texts = values[key].split(",") if roles[key] == "synonym" else [values[key]]
        found += [(id, unquote(text).partition(" [Source:")[0], roles[key]) for text in texts]
    references = (item.rpartition(":") for item in values.get("Dbxref", "").split(",") if ":" in item)
    return sorted(found) + [(id, qualified(database.partition(":")[0], name), "id") for database, _, name in references]
