"""Proteins, their alignments and their embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from gopredict.model.arrays import Array, Sparse, falling_within, pick, positions, starts_of
from gopredict.model.records import Records, SourceReport
from gopredict.model.reference import Reference


@dataclass(frozen=True, eq=False)
class Proteins:
    """What FASTA headers say. `ids` has each protein's further ids, with spaces between. An unknown taxon is 0."""

    names: list[str]
    ids: list[str]
    symbols: list[str]
    descriptions: list[str]
    taxa: Array
    lengths: Array

    @classmethod
    def of(cls, sequences: Records) -> Proteins:
        table = sequences.table
        names, ids, symbols, descriptions = (table[name].tolist() for name in ("gene", "ids", "symbol", "description"))
        return cls(names, ids, symbols, descriptions, *(table[name].to_numpy(np.int32) for name in ("taxon", "length")))

    @classmethod
    def named(cls, names: list[str]) -> Proteins:
        blank, zeros = [""] * len(names), np.zeros(len(names), np.int32)
        return cls(names, blank, blank, blank, zeros, zeros)

    @classmethod
    def joined(cls, parts: Sequence[Proteins]) -> Proteins:
        columns = ([getattr(part, spec.name) for part in parts] for spec in fields(cls))
        return cls(*(list(chain(*own)) if isinstance(own[0], list) else np.concatenate(own) for own in columns))  # type: ignore[arg-type]

    def take(self, places: Array) -> Proteins:
        names, ids, symbols, notes = (
            pick(own, places) for own in (self.names, self.ids, self.symbols, self.descriptions)
        )
        return Proteins(names, ids, symbols, notes, self.taxa[places], self.lengths[places])


@dataclass(frozen=True, eq=False)
class Alignments:
    """Parallel arrays. `identity` is a share of the aligned residues, and `coverage` of the longer protein."""

    query: Array
    target: Array
    bits: Array
    identity: Array
    coverage: Array

    @classmethod
    def of(cls, rows: Array) -> Alignments:
        """From a matrix with a column for each field."""
        query, target, *values = rows.reshape(-1, 5).T
        return cls(query.astype(np.int32), target.astype(np.int32), *(column.astype(np.float32) for column in values))

    @classmethod
    def joined(cls, parts: Sequence[Alignments]) -> Alignments:
        parts = [cls.of(np.zeros(0)), *parts]
        return cls(*(np.concatenate([getattr(part, spec.name) for part in parts]) for spec in fields(cls)))

    @property
    def similarity(self) -> Array:
        return self.identity * self.coverage

    def take(self, rows: Array | slice) -> Alignments:
        return Alignments(*(getattr(self, spec.name)[rows] for spec in fields(self)))

    def best_in_species(self, species: Array) -> Array:
        """For each hit, the best score of its query in its target's species. `species` numbers each target's."""
        groups = np.unique(self.query.astype(np.int64) << 32 | species[self.target], return_inverse=True)[1]
        best = np.zeros(len(groups), np.float32)
        np.maximum.at(best, groups, self.bits)
        return best[groups]

    def moved(self, queries: Array, targets: Array) -> Alignments:
        """With new numbers for both ends, of which -1 is none. Each pair keeps its best alignment, in pairs' order."""
        moved = replace(self, query=queries[self.query], target=targets[self.target])
        moved = moved.take((moved.query >= 0) & (moved.target >= 0))
        pairs = moved.query.astype(np.int64) << 32 | moved.target
        order = np.lexsort((-moved.identity, -moved.bits, pairs))
        return moved.take(order[np.diff(pairs[order], prepend=-1) > 0])

    def best(self, count: int) -> Alignments:
        """Each query's highest scores. The alignments must be in the order of the queries."""
        order = falling_within(self.query, self.bits)
        return self.take(np.sort(order[np.arange(len(order)) - np.searchsorted(self.query, self.query) < count]))

    def matrix(self, values: Array, shape: tuple[int, int]) -> Sparse:
        """Queries x targets, whose entries are in the order of the alignments, as `moved` leaves them."""
        starts = starts_of(np.bincount(self.query, minlength=shape[0])).astype(np.int32)
        return csr_array((values.astype(np.float32), self.target, starts), shape=shape)


@dataclass(frozen=True, eq=False)
class Hits:
    """A search's result: `paralogues` among the `proteins`, and `homologues` among the reference's `targets`.

    `engine` is the program with its version and settings, and `key` a checksum of that and of all the sequences.
    """

    proteins: Proteins
    targets: list[str]
    paralogues: Alignments
    homologues: Alignments
    engine: str
    key: str
    sources: list[SourceReport] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Homology:
    """Hits by gene. `genes` are those with a sequence. The reference holds no rows of their own species."""

    genes: list[str]
    paralogues: Alignments
    homologues: Alignments
    engine: str
    reference: Reference | None

    def over(self, genes: list[str]) -> tuple[Alignments, Alignments]:
        """The paralogues and the homologues, with the genes numbered as in another list."""
        places, others = positions(self.genes, genes), len(self.reference.genes) if self.reference else 0
        paralogues = self.paralogues.moved(places, places)
        homologues = (
            self.homologues.moved(places, np.arange(others, dtype=np.int32)) if others else paralogues.take(places[:0])
        )
        return paralogues.take(paralogues.query != paralogues.target), homologues


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A vector for each protein. `weights` is a checksum of the model's, or empty for vectors from elsewhere."""

    proteins: Proteins
    vectors: Array
    model: str
    weights: str = ""


@dataclass(frozen=True, eq=False)
class GeneVectors:
    """Embeddings by gene, centred and of unit length."""

    genes: list[str]
    vectors: Array
    model: str
