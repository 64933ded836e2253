"""Small inputs: lists of names, tables of named numbers, and manifests of sources."""

import os
import re
from pathlib import Path

import numpy as np

from gopredict.readers.layout import SPACES, is_header_word, plain, split, unquoted
from gopredict.readers.source import Source, as_source
from gopredict.readers.specs import checked

_REMARKS = r"(note|comment|remark|description)s?"
_KINDS = ("edges", "profiles", "attributes")


def _lines(source: Source) -> list[tuple[int, str]]:
    numbered = ((n, line) for first, chunk in source.chunks() for n, line in enumerate(chunk.split("\n"), first))
    return [
        (n, line.rstrip())
        for n, line in numbered
        if line.strip(' \t,;"') and not line.lstrip().startswith(("#", "!", "```"))
    ]


def read_names(given: Source | str | os.PathLike[str], spaces_separate: bool = True) -> list[str]:
    """Genes or terms: all the names of a single line, or else the first of each line."""
    source = as_source(given)
    separators = r"[\t;, ]" if spaces_separate else r"\t|(?<=\d{7})[;, ]"
    rows = [[unquoted(cell) for cell in re.split(separators, line) if cell.strip()] for _, line in _lines(source)]
    if len(rows) > 1 and is_header_word(rows[0][0]) and not is_header_word(rows[1][0]):
        rows = rows[1:]
    pasted = len(rows) == 1 or (spaces_separate and all(re.search(r", \S", line) for _, line in _lines(source)[:-1]))
    names = [name for row in rows for name in (row if pasted else row[:1]) if name]
    if not names:
        raise source.error("holds no names")
    return list(dict.fromkeys(names))


def read_named_numbers(given: Source | str | os.PathLike[str]) -> dict[str, float]:
    """Two columns: a name (a network, term or parameter) and its number."""
    from gopredict.readers.table import Table

    table = Table(as_source(given))
    layout = table.layout
    name = next((column for column in layout.columns if not layout.is_numeric(column)), layout.columns[0])
    numeric = [column for column in layout.columns if column != name and layout.is_numeric(column)]
    columns = table.chosen_columns() or [name, *(layout.named("weight|ia|value")[:1] or numeric)]
    if len(columns) != 2:
        raise table.source.error(f"needs a column of names and one of numbers; it has {table.describe_columns()}")
    frame = table.read("predictions", {"name": columns[0]}, {"value": columns[1]}).table
    if (bad := np.isnan(frame["value"].to_numpy(float)) | frame["name"].duplicated().to_numpy()).any():
        raise table.source.error("the name is repeated, or its value is not a number", int(frame.index[bad][0]))
    return dict(zip(frame["name"].tolist(), map(float, frame["value"].tolist())))


def read_manifest(given: Source | str | os.PathLike[str]) -> list[tuple[str, str, dict[str, str]]]:
    """The kind, path and options of each source. Paths count from the manifest's folder."""
    source = as_source(given)
    lines = _lines(source)
    start = next((at for at, (_, line) in enumerate(lines) if re.search(r"\bkind\b", line, re.I)), None)
    if start is None:
        raise source.error("a manifest needs a header with the columns `kind` and `path`, and may have options")
    separator = next((mark for mark in "\t;," if mark in lines[start][1]), SPACES)
    header = [cell.lower() for cell in split(lines[start][1], separator)]
    sources = []
    for number, line in lines[start + 1 :]:
        cells = split(line, separator)
        row = {heading: cell for heading, cell in zip(header, cells) if cell and not re.fullmatch(_REMARKS, heading)}
        kind, path = plain(row.pop("kind", "")), row.pop("path", "")
        if kind not in _KINDS or not path or any(cells[len(header) :]):
            raise source.error(
                f"a row needs a kind ({', '.join(_KINDS)}) and a path, and no cell without a heading", number
            )
        sources.append((kind, str(Path(source.path).parent / path), checked(row, f"{source.path}, line {number}")))
    return sources
