"""The tables of a comparison."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gopredict.evaluation.metrics.bootstrap import interval_of_mean
from gopredict.evaluation.metrics.metric import mean_defined
from gopredict.evaluation.tables import Tables
from gopredict.settings import EvaluationSettings

_SIZE_EDGES = [0, 2, 10, 30, 100, 300, np.inf]
_SIZE_NAMES = ["1-2", "3-10", "11-30", "31-100", "101-300", "over 300"]
_PAIRED = ["difference", "difference_low", "difference_high"]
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

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("per_term", "by_size", "curves", "network_value", "summary")}

    def figures(self) -> dict[str, Any]:
        from gopredict.results.plots import comparison as plots

        ranked = self.summary["better"].notna().any()
        found = {name: plots.metric_bars(self.summary, methods) for name, methods in self.groups.items() if ranked}
        if len(self.by_size):
            found["by_size"] = plots.by_term_size(self.by_size, next(iter(self.groups.values())))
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
    first, summary, by_size = next(iter(outcomes))[0], [], []
    for (method, aspect), tables in outcomes.items():
        keys, reference = {"aspect": aspect, "method": method}, outcomes[first, aspect]
        summary += [keys | row for row in _against(tables, reference, settings)]
        bins = pd.cut(tables.per_term["known_genes"], _SIZE_EDGES, labels=_SIZE_NAMES)
        for metric in filter(tables.per_term.__contains__, tables.summary["metric"]):
            for size, values in tables.per_term[metric].dropna().groupby(bins, observed=True):
                figures = _paired(values, reference.per_term[metric], settings)
                by_size.append(keys | {"metric": metric, "size": size, "terms": len(values), **figures})
    table = pd.DataFrame(summary).reindex(
        columns=["aspect", "metric", "value", "method", "low", "high", *_PAIRED, "better"]
    )
    table = table.iloc[table.groupby(["aspect", "metric"], sort=False).ngroup().argsort(kind="stable")]
    per_term = pd.concat([tables.gained_terms for tables in outcomes.values()], ignore_index=True)
    per_term = per_term.drop(columns=["true_genes", "ranked_genes"])
    per_term.insert(0, "aspect", per_term.pop("aspect"))
    per_term.insert(1, "method", per_term.pop("predictions"))
    curves = pd.concat([tables.term_curves for tables in outcomes.values()], ignore_index=True)
    return Comparison(
        table.reset_index(drop=True),
        pd.DataFrame(by_size),
        per_term,
        curves.drop(columns="aspect").rename(columns={"predictions": "method"}),
        _network_value(outcomes, ablations, settings),
        groups,
    )


def _against(tables: Tables, reference: Tables, settings: EvaluationSettings) -> list[dict[str, object]]:
    """Intervals resample the terms, so only means over terms have them."""
    others, rows = dict(zip(reference.summary["metric"], reference.summary["value"])), []
    for metric, value, better in tables.summary[["metric", "value", "better"]].itertuples(index=False):
        figures = {"value": value}
        if metric in tables.per_term:
            figures = _paired(tables.per_term[metric], reference.per_term[metric], settings)
        elif pd.notna(better):
            figures["difference"] = value - others[metric]
        rows.append({"metric": metric, **figures, "better": better})
    return rows


def _paired(values: pd.Series, reference: pd.Series, settings: EvaluationSettings) -> dict[str, float]:
    figures: dict[str, float] = {}
    for names, series in ((["value", "low", "high"], values), (_PAIRED, values - reference[values.index])):
        sample = series.to_numpy()
        figures |= zip(names, (mean_defined(sample), *interval_of_mean(sample, settings.bootstrap, settings.seed)))
    return figures


def _network_value(outcomes: Outcomes, ablations: list[Ablation], settings: EvaluationSettings) -> pd.DataFrame:
    """What each metric loses without the network: a fall, or a rise where lower is better."""
    rows = []
    for ablation in ablations:
        for aspect in (aspect for method, aspect in outcomes if method == ablation.method):
            whole, without = outcomes[ablation.whole, aspect], outcomes[ablation.method, aspect]
            for row in _against(whole, without, settings):
                if pd.notna(row["better"]):
                    sign = 1 if row["better"] == "higher" else -1
                    loss, *bounds = (sign * row.get(name, np.nan) + 0 for name in _PAIRED)  # type: ignore[operator]
                    rows.append([aspect, row["metric"], ablation.network, ablation.weight, loss, *sorted(bounds)])
    table = pd.DataFrame(rows, columns=["aspect", "metric", "network", "weight", "loss", "low", "high"])
    return table.iloc[table.groupby(["aspect", "metric"], sort=False).ngroup().argsort(kind="stable")]
