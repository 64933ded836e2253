"""Array types and the few sparse operations that several stages share."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

type Array = NDArray[Any]
type Sparse = csr_array


def compact(matrix: Any) -> Sparse:
    """The one sparse form in use: float32 CSR with sorted 32-bit indices and no stored zeros."""
    matrix = csr_array(matrix, dtype=np.float32)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    indices, indptr = (part.astype(np.int32, copy=False) for part in (matrix.indices, matrix.indptr))
    return csr_array((matrix.data, indices, indptr), shape=matrix.shape)


def pattern(matrix: Any) -> Sparse:
    """1 wherever the matrix is not 0."""
    matrix = compact(matrix)
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


def from_pairs(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return pattern(csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape))


def without(matrix: Sparse, other: Sparse) -> Sparse:
    """The entries of a matrix that a 0/1 matrix does not have."""
    return compact(matrix - matrix.multiply(other))


def row_sizes(matrix: Sparse) -> Array:
    return np.diff(matrix.indptr)


def column_sizes(matrix: Sparse) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: Sparse) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def places_in(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """Where each pair is among the stored entries, or -1."""
    numbers = csr_array(
        (np.arange(1, matrix.nnz + 1, dtype=matrix.indptr.dtype), matrix.indices, matrix.indptr), shape=matrix.shape
    )
    return numbers[rows, columns] - 1 if len(rows) else np.zeros(0, int)


def row_of(matrix: Sparse, row: int) -> Array:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def rows_of(matrix: Sparse) -> list[list[int]]:
    """Each row's columns, in the order in which they are stored."""
    return [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]


def scaled(matrix: Sparse, rows: Array | None = None, columns: Array | None = None) -> Sparse:
    """diag(rows) @ matrix @ diag(columns). A symmetric matrix scaled alike on both sides stays exactly so."""
    factor = 1.0 if rows is None else np.repeat(rows, row_sizes(matrix))
    factor = factor if columns is None else factor * columns[matrix.indices]
    data = (matrix.data * factor).astype(np.float32, copy=False)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_means(matrix: Sparse) -> Sparse:
    """The 0/1 matrix scaled so that multiplying by it averages over each row's entries."""
    return scaled(matrix, 1 / np.maximum(row_sizes(matrix), 1))


def row_shares(matrix: Sparse) -> Sparse:
    """Rows that add up to 1."""
    return scaled(matrix, ratio(1, matrix.sum(axis=1)))


def unit_rows(matrix: Sparse) -> Sparse:
    """Rows of length 1, whose products are cosines."""
    return compact(scaled(matrix, ratio(1, np.sqrt(matrix.multiply(matrix).sum(axis=1)))).copy())


def selection(rows: Array, size: int) -> Sparse:
    """The matrix that picks the given rows of another, and an empty row for each -1."""
    found = np.flatnonzero(rows >= 0)
    return from_pairs(found, rows[found], (len(rows), size))


def positions(names: Iterable[str | None], among: Sequence[str]) -> Array:
    """Where each name stands, or -1."""
    index: dict[str | None, int] = dict(zip(among, range(len(among))))
    return np.fromiter(map(index.get, names, repeat(-1)), np.int32)


def positions_of(chosen: Array, size: int) -> Array:
    """For each number below `size`, where it stands among the chosen, or -1. A chosen -1 is none."""
    places = np.full(size + 1, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return places[:-1]


def mask_of(chosen: Array, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[chosen] = True
    return mask


def pick(names: Sequence[str], chosen: Iterable[Any]) -> list[str]:
    return [names[position] for position in chosen]


def ratio(top: Any, bottom: Any, otherwise: float = 0.0) -> Array:
    """top / bottom, and `otherwise` where bottom is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = np.array(np.divide(top, bottom), float, copy=None)
    np.copyto(quotient, otherwise, where=np.equal(bottom, 0))
    return quotient


def in_columns(matrix: Sparse, mask: Array) -> Sparse:
    """The matrix with the other columns emptied."""
    return compact(scaled(matrix, columns=mask).copy())


def starts_of(sizes: Array) -> Array:
    """Where runs of the given sizes start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def column_dots(left: Array, right: Array) -> Array:
    return np.einsum("ij,ij->j", left, right)


def largest_of_rows(matrix: Sparse, count: int) -> Sparse:
    """Each row's largest positive entries, stored from the largest down."""
    rows, data = entry_rows(matrix), np.maximum(matrix.data, 0).astype(np.float32)
    order = falling_within(rows, data)
    order = order[(np.arange(len(order)) - matrix.indptr[rows] < count) & (data[order] > 0)]
    starts = starts_of(np.bincount(rows[order], minlength=matrix.shape[0]))
    return csr_array((data[order], matrix.indices[order], starts), shape=matrix.shape)


def falling_within(groups: Array, values: Array) -> Array:
    """The order by group and then by falling value. Values are float32 and not negative, so their bits sort alike."""
    return np.argsort((groups.astype(np.int64) << 32) - values.view(np.int32), kind="stable")
