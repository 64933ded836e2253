"""Predictions passed up the hierarchy, in the order in which a falling threshold admits them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.jit import kernel
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.model.arrays import Array, Sparse, starts_of


@dataclass(frozen=True)
class Pairs:
    """Gene-term pairs in scope, by gene and from the highest score down. `hits` marks the true ones."""

    starts: Array
    terms: Array
    scores: Array
    hits: Array

    @classmethod
    def of(cls, ordered: Sparse, questions: GroundTruth, propagation: str) -> "Pairs":
        """`max` gives a term the best score below it; `fill` does so only for terms with no score of their own."""
        graph = [
            part
            for m in (questions.ontology.parents, questions.true, questions.known)
            for part in (m.indptr, m.indices)
        ]
        given = (
            ordered.indptr.astype(np.int64),
            ordered.indices,
            ordered.data,
            *graph,
            questions.scope,
            propagation == "fill",
        )
        starts = np.zeros(len(questions.genes) + 1, np.int64)
        # The first pass only counts.
        for size in (0, None):
            size = starts[-1] if size is None else size
            found = np.empty(size, np.int32), np.empty(size, ordered.dtype), np.empty(size, bool)
            _propagate(*given, starts, *found)
        return cls(starts, *found)

    @property
    def genes(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def of_genes(self, genes: Array) -> "Pairs":
        sizes = np.diff(self.starts)[genes]
        starts = starts_of(sizes)
        rows = np.arange(starts[-1]) + np.repeat(self.starts[genes] - starts[:-1], sizes)
        return Pairs(starts, self.terms[rows], self.scores[rows], self.hits[rows])


def best_first(predicted: Sparse) -> Sparse:
    """Each row's entries from the highest score down: the one sort that all metrics share."""
    indices, data = predicted.indices.astype(np.int32), predicted.data.copy()
    for start, stop in pairwise(predicted.indptr.tolist()):
        order = data[start:stop].argsort()[::-1]
        indices[start:stop], data[start:stop] = indices[start:stop][order], data[start:stop][order]
    return csr_array((data, indices, predicted.indptr), shape=predicted.shape)


@kernel
def _propagate(
    given_starts: Array, given: Array, given_scores: Array,
    parent_starts: Array, parents: Array, true_starts: Array, true: Array, known_starts: Array, known: Array,
    scope: Array, fill: bool, starts: Array, terms: Array, scores: Array, hits: Array,
) -> None:  # fmt: skip
    # Arrays over terms hold the last gene that marked them, which saves clearing them.
    reached, own = np.full(len(scope), -1, np.int32), np.full(len(scope), -1, np.int32)
    is_true, is_known = np.full(len(scope), -1, np.int32), np.full(len(scope), -1, np.int32)
    stack, count = np.empty(len(scope), np.int32), 0
    for gene in range(len(starts) - 1):
        for at in range(true_starts[gene], true_starts[gene + 1]):
            is_true[true[at]] = gene
        for at in range(known_starts[gene], known_starts[gene + 1]):
            is_known[known[at]] = gene
        if fill:
            for at in range(given_starts[gene], given_starts[gene + 1]):
                own[given[at]] = gene
        for at in range(given_starts[gene], given_starts[gene + 1]):
            if reached[given[at]] == gene:
                continue
            stack[0], reached[given[at]], depth = given[at], gene, 1
            while depth:
                depth -= 1
                term = stack[depth]
                if scope[term] and is_known[term] != gene:
                    if len(terms):
                        terms[count], scores[count], hits[count] = term, given_scores[at], is_true[term] == gene
                    count += 1
                for link in range(parent_starts[term], parent_starts[term + 1]):
                    if reached[parents[link]] != gene and own[parents[link]] != gene:
                        stack[depth], reached[parents[link]] = parents[link], gene
                        depth += 1
        starts[gene + 1] = count
