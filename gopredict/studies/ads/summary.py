"""How well each metric follows the signal (RC), and how much signal a false-positive set can fake (FPS)."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gopredict.evaluation.metrics.metric import LOWER
from gopredict.model.arrays import Array

log = logging.getLogger(__name__)
_SHORTFALL_WORTH_A_WARNING = 0.02


@dataclass(frozen=True)
class Dilution:
    """`scores` has a row for each set and a column for each metric. `summary` is ranked by RC - FPS."""

    scores: pd.DataFrame
    false_positives: pd.DataFrame
    summary: pd.DataFrame

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return vars(self)

    def figures(self) -> dict[str, Any]:
        from gopredict.results.plots.dilution import box_plots, rc_against_fps

        return {
            "boxplots": box_plots(self.scores, self.false_positives, self.summary),
            "rc_fps": rc_against_fps(self.summary),
        }


def summarise(
    scores: pd.DataFrame, false_positives: pd.DataFrame, directions: dict[str, str], aspects: str
) -> Dilution:
    reached = scores.groupby("noise")["noise_reached"].median()
    short = reached.index.to_numpy() - reached > _SHORTFALL_WORTH_A_WARNING
    # The levels that fall short are alike, so they share one signal.
    most = reached[short].median().round(3) if short.any() else np.nan
    if short.any():
        levels = ", ".join(f"{level:g}" for level in reached.index[short])
        log.warning(
            "noise %s cannot be reached: no valid swap is left at %.3f, so the signal there is %.3f",
            levels,
            most,
            1 - most,
        )
    signals = 1 - reached.index.to_series().mask(short, most)
    scores.insert(3, "signal", scores["noise"].map(signals).round(9))
    rows = []
    for name, direction in directions.items():
        sign = -1 if direction == LOWER else 1
        values = sign * scores[name]
        medians = values.groupby(scores["signal"]).median()
        faked = {
            f"fps_{decoy}": signal_reached(sign * value, medians.index.to_numpy(), medians.to_numpy())
            for decoy, value in zip(false_positives["set"], false_positives[name])
        }
        # A constant does not follow the signal at all; a metric that is never defined has no RC.
        rc = values.rank().corr(scores["signal"].rank()) if values.nunique() > 1 else 0 * values.mean()
        fps = np.max(list(faked.values()))
        rows.append(
            {"aspect": aspects, "metric": name, "value": rc - fps, "rc": rc, "fps": fps, **faked, "better": direction}
        )
    summary = pd.DataFrame(rows).sort_values("value", ascending=False, kind="stable", ignore_index=True)
    log.info("%s", summary[["metric", "rc", "fps"]].to_string(index=False, float_format="{:.3f}".format))
    return Dilution(scores, false_positives, summary)


def signal_reached(value: float, signals: Array, medians: Array) -> float:
    """The highest signal at which the line through the medians is no better than the value. Signals rise."""
    if np.isnan(value) or np.isnan(medians).any():
        return np.nan
    matched = np.flatnonzero(medians <= value)
    if not len(matched):
        # Where the lowest signal reached is above 0, the line goes on below it.
        rise = (medians[1] - medians[0]) / (signals[1] - signals[0]) if len(signals) > 1 else 0
        return float(max(0, signals[0] - (medians[0] - value) / rise)) if rise > 0 else 0.0
    around = slice(matched[-1], matched[-1] + 2)
    return float(np.interp(value, medians[around], signals[around]))
