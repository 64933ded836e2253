"""Where a table's header and data are, and what its first rows hold."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from gopredict.io.readers.cells import MISSING, Row, is_number, plain

# What pandas, R, readr and people write above row numbers.
_INDEX_HEADING = r"|unnamed\d+|x\d?|v1|\d|index|level0|row(num|number|id|names?)?|no|nr|suid"
_NAMES_HEADING = r".*(gene|entrez).*|.*id|from|source|bait|node1|protein1|v1|x"


@dataclass(frozen=True)
class Layout:
    """`sample` holds the first data rows, which start on `first_line`. `skipped` lines above them are neither header
    nor comment. A fixed format's first column is the file's column `indent`."""

    separator: str
    header: Row | None
    sample: list[Row]
    first_line: int
    skipped: list[int] = field(default_factory=list)
    indent: int = 0

    @cached_property
    def width(self) -> int:
        return max(map(len, [*self.sample, self.header or []]))

    def heading(self, column: int) -> str:
        return self.header[column] if self.header and column < len(self.header) else ""

    def cells(self, column: int) -> list[str]:
        """The column's sample values that are not blank."""
        return self._cells[column] if column < len(self._cells) else []

    @cached_property
    def _cells(self) -> list[list[str]]:
        return [list(filter(None, cells)) for cells in zip_longest(*self.sample)]

    def is_numeric(self, column: int) -> bool:
        values = [cell for cell in self.cells(column) if cell not in MISSING]
        return 2 * sum(map(is_number, values)) > len(values)

    def matches(self, column: int, pattern: str) -> bool:
        """Whether most of the column's sample values have the given form."""
        cells = self.cells(column)
        return 2 * sum(bool(re.fullmatch(pattern, cell, re.I)) for cell in cells) > len(cells)

    def named(self, pattern: str) -> list[int]:
        fullmatch = re.compile(pattern).fullmatch
        return [column for column in self.columns if fullmatch(self.plain_headings[column])]

    @cached_property
    def plain_headings(self) -> list[str]:
        return [plain(self.heading(column)) for column in range(self.width)]

    @cached_property
    def columns(self) -> list[int]:
        """The columns that hold something: no blank spacers, and no row numbers."""
        used = [column for column in range(self.width) if self.heading(column) or self.cells(column)]
        while len(used) > 1 + (not self.header) and self._numbers_rows(used):
            used = used[1:]
        return used

    def _numbers_rows(self, used: list[int]) -> bool:
        first, second, cells = *used[:2], self.cells(used[0])
        if not (re.fullmatch(_INDEX_HEADING, self.plain_headings[first]) and self.matches(first, r"\d+")):
            return False
        counts = len(cells) > 1 and any(cells == [str(start + n) for n in range(len(cells))] for start in (0, 1))
        headings = self.plain_headings[second:]
        # pandas heads columns that have no names 0, 1, and so on.
        headed = re.fullmatch(_NAMES_HEADING, headings[0]) or "".join(headings) in ("0", "01", "012")
        names_follow = bool(headed) if self.is_numeric(second) else counts or len(used) > 2
        # Other numbers under such a heading are a filtered table's rows if names follow, and else the genes' ids.
        return (counts or names_follow) if self.header else counts and names_follow
