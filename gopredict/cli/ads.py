from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.cli.values import POSITIVE, SHARES
from gopredict.settings import AdsSettings

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace

_COUNT, _SPREAD = click.IntRange(min=0), click.FloatRange(0, 1e6)


@declare(
    "ads",
    o.artifact("train", metavar="ANNOTATIONS"),
    o.aspect,
    o.option("--sample", type=_COUNT, default=AdsSettings.sample, help="Genes to draw; 0 takes all."),
    o.option(
        "--levels", type=click.IntRange(2, 10001), default=AdsSettings.levels, help="Noise levels, evenly from 0 to 1."
    ),
    o.option("--noise", type=SHARES, help="These noise levels instead."),
    o.option("--repetitions", type=POSITIVE, default=AdsSettings.repetitions, help="Sets at each level."),
    o.option("--negatives-per-gene", type=_COUNT, default=AdsSettings.negatives_per_gene, help="Wrong terms added."),
    o.option(
        "--score-mean", type=_SPREAD, default=AdsSettings.score_mean, help="Mean score; negatives get minus this."
    ),
    o.option("--score-sd", type=_SPREAD, default=AdsSettings.score_sd, help="Standard deviation of the scores."),
    o.option(
        "--noise-threshold",
        type=click.FloatRange(0, 1, min_open=True),
        default=AdsSettings.noise_threshold,
        help="A term is noise below this Jaccard index of ancestors.",
    ),
    o.option("--parents", type=_COUNT, default=AdsSettings.parents, help="Nearest ancestors that a term may shift to."),
    o.option(
        "--false-positive-terms",
        type=POSITIVE,
        default=AdsSettings.false_positive_terms,
        help="Terms a gene in those sets.",
    ),
    o.min_term_size(AdsSettings.min_term_size),
    o.metrics,
    o.list_metrics,
    o.cutoffs,
    o.option("--export-sets", is_flag=True, help="Also write the truth and every set as TSV, for another evaluator."),
    o.seed,
    o.cluster,
    o.output("Folder for scores.tsv, summary.tsv and the plots."),
)
def command(w: Workspace) -> None:
    """Test which evaluation metrics can be trusted on your annotations.

    The Artificial Dilution Series adds known shares of noise to the true annotations. A good metric follows the
    signal (RC near 1) and is not fooled by sets that ignore the gene (FPS near 0). All metrics are tested, unless
    --metrics names some.

    \b
    Example:
      gopredict ads train.h5 --repetitions 100 --metrics all,my_module:my_metric -o ads/
    """
    from gopredict.ads.series import Series
    from gopredict.cli.delivery import deliver_dilution

    if w["export_sets"] and w["shard"]:
        raise click.UsageError("--export-sets does not go with --shard; the sets are the same in a run of their own")
    target = w.output(folder=True)
    series = Series.of(w.load(w["train"], "annotations"), w.settings(AdsSettings()))
    w.run(series.job(), target, deliver_dilution)
    for name, table in series.exported() if w["export_sets"] else ():
        w.table(target / f"{name}.tsv", table)
