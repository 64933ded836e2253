"""What a metric is, and how a list of names finds metrics."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.model.arrays import Array

HIGHER, LOWER = "higher", "lower"
# Sums over thresholds leave rounding noise, which would keep a perfect score from being exactly 1.
_DIGITS = 11


@dataclass(frozen=True)
class Metric:
    """`over` says what the function takes and gives:

    - `ranking`: a Ranking of each term's genes, to a value for each term;
    - `terms`: an Evaluation, to a value for each term;
    - `thresholds`: an Evaluation, to a value at each threshold, of which the best counts;
    - `genes`: an Evaluation, to one value.
    """

    name: str
    direction: str
    help: str
    over: str
    function: Callable[[Any], Any]
    cutoff: int = 0

    @property
    def per_term(self) -> bool:
        return self.over in ("ranking", "terms")

    def values(self, evaluation: Evaluation) -> Array:
        return np.asarray(self.function(evaluation.as_given if self.over == "ranking" else evaluation), float)

    def score(self, evaluation: Evaluation) -> tuple[float, float]:
        """The value, and the threshold that gives it (NaN for a metric with none)."""
        values = self.values(evaluation)
        if self.over != "thresholds":
            return round(mean_defined(values), _DIGITS), np.nan
        values = np.round(values[evaluation.admitted], _DIGITS)
        signed = values if self.direction == HIGHER else -values
        best = len(values) - 1 - np.argmax(signed[::-1])
        threshold = float(evaluation.thresholds[evaluation.admitted][best])
        return float(values[best]), threshold if np.isfinite(threshold) else np.nan


def mean_defined(values: Array) -> float:
    values = values[~np.isnan(values)]
    return float(values.mean()) if values.size else np.nan
