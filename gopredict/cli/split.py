from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import SPLITS, SplitSettings

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "split",
    o.artifact("train", metavar="ANNOTATIONS"),
    o.choice(
        "--setting", SPLITS, None, "Kind of hold-out.  [default: temporal with --date, folds with --folds, else test]"
    ),
    o.splitting,
    o.option("--folds", type=click.IntRange(min=2), default=SplitSettings.folds, help="Number of folds."),
    o.seed,
    o.output("Folder for train.h5 and truth.h5, or for a subfolder of each fold."),
)
def command(w: Workspace) -> None:
    """Hold out annotations, to measure accuracy without a later file.

    `test` wipes some genes, and `folds` wipes each gene once. `synthetic` hides some annotations of some genes.
    `temporal` cuts at a date. The same networks serve every split.

    \b
    Example:
      gopredict split all.h5 --setting temporal --date 2014-12-31 -o holdout/
    """
    from gopredict.holdout.splits import split

    folder = w.output(folder=True)
    kind = w["setting"] or ("temporal" if w["date"] else "folds" if w.typed("folds") else "test")
    if (kind == "temporal") != bool(w["date"]):
        raise click.UsageError("--setting temporal and --date go together")
    for number, (train, truth) in enumerate(
        split(w.load(w["train"], "annotations"), kind, w.settings(SplitSettings())), 1
    ):
        place = folder / f"fold-{number}" if kind == "folds" else folder
        w.part = {"fold": number} if kind == "folds" else {}
        w.save(place / "train.h5", train)
        w.save(place / "truth.h5", truth)
