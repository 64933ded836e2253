from collections.abc import Sequence

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare(
    "train-ranker",
    o.file(
        "--releases",
        "The older annotations, networks of their time, and the later annotations in any label format.",
        nargs=3,
        multiple=True,
        required=True,
        metavar="TRAIN NETWORKS LATER",
    ),
    o.taxon,
    o.seed,
    o.output("The ranker, for --model."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    releases: Sequence[o.Files],
    seed: int,
    output: str,
) -> None:
    """Train a ranker on real history: what later releases added to earlier ones.

    This is how the shipped ranker was made. Give several species if you can, each with about four years between its
    two releases. The ranker records the species and the years.

    \b
    Example:
      gopredict train-ranker --releases 2019/train.h5 2019/networks.h5 2023.gaf.gz -o ranker.h5
    """
    target = write.target(output, "ranker")
    pairs = (
        (read.load(train, "annotations"), read.networks([nets]), read.truth(later)) for train, nets, later in releases
    )
    write.save(target, gp.train_ranker(pairs, seed, executor))
