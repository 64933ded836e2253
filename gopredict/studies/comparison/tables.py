"""The tables of a comparison."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gopredict.errors import UserError, examples
from gopredict.evaluation.metrics.bootstrap import bounds_of, interval_of_mean
from gopredict.evaluation.metrics.metric import mean_defined
from gopredict.evaluation.tables import Tables
from gopredict.settings import EvaluationSettings

_SIZE_EDGES = [0, 2, 10, 30, 100, 300, np.inf]
_SIZE_NAMES = ["1-2", "3-10", "11-30", "31-100", "101-300", "over 300"]
_PAIRED = ["difference", "difference_low", "difference_high"]
POOLED = "pooled"
Outcomes = Mapping[tuple[str, str], Tables]


@dataclass(frozen=True)
class Comparison:
    """Data frames, named as the files that `compare` writes. `groups` has the methods of each study."""

    summary: pd.DataFrame
    by_size: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame
    network_value: pd.DataFrame
    groups: dict[str, list[str]]
    outcomes: Outcomes = field(default_factory=dict)
    ablations: list[Ablation] = field(default_factory=list)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("per_term", "by_size", "curves", "network_value", "summary")}

    def figures(self) -> dict[str, Any]:
        from gopredict.results.plots import comparison as plots

        summary, by_size = (
            own[own["fold"] == POOLED] if "fold" in own else own for own in (self.summary, self.by_size)
        )
        ranked = summary["better"].notna().any()
        found = {name: plots.metric_bars(summary, methods) for name, methods in self.groups.items() if ranked}
        if len(by_size) and self.groups:
            found["by_size"] = plots.by_term_size(by_size, next(iter(self.groups.values())))
        return found | ({"curves": plots.term_curves(self.curves)} if len(self.curves) else {})


@dataclass(frozen=True)
class Ablation:
    """A method without one network, and the same method with it."""

    method: str
    whole: str
    network: str
    weight: float


def tabulate_outcomes(
    outcomes: Outcomes, ablations: list[Ablation], groups: dict[str, list[str]], settings: EvaluationSettings
) -> Comparison:
    """`outcomes` are by method and aspect. Differences are from the first method."""
    per_term = pd.concat([tables.gained_terms for tables in outcomes.values()], ignore_index=True)
    per_term = per_term.drop(columns=["true_genes", "ranked_genes"])
    per_term.insert(0, "aspect", per_term.pop("aspect"))
    per_term.insert(1, "method", per_term.pop("predictions"))
    curves = pd.concat([tables.term_curves for tables in outcomes.values()], ignore_index=True)
    return Comparison(
        _summary([outcomes], settings),
        _by_size([outcomes], settings),
        per_term,
        curves.drop(columns="aspect").rename(columns={"predictions": "method"}),
        _network_value([outcomes], ablations, settings),
        groups,
        outcomes,
        ablations,
    )


def pooled(folds: list[Comparison], settings: EvaluationSettings) -> Comparison:
    """The folds' tables as one, with the means over the folds first."""
    outcomes = [fold.outcomes for fold in folds]
    if len(folds) < 2:
        raise UserError("it takes two folds or more to pool")
    if odd := set().union(*outcomes).difference(set.intersection(*map(set, outcomes))):
        raise UserError(f"not every fold has {examples(f'{name} in {aspect}' for name, aspect in sorted(odd))}")
    weights = np.mean([[one.weight for one in fold.ablations] for fold in folds], axis=0)
    ablations = [replace(one, weight=weight) for one, weight in zip(folds[0].ablations, weights)]
    means = {
        "summary": _summary(outcomes, settings),
        "by_size": _by_size(outcomes, settings),
        "network_value": _network_value(outcomes, ablations, settings),
        "per_term": None,
    }
    tables: dict[str, Any] = {}
    for name, mean in means.items():
        parts = {POOLED: mean} | {str(number): getattr(fold, name) for number, fold in enumerate(folds, 1)}
        tables[name] = pd.concat(parts, names=["fold"]).reset_index("fold").reset_index(drop=True)
    return Comparison(curves=pd.DataFrame(), groups=folds[0].groups, **tables)


def _with_first(folds: list[Outcomes]) -> Iterator[tuple[dict[str, str], list[Tables], list[Tables]]]:
    """Each method's tables in all folds, and the first method's."""
    first = next(iter(folds[0]))[0]
    for method, aspect in folds[0]:
        own, reference = ([fold[name, aspect] for fold in folds] for name in (method, first))
        yield {"aspect": aspect, "method": method}, own, reference


def _by_metric(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[table.groupby(["aspect", "metric"], sort=False).ngroup().argsort(kind="stable")].reset_index(
        drop=True
    )


def _summary(folds: list[Outcomes], settings: EvaluationSettings) -> pd.DataFrame:
    rows = [keys | row for keys, own, reference in _with_first(folds) for row in _against(own, reference, settings)]
    return _by_metric(
        pd.DataFrame(rows).reindex(columns=["aspect", "metric", "value", "method", "low", "high", *_PAIRED, "better"])
    )


def _by_size(folds: list[Outcomes], settings: EvaluationSettings) -> pd.DataFrame:
    rows = []
    for keys, own, reference in _with_first(folds):
        bins = pd.cut(_by_term(own, "known_genes").mean(axis=1), _SIZE_EDGES, labels=_SIZE_NAMES)
        for metric in filter(own[0].per_term.__contains__, own[0].summary["metric"]):
            for size, values in _by_term(own, metric).dropna(how="all").groupby(bins, observed=True):
                figures = _paired(values, _by_term(reference, metric), settings)
                rows.append(keys | {"metric": metric, "size": size, "terms": len(values), **figures})
    return pd.DataFrame(rows)


def _by_term(folds: list[Tables], column: str) -> pd.DataFrame:
    """Terms x folds."""
    return pd.DataFrame({at: fold.per_term.get(column) for at, fold in enumerate(folds)}, dtype=float)


def _against(own: list[Tables], reference: list[Tables], settings: EvaluationSettings) -> list[dict[str, object]]:
    """Means over terms resample the terms. Fmax and Smin resample each fold's genes."""
    values, others = (
        pd.concat([fold.summary.set_index("metric")["value"] for fold in side], axis=1).mean(axis=1, skipna=False)
        for side in (own, reference)
    )
    rows = []
    for metric, better in own[0].summary[["metric", "better"]].itertuples(index=False):
        figures = {"value": values[metric]}
        if pd.notna(better):
            figures["difference"] = values[metric] - others.get(metric, np.nan)
        if metric in own[0].per_term and metric in others:
            figures = _paired(_by_term(own, metric), _by_term(reference, metric), settings)
        elif metric in own[0].at_thresholds and metric in others:
            ours, theirs = (
                np.mean(
                    [
                        fold.at_thresholds[metric].resampled(settings.bootstrap, settings.seed, at)
                        for at, fold in enumerate(side)
                    ],
                    axis=0,
                )
                for side in (own, reference)
            )
            figures |= zip(["low", "high", *_PAIRED[1:]], (*bounds_of(ours), *bounds_of(ours - theirs)))
        rows.append({"metric": metric, **figures, "better": better})
    return rows


def _paired(values: pd.DataFrame, reference: pd.DataFrame, settings: EvaluationSettings) -> dict[str, float]:
    figures: dict[str, float] = {}
    for names, frame in ((["value", "low", "high"], values), (_PAIRED, values - reference.reindex(values.index))):
        mean = mean_defined(frame.mean().to_numpy())
        figures |= zip(names, (mean, *interval_of_mean(frame.to_numpy(), settings.bootstrap, settings.seed)))
    return figures


def _network_value(folds: list[Outcomes], ablations: list[Ablation], settings: EvaluationSettings) -> pd.DataFrame:
    """What each metric loses without the network: a fall, or a rise where lower is better."""
    rows = []
    for ablation in ablations:
        for aspect in (aspect for method, aspect in folds[0] if method == ablation.method):
            whole, without = ([fold[name, aspect] for fold in folds] for name in (ablation.whole, ablation.method))
            for row in _against(whole, without, settings):
                if pd.notna(row["better"]):
                    sign = 1 if row["better"] == "higher" else -1
                    loss, *bounds = (sign * row.get(name, np.nan) + 0 for name in _PAIRED)  # type: ignore[operator]
                    rows.append([aspect, row["metric"], ablation.network, ablation.weight, loss, *sorted(bounds)])
    return _by_metric(pd.DataFrame(rows, columns=["aspect", "metric", "network", "weight", "loss", "low", "high"]))
