"""A network source of any kind."""

from gopredict.compute.executor import Executor
from gopredict.model.records import Records
from gopredict.readers.attributes import read_attributes
from gopredict.readers.edges import read_edges
from gopredict.readers.options import number
from gopredict.readers.profiles import read_profiles
from gopredict.readers.source import Source

_ONLY_FOR = {"channels": "edges", "min-score": "edges", "log": "profiles", "correlation": "profiles"}


def read_network_source(kind: str, source: Source, executor: Executor | None = None) -> list[Records]:
    """`kind` is edges, profiles or attributes."""
    for key in source.options:
        if _ONLY_FOR.get(key, kind) != kind:
            raise source.error(f"the option {key} is for {_ONLY_FOR[key]}, not {kind}")
    top_k = number(source, "top-k")
    if top_k is not None and (top_k < 1 or top_k % 1):
        raise source.error("the option top-k must be a whole number of 1 or more")
    if kind == "edges":
        tables = read_edges(source, executor)
    else:
        tables = [(read_profiles if kind == "profiles" else read_attributes)(source, executor)]
    for records in tables:
        records.options["top_k"] = top_k
    return tables
