from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import SolveSettings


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
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    composite: o.File,
    bias_file: o.File,
    settings: SolveSettings,
    top: int | None,
    shard: o.Shard,
    output: str,
) -> None:
    """Propagate the labels over the composite network, for all terms together.

    \b
    Example:
      gopredict solve composite.h5 bias.h5 -o scores.h5
    """
    from gopredict.propagation.solve import solve_job

    target = write.target(output, "top-scores" if top else "scores", shard)
    job = solve_job(read.load(composite, "composite"), read.load(bias_file, "bias"), settings, top or 0)
    write.job(target, job, executor, shard)
