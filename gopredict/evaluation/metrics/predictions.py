"""The forms in which predictions reach the metrics."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.executor import Executor
from gopredict.compute.jit import inlined, kernel
from gopredict.compute.sorting import grouped
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.model.arrays import Array, Sparse, entry_rows, row_of, row_sizes, starts_of
from gopredict.model.scores import Rows, row_blocks

_FEW_POSITIVES = 32


def scored_pairs(genes: Array, terms: Array, scores: Array, shape: tuple[int, int]) -> Sparse:
    """Genes x terms, without the gene -1. Unlike scipy's constructors, this keeps zeros, repeats and their order."""
    starts, order = grouped(genes, shape[0])
    starts = starts.astype(np.int32 if len(genes) < 2**31 else np.int64)
    return csr_array((scores.take(order), terms.take(order).astype(np.int32, copy=False), starts), shape=shape)


@dataclass(frozen=True)
class TermRanker:
    """Ranks terms x genes blocks of scores, in which -inf is no score. `true` and `known` have that shape."""

    true: Sparse
    known: Sparse

    def rank(self, scores: Array) -> Ranking:
        """Terms have few positives, so counting the genes above each is faster than sorting."""
        true, known, scores = self.true, self.known, np.ascontiguousarray(scores)
        terms, positives = entry_rows(true), row_sizes(true)
        own = scores[terms, true.indices]
        order = own.argsort()[::-1]
        own = own[order[grouped(terms[order], len(scores))[1]]]
        counts = np.empty((2, len(own)), np.int64)
        _count_above(scores, true.indptr, own, known.indptr, known.indices, counts)
        for term in np.flatnonzero(positives > _FEW_POSITIVES).tolist():
            ordered, at = np.sort(np.delete(scores[term], row_of(known, term))), slice(*true.indptr[term : term + 2])
            counts[:, at] = [len(ordered) - ordered.searchsorted(own[at], side) for side in ("right", "left")]
        return replace(
            Ranking.of(terms, own, np.ones(len(own), bool), positives, positives),
            above=counts[0],
            tied=counts[1] - counts[0],
            scored=own > -np.inf,
            items=true.shape[1] - row_sizes(known),
        )


@kernel
def _count_above(scores: Array, starts: Array, own: Array, known_starts: Array, known: Array, counts: Array) -> None:
    """For each positive, the genes that score higher and those that score no lower."""
    for term in range(len(scores)):
        if starts[term + 1] - starts[term] <= _FEW_POSITIVES:
            row, left_out = scores[term], scores[term][known[known_starts[term] : known_starts[term + 1]]]
            for at in range(starts[term], starts[term + 1]):
                every, spared = _higher(row, own[at]), _higher(left_out, own[at])
                counts[0, at], counts[1, at] = every[0] - spared[0], every[1] - spared[1]


@inlined
def _higher(values: Array, score: float) -> tuple[Any, Any]:
    higher = no_lower = np.int32(0)
    for at in range(len(values)):
        higher, no_lower = np.int32(higher + (values[at] > score)), np.int32(no_lower + (values[at] >= score))
    return higher, no_lower


@dataclass(frozen=True)
class ScoreMatrix:
    """A full matrix, perhaps on disk. `terms` places its rows in the ontology, or has -1; `genes` are the
    columns of the genes asked about, or -1 for a gene that it lacks."""

    scores: Rows
    terms: Array
    genes: Array
    executor: Executor | None = None

    def ranking(self, questions: GroundTruth, terms: Array) -> Ranking:
        """For the given terms, in ascending order, reading a block at a time."""
        true, known = questions.true.T.tocsr(), questions.known.T.tocsr()
        gained = terms[row_sizes(true)[terms] > 0]

        def rank(unit: tuple[slice, Array]) -> tuple[Ranking, Array]:
            rows, block = unit
            wanted = np.flatnonzero(np.isin(self.terms[rows], gained))
            own = self.terms[rows][wanted]
            return TermRanker(true[own], known[own]).rank(self._asked(block[wanted])), own

        ranked = (
            self.executor.local.map(rank, row_blocks(self.scores))
            if self.executor
            else map(rank, row_blocks(self.scores))
        )
        parts, order = map(list, zip(*ranked))
        absent = np.setdiff1d(terms, np.concatenate(order))
        nothing = np.zeros(0, np.int32)
        items = len(self.genes) - row_sizes(known)[absent]
        parts.append(Ranking.of(nothing, nothing.astype(np.float32), nothing > 0, items, row_sizes(true)[absent]))
        return Ranking.joined(parts).reordered(np.argsort(np.concatenate([*order, absent])))

    def pair_count(self, questions: GroundTruth) -> int:
        return int(self._in_aspect(questions).sum()) * len(self.genes)

    def sparse(self, questions: GroundTruth) -> Sparse:
        kept = self._in_aspect(questions)
        dense, place = np.empty((len(self.genes), kept.sum()), np.float32), starts_of(kept)
        for rows, block in row_blocks(self.scores):
            dense[:, place[rows.start] : place[rows.stop]] = self._asked(block[kept[rows]]).T
        indices = np.tile(self.terms[kept].astype(np.int32), len(dense))
        starts = starts_of(np.full(len(dense), dense.shape[1])).astype(np.int32 if dense.size < 2**31 else np.int64)
        matrix = csr_array((dense.ravel(), indices, starts), shape=questions.true.shape)
        if dense.min(initial=0) > -np.inf:
            return matrix
        return scored_pairs(np.where(matrix.data > -np.inf, entry_rows(matrix), -1), indices, matrix.data, matrix.shape)

    def _asked(self, block: Array) -> Array:
        """The asked genes' columns, with -inf where there is no score."""
        block = block.take(self.genes, axis=1).astype(np.float32, copy=False)
        block[:, self.genes < 0] = -np.inf
        return np.fmax(block, -np.inf, out=block)

    def _in_aspect(self, questions: GroundTruth) -> Array:
        aspects = questions.ontology.aspects
        return (self.terms >= 0) & np.isin(aspects[self.terms], aspects[questions.scope])
