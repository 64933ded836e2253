"""Predictions passed up the hierarchy, in the order in which a falling threshold admits them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.jit import kernel
from gopredict.compute.panels import unsigned
from gopredict.compute.sorting import grouped
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.predictions import scored_pairs
from gopredict.evaluation.metrics.sweep import levels_of
from gopredict.model.arrays import Array, Sparse, entry_rows, starts_of

_SHORT_ROW, _PAIRS_FOR_AN_ENTRY = 100, 16
# A term's state for the gene at hand. All in one byte, they fit the processor's fastest cache.
_REACHED, _OWN, _TRUE, _KNOWN, _LEFT_OUT = 1, 2, 4, 8, 16


@dataclass(frozen=True)
class Pairs:
    """Gene-term pairs in scope, by gene and from the highest score down. `hits` marks the true ones."""

    starts: Array
    terms: Array
    scores: Array
    hits: Array

    @classmethod
    def of(cls, ordered: Sparse, questions: GroundTruth, propagation: str) -> Pairs:
        """`max` gives a term the best score below it; `fill` does so only for terms with no score of their own."""
        matrices = questions.ontology.parents, questions.true, questions.known
        graph = [unsigned(part) for matrix in matrices for part in (matrix.indptr, matrix.indices)]
        given = ordered.indptr.astype(np.int64), unsigned(ordered.indices), ordered.data, propagation == "fill"
        states = np.where(questions.scope, 0, _LEFT_OUT).astype(np.uint8)
        starts, done = np.zeros(len(questions.genes) + 1, np.int64), 0
        found = [np.empty(0, kind) for kind in (np.int32, ordered.dtype, bool)]
        room = min(_PAIRS_FOR_AN_ENTRY * ordered.nnz, len(questions.genes) * int(questions.scope.sum()))
        while done < len(questions.genes):
            found = [_with_room(part[: starts[done]], room + len(states) + 1) for part in found]
            done, room = _propagate(*given, *graph, states, done, starts, *found), 2 * room + len(states)
        return cls(starts, *(part[: starts[-1]] for part in found))

    @cached_property
    def thresholds(self) -> Array:
        """Falling. Admitting only wrong pairs improves no metric, so beside the highest score, the scores of
        the true pairs are all the thresholds that an exact optimum needs."""
        changes = self.hits.copy()
        changes[1:] &= ~self.hits[:-1] | (self.scores[1:] != self.scores[:-1])
        return np.unique(np.append(self.scores.compress(changes), self.scores.max(initial=-np.inf)))[::-1]

    @cached_property
    def levels(self) -> Array:
        return levels_of(self.starts, self.scores, self.thresholds)

    @cached_property
    def falling(self) -> tuple[Array, Array]:
        """The pairs in an order that is exact about each true one, and their ranks."""
        ranks = 2 * self.levels + (self.scores == np.append(self.thresholds, np.nan).take(self.levels))
        order = grouped(ranks, 2 * len(self.thresholds) + 1)[1]
        return order, ranks.take(order)

    @property
    def genes(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def genes_with(self, terms: Array, least: float) -> int:
        """How many genes have one of the masked terms at that score or above."""
        return _count_genes(self.starts, self.terms, self.scores, terms, least)

    def of_genes(self, genes: Array) -> Pairs:
        sizes = np.diff(self.starts)[genes]
        starts = starts_of(sizes)
        rows = np.arange(starts[-1]) + np.repeat(self.starts[genes] - starts[:-1], sizes)
        return Pairs(starts, self.terms[rows], self.scores[rows], self.hits[rows])


def best_first(predicted: Sparse) -> Sparse:
    """Each row's entries from the highest score down: the one sort that all metrics share."""
    if predicted.nnz < _SHORT_ROW * predicted.shape[0]:
        order = predicted.data.argsort()[::-1]
        return scored_pairs(
            entry_rows(predicted)[order], predicted.indices[order], predicted.data[order], predicted.shape
        )
    indices, data = predicted.indices.astype(np.int32), predicted.data.copy()
    for start, stop in pairwise(predicted.indptr.tolist()):
        order = data[start:stop].argsort()[::-1]
        indices[start:stop], data[start:stop] = indices[start:stop][order], data[start:stop][order]
    return csr_array((data, indices, predicted.indptr), shape=predicted.shape)


@kernel
def _count_genes(starts: Array, terms: Array, scores: Array, counted: Array, least: float) -> int:
    count = 0
    for gene in range(len(starts) - 1):
        for at in range(starts[gene], starts[gene + 1]):
            if counted[terms[at]]:
                count += scores[at] >= least
                break
    return count


def _with_room(values: Array, size: int) -> Array:
    larger = np.empty(size, values.dtype)
    larger[: len(values)] = values
    return larger


@kernel
def _propagate(
    given_starts: Array, given: Array, given_scores: Array, fill: bool,
    parent_starts: Array, parents: Array, true_starts: Array, true: Array, known_starts: Array, known: Array,
    states: Array, first: int, starts: Array, terms: Array, scores: Array, hits: Array,
) -> int:  # fmt: skip
    """From the first gene on, until one might not fit. Returns that gene."""
    queue, count = np.empty(len(states) + 1, np.uint32), np.uint64(starts[first])
    for gene in range(first, len(starts) - 1):
        if count + len(states) >= len(terms):
            return gene
        own_true, own_known = (
            true[true_starts[gene] : true_starts[gene + 1]],
            known[known_starts[gene] : known_starts[gene + 1]],
        )
        for term in own_true:
            states[term] |= _TRUE
        for term in own_known:
            states[term] |= _KNOWN
        for term in given[given_starts[gene] : given_starts[gene + 1] if fill else 0]:
            states[term] |= _OWN
        head = tail = np.uint64(0)
        for at in range(given_starts[gene], given_starts[gene + 1]):
            queue[tail] = given[at]
            tail += np.uint64(states[given[at]] & _REACHED == 0)
            states[given[at]] |= _REACHED
            while head < tail:
                term = queue[head]
                terms[count], scores[count], hits[count] = term, given_scores[at], states[term] & _TRUE != 0
                head, count = head + np.uint64(1), count + np.uint64(states[term] & (_KNOWN | _LEFT_OUT) == 0)
                for link in range(parent_starts[term], parent_starts[term + 1]):
                    queue[tail] = parent = parents[link]
                    is_new = states[parent] & (_REACHED | _OWN) == 0
                    tail += np.uint64(is_new)
                    states[parent] |= _REACHED * is_new
        for marked in (queue[:tail], own_true, own_known):
            for term in marked:
                states[term] &= _LEFT_OUT
        starts[gene + 1] = count
    return len(starts) - 1
