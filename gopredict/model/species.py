"""Species by their NCBI taxon. Databases file many microbes under a strain, which counts as its species."""

# The taxon, the name, and the strains. The first of these is the one that annotation files mostly give.
_SPECIES = (
    (9606, "Homo sapiens", ()),
    (10090, "Mus musculus", ()),
    (10116, "Rattus norvegicus", ()),
    (7955, "Danio rerio", ()),
    (7227, "Drosophila melanogaster", ()),
    (6239, "Caenorhabditis elegans", ()),
    (3702, "Arabidopsis thaliana", ()),
    (9031, "Gallus gallus", ()),
    (8355, "Xenopus laevis", ()),
    (4932, "Saccharomyces cerevisiae", (559292,)),
    (4896, "Schizosaccharomyces pombe", (284812,)),
    (562, "Escherichia coli", (83333, 511145)),
    (1423, "Bacillus subtilis", (224308,)),
    (5476, "Candida albicans", (237561,)),
    (44689, "Dictyostelium discoideum", (352472,)),
    (1773, "Mycobacterium tuberculosis", (83332,)),
    (287, "Pseudomonas aeruginosa", (208964,)),
    (5833, "Plasmodium falciparum", (36329,)),
    (4530, "Oryza sativa", (39947,)),
)
NAMES = {taxon: name for taxon, name, _ in _SPECIES}
USUAL_TAXA = {name.lower(): (*strains, taxon)[0] for taxon, name, strains in _SPECIES}
_OF_STRAIN = {strain: taxon for taxon, _, strains in _SPECIES for strain in strains}


def species_of(taxon: int) -> int:
    return _OF_STRAIN.get(taxon, taxon)


def species_name(taxon: int) -> str:
    return NAMES.get(species_of(taxon), f"taxon {taxon}")
