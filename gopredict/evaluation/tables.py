"""The tables that an evaluation gives."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gopredict.compute.budget import GIB, require_memory
from gopredict.compute.executor import Executor
from gopredict.evaluation.metrics.bootstrap import AT_THRESHOLD, AtThreshold, interval_of_mean, intervals
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.metric import HIGHER, LOWER, Metric, mean_defined
from gopredict.evaluation.metrics.predictions import ScoreMatrix
from gopredict.evaluation.metrics.similarity import BYTES_PER_THRESHOLD, SIMILARITIES
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import column_sizes, pick

log = logging.getLogger(__name__)
_BYTES_PER_PAIR = _BYTES_TO_REGROUP = 40
_CURVE_POINTS = 1000


@dataclass(frozen=True)
class Tables:
    """Of one set of predictions in one aspect. `per_term` is indexed by term, and has those that gained no gene too."""

    summary: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame
    term_curves: pd.DataFrame
    at_thresholds: dict[str, AtThreshold]

    @property
    def gained_terms(self) -> pd.DataFrame:
        return self.per_term[self.per_term["true_genes"] > 0]

    def labelled(self, name: str, aspect: str, train: Annotations | None) -> Tables:
        per_term = self.per_term.copy()
        if train is not None:
            per_term.insert(2, "known_genes", train.term_sizes[per_term.index])
        frames = {"summary": self.summary, "per_term": per_term, "curves": self.curves, "term_curves": self.term_curves}
        labelled: dict[str, Any] = {key: frame.assign(predictions=name, aspect=aspect) for key, frame in frames.items()}
        return replace(self, **labelled)


def side_by_side(parts: list[Tables]) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The summary with each metric's entries ranked, the terms, and the curves."""
    summary, per_term, curves = (
        pd.concat([getattr(part, name) for part in parts], ignore_index=True)
        for name in ("summary", "gained_terms", "curves")
    )
    signed = summary["value"] * summary.pop("better").map({LOWER: 1, HIGHER: -1})
    summary["rank"] = signed.groupby([summary["aspect"], summary["metric"]]).rank(method="min")
    summary = summary.iloc[np.lexsort((summary["rank"], summary.groupby(["aspect", "metric"], sort=False).ngroup()))]
    summary = _leading(summary, "aspect", "metric", "value", "predictions", "rank")
    return summary, _leading(per_term, "aspect"), _leading(curves, "aspect", "predictions")


def log_figures(summary: pd.DataFrame, rows: list[str], columns: str) -> None:
    figures = summary.pivot_table("value", rows, columns, sort=False).rename_axis(columns=None)
    log.info("%s", figures.to_string(float_format=lambda value: f"{value:,.0f}" if value > 999 else f"{value:.4g}"))


def tabulate(
    evaluation: Evaluation,
    metrics: list[Metric],
    among_all: pd.DataFrame | None,
    counts: dict[str, int],
    curve_terms: Sequence[int],
    executor: Executor,
) -> Tables:
    """`among_all` is the `per_term_table` of the rankings of all genes."""
    settings, per_term = evaluation.settings, per_term_table(evaluation, metrics)
    rows = [(entry.name, *entry.score(evaluation), entry.direction) for entry in metrics]
    best = {name: AtThreshold.of(evaluation, name, cut) for name, _, cut, _ in rows if name in AT_THRESHOLD}
    bounds = intervals(evaluation, metrics, executor) if settings.bootstrap else {}
    if among_all is not None:
        added = [name for name in among_all if name not in per_term]
        per_term = among_all.drop(columns=added).assign(**per_term[per_term.columns[3:]], **among_all[added])
        per_term["ranked_genes"] = per_term["ranked_genes"].fillna(0).astype(int)
        for name in added:
            values = among_all[name].to_numpy()
            rows.append((name, mean_defined(values), np.nan, HIGHER))
            bounds[name] = interval_of_mean(values, settings.bootstrap, settings.seed)
    rows += [(name, count, np.nan, None) for name, count in counts.items()]  # type: ignore[misc]
    summary = pd.DataFrame(rows, columns=["metric", "value", "threshold", "better"])
    if settings.bootstrap:
        summary[["low", "high"]] = [bounds.get(name, (np.nan, np.nan)) for name in summary["metric"]]
    curves = _curves(evaluation) if settings.curves else pd.DataFrame()
    return Tables(summary, per_term, curves, _term_curves(evaluation, curve_terms), best)


def affordable(metrics: list[Metric], evaluation: Evaluation, memory: int) -> list[Metric]:
    """The ranking metrics stream from disk. The others hold every pair."""
    settings, given = evaluation.settings, evaluation.predictions
    if not isinstance(given, ScoreMatrix) or (all(m.over == "ranking" for m in metrics) and not settings.curves):
        return metrics
    similar = any(entry.name.startswith(tuple(SIMILARITIES)) for entry in metrics)
    regrouped = any(entry.name.endswith(("_term", "_pooled")) for entry in metrics)
    each = _BYTES_PER_PAIR + regrouped * _BYTES_TO_REGROUP + similar * BYTES_PER_THRESHOLD
    needed = given.pair_count(evaluation.questions) * each
    if needed > memory and not (settings.metrics or settings.curves):
        log.warning(
            "Fmax and Smin would need %.1f GiB (`memory=`), so only the ranking metrics are given", needed / GIB
        )
        return [entry for entry in metrics if entry.over == "ranking"]
    require_memory(needed, memory, "holding every scored pair for these metrics", "use `metrics=draft`")
    return metrics


def per_term_table(evaluation: Evaluation, metrics: list[Metric]) -> pd.DataFrame:
    questions, terms = evaluation.questions, evaluation.terms
    return pd.DataFrame(
        {
            "term": pick(questions.ontology.ids, terms),
            "name": pick(questions.ontology.names, terms),
            "true_genes": column_sizes(questions.true)[terms],
            "ranked_genes": len(questions.genes) - column_sizes(questions.known)[terms],
        }
        | {entry.name: entry.values(evaluation) for entry in metrics if entry.per_term},
        index=terms,
    )


def _term_curves(evaluation: Evaluation, terms: Sequence[int]) -> pd.DataFrame:
    ontology, curves = evaluation.questions.ontology, [pd.DataFrame()]
    for group in np.flatnonzero(np.isin(evaluation.terms, terms)).tolist():
        term = evaluation.terms[group]
        curves.append(
            pd.DataFrame(
                {"term": ontology.ids[term], "name": ontology.names[term], "predictions": ""}
                | evaluation.as_given.curve(group)
            )
        )
    return pd.concat(curves, ignore_index=True)


def _curves(evaluation: Evaluation) -> pd.DataFrame:
    columns = {"threshold": evaluation.thresholds}
    for prefix, sweep in (("", evaluation.plain), ("weighted_", evaluation.ia)):
        for name in ("coverage", "precision", "recall", "f", "remaining_uncertainty", "misinformation", "s"):
            columns[prefix + name] = getattr(sweep, name)
    curves = pd.DataFrame(columns)[evaluation.admitted]
    if evaluation.settings.cafa or len(curves) <= _CURVE_POINTS:
        return curves
    evenly = curves.index[np.linspace(0, len(curves) - 1, _CURVE_POINTS).round().astype(int)]
    best = [curves["f"].idxmax(), curves["weighted_f"].idxmax(), curves["weighted_s"].idxmin()]
    return curves.loc[sorted({*evenly, *best})]


def _leading(frame: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return frame[[*columns, *(column for column in frame if column not in columns)]].reset_index(drop=True)
