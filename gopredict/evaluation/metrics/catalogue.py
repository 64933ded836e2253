"""Every metric. To add one, write one function here; `Metric` explains the kinds."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.metric import HIGHER, LOWER, Metric, mean_defined
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.evaluation.metrics.similarity import SIMILARITIES, SUMMARIES
from gopredict.evaluation.metrics.sweep import Sweep
from gopredict.model.arrays import Array, ratio

METRICS: dict[str, Metric] = {}


def metric(name: str, direction: str, over: str, help: str) -> Callable[[Callable[[Any], Any]], Callable[[Any], Any]]:
    def register(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        METRICS[name] = Metric(name, direction, help, over, function)
        return function

    return register


metric("auc_roc", HIGHER, "ranking", "chance that a true gene outranks another, mean over terms")(Ranking.auc_roc)
metric("auc_pr", HIGHER, "ranking", "area under a term's PR curve by the trapezoids of Youngs et al.")(Ranking.auc_pr)
metric("average_precision", HIGHER, "ranking", "mean precision at a term's true genes")(Ranking.average_precision)


@metric("fmax", HIGHER, "thresholds", "best harmonic mean of per-gene precision and recall")
def fmax(e: Evaluation) -> Array:
    return e.plain.f


@metric("weighted_fmax", HIGHER, "thresholds", "Fmax with terms weighted by information accretion")
def weighted_fmax(e: Evaluation) -> Array:
    return e.ia.f


@metric("coverage", HIGHER, "genes", "share of genes with a prediction")
def coverage(e: Evaluation) -> float:
    return _covered(e, e.counted)


@metric("weighted_coverage", HIGHER, "genes", "share of genes with a prediction of positive information accretion")
def weighted_coverage(e: Evaluation) -> float:
    return _covered(e, e.information.ia > 0)


def _covered(e: Evaluation, terms: Array) -> float:
    covered = e.pairs.genes_with(terms, float(e.thresholds[-1]) if e.settings.cafa else -np.inf)
    return covered / max(1, len(e.questions.genes))


@metric("smin_unweighted", LOWER, "thresholds", "CAFA's Smin with every term counting 1")
def smin_unweighted(e: Evaluation) -> Array:
    return e.plain.s


def _jaccard(tp: Array, fp: Array, fn: Array) -> Array:
    return ratio(tp, tp + fp + fn)


def _pooled_jaccard(sweep: Sweep) -> Array:
    return _jaccard(sweep.tp, sweep.fp, sweep.fn)


def _weighted_family(weighting: str, by: str, cafa_name: str) -> None:
    @metric(cafa_name, LOWER, "thresholds", f"CAFA's Smin, sqrt(mean(FN)^2 + mean(FP)^2), by {by}")
    def smin(e: Evaluation) -> Array:
        return getattr(e, weighting).s

    @metric(f"smin_sum_{weighting}", LOWER, "thresholds", f"lowest mean(FN) + mean(FP), by {by}")
    def smin_sum(e: Evaluation) -> Array:
        return getattr(e, weighting).remaining_uncertainty + getattr(e, weighting).misinformation

    @metric(f"smin_gene_{weighting}", LOWER, "thresholds", f"lowest mean of sqrt(FN^2 + FP^2), by {by}")
    def smin_gene(e: Evaluation) -> Array:
        return getattr(e, weighting).mean(lambda tp, fp, fn: np.sqrt(fn * fn + fp * fp))

    @metric(f"simgic_{weighting}", HIGHER, "thresholds", f"best mean of TP / (TP + FN + FP), by {by}")
    def simgic(e: Evaluation) -> Array:
        return getattr(e, weighting).mean(_jaccard)

    @metric(f"simgic2_{weighting}", HIGHER, "thresholds", f"best sum(TP) / sum(TP + FN + FP), by {by}")
    def simgic2(e: Evaluation) -> Array:
        return _pooled_jaccard(getattr(e, weighting))


_weighted_family("ia", "information accretion", "smin")
_weighted_family("ic", "information content", "smin_ic")


def _with_both_classes(ranking: Ranking, values: Array) -> Array:
    return np.where(ranking.positives < ranking.items, values, np.nan)


def _area_family(name: str, title: str) -> None:
    @metric(f"{name}_pooled", HIGHER, "genes", f"{title} over all gene-term pairs")
    def pooled(e: Evaluation) -> float:
        return _with_both_classes(e.pooled, getattr(e.pooled, name)())[0]

    @metric(f"{name}_gene", HIGHER, "genes", f"{title} over a gene's terms, mean over genes")
    def gene(e: Evaluation) -> float:
        return mean_defined(_with_both_classes(e.by_gene, getattr(e.by_gene, name)()))

    @metric(f"{name}_term", HIGHER, "terms", f"{title} over a term's genes after propagation, mean over terms")
    def term(e: Evaluation) -> Array:
        return _with_both_classes(e.by_term, getattr(e.by_term, name)())


_area_family("auc_roc", "AUC-ROC")
_area_family("auc_pr", "AUC-PR")


@metric("jaccard_pooled", HIGHER, "thresholds", "best Jaccard index of all predicted and true pairs")
def jaccard_pooled(e: Evaluation) -> Array:
    return _pooled_jaccard(e.plain)


@metric("jaccard_gene", HIGHER, "thresholds", "best mean Jaccard index of a gene's predicted and true terms")
def jaccard_gene(e: Evaluation) -> Array:
    return e.plain.mean(_jaccard)


@metric("jaccard_term", HIGHER, "thresholds", "best mean Jaccard index of a term's predicted and true genes")
def jaccard_term(e: Evaluation) -> Array:
    return e.over_terms.mean(_jaccard) + (0 if len(e.over_terms.totals) else np.nan)


def _similarity(row: int, column: int, name: str, help: str) -> None:
    metric(name, HIGHER, "genes", help)(lambda e: e.similarities[row, column])


for _row, (_name, _title) in enumerate(SIMILARITIES.items()):
    for _column, (_letter, _summary) in enumerate(SUMMARIES.items()):
        _similarity(_row, _column, f"{_name}_{_letter}", f"{_title}: {_summary}")
