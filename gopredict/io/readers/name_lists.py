"""Lists of genes or terms, as people type, paste and export them."""

import logging
import re

from gopredict.compute.executor import Executor
from gopredict.io.readers.cells import PLACEHOLDERS, SPACES, Row, is_number, plain, split
from gopredict.io.readers.guess import GENE_HEADING, is_heading
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.limits import NAMES
from gopredict.io.readers.options import choice, chosen_columns, flag
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.model.namespaces import NAMESPACES, NEVER_GUESSED, database_named, qualified

log = logging.getLogger(__name__)
_TERM_ID = re.compile(r"\b[A-Za-z]+:\d{4,}\b")


def data_lines(source: Source) -> list[tuple[int, str]]:
    numbered = ((n, line) for first, chunk in source.chunks() for n, line in enumerate(chunk.split("\n"), first))
    return [
        (n, line.rstrip(" "))
        for n, line in numbered
        if line.strip(' \t,;"') and not line.lstrip().startswith(("#", "!", "```"))
    ]


def read_names(given: Readable, spaces_separate: bool = True, executor: Executor | None = None) -> list[str]:
    """Genes or terms: one a line, several a line, or a table's column.

    Args:
        given: A path or a `Source`.
        spaces_separate: False for terms, whose names hold spaces and commas.
        executor: Threads and memory.
    """
    source = as_source(given)
    source.require_within(NAMES, executor)
    lines = [line for _, line in data_lines(source)]
    names = (_genes if spaces_separate else _terms)(source, lines) if lines else []
    if not names:
        raise source.error("holds no names")
    source.require_options_used("a list")
    return list(dict.fromkeys(names))


def _terms(source: Source, lines: list[str]) -> list[str]:
    rows = [split(line, "\t") for line in lines]
    rows = rows[len(rows) > 1 and is_heading(rows[0][0]) and not is_heading(rows[1][0]) :]
    if len(rows) == 1 and not _TERM_ID.search(lines[-1]):
        return list(filter(None, rows[0]))
    found = [_TERM_ID.findall(" ".join(row)) for row in rows]
    is_table = all(found[1:]) and any(found) and (re.search("[\t,;]", lines[0]) or len(rows) < len(lines))
    return [name for row, ids in zip(rows, found) for name in ids or ([] if is_table else row[:1]) if name]


def _genes(source: Source, lines: list[str]) -> list[str]:
    separator = next((mark for mark in "\t;," if any(mark in line for line in lines[:2] + lines[-2:])), SPACES)
    if separator in ";," and len(lines) > 2 and 2 * sum(separator in line for line in lines) < len(lines):
        separator = SPACES  # ADE5,7 among other names
    # R prints a vector with the place of each line's first element.
    rows = [split(re.sub(r"^\s*\[\d+\] ", "", line), separator) for line in lines]
    said = flag(source, "header")
    headed = (at for at, row in enumerate(rows[:-1][:5]) if _is_header(row, rows[at + 1]))
    at = 0 if said else None if said is False else next(headed, None)
    header, rows = (None, rows) if at is None else (rows[at], rows[at + 1 :])
    if not rows:
        return []
    if header and len(header) == len(rows[0]) - 1 and rows[0][0].isdecimal():
        header = ["", *header]
    layout = Layout(separator, header, rows[:400], 1)
    columns = chosen_columns(source, layout) or _gene_columns(source, layout)
    if layout.width > 1 and len(rows) > 1:
        log.info("%s: read as a list, with genes in column %s", source.name, ", ".join(str(c + 1) for c in columns[:9]))
    last = max(columns) + 1 if len(columns) < 2 else None
    cells = [cell for row in rows for place, cell in enumerate(row[:last]) if place in columns or place >= layout.width]
    names = [
        name for cell in cells for name in re.split(r"\s+|[,;](?=\s|[A-Za-z]|$)", cell) if name not in PLACEHOLDERS
    ]
    if nameless := sum(cell in PLACEHOLDERS for cell in cells if cell):
        log.warning("%s: left out %d rows whose gene is a placeholder, such as NA", source.name, nameless)
    database = choice(source, "namespace", NAMESPACES) or database_named(layout.heading(columns[0]))
    stated = "namespace" in source.options or database in NEVER_GUESSED
    return [qualified(database, name) for name in names] if stated else names


def _is_header(row: Row, below: Row) -> bool:
    first = next(filter(None, row), "")
    over_numbers = any(is_number(under) and not is_number(cell) for cell, under in zip(row[1:], below[1:]))
    if not row[0] and below[0]:
        return True
    worded = is_heading(first) or (len(row) == len(below) > 1 and any(map(is_heading, row)) and " " not in row[0])
    return (
        (worded and not any(map(is_heading, below[:2]))) or (over_numbers and len(row) == len(below)) or (row == ["0"])
    )


def _gene_columns(source: Source, layout: Layout) -> list[int]:
    """A table's one column of genes, or all the columns of a list that is wrapped over its lines."""
    columns = layout.columns
    names = [column for column in columns if not layout.is_numeric(column)] or columns
    if len(layout.sample) == 1 and not layout.header:
        return columns
    if layout.header:
        headed = [column for column in columns if re.fullmatch(GENE_HEADING, plain(layout.heading(column)))]
        known = [column for column in names if source.known.count(layout.cells(column))] if len(names) > 1 else []
        return (sorted(headed, key=layout.is_numeric) or known or [columns[0] if columns[0] == 0 else names[0]])[:1]

    def looks(column: int) -> tuple[bool, ...]:
        cells = layout.cells(column)
        repeats = 4 * len(set(cells)) < 3 * len(cells)
        return repeats, layout.matches(column, "(?-i:[a-z]+)|.* .*"), layout.matches(column, r"-?\d*[.,]\d+(e.*)?")

    alike = all(looks(column) == looks(names[0]) for column in names) and names == columns
    return columns if alike and not any(looks(names[0])[::2]) else names[:1]
