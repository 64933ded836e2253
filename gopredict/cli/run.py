from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "run",
    o.labels,
    o.sources,
    o.identity,
    o.terms,
    o.choice("--method", METHODS, DEFAULT_METHOD, "What to run. The options below change its parts."),
    o.bias,
    o.weighting,
    o.solver,
    o.params,
    o.option("--tune", is_flag=True, help="Tune pseudocount, growth and mu first, as `tune` does by default."),
    o.iea,
    o.seed,
    o.truth,
    o.cutoffs,
    o.top("New genes for each term in predictions.tsv.", 20),
    o.option("--report", is_flag=True, help="Also write report.html."),
    o.output("Folder for every stage's output."),
)
def command(w: Workspace) -> None:
    """Go from raw files to ranked predictions.

    Chains the stages, and leaves each one's artifact beside scores.h5 and predictions.tsv. With --truth, it also
    evaluates the scores.

    \b
    Example:
      gopredict run --obo go.obo --gaf sgd.gaf.gz --edges ppi.tsv --profiles expression.tsv \\
        --attributes domains.tsv --aspect BP -o out/
    """
    from gopredict.cli.chain import run_chain

    run_chain(w, w.output(folder=True))
