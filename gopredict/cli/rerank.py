from dataclasses import replace
from pathlib import Path

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import LearningSettings


@declare(
    "rerank",
    o.artifact("scores", metavar="SCORES|BIAS"),
    o.companions,
    o.iea,
    o.seed,
    o.model,
    o.option("--export-model", type=o.OUTPUT, help="Also write the ranker that was used, for --model."),
    o.cluster,
    o.output("The probabilities, as scores."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    scores: o.File,
    files: o.Companions,
    settings: LearningSettings,
    model: o.File | None,
    export_model: str | None,
    shard: o.Shard,
    output: str,
) -> None:
    """Give probabilities for the terms of earlier scores, or of a bias.

    A score is the probability that a gene gains the term by experiment within four years, given that it gains some
    specific term of that aspect. The other artifacts are looked for beside the first.

    \b
    Examples:
      gopredict rerank out/scores.h5 -o out/learned.h5
      gopredict rerank bias.h5 --train train.h5 --networks networks.h5 --shard 3/20 -o parts/
    """
    from gopredict.ranker.rerank import ranking_job

    target, stored = write.target(output, "scores", shard), read.open(scores, "scores", "top-scores", "bias")
    given, train = stored.value(), read.train_behind(stored, files).value()
    if stored.kind == "bias":
        beside = [replace(scores, path=str(Path(scores.path).with_name("networks.h5")), role="networks")]
        composite = read.load(files.composite, "composite") if files.composite else None
        networks, bias, solving = read.networks(files.networks or beside), given, None
    else:
        (networks, composite), bias, solving = read.behind(stored, files), given.bias, given.settings
    job = ranking_job(train, networks, bias, composite, solving, settings, executor, read.ranker(model))
    write.job(target, job, executor, shard)
    if export_model:
        write.save(export_model, job.assembler.learned.ranker)
