import os
from collections.abc import Sequence

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.errors import UserError
from gopredict.settings import METHODS, STUDIES, EvaluationSettings, TermChoice


@declare(
    "compare",
    o.networks_files,
    o.artifact("train", metavar="TRAIN|FOLDS"),
    o.truth,
    o.gold,
    o.listed_only,
    o.ids,
    o.taxon,
    o.terms,
    o.option("--method", "methods", multiple=True, metavar="NAME[:KEY=VALUE]", help=f"One of {', '.join(METHODS)}."),
    o.words(
        "--study",
        "studies",
        metavar="NAMES",
        help=f"Sets of methods: {', '.join(STUDIES)}.  [default: all but networks]",
    ),
    o.option("--curve-term", multiple=True, metavar="ID", help="Draw ROC and PR curves for this term."),
    o.metrics,
    o.cutoffs,
    o.bootstrap(1000),
    o.seed,
    o.output("Folder for summary.tsv, by_size.tsv, per_term.tsv and the plots."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    networks: o.Files,
    train: o.File,
    truth: o.File | None,
    gold: o.File | None,
    ids: o.Files,
    choice: TermChoice,
    settings: EvaluationSettings,
    methods: Sequence[str],
    studies: Sequence[str],
    curve_term: Sequence[str],
    output: str,
) -> None:
    """Compare methods on one hold-out.

    Differences are paired over terms, and are from the first method. A method's keys are the options of `run`
    (bias, negatives, weighting, mu, iea, ...), and name, fit-negatives and without=NETWORK. The study `networks`
    leaves each network out in turn. With no --truth or --gold, a synthetic split of TRAIN is the hold-out.
    FOLDS is the folder of `split --folds`: every fold is scored, and the figures are pooled.

    \b
    Examples:
      gopredict compare networks.h5 train.h5 --truth later.gaf.gz --aspect BP -o comparison/
      gopredict compare networks.h5 folds/ --study methods -o comparison/
      gopredict compare networks.h5 train.h5 --method swsn-albias --method swsn-albias:mu=0.2 -o comparison/
    """
    from gopredict.io.fold_folders import fold_folders

    if folds := fold_folders([*networks, train]):
        if truth or gold or ids or curve_term:
            raise UserError("folds bring their own truth: leave out --truth, --gold, --ids and --curve-term")
        folder, built = (
            write.into(output).folder,
            read.networks([one for one in networks if not os.path.isdir(one.path)]),
        )
        write.study(
            folder, gp.compare_folds(methods, built, read.folds(folds), choice, settings, executor, studies=studies)
        )
        return
    folder, inputs = (
        write.into(output).folder,
        (read.networks(networks), read.load(train, "annotations"), read.later(truth)),
    )
    tested, tables = read.optional(gp.read_gold_standard, gold), read.alias_tables(ids)
    write.study(
        folder,
        gp.compare(methods, *inputs, choice, settings, tested, curve_term, executor, studies=studies, ids=tables),
    )
