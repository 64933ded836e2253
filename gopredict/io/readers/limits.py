"""How much text an input may hold. Each limit is far above real files, and is checked before the text is parsed."""

import re
from dataclasses import dataclass

from gopredict.errors import UserError

MIB = 2**20
MAX_FILLER_LINES, MAX_FILLER_MIB = 2_000_000, 128
_DATA_LINE = re.compile(r'\n(?:[^\S\n]|[,;"])*+(?!```)[^\s#!]')
_PROBE = 4096


@dataclass(frozen=True)
class ListLimit:
    """For inputs that are held as Python strings. Words end at tabs, commas, semicolons and spaces."""

    what: str
    lines: int
    words: int
    mib: int


NAMES = ListLimit("a list of genes or terms", 5_000_000, 20_000_000, 256)
NAMED_NUMBERS = ListLimit("a table of named numbers", 10_000_000, 30_000_000, 512)
MANIFEST = ListLimit("a manifest", 100_000, 5_000_000, 64)
GMT = ListLimit("a GMT file", 1_000_000, 50_000_000, 512)


def require_at_most(path: str, count: float, most: int, unit: str, what: str) -> None:
    if count > most:
        raise UserError(f"{path}: has more than {most:,} {unit}, the limit for {what}: check that it is the right file")


@dataclass
class Filler:
    """Counts blank and comment lines, which fill no memory, so that nothing else would stop an endless run of them."""

    path: str
    lines: int = 0
    size: float = 0

    def count(self, text: str) -> None:
        # Counting takes time, so it is done only for text that ends in almost nothing else.
        end = text[text.rfind("\n", 0, -_PROBE) + 1 :]
        if 10 * len(_DATA_LINE.findall("\n" + end)) < end.count("\n"):
            lines = text.count("\n")
            filler = max(0, lines - len(_DATA_LINE.findall("\n" + text)))
            self.add(filler, len(text) * filler / lines)

    def add(self, lines: int, size: float) -> None:
        self.lines, self.size = self.lines + lines, self.size + size
        require_at_most(self.path, self.lines, MAX_FILLER_LINES, "blank or comment lines", "any file")
        require_at_most(self.path, self.size / MIB, MAX_FILLER_MIB, "MiB of blank or comment lines", "any file")
