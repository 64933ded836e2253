"""Functions of TP, FP and FN at every threshold at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.model.arrays import Array, ratio

_PAIRS_AT_ONCE = 2**19
_PAIRS_WORTH_KEEPING = 2**22
Steps = tuple[Array, Array, Array, Array, Array]


@dataclass(frozen=True)
class Sweep:
    """Weighted pairs in groups (genes or terms). A pair's level is the first threshold that admits it.

    Levels rise within a group. `totals` has the weight of each group's true pairs, predicted or not.
    """

    starts: Array
    levels: Array
    terms: Array
    hits: Array
    weights: Array
    totals: Array
    thresholds: int
    normalisation: str = "cafa"

    def mean(self, function: Callable[[Array, Array, Array], Array]) -> Array:
        """The mean over groups of function(tp, fp, fn), at each threshold."""
        return self._sums(function)[0] / max(1, len(self.totals))

    @cached_property
    def _standard(self) -> Array:
        return self._sums(
            lambda tp, fp, fn: tp,
            lambda tp, fp, fn: fp,
            lambda tp, fp, fn: (tp + fp > 0).astype(float),
            lambda tp, fp, fn: ratio(tp, tp + fp),
            lambda tp, fp, fn: ratio(tp, tp + fn),
        )

    @property
    def tp(self) -> Array:
        return self._standard[0]

    @property
    def fp(self) -> Array:
        return self._standard[1]

    @property
    def fn(self) -> Array:
        return np.maximum(self.totals.sum() - self.tp, 0)

    @property
    def covered(self) -> Array:
        return self._standard[2]

    @property
    def coverage(self) -> Array:
        return self.covered / max(1, len(self.totals))

    @property
    def precision(self) -> Array:
        return ratio(self._standard[3], len(self.totals) if self.normalisation == "gt" else self.covered)

    @property
    def recall(self) -> Array:
        return self._per_gene(self._standard[4])

    @property
    def remaining_uncertainty(self) -> Array:
        return self._per_gene(self.fn)

    @property
    def misinformation(self) -> Array:
        return self._per_gene(self.fp)

    @property
    def f(self) -> Array:
        return ratio(2 * self.precision * self.recall, self.precision + self.recall)

    @property
    def s(self) -> Array:
        return np.hypot(self.remaining_uncertainty, self.misinformation)

    def at(self, level: int) -> Sweep:
        """Only that threshold, with two pairs for each group: all its right ones, and all its wrong ones."""
        admitted, count = np.flatnonzero(self.levels <= level), len(self.totals)
        places = 2 * (np.searchsorted(self.starts, admitted, "right") - 1) + self.hits[admitted]
        weights, pairs = (
            np.bincount(places, self.weights[self.terms[admitted]], 2 * count),
            np.arange(2 * count, dtype=np.int32),
        )
        return Sweep(
            2 * np.arange(count + 1), 0 * pairs, pairs, pairs % 2 == 1, weights, self.totals, 1, self.normalisation
        )

    def of_groups(self, groups: Array) -> Sweep:
        """A resample of what `at` gives."""
        return replace(self, weights=self.weights.reshape(-1, 2)[groups].ravel(), totals=self.totals[groups])

    def _per_gene(self, sums: Array) -> Array:
        return ratio(sums, self.covered if self.normalisation == "pred" else len(self.totals))

    def _sums(self, *functions: Callable[[Array, Array, Array], Array]) -> Array:
        """A group's value changes only at its own steps, so the sums follow from those changes."""
        changes = np.zeros((len(functions), self.thresholds))
        for groups, levels, tp, fp, fn in self._kept_steps or self._steps():
            for function, change in zip(functions, changes):
                _add_changes(groups, levels, np.asarray(function(tp, fp, fn), float), change)
        return np.cumsum(changes, axis=1)

    @cached_property
    def _kept_steps(self) -> list[Steps]:
        return list(self._steps()) if len(self.levels) <= _PAIRS_WORTH_KEEPING else []

    def _steps(self) -> Iterator[Steps]:
        cuts = np.searchsorted(self.starts, np.arange(0, self.starts[-1], _PAIRS_AT_ONCE))
        for first, last in pairwise(np.unique([0, *cuts, len(self.totals)]).tolist()):
            parts = self.levels, self.terms, self.hits, self.weights, self.totals[first:last]
            yield _accumulate(self.starts[first : last + 1], *parts, self.thresholds)


def levels_of(starts: Array, scores: Array, thresholds: Array) -> Array:
    """For scores that fall within each group, and falling thresholds."""
    levels = np.empty(len(scores), np.int32)
    _find_levels(starts, scores, thresholds.astype(float), levels)
    return levels


@kernel
def _find_levels(starts: Array, scores: Array, thresholds: Array, levels: Array) -> None:
    count = len(thresholds)
    for group in range(len(starts) - 1):
        level = 0
        for at in range(starts[group], starts[group + 1]):
            # The next level is usually near, so gallop from the last one.
            step = 1
            while level + step <= count and thresholds[level + step - 1] > scores[at]:
                level, step = level + step, 2 * step
            while step > 1:
                step >>= 1
                if level + step <= count and thresholds[level + step - 1] > scores[at]:
                    level += step
            levels[at] = level


@kernel
def _accumulate(
    starts: Array, levels: Array, terms: Array, hits: Array, weights: Array, totals: Array, count: int
) -> Steps:
    size = starts[-1] - starts[0] + len(totals)
    groups, steps = np.empty(size, np.int32), np.empty(size, np.int32)
    tp, fp, fn = np.empty(size), np.empty(size), np.empty(size)
    last = -1
    for group in range(len(totals)):
        last += 1
        groups[last], steps[last], tp[last], fp[last], fn[last] = group, 0, 0.0, 0.0, totals[group]
        right = wrong = 0.0
        for at in range(starts[group], starts[group + 1]):
            if levels[at] >= count:
                break
            last += levels[at] != steps[last]
            right += weights[terms[at]] * hits[at]
            wrong += weights[terms[at]] * (not hits[at])
            groups[last], steps[last], tp[last], fp[last] = group, levels[at], right, wrong
            fn[last] = max(totals[group] - right, 0.0)
    last += 1
    return groups[:last], steps[:last], tp[:last], fp[:last], fn[:last]


@kernel
def _add_changes(groups: Array, levels: Array, values: Array, changes: Array) -> None:
    for step in range(len(values)):
        same = step > 0 and groups[step] == groups[step - 1]
        changes[levels[step]] += values[step] - (values[step - 1] if same else 0.0)
