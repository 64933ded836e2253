"""Types of option values."""

import math
import os
import re
from collections.abc import Callable
from typing import Any

import click
from click.shell_completion import CompletionItem

from gopredict.readers.specs import split_options


class InputPath(click.ParamType):
    """A path that may end in :key=value options. Noted at once, so that no output can overwrite it."""

    name = "file"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        path = split_options(value)[0]
        if path != "-" and not os.path.exists(path):
            self.fail(f"{path} does not exist", param, ctx)
        if ctx:
            ctx.meta.setdefault("inputs", []).append(path)
        return value

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


class Parsed(click.ParamType):
    """A value that a function reads; its ValueError becomes the expected form."""

    def __init__(self, name: str, parse: Callable[[str], Any], expected: str) -> None:
        self.name, self.parse, self.expected = name, parse, expected

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value) if isinstance(value, str) else value
        except (ValueError, TypeError):
            self.fail(f"{value!r} is not {self.expected}", param, ctx)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _shard(text: str) -> tuple[int, int]:
    number, count = map(int, text.split("/"))
    _require(1 <= number <= count)
    return number, count


def _memory(text: str) -> int:
    match = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]?)(I?B)?", text.upper())
    if not match or not float(match[1]):
        raise ValueError
    # A bare number means megabytes, as it does to Slurm.
    return int(float(match[1]) * 1024 ** (1 + "KMGT".index(match[2] or "M")))


def _date(text: str) -> int:
    from datetime import date

    return int(date.fromisoformat(f"{text}-12-31" if len(text) == 4 else text).strftime("%Y%m%d"))


def _numbers(kind: type, least: float, most: float = math.inf) -> Callable[[str], tuple[Any, ...]]:
    def parse(text: str) -> tuple[Any, ...]:
        values = sorted({kind(item) for item in text.split(",")})
        _require(all(least <= value <= most and math.isfinite(value) for value in values))
        return tuple(values)

    return parse


INPUT = InputPath()
SHARD = Parsed("I/N", _shard, "I/N with I from 1 to N")
MEMORY = Parsed("size", _memory, "a size such as 500M or 8G")
DATE = Parsed("date", _date, "a date such as 2019-01-31, or a year")
CUTOFFS = Parsed("N,N", _numbers(int, 1), "a list of positive whole numbers such as 10,100")
AMOUNTS = Parsed("X,X", _numbers(float, 0), "a list of numbers of 0 or more")
NUMBERS = Parsed("X,X", _numbers(float, -math.inf), "a list of numbers")
SHARES = Parsed("X,X", _numbers(float, 0, 1), "a list of numbers from 0 to 1")
POSITIVE = click.IntRange(min=1)
SHARE = click.FloatRange(0, 1)
