from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import LearningSettings


@declare(
    "rerank",
    o.artifact("scores"),
    o.companions,
    o.iea,
    o.seed,
    o.file("--model", "Apply this ranker instead of fitting one."),
    o.option("--export-model", type=o.OUTPUT, help="Also write the ranker, for --model."),
    o.output("The probabilities, as scores."),
)
def command(
    read: "o.Reader",
    write: "o.Outputs",
    executor: "o.Executor",
    typed: dict[str, Any],
    scores: o.File,
    files: o.Companions,
    settings: LearningSettings,
    model: o.File | None,
    export_model: str | None,
    output: str,
) -> None:
    """Turn propagation scores into more accurate probabilities.

    A gradient-boosted model learns from annotations hidden inside the training file. Its output is the probability
    that a gene gains the term, given that it gains some term of that aspect. The other artifacts are looked for
    beside SCORES.

    \b
    Example:
      gopredict rerank out/scores.h5 -o out/learned.h5
    """
    for fitting in ("iea", "seed", "export_model"):
        o.refuse_together(typed, "model", fitting)
    target, stored = write.target(output, "scores"), read.open(scores, "scores", "top-scores")
    linear, (networks, composite) = stored.value(), read.behind(stored, files)
    stages = read.train_behind(stored, files).value(), networks, linear.bias, composite, linear.settings
    ranker = read.load(model, "ranker") if model else gp.fit_ranker(*stages, settings, executor)
    write.save(target, gp.rerank(*stages, settings, executor, ranker))
    if export_model:
        write.save(export_model, ranker)
