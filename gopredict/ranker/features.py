"""What the ranker knows about each gene-term pair, as genes x terms panels, gathered from the providers.

Only pairs that are not known are ever ranked, so a gene's own labels cannot give a pair's answer away.
"""

import threading
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import column_norms
from gopredict.model.arrays import Array
from gopredict.ranker.providers.annotations import (
    Attention,
    CoAnnotation,
    Context,
    Domains,
    ElectronicAnnotation,
    PooledCoAnnotation,
)
from gopredict.ranker.providers.embeddings import Embeddings
from gopredict.ranker.providers.homology import Homologues, Paralogues
from gopredict.ranker.providers.networks import NetworkSupport
from gopredict.ranker.providers.provider import Provider
from gopredict.ranker.providers.text import Description
from gopredict.ranker.side import Block, TrainingSide

PROVIDERS: list[type[Provider]] = [
    *(Context, NetworkSupport, CoAnnotation, Attention, PooledCoAnnotation, ElectronicAnnotation, Domains),
    *(Homologues, Paralogues, Description, Embeddings),
]
BYTES_PER_GENE = 16_000
# What a feature is in a genome that lacks its evidence.
ABSENT = -1.0
_THREAD = threading.local()


@dataclass(frozen=True)
class Column:
    """A feature is its `values` times a `scale` for each term. `kind` is empty for context."""

    values: Array
    scale: Array | None
    kind: str


def _room(shape: tuple[int, ...]) -> Iterator[Array]:
    """Panels that the thread has used before. To get fresh ones from the system takes a third of a block's time."""
    if getattr(_THREAD, "shape", None) != shape:
        _THREAD.shape, _THREAD.panels = shape, []
    yield from list(_THREAD.panels)
    while True:
        _THREAD.panels.append(np.empty(shape, np.float32))
        yield _THREAD.panels[-1]


class Panels:
    """One block's features, by name. They last until the same thread makes the next."""

    def __init__(self, block: Block, providers: Sequence[Provider]) -> None:
        self.block, self.columns = block, {}
        (genes, terms), room = block.positives, _room(block.known.shape)
        for provider in providers:
            for feature in provider.features(block):
                values = np.atleast_2d(feature.values).astype(np.float32, copy=False)
                kind = provider.kind if values.shape == block.known.shape else ""
                if kind:
                    np.copyto(values := next(room), feature.values)
                self.columns[feature.name] = Column(values, None, kind)
                if feature.scaled:
                    held, values[genes, terms] = values[genes, terms], 0
                    scale = 1 / np.maximum(column_norms(values), np.float32(1e-12))
                    values[genes, terms] = held
                    self.columns[f"{feature.name}, scaled"] = Column(values, scale, kind)

    def of_all_pairs(self, names: Sequence[str]) -> Array:
        """Features x genes x WIDTH."""
        if getattr(_THREAD, "stack", np.empty(0)).shape != (shape := (len(names), *self.block.known.shape)):
            _THREAD.stack = np.empty(shape, np.float32)
        stack = _THREAD.stack
        for out, name in zip(stack, names):
            column = self.columns.get(name)
            if column and column.scale is not None:
                np.multiply(column.values, column.scale, out=out)
            else:
                out[:] = column.values if column else ABSENT
        return stack

    def of_pairs(self, names: Sequence[str], genes: Array, terms: Array) -> Array:
        """Features x pairs."""
        stack = np.full((len(names), len(genes)), ABSENT, np.float32)
        places = {self.block.known.shape: genes * WIDTH + terms, (1, WIDTH): terms, (1, 1): 0 * terms}
        for out, name in zip(stack, names):
            if column := self.columns.get(name):
                column.values.take(places.get(column.values.shape, genes), out=out, mode="clip")
                if column.scale is not None:
                    out *= column.scale[terms]
        return stack


class Features:
    """The providers of one training side, for some of its aspect's terms."""

    def __init__(self, side: TrainingSide, terms: Array, executor: Executor) -> None:
        self.side, self.terms, self.bias = side, terms, side.bias(terms)
        kinds = [kind for kind in PROVIDERS if kind.applies(side)]
        self.providers = list(executor.local.map(lambda kind: kind(side), kinds))

    def for_terms(self, terms: Array) -> Features:
        other = copy(self)
        other.terms, other.bias = terms, self.side.bias(terms)
        return other

    def of_block(self, block: slice) -> Panels:
        return Panels(Block(self.side, self.bias, self.terms, block), self.providers)
