"""Work out how a table is laid out: its separator, title rows, header and blank columns."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from gopredict.model.lazy import lazy

SPACES = " "
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": SPACES, "pipe": "|"}
MISSING = ("", "NA", "N/A", "na", "n/a", "NaN", "nan", "NAN", "null", "NULL", "None", "#N/A", "-", "?", ".")
_MISSING = frozenset(MISSING)
_NUMBER = re.compile(
    r"[-+−]?((\d+([.,' \xa0]\d+)*[.,]?|[.,]\d+)([eE][-+]?\d+)?%?|inf(inity)?)|\([\d.,]+\)|[\d.,]*\d-", re.I
)
_HEADER_WORD = re.compile(
    r"(gene|protein|node|source|target|from|to|interactor|bait|prey|partner|item|y?orf|locus|probe(set)?"
    r"|symbol|name|id|identifier|ref|entry|entrez|uniprot(kb)?|ensembl|accession|official|systematic|query"
    r"|alias(es)?|synonyms?|term|go|domain|feature|attribute|pfam|interpro|weight|score|sample|time|tf"
    r"|hgnc|ncbi|sgd|db|object|label|set|pathway|network|date|evidence|path|file|column|col|v(?=\d))+(s|a|b|\d)?"
)
# Genes whose symbols are also header words.
_GENE_LIKE = re.compile(r"(SET|Set|TF|Tf|COL|col)[A-D\d]?|(ID|Id|REF|ref|ORF|V)\d|to|db|path")
# The apostrophe that our tables put before a cell that would pass for a formula, a quotation or a comment.
_ESCAPED = re.compile(r"""'+[=+\-@"#!`]""")
_TITLE_LINES = 25
Row = list[str]


@lru_cache(1024)
def is_number(cell: str) -> bool:
    return len(cell) < 60 and _NUMBER.fullmatch(cell) is not None


def plain(heading: str) -> str:
    """A heading reduced to lower-case letters and digits."""
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def split(line: str, separator: str) -> Row:
    if separator == "\t":
        return [unquoted(cell) for cell in line.split("\t")]
    line = line.replace("\t", " ").strip() if separator == SPACES else line
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = line.split(separator)
    return [_unescaped(cell.strip()) for cell in cells]


def unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1].replace('""', '"').strip()
    return _unescaped(cell)


def _unescaped(cell: str) -> str:
    return cell[1:] if "'" in cell and _ESCAPED.match(cell) else cell


@dataclass(frozen=True)
class Layout:
    """`sample` holds the first data rows, which start on `first_line`."""

    separator: str
    header: Row | None
    sample: list[Row]
    first_line: int

    @lazy
    def width(self) -> int:
        return max(map(len, [*self.sample, self.header or []]))

    def heading(self, column: int) -> str:
        return self.header[column] if self.header and column < len(self.header) else ""

    def cells(self, column: int) -> list[str]:
        """The column's sample values that are not blank."""
        return self._cells[column] if column < len(self._cells) else []

    @lazy
    def _cells(self) -> list[list[str]]:
        return [list(filter(None, cells)) for cells in zip_longest(*self.sample)]

    def is_numeric(self, column: int) -> bool:
        return _mostly_numbers(self.cells(column))

    def matches(self, column: int, pattern: str) -> bool:
        """Whether most of the column's sample values have the given form."""
        cells = self.cells(column)
        return 2 * sum(bool(re.fullmatch(pattern, cell, re.I)) for cell in cells) > len(cells)

    def named(self, pattern: str) -> list[int]:
        fullmatch = re.compile(pattern).fullmatch
        return [column for column in self.columns if fullmatch(self.plain_headings[column])]

    @lazy
    def plain_headings(self) -> list[str]:
        return [plain(self.heading(column)) for column in range(self.width)]

    @lazy
    def columns(self) -> list[int]:
        """The columns that hold something: no blank spacers, and no row numbers from pandas or R."""
        used = [column for column in range(self.width) if self.heading(column) or self.cells(column)]
        if self.header and len(used) > 2 and not self.heading(used[0]) and self._counts_rows(*used[:2]):
            return used[1:]
        return used

    def _counts_rows(self, column: int, following: int) -> bool:
        return self.matches(column, r"\d+") and (
            not self.is_numeric(following) or is_header_word(self.heading(following))
        )


def detect_layout(
    lines: list[tuple[int, str]], comment: str, separator: str | None = None, header: bool | None = None
) -> Layout:
    """From the first lines that are neither blank nor comments, and the comment just above them."""
    separator = separator or _separator([line for _, line in lines])
    rows = [split(line, separator) for _, line in lines]
    body = rows[min(len(rows) // 2, _TITLE_LINES) :]
    width = Counter(map(len, body)).most_common(1)[0][0]
    numeric = [c for c in range(width) if _mostly_numbers([row[c] for row in body if c < len(row)])]
    least = min(2, max(map(_filled, body)))
    widest = max(map(len, body))

    def fits(row: Row) -> bool:
        return _filled(row) >= least and (separator == "\t" or len(row) <= widest)

    def is_data(row: Row) -> bool:
        cells = [row[column] for column in numeric if column < len(row) and row[column] not in _MISSING]
        numbers = sum(map(is_number, cells))
        whole = numbers > 0 or not numeric or (len(row) >= width and (_filled(row) > least or all(row)))
        return fits(row) and whole and 2 * numbers >= len(cells) + (len(cells) > numbers)

    start = next((position for position, row in enumerate(rows) if is_data(row)), 0)
    heading = start - 1
    if header is None:
        headers = (at for at, row in enumerate(rows[:_TITLE_LINES]) if fits(row) and _is_header(rows, at, start))
        if (worded := next(headers, None)) is not None and (worded >= start or len(rows[worded]) >= width):
            # A row of units may follow the header; a row with a number is data, whatever else it holds.
            heading = worded
            numbered = (at for at in range(heading + 1, start) if any(map(is_number, rows[at])))
            start = next(numbered, max(start, heading + 1))
    elif header and not (start and fits(rows[heading])):
        heading, start = start, start + 1
    names = rows[heading] if heading >= 0 and header is not False and fits(rows[heading]) else None
    if names is None and comment and len(commented := split(comment.lstrip("#! "), separator)) == width > 1:
        names = commented
    if names and len(names) == width - 1 and all(row[-1] for row in body):
        names = ["", *names]  # R writes no heading over its row names
    first_line = lines[start][0] if start < len(lines) else lines[-1][0] + 1
    return Layout(separator, names, rows[start:], first_line)


def _separator(lines: list[str]) -> str:
    body = lines[min(len(lines) // 2, _TITLE_LINES) :]
    tabbed = sum("\t" in line.strip() for line in body)
    spaced = {len(line.split()) for line in body}
    if 2 * tabbed >= len(body) and (tabbed == len(body) or len(spaced) > 1):
        return "\t"

    def merit(separator: str) -> tuple[bool, bool, bool, float]:
        rows = [split(line, separator) for line in body]
        width, regular = Counter(map(len, rows)).most_common(1)[0]
        # A wrong separator leaves the right one inside the first cell, which is a gene's name.
        clean = 2 * sum(not re.search(r"[;,\s]", row[0]) for row in rows if row) > len(rows)
        return width > 1, separator != "|", clean, round(regular / len(rows), 1)

    best = max((";", ",", SPACES, "|"), key=merit)
    return best if merit(best)[0] else "\t"


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _mostly_numbers(cells: list[str]) -> bool:
    values = [cell for cell in cells if cell not in _MISSING]
    return 2 * sum(map(is_number, values)) > len(values)


def is_header_word(cell: str) -> bool:
    return _may_be_heading(cell) and not _GENE_LIKE.fullmatch(cell)


@lru_cache(1024)
def _may_be_heading(cell: str) -> bool:
    return len(cell) < 40 and _HEADER_WORD.fullmatch(plain(cell)) is not None


def _is_header(rows: list[Row], at: int, start: int) -> bool:
    """For headers that the column types do not give away: over text columns, or made of numbers."""
    row, below = rows[at], rows[at + 1 :]
    if not (below and any(row)):
        return any(row) and all(map(_may_be_heading, filter(None, row)))
    around = rows[max(start, at - 2) : at] + below
    column = next(c for c in range(len(row)) if row[c] or any(c < len(r) and r[c] for r in below[:5]))
    firsts = [other[column] for other in around if column < len(other)]
    if not row[column]:
        return at == start and all(firsts)
    if any(row[column] in other[: column + 2] for other in around if other != row):
        return False
    if sum(map(is_number, row)) == 1 and len(row) <= 3:
        return False
    if is_header_word(row[column]) or sum(map(_may_be_heading, row)) > max(1, _filled(row) / 2):
        # Genes may themselves be called gene1, gene2, ...
        return not any(is_header_word(cell) for cell in firsts[:5] if cell != row[column])
    # Words without digits over identifiers that all have some.
    words = not any(re.search(r"\d", cell) for cell in row)
    return at == start and words and len(below) > 10 and all(_all_have_digits(other[:2]) for other in below)


def _all_have_digits(cells: Row) -> bool:
    return all(re.search(r"\d\d\d", cell) for cell in cells if cell)
