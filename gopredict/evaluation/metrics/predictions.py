"""The forms in which predictions reach the metrics."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.executor import Executor
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.model.arrays import Array, Sparse, entry_rows, row_sizes, starts_of
from gopredict.model.scores import Rows, row_blocks


def scored_pairs(genes: Array, terms: Array, scores: Array, shape: tuple[int, int]) -> Sparse:
    """Genes x terms. Unlike scipy's constructors, this keeps zeros and does not add repeats up."""
    order = slice(None) if (genes[1:] >= genes[:-1]).all() else np.argsort(genes, kind="stable")
    starts = starts_of(np.bincount(genes, minlength=shape[0])).astype(np.int32 if len(genes) < 2**31 else np.int64)
    return csr_array((scores[order], terms[order].astype(np.int32, copy=False), starts), shape=shape)


@dataclass(frozen=True)
class TermRanker:
    """Ranks a terms x genes block of scores. Made once, it serves any number of such blocks."""

    groups: Array
    hits: Array
    items: Array
    positives: Array

    @classmethod
    def of(cls, true: Sparse, known: Sparse) -> "TermRanker":
        """Both are terms x genes."""
        terms, genes = true.shape
        groups = np.repeat(np.arange(terms, dtype=np.int32), genes)
        groups[entry_rows(known).astype(np.int64) * genes + known.indices] = -1
        hits = entry_rows(true).astype(np.int64) * genes + true.indices
        return cls(groups, hits, genes - row_sizes(known), row_sizes(true))

    def rank(self, scores: Array) -> Ranking:
        return Ranking.of(self.groups, scores.ravel(), self.hits, self.items, self.positives)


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
            return TermRanker.of(true[own], known[own]).rank(self._asked(block[wanted])), own

        ranked = (
            self.executor.local.map(rank, row_blocks(self.scores))
            if self.executor
            else map(rank, row_blocks(self.scores))
        )
        parts, order = map(list, zip(*ranked))
        absent = np.setdiff1d(terms, np.concatenate(order))
        nothing = np.zeros(0, np.int32)
        items = len(self.genes) - row_sizes(known)[absent]
        parts.append(Ranking.of(nothing, nothing.astype(np.float32), nothing, items, row_sizes(true)[absent]))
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
        scored = matrix.data > -np.inf
        return scored_pairs(entry_rows(matrix)[scored], indices[scored], matrix.data[scored], matrix.shape)

    def _asked(self, block: Array) -> Array:
        """The asked genes' columns, with -inf where there is no score."""
        block = block.take(self.genes, axis=1).astype(np.float32, copy=False)
        block[:, self.genes < 0] = -np.inf
        return np.fmax(block, -np.inf, out=block)

    def _in_aspect(self, questions: GroundTruth) -> Array:
        aspects = questions.ontology.aspects
        return (self.terms >= 0) & np.isin(aspects[self.terms], aspects[questions.scope])
