from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import SplitSettings, TermChoice, TuningSettings


@declare(
    "tune",
    o.networks_files,
    o.artifact("train"),
    o.terms,
    o.weighting,
    o.settings(
        TuningSettings,
        pseudocounts="Grid of s.  [default: 0,1,2,4,...,512]",
        growths="Grid of g.  [default: 0 and ±0.003125, doubling to ±0.05]",
        mus="Grid of mu.  [default: 0.1,0.2,...,0.9]",
        setting="Hold-out. auto cuts by date if it can, else is synthetic.",
        repeats="Splits: other seeds, or a year earlier each.",
        search="All three at once, or s and g and then mu.",
        objective="combined (z-scores), rank, or one metric.",
        guard="Keep the null parameters unless the gain exceeds its noise.",
    ),
    o.file("--earlier", "An older annotation file: train on it, and validate on TRAIN."),
    o.splitting,
    o.metrics,
    o.cutoffs,
    o.seed,
    o.cluster,
    o.output("Folder for grid.tsv, best.tsv, winners.tsv and grid.png."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    networks: o.Files,
    train: o.File,
    choice: TermChoice,
    settings: TuningSettings,
    splitting: SplitSettings,
    weighting: str,
    weights: o.File | None,
    earlier: o.File | None,
    shard: o.Shard,
    output: str,
) -> None:
    """Search ALBias's pseudocount and growth, and mu.

    Uses only TRAIN: part of it is held out. Pass best.tsv to `labelbias`, `solve` or `run` as --params.

    \b
    Example:
      gopredict tune networks.h5 train.h5 --aspect BP -o tuning/
    """
    from gopredict.studies.tuning.search import tuning_job

    o.refuse_together(typed, "weighting", "weights")
    target, given = write.target(output, "", shard), read.optional(gp.read_weights, weights)
    inputs = read.networks(networks), read.load(train, "annotations")
    job = tuning_job(*inputs, choice, settings, splitting, given or weighting, read.later(earlier), executor)
    write.job(target, job, executor, shard)
