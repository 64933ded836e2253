"""Figures of an Artificial Dilution Series."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gopredict.results.plots.canvas import colour, legend_below, literal, panels


def box_plots(scores: pd.DataFrame, false_positives: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """Each metric by signal level, best metric first. Whiskers span the middle 95% of the sets."""
    figure, axes = panels(len(summary), 6, 2.7, 2.1)
    levels = scores.groupby("signal")
    width = 0.6 * np.diff(list(levels.groups)).min(initial=0.2)
    for one, row in zip(axes, summary.itertuples()):
        low, first, median, third, high = (levels[row.metric].quantile(q) for q in (0.025, 0.25, 0.5, 0.75, 0.975))
        one.vlines(median.index, low, high, color="0.3", linewidth=0.7)
        one.bar(median.index, third - first, width, first, color="0.8", edgecolor="0.3", linewidth=0.5, zorder=2)
        one.hlines(median, median.index - width / 2, median.index + width / 2, color="black", zorder=3)
        for position, (name, value) in enumerate(zip(false_positives["set"], false_positives[row.metric])):
            one.axhline(value, color=colour(position + 1), linestyle="--", linewidth=1.2, label=f"{name} set")
        one.use_sticky_edges = False
        if (span := high.max() - low.min()) > 0:
            # A false-positive set that is far worse than any level would flatten the boxes.
            bottom, top = one.get_ylim()
            if top - bottom > 4 * span:
                one.set_ylim(low.min() - 0.1 * span, high.max() + 0.5 * span)
        one.set_title(f"{literal(row.metric)}\nRC {row.rc:.3f}, FPS {row.fps:.2f}", fontsize=9)
        one.set_xticks([0, 0.5, 1])
    for one in axes[-6:]:
        one.set_xlabel("signal")
    legend_below(figure, axes[0])
    return figure


def rc_against_fps(summary: pd.DataFrame) -> Figure:
    """Points carry their rank in the summary, since many lie too close for names."""
    figure, (plot, key) = panels(2, 2, 5.5, 5.5, width_ratios=[3, 2])
    defined = summary.dropna(subset=["rc", "fps"])
    plot.scatter(defined["fps"], defined["rc"], 130, [colour(0)], alpha=0.25)
    for place, row in enumerate(defined.itertuples()):
        plot.text(row.fps, row.rc, place + 1, ha="center", va="center", fontsize=7)
        key.text(place // 27 / 2, 1 - place % 27 / 27, f"{place + 1}  {literal(row.metric)}", va="top", fontsize=8)
    # Most metrics crowd just below 1.
    plot.set_yscale(
        "function", functions=(lambda rc: -np.log(1.01 - np.minimum(rc, 1.005)), lambda y: 1.01 - np.exp(-y))
    )
    plot.set_yticks([tick for tick in (-1, 0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99, 1) if tick > defined["rc"].min() - 0.3])
    plot.set(xlabel="FPS: signal that a false-positive set fakes", ylabel="RC: rank correlation with the signal")
    plot.set(title="Good metrics are at the top left", xlim=(-0.05, 1.05))
    key.axis("off")
    return figure
