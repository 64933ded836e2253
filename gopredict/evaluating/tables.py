"""The tables that an evaluation gives."""

import logging
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gopredict.compute.budget import GIB, require_memory
from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.metrics.bootstrap import intervals
from gopredict.metrics.evaluation import Evaluation
from gopredict.metrics.information import Information
from gopredict.metrics.predictions import ScoreMatrix
from gopredict.metrics.registry import LOWER, Metric, choose_metrics, mean_defined
from gopredict.metrics.similarity import BYTES_PER_THRESHOLD, SIMILARITIES
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import column_sizes, pick
from gopredict.model.ontology import Ontology

log = logging.getLogger(__name__)
_BYTES_PER_PAIR = 40
_CURVE_POINTS = 1000


@dataclass(frozen=True)
class Tables:
    """Of one set of predictions in one aspect."""

    summary: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame

    def labelled(self, name: str, aspect: str, counts: dict[str, int], train: Annotations | None) -> "Tables":
        counted = pd.DataFrame({"metric": list(counts), "value": np.array(list(counts.values()), float)})
        per_term = self.per_term.copy()
        if train is not None:
            per_term.insert(2, "known_genes", train.term_sizes[train.ontology.locate(per_term["term"])])
        frames = pd.concat([self.summary, counted], ignore_index=True), per_term, self.curves
        return Tables(*(frame.assign(predictions=name, aspect=aspect) for frame in frames))


@dataclass(frozen=True)
class Results:
    summary: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame
    ia: pd.DataFrame

    @classmethod
    def of(cls, parts: list[Tables], information: Information, ontology: Ontology) -> "Results":
        summary, per_term, curves = (
            pd.concat([getattr(part, name) for part in parts], ignore_index=True)
            for name in ("summary", "per_term", "curves")
        )
        keys = [summary["aspect"], summary["metric"]]
        signed = summary["value"] * summary.pop("better").map({LOWER: 1, "higher": -1})
        summary["rank"] = signed.groupby(keys).rank(method="min")
        summary = summary.assign(first=summary.groupby(keys, sort=False).ngroup()).sort_values(
            ["first", "rank"], kind="stable"
        )
        return cls(
            _leading(summary.drop(columns="first"), "aspect", "metric", "value", "predictions", "rank"),
            _leading(per_term, "aspect"),
            _leading(curves, "aspect", "predictions"),
            pd.DataFrame({"term": ontology.ids, "ia": information.ia}),
        )

    def value(self, metric: str, aspect: str | None = None) -> float:
        """One figure, where there is one set of predictions."""
        rows = self.summary[
            (self.summary["metric"] == metric) & ((self.summary["aspect"] == aspect) | (aspect is None))
        ]
        return float(rows["value"].item())


def tabulate(evaluation: Evaluation, executor: Executor) -> Tables:
    metrics = _affordable(evaluation, executor.memory)
    summary = pd.DataFrame(
        [(entry.name, *entry.score(evaluation), entry.direction) for entry in metrics],
        columns=["metric", "value", "threshold", "better"],
    )
    if evaluation.settings.bootstrap:
        bounds = intervals(evaluation, metrics, executor)
        summary[["low", "high"]] = [bounds[entry.name] for entry in metrics]
    per_term = _terms(evaluation).assign(**{m.name: m.values(evaluation) for m in metrics if m.per_term})
    return Tables(summary, per_term, _curves(evaluation) if evaluation.settings.curves else pd.DataFrame())


def tabulate_bounds(evaluation: Evaluation) -> Tables:
    """For each term's top genes only. The rest of the ranking is unknown, so each metric has two bounds."""
    settings = evaluation.settings
    metrics = choose_metrics(settings.metrics or ["draft"], settings.cutoffs)
    refused = [entry.name for entry in metrics if entry.over != "ranking"]
    if refused or settings.cafa or settings.curves or settings.bootstrap:
        raise UserError(
            f"{refused[0] if refused else 'this evaluation'} needs every score, and these are only each term's "
            "best genes: solve again without --top, or ask for --metrics draft"
        )
    ranking = replace(evaluation, questions=replace(evaluation.questions, ontology=_flat(evaluation))).as_given
    sides = {"at_least": ranking.at_worst(), "at_most": ranking.at_best()}
    bounds = {f"{m.name}_{side}": m.function(bound) for m in metrics for side, bound in sides.items()}
    means = [mean_defined(values) for values in bounds.values()]
    summary = pd.DataFrame({"metric": list(bounds), "value": means, "better": "higher"})
    return Tables(summary, _terms(evaluation).assign(**bounds), pd.DataFrame())


def _flat(evaluation: Evaluation) -> Ontology:
    """A gene that is not among a term's best must not inherit a score from the term's children."""
    ontology = evaluation.questions.ontology
    return replace(ontology, parents=type(ontology.parents)(ontology.parents.shape, dtype=np.float32))


def _affordable(evaluation: Evaluation, memory: int) -> list[Metric]:
    """The draft's metrics stream from disk. The others hold every pair."""
    settings, given = evaluation.settings, evaluation.predictions
    metrics = choose_metrics(settings.metrics, settings.cutoffs, bool(settings.cafa))
    if not isinstance(given, ScoreMatrix) or (all(m.over == "ranking" for m in metrics) and not settings.curves):
        return metrics
    similar = any(entry.name.startswith(tuple(SIMILARITIES)) for entry in metrics)
    needed = given.pair_count(evaluation.questions) * (_BYTES_PER_PAIR + similar * BYTES_PER_THRESHOLD)
    if needed > memory and not (settings.metrics or settings.curves):
        log.warning("Fmax and Smin would need %.1f GiB (--memory), so only the draft's metrics are given", needed / GIB)
        return [entry for entry in metrics if entry.over == "ranking"]
    require_memory(needed, memory, "holding every scored pair for these metrics", "use --metrics draft")
    return metrics


def _terms(evaluation: Evaluation) -> pd.DataFrame:
    questions, terms = evaluation.questions, evaluation.terms
    return pd.DataFrame(
        {
            "term": pick(questions.ontology.ids, terms),
            "name": pick(questions.ontology.names, terms),
            "true_genes": column_sizes(questions.true)[terms],
            "ranked_genes": len(questions.genes) - column_sizes(questions.known)[terms],
        }
    )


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
