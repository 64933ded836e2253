"""Attention on a processor. ESM-2's heads are so narrow that PyTorch's own kernel takes half of the model's time."""

import numpy as np

from gopredict.compute.jit import inlined, kernel
from gopredict.compute.lanes import WIDTH, larger, load, splat, store
from gopredict.compute.panels import empty_panel
from gopredict.model.arrays import Array


def attend(queries: Array, keys: Array, values: Array) -> Array:
    """softmax(queries keys') values. All are float32 and contiguous: heads x positions x dimensions."""
    _, length, size = queries.shape
    out = np.empty_like(queries)
    _attend(queries, keys, values, empty_panel(size), empty_panel(length), out)
    return out


@inlined
def _product(matrix: Array, panel: Array, out: Array) -> None:
    # Four rows share each load of the panel. At the end, the last row is done again.
    last = len(matrix) - 1
    for first in range(0, len(matrix), 4):
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a = b = c = d = splat(panel, 0)
        for column in range(matrix.shape[1]):
            row = load(panel, column)
            a = a + splat(panel, matrix[first, column]) * row
            b = b + splat(panel, matrix[second, column]) * row
            c = c + splat(panel, matrix[third, column]) * row
            d = d + splat(panel, matrix[fourth, column]) * row
        store(out, first, a)
        store(out, second, b)
        store(out, third, c)
        store(out, fourth, d)


@inlined
def _exponentiate(panel: Array) -> None:
    """Each column less its largest value, as exp(x / 32)^32, to five digits. Nothing falls below exp(-30)."""
    top = load(panel, 0)
    for row in range(len(panel)):
        top = larger(load(panel, row), top)
    for row in range(len(panel)):
        x = larger(load(panel, row) - top, splat(panel, -30)) * splat(panel, 1 / 32)
        power = splat(panel, 1 / 720)
        for factorial in (120, 24, 6, 2, 1, 1):
            power = power * x + splat(panel, 1 / factorial)
        for _ in range(5):
            power = power * power
        store(panel, row, power)


@kernel
def _attend(queries: Array, keys: Array, values: Array, tile: Array, weights: Array, out: Array) -> None:
    """A lane is a query."""
    heads, length, size = queries.shape
    totals = np.empty((1, WIDTH), np.float32)
    for head in range(heads):
        for first in range(0, length, WIDTH):
            for lane in range(WIDTH):
                for dimension in range(size):
                    tile[dimension, lane] = queries[head, min(first + lane, length - 1), dimension]
            _product(keys[head], tile, weights)
            _exponentiate(weights)
            total = splat(weights, 0)
            for row in range(length):
                total = total + load(weights, row)
            store(totals, 0, splat(weights, 1) / total)
            _product(values[head].T, weights, tile)
            for lane in range(min(WIDTH, length - first)):
                for dimension in range(size):
                    out[head, first + lane, dimension] = tile[dimension, lane] * totals[0, lane]
