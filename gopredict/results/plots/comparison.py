"""Figures that compare methods."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gopredict.results.plots.canvas import colour, legend_below, literal, panels


def metric_bars(summary: pd.DataFrame, methods: list[str]) -> Figure:
    """A row for each aspect and a panel for each metric, with 95% intervals."""
    chosen = summary[summary["method"].isin(methods) & summary["better"].notna()]
    groups = chosen.groupby(["aspect", "metric"], sort=False)
    figure, axes = panels(len(groups), min(6, chosen["metric"].nunique()), 2.4, 1.0 + 0.28 * len(methods), sharey=True)
    for one, ((aspect, metric), rows) in zip(axes, groups):
        rows = rows.set_index("method").loc[methods]
        one.barh(range(len(rows)), rows["value"], color=[colour(position) for position in range(len(rows))])
        one.hlines(range(len(rows)), rows["low"], rows["high"], color="black", linewidth=1)
        one.set_title(f"{literal(aspect)}: {literal(metric)}", fontsize=9)
    axes[0].set_yticks(range(len(methods)), map(literal, methods))
    axes[0].invert_yaxis()
    return figure


def by_term_size(by_size: pd.DataFrame, methods: list[str]) -> Figure:
    chosen = by_size[by_size["metric"].isin(by_size["metric"].unique()[:3])]
    groups = chosen.groupby(["aspect", "metric"], sort=False)
    figure, axes = panels(len(groups), chosen["metric"].nunique(), height=3.4)
    for one, ((aspect, metric), rows) in zip(axes, groups):
        for position, method in enumerate(methods):
            own = rows[rows["method"] == method]
            one.plot(own["size"], own["value"], "o-", color=colour(position), label=literal(method), markersize=4)
        one.set(title=literal(aspect), xlabel="known genes of the term", ylabel=literal(metric))
    legend_below(figure, axes[0])
    return figure


def term_curves(curves: pd.DataFrame) -> Figure:
    """ROC and PR curves, a row for each term."""
    terms = curves.groupby(["term", "name"], sort=False)
    figure, axes = panels(2 * len(terms), 2, 4.6, 3.4)
    for roc, pr, ((term, name), rows) in zip(axes[::2], axes[1::2], terms):
        for position, (method, curve) in enumerate(rows.groupby("method", sort=False)):
            x, y = (np.concatenate([[0], curve[column], [1]]) for column in ("false_positive_rate", "recall"))
            roc.plot(x, y, color=colour(position), label=literal(method))
            ends = curve.iloc[1::2]
            pr.plot(ends["recall"], ends["precision"], ".-", color=colour(position))
        roc.set(xlabel="false-positive rate", ylabel="recall")
        roc.set_title(literal(f"{term} {name}"[:55]), fontsize=9, loc="left")
        pr.set(xlabel="recall", ylabel="precision", xlim=(0, 1.02), ylim=(0, 1.02))
    legend_below(figure, axes[0])
    return figure
