"""The matrix A = I + (1 - mu) / mu * L, applied to panels. It is never built."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import WIDTH, load, splat, store
from gopredict.compute.panels import as_panel, empty_panel, panel_slices
from gopredict.model.arrays import Array
from gopredict.propagation.solvers.graph import LOWER, UPPER, Graph, support

_LARGEST_NARROW_DIAGONAL = 1000


@dataclass(frozen=True)
class Operator:
    """A = diag(`diagonal`) - sum over h of strength_h W_h, column by column. `entries` counts each column's.

    `pivots` are the diagonal of the preconditioner's triangles.
    """

    matrix: tuple[Array, Array, Array, Array]
    diagonal: Array
    pivots: Array
    entries: Array

    @classmethod
    def of(cls, graph: Graph, weights: Array | None, mu: float, dtype: DTypeLike) -> Operator:
        """`weights` is networks x terms, or None where the graph is one network for all terms."""
        strengths = as_panel((1 - mu) / mu * (np.ones((1, WIDTH)) if weights is None else weights), dtype)
        pivots = diagonal = empty_panel(len(graph.order), dtype)
        _fill_diagonal(graph.degrees, strengths, diagonal)
        # For weights of its own, a panel would spend on the factorisation what it saves.
        if weights is None:
            pivots = empty_panel(len(graph.order), dtype)
            pivots[:] = _cholesky_pivots(*graph.arrays, (1 - mu) / mu, graph.degrees[:, 0])[:, None]
        return cls((*graph.arrays, strengths), diagonal, pivots, graph.sizes @ (strengths != 0))

    @cached_property
    def narrowed(self) -> Operator:
        """In float32, unless the diagonal is so large that too little of the identity would be left in it."""
        if self.diagonal.dtype == np.float32 or self.diagonal.max() > _LARGEST_NARROW_DIAGONAL:
            return self
        matrix = *self.matrix[:3], as_panel(self.matrix[3])
        return Operator(matrix, as_panel(self.diagonal), as_panel(self.pivots), self.entries)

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
def _cholesky_pivots(starts: Array, indices: Array, data: Array, strength: float, degrees: Array) -> Array:
    """Of the incomplete factorisation that changes only the diagonal. It is exact on a lone pair of genes."""
    pivots, inverses = np.empty(len(degrees)), np.empty(len(degrees))
    for gene in range(len(degrees)):
        eliminated = 0.0
        for at in range(starts[gene], starts[gene + 1]):
            eliminated += data[at] * data[at] * inverses[indices[at]]
        pivots[gene] = 1 + strength * degrees[gene] - strength**2 * eliminated
        inverses[gene] = 1 / pivots[gene]
    return pivots
