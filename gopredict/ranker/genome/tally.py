"""Kernels over sparse gene-term pairs. `slots` has an item for each term, which is -1 before and after."""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import larger, load, splat, store
from gopredict.compute.panels import as_panel, empty_panel
from gopredict.model.arrays import Array, Sparse


def tally(pairs: Sparse, voters: Sparse, weights: Array, labels: Sparse) -> tuple[Array, Array, Array, Array]:
    """For each entry of `pairs`, over the gene's `voters` that have the term in `labels`: the sums of their `weights`
    and the largest, which have a row for each entry of `voters`; the first weight's sum times the labels' values; and
    the entry of the voter with the largest first weight, or -1."""
    sums, largest = empty_panel(pairs.nnz), empty_panel(pairs.nnz)
    support, best = np.zeros(pairs.nnz, np.float32), np.full(pairs.nnz, -1, np.int32)
    rows = pairs.indptr, pairs.indices, voters.indptr, voters.indices, labels.indptr, labels.indices, labels.data
    _tally(*rows, as_panel(weights), np.full(pairs.shape[1], -1, np.int32), sums, largest, support, best)
    return sums[:, : weights.shape[1]], largest[:, : weights.shape[1]], support, best


@kernel
def _tally(
    starts: Array, terms: Array, voter_starts: Array, voters: Array, label_starts: Array, labels: Array, values: Array,
    weights: Array, slots: Array, sums: Array, largest: Array, support: Array, best: Array,
) -> None:  # fmt: skip
    for gene in range(len(starts) - 1):
        for pair in range(starts[gene], starts[gene + 1]):
            slots[terms[pair]] = pair
            store(sums, pair, splat(sums, 0))
            store(largest, pair, splat(sums, 0))
        for vote in range(voter_starts[gene], voter_starts[gene + 1]):
            own, first = load(weights, vote), weights[vote, 0]
            for label in range(label_starts[voters[vote]], label_starts[voters[vote] + 1]):
                pair = slots[labels[label]]
                if pair >= 0:
                    if first > largest[pair, 0]:
                        best[pair] = vote
                    support[pair] += first * values[label]
                    store(sums, pair, load(sums, pair) + own)
                    store(largest, pair, larger(load(largest, pair), own))
        for pair in range(starts[gene], starts[gene + 1]):
            slots[terms[pair]] = -1


def consistent(pairs: Sparse, scores: Array, ancestors: Sparse) -> Array:
    """No term above an ancestor: the mean of lowering each to its ancestors and of raising each to its descendants.
    `pairs` must hold the ancestors of its terms."""
    lowered, raised = scores.astype(np.float32), scores.astype(np.float32)
    slots = np.full(pairs.shape[1], -1, np.int32)
    _bound(pairs.indptr, pairs.indices, ancestors.indptr, ancestors.indices, lowered.copy(), slots, lowered, raised)
    return (lowered + raised) / 2


@kernel
def _bound(
    starts: Array, terms: Array, above_starts: Array, above: Array, scores: Array, slots: Array, lowered: Array,
    raised: Array,
) -> None:  # fmt: skip
    for gene in range(len(starts) - 1):
        for pair in range(starts[gene], starts[gene + 1]):
            slots[terms[pair]] = pair
        for pair in range(starts[gene], starts[gene + 1]):
            for link in range(above_starts[terms[pair]], above_starts[terms[pair] + 1]):
                ancestor = slots[above[link]]
                if ancestor >= 0:
                    lowered[pair] = min(lowered[pair], scores[ancestor])
                    raised[ancestor] = max(raised[ancestor], scores[pair])
        for pair in range(starts[gene], starts[gene + 1]):
            slots[terms[pair]] = -1
