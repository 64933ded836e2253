"""Where the positives rank, in many groups at once, and the metrics that follow from that.

Ties never follow the order of the items, so a constant predictor scores chance.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.model.arrays import Array, ratio, starts_of


@dataclass(frozen=True)
class Ranking:
    """One entry for each positive, by group and then from the best down. `items` and `positives` are per group.

    `above` and `tied` count the items that score higher and the same, itself included; `hits_above` and
    `hits_tied` count the positives among those. `scored` is False for a positive that has no score.
    """

    above: Array
    tied: Array
    hits_above: Array
    hits_tied: Array
    scored: Array
    items: Array
    positives: Array

    @classmethod
    def of(cls, groups: Array, scores: Array, hits: Array, items: Array, positives: Array) -> Ranking:
        """From the scored items, best first within each group. `hits` masks the positives, and group -1 is left out.

        The items and positives that are not listed have no score, and tie below all others.
        """
        counts, scored = np.empty((4, positives.sum()), np.int64), np.ones(positives.sum(), bool)
        _count(groups, scores, hits, starts_of(positives), items.astype(np.int64), counts, scored)
        return cls(counts[0], counts[1], counts[2], counts[3], scored, items, positives)

    @classmethod
    def joined(cls, parts: list[Ranking]) -> Ranking:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def reordered(self, groups: Array) -> Ranking:
        entries = np.argsort(np.argsort(groups)[self.group], kind="stable")
        per_positive = (part[entries] for part in (self.above, self.tied, self.hits_above, self.hits_tied, self.scored))
        return Ranking(*per_positive, self.items[groups], self.positives[groups])  # type: ignore[call-arg]

    @cached_property
    def group(self) -> Array:
        return np.repeat(np.arange(len(self.items)), self.positives)

    @cached_property
    def precisions(self) -> Array:
        """At the end of each positive's tied block."""
        return (self.hits_above + self.hits_tied) / (self.above + self.tied)

    @cached_property
    def _firsts(self) -> Array:
        """Of the groups that have a positive."""
        return starts_of(self.positives)[:-1][self.positives > 0]

    def _sums(self, values: Array) -> Array:
        sums = np.zeros(len(self.items))
        sums[self.positives > 0] = np.add.reduceat(values, self._firsts)
        return sums

    def auc_roc(self) -> Array:
        negatives = (self.items - self.positives).astype(float)
        lost = self._sums(self.above - self.hits_above) + self._sums(self.tied - self.hits_tied) / 2
        return 1 - ratio(lost, self.positives * negatives, np.nan)

    def average_precision(self) -> Array:
        return ratio(self._sums(self.precisions), self.positives, np.nan)

    def auc_pr(self) -> Array:
        """The trapezoids of Youngs et al., with the first precision standing for the one before it."""
        sums, held = self._sums(self.precisions), self.positives > 0
        sums[held] += (self.precisions[self._firsts] - self.precisions[self._firsts + self.positives[held] - 1]) / 2
        return ratio(sums, self.positives, np.nan)

    def hits_within(self, cutoff: int) -> Array:
        """A block that straddles the cut-off gives its expected count."""
        return self._sums(np.clip((cutoff - self.above) / self.tied, 0, 1))

    def top(self, cutoff: int) -> Array:
        return ratio(self.hits_within(cutoff), np.minimum(cutoff, self.positives), np.nan)

    def precision(self, cutoff: int) -> Array:
        return ratio(self.hits_within(cutoff), np.minimum(cutoff, self.items), np.nan)

    def curve(self, group: int) -> dict[str, Array]:
        """The corners of one group's ROC and PR curves: before and after each tied block that has a positive."""
        own = np.flatnonzero(self.group == group)
        own = own[np.unique(self.above[own], return_index=True)[1]]
        passed = np.column_stack([self.above[own], self.above[own] + self.tied[own]]).ravel()
        hits = np.column_stack([self.hits_above[own], self.hits_above[own] + self.hits_tied[own]]).ravel()
        return {
            "rank": passed,
            "recall": hits / self.positives[group],
            "precision": ratio(hits, passed, np.nan),
            "false_positive_rate": ratio(passed - hits, self.items[group] - self.positives[group]),
        }

    def at_best(self) -> Ranking:
        """With the unscored positives ahead of the other unscored items."""
        return replace(self, tied=np.where(self.scored, self.tied, self.hits_tied))

    def at_worst(self) -> Ranking:
        """With the unscored positives last, one after another."""
        place = np.arange(len(self.group)) - starts_of(self.positives)[self.group]
        last = {
            "above": (self.items - self.positives)[self.group] + place,
            "hits_above": place,
            "tied": 1,
            "hits_tied": 1,
        }
        return replace(self, **{name: np.where(self.scored, getattr(self, name), at) for name, at in last.items()})


@kernel
def _count(
    groups: Array, scores: Array, hits: Array, starts: Array, items: Array, counts: Array, scored: Array
) -> None:
    """Ties are counted from the top and then from the bottom, without a branch that could not be predicted."""
    passed, found, block = np.zeros(len(items), np.int64), starts[:-1].copy(), np.zeros(len(items), np.int64)
    last, spare = np.zeros(len(items), scores.dtype), starts[-1]
    # For each positive, the items above its block and down to its end. A spare place takes the negatives.
    above, through = np.empty(spare + 1, np.int64), np.empty(spare + 1, np.int64)
    for item in range(len(scores)):
        if groups[item] >= 0:
            group = np.uint32(groups[item])
            block[group] = block[group] if scores[item] == last[group] else passed[group]
            above[np.uint64(found[group] if hits[item] else spare)] = block[group]
            last[group] = scores[item]
            passed[group] += 1
            found[group] += hits[item]
    for each in range(len(items)):
        unscored = slice(found[each], starts[each + 1])
        above[unscored], through[unscored], scored[unscored] = passed[each], items[each], False
        block[each] = passed[each]
    for item in range(len(scores) - 1, -1, -1):
        if groups[item] >= 0:
            group = np.uint32(groups[item])
            block[group] = block[group] if scores[item] == last[group] else passed[group]
            last[group] = scores[item]
            passed[group] -= 1
            found[group] -= hits[item]
            through[np.uint64(found[group] if hits[item] else spare)] = block[group]
    for each in range(len(items)):
        start, stop = first, end = starts[each], starts[each + 1]
        for at in range(start, stop):
            first = first if above[at] == above[first] else at
            counts[0, at], counts[1, at], counts[2, at] = above[at], through[at] - above[at], first - start
        for at in range(stop - 1, start - 1, -1):
            end = end if above[at] == above[end - 1] else at + 1
            counts[3, at] = end - start - counts[2, at]
