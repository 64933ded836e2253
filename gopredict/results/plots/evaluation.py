"""Figures of an evaluation."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gopredict.results.plots.canvas import colour, legend_below, literal, panels


def threshold_curves(curves: pd.DataFrame) -> Figure:
    """A row for each aspect. The dots mark Fmax, weighted Fmax and Smin."""
    views = (
        ("recall", "precision", "f", np.argmax),
        ("weighted_recall", "weighted_precision", "weighted_f", np.argmax),
        ("weighted_remaining_uncertainty", "weighted_misinformation", "weighted_s", np.argmin),
    )
    names, aspects = list(curves["predictions"].unique()), list(curves["aspect"].unique())
    figure, axes = panels(3 * len(aspects), 3)
    for (aspect, name), curve in curves.groupby(["aspect", "predictions"], sort=False):
        for one, (x, y, merit, pick_best) in zip(axes[3 * aspects.index(aspect) :], views):
            best, shade = curve.iloc[pick_best(curve[merit])], colour(names.index(name))
            one.plot(curve[x], curve[y], color=shade, label=literal(name))
            one.plot(best[x], best[y], "o", color=shade)
            one.set(title=literal(aspect), xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
    for one, (_, rows) in zip(axes[2::3], curves.groupby("aspect", sort=False)):
        # Low thresholds admit so much misinformation that the useful part of the curve would vanish.
        one.set_ylim(0, 2 * rows["weighted_remaining_uncertainty"].max() or 1)
    legend_below(figure, axes[0])
    return figure


def accuracy_by_term(per_term: pd.DataFrame, metrics: list[str]) -> Figure:
    figure, axes = panels(len(metrics), 3, height=2.4)
    for one, metric in zip(axes, metrics):
        one.hist(per_term[metric].dropna(), np.linspace(0, 1, 21), color=colour(0))
        one.axvline(per_term[metric].mean(), color="black", linewidth=1)
        one.set(xlabel=f"{literal(metric)} (mean {per_term[metric].mean():.3f})", ylabel="terms")
    return figure
