"""The table reader under every format."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from statistics import mode

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.io.readers.cells import SEPARATORS, SPACES, TERM_ID, Row, is_number, plain, split
from gopredict.io.readers.guess import TITLE_LINES, guess_header, guess_separator
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.limits import Filler
from gopredict.io.readers.numbers import parse_numbers
from gopredict.io.readers.options import choice, chosen_columns, describe_columns, flag
from gopredict.io.readers.parsing import Parsed, Parser
from gopredict.io.readers.source import Source
from gopredict.model.arrays import Array
from gopredict.model.records import Records

MAX_COLUMNS = 100_000
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 400, 300_000
_SURPLUS = "\0surplus"
BLANK = re.compile(r'[\s,;"]*')


class Table:
    """A source's first rows, and the layout that a format gives them or that is guessed.

    `skip` is a pattern for further lines that hold no data.
    """

    def __init__(self, source: Source, executor: Executor | None = None, skip: str = "") -> None:
        self.source = source
        self.executor = executor or Executor()
        self._not_data = re.compile(rf'^(?:[ \t,;]*"?(?:[#!](?!N/A)|```){"|" + skip if skip else ""}).*', re.M)
        self._skips_more = bool(skip)
        self.comments: list[str] = []
        self.first_lines = lines = list(self._first_lines())
        if not lines:
            raise source.error("holds no data rows")
        self.separator = choice(source, "separator", SEPARATORS) or guess_separator([line for _, line in lines])
        self.rows = [split(line, self.separator) for _, line in lines]
        self._check_width(max(map(len, self.rows)))
        self.format = "table"
        self.roles: dict[str, list[int]] = {}
        self.remarks: list[str] = []

    @cached_property
    def layout(self) -> Layout:
        """The guess, unless a format has set its own."""
        said = flag(self.source, "header")
        layout = self.laid_out(*guess_header(self.rows, self.separator == "\t", said, self.source.known.count))
        header, width = layout.header, mode([*map(len, layout.sample)] or [0])
        if header is None and said is not False and len(self._commented_header) in (width, layout.width) and width > 1:
            header = self._commented_header
        if header and len(header) == width - 1 and all(row[-1] for row in layout.sample):
            header = ["", *header]  # R writes no heading over its row names
        if not (layout := replace(layout, header=header)).columns:
            raise self.source.error("holds no data rows")
        return layout

    @property
    def _commented_header(self) -> Row:
        return split(self.comments[-1].lstrip("#! "), self.separator) if self.comments else []

    def laid_out(self, header: int | None, start: int, indent: int = 0) -> Layout:
        """With the header and the first data row at these places among the first rows."""
        lines = [number for number, _ in self.first_lines]
        skipped = [line for at, line in enumerate(lines[:start]) if at != header]
        first_line = lines[start] if start < len(lines) else lines[-1] + 1
        names = None if header is None else self.rows[header]
        return Layout(self.separator, names, self.rows[start:], first_line, skipped, indent)

    def by_rows(self, fits: Callable[[Row], bool], share: float = 0.5, headed: bool = True) -> Layout | None:
        """For a format that fixes its columns, if the rows fit it. Blank columns and row numbers may come first."""
        for indent in range(3):
            fitting = [at for at, row in enumerate(self.rows) if fits(row[indent:]) and any(row[indent : indent + 1])]
            start = fitting[0] if fitting else len(self.rows) + TITLE_LINES
            if start <= TITLE_LINES and len(fitting) >= share * (len(self.rows) - start):
                above = self.rows[start - 1] if start and headed else []
                worded = sum(map(bool, above)) > 2 and not any(is_number(c) or re.fullmatch(TERM_ID, c) for c in above)
                return self.laid_out(start - 1 if worded else None, start, indent)
            if not re.fullmatch(r"\d*", "".join(self.rows[-1][indent : indent + 1])):
                break
        return None

    def by_header(self, *patterns: str) -> Layout | None:
        """For a format that names its columns, if a row or the last comment above the data has all these headings."""
        for at, row in enumerate([self._commented_header, *self.rows[:TITLE_LINES]], -1):
            headings = [plain(cell) for cell in row[:200]]
            if all(any(re.fullmatch(pattern, heading) for heading in headings) for pattern in patterns):
                layout = self.laid_out(at if at >= 0 else None, at + 1)
                shifted = all(
                    len(other) == len(row) + 1 and other[0].isdecimal() and other[-1] for other in layout.sample
                )
                return replace(layout, header=[""] * (shifted and bool(layout.sample)) + row)
        return None

    def indented(self, columns: Mapping[str, int]) -> dict[str, int]:
        return {name: column + self.layout.indent for name, column in columns.items()}

    def gene_columns(self, among: list[int]) -> list[int]:
        """Those that hold known genes, and at least half as many as any other."""
        counts = {column: self.source.known.count(self.layout.cells(column)) for column in among[:50]}
        least = max(max(counts.values(), default=0) / 2, len(self.layout.sample) / 10, 1)
        return [column for column, count in counts.items() if count >= least]

    @property
    def _parser(self) -> Parser:
        return Parser(self.source, self.layout, self.executor, self._not_data, self._skips_more)

    def _check_width(self, width: int) -> None:
        if width > MAX_COLUMNS:
            raise self.source.error(f"has {width:,} columns; the limit is {MAX_COLUMNS:,}")

    def _first_lines(self) -> Iterator[tuple[int, str]]:
        count, size, skipped = 0, 0, Filler(self.source.path)
        for first, chunk in self.source.chunks():
            for number, match in enumerate(re.finditer(r".*\n|.+", chunk), first):
                line = match[0].removesuffix("\n")
                if self._not_data.match(line):
                    skipped.add(1, len(line))
                    self.comments += [line] if count == 0 else []
                elif not BLANK.fullmatch(line):
                    # Finding the layout of far too many columns would itself take long.
                    if line.count(mark := next((mark for mark in "\t;," if mark in line), SPACES)) > MAX_COLUMNS:
                        self._check_width(len(split(line, mark)))
                    yield number, line
                    count, size = count + 1, size + len(line)
                    if count == _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and count > 12):
                        return

    def chosen_columns(self) -> list[int]:
        return chosen_columns(self.source, self.layout)

    def describe_columns(self) -> str:
        return describe_columns(self.layout)

    def read(
        self,
        kind: str,
        text: Mapping[str, int],
        numbers: Mapping[str, int] | None = None,
        optional: tuple[str, ...] = (),
        ragged: bool = False,
        code: Callable[[str], float] | None = None,
    ) -> Records:
        """The given columns under the given names. Rows that lack a text cell that is not optional are dropped.

        Cells of number columns that are not numbers become NaN, and `options["unreadable"]` has their lines.
        With `code`, that function gives each of these cells its number.
        """
        numbers = dict(numbers or {})
        self.source.used_options.update(["decimal"] * bool(numbers))
        for name, column in {**text, **numbers}.items():
            self.roles.setdefault("values" if name.isdecimal() else name, []).append(column)
        # Where a space or a comma separates, a surplus cell means that the others may have shifted.
        text = dict(text) if ragged else {**text, _SURPLUS: self.layout.width}
        columns = list(numbers.values())
        groups = [[column] for column in text.values()]
        parsed = self._parser.parse([*groups, columns]) if code else self._parser.parse(groups, columns)
        values = parsed.numbers
        if code:
            cells = parsed.texts[-1]
            values = np.array([*map(code, cells.categories)], np.float32)[cells.codes].reshape(-1, len(columns))
        frame = pd.DataFrame(dict(zip(text, parsed.texts)), parsed.lines, copy=False)
        records = Records(self.source.name, kind, frame, self.source.path, reports=self.source.reports)
        self._drop_repeated_headers(records, text)
        if not ragged:
            records.drop(records.each(_SURPLUS, bool, bool), "malformed: more cells than the first rows have")
            records.table = records.table.drop(columns=_SURPLUS)
        for name in text.keys() - {*optional, _SURPLUS}:
            records.drop(records.each(name, "".__eq__, bool), "malformed: a cell is missing")
        if 2 * len(records.table) <= records.rows:
            if not records.dropped:
                raise self.source.error("holds no data rows")
            reason, lines = max(records.dropped.items(), key=lambda item: len(item[1]))
            cause = f"most rows do not fit the table's layout ({reason.removeprefix('malformed: ')})"
            raise self.source.error(f"{cause}; its columns are {self.describe_columns()}", int(lines[0]))
        self._add_numbers(records, parsed, values, numbers)
        return self._with_skipped_lines(records)

    def read_rows(
        self, kind: str, columns: list[str], convert: Callable[[Row], Sequence[tuple[str, ...]] | str]
    ) -> Records:
        """For rows of any length. `convert` gives a row's records, or the reason why it has none."""
        lines: list[int] = []
        found: list[tuple[str, ...]] = []
        dropped: dict[str, list[int]] = {}
        rows = 0
        for start, chunk in self.source.chunks():
            first, chunk = self._parser.data_lines(start, chunk)
            for number, line in enumerate(chunk.split("\n"), first):
                if (
                    BLANK.fullmatch(line)
                    or not any(row := split(line, self.layout.separator))
                    or row == self.layout.header
                ):
                    continue
                rows += 1
                if isinstance(result := convert(row), str):
                    dropped.setdefault(result, []).append(number)
                else:
                    lines += [number] * len(result)
                    found += result
            self.source.require_memory(len(found) * 120 * len(columns), self.executor)
        if not found:
            raise self.source.error(f"has no usable row as {self.format} ({', '.join(dropped) or 'no data rows'})")
        frame, source = pd.DataFrame(found, lines, columns, object), self.source
        reasons = {reason: np.array(numbers) for reason, numbers in dropped.items()}
        return self._with_skipped_lines(
            Records(source.name, kind, frame, source.path, rows, dropped=reasons, reports=source.reports)
        )

    def _with_skipped_lines(self, records: Records) -> Records:
        if self.layout.skipped:
            records.dropped["a title, or other text above the data"] = np.array(self.layout.skipped)
            records.rows += len(self.layout.skipped)
        return records

    def _drop_repeated_headers(self, records: Records, text: dict[str, int]) -> None:
        repeated = np.full(len(records.table), any(map(self.layout.heading, text.values())))
        for name, column in text.items():
            if repeated.any():
                repeated &= records.each(name, self.layout.heading(column).__eq__, bool)
        if repeated.any():
            records.table = records.table[~repeated]
        records.rows = len(records.table)

    def _add_numbers(self, records: Records, parsed: Parsed, values: Array, numbers: dict[str, int]) -> None:
        """For the rows that are left. A column with any unusual cell is read again as text, since that cell may
        settle what the others mean."""
        lines = records.table.index
        kept = slice(None) if len(lines) == len(parsed.lines) else parsed.lines.searchsorted(lines)
        values, records.options["unreadable"] = values[kept], {}
        if textual := dict(compress(numbers.items(), parsed.textual)):
            (cells,) = self._parser.parse([list(textual.values())]).texts
            codes = cells.codes.reshape(-1, len(textual))[kept]
            values[:, parsed.textual], bad = parse_numbers(cells.categories.tolist(), codes, lines, self.source)
            records.options["unreadable"] = {
                name: lines[own].to_numpy() for name, own in zip(textual, bad.T) if own.any()
            }
        if numbers:
            records.table = pd.concat([pd.DataFrame(values, lines, list(numbers), copy=False), records.table], axis=1)
