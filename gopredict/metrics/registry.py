"""What a metric is, and how a list of names finds metrics."""

import importlib
import logging
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from gopredict.errors import UserError
from gopredict.metrics.evaluation import Evaluation
from gopredict.metrics.ranking import Ranking
from gopredict.model.arrays import Array

log = logging.getLogger(__name__)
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

    def __reduce__(self) -> tuple[Any, ...]:
        # Workers find a metric by its name; its function may be a lambda.
        return find_metric, (self.name,)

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


METRICS: dict[str, Metric] = {}


def metric(name: str, direction: str, over: str, help: str) -> Callable[[Callable[[Any], Any]], Callable[[Any], Any]]:
    def register(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        METRICS[name] = Metric(name, direction, help, over, function)
        return function

    return register


def mean_defined(values: Array) -> float:
    values = values[~np.isnan(values)]
    return float(values.mean()) if values.size else np.nan


def top_metric(cutoff: int) -> Metric:
    help = f"true genes among a term's best {cutoff}, as a share of the most there could be"
    return Metric(f"top_{cutoff}", HIGHER, help, "ranking", lambda ranking: Ranking.top(ranking, cutoff), cutoff)


def within_reach(metrics: Sequence[Metric], genes: int) -> list[Metric]:
    """A cut-off that all the ranked genes pass says nothing, so it is not reported."""
    if beyond := [entry.name for entry in metrics if entry.cutoff >= genes]:
        log.info("not reported, since only %s genes are ranked: %s", f"{genes:,}", ", ".join(beyond))
    return [entry for entry in metrics if entry.cutoff < genes]


def for_all_genes(metrics: Sequence[Metric]) -> list[Metric]:
    """The companions of the ranking metrics, for rankings of every gene. A top list is judged by its precision."""
    found = []
    for entry in metrics:
        if entry.cutoff:
            precision = partial(Ranking.precision, cutoff=entry.cutoff)
            found.append(replace(entry, name=f"precision_{entry.cutoff}_all_genes", function=precision))
        elif entry.over == "ranking":
            found.append(replace(entry, name=f"{entry.name}_all_genes"))
    return found


def as_bounds(metrics: Sequence[Metric]) -> list[Metric]:
    """For rankings of which only the top is known."""

    def bound(entry: Metric, side: str, extreme: Callable[[Ranking], Ranking]) -> Metric:
        return replace(entry, name=f"{entry.name}_{side}", function=lambda ranking: entry.function(extreme(ranking)))

    sides = {"at_least": Ranking.at_worst, "at_most": Ranking.at_best}
    return [bound(entry, *side) for entry in metrics for side in sides.items()]


def all_metrics(cutoffs: Sequence[int]) -> list[Metric]:
    importlib.import_module("gopredict.metrics.catalogue")
    draft = [entry for entry in METRICS.values() if entry.over == "ranking"]
    return [*draft, *map(top_metric, cutoffs), *(entry for entry in METRICS.values() if entry.over != "ranking")]


def find_metric(name: str) -> Metric:
    """By its name, as top_N, or as module:function."""
    known = {entry.name: entry for entry in all_metrics(())}
    if cutoff := re.fullmatch(r"top_([1-9]\d*)", name):
        return top_metric(int(cutoff[1]))
    if ":" in name:
        return _imported(name)
    if name not in known:
        near = get_close_matches(name, known)
        raise UserError(f"unknown metric {name!r}{'; near are ' + ', '.join(near) if near else ''}: see --list-metrics")
    return known[name]


def choose_metrics(names: Sequence[str], cutoffs: Sequence[int], cafa: bool = False) -> list[Metric]:
    """Names may be the groups `all`, `draft`, `cafa` and `standard`, which is the default."""
    every = all_metrics(cutoffs)
    draft = [entry.name for entry in every if entry.over == "ranking"]
    shared = ["fmax", "weighted_fmax", "smin", "coverage"]
    groups = {
        "all": [entry.name for entry in every],
        "draft": draft,
        "cafa": [*shared, "smin_unweighted", "weighted_coverage"],
        "standard": draft + shared,
    }
    wanted = (one for name in names or ["cafa" if cafa else "standard"] for one in groups.get(name, [name]))
    return [find_metric(name) for name in dict.fromkeys(wanted)]


def _imported(name: str) -> Metric:
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        function = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot load the metric {name}: {error}") from None

    def guarded(evaluation: Evaluation) -> float:
        try:
            return float(function(evaluation))
        except Exception as error:
            raise UserError(f"the metric {name} failed: {type(error).__name__}: {error}") from error

    direction = LOWER if getattr(function, "lower_is_better", False) else HIGHER
    return Metric(name, direction, (function.__doc__ or "").strip().partition("\n")[0], "genes", guarded)
