"""The values of a source's options, checked."""

import re
from collections.abc import Mapping
from typing import TypeVar

from gopredict.io.readers.source import Source

Value = TypeVar("Value")
_ONLY_FOR = {"channels": "edges", "min-score": "edges", "log": "profiles", "correlation": "profiles"}


def choice(source: Source, key: str, values: Mapping[str, Value]) -> Value | None:
    given = source.options.get(key)
    if given is not None and given.lower() not in values:
        raise source.error(f"the option {key}={given} must be one of {', '.join(values)}")
    return None if given is None else values[given.lower()]


def flag(source: Source, key: str) -> bool | None:
    return choice(source, key, {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False})


def number(source: Source, key: str) -> float | None:
    given = source.options.get(key)
    if given is not None and not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE]-?\d\d?)?", given):
        raise source.error(f"the option {key}={given} must be a number")
    return None if given is None else float(given)


def network_options(source: Source, kind: str) -> dict[str, float | None]:
    """The options that every kind of network source hands on. Those for another kind are refused."""
    for key in source.options:
        if _ONLY_FOR.get(key, kind) != kind:
            raise source.error(f"the option {key} is for {_ONLY_FOR[key]}, not {kind}")
    top_k = number(source, "top-k")
    if top_k is not None and (top_k < 1 or top_k % 1):
        raise source.error("the option top-k must be a whole number of 1 or more")
    return {"top_k": top_k}


def listed(source: Source, key: str) -> list[str]:
    return [item.strip().lower() for item in source.options.get(key, "").split(",") if item.strip()]
