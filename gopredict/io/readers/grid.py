"""The cells of a wide table as one array, since pandas pays dearly for every column."""

import csv
from collections.abc import Callable
from itertools import chain

import numpy as np
import pandas as pd

from gopredict.io.readers.cells import MISSING, SPACES, unquoted
from gopredict.model.arrays import Array


def cell_grid(lines: list[str], separator: str, width: int) -> Array:
    """A row for each line, cut or padded to the width. A quote that stays open is a `csv.Error`."""
    if separator == "\t":
        rows = [line.split("\t") for line in lines]
    else:
        lines = [line.replace("\t", " ").strip() for line in lines] if separator == SPACES else lines
        rows = list(csv.reader([*lines, ""], delimiter=separator, skipinitialspace=True))[:-1]
        if len(rows) < len(lines):
            raise csv.Error
    cells = chain.from_iterable(row[:width] + [""] * (width - len(row)) for row in rows)
    return np.fromiter(cells, object, len(rows) * width).reshape(len(rows), width)


def coded(cells: Array, code: Callable[[str], float]) -> pd.DataFrame:
    """A function of each cell, worked out once for each distinct value."""
    codes, distinct = pd.factorize(cells.ravel())
    values = np.array([code(unquoted(cell)) for cell in distinct], np.float32)
    return pd.DataFrame(values[codes].reshape(cells.shape), copy=False)


def as_numbers(cells: Array) -> pd.DataFrame:
    """As in `read_csv`, a column stays text if any cell is neither a plain number nor missing.

    Text columns come last, since pandas would split mixed ones into a block each.
    """
    values = pd.to_numeric(cells.ravel(), errors="coerce").astype(float).reshape(cells.shape)
    odd = np.isnan(values)
    odd[odd] = ~pd.Series(cells[odd], dtype=object).isin(MISSING).to_numpy()
    textual = odd.any(axis=0)
    text = pd.DataFrame(cells[:, textual], columns=np.flatnonzero(textual), dtype=object)
    numbers = pd.DataFrame(values[:, ~textual], columns=np.flatnonzero(~textual))
    return pd.concat([numbers, text.mask(text.isin(MISSING).to_numpy(bool))], axis=1)
