"""The cells of a run of lines, as Arrow arrays. Arrow's CSV reader takes no ragged or space-aligned rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gopredict.io.readers.cells import MISSING, SPACES, unquoted
from gopredict.model.arrays import Array, mask_of, positions_of, starts_of

_FILLER = ',;"' + "".join(filter(str.isspace, map(chr, range(0x3001))))
_MAY_BE_FILLER = mask_of(np.array([mark.encode()[0] for mark in _FILLER]), 256)
_NEWLINE, _TAB, _QUOTE = b'\n\t"'
_PLAIN_NUMBER = r"^[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|(?i:inf(inity)?))$"


class OpenQuote(ValueError):
    """Its argument is the number of lines above the quote."""


@dataclass(frozen=True)
class Grid:
    """Row i is line `lines[i]`, counting from 0, and has the cells from `starts[i]` to `stops[i]`.

    `pieces` is a view of the text, in which each cell is followed by the gap to the next. The last is blank.
    """

    pieces: pa.Array
    lines: pd.Index
    starts: Array
    stops: Array

    @classmethod
    def of(cls, text: str, separator: str) -> Grid:
        """A line of nothing but spaces, separators and quotes is no row."""
        data = (text if text.endswith("\n") else text + "\n").encode()
        raw = np.frombuffer(data, np.uint8)
        is_end = (raw == _NEWLINE) | (raw == ord(separator))
        if separator == SPACES and b"\t" in data:
            is_end |= raw == _TAB
        ends = np.flatnonzero(is_end)
        if separator != "\t" and b'"' in data and (np.flatnonzero(raw == _QUOTE).searchsorted(ends) % 2).any():
            _unmark_quoted(data, separator, is_end)
            ends = np.flatnonzero(is_end)
        last_cells = np.flatnonzero(raw.take(ends) == _NEWLINE)
        filled = _filled(data, np.append(0, ends[last_cells] + 1))
        bounds = np.empty((len(ends) + 1, 2), np.int32)
        bounds[0, 0], bounds[1:, 0], bounds[:-1, 1], bounds[-1, 1] = 0, ends + 1, ends, len(data)
        rows = np.append(0, last_cells + 1).astype(np.int32)
        if separator == SPACES and not (used := bounds[:-1, 0] < bounds[:-1, 1]).all():
            bounds, rows = bounds[np.append(used, True)], starts_of(used)[rows].astype(np.int32)
        pieces = _view(data, bounds.ravel())
        if filled.all():
            return cls(pieces, pd.RangeIndex(len(filled)), rows[:-1], rows[1:])
        return cls(pieces, pd.Index(np.flatnonzero(filled)), rows[:-1][filled], rows[1:][filled])

    def take(self, columns: Sequence[int]) -> pa.Array:
        """Row after row. A cell that a short row lacks is blank."""
        places = self.starts[:, None] + np.array(columns, np.int32)
        places = np.where(places < self.stops[:, None], 2 * places, len(self.pieces) - 1)
        return pc.take(self.pieces, places.ravel(), boundscheck=False)

    def numbers(self, columns: Sequence[int]) -> tuple[Array, Array]:
        """Rows x columns, and a mask of the columns in which some cell is neither a plain number nor missing."""
        cells, shape = self.take(columns), (len(self.lines), len(columns))
        odd: Any = np.zeros(len(columns), bool)
        # A cast that fails is slow about each cell that it cannot read, so the first ones go ahead.
        if (values := _cast(cells[:1000])) is None or (values := _cast(cells)) is None:
            quoted = pc.equal(pc.count_substring(cells, '"'), 2)
            cells = pc.if_else(quoted, pc.ascii_trim(cells, ' "'), pc.ascii_trim(cells, " "))
            plain = pc.match_substring_regex(cells, _PLAIN_NUMBER)
            values = _cast(pc.if_else(plain, cells, "nan"))
            odd = ~np.asarray(pc.or_(plain, pc.is_in(cells, pa.array(MISSING)))).reshape(shape).all(axis=0)
        return np.asarray(values).reshape(shape), odd


def _view(data: bytes, bounds: Array) -> pa.Array:
    return pa.StringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds.astype(np.int32, copy=False)), pa.py_buffer(data)
    )


def _filled(data: bytes, line_starts: Array) -> Array:
    filled = ~_MAY_BE_FILLER.take(np.frombuffer(data, np.uint8).take(line_starts[:-1]))
    if len(unclear := np.flatnonzero(~filled)):
        filled[unclear] = pc.not_equal(pc.utf8_ltrim(_view(data, line_starts).take(unclear), _FILLER), "")
    return filled


def _unmark_quoted(data: bytes, separator: str, is_end: Array) -> None:
    """A quote counts only at the start of a cell."""
    start = r"(?<![^\n \t])" if separator == SPACES else rf"(?<![^\n{separator}]) *"
    for cell in re.finditer(rf'{start}"(?:[^"\n]|"")*+("?)'.encode(), data):
        if not cell[1]:
            raise OpenQuote(data.count(b"\n", 0, cell.start()))
        is_end[cell.start() : cell.end()] = False


def _cast(cells: pa.Array) -> pa.Array | None:
    try:
        return cells.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def coded(pieces: list[pa.Array]) -> tuple[Array, pa.Array]:
    """A code for each cell of the pieces, and the distinct cells."""
    # Arrow 17 cannot combine the chunks of an empty array.
    cells = pa.chunked_array(pieces)
    encoded = cells.dictionary_encode().combine_chunks() if len(cells) else pieces[0].dictionary_encode()
    return _narrow(encoded.indices.to_numpy(), len(encoded.dictionary)), encoded.dictionary.cast(pa.large_string())


def _narrow(codes: Array, count: int) -> Array:
    return codes.astype(np.min_scalar_type(-count - 2), copy=False)


def united(parts: Sequence[tuple[Array, pa.Array]]) -> pd.Categorical:
    """What `coded` gave for each part, as one column without the cells' quotes and padding."""
    recoded, spellings = coded([distinct for _, distinct in parts])
    # Later steps go through the names in sorted order, which is fastest if they lie so in memory.
    order = pc.sort_indices(spellings).to_numpy()
    names, recoded = spellings.take(order).to_numpy(False), positions_of(order, len(order))[recoded]
    if pc.any(pc.match_substring_regex(spellings, r"^[^\w]|[^\w]$|\t")).as_py():
        tidy = [unquoted(name).replace("\t", " ") for name in names]
        merged, names = pd.factorize(np.array(tidy, object))
        recoded = merged[recoded]
    recoded = _narrow(recoded, len(names))
    codes, row, first = np.empty(sum(len(own) for own, _ in parts), recoded.dtype), 0, 0
    for own, distinct in parts:
        recoded[first : first + len(distinct)].take(own, out=codes[row : row + len(own)], mode="clip")
        row, first = row + len(own), first + len(distinct)
    return pd.Categorical.from_codes(codes, pd.Index(names, object), validate=False)
