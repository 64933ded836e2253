"""Rows of probabilities in which no term is likelier than a parent, without the whole matrix in memory."""

import os
from collections.abc import Iterator
from tempfile import TemporaryFile, gettempdir

import numpy as np

from gopredict.errors import UserError
from gopredict.model.arrays import Array, Sparse, row_of

_ROWS_AT_ONCE = 64


def capped_by_parents(blocks: Iterator[Array], parents: Sparse, wanted: Array) -> Iterator[Array]:
    """The `wanted` rows, in that order. Rows arrive after their parents', and wait in a temporary file.

    Raising a parent to its children would do as well, but would make its score depend on which terms are predicted.
    """
    with TemporaryFile(buffering=0) as spool:
        done = size = 0

        def stored(row: int) -> Array:
            return np.frombuffer(os.pread(spool.fileno(), size, int(row) * size), np.float32)

        for block in blocks:
            size = block[0].nbytes
            for row, scores in enumerate(block, done):
                for parent in row_of(parents, row):
                    np.minimum(scores, block[parent - done] if parent >= done else stored(parent), out=scores)
            try:
                if spool.write(block.data) < block.nbytes:
                    raise OSError("the disk is full")
            except OSError as error:
                raise UserError(
                    f"cannot keep the scores in {gettempdir()} ({error}): set TMPDIR to a larger disk"
                ) from None
            done += len(block)
        for start in range(0, len(wanted), _ROWS_AT_ONCE):
            yield np.array([stored(row) for row in wanted[start : start + _ROWS_AT_ONCE]])
