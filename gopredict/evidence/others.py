"""The part of a reference that may speak about an annotated organism."""

import numpy as np

from gopredict.errors import UserError
from gopredict.model.aliases import Tier
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, ratio
from gopredict.model.dates import spelled
from gopredict.model.proteins import Proteins
from gopredict.model.reference import Reference

# Two strains of a species share more of their proteins, letter for letter; human and chimpanzee share fewer.
_SAME_SPECIES = 0.5
_LEAST_SHARED = 5


def other_species(reference: Reference, train: Annotations, proteins: Proteins, identical: Array) -> Reference:
    """Without the organism's own rows, and without any after a hold-out's cut.

    A species is the organism's if it has its taxon, or mostly its ids, or mostly its sequences (`identical`).
    """
    own_ids = {name for name, _, tier in train.aliases.entries() if tier == Tier.OBJECT_ID}
    names = zip(reference.ids, reference.proteins)
    # Some databases' ids are bare symbols or numbers, which other species have too.
    same_id = np.array([any(_is_accession(id) and id in own_ids for id in ids) for ids in names], bool)
    taxa, of_gene = np.unique(reference.taxa, return_inverse=True)
    stated, counts = np.unique(proteins.taxa[proteins.taxa > 0], return_counts=True)
    own = np.isin(taxa, [train.taxon, *stated[2 * counts > len(proteins.names)]])
    for same, among, size in (
        (same_id, None, len(train.genes)),
        (identical, reference.has_sequence, len(proteins.names)),
    ):
        shared = np.bincount(of_gene, same)
        own |= (ratio(shared, np.minimum(np.bincount(of_gene, among), size)) > _SAME_SPECIES) & (
            shared >= _LEAST_SHARED
        )
    others = reference.with_rows(~(own[of_gene] | same_id)[reference.annotations.gene])
    if not len(others.annotations.gene):
        raise UserError(
            "the reference holds only the organism's own species, whose annotations come from `gaf=` alone: "
            "build it from other species, or leave `reference=` out"
        )
    return cut_like(others, train).of_annotated_genes()


def cut_like(reference: Reference, train: Annotations) -> Reference:
    reference = reference.until(train.cut)
    if not len(reference.annotations.gene):
        raise UserError(
            f"the hold-out is cut at {spelled(train.cut)}, and no row of the reference is known to be that old: "
            "build it from older, dated files"
        )
    return reference


def reference_date(reference: Reference | None, train: Annotations) -> int:
    """As scores record it: 0 for no reference, and -1 for one with no dates."""
    return (cut_like(reference, train).latest_date or -1) if reference else 0


def _is_accession(id: str) -> bool:
    return len(id) > 5 and sum(map(str.isdigit, id)) > 1 and not id.isdecimal()
