"""Choose each gene's strongest neighbours."""

from dataclasses import dataclass

import numpy as np

from gopredict.compute.jit import inlined, kernel
from gopredict.model.arrays import Array, starts_of

# Correlations this small are rounding noise around zero.
_ZERO = 1e-6


@dataclass(frozen=True)
class Neighbours:
    """Consecutive rows of one source's network, before it is made symmetric. An edge list `offered` this many edges."""

    source: int
    rows: Array
    counts: Array
    genes: Array
    weights: Array
    offered: int = 0


def strongest_of_block(source: int, block: Array, first_row: int, top_k: int) -> Neighbours:
    """From rows of a dense similarity matrix. A tie at the cut goes to the genes next in the order of names."""
    size = block.shape[1]
    top_k = min(top_k, size)
    rows = np.arange(first_row, first_row + len(block))
    block[rows - first_row, rows] = 0
    # The k-th highest of the groups' maxima is at most the k-th highest value: few entries need a second look.
    groups = min(size, 8 * top_k)
    maxima = _group_maxima(block, groups)
    floors = np.maximum(np.partition(maxima, groups - top_k, axis=1)[:, groups - top_k], np.float32(_ZERO))
    return Neighbours(source, rows, *_select(block, maxima, floors, first_row, top_k))


def strongest_of_edges(
    source: int, a: Array, b: Array, weights: Array, degrees: Array, rows: slice, top_k: int
) -> Neighbours:
    """From undirected edges. An edge listed more than once has its highest weight; ties at the cut all stay."""
    starts = starts_of(degrees[rows])
    genes, kept = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
    _by_gene(a, b, weights, rows.start, starts[:-1].copy(), genes, kept)
    counts, offered = _select_edges(starts, genes, kept, rows.start, len(degrees), top_k)
    total = counts.sum()
    return Neighbours(
        source, np.arange(rows.start, rows.stop), counts, genes[:total].copy(), kept[:total].copy(), offered
    )


@kernel
def edge_degrees(a: Array, b: Array, weights: Array, size: int) -> Array:
    degrees = np.zeros(size, np.int64)
    for edge in range(len(a)):
        degrees[a[edge]] += weights[edge] > 0
        degrees[b[edge]] += weights[edge] > 0
    return degrees


@kernel
def _group_maxima(block: Array, groups: int) -> Array:
    maxima = np.zeros((len(block), groups), np.float32)
    for row in range(len(block)):
        highest = maxima[row]
        for start in range(0, block.shape[1], groups):
            values = block[row, start : start + groups]
            for group in range(len(values)):
                highest[group] = values[group] if values[group] > highest[group] else highest[group]
    return maxima


@inlined
def _kth_highest(values: Array, count: int, k: int) -> float:
    """Quickselect over the first `count` values, which it reorders."""
    low, high = 0, count - 1
    while low < high:
        pivot, left, right = values[k - 1], low, high
        while left <= right:
            while values[left] > pivot:
                left += 1
            while values[right] < pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = (left if right < k - 1 else low), (right if k - 1 < left else high)
    return values[k - 1]


@kernel
def _select(block: Array, maxima: Array, floors: Array, first_row: int, top_k: int) -> tuple[Array, Array, Array]:
    rows, size = block.shape
    groups = maxima.shape[1]
    counts = np.zeros(rows, np.int32)
    genes, weights = np.empty(rows * top_k, np.int32), np.empty(rows * top_k, np.float32)
    found, scratch = np.empty(size + 1, np.int32), np.empty(size + 1, np.float32)
    kept = 0
    for row in range(rows):
        values, floor, gene, count = block[row], floors[row], first_row + row, 0
        for group in range(groups):
            if maxima[row, group] >= floor:
                for column in range(group, size, groups):
                    found[count], scratch[count] = column, values[column]
                    count += values[column] >= floor
        cut = _kth_highest(scratch, count, top_k) if count > top_k else np.float32(0)
        start, tied = kept, 0
        for at in range(count):
            column = found[at]
            if values[column] > cut:
                genes[kept], weights[kept] = column, values[column]
                kept += 1
            elif values[column] == cut:
                found[tied], scratch[tied] = column, -((column - gene) % size)
                tied += 1
        room = top_k - (kept - start)
        furthest = -_kth_highest(scratch, tied, room) if tied > room else np.float32(size)
        for at in range(tied):
            if (found[at] - gene) % size <= furthest:
                genes[kept], weights[kept] = found[at], cut
                kept += 1
        counts[row] = kept - start
    return counts, genes[:kept], weights[:kept]


@kernel
def _by_gene(a: Array, b: Array, given: Array, first_row: int, ends: Array, genes: Array, weights: Array) -> None:
    for edge in range(len(a)):
        for gene, other in ((a[edge], b[edge]), (b[edge], a[edge])):
            row = np.uint64(gene - first_row)
            if row < np.uint64(len(ends)) and given[edge] > 0:
                genes[ends[row]], weights[ends[row]] = other, given[edge]
                ends[row] += 1


@kernel
def _select_edges(
    starts: Array, genes: Array, weights: Array, first_row: int, size: int, top_k: int
) -> tuple[Array, int]:
    """Moves the chosen entries to the front. Each distinct edge is offered by the first of its genes."""
    counts, highest = np.zeros(len(starts) - 1, np.int32), np.zeros(size, np.float32)
    found, distinct, scratch = np.empty(size + 1, np.uint32), np.empty(size, np.float32), np.empty(size, np.float32)
    kept = offered = 0
    for row in range(len(counts)):
        count = 0
        for at in range(starts[row], starts[row + 1]):
            found[count] = gene = np.uint32(genes[at])
            count += highest[gene] == 0
            highest[gene] = max(highest[gene], weights[at])
        for at in range(count):
            scratch[at] = distinct[at] = highest[found[at]]
            highest[found[at]] = 0
            offered += found[at] > first_row + row
        cut, start = _kth_highest(scratch, count, top_k) if count > top_k else np.float32(0), kept
        for at in range(count):
            genes[kept], weights[kept] = found[at], distinct[at]
            kept += distinct[at] >= cut
        counts[row] = kept - start
    return counts, offered
