"""The reference's proteins as the ranker of a new genome sees them, and what a genome's hits say of its kin."""

from dataclasses import dataclass

import numpy as np

from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    in_columns,
    pattern,
    ratio,
    row_sizes,
    scaled,
    selection,
)
from gopredict.model.ontology import Ontology
from gopredict.model.proteins import Alignments
from gopredict.model.reference import Reference, donors

# Two strains of one species are more alike than this, and a species counts for a third as much 0.1 further off.
_SAME_SPECIES, _REACH = 0.985, 0.09
# A species with fewer donors counts for less, and its own frequencies are drawn towards the common ones.
_ENOUGH_DONORS, _IMAGINED_DONORS, _IMAGINED_BITS = 500, 30, 300


class Aspect:
    """`labels` is donors x terms. It holds how many of the donor's annotations lie at or below the term, as a
    logarithm. `counts` is species x terms, over the `counted` donors."""

    def __init__(self, name: str, labels: Sparse, speaks: Array, species: Array, counted: Array) -> None:
        self.name, self.speaks = name, speaks
        self.labels = compact(scaled(labels, speaks).copy())
        self.held = pattern(self.labels)
        self.depths = row_sizes(self.labels).astype(np.float32)
        self.counts = compact(selection(np.where(counted, species, -1), species.max() + 1).T @ self.held)
        self.donors = np.bincount(species, speaks & counted)


class Donors:
    def __init__(self, reference: Reference, ontology: Ontology, counted: Array | bool = True) -> None:
        self.reference, self.ontology = reference, ontology
        self.taxa, self.species = np.unique(reference.taxa, return_inverse=True)
        labels = compact(reference.support(ontology).log1p())
        self.aspects = [
            Aspect(name, in_columns(labels, ontology.aspects == code), speaks, self.species, counted & speaks)
            for code, name in enumerate(ontology.aspect_names)
            if (speaks := donors(labels, ontology, code) & reference.has_sequence).any()
        ]
        self.ancestors, self.children = row_sizes(ontology.ancestors), column_sizes(ontology.parents)

    def likeness(self, hits: Alignments) -> Array:
        """For each species, the mean identity of a genome's best hits in it. The strong ones count most."""
        best = hits.take(hits.bits == hits.best_in_species(self.species))
        sums, totals = (
            np.bincount(self.species[best.target], own, len(self.taxa))
            for own in (best.bits * best.identity, best.bits)
        )
        return (sums + 0.3 * _IMAGINED_BITS) / (totals + _IMAGINED_BITS)


@dataclass(frozen=True)
class View:
    """The reference from one genome: the species that are `visible`, their `likeness` to it, and its `own`, or -1."""

    visible: Array
    likeness: Array
    own: int

    @classmethod
    def of(cls, donors: Donors, hits: Alignments, taxon: int) -> View:
        likeness = donors.likeness(hits)
        own = np.flatnonzero((donors.taxa == taxon) | (likeness > _SAME_SPECIES))
        return cls(np.ones(len(likeness), bool), likeness, int(own[0]) if len(own) else -1)

    @property
    def others(self) -> Array:
        return self.visible & (np.arange(len(self.visible)) != self.own)

    @property
    def nearest(self) -> float:
        return float(self.likeness[self.others].max(initial=0))

    def frequencies(self, aspect: Aspect) -> dict[str, Array]:
        """Of each term, among the donors of all species, of the nearer ones, and of the genome's own."""
        say = self.visible * np.minimum(aspect.donors / _ENOUGH_DONORS, 1)
        near = say * np.exp(np.where(self.others, self.likeness - self.nearest, 0) / _REACH)
        shares = scaled(aspect.counts, ratio(1, aspect.donors))
        found = {"frequency": self.visible @ aspect.counts / max(1, self.visible @ aspect.donors)}
        found["frequency in near species"] = ratio(near @ shares, near.sum())
        roots = compact(shares.sqrt())
        # It is as high as the frequency only if all species have the term alike.
        found["frequency in every species"] = ratio(say @ roots, say.sum()) ** 2
        found["species with the term"] = ratio(say @ pattern(shares), say.sum())
        # A term that one of the nearest species lacks belongs to a clade, and the genome may lie outside it.
        studied = self.others & (aspect.donors >= min(_ENOUGH_DONORS, aspect.donors[self.others].max(initial=0)))
        for name, reach in (("the nearest", _REACH / 3), ("near", _REACH)) if studied.any() else ():
            lowest = shares[studied & (self.likeness >= self.likeness[studied].max() - reach)].min(axis=0).toarray()
            found[f"evenness in {name} species"] = (lowest + 2e-4) / (found["frequency in near species"] + 2e-3)
        if self.own >= 0:
            counts = aspect.counts[[self.own]].toarray()[0] + _IMAGINED_DONORS * found["frequency in near species"]
            found["frequency in its own species"] = counts / (aspect.donors[self.own] + _IMAGINED_DONORS)
        return {name: values.astype(np.float32) for name, values in found.items()}
