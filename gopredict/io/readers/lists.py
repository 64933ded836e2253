"""Small inputs: tables of named numbers, and manifests of sources."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.io.readers.cells import SPACES, plain, split
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.limits import MANIFEST, NAMED_NUMBERS
from gopredict.io.readers.name_lists import data_lines
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.io.readers.specs import InputFile, checked

MANIFEST_NAME = "manifest.tsv"
_REMARKS = r"(note|comment|remark|description)s?|address|release|licen[cs]e|fetched"
_OWN_HEADER = re.compile(r"(?:network|term|parameter)([\t;,])(?:network\1)?(?:weight|ia|value)")


def read_named_numbers(given: Readable, executor: Executor | None = None) -> dict[str, float]:
    """Two columns: a name (a network, term or parameter) and its number.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.
    """
    return dict(_numbered_rows(as_source(given), executor, by_term=False))


def read_weights(given: Readable, executor: Executor | None = None) -> dict[str, float] | dict[str, dict[str, float]]:
    """{network: weight} or, from the columns `term`, `network` and `weight`, {term: {network: weight}}.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.
    """
    rows = _numbered_rows(as_source(given), executor, by_term=True)
    if len(rows[0]) == 2:
        return dict(rows)
    weights: dict[str, dict[str, float]] = {}
    for term, network, weight in rows:
        weights.setdefault(term, {})[network] = weight
    return weights


def _numbered_rows(source: Source, executor: Executor | None, by_term: bool) -> list[Any]:
    """Rows of a name and a number. With `by_term`, a term may come first."""
    from gopredict.io.readers.table import Table

    source.require_within(NAMED_NUMBERS, executor)
    table = Table(source, executor)
    layout, (number, top) = table.layout, table.first_lines[0]
    if not source.options.keys() & {"columns", "header", "separator"} and (own := _OWN_HEADER.fullmatch(top)):
        # Under a header that we write, nothing is guessed: a network may be called 7, or `network`.
        header = top.split(own[1])
        table.layout = Layout(own[1], None, [header], number + 1)
        columns = list(range(len(header)))
    else:
        name = next((column for column in layout.columns if not layout.is_numeric(column)), layout.columns[0])
        names = layout.named("term")[:1] + layout.named("network")[:1]
        names = names if len(names) == 2 and by_term else [name]
        numeric = [column for column in layout.columns if column not in names and layout.is_numeric(column)]
        values = layout.named("weight|ia|value")[:1] or numeric
        columns = table.chosen_columns() or (names + values if len(values) == 1 else [])
    if len(columns) not in (2, 2 + by_term):
        raise source.error(f"needs a column of names and one of numbers; it has {table.describe_columns()}")
    keys = {str(column): column for column in columns[:-1]}
    records = table.read("predictions", keys, {"value": columns[-1]})
    for reason, lines in records.dropped.items():
        if reason.startswith("malformed"):
            raise source.error(reason, int(lines[0]))
    source.require_options_used("named numbers")
    frame = records.table
    numbers = frame["value"].to_numpy(float)
    if (bad := np.isnan(numbers) | frame.duplicated(list(keys)).to_numpy()).any():
        raise source.error("the name is repeated, or its value is not a number", int(frame.index[bad][0]))
    return list(zip(*(frame[key].tolist() for key in keys), numbers.tolist()))


def read_manifest(given: Readable, kinds: Sequence[str], executor: Executor | None = None) -> list[InputFile]:
    """Each source, with its kind as its role. Paths count from the manifest's folder."""
    source = as_source(given)
    source.require_within(MANIFEST, executor)
    lines = data_lines(source)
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
        sha256 = row.pop("sha256", "").lower()
        if kind not in kinds or not path or any(cells[len(header) :]):
            raise source.error(
                f"a row needs a kind ({', '.join(kinds)}) and a path, and no cell without a heading", number
            )
        sources.append(
            InputFile(str(Path(source.path).parent / path), kind, checked(row, f"{source.path}, line {number}"), sha256)
        )
    source.require_options_used("a manifest")
    return sources
