"""Studies over the folds of a split, pooled into one table."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from gopredict.compute.executor import Executor
from gopredict.evaluation.tables import log_figures
from gopredict.model.annotations import Annotations
from gopredict.model.networks import Networks
from gopredict.model.truth import Truth
from gopredict.settings import EvaluationSettings, Method, TermChoice
from gopredict.studies.comparison.compare import compare
from gopredict.studies.comparison.tables import POOLED, Comparison, pooled, tabulate_outcomes
from gopredict.studies.evaluate import Entry, evaluate

log = logging.getLogger(__name__)
Fold = tuple[Annotations, Truth]
_RESAMPLES = 1000


def compare_folds(
    methods: Mapping[str, Method] | Sequence[str],
    networks: Networks,
    folds: Iterable[Fold],
    choice: TermChoice | None = None,
    settings: EvaluationSettings | None = None,
    executor: Executor | None = None,
    *,
    studies: Sequence[str] = (),
) -> Comparison:
    """Run several methods on each fold, and pool the figures. Differences are from the first method.

    Args:
        methods: As for `compare`.
        networks: From `build_networks`.
        folds: The training annotations and the truth of each, as `split` gives them.
        choice: The terms to predict.
        settings: The metrics (by default the standard ones, with Fmax and Smin), the resamples and the seed.
        executor: Threads and memory.
        studies: As for `compare`.

    Returns:
        The data frames of `compare`, each with the column `fold`. Its value `pooled` is the mean over the folds.
    """
    settings = settings or EvaluationSettings(bootstrap=_RESAMPLES)
    each, found = replace(settings, metrics=settings.metrics or ("standard",)), []
    for number, (train, truth) in enumerate(folds, 1):
        log.info("fold %d", number)
        found.append(compare(methods, networks, train, truth, choice, each, executor=executor, studies=studies))
    return _logged(pooled(found, settings), "method")


def evaluate_folds(
    predictions: Iterable[Mapping[str, Entry]],
    folds: Iterable[Fold],
    settings: EvaluationSettings | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Score each fold's predictions against its truth, and pool the figures. Differences are from the first name.

    Args:
        predictions: For each fold, scores or tables by name. All folds have the same names.
        folds: The training annotations and the truth of each, as `split` gives them.
        settings: The metrics, the resamples (by default 1,000) and the seed.
        executor: Threads and memory.

    Returns:
        The data frames `summary`, `by_size` and `per_term`, as from `compare_folds`, with the column `predictions`.
    """
    settings = settings or EvaluationSettings(bootstrap=_RESAMPLES)
    found = []
    for number, (own, (train, truth)) in enumerate(zip(predictions, folds, strict=True), 1):
        log.info("fold %d", number)
        outcomes = evaluate(own, truth, train, replace(settings, bootstrap=0), executor=executor).outcomes
        found.append(tabulate_outcomes(outcomes, [], {}, settings))
    whole = pooled(found, settings)
    names = {
        name: getattr(whole, name).rename(columns={"method": "predictions"})
        for name in ("summary", "by_size", "per_term")
    }
    return _logged(replace(whole, **names), "predictions")


def _logged(found: Comparison, names: str) -> Comparison:
    log.info("pooled over the folds")
    log_figures(found.summary[found.summary["fold"] == POOLED].dropna(subset="better"), ["aspect", names], "metric")
    return found
