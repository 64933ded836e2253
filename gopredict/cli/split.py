from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import SPLITS, SplitSettings


@declare(
    "split",
    o.artifact("train", metavar="ANNOTATIONS"),
    o.choice(
        "--setting", SPLITS, None, "Kind of hold-out.  [default: temporal with --date, folds with --folds, else test]"
    ),
    o.splitting,
    o.settings(SplitSettings, folds="Number of folds."),
    o.seed,
    o.output("Folder for train.h5 and truth.h5, or for a subfolder of each fold."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    typed: dict[str, Any],
    train: o.File,
    setting: str | None,
    settings: SplitSettings,
    output: str,
) -> None:
    """Hold out annotations, to measure accuracy without a later file.

    `test` wipes some genes, and `folds` wipes each gene once. `synthetic` hides some annotations of some genes.
    `temporal` cuts at a date. The same networks serve every split.

    \b
    Example:
      gopredict split all.h5 --setting temporal --date 2014-12-31 -o holdout/
    """
    folder = write.into(output).folder
    kind = setting or ("temporal" if settings.date else "folds" if "folds" in typed else "test")
    for number, (training, truth) in enumerate(gp.split(read.load(train, "annotations"), kind, settings), 1):
        place = folder / f"fold-{number}" if kind == "folds" else folder
        write.history.parameters["fold"] = number if kind == "folds" else None
        write.save(place / "train.h5", training)
        write.save(place / "truth.h5", truth)
