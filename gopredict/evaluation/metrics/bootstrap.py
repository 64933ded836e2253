"""Percentile intervals from resampling terms or genes."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.metric import Metric
from gopredict.model.arrays import Array

_BOUNDS = (2.5, 97.5)


def interval_of_mean(values: Array, replicates: int, seed: int) -> tuple[float, float]:
    """The 95% interval of the mean of the defined values."""
    values = values[~np.isnan(values)]
    if not (len(values) and replicates):
        return np.nan, np.nan
    random = np.random.default_rng(seed)
    means = [values[random.integers(len(values), size=len(values))].mean() for _ in range(replicates)]
    low, high = np.percentile(means, _BOUNDS)
    return low, high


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
            column = column[~np.isnan(column)]
            found[entry.name] = tuple(np.percentile(column, _BOUNDS)) if len(column) else (np.nan, np.nan)
    return found


def _replicate(evaluation: Evaluation, metrics: Sequence[Metric], number: int) -> list[float]:
    size = len(evaluation.questions.genes)
    sample = evaluation.resampled(np.random.default_rng([evaluation.settings.seed, number]).integers(size, size=size))
    return [entry.score(sample)[0] for entry in metrics]
