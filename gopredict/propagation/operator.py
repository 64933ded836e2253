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

# Where a row of a network starts, crosses the diagonal, and ends.
START, DIAGONAL, END = 0, 1, 2


@dataclass(frozen=True)
class Graph:
    """Networks laid out for sweeps: `bounds` is genes x networks x (START, DIAGONAL, END)."""

    bounds: Array
    indices: Array
    data: Array
    degrees: Array

    @classmethod
    def of(cls, networks: Networks) -> "Graph":
        stack, shape = networks.stack, (len(networks.genes), len(networks.names))
        bounds, degrees = np.empty((*shape, 3), np.uint32), np.empty(shape)
        _survey(unsigned(stack.indptr), unsigned(stack.indices), stack.data, bounds, degrees)
        return cls(bounds, unsigned(stack.indices), stack.data, degrees)

    def operator(self, weights: Array, mu: float, dtype: DTypeLike) -> "Operator":
        """`weights` is networks x terms, or has one column for all terms."""
        scaled = (1 - mu) / mu * (np.repeat(weights, WIDTH, axis=1) if weights.shape[1] == 1 else weights)
        strengths, diagonal = as_panel(scaled, dtype), empty_panel(len(self.bounds), dtype)
        _fill_diagonal(self.degrees, strengths, diagonal)
        sizes = (self.bounds[:, :, END] - self.bounds[:, :, START]).sum(axis=0)
        return Operator((self.bounds, self.indices, self.data, strengths), diagonal, sizes @ (strengths != 0))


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
def support(bounds: Array, indices: Array, data: Array, strengths: Array, gene: int, first: int, last: int, panel: Array) -> Any:
    """The weighted sum of the panel over a gene's neighbours between two of its row's bounds."""
    total = splat(panel, 0)
    for layer in range(len(strengths)):
        start, stop = bounds[gene, layer, first], bounds[gene, layer, last]
        if start < stop:
            total = total + load(strengths, layer) * gather(indices, data, start, stop, panel)
    return total


@kernel
def _apply(bounds: Array, indices: Array, data: Array, strengths: Array, diagonal: Array, panel: Array, out: Array) -> None:
    for gene in range(len(out)):
        around = support(bounds, indices, data, strengths, gene, START, END, panel)
        store(out, gene, load(diagonal, gene) * load(panel, gene) - around)


@kernel
def _fill_diagonal(degrees: Array, strengths: Array, diagonal: Array) -> None:
    for gene in range(len(degrees)):
        total = splat(diagonal, 1)
        for layer in range(len(strengths)):
            total = total + splat(diagonal, degrees[gene, layer]) * load(strengths, layer)
        store(diagonal, gene, total)


@kernel
def _survey(indptr: Array, indices: Array, data: Array, bounds: Array, degrees: Array) -> None:
    size, count = degrees.shape
    for layer in range(count):
        for gene in range(size):
            start, end = indptr[layer * size + gene], indptr[layer * size + gene + 1]
            below, degree = 0, 0.0
            for at in range(start, end):
                below += indices[at] < gene
                degree += data[at]
            bounds[gene, layer, START], bounds[gene, layer, DIAGONAL], bounds[gene, layer, END] = start, start + below, end
            degrees[gene, layer] = degree
