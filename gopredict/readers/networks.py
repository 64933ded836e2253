"""A network source of any kind."""

from gopredict.compute.executor import Executor
from gopredict.model.records import Records
from gopredict.readers.attributes import read_attributes
from gopredict.readers.edges import read_edges
from gopredict.readers.profiles import read_profiles
from gopredict.readers.source import Source


def read_network_source(kind: str, source: Source, executor: Executor | None = None) -> list[Records]:
    """`kind` is edges, profiles or attributes."""
    if kind == "edges":
        return read_edges(source, executor)
    return [(read_profiles if kind == "profiles" else read_attributes)(source, executor)]
