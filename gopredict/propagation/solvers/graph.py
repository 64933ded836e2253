"""Networks laid out for the solver's sweeps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gopredict.compute.jit import inlined, kernel
from gopredict.compute.lanes import load, splat
from gopredict.compute.panels import UNROLLED, gather, unsigned
from gopredict.model.arrays import Array, positions_of
from gopredict.model.networks import Networks

# The two triangles of a network.
LOWER, UPPER = 0, 1


@dataclass(frozen=True)
class Graph:
    """Genes are numbered by their `places` in `order`, and so are the rows of the panels that solvers work on.

    Entries stand as sweeps read them, which is what lets the processor fetch ahead. The lower triangles come first,
    gene by gene and network by network. The upper ones follow, from the last gene to the first. `starts` has the
    beginning of each such piece of a row. Pieces are padded with weights of 0 to whole turns of the unrolled loop.
    """

    order: Array
    places: Array
    starts: Array
    indices: Array
    data: Array
    degrees: Array
    sizes: Array

    @classmethod
    def of(cls, networks: Networks) -> Graph:
        stack, size = networks.stack, len(networks.genes)
        rows = unsigned(stack.indptr), unsigned(stack.indices), stack.data
        order, starts, degrees = _plan(*rows, size)
        places = positions_of(order, size)
        # Sweeps are bound by memory traffic, so narrow indices make them faster.
        indices = np.empty(starts[-1], np.uint16 if size <= 2**16 else np.uint32)
        data = np.empty(starts[-1], np.float32)
        _lay_out(*rows, order, places, starts, indices, data)
        return cls(order, places, starts, indices, data, degrees, networks.neighbour_counts.sum(axis=1))

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.starts, self.indices, self.data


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
def _plan(indptr: Array, given: Array, weights: Array, size: int) -> tuple[Array, Array, Array]:
    """Each gene is followed by its strongest neighbour that is left. The two share many others, which stay in cache."""
    count = (len(indptr) - 1) // size
    order, starts = np.empty(size, np.uint32), np.zeros(2 * size * count + 1, np.int64)
    degrees, placed = np.zeros((size, count)), np.zeros(size, np.uint8)
    following, first_left = -1, 0
    for place in range(size):
        while following < 0 and placed[first_left]:
            first_left += 1
        gene = following if following >= 0 else first_left
        order[place], placed[gene], following, strongest = gene, 1, -1, np.float32(0)
        for layer in range(count):
            start, end = indptr[layer * size + gene], indptr[layer * size + gene + 1]
            below, degree = 0, 0.0
            for at in range(start, end):
                below, degree = below + placed[given[at]], degree + weights[at]
                if weights[at] * np.float32(1 - placed[given[at]]) > strongest:
                    following, strongest = given[at], weights[at]
            degrees[place, layer] = degree
            starts[place * count + layer + 1] = below
            starts[(2 * size - 1 - place) * count + layer + 1] = end - start - below
    for piece in range(1, len(starts)):
        starts[piece] += -starts[piece] % UNROLLED + starts[piece - 1]
    return order, starts, degrees


@kernel
def _lay_out(
    indptr: Array, given: Array, weights: Array, order: Array, places: Array, starts: Array, indices: Array, data: Array
) -> None:
    size = len(order)
    count = (len(indptr) - 1) // size
    for place in range(size):
        gene = order[place]
        for layer in range(count):
            lower, upper = place * count + layer, (2 * size - 1 - place) * count + layer
            below, above = starts[lower], starts[upper]
            for at in range(indptr[layer * size + gene], indptr[layer * size + gene + 1]):
                is_below = places[given[at]] < place
                to = np.uint64(below if is_below else above)
                indices[to], data[to] = places[given[at]], weights[at]
                below, above = below + is_below, above + 1 - is_below
            for piece, end in ((lower, below), (upper, above)):
                for at in range(end, starts[piece + 1]):
                    indices[at], data[at] = indices[end - 1], 0
