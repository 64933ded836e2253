"""The lines of a table whose layout is known, parsed on several threads."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.readers.cells import MISSING, SPACES, unquoted
from gopredict.io.readers.grid import as_numbers, cell_grid, coded
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.numbers import exact_number
from gopredict.io.readers.source import Source

BLANK = re.compile(r'[\s,;"]*')
_WIDE = 2000  # columns of numbers from which one grid of cells is faster than pandas' parser
_NOT_A_NUMBER = "\x1f"  # text to pandas, and blank once stripped
Code = Callable[[str], float]


@dataclass(frozen=True)
class Parser:
    """`not_data` matches comments and, with `skips_more`, other lines too."""

    source: Source
    layout: Layout
    executor: Executor
    not_data: re.Pattern[str]
    skips_more: bool
    exact: bool

    def parse(self, text: dict[str, int], numbers: dict[str, int], code: Code | None) -> pd.DataFrame:
        as_grid = code is not None or len(numbers) >= _WIDE

        def parse(run: list[tuple[int, str]]) -> pd.DataFrame:
            first, chunk = self.data_lines(run[0][0], "".join(chunk for _, chunk in run))
            if as_grid:
                return self._parse_grid(first, chunk, text, numbers, code)
            return self._parse_chunk(first, chunk, text, numbers)

        parts: list[pd.DataFrame] = []
        size, chunks = 0, self.source.chunks()
        for part in self.executor.local.map(parse, ([chunk] for chunk in chunks) if as_grid else _runs(chunks)):
            parts.append(part)
            size += len(part) * (8 + 4 * len(text) + (4 if code else 8) * len(numbers))
            self.source.require_memory(3 * size, self.executor)
        frame = pd.concat([part.drop(columns=list(text)) for part in parts])
        names = {name: _united([part[name].array for part in parts]) for name in text}
        return pd.concat([frame, pd.DataFrame(names, frame.index)], axis=1)

    def data_lines(self, first: int, chunk: str) -> tuple[int, str]:
        if (skipped := self.layout.first_line - first) > 0:
            chunk, first = "".join(chunk.split("\n", skipped)[skipped:]), self.layout.first_line
        if self.skips_more or "#" in chunk or "!" in chunk or "`" in chunk:
            chunk = self.not_data.sub("", chunk)
        return first, chunk

    def _parse_grid(
        self, first: int, chunk: str, text: dict[str, int], numbers: dict[str, int], code: Code | None
    ) -> pd.DataFrame:
        lines = {at: line for at, line in enumerate(chunk.split("\n"), first) if line and not BLANK.fullmatch(line)}
        width = max([*text.values(), *numbers.values()]) + 1
        self.source.require_memory(32 * len(lines) * width, self.executor)
        try:
            cells = cell_grid(list(lines.values()), self.layout.separator, width)
        except csv.Error:
            raise self._open_quote(first, chunk) from None
        block = cells.take(list(numbers.values()), axis=1)
        frame = coded(block, code) if code else as_numbers(block)
        frame.columns = pd.Index(list(numbers))[frame.columns]
        names = pd.DataFrame({name: pd.Categorical(cells[:, column]) for name, column in text.items()})
        return pd.concat([frame, names], axis=1).set_axis(np.array(list(lines), np.int64))

    def _open_quote(self, first: int, chunk: str) -> UserError:
        odd = next((at for at, line in enumerate(chunk.split("\n")) if line.count('"') % 2), 0)
        return self.source.error("a quote opens and does not close on its line: remove it", first + odd)

    def _parse_chunk(self, first: int, chunk: str, text: dict[str, int], numbers: dict[str, int]) -> pd.DataFrame:
        separator, columns = self.layout.separator, {**text, **numbers}
        # A made-up header as wide as needed makes pandas pad short rows, and a made-up first row keeps it
        # from reading a column of identifiers such as 007 as numbers.
        width, textual = range(max(columns.values()) + 1), set(text.values())
        if len(width) > 16:
            # Blank and short lines are padded too, so a wide table's text does not bound its cells.
            self.source.require_memory(16 * chunk.count("\n") * len(width), self.executor)
        header = separator.join(map(str, width))
        header += "\n" + separator.join(_NOT_A_NUMBER if column in textual else "0" for column in width)
        try:
            frame = pd.read_csv(
                io.BytesIO(f"{header}\n{chunk}".encode()),
                sep=r"\s+" if separator == SPACES else separator,
                usecols=list(set(columns.values())),
                index_col=False,
                dtype={str(column): "category" for column in text.values()},
                keep_default_na=False,
                na_values={str(column): MISSING for column in numbers.values()},
                quoting=csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL,
                skipinitialspace=separator != "\t",
                skip_blank_lines=False,
                low_memory=False,
                converters={str(column): exact_number for column in numbers.values() if self.exact},
            )
        except pd.errors.ParserError:
            frame = None
        if frame is None or ('"' in chunk and len(frame) <= chunk.count("\n")):
            raise self._open_quote(first, chunk)
        frame = frame.iloc[1:][[str(column) for column in columns.values()]].set_axis(list(columns), axis=1)
        frame = frame.set_axis(pd.RangeIndex(first, first + len(frame)))
        # Only a line that is blank throughout is no row.
        blank = np.ones(len(frame), bool)
        for cells in (frame[name].array for name in text):
            if blank.any():
                empty = [
                    code
                    for code, cell in enumerate(cells.categories.tolist())
                    if len(cell) < 99 and not cell.strip(' ",;')
                ]
                blank &= np.isin(cells.codes, [-1, *empty])
        if blank.any():
            lines = chunk.split("\n")
            blank[blank] = [bool(BLANK.fullmatch(lines[at])) for at in np.flatnonzero(blank).tolist()]
        return frame[~blank] if blank.any() else frame


def _runs(chunks: Iterator[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Short runs first, so that a small file keeps all threads busy; then long ones, since each run pays again for
    every distinct name."""
    for length in chain((1, 1, 2, 2), repeat(5)):
        if not (run := list(islice(chunks, length))):
            return
        yield run


def _united(parts: list[pd.Categorical]) -> pd.Categorical:
    """Strips quotes and spaces, and reads a cell that a short row lacks as blank."""
    spellings = [np.append(part.categories.to_numpy(object), "") for part in parts]
    spelled, raw = pd.factorize(np.concatenate(spellings))
    tidied, distinct = pd.factorize(np.array([unquoted(value).replace("\t", " ") for value in raw.tolist()], object))
    maps = np.split(
        tidied.astype(np.int16 if len(distinct) < 2**15 - 1 else np.int32)[spelled], np.cumsum([*map(len, spellings)])
    )
    codes = np.concatenate([own[part.codes] for own, part in zip(maps, parts)])
    return pd.Categorical.from_codes(codes, distinct, validate=False)
