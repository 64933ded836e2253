"""Percentile intervals from resampling terms or genes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.metric import Metric
from gopredict.evaluation.metrics.sweep import Sweep
from gopredict.model.arrays import Array, ratio

_BOUNDS = (2.5, 97.5)
AT_THRESHOLD = {"fmax": ("plain", "f"), "weighted_fmax": ("ia", "f"), "smin": ("ia", "s")}


def interval_of_mean(values: Array, replicates: int, seed: int) -> tuple[float, float]:
    """The 95% interval of the mean of the defined values. With a column for each fold, of the mean of their means."""
    values = values.reshape(len(values), -1) if len(values) else np.zeros((0, 1))
    values = values[~np.isnan(values).all(axis=1)]
    if not (len(values) and replicates):
        return np.nan, np.nan
    random, defined, filled = np.random.default_rng(seed), 1.0 * ~np.isnan(values), np.nan_to_num(values)
    draws = (
        np.bincount(random.integers(len(values), size=len(values)), minlength=len(values)) for _ in range(replicates)
    )
    sums, counts = map(np.array, zip(*((draw @ filled, draw @ defined) for draw in draws)))
    return bounds_of(np.nanmean(ratio(sums, counts, np.nan), axis=1))


def bounds_of(resamples: Array) -> tuple[float, float]:
    low, high = np.percentile(resamples, _BOUNDS) if len(resamples) else (np.nan, np.nan)
    return low, high


@dataclass(frozen=True, eq=False)
class AtThreshold:
    """A metric's `figure` of a sweep, held at the threshold that was best on all genes. So it resamples quickly."""

    sweep: Sweep
    figure: str
    _drawn: dict[tuple[int, ...], Array] = field(default_factory=dict)

    @classmethod
    def of(cls, evaluation: Evaluation, metric: str, threshold: float) -> AtThreshold:
        weighting, figure = AT_THRESHOLD[metric]
        return cls(getattr(evaluation, weighting).at(int((evaluation.thresholds > threshold).sum())), figure)

    def resampled(self, replicates: int, seed: int, fold: int) -> Array:
        """The same seed and fold draw the same genes, which pairs two methods' figures."""
        if (key := (replicates, seed, fold)) not in self._drawn:
            random, size = np.random.default_rng([seed, fold]), len(self.sweep.totals)
            samples = (self.sweep.of_groups(random.integers(size, size=size)) for _ in range(replicates))
            self._drawn[key] = np.array([getattr(sample, self.figure)[0] for sample in samples])
        return self._drawn[key]


def intervals(evaluation: Evaluation, metrics: Sequence[Metric], executor: Executor) -> dict[str, tuple[float, float]]:
    """Means over terms resample the terms; all other metrics resample the genes."""
    replicates, seed = evaluation.settings.bootstrap, evaluation.settings.seed
    found = {m.name: interval_of_mean(m.values(evaluation), replicates, seed) for m in metrics if m.per_term}
    if others := [m for m in metrics if not m.per_term]:
        work = partial(_replicate, evaluation, others)
        values = np.array(
            list(executor.local.map(work, range(replicates), "bootstrap", 64 * len(evaluation.pairs.terms)))
        )
        for entry, column in zip(others, values.T):
            found[entry.name] = bounds_of(column[~np.isnan(column)])
    return found


def _replicate(evaluation: Evaluation, metrics: Sequence[Metric], number: int) -> list[float]:
    size = len(evaluation.questions.genes)
    sample = evaluation.resampled(np.random.default_rng([evaluation.settings.seed, number]).integers(size, size=size))
    return [entry.score(sample)[0] for entry in metrics]
