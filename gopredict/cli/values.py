"""Types of option values."""

import os
import re
from collections.abc import Callable
from dataclasses import Field, astuple
from typing import Any, get_args, get_origin

import click
from click.shell_completion import CompletionItem

from gopredict.io.readers.specs import InputFile, split_options
from gopredict.settings import ANY


class InputPath(click.ParamType):
    """A path that may end in :key=value options. Noted at once, so that no output can overwrite it."""

    name = "file"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> InputFile:
        path, options = split_options(value)
        if path != "-" and not os.path.exists(path):
            self.fail(f"{path} does not exist", param, ctx)
        if ctx:
            ctx.meta.setdefault("inputs", []).append(path)
        return InputFile(path, param.name or "" if param else "", options)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


class Parsed(click.ParamType):
    """A value that a function reads; its ValueError becomes the expected form."""

    def __init__(self, name: str, parse: Callable[[str], Any], expected: str) -> None:
        self.name, self.parse, self.expected = name, parse, expected

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value) if isinstance(value, str) else value
        except ValueError, TypeError:
            self.fail(f"{value!r} is not {self.expected}", param, ctx)


def _shard(text: str) -> tuple[int, int]:
    number, count = map(int, text.split("/"))
    if not 1 <= number <= count:
        raise ValueError
    return number, count


def _memory(text: str) -> int:
    match = re.fullmatch(r"(\d+\.?\d*) ?([KMGT]?)(I?B)?", text.upper())
    if not match or not float(match[1]):
        raise ValueError
    # A bare number means megabytes, as it does to Slurm.
    return int(float(match[1]) * 1024 ** (1 + "KMGT".index(match[2] or "M")))


def _date(text: str) -> int:
    from datetime import date

    return int(date.fromisoformat(text).strftime("%Y%m%d"))


def type_of(spec: Field[Any]) -> click.ParamType:
    """The type of the option for a field of some settings."""
    allowed = spec.metadata.get("allowed", ANY)
    kind: Any = (*get_args(spec.type), spec.type)[0]
    if isinstance(allowed, tuple):
        return click.Choice([choice for choice in allowed if choice], case_sensitive=False)
    if get_origin(spec.type) is tuple:
        name = "N,N" if kind is int else "X,X"
        return Parsed(name, lambda text: tuple(sorted(set(map(kind, text.split(","))))), "a list of numbers")
    if allowed == ANY:
        return click.types.convert_type(kind)
    return (click.IntRange if kind is int else click.FloatRange)(*astuple(allowed))


INPUT = InputPath()
SHARD = Parsed("I/N", _shard, "I/N with I from 1 to N")
MEMORY = Parsed("size", _memory, "a size such as 500M or 8G")
DAY = Parsed("day", _date, "a date such as 2019-01-31")
DATE = Parsed(
    "date", lambda text: _date(f"{text}-12-31" if len(text) == 4 else text), "a date such as 2019-01-31, or a year"
)
POSITIVE = click.IntRange(min=1)
