"""The table reader under every format."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pandas as pd

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.model.records import Kind, Records
from gopredict.readers.layout import MISSING, SEPARATORS, SPACES, detect_layout, plain, unquoted
from gopredict.readers.numbers import parse_numbers
from gopredict.readers.options import choice, flag
from gopredict.readers.source import Source

MAX_COLUMNS = 100_000
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 400, 300_000
_BLANK = re.compile(r'[\s,;"]*')
_SURPLUS = "\0surplus"
_NOT_A_NUMBER = "\x1f"  # text to pandas, and blank once stripped


class Table:
    """A source whose layout is known. `skip` is a pattern for further lines that hold no data."""

    def __init__(self, source: Source, executor: Executor | None = None, skip: str = "") -> None:
        self.source = source
        self.executor = executor or Executor()
        self._not_data = re.compile(rf'^(?:[ \t,;]*"?(?:[#!](?!N/A)|```){"|" + skip if skip else ""}).*', re.M)
        self._skips_more = bool(skip)
        self.comments: list[str] = []
        lines = list(self._first_lines())
        if not lines:
            raise source.error("holds no data rows")
        separator = choice(source, "separator", SEPARATORS)
        above = self.comments[-1] if self.comments else ""
        self.layout = detect_layout(lines, above, separator, flag(source, "header"))
        if self.layout.width <= MAX_COLUMNS and not self.layout.columns:
            raise source.error("holds no data rows")
        if self.layout.width > MAX_COLUMNS:
            raise source.error(f"has {self.layout.width:,} columns; the limit is {MAX_COLUMNS:,}")

    def _first_lines(self) -> Iterator[tuple[int, str]]:
        count = size = 0
        for first, chunk in self.source.chunks():
            for number, match in enumerate(re.finditer(r".*\n|.+", chunk), first):
                line = match[0].removesuffix("\n")
                if self._not_data.match(line):
                    self.comments += [line] if count == 0 else []
                elif not _BLANK.fullmatch(line):
                    yield number, line
                    count, size = count + 1, size + len(line)
                    if count == _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and count > 12):
                        return

    def chosen_columns(self) -> list[int]:
        """The columns named or numbered (from 1) in the source's `columns` option."""
        chosen = []
        for item in filter(None, self.source.options.get("columns", "").split(",")):
            found = [int(item) - 1] if item.isdecimal() else self.layout.named(plain(item) or "-")
            if len(found) != 1 or not 0 <= found[0] < self.layout.width:
                raise self.source.error(f"has no single column {item!r}; it has {self.describe_columns()}")
            chosen += found
        if len(set(chosen)) < len(chosen):
            raise self.source.error("the option `columns` names a column twice")
        return chosen

    def describe_columns(self) -> str:
        layout = self.layout
        return examples((f"{c + 1} ({layout.heading(c) or layout.cells(c)[0]})" for c in layout.columns), 12)

    def read(
        self,
        kind: Kind,
        text: Mapping[str, int],
        numbers: Mapping[str, int] | None = None,
        optional: tuple[str, ...] = (),
        ragged: bool = False,
    ) -> Records:
        """The given columns under the given names. Rows that lack a text cell that is not optional are dropped.

        Cells of number columns that are not numbers become NaN, and `options["unreadable"]` has their lines.
        """
        numbers = dict(numbers or {})
        # Where a space or a comma separates, a surplus cell means that the others may have shifted.
        text = dict(text) if ragged else {**text, _SURPLUS: self.layout.width}
        frame = self._parse(text, numbers)
        records = Records(self.source.name, kind, frame, self.source.path)
        self._drop_non_rows(records, text, numbers)
        if not ragged:
            records.drop(records.each(_SURPLUS, bool, bool), "malformed: more cells than the first rows have")
            records.table = records.table.drop(columns=_SURPLUS)
        for column in text.keys() - {*optional, _SURPLUS}:
            records.drop(records.each(column, "".__eq__, bool), "malformed: a cell is missing")
        if 2 * len(records.table) <= records.rows:
            line = min((int(lines[0]) for lines in records.dropped.values()), default=None)
            cause = "most rows do not fit the table's layout" if records.rows else "holds no data rows"
            raise self.source.error(cause, line)
        self._convert_numbers(records, list(numbers))
        return records

    def _parse(self, text: dict[str, int], numbers: dict[str, int]) -> pd.DataFrame:
        def parse(run: list[tuple[int, str]]) -> pd.DataFrame:
            return self._parse_chunk(run[0][0], "".join(chunk for _, chunk in run), text, numbers)

        parts: list[pd.DataFrame] = []
        size = 0
        for part in self.executor.local.map(parse, _runs(self.source.chunks())):
            parts.append(part)
            size += len(part) * (8 + 4 * len(text) + 8 * len(numbers))
            require_memory(3 * size, self.executor.memory, f"reading {self.source.path}")
        frame = pd.concat([part[list(numbers)] for part in parts])
        for name in text:
            frame[name] = _united([part[name].array for part in parts])
        return frame

    def _parse_chunk(self, first: int, chunk: str, text: dict[str, int], numbers: dict[str, int]) -> pd.DataFrame:
        separator = self.layout.separator
        if (skipped := self.layout.first_line - first) > 0:
            chunk, first = "".join(chunk.split("\n", skipped)[skipped:]), self.layout.first_line
        if self._skips_more or "#" in chunk or "!" in chunk or "`" in chunk:
            chunk = self._not_data.sub("", chunk)
        columns = {**text, **numbers}
        # A made-up header as wide as needed makes pandas pad short rows, and a made-up first row keeps it
        # from reading a column of identifiers such as 007 as numbers.
        width, textual = range(max(columns.values()) + 1), set(text.values())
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
            )
        except pd.errors.ParserError:
            frame = None
        if frame is None or ('"' in chunk and len(frame) <= chunk.count("\n")):
            odd = next((at for at, line in enumerate(chunk.split("\n")) if line.count('"') % 2), 0)
            raise self.source.error("a quote opens and does not close on its line: remove it", first + odd)
        frame = frame.iloc[1:][[str(column) for column in columns.values()]].set_axis(list(columns), axis=1)
        return frame.set_axis(pd.RangeIndex(first, first + len(frame)))

    def _drop_non_rows(self, records: Records, text: dict[str, int], numbers: dict[str, int]) -> None:
        """Blank lines, comments and repeats of the header are not rows, so they are not counted as dropped."""
        blank = np.ones(len(records.table), bool)
        repeated = np.full(len(records.table), self.layout.header is not None)
        for name, column in text.items():
            blank &= records.each(name, "".__eq__, bool)
            repeated &= records.each(name, self.layout.heading(column).__eq__, bool)
        if blank.any() and numbers:
            blank[blank] = records.table.loc[blank, list(numbers)].isna().all(axis=1).to_numpy()
        if (skipped := blank | repeated).any():
            records.table = records.table[~skipped]
        records.rows = len(records.table)

    def _convert_numbers(self, records: Records, columns: list[str]) -> None:
        frame = records.table
        textual = [column for column in columns if frame[column].dtype.kind not in "fiu"]
        unreadable: dict[str, Any] = {}
        if textual:
            decimal = choice(self.source, "decimal", {"comma": ",", "point": "."})
            values, bad = parse_numbers(pd.concat([frame[c].astype(object) for c in textual]), self.source, decimal)
            converted = pd.DataFrame(values.reshape(len(textual), -1).T, frame.index, textual)
            records.table = pd.concat([frame.drop(columns=textual), converted], axis=1)[frame.columns]
            masks = zip(textual, bad.reshape(len(textual), -1))
            unreadable = {column: frame.index.to_numpy()[mask] for column, mask in masks if mask.any()}
        records.options["unreadable"] = unreadable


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


def recode(cells: pd.Categorical, values: list[str]) -> pd.Categorical:
    """The cells with new, possibly equal, values for their categories."""
    codes, distinct = pd.factorize(np.array([*values, ""], object))
    return pd.Categorical.from_codes(codes.astype(np.int32)[cells.codes], distinct, validate=False)


def rewrite(records: Records, column: str, convert: Any, into: str = "") -> None:
    """Apply a function to each distinct value of a text column."""
    cells = records.table[column].array
    values = [convert(value) for value in cells.categories.tolist()]
    records.table = records.table.assign(**{into or column: recode(cells, values)})
