"""What the readers of each kind share: choosing a format, and saying how the file was read."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gopredict.errors import examples
from gopredict.io.readers.cells import SEPARATORS
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.options import choice, flag
from gopredict.io.readers.table import Table
from gopredict.model.namespaces import NAMESPACES, database_named
from gopredict.model.records import Records

log = logging.getLogger(__name__)
_FREE_FORM = ("table", "matrix", "pairs")
_ROLE_WORDS = {"a": "first gene", "b": "second gene", "object_id": "id", "group": "key"}


@dataclass(frozen=True)
class Format[Result]:
    """`recognise` gives the layout of a file whose content is in this format, and else None.

    With `columns=`, a file is a plain table, unless its format `takes_columns`.
    """

    name: str
    recognise: Callable[[Table], Layout | None]
    read: Callable[[Table], Result]
    takes_columns: bool = False


def guessed(table: Table) -> Layout:
    return table.layout


def read_as[Result](table: Table, formats: Sequence[Format[Result]]) -> Result:
    """Read in the format that the source names, else the first that is recognised. The last takes the rest."""
    source = table.source
    named = choice(source, "format", {format.name: format for format in formats})
    possible = [format for format in formats[:-1] if format.takes_columns or "columns" not in source.options]
    for format in [named] if named else [*possible, formats[-1]]:
        if layout := format.recognise(table):
            break
    else:
        raise source.error(f"is not in the format {format.name}; its columns are {table.describe_columns()}")
    if flag(source, "header") is False and layout.header and format.recognise is not guessed and not table.comments:
        raise source.error(f"header=no cannot hold: this is a {format.name} file, and has that format's header")
    table.layout, table.format = layout, format.name
    return format.read(table)


def finish(table: Table) -> None:
    """Say how the file was read, and refuse any option that played no part."""
    table.source.require_options_used(table.format)
    log.info("%s: read as %s", table.source.name, statement(table))


def statement(table: Table) -> str:
    """The format and, where it was guessed, the layout and the part that each column played."""
    if table.format not in _FREE_FORM:
        return "; ".join([table.format, *table.remarks])
    layout, separator = (
        table.layout,
        next(name for name, mark in SEPARATORS.items() if mark == table.layout.separator),
    )

    def described(role: str, columns: list[int]) -> str:
        named = (
            f"{column + 1}" + (f" ({layout.heading(column)})" if layout.heading(column) else "") for column in columns
        )
        return f"{_ROLE_WORDS.get(role, role)} in column{'s' * (len(columns) > 1)} {examples(named, 3)}"

    parts = [described(role, columns) for role, columns in table.roles.items()]
    shape = f"a {separator}-separated table with {'a' if layout.header else 'no'} header"
    return "; ".join([f"{shape}: {', '.join(parts)}", *table.remarks])


def note_namespace(table: Table, records: Records, column: str, usual: str = "") -> None:
    """What the file's bare numbers are: as the option says, or else its format, or else the column's heading."""
    headed = "".join(database_named(table.layout.heading(at)) for at in table.roles.get(column, [])[:1])
    stated = choice(table.source, "namespace", NAMESPACES) or records.options.get("namespace")
    records.options["namespace"] = stated or headed or usual


def is_named(table: Table, format: str) -> bool:
    """Whether the option `format` asks for it."""
    return table.source.options.get("format", "").lower() == format


def has_suffix(table: Table, suffix: str) -> bool:
    return re.search(rf"\.{suffix}(\.(txt|gz|zip|bz2|xz|zst))*$", table.source.path, re.I) is not None


def cell_is(row: list[str], column: int, pattern: str) -> bool:
    return re.fullmatch(pattern, row[column] if column < len(row) else "", re.I) is not None
