"""A line as cells, and what a cell holds."""

import csv
import re
from functools import lru_cache
from unicodedata import normalize

SPACES = " "
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "space": SPACES, "pipe": "|"}
MISSING = ("", "NA", "N/A", "na", "n/a", "NaN", "nan", "NAN", "null", "NULL", "None", "#N/A", "-", "?", ".")
# Beside an id, or in a column of terms. Fly has the genes `na` and `nan`, so those are not among them.
PLACEHOLDERS = frozenset(MISSING) - {"na", "nan"} | {"---", "--"}
TERM_ID = r"[A-Za-z]+[:_]\d{4,}"
_NUMBER = re.compile(
    r"[-+−]?((\d+([.,' \xa0]\d+)*[.,]?|[.,]\d+)([eE][-+]?\d+)?%?|inf(inity)?)|\([\d.,]+\)|[\d.,]*\d-", re.I
)
_FORMATTED_ID = re.compile(r"(\d+)\.0+|[1-9]\d{0,2}([,.\xa0 ]\d{3})+")
# The apostrophe that our tables put before a cell that would pass for a formula, a quotation or a comment.
_ESCAPED = re.compile(r"""'+[=+\-@"#!`]""")
Row = list[str]


@lru_cache(1024)
def is_number(cell: str) -> bool:
    return len(cell) < 60 and _NUMBER.fullmatch(normalize("NFKC", cell)) is not None


def whole_number(cell: str) -> str:
    """An id as it was before pandas made it 7157.0, or a spreadsheet 7,157."""
    if cell.isalnum() or not (match := _FORMATTED_ID.fullmatch(cell)):
        return cell
    return match[1] or re.sub(r"\D", "", cell)


def plain(heading: str) -> str:
    """A heading reduced to lower-case letters and digits."""
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def split(line: str, separator: str) -> Row:
    if '"' not in line and "'" not in line and (separator != SPACES or line.isascii()):
        return line.split() if separator == SPACES else list(map(str.strip, line.split(separator)))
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
