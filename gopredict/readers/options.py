"""Options of one source, written FILE:key=value or as the columns of a manifest."""

import re
from collections.abc import Mapping
from typing import TypeVar

from gopredict.errors import UserError
from gopredict.readers.source import Source

Value = TypeVar("Value")

OPTIONS = {
    "name": "the network's name",
    "format": "the format, where it is not recognised",
    "columns": "columns by name or number: gene,gene[,weight]; gene[,sample...]; gene,feature; gene,term",
    "header": "yes or no",
    "separator": "tab, comma, semicolon, space or pipe",
    "decimal": "comma or point",
    "member": "part of the name of the file to read in a zip archive",
    "taxon": "NCBI taxon ids to keep",
    "channels": "STRING channels, BioGRID types (physical, genetic), or all",
    "min-score": "the lowest edge weight to keep",
    "log": "yes, for log2(1 + x) of a profile matrix",
    "correlation": "pearson or spearman",
    "top-k": "neighbours to keep for each gene",
}
_TRAILING_OPTION = re.compile(r"(.+):([a-z_-]+)=([^=/]*)", re.S)


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """'ppi.tsv:name=y2h:columns=2,3' as a path and its options."""
    options: dict[str, str] = {}
    while match := _TRAILING_OPTION.fullmatch(text):
        text, options = match[1], {match[2]: match[3]} | options
    return text, checked(options, text)


def checked(options: Mapping[str, str], where: str) -> dict[str, str]:
    spelled = {key.strip().lower().replace("_", "-"): value for key, value in options.items()}
    if unknown := sorted(spelled.keys() - OPTIONS.keys()):
        raise UserError(f"{where}: unknown option {unknown[0]!r}; there are {', '.join(OPTIONS)}")
    return spelled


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
