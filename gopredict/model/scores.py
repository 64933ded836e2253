"""Scores of genes for terms: the whole matrix, or each term's best candidates."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from gopredict.errors import UserError
from gopredict.model.arrays import Array
from gopredict.model.bias import Bias, Labels
from gopredict.model.ranker import Learned
from gopredict.settings import SolveSettings

_BLOCK_BYTES = 16 * 2**20


class Rows(Protocol):
    """A matrix that can be sliced by rows: an array, or a dataset that is still on disk."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: Any) -> Any: ...


@dataclass(frozen=True)
class RowStream:
    """A float32 matrix that is computed as it is read, once and in order, so that it is never held whole."""

    shape: tuple[int, int]
    blocks: Iterator[Array]

    def __getitem__(self, rows: Any) -> Any:
        raise TypeError("these scores are streamed: save them, or call collected() first")


def row_blocks(rows: Rows) -> Iterator[tuple[slice, Array]]:
    step = max(1, _BLOCK_BYTES // (4 * max(1, rows.shape[1])))
    sliced = (rows[start : start + step] for start in range(0, rows.shape[0], step))
    start = 0
    for block in rows.blocks if isinstance(rows, RowStream) else sliced:
        yield slice(start, start + len(block)), block
        start += len(block)


@dataclass
class Effort:
    """What solving took. Residuals are of b - Ax, recomputed from the solution."""

    iterations: int = 0
    most_iterations: int = 0
    flops: float = 0.0
    residual_norm: float = 0.0
    largest_residual: float = 0.0

    def add(self, other: Effort) -> None:
        self.iterations += other.iterations
        self.most_iterations = max(self.most_iterations, other.most_iterations)
        self.flops += other.flops
        self.residual_norm = float(np.hypot(self.residual_norm, other.residual_norm))
        self.largest_residual = max(self.largest_residual, other.largest_residual)


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    """What all our scores carry. `note` says what a score means. `labels` are a Bias only if the scorer had one, and
    `settings` are None if it solved nothing. `reference_date` is that of the latest row of a reference behind them:
    0 with no reference, and -1 with no dates."""

    genes: list[str]
    terms: list[str]
    labels: Labels
    scorer: str = "propagation"
    note: str = ""
    settings: SolveSettings | None = None
    effort: Effort = field(default_factory=Effort)
    reference_date: int = 0
    learned: Learned | None = None

    @property
    def bias(self) -> Bias:
        if not isinstance(self.labels, Bias):
            raise UserError(f"{self.scorer} scores were not propagated from a label bias, which this needs")
        return self.labels


@dataclass(frozen=True, eq=False)
class Scores(Scored):
    """Terms x genes."""

    scores: Rows

    def collected(self) -> Scores:
        """The same with the matrix in memory."""
        whole = np.empty(self.scores.shape, np.float32)
        for rows, block in row_blocks(self.scores):
            whole[rows] = block
        return replace(self, scores=whole)


@dataclass(frozen=True, eq=False)
class BareScores:
    """Another program's matrix in our layout, which evaluate takes as well."""

    genes: list[str]
    terms: list[str]
    scores: Rows


@dataclass(frozen=True, eq=False)
class TopScores(Scored):
    """Each term's best genes that are not known to have it, best first. -1 pads short rows.

    `ties_cut` counts, for each term, the genes that were cut although they score the same as the last one kept.
    """

    top_genes: Array
    top_scores: Array
    ties_cut: Array


def best_of_rows(block: Array, count: int) -> tuple[Array, Array, Array]:
    """Each row's `count` highest columns, their values, and how many more tie with the last. -inf is never chosen."""
    count = min(count, block.shape[1])
    columns = np.full((len(block), count), -1, np.int32)
    values = np.full((len(block), count), np.nan, np.float32)
    ties_cut = np.zeros(len(block), np.int32)
    # The k-th highest of the groups' maxima is at most the k-th highest value: few entries need a second look.
    groups = min(block.shape[1], 32 * count)
    maxima = block[:, : block.shape[1] // groups * groups].reshape(len(block), -1, groups).max(axis=1)
    floors = np.partition(maxima, -count, axis=1)[:, -count]
    for row, (scores, floor) in enumerate(zip(block, floors)):
        (above,) = (scores >= floor if floor > -np.inf else scores > floor).nonzero()
        best = above[np.argsort(-scores[above], kind="stable")[:count]]
        columns[row, : len(best)], values[row, : len(best)] = best, scores[best]
        ties_cut[row] = len(above) > count and np.count_nonzero(scores[above] >= values[row, -1]) - count
    return columns, values, ties_cut
