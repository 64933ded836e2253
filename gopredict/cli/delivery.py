"""The folders that `tune` and `ads` write, whether they ran whole or were merged from shards."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from gopredict.cli.workspace import Workspace

if TYPE_CHECKING:
    from gopredict.ads.summary import Dilution
    from gopredict.tuning.choice import Tuning

log = logging.getLogger(__name__)


def deliver_tuning(w: Workspace, folder: Path, tuning: Tuning) -> None:
    from gopredict.plots.tuning import heat_maps

    w.record_provenance(folder)
    w.figure(folder / "grid.png", heat_maps(tuning.grid))
    for name, table in tuning.tables.items():
        w.table(folder / f"{name}.tsv", table)
    if len(tuning.winners) > 2:
        log.info("%s", tuning.winners.to_string(index=False))
    log.info("%s", tuning.verdict)


def deliver_dilution(w: Workspace, folder: Path, dilution: Dilution) -> None:
    from gopredict.plots.dilution import box_plots, rc_against_fps

    w.record_provenance(folder)
    w.table(folder / "scores.tsv", dilution.scores)
    w.table(folder / "false_positives.tsv", dilution.false_positives)
    w.figure(folder / "boxplots.png", box_plots(dilution.scores, dilution.false_positives, dilution.summary))
    w.figure(folder / "rc_fps.png", rc_against_fps(dilution.summary))
    w.table(folder / "summary.tsv", dilution.summary)
    log.info("%s", dilution.summary[["metric", "rc", "fps"]].to_string(index=False, float_format="{:.3f}".format))
