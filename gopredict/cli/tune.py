from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import AMOUNTS, INPUT, NUMBERS, POSITIVE, SHARES
from gopredict.settings import VALIDATIONS, SplitSettings, TuningSettings

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "tune",
    o.networks_files,
    o.artifact("train"),
    o.terms,
    o.weighting,
    o.option("--pseudocounts", type=AMOUNTS, help="Grid of s.  [default: 0,1,2,4,...,512]"),
    o.option("--growths", type=NUMBERS, help="Grid of g.  [default: 0 and ±0.003125, doubling to ±0.05]"),
    o.option("--mus", type=SHARES, help="Grid of mu.  [default: 0.1,0.2,...,0.9]"),
    o.choice(
        "--setting", VALIDATIONS, TuningSettings.setting, "Hold-out. auto cuts by date if it can, else is synthetic."
    ),
    o.option("--earlier", type=INPUT, help="An older annotation file: train on it, and validate on TRAIN."),
    o.splitting,
    o.option(
        "--repeats", type=POSITIVE, default=TuningSettings.repeats, help="Splits: other seeds, or a year earlier each."
    ),
    o.choice("--search", ("joint", "two-step"), TuningSettings.search, "All three at once, or s and g and then mu."),
    o.option("--objective", default=TuningSettings.objective, help="combined (z-scores), rank, or one metric."),
    o.metrics,
    o.cutoffs,
    o.option("--guard/--no-guard", default=True, help="Keep the null parameters unless the gain exceeds its noise."),
    o.seed,
    o.cluster,
    o.output("Folder for grid.tsv, best.tsv, winners.tsv and grid.png."),
)
def command(w: Workspace) -> None:
    """Search ALBias's pseudocount and growth, and mu.

    Uses only TRAIN: part of it is held out. Pass best.tsv to `labelbias`, `solve` or `run` as --params.

    \b
    Example:
      gopredict tune networks.h5 train.h5 --aspect BP -o tuning/
    """
    from gopredict.cli import choices
    from gopredict.cli.delivery import deliver_tuning
    from gopredict.cli.reading import Reader
    from gopredict.tuning.search import tuning_job

    target, networks, train = w.output(folder=True), choices.networks(w), w.load(w["train"], "annotations")
    earlier = None
    if w["earlier"]:
        earlier = Reader(w).truth(w["earlier"], train.ontology, train.aliases, train.accepted).annotations
    settings = w.settings(TuningSettings()), w.settings(SplitSettings())
    job = tuning_job(networks, train, choices.term_choice(w), *settings, choices.weighting(w), earlier, w.executor)
    w.run(job, target, deliver_tuning)
