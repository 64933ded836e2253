"""The values of a source's options, checked."""

import re
from collections.abc import Mapping

from gopredict.errors import examples
from gopredict.io.readers.cells import plain
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.source import Source

_ONLY_FOR = {"channels": "edges", "min-score": "edges"} | dict.fromkeys(("log", "normalise", "correlation"), "profiles")


def choice[Value](source: Source, key: str, values: Mapping[str, Value]) -> Value | None:
    given = source.option(key)
    if given is not None and given.lower() not in values:
        raise source.error(f"the option {key}={given} must be one of {', '.join(values)}")
    return None if given is None else values[given.lower()]


def flag(source: Source, key: str) -> bool | None:
    return choice(source, key, {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False})


def number(source: Source, key: str) -> float | None:
    given = source.option(key)
    # A manifest that a spreadsheet saved may have a decimal comma. 1,250 could mean two things, and stays an error.
    given = given and re.sub(r"^(-?0|-?\d+(?!,\d{3}$)),(\d+)$", r"\1.\2", given)
    if given is not None and not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE]-?\d\d?)?", given):
        raise source.error(f"the option {key}={given} must be a number")
    return None if given is None else float(given)


def network_options(source: Source, kind: str) -> dict[str, float | None]:
    """The options that every kind of network source hands on. Those for another kind are refused before any reading."""
    for key in source.options:
        if _ONLY_FOR.get(key, kind) != kind:
            raise source.error(f"the option {key} is for {_ONLY_FOR[key]}, not {kind}")
    top_k = number(source, "top-k")
    if top_k is not None and (top_k < 1 or top_k % 1):
        raise source.error("the option top-k must be a whole number of 1 or more")
    return {"top_k": top_k}


def listed(source: Source, key: str) -> list[str]:
    return [item.strip().lower() for item in (source.option(key) or "").split(",") if item.strip()]


def chosen_columns(source: Source, layout: Layout) -> list[int]:
    """The columns named or numbered (from 1) in the source's `columns` option."""
    chosen = []
    headed: dict[str, list[int]] = {}
    for column in range(layout.width) if "columns" in source.options else ():
        headed.setdefault(layout.plain_headings[column], []).append(column)
    for item in filter(None, (source.option("columns") or "").split(",")):
        found = [int(item) - 1] if item.isdecimal() else headed.get(plain(item) or "-", [])
        if len(found) != 1 or not 0 <= found[0] < layout.width:
            raise source.error(f"has no single column {item!r}; it has {describe_columns(layout)}")
        chosen += found
    if len(set(chosen)) < len(chosen):
        raise source.error("the option `columns` names a column twice")
    return chosen


def describe_columns(layout: Layout) -> str:
    return examples((f"{c + 1} ({layout.heading(c) or layout.cells(c)[0]})" for c in layout.columns), 12)
