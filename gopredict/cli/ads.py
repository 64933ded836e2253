from typing import Any

from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import AdsSettings


@declare(
    "ads",
    o.artifact("train", metavar="ANNOTATIONS"),
    o.aspect,
    o.settings(
        AdsSettings,
        sample="Genes to draw; 0 takes all.",
        levels="Noise levels, evenly from 0 to 1.",
        noise="These noise levels instead.",
        repetitions="Sets at each level.",
        negatives_per_gene="Wrong terms added.",
        score_mean="Mean score; negatives get minus this.",
        score_sd="Standard deviation of the scores.",
        noise_threshold="A term is noise below this Jaccard index of ancestors.",
        parents="Nearest ancestors that a term may shift to.",
        false_positive_terms="Terms a gene in those sets.",
        min_term_size=o.MIN_TERM_SIZE,
    ),
    o.metrics,
    o.list_metrics,
    o.cutoffs,
    o.flag("--export-sets", "Also write the truth and every set as TSV, for another evaluator."),
    o.seed,
    o.cluster,
    o.output("Folder for scores.tsv, summary.tsv and the plots."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    train: o.File,
    settings: AdsSettings,
    export_sets: bool,
    shard: o.Shard,
    output: str,
) -> None:
    """Test which evaluation metrics can be trusted on your annotations.

    The Artificial Dilution Series adds known shares of noise to the true annotations. A good metric follows the
    signal (RC near 1) and is not fooled by sets that ignore the gene (FPS near 0). All metrics are tested, unless
    --metrics names some.

    \b
    Example:
      gopredict ads train.h5 --repetitions 100 --metrics all,my_module:my_metric -o ads/
    """
    from gopredict.studies.ads.series import Series

    o.refuse_together(typed, "export_sets", "shard")
    target, series = write.target(output, "", shard), Series.of(read.load(train, "annotations"), settings)
    write.job(target, series.job(), executor, shard)
    for name, table in series.exported() if export_sets else ():
        write.table(target / f"{name}.tsv", table)
