"""From the metrics on the grid to one set of parameters."""

import logging
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from gopredict.evaluation.metrics.metric import LOWER
from gopredict.model.arrays import Array
from gopredict.settings import BiasSettings, SolveSettings, TuningSettings

log = logging.getLogger(__name__)

PARAMETERS = ["pseudocount", "growth", "mu"]
NULL = (BiasSettings.pseudocount, BiasSettings.growth, SolveSettings.mu)
# The winner is the best of many points, so the usual two standard errors would be too few.
_STANDARD_ERRORS = 3
# Networks were often made after the held-out annotations, so validation flatters points that lean on them. This share
# of the null's precision is about what it overstated on the yeast 2011 to 2017 hold-out.
_OPTIMISM = 0.1


@dataclass(frozen=True)
class GridScores:
    """Some points on one split: `values` is points x metrics, and `precisions` (average precision) points x terms.

    Terms that were gained by the same gene rise and fall together; `clusters` has each term's first such gene.
    """

    repeat: int
    points: Array
    values: Array
    precisions: Array
    clusters: Array


@dataclass(frozen=True)
class Tuning:
    """`grid` has the means over the splits. `winners` has each split's own winner, and then that of the means."""

    parameters: dict[str, float]
    verdict: str
    grid: pd.DataFrame
    winners: pd.DataFrame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        best = pd.DataFrame({"parameter": list(self.parameters), "value": list(self.parameters.values())})
        return {"grid": self.grid, "winners": self.winners, "best": best}

    def figures(self) -> dict[str, Any]:
        from gopredict.results.plots.tuning import heat_maps

        return {"grid": heat_maps(self.grid)}


def choose(results: list[GridScores], directions: dict[str, str], settings: TuningSettings, validation: str) -> Tuning:
    splits = [_joined(list(parts)) for _, parts in groupby(results, lambda result: result.repeat)]
    points = pd.DataFrame(splits[0].points, columns=PARAMETERS)
    tables = [pd.DataFrame(split.values, columns=list(directions)) for split in splits]
    tables.append(pd.concat(tables).groupby(level=0).mean())
    signs = pd.Series({name: -1 if direction == LOWER else 1 for name, direction in directions.items()})
    winners = [_winner(points, table * signs, settings) for table in tables]
    null = np.flatnonzero((splits[0].points == NULL).all(axis=1))

    rows = []
    for number, (winner, table) in enumerate(zip(winners, tables)):
        own = splits[number : number + 1] or splits
        gains = np.mean([_gain(split, winner, null[0]) for split in own], axis=0) if len(null) else [np.nan] * 2
        place = _objective(table * signs, settings).rank(ascending=False, method="min")[winners[-1]]
        rows.append([str(number + 1) if number < len(splits) else "all", *points.loc[winner], *gains, int(place)])
    summary = pd.DataFrame(rows, columns=["split", *PARAMETERS, "gain", "standard_error", "rank_of_overall_winner"])

    gain, error = summary.iloc[-1][["gain", "standard_error"]]
    optimism = _OPTIMISM * tables[-1]["average_precision"][null].sum() * (validation != "test")
    needed = _STANDARD_ERRORS * error + optimism
    kept = settings.guard and not gain > needed
    best = dict(zip(PARAMETERS, NULL if kept else points.loc[winners[-1]].tolist()))
    verdict = f"on the {validation} validation, the best point is {_spelled(points.loc[winners[-1]].tolist())}"
    if len(null):
        verdict += f"; it changes average precision by {gain:+.4f} (standard error {error:.4f})"
    if kept:
        verdict += f". A clear gain would be over {needed:.4f}, so the null parameters stay: {_spelled(list(NULL))}"
    grid = pd.concat([points, tables[-1]], axis=1).assign(objective=_objective(tables[-1] * signs, settings))
    if len(summary) > 2:
        log.info("%s", summary.to_string(index=False))
    log.info("%s", verdict)
    return Tuning(best, verdict, grid, summary)


def _joined(parts: list[GridScores]) -> GridScores:
    points, values, precisions = (
        np.concatenate(arrays) for arrays in zip(*((p.points, p.values, p.precisions) for p in parts))
    )
    return GridScores(parts[0].repeat, points, values, precisions, parts[0].clusters)


def _objective(metrics: pd.DataFrame, settings: TuningSettings) -> pd.Series:
    """Higher is better. The weights of three TOP scores are 1/2, 1/3 and 1/6, as in Youngs et al."""
    if settings.objective not in ("combined", "rank"):
        return metrics[settings.objective].fillna(-np.inf)
    falling = np.arange(len(settings.cutoffs), 0, -1)
    tops = {f"top_{cutoff}": share for cutoff, share in zip(sorted(settings.cutoffs), falling / falling.sum())}
    weights = pd.Series({"auc_roc": 1.0, "auc_pr": 1.0} | tops)
    # Rounding keeps a metric that is constant from being blown up to unit variance.
    used = metrics.reindex(columns=weights.index).round(12)
    scaled = used.rank(pct=True) if settings.objective == "rank" else (used - used.mean()).round(12) / used.std(ddof=0)
    return scaled.fillna(0) @ weights


def _winner(points: pd.DataFrame, metrics: pd.DataFrame, settings: TuningSettings) -> int:
    """Of equal points, the one nearest to the null parameters."""
    points = points.loc[(points - np.array(NULL)).abs().sort_values(PARAMETERS, kind="stable").index]

    def best(among: pd.DataFrame) -> int:
        return int(_objective(metrics.loc[among.index], settings).idxmax())

    if settings.search == "joint":
        return best(points)
    first = points.loc[best(points[points["mu"] == points["mu"].iloc[0]])]
    return best(points[(points["pseudocount"] == first["pseudocount"]) & (points["growth"] == first["growth"])])


def _gain(split: GridScores, point: int, null: int) -> tuple[float, float]:
    """The mean paired difference over terms, and its standard error with each cluster as one observation."""
    differences = split.precisions[point] - split.precisions[null]
    sums = np.bincount(np.unique(split.clusters, return_inverse=True)[1], differences - differences.mean())
    variance = sums @ sums * len(sums) / (len(sums) - 1) if len(sums) > 1 else np.inf
    return differences.mean(), float(variance) ** 0.5 / len(differences)


def _spelled(point: list[float]) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in zip(PARAMETERS, point))
