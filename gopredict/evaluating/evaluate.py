"""Score one or more sets of predictions against a truth, aspect by aspect."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from gopredict.compute.executor import Executor
from gopredict.evaluating.entries import Matrix, Predictions, PredictionTable
from gopredict.evaluating.evaluator import Evaluator
from gopredict.evaluating.tables import Results
from gopredict.model.annotations import Annotations
from gopredict.model.records import Records
from gopredict.model.scores import Scores, TopScores
from gopredict.model.truth import Truth
from gopredict.settings import EvaluationSettings

log = logging.getLogger(__name__)
Entry = Predictions | Callable[[], Records]


def evaluate(
    predictions: Predictions | Mapping[str, Entry] | Iterable[tuple[str, Entry]],
    truth: Truth | None,
    train: Annotations | None = None,
    settings: EvaluationSettings | None = None,
    ia: Mapping[str, float] | None = None,
    gold: Annotations | None = None,
    executor: Executor | None = None,
) -> Results:
    """Score predictions against a truth. All entries are scored on the same genes and terms.

    Args:
        predictions: Scores, a table from `read_predictions`, or several of either by name. A function that returns
            a table is called when its turn comes, so that only one table is held at a time.
        truth: What came true. It may be None if there is a gold standard.
        train: What was known before, which counts neither way. By default, the labels that scores carry.
        settings: The metrics, and which terms and genes to score.
        ia: Information accretion by term, in place of that of `train`.
        gold: Positives and negatives (as negated rows) of some terms. Only those terms are scored.
        executor: Threads and memory.

    Returns:
        The data frames `summary`, `per_term`, `curves` and `ia`. `value(metric, aspect)` gives one figure.
    """
    entries = {"predictions": predictions} if isinstance(predictions, Predictions) else dict(predictions)
    settings, given = settings or EvaluationSettings(), truth.annotations if truth else gold
    ours = [entry for entry in entries.values() if isinstance(entry, Scores | TopScores)]
    if ours and given and train is None and not settings.listed_only:
        train = ours[0].bias.as_annotations(given.ontology)
    matrices = [entry for entry in entries.values() if isinstance(entry, Matrix)]
    evaluator = Evaluator(truth, train, gold, settings, ia, matrices, len(matrices) < len(entries), executor)
    tables, sources = [], []
    for name, entry in entries.items():
        if isinstance(entry, Matrix):
            tables += evaluator.tables(name, entry)
            continue
        table, report = evaluator.table_of(entry if isinstance(entry, Records) else entry())
        sources.append(report)
        for model, rows in _models(name, table):
            tables += evaluator.tables(model, rows)
    return replace(Results.of(tables, evaluator.information, evaluator.ontology), sources=sources)


def _models(name: str, table: PredictionTable) -> Iterator[tuple[str, PredictionTable]]:
    """A CAFA submission may hold several models, each an entry of its own."""
    if table.model is None:
        yield name, table
        return
    for model in sorted(set(table.model.tolist())):
        yield f"{name} model {model}", table.of_rows(table.model == model)
