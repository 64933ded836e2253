from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import INPUT

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "query",
    o.artifact("files", nargs=-1, required=True, metavar="NETWORKS...|SCORES"),
    o.words("--gene", metavar="NAME", help="A query gene, by any of its names."),
    o.option(
        "--gene-list", type=INPUT, help="A file of query genes.  [default: standard input, if nothing else is asked]"
    ),
    o.option("--sets", type=INPUT, help="Many gene lists: GMT, or rows of gene and set."),
    o.term_list,
    o.train,
    o.companions,
    o.aspect,
    o.top("Hits for each query.", 50),
    o.mu,
    o.option(
        "--explain/--no-explain", default=None, help="Add each hit's leading parts.  [default: for a single query]"
    ),
    o.option("--confidence", type=o.OUTPUT, help="Write each query's cross-validated recall to this TSV."),
    o.option("--export-weights", type=o.OUTPUT, help="Write each query's network weights to this TSV."),
    o.seed,
    o.output("The file to write.  [default: standard output]", required=False),
)
def command(w: Workspace) -> None:
    """Find genes that belong with a list or a term, or a gene's functions.

    With networks: the best new genes for a gene list, for each set of --sets, or for terms (which need --train).
    The networks are weighted for each query, and more equally the shorter it is. A single query also says how many
    of its own genes come back when hidden. With scores: each gene's most likely new terms.

    \b
    Examples:
      gopredict query networks.h5 --gene CDC27 --gene APC11 --gene CDC16
      gopredict query networks.h5 --train train.h5 --term "DNA repair" --top 20
      gopredict query scores.h5 --gene YDR179C
    """
    from gopredict.cli.asking import answer

    answer(w)
