"""Where public databases show a gene or a term. An address is always a fixed start and a quoted name."""

import re
from urllib.parse import quote

from gopredict.model.aliases import Aliases, Tier
from gopredict.model.namespaces import UNIPROT_ACCESSION

_BY_ID = (
    (re.compile(r"S\d{9}"), "SGD", "https://www.yeastgenome.org/locus/"),
    (re.compile(r"FBgn\d+"), "FlyBase", "https://flybase.org/reports/"),
    (re.compile(r"WBGene\d+"), "WormBase", "https://wormbase.org/species/c_elegans/gene/"),
    (re.compile(r"ZDB-GENE-[\d-]+"), "ZFIN", "https://zfin.org/"),
    (re.compile(r"MGI:\d+"), "MGI", "https://www.informatics.jax.org/marker/"),
    (UNIPROT_ACCESSION, "UniProt", "https://www.uniprot.org/uniprotkb/"),
)
_SEARCH = "https://www.uniprot.org/uniprotkb?query="
Link = tuple[str, str]


def gene_links(genes: list[str], aliases: Aliases, taxon: int) -> list[Link]:
    """The database's name and the address: by an id of the gene or, failing that, a search for its name."""
    wanted = set(genes)
    found: dict[str, Link] = {}
    for name, gene, tier in sorted(aliases.entries(), key=lambda entry: -entry[2]):
        if tier <= Tier.OBJECT_ID and gene in wanted:
            found.update((gene, (database, start + name)) for form, database, start in _BY_ID if form.fullmatch(name))
    species = f" AND taxonomy_id:{taxon}" * bool(taxon)
    return [found.get(gene) or ("UniProt", _SEARCH + quote(gene + species, safe="")) for gene in genes]


def term_link(term: str) -> str:
    """Nothing, outside the Gene Ontology."""
    return f"https://amigo.geneontology.org/amigo/term/{term}" if re.fullmatch(r"GO:\d{7}", term) else ""
