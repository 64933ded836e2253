"""The databases that number genes. The number 7157 is another gene in each of them."""

import re

ENTREZ = "NCBIGene"
# What a file can say of its numbers without naming a database: that they are probes, or that they may be.
PROBE, PERHAPS_PROBE = "probe", "perhaps-probe"
# An alias table's column of numbers that names no database gets a namespace of its own, which starts with one of these.
OF_KEYS, OF_COLUMN = "keys of ", "column of "
UNIPROT_ACCESSION = re.compile(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2}")
_DATABASES = {
    ENTREZ: r".*(entrez|ncbigene|locuslink).*|ncbi(id)?",
    "HGNC": r".*hgncid[ab]?",
    "OMIM": r"(.*o)?mim(id|number|gene.*)?|.*(omim|mimgene|mimmorbid).*",
    "BioGRID": r"biogrid.*",
    "RGD": r".*rgd(id[ab]?)?",
    "MGI": r".*mgi(id[ab]?)?",
    PROBE: r"(.*probe|spot|idref|transcriptcluster|feature(num|id)).*",
}
# These are so dense that any list of small numbers matches them, so only a prefix, a heading or an option leads there.
NEVER_GUESSED = ("HGNC", "OMIM", "BioGRID", "HPRD", "Vega", "IMGT", "miRBase")
NAMESPACES = {"entrez": ENTREZ} | {name.lower(): name for name in _DATABASES}
PREFIXED_NUMBER = re.compile(r"(?:([^:]+):)+(\d+)")


def database_named(text: str) -> str:
    """The database that a heading or a prefix names, or nothing."""
    letters = re.sub("[^a-z]", "", text.lower())
    found = (name for name, spellings in _DATABASES.items() if re.fullmatch(spellings, letters))
    return NAMESPACES.get(letters) or next(found, "")


def qualified(database: str, id: str) -> str:
    """A number with its database's usual prefix. Any other id needs none."""
    if not (database and id.isdecimal()):
        return id
    return f"{ENTREZ if database.lower() == 'geneid' else database_named(database) or database}:{id}"


def is_unstated(namespace: str) -> bool:
    return namespace.startswith((OF_KEYS, OF_COLUMN))
