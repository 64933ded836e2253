from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare(
    "combine",
    o.networks_files,
    o.artifact("bias_file", metavar="BIAS"),
    o.weighting,
    o.output("The composite, composite.h5. Its weights go beside it, to composite.weights.tsv."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    networks: o.Files,
    bias_file: o.File,
    weighting: str,
    weights: o.File | None,
    output: str,
) -> None:
    """Weigh the networks and add them up.

    Weights are fitted on the terms of BIAS. To fit them on other terms than you predict, give `solve` another bias.

    \b
    Example:
      gopredict combine networks.h5 bias.h5 -o composite.h5
    """
    o.refuse_together(typed, "weighting", "weights")
    target, given = write.target(output, "composite"), read.optional(gp.read_weights, weights)
    composite = gp.combine(read.networks(networks), read.load(bias_file, "bias"), given or weighting, executor)
    write.history.parameters["weighting"] = composite.method
    write.table(target.with_suffix(".weights.tsv"), composite.weight_table)
    write.save(target, composite)
