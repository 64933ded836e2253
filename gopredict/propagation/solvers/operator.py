"""The matrix A = I + (1 - mu) / mu * L, applied to panels. It is never built."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gopredict.compute.jit import inlined, kernel
from gopredict.compute.lanes import WIDTH, load, splat, store
from gopredict.compute.panels import as_panel, empty_panel, gather, panel_slices, unsigned
from gopredict.model.arrays import Array
from gopredict.model.networks import Networks

# The two triangles of a network.
LOWER, UPPER = 0, 1


@dataclass(frozen=True)
class Graph:
    """Networks laid out in the order that sweeps read them, which is what lets the processor fetch ahead.

    The lower triangles come first, gene by gene and network by network. The upper ones follow, from the last
    gene to the first. `starts` has the beginning of each such piece of a row.
    """

    starts: Array
    indices: Array
    data: Array
    degrees: Array
    sizes: Array

    @classmethod
    def of(cls, networks: Networks) -> "Graph":
        stack, shape = networks.stack, (len(networks.genes), len(networks.names))
        starts, degrees = np.zeros(2 * stack.shape[0] + 1, np.uint32), np.zeros(shape)
        indices, data = np.empty(stack.nnz, np.uint32), np.empty(stack.nnz, np.float32)
        _lay_out(unsigned(stack.indptr), unsigned(stack.indices), stack.data, starts, indices, data, degrees)
        return cls(starts, indices, data, degrees, networks.neighbour_counts.sum(axis=1))

    def operator(self, weights: Array, mu: float, dtype: DTypeLike) -> "Operator":
        """`weights` is networks x terms, or has one column for all terms."""
        scaled = (1 - mu) / mu * (np.repeat(weights, WIDTH, axis=1) if weights.shape[1] == 1 else weights)
        strengths, diagonal = as_panel(scaled, dtype), empty_panel(len(self.degrees), dtype)
        _fill_diagonal(self.degrees, strengths, diagonal)
        return Operator((self.starts, self.indices, self.data, strengths), diagonal, self.sizes @ (strengths != 0))


@dataclass(frozen=True)
class Operator:
    """A = diag(`diagonal`) - sum over h of strength_h W_h, column by column. `entries` counts each column's."""

    matrix: tuple[Array, Array, Array, Array]
    diagonal: Array
    entries: Array

    @property
    def product_flops(self) -> Array:
        return 2.0 * (self.entries + len(self.diagonal))

    def times(self, panel: Array) -> Array:
        out = empty_panel(len(panel), panel.dtype)
        _apply(*self.matrix, self.diagonal, panel, out)
        return out

    def times_columns(self, columns: Array) -> Array:
        """For any number of columns that share one set of weights."""
        out = np.empty_like(columns)
        for block in panel_slices(columns.shape[1]):
            out[:, block] = self.times(as_panel(columns[:, block], columns.dtype))[:, : block.stop - block.start]
        return out


@inlined
def support(starts: Array, indices: Array, data: Array, strengths: Array, gene: int, side: int, panel: Array) -> Any:
    """The weighted sum of the panel over a gene's neighbours in the LOWER or the UPPER triangle."""
    first = (gene if side == LOWER else 2 * len(panel) - 1 - gene) * len(strengths)
    total = splat(panel, 0)
    for layer in range(len(strengths)):
        start, stop = starts[first + layer], starts[first + layer + 1]
        if start < stop:
            total = total + load(strengths, layer) * gather(indices, data, start, stop, panel)
    return total


@kernel
def _apply(
    starts: Array, indices: Array, data: Array, strengths: Array, diagonal: Array, panel: Array, out: Array
) -> None:
    size = len(out)
    for step in range(2 * size):
        gene, side = (step, LOWER) if step < size else (2 * size - 1 - step, UPPER)
        own = load(diagonal, gene) * load(panel, gene) if side == LOWER else load(out, gene)
        store(out, gene, own - support(starts, indices, data, strengths, gene, side, panel))


@kernel
def _fill_diagonal(degrees: Array, strengths: Array, diagonal: Array) -> None:
    for gene in range(len(degrees)):
        total = splat(diagonal, 1)
        for layer in range(len(strengths)):
            total = total + splat(diagonal, degrees[gene, layer]) * load(strengths, layer)
        store(diagonal, gene, total)


@kernel
def _lay_out(
    indptr: Array, given: Array, weights: Array, starts: Array, indices: Array, data: Array, degrees: Array
) -> None:
    size, count = degrees.shape
    below = np.empty((size, count), np.uint32)
    to = np.uint64(0)
    for step in range(2 * size):
        gene = step if step < size else 2 * size - 1 - step
        for layer in range(count):
            start, end = indptr[layer * size + gene], indptr[layer * size + gene + 1]
            at, degree = np.uint64(start if step < size else below[gene, layer]), 0.0
            while at < end and (step >= size or given[at] < gene):
                indices[to], data[to] = given[at], weights[at]
                degree += weights[at]
                at, to = at + np.uint64(1), to + np.uint64(1)
            below[gene, layer], starts[step * count + layer + 1] = at, to
            degrees[gene, layer] += degree
