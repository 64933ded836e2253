"""Sums over gene pairs: all that a least-squares fit of network weights needs. Its design matrix is never built."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.jit import kernel
from gopredict.compute.panels import unsigned
from gopredict.model.arrays import Array, Sparse, starts_of
from gopredict.model.networks import Networks

POSITIVE, NEGATIVE = 1, 2


@dataclass(frozen=True)
class PairSums:
    """For each term, over its unordered (+,+) and (+,-) pairs.

    `products[t, h, g]` sums the product of two networks' weights; `within` and `across` sum each network's
    weights over the (+,+) and over the (+,-) pairs.
    """

    products: Array
    within: Array
    across: Array


@dataclass(frozen=True)
class Edges:
    """All networks' entries, ordered by gene, neighbour and network, so that those of one pair are adjacent."""

    starts: Array
    neighbours: Array
    layers: Array
    weights: Array
    layer_count: int

    @classmethod
    def of(cls, networks: Networks) -> Edges:
        stack, count = networks.stack, len(networks.names)
        starts = starts_of(networks.neighbour_counts.sum(axis=0))
        neighbours, layers, weights = _interleave(stack.indptr, unsigned(stack.indices), stack.data, starts, count)
        return cls(starts, neighbours, layers, weights, count)

    def pair_sums(self, states: Array) -> PairSums:
        """`states` is terms x genes, of POSITIVE, NEGATIVE and 0."""
        products = np.zeros((len(states), self.layer_count, self.layer_count))
        sums = np.zeros((len(states), 3, self.layer_count))
        _sum_pairs(self.starts, self.neighbours, self.layers, self.weights, states, products, sums)
        products += np.tril(products, -1).transpose(0, 2, 1)
        return PairSums(products, sums[:, POSITIVE] / 2, sums[:, NEGATIVE])

    def weighted_sum(self, weights: Array) -> Sparse:
        size, entries = len(self.starts) - 1, len(self.weights)
        data, indices, starts = np.empty(entries, np.float32), np.empty(entries, np.int32), np.zeros(size + 1, np.int32)
        _add_up(
            self.starts, self.neighbours, self.layers, self.weights, weights.astype(np.float32), data, indices, starts
        )
        return csr_array((data[: starts[-1]], indices[: starts[-1]], starts), shape=(size, size))


@kernel
def _add_up(
    starts: Array, neighbours: Array, layers: Array, weights: Array, shares: Array,
    data: Array, indices: Array, indptr: Array,
) -> None:  # fmt: skip
    count = 0
    for gene in range(len(starts) - 1):
        last, total = np.uint32(len(starts)), np.float32(0)
        for at in range(starts[gene], starts[gene + 1]):
            weight = weights[at] * shares[layers[at]]
            if weight > 0:
                is_new, last = neighbours[at] != last, neighbours[at]
                total, count = weight + total * np.float32(not is_new), count + is_new
                data[np.uint64(count - 1)], indices[np.uint64(count - 1)] = total, last
        indptr[gene + 1] = count


@kernel
def _interleave(indptr: Array, indices: Array, data: Array, starts: Array, count: int) -> tuple[Array, Array, Array]:
    size, ends = len(starts) - 1, starts.copy()
    neighbours, layers = np.empty(len(data), np.uint32), np.empty(len(data), np.uint16)
    weights = np.empty(len(data), np.float32)
    # The networks are symmetric, so writing each entry to its column's row sorts them in one pass.
    for gene in range(size):
        for layer in range(count):
            for at in range(indptr[layer * size + gene], indptr[layer * size + gene + 1]):
                to = ends[indices[at]]
                neighbours[to], layers[to], weights[to] = gene, layer, data[at]
                ends[indices[at]] += 1
    return neighbours, layers, weights


@kernel
def _sum_pairs(
    starts: Array, neighbours: Array, layers: Array, weights: Array, states: Array, products: Array, sums: Array
) -> None:
    # A (+,+) pair is met from both its ends.
    shares = np.array([0.0, 0.5, 1.0])
    for term in range(len(states)):
        state, product, total = states[term], products[term], sums[term]
        for gene in range(len(state)):
            if state[gene] != POSITIVE:
                continue
            first = np.uint64(starts[gene])
            for at in range(first, np.uint64(starts[gene + 1])):
                kind, layer, weight = state[neighbours[at]], layers[at], np.float64(weights[at])
                total[kind, layer] += weight
                product[layer, layer] += shares[kind] * weight * weight
                if neighbours[at] != neighbours[first]:
                    first = np.uint64(at)
                for earlier in range(first, at):
                    product[layer, layers[earlier]] += shares[kind] * weight * weights[earlier]
