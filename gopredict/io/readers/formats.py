"""What the readers of each kind share: choosing a format, and saying how the file was read."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from gopredict.io.readers.layout import Layout
from gopredict.io.readers.options import choice, flag
from gopredict.io.readers.table import Table

log = logging.getLogger(__name__)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Format(Generic[Result]):
    """`recognise` gives the layout of a file whose content is in this format, and else None.

    With `columns=`, a file is a plain table, unless its format `takes_columns`.
    """

    name: str
    recognise: Callable[[Table], Layout | None]
    read: Callable[[Table], Result]
    takes_columns: bool = False


def guessed(table: Table) -> Layout:
    return table.layout


def read_as(table: Table, formats: Sequence[Format[Result]]) -> Result:
    """Read in the format that the source names, else the first that is recognised. The last takes the rest."""
    source = table.source
    named = choice(source, "format", {format.name: format for format in formats})
    possible = [format for format in formats if format.takes_columns or "columns" not in source.options]
    for format in [named] if named else possible:
        if layout := format.recognise(table):
            break
    else:
        if named:
            raise source.error(f"is not in the format {named.name}; its columns are {table.describe_columns()}")
        format, layout = formats[-1], table.layout
    if flag(source, "header") is False and layout.header and format.recognise is not guessed and not table.comments:
        raise source.error(f"header=no cannot hold: this is a {format.name} file, and has that format's header")
    table.layout, table.format = layout, format.name
    return format.read(table)


def finish(table: Table) -> None:
    """Say how the file was read, and refuse any option that played no part."""
    table.source.require_options_used(table.format)
    log.info("%s: read as %s", table.source.name, table.statement())


def has_suffix(table: Table, suffix: str) -> bool:
    return re.search(rf"\.{suffix}(\.(txt|gz|zip|bz2|xz|zst))*$", table.source.path, re.I) is not None


def cell_is(row: list[str], column: int, pattern: str) -> bool:
    return re.fullmatch(pattern, row[column] if column < len(row) else "", re.I) is not None
