from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import INPUT, POSITIVE
from gopredict.settings import CafaSettings

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


_CAFA_ONLY = ("step", "normalisation", "roots", "max_terms")


@declare(
    "evaluate",
    o.artifact("predictions", nargs=-1, required=True),
    o.truth,
    o.gold,
    o.train,
    o.obo,
    o.ids,
    o.taxon,
    o.option("--ia", type=INPUT, help="Information accretion, term and value.  [default: computed from --train]"),
    o.option("--keep-known", is_flag=True, help="Score also what --train already has."),
    o.listed_only,
    o.aspect,
    o.term_list,
    o.option("--all-terms", is_flag=True, help="Score a scores.h5 on all its aspects' terms, not just its own."),
    o.metrics,
    o.list_metrics,
    o.cutoffs,
    o.min_term_size(1),
    o.choice(
        "--propagation", ("max", "fill"), "max", "A term takes its descendants' best score always, or if it has none."
    ),
    o.option("--cafa", "as_cafaeval", is_flag=True, help="Follow cafaeval's conventions, to match published figures."),
    o.option(
        "--step", type=click.FloatRange(1e-6, 1, max_open=True), default=CafaSettings.step, help="--cafa: grid step."
    ),
    o.choice("--normalisation", ("cafa", "pred", "gt"), CafaSettings.normalisation, "--cafa: genes to average over."),
    o.option("--roots/--no-roots", default=True, help="--cafa: whether the roots count."),
    o.option("--max-terms", type=POSITIVE, help="--cafa: terms read for each gene and aspect."),
    o.bootstrap(0),
    o.seed,
    o.option("--curves", is_flag=True, help="Write PR and remaining-uncertainty curves, as TSV and plots."),
    o.dropped,
    o.output("Folder for summary.tsv, per_term.tsv and ia.tsv."),
)
def command(w: Workspace) -> None:
    """Score predictions against a truth.

    PREDICTIONS are scores.h5 files, any tool's gene-term-score tables or CAFA submissions, or folders of them.
    Several give one ranked table. What --train already has counts neither way. Thresholds are exact.

    \b
    Examples:
      gopredict evaluate scores.h5 --train train.h5 --truth later.gaf.gz -o metrics/
      gopredict evaluate submissions/ --obo go.obo --truth truth.tsv --ia ia.tsv --cafa -o metrics/
    """
    from gopredict.cli import judging

    if not w["as_cafaeval"] and (typed := [name for name in _CAFA_ONLY if w.typed(name)]):
        raise click.UsageError(f"--{typed[0].replace('_', '-')} needs --cafa")
    folder = w.output(folder=True)
    judging.write_results(w, folder, judging.evaluate_files(w))
