"""Where the positives rank, in many groups at once, and the metrics that follow from that.

Ties never follow the order of the items, so a constant predictor scores chance.
"""

from dataclasses import dataclass, fields, replace

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.model.arrays import Array, ratio, starts_of
from gopredict.model.lazy import lazy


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
    def of(cls, groups: Array, scores: Array, hits: Array, items: Array, positives: Array) -> "Ranking":
        """From the scored items, of which `hits` indexes the positives. Items of group -1 are left out.

        The items and positives that are not listed have no score, and tie below all others.
        """
        unscored = np.repeat(np.arange(len(items)), positives - np.bincount(groups[hits], minlength=len(items)))
        own = np.concatenate([scores[hits], np.full(len(unscored), -np.inf, scores.dtype)])
        own = own[np.lexsort((-own, np.concatenate([groups[hits], unscored])))]
        counts = np.zeros((4, len(own)), np.int64)
        _count(groups, scores, own, starts_of(positives), items.astype(np.int64), counts)
        return cls(counts[0], counts[1], counts[2], counts[3], own > -np.inf, items, positives)

    @classmethod
    def joined(cls, parts: list["Ranking"]) -> "Ranking":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def reordered(self, groups: Array) -> "Ranking":
        entries = np.argsort(np.argsort(groups)[self.group], kind="stable")
        per_positive = (part[entries] for part in (self.above, self.tied, self.hits_above, self.hits_tied, self.scored))
        return Ranking(*per_positive, self.items[groups], self.positives[groups])  # type: ignore[call-arg]

    @lazy
    def group(self) -> Array:
        return np.repeat(np.arange(len(self.items)), self.positives)

    @lazy
    def precisions(self) -> Array:
        """At the end of each positive's tied block."""
        return (self.hits_above + self.hits_tied) / (self.above + self.tied)

    def _per_group(self, values: Array, divisor: Array) -> Array:
        return ratio(np.bincount(self.group, values, len(self.items)), divisor, np.nan)

    def auc_roc(self) -> Array:
        negatives = (self.items - self.positives).astype(float)
        lost = self.above - self.hits_above + (self.tied - self.hits_tied) / 2
        return 1 - self._per_group(lost, self.positives * negatives)

    def average_precision(self) -> Array:
        return self._per_group(self.precisions, self.positives)

    def auc_pr(self) -> Array:
        """The trapezoids of Youngs et al., with the first precision standing for the one before it."""
        previous = np.where(np.diff(self.group, prepend=-1) != 0, self.precisions, np.roll(self.precisions, 1))
        return self._per_group((previous + self.precisions) / 2, self.positives)

    def hits_within(self, cutoff: int) -> Array:
        """A block that straddles the cut-off gives its expected count."""
        return np.bincount(self.group, np.clip((cutoff - self.above) / self.tied, 0, 1), len(self.items))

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

    def at_best(self) -> "Ranking":
        """With the unscored positives ahead of the other unscored items."""
        return replace(self, tied=np.where(self.scored, self.tied, self.hits_tied))

    def at_worst(self) -> "Ranking":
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
def _count(groups: Array, scores: Array, own: Array, starts: Array, items: Array, counts: Array) -> None:
    """Place each item among its group's sorted positives. Most fall below them all, so this beats sorting."""
    between, equal = np.zeros(len(own), np.int64), np.zeros(len(own), np.int64)
    for item in range(len(scores)):
        group, score = groups[item], scores[item]
        if group < 0:
            continue
        low, size = starts[group], starts[group + 1] - starts[group]
        if size == 0 or score < own[low + size - 1]:
            continue
        while size > 1:
            half = size >> 1
            low += half * (own[low + half - 1] > score)
            size -= half
        between[low] += own[low] != score
        equal[low] += own[low] == score
    for group in range(len(items)):
        passed, first, end = 0, starts[group], starts[group + 1]
        while first < end:
            last = first + 1
            while last < end and own[last] == own[first]:
                last += 1
            passed += between[first]
            tied = equal[first] if own[first] > -np.inf else items[group] - passed
            for at in range(first, last):
                counts[0, at], counts[1, at] = passed, tied
                counts[2, at], counts[3, at] = first - starts[group], last - first
            passed, first = passed + tied, last
