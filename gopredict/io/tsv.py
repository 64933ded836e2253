"""Tables as tab-separated text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

# A spreadsheet would run such a cell as a formula or take it for the start of a long one, and a reader for a comment.
ESCAPED = re.compile(r"""'*[=+\-@"#!`]""")
_ESCAPED_LINE = re.compile("\n" + ESCAPED.pattern)
_ROWS_AT_ONCE = 20_000
_YES_OR_NO = np.array(["no", "yes"], object)


def tsv_text(blocks: Iterable[Any]) -> Iterator[str]:
    """Each block is a DataFrame or a dict of columns, all with the same headings."""
    header = True
    for block in blocks:
        names, columns = zip(*block.items()) if len(block.keys()) else ((), ())
        if header:
            yield "\t".join(map(as_text, map(str, names))) + "\n"
            header = False
        columns = tuple(column if isinstance(column, list) else np.asarray(column) for column in columns)
        for start in range(0, len(columns[0]) if columns else 0, _ROWS_AT_ONCE):
            cells = [_cells(column[start : start + _ROWS_AT_ONCE]) for column in columns]
            yield "\n".join(map("\t".join, zip(*cells))) + "\n"


def as_text(cell: str) -> str:
    """The cell, with the apostrophe that keeps it text. Our readers take that off again."""
    cell = cell.replace("\t", " ").replace("\n", " ").replace("\r", " ")
    return "'" + cell if ESCAPED.match(cell) else cell


def _cells(column: Any) -> list[str]:
    kind = "O" if isinstance(column, list) else column.dtype.kind
    if kind == "f":
        # Enough digits to read back as the same number.
        if column.dtype == np.float32:
            texts = list(map("%.9g".__mod__, column.tolist()))
        else:
            texts = [repr(value).removesuffix(".0") for value in column.tolist()]
        return ["NA" if text == "nan" else text for text in texts] if np.isnan(column).any() else texts
    if kind == "b":
        return _YES_OR_NO[column.view(np.uint8)].tolist()
    if kind in "iu":
        return list(map(repr, column.tolist()))
    values = column if isinstance(column, list) else column.tolist()
    return values if _is_plain_text(values) else list(map(_cell, values))


def _is_plain_text(values: list[Any]) -> bool:
    """Whether `as_text` would change nothing. One look at the whole column is much faster than one at each cell."""
    if set(map(type, values)) != {str}:
        return False
    text = "\n".join(["", *values])
    return text.count("\n") == len(values) and "\t" not in text and "\r" not in text and not _ESCAPED_LINE.search(text)


# Names and descriptions come again in block after block.
@lru_cache(2**17, typed=True)
def _cell(value: Any) -> str:
    if isinstance(value, int | float | np.number | np.bool_):
        return _cells(np.array([value]))[0]
    return "NA" if value is None else as_text(str(value))
