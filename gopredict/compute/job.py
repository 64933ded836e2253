"""A stage as independent work units, which run whole or in shards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from gopredict.compute.executor import Executor


class Assembler(Protocol):
    """The small part of a job that turns all its units' results into the stage's value. Shards store it."""

    def assemble(self, results: Iterator[Any]) -> Any: ...


@dataclass(frozen=True)
class Job:
    """A `wide` job's units use all the threads themselves."""

    label: str
    work: Callable[[Any], Any]
    units: Sequence[Any]
    assembler: Any
    unit_bytes: int = 0
    wide: bool = False

    def results(self, executor: Executor | None = None, shard: int = 1, shards: int = 1) -> Iterator[Any]:
        """Shard I of N takes every Nth unit from the Ith, which spreads slow stretches evenly."""
        units, executor = self.units[shard - 1 :: shards], executor or Executor()
        if self.wide:
            return executor.in_turn(self.work, units, self.label)
        return executor.map(self.work, units, self.label, self.unit_bytes)

    def run(self, executor: Executor | None = None) -> Any:
        return self.assembler.assemble(self.results(executor))


def interleave(shards: Sequence[Iterator[Any]]) -> Iterator[Any]:
    """The results of all shards, back in the order of the units."""
    while True:
        for shard in shards:
            try:
                yield next(shard)
            except StopIteration:
                return
