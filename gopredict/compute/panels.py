"""Sparse x dense products on panels: the one kernel behind priors, solvers and tuning."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from gopredict.compute.jit import inlined, kernel
from gopredict.compute.lanes import WIDTH, larger, load, splat, store
from gopredict.model.arrays import Array, Sparse

_CACHE_LINE = 64
UNROLLED = 4  # entries that `gather` takes at a time


def empty_panel(rows: int, dtype: DTypeLike = np.float32) -> Array:
    """Aligned, because a row that straddles cache lines costs an extra load on every visit."""
    size = rows * WIDTH * np.dtype(dtype).itemsize
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype).reshape(rows, WIDTH)


def as_panel(columns: Array, dtype: DTypeLike = np.float32) -> Array:
    """A copy of up to WIDTH columns, padded with zeros."""
    panel = empty_panel(len(columns), dtype)
    panel[:, : columns.shape[1]] = columns
    panel[:, columns.shape[1] :] = 0
    return panel


def rows_of_panel(panel: Array, rows: Array) -> Array:
    return panel.take(rows, axis=0, out=empty_panel(len(rows), panel.dtype), mode="clip")


def panel_slices(columns: int) -> list[slice]:
    return [slice(start, min(start + WIDTH, columns)) for start in range(0, columns, WIDTH)]


def unsigned(indices: Array) -> Array:
    """Unsigned indices spare kernels the test for negative ones."""
    return indices.view(np.uint32) if indices.dtype == np.int32 else indices.astype(np.uint32)


@inlined
def gather(indices: Array, data: Array, start: Any, stop: Any, panel: Array) -> Any:
    """The sum of data[k] * panel[indices[k]] over start <= k < stop."""
    a = b = splat(panel, 0)
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(UNROLLED)
    k, end = np.uint64(start), np.uint64(stop)
    # Two sums in flight hide the latency of the multiply-add. More would not fit the registers of AVX2.
    while k + four <= end:
        a = a + splat(panel, data[k]) * load(panel, indices[k])
        b = b + splat(panel, data[k + one]) * load(panel, indices[k + one])
        a = a + splat(panel, data[k + two]) * load(panel, indices[k + two])
        b = b + splat(panel, data[k + three]) * load(panel, indices[k + three])
        k += four
    while k < end:
        a = a + splat(panel, data[k]) * load(panel, indices[k])
        k += one
    return a + b


@kernel
def _multiply(indptr: Array, indices: Array, data: Array, panel: Array, out: Array) -> None:
    for row in range(len(out)):
        store(out, row, gather(indices, data, indptr[row], indptr[row + 1], panel))


@kernel
def _maximise(indptr: Array, indices: Array, data: Array, panel: Array, out: Array) -> None:
    for row in range(len(out)):
        best = splat(panel, 0)
        for at in range(indptr[row], indptr[row + 1]):
            best = larger(splat(panel, data[at]) * load(panel, indices[at]), best)
        store(out, row, best)


@kernel
def column_sums(panel: Array) -> Array:
    sums = np.zeros(WIDTH)
    for row in range(len(panel)):
        for column in range(WIDTH):
            sums[column] += panel[row, column]
    return sums


def spread_product(rows: Sparse, matrix: Sparse) -> Array:
    """The transpose of rows @ matrix as a panel, for up to WIDTH rows. It visits only the entries that they pick."""
    out = empty_panel(matrix.shape[1])
    out.fill(0)
    _spread(*_arrays(rows), *_arrays(matrix), out)
    return out


@kernel
def _spread(
    row_starts: Array, picked: Array, weights: Array, starts: Array, indices: Array, data: Array, out: Array
) -> None:
    for column in range(len(row_starts) - 1):
        for pick in range(row_starts[column], row_starts[column + 1]):
            for at in range(starts[picked[pick]], starts[picked[pick] + 1]):
                out[indices[at], column] += weights[pick] * data[at]


@kernel
def column_norms(panel: Array) -> Array:
    squares, out = splat(panel, 0), np.empty((1, WIDTH), panel.dtype)
    for row in range(len(panel)):
        squares = squares + load(panel, row) * load(panel, row)
    store(out, 0, squares)
    return np.sqrt(out[0])


def times_panel(matrix: Sparse, panel: Array) -> Array:
    return _by_rows(_multiply, matrix, panel)


def max_times_panel(matrix: Sparse, panel: Array) -> Array:
    """The product with each sum replaced by its largest summand, or 0."""
    return _by_rows(_maximise, matrix, panel)


def _by_rows(reduce: Any, matrix: Sparse, panel: Array) -> Array:
    if panel.shape != (matrix.shape[1], WIDTH):
        raise ValueError(f"cannot multiply a {matrix.shape} matrix with a {panel.shape} panel")
    out = empty_panel(matrix.shape[0], panel.dtype)
    reduce(*_arrays(matrix), panel, out)
    return out


def _arrays(matrix: Sparse) -> tuple[Array, Array, Array]:
    return unsigned(matrix.indptr), unsigned(matrix.indices), matrix.data.astype(np.float32, copy=False)
