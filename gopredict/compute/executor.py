"""The one place that turns work units into threads or remote tasks."""

import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from operator import length_hint
from pkgutil import resolve_name
from typing import Any

from threadpoolctl import ThreadpoolController

from gopredict.compute.budget import granted_memory, granted_threads, require_memory
from gopredict.settings import POSITIVE

log = logging.getLogger(__name__)
Submit = Callable[[Any], Any]
_SECONDS_BETWEEN_LOG_LINES = 30


@dataclass
class Executor:
    """Runs work units on threads. Each unit has one thread, BLAS included, so the count changes no result.

    Args:
        threads: By default, the CPUs that the job was granted.
        memory: The budget in bytes; by default, what the job was granted.
    """

    threads: int = field(default_factory=granted_threads)
    memory: int = field(default_factory=granted_memory)

    def __post_init__(self) -> None:
        POSITIVE.require(self.threads, "threads")
        POSITIVE.require(self.memory, "memory", float)

    @property
    def local(self) -> Executor:
        """The same budget on this machine, for work that is too short to send anywhere."""
        return Executor(self.threads, self.memory)

    @property
    def unit_threads(self) -> int:
        """For a unit of `in_turn`."""
        return self.threads

    def in_turn[Result](self, work: Callable[[Any], Result], units: Iterable[Any], label: str = "") -> Iterator[Result]:
        """For units that have threads of their own. They run in the caller's thread, where a signal can stop them."""
        return with_progress(map(work, units), length_hint(units), label)

    def map[Result](
        self, work: Callable[[Any], Result], units: Iterable[Any], label: str = "", unit_bytes: int = 0
    ) -> Iterator[Result]:
        """Results in the order of the units. Only a few are ahead of the consumer, which bounds memory."""
        require_memory(unit_bytes, self.memory // 2, f"one unit of {label or 'work'}")
        return with_progress(self._in_order(work, units, unit_bytes), length_hint(units), label)

    def _in_order[Result](
        self, work: Callable[[Any], Result], units: Iterable[Any], unit_bytes: int
    ) -> Iterator[Result]:
        with self._workers(work, unit_bytes) as (submit, ahead):
            pending: deque[Any] = deque()
            try:
                for unit in units:
                    pending.append(submit(unit))
                    if len(pending) > ahead:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                for future in pending:
                    future.cancel()

    @contextmanager
    def _workers(self, work: Callable[[Any], Any], unit_bytes: int) -> Iterator[tuple[Submit, int]]:
        # Half of the budget is left for the inputs that the units share.
        threads = max(1, min(self.threads, self.memory // 2 // max(1, unit_bytes)))
        pool = ThreadPoolExecutor(threads)
        try:
            with _libraries(len(sys.modules)).limit(limits=1, user_api="blas"):
                yield lambda unit: pool.submit(work, unit), threads + 2
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@lru_cache(1)
def _libraries(imported: int) -> ThreadpoolController:
    """Finding them takes longer than many a small job, and only an import can bring a new one."""
    return ThreadpoolController()


def executor_for(threads: int | None, memory: int | None, scheduler: str | None) -> Executor:
    """What is not given is what the job was granted. With the address of a Dask scheduler, its workers do the work."""
    budget = threads or granted_threads(), memory or granted_memory()
    return resolve_name("gopredict.compute.remote:DaskExecutor")(*budget, scheduler) if scheduler else Executor(*budget)


def with_progress[Result](results: Iterator[Result], total: int, label: str, unit: str = "units") -> Iterator[Result]:
    if label and log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from tqdm import tqdm

        yield from tqdm(results, desc=label, total=total, delay=0.5, leave=False, unit=f" {unit}")
        return
    last_line = time.monotonic()
    for done, result in enumerate(results, 1):
        if label and time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            log.info("%s: %d of %d %s", label, done, total, unit)
            last_line = time.monotonic()
        yield result
