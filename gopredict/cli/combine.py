from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "combine",
    o.networks_files,
    o.artifact("bias_file", metavar="BIAS"),
    o.weighting,
    o.output("The composite, composite.h5. Its weights go beside it, to composite.weights.tsv."),
)
def command(w: Workspace) -> None:
    """Weigh the networks and add them up.

    Weights are fitted on the terms of BIAS. To fit them on other terms than you predict, give `solve` another bias.

    \b
    Example:
      gopredict combine networks.h5 bias.h5 -o composite.h5
    """
    from gopredict.cli import choices
    from gopredict.weighting.combine import combine, weight_table

    target = w.output("composite")
    composite = combine(choices.networks(w), w.load(w["bias_file"], "bias"), choices.weighting(w), w.executor)
    w.table(target.with_suffix(".weights.tsv"), weight_table(composite))
    w.save(target, composite)
