"""The tables of a comparison."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gopredict.metrics.bootstrap import interval_of_mean
from gopredict.metrics.evaluation import Evaluation
from gopredict.metrics.registry import Metric, mean_defined
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick
from gopredict.settings import EvaluationSettings

_SIZE_EDGES = [0, 2, 10, 30, 100, 300, np.inf]
_SIZE_NAMES = ["1-2", "3-10", "11-30", "31-100", "101-300", "over 300"]
_PAIRED = ["difference", "difference_low", "difference_high"]


@dataclass(frozen=True)
class Comparison:
    summary: pd.DataFrame
    by_size: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame
    network_value: pd.DataFrame


@dataclass(frozen=True)
class Outcome:
    """One method in one aspect. `values` has a number, or one for each term."""

    method: str
    aspect: str
    terms: Array
    values: dict[str, Array | float]
    directions: dict[str, str]
    curves: list[pd.DataFrame]

    @classmethod
    def of(
        cls,
        method: str,
        aspect: str,
        evaluation: Evaluation,
        metrics: Sequence[Metric],
        counts: Mapping[str, int],
        drawn: Array,
    ) -> "Outcome":
        values = {m.name: m.values(evaluation) if m.per_term else m.score(evaluation)[0] for m in metrics}
        ontology, terms = evaluation.questions.ontology, evaluation.terms
        curves = [
            pd.DataFrame(
                {"term": ontology.ids[terms[group]], "name": ontology.names[terms[group]], "method": method} | curve
            )
            for group in np.flatnonzero(np.isin(terms, drawn)).tolist()
            for curve in [evaluation.as_given.curve(group)]
        ]
        return cls(method, aspect, terms, {**values, **counts}, {m.name: m.direction for m in metrics}, curves)


def tabulate_outcomes(
    outcomes: list[Outcome], train: Annotations, settings: EvaluationSettings, left_out: Mapping[str, tuple[str, float]]
) -> Comparison:
    """`left_out` has the network, and its weight, of each method that does without one."""
    first = {outcome.aspect: outcome for outcome in reversed(outcomes)}
    sizes = train.term_sizes
    summary, by_size, per_term = [], [], []
    for outcome in outcomes:
        keys, reference = {"aspect": outcome.aspect, "method": outcome.method}, first[outcome.aspect].values
        bins = pd.cut(sizes[outcome.terms], _SIZE_EDGES, labels=_SIZE_NAMES).remove_unused_categories()
        columns = {name: values for name, values in outcome.values.items() if isinstance(values, np.ndarray)}
        for name, values in outcome.values.items():
            better = outcome.directions.get(name)
            figures = _figures(values, reference[name], settings) if better else {"value": values}
            summary.append(keys | {"metric": name, **figures, "better": better})
        for name, values in columns.items():
            for size in bins.categories:
                figures = _figures(values[bins == size], np.asarray(reference[name])[bins == size], settings)
                by_size.append(keys | {"metric": name, "size": size, "terms": (bins == size).sum(), **figures})
        terms = {"term": pick(train.ontology.ids, outcome.terms), "name": pick(train.ontology.names, outcome.terms)}
        per_term.append(pd.DataFrame(keys | terms | {"known_genes": sizes[outcome.terms]} | columns))
    table = pd.DataFrame(summary).reindex(
        columns=["aspect", "metric", "value", "method", "low", "high", *_PAIRED, "better"]
    )
    table = table.iloc[table.groupby(["aspect", "metric"], sort=False).ngroup().argsort(kind="stable")]
    curves = [curve for outcome in outcomes for curve in outcome.curves]
    return Comparison(
        table.reset_index(drop=True),
        pd.DataFrame(by_size),
        pd.concat(per_term, ignore_index=True),
        pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(),
        _network_value(table, left_out),
    )


def _figures(values: Array | float, reference: Array | float, settings: EvaluationSettings) -> dict[str, float]:
    """Intervals resample the terms, so only means over terms have them."""
    if not isinstance(values, np.ndarray):
        return {"value": values, "difference": values - float(reference)}
    figures: dict[str, float] = {}
    for names, sample in ((["value", "low", "high"], values), (_PAIRED, values - reference)):
        figures |= zip(names, (mean_defined(sample), *interval_of_mean(sample, settings.bootstrap, settings.seed)))
    return figures


def _network_value(summary: pd.DataFrame, left_out: Mapping[str, tuple[str, float]]) -> pd.DataFrame:
    rows = summary[summary["method"].isin(list(left_out)) & summary["better"].notna()]
    return pd.DataFrame(
        {
            "aspect": rows["aspect"],
            "metric": rows["metric"],
            "network": [left_out[method][0] for method in rows["method"]],
            "weight": [left_out[method][1] for method in rows["method"]],
            "loss": 0 - rows["difference"],
            "low": 0 - rows["difference_high"],
            "high": 0 - rows["difference_low"],
        }
    )
