"""Work units on a Dask cluster."""

import pickle
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from gopredict.compute.executor import Executor, Submit
from gopredict.errors import UserError

_SECONDS_TO_CONNECT = 30
_SECONDS_FOR_A_WORKER = 600


@dataclass
class DaskExecutor(Executor):
    address: str = ""

    @property
    def unit_threads(self) -> int:
        return 1

    def in_turn(self, work: Callable[[Any], Any], units: Iterable[Any], label: str = "") -> Iterator[Any]:
        return self.map(work, units, label)

    @contextmanager
    def _workers(self, work: Callable[[Any], Any], unit_bytes: int) -> Iterator[tuple[Submit, int]]:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise UserError("`scheduler=` needs Dask: install gopredict with its `dask` extra") from None
        try:
            client = Client(self.address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler with a worker answers at {self.address}: {error}") from None
        with client, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            # A task rather than scattered data: Dask can then make it again when its holder dies.
            shared = client.submit(pickle.loads, pickle.dumps(work), key=f"inputs-{uuid.uuid4().hex}")
            client.replicate([shared])
            try:
                yield (
                    lambda unit: client.submit(_run, shared, unit, pure=False),
                    4 * sum(client.nthreads().values()),
                )
            except KilledWorker as error:
                raise UserError(f"Dask workers keep dying on one unit; give them more memory: {error}") from None


def _run(work: Callable[[Any], Any], unit: Any) -> Any:
    threadpool_limits(1, user_api="blas")
    return work(unit)
