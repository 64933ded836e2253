import os
from dataclasses import replace
from typing import Any

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.errors import UserError
from gopredict.settings import CafaSettings, EvaluationSettings


@declare(
    "evaluate",
    o.artifact("predictions", nargs=-1, required=True),
    o.truth,
    o.gold,
    o.train,
    o.obo,
    o.ids,
    o.taxon,
    o.file("--ia", "Information accretion, term and value.  [default: computed from --train]"),
    o.listed_only,
    o.aspect,
    o.term_list,
    o.metrics,
    o.list_metrics,
    o.cutoffs,
    o.settings(
        EvaluationSettings,
        keep_known="Score also what --train already has.",
        all_terms="Score a scores.h5 on all its aspects' terms, not just its own.",
        min_term_size=o.MIN_TERM_SIZE,
        propagation="A term takes its descendants' best score always, or if it has none.",
        curves="Write PR and remaining-uncertainty curves, as TSV and plots.",
    ),
    o.flag("--cafa as_cafaeval", "Follow cafaeval's conventions, to match published figures."),
    o.settings(
        CafaSettings,
        step="--cafa: grid step.",
        normalisation="--cafa: genes to average over.",
        roots="--cafa: whether the roots count.",
        max_terms="--cafa: terms read for each gene and aspect.",
    ),
    o.bootstrap(0),
    o.seed,
    o.dropped,
    o.output("Folder for summary.tsv, per_term.tsv and ia.tsv."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    typed: dict[str, Any],
    predictions: o.Files,
    truth: o.File | None,
    gold: o.File | None,
    train: o.File | None,
    obo: o.File | None,
    ids: o.Files,
    ia: o.File | None,
    settings: EvaluationSettings,
    as_cafaeval: bool,
    cafa: CafaSettings,
    output: str,
) -> None:
    """Score predictions against a truth.

    PREDICTIONS are scores.h5 files, any tool's gene-term-score tables or CAFA submissions, or folders of them.
    Several give one ranked table. What --train already has counts neither way. Thresholds are exact.

    The folder of `split --folds` is scored fold by fold, and pooled. Its scores lie in each fold's folder or, with
    the split as --truth, in folders of the same names.

    \b
    Examples:
      gopredict evaluate scores.h5 --train train.h5 --truth later.gaf.gz -o metrics/
      gopredict evaluate folds/ -o metrics/
      gopredict evaluate submissions/ --obo go.obo --truth truth.tsv --ia ia.tsv --cafa -o metrics/
    """
    from gopredict.io.fold_folders import fold_folders, predictions_in

    if not as_cafaeval and (idle := sorted(typed.keys() & vars(cafa))):
        raise UserError(f"`{idle[0]}=` needs `cafa=`")
    folder = write.into(output).folder
    folds = fold_folders(predictions)
    if folds and (truth is None or os.path.isdir(truth.path)):
        if idle := sorted(typed.keys() & {"gold", "train", "obo", "ids", "ia", "as_cafaeval", "curves"}):
            raise UserError(
                f"`{idle[0].replace('as_cafaeval', 'cafa')}=` is not for folds, which bring their own annotations"
            )
        splits = fold_folders([truth]) if truth else folds
        if [one.name for one in splits] != [one.name for one in folds]:
            raise UserError("the predictions and --truth have different folds")
        entries = (
            {name: read.predictions(file) for name, file in predictions_in(one, splits == folds).items()}
            for one in folds
        )
        settings = settings if "bootstrap" in typed else replace(settings, bootstrap=1000)
        write.study(folder, gp.evaluate_folds(entries, read.folds(splits), settings, executor))
        return
    files = {
        name if len(predictions) == 1 else file.path: file
        for given in predictions
        for name, file in given.inside("**/*").items()
    }
    known = read.load(train, "annotations") if train else None
    ontology, tables = read.optional(gp.read_ontology, obo), read.alias_tables(ids)
    results = gp.evaluate(
        {name: read.predictions(file) for name, file in files.items()},
        read.later(truth),
        known,
        replace(settings, cafa=cafa if as_cafaeval else None),
        read.optional(gp.read_named_numbers, ia),
        read.optional(gp.read_gold_standard, gold),
        executor,
        ontology=ontology,
        ids=tables,
    )
    write.study(folder, results)
