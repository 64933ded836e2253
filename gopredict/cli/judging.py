"""The files of an evaluation, for `evaluate` and `run`."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

from gopredict.annotating.grouping import with_alias_tables
from gopredict.artifacts.hdf5 import is_hdf5
from gopredict.artifacts.store import BARE
from gopredict.cli import choices
from gopredict.cli.reading import Reader
from gopredict.cli.workspace import Workspace
from gopredict.errors import UserError
from gopredict.evaluating.evaluate import evaluate
from gopredict.evaluating.tables import Results
from gopredict.evaluating.words import in_words
from gopredict.metrics.registry import choose_metrics
from gopredict.model.aliases import Aliases
from gopredict.model.scores import Scores, TopScores
from gopredict.readers.lists import read_named_numbers
from gopredict.readers.predictions import read_predictions
from gopredict.settings import CafaSettings, EvaluationSettings

log = logging.getLogger(__name__)


def evaluate_files(w: Workspace) -> Results:
    reader, files = Reader(w), _prediction_files(w["predictions"])
    matrices = {name: w.load(path, "scores", "top-scores", BARE) for name, path in files.items() if is_hdf5(path)}
    settings = w.settings(
        EvaluationSettings(),
        terms=choices.listed_terms(w),
        cafa=w.settings(CafaSettings()) if w["as_cafaeval"] else None,
    )
    choose_metrics(settings.metrics, settings.cutoffs)
    train = w.load(w["train"], "annotations") if w["train"] else None
    if train and w["obo"]:
        raise UserError("--train brings its own ontology: leave out --obo")
    ontology = train.ontology if train else reader.ontology()
    if ontology and settings.cafa:
        ontology = replace(ontology, replacements={}, obsolete=[*ontology.obsolete, *ontology.replacements])
    ours = [matrix.bias for matrix in matrices.values() if isinstance(matrix, Scores | TopScores)]
    aliases = ours[0].aliases if ours else train.aliases if train else Aliases()
    if ours and not (train or ontology or is_hdf5(w["truth"] or "")):
        raise UserError("scores need the ontology that the truth is read against: give --train train.h5")
    tables = reader.alias_tables()
    aliases = with_alias_tables(aliases, tables) if aliases.table else aliases
    truth = reader.truth(w["truth"], ontology, aliases) if w["truth"] else None
    if truth:
        ontology, own = ontology or truth.annotations.ontology, truth.annotations.aliases
        aliases = own if aliases.table else with_alias_tables(own, tables)
        truth = replace(truth, annotations=replace(truth.annotations, aliases=aliases))
    gold = reader.gold_standard(ontology, aliases)
    entries = {
        name: matrices.get(name) or partial(reader.table, read_predictions, path) for name, path in files.items()
    }
    ia = read_named_numbers(w.source(w["ia"]), executor=w.executor) if w["ia"] else None
    results = evaluate(entries, truth, train, settings, ia, gold, w.executor)
    reader.write_dropped(truth, gold, results)
    return results


def write_results(w: Workspace, folder: Path, results: Results) -> None:
    w.record_provenance(folder)
    w.table(folder / "per_term.tsv", results.per_term)
    if not w["ia"]:
        w.table(folder / "ia.tsv", results.ia)
    if len(results.curves):
        from gopredict.plots.evaluation import threshold_curves

        w.table(folder / "curves.tsv", results.curves)
        w.figure(folder / "curves.png", threshold_curves(results.curves))
    w.table(folder / "summary.tsv", results.summary)
    figures = results.summary.pivot_table(
        "value", ["aspect", "metric"], "predictions", sort=False, dropna=False
    ).dropna(how="all")
    log.info("%s", figures.rename_axis(columns=None).to_string(float_format=_figure))
    for sentence in in_words(results.summary):
        log.info("%s", sentence)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value > 999 else f"{value:.4g}"


def _prediction_files(given: tuple[str, ...]) -> dict[str, str]:
    """By a name for tables: a file's path as given, or its path inside a given folder."""
    files = {}
    for path in given:
        if not Path(path).is_dir():
            files[path] = path
            continue
        inside = [file.relative_to(path) for file in sorted(Path(path).rglob("*")) if file.is_file()]
        visible = [file for file in inside if not any(part.startswith(".") for part in file.parts)]
        if not visible:
            raise UserError(f"{path}: the folder holds no files")
        files |= {str(file if len(given) == 1 else path / file): str(path / file) for file in visible}
    return files
