"""The values of a source's options, checked."""

import re
from collections.abc import Mapping
from typing import TypeVar

from gopredict.readers.source import Source

Value = TypeVar("Value")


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


def listed(source: Source, key: str) -> list[str]:
    return [item.strip().lower() for item in source.options.get(key, "").split(",") if item.strip()]
