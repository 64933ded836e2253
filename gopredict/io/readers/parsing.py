"""The lines of a table whose layout is known, parsed on several threads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, repeat

import numpy as np
import pandas as pd
import pyarrow as pa

from gopredict.compute.executor import Executor
from gopredict.io.readers.grid import Grid, OpenQuote, coded, united
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.source import Source
from gopredict.model.arrays import Array

Run = list[tuple[int, str]]


@dataclass(frozen=True)
class Parsed:
    """`texts` has the cells of each group of columns, row after row. `numbers` is rows x columns, and `textual` masks
    those of its columns in which some cell is neither a plain number nor missing."""

    lines: pd.Index
    texts: list[pd.Categorical]
    numbers: Array
    textual: Array


@dataclass(frozen=True)
class _Part:
    lines: list[pd.Index]
    texts: list[tuple[Array, pa.Array]]
    numbers: list[Array]
    textual: Array


@dataclass(frozen=True)
class Parser:
    """`not_data` matches comments and, with `skips_more`, other lines too."""

    source: Source
    layout: Layout
    executor: Executor
    not_data: re.Pattern[str]
    skips_more: bool

    def parse(self, groups: Sequence[Sequence[int]], numbers: Sequence[int] = ()) -> Parsed:
        """Each of the groups is read as text, with one set of codes for all its columns."""
        parts, size, executor = [], 0, self.executor.local
        for part in executor.map(partial(self._parse_run, groups, numbers), _runs(self.source.chunks())):
            parts.append(part)
            size += sum(map(len, part.lines)) * (8 + 4 * sum(map(len, groups)) + 8 * len(numbers))
            self.source.require_memory(3 * size, self.executor)
        first, *lines = (lines for part in parts for lines in part.lines)
        texts = executor.map(united, zip(*(part.texts for part in parts)))
        values = np.concatenate([block for part in parts for block in part.numbers])
        return Parsed(first.append(lines), list(texts), values, np.any([part.textual for part in parts], axis=0))

    def data_lines(self, first: int, chunk: str) -> tuple[int, str]:
        if (skipped := self.layout.first_line - first) > 0:
            chunk, first = "".join(chunk.split("\n", skipped)[skipped:]), self.layout.first_line
        if self.skips_more or "#" in chunk or "!" in chunk or "`" in chunk:
            chunk = self.not_data.sub("", chunk)
        return first, chunk

    def _parse_run(self, groups: Sequence[Sequence[int]], numbers: Sequence[int], run: Run) -> _Part:
        lines, cells, blocks, textual = [], [], [], np.zeros(len(numbers), bool)
        for start, text in run:
            first, chunk = self.data_lines(start, text)
            try:
                grid = Grid.of(chunk, self.layout.separator)
            except OpenQuote as quote:
                cause = "a quote opens and does not close on its line: remove it"
                raise self.source.error(cause, first + quote.args[0]) from None
            # Short lines are padded, so a wide table's text does not bound its cells.
            self.source.require_memory(32 * len(grid.lines) * (sum(map(len, groups)) + len(numbers)), self.executor)
            values, odd = grid.numbers(numbers)
            lines.append(grid.lines + first)
            cells.append([grid.take(columns) for columns in groups])
            blocks.append(values)
            textual |= odd
        return _Part(lines, [coded(list(pieces)) for pieces in zip(*cells)], blocks, textual)


def _runs(chunks: Iterator[tuple[int, str]]) -> Iterator[Run]:
    """Short runs first, so that a small file keeps all threads busy; then long ones, since each run pays again for
    every distinct name."""
    for length in chain((1, 1, 2, 2), repeat(5)):
        if not (run := list(islice(chunks, length))):
            return
        yield run
