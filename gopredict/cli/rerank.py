from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "rerank", o.artifact("scores"), o.train, o.companions, o.iea, o.seed, o.output("The probabilities, as scores.")
)
def command(w: Workspace) -> None:
    """Turn propagation scores into more accurate probabilities.

    A gradient-boosted model learns from annotations hidden inside the training file. Its output is the probability
    that a gene gains the term, given that it gains some term of that aspect. The other artifacts are looked for
    beside SCORES.

    \b
    Example:
      gopredict rerank out/scores.h5 -o out/learned.h5
    """
    from gopredict.cli.companions import companion
    from gopredict.learning.rerank import rerank
    from gopredict.settings import LearningSettings

    target, scores = w.output("scores"), w.load(w["scores"], "scores", "top-scores")
    train, networks, composite = (companion(w, w["scores"], name) for name in ("train", "networks", "composite"))
    w.save(
        target,
        rerank(train, networks, scores.bias, composite, scores.settings, w.settings(LearningSettings()), w.executor),
    )
