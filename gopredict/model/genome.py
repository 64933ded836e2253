"""A genome with no annotations of its own: the ranker that serves it, and its scores."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from gopredict.model.arrays import (
    Array,
    Sparse,
    compact,
    entry_rows,
    from_pairs,
    mask_of,
    pattern,
    places_in,
    without,
)
from gopredict.model.ranker import Cutoff
from gopredict.model.scores import Scores


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Terms x genes, stored as the genes x terms `matrix`. A pair with no entry scores 0."""

    matrix: Sparse

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[::-1]

    @cached_property
    def by_term(self) -> Sparse:
        return compact(self.matrix.T)

    def __getitem__(self, rows: slice | Array | int) -> Array:
        return self.by_term[rows].toarray()


@dataclass(frozen=True, eq=False)
class Grounds:
    """Why each pair is listed, in the order of the matrix's entries. -1 is nothing.

    `homologue` indexes the `accessions`, `symbols` and `species`, and `identity` is its percentage. `witness` indexes
    `witnesses`, which put any other evidence in words.
    """

    homologue: Array
    identity: Array
    witness: Array
    accessions: list[str]
    symbols: list[str]
    species: list[str]
    witnesses: list[str]

    def each_in_words(self, entries: Array) -> list[list[str]]:
        found = []
        for donor, identity, witness in zip(*(own[entries].tolist() for own in self._by_pair)):
            found.append([self.witnesses[witness]] if witness >= 0 else [])
            if donor >= 0:
                name = f"{self.symbols[donor]} ({self.species[donor]})"
                found[-1].insert(0, f"its homologue {name}, {identity}% identical, has this term")
        return found

    def in_words(self, entries: Array) -> list[str]:
        return ["; ".join(own) or "no evidence but how common the term is" for own in self.each_in_words(entries)]

    @property
    def _by_pair(self) -> tuple[Array, Array, Array]:
        return self.homologue, self.identity, self.witness


@dataclass(frozen=True, eq=False)
class GenomeScores(Scores):
    """`cutoffs` has each aspect's, and `taxa` and `symbols` what each protein's header states."""

    scores: SparseRows
    grounds: Grounds
    taxa: Array
    symbols: list[str]
    cutoffs: list[Cutoff] = field(default_factory=list)

    def collected(self) -> GenomeScores:
        return self

    @cached_property
    def called(self) -> Array:
        """A mask of the entries that are annotations: those at the cut-off or above that have evidence of their own,
        and their ancestors."""
        matrix, ontology = self.scores.matrix, self.labels.ontology
        least = {cutoff.aspect: cutoff.score for cutoff in self.cutoffs}
        cuts = np.array([least.get(name, 0) for name in ontology.aspect_names], np.float32)[ontology.aspects]
        return self.supported(matrix.data >= cuts[self.labels.terms][matrix.indices])

    def supported(self, entries: Array | bool = True) -> Array:
        """Of a mask of entries, those that have evidence of their own, and their ancestors."""
        own, terms = entries & ((self.grounds.homologue >= 0) | (self.grounds.witness >= 0)), self.labels.terms
        return self.mask_of(pattern(self.pairs(own) @ self.labels.ontology.lineage[terms][:, terms]))

    def with_evidence(self) -> GenomeScores:
        """The same entries, with 0 where only the term's frequency speaks for a pair."""
        matrix = self.scores.matrix
        kept = csr_array((matrix.data * self.supported(), matrix.indices, matrix.indptr), shape=matrix.shape)
        return replace(self, scores=SparseRows(kept))

    def most_specific(self, entries: Array) -> Array:
        """Of a mask of entries that holds their ancestors too, those with no child among them."""
        parents = self.labels.ontology.parents[self.labels.terms][:, self.labels.terms]
        pairs = self.pairs(entries)
        return self.mask_of(without(pairs, pattern(pairs @ parents)))

    def pairs(self, entries: Array) -> Sparse:
        matrix = self.scores.matrix
        return from_pairs(entry_rows(matrix)[entries], matrix.indices[entries], matrix.shape)

    def mask_of(self, pairs: Sparse) -> Array:
        places = self.entries_of(entry_rows(pairs), pairs.indices)
        return mask_of(places[places >= 0], self.scores.matrix.nnz)

    def entries_of(self, genes: Array, terms: Array) -> Array:
        """Where each pair is stored, or -1."""
        return places_in(self.scores.matrix, genes, terms)
