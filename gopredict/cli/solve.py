from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "solve",
    o.artifact("composite"),
    o.artifact("bias_file", metavar="BIAS"),
    o.solver,
    o.params,
    o.top("Keep only each term's N best new genes, where all scores would be too many."),
    o.cluster,
    o.output("The scores, scores.h5."),
)
def command(w: Workspace) -> None:
    """Propagate the labels over the composite network, for all terms together.

    \b
    Example:
      gopredict solve composite.h5 bias.h5 -o scores.h5
    """
    from gopredict.cli import choices
    from gopredict.propagation.solve import solve_job
    from gopredict.settings import SolveSettings

    target, settings = (
        w.output("top-scores" if w["top"] else "scores"),
        w.settings(SolveSettings(), **choices.tuned_parameters(w)),
    )
    job = solve_job(w.load(w["composite"], "composite"), w.load(w["bias_file"], "bias"), settings, w["top"] or 0)
    w.run(job, target, type(w).save)
