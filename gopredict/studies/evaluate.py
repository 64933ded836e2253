"""The evaluate stage: score one or more sets of predictions against a truth, aspect by aspect."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.evaluation.entries import Matrix, Predictions, true_by_term
from gopredict.evaluation.evaluator import Evaluator
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.tables import Tables, log_figures, side_by_side
from gopredict.evaluation.words import in_words
from gopredict.genes.alias_tables import with_alias_tables
from gopredict.genes.annotate import Later, annotate_later, as_truth
from gopredict.model.aliases import Aliases
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import row_sizes
from gopredict.model.bias import Bias, Labels
from gopredict.model.genome import GenomeScores
from gopredict.model.networks import Networks
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records
from gopredict.model.scores import Scored, Scores, TopScores
from gopredict.model.truth import Truth
from gopredict.propagation.negatives import negatives
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import EvaluationSettings

log = logging.getLogger(__name__)

Entry = Predictions | Callable[[], Records]


@dataclass(frozen=True)
class Results:
    """Data frames, named as the files that `evaluate` writes. `ia` is empty where it was given. `baselines` has
    what the main metrics would be with no evidence, where one set of our own scores was evaluated."""

    summary: pd.DataFrame
    per_term: pd.DataFrame
    curves: pd.DataFrame
    ia: pd.DataFrame
    outcomes: dict[tuple[str, str], Tables]
    baselines: pd.DataFrame = field(default_factory=pd.DataFrame)

    def value(self, metric: str, aspect: str | None = None) -> float:
        """One figure, where there is one set of predictions."""
        rows = self.summary[
            (self.summary["metric"] == metric) & ((self.summary["aspect"] == aspect) | (aspect is None))
        ]
        if len(rows) != 1:
            raise UserError(f"{len(rows)} figures are called {metric}: choose an aspect, or look in the summary")
        return float(rows["value"].item())

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("per_term", "ia", "curves", "baselines", "summary")}

    def figures(self) -> dict[str, Any]:
        if not len(self.curves):
            return {}
        from gopredict.results.plots.evaluation import threshold_curves

        return {"curves": threshold_curves(self.curves)}


def evaluate(
    predictions: Predictions | Mapping[str, Entry] | Iterable[tuple[str, Entry]],
    truth: Later | None,
    train: Annotations | None = None,
    settings: EvaluationSettings | None = None,
    ia: Mapping[str, float] | None = None,
    gold: Records | Annotations | None = None,
    executor: Executor | None = None,
    *,
    ontology: Ontology | None = None,
    ids: Sequence[Records] = (),
) -> Results:
    """Score predictions against a truth. All entries are scored on the same genes and terms.

    Args:
        predictions: Scores, a table from `read_predictions`, or several of either by name. A function that returns
            a table is called when its turn comes, so that only one table is held at a time.
        truth: What came true: a table from `read_labels`, or a `Truth`. It may be None if there is a gold standard.
        train: What was known before, which counts neither way. By default, the labels that scores carry.
        settings: The metrics, and which terms, genes and evidence codes to score.
        ia: Information accretion by term, in place of that of `train`.
        gold: A table from `read_gold_standard`. Only its terms are scored.
        executor: Threads and memory.
        ontology: What the truth is read against, where there is no `train`.
        ids: Tables from `read_aliases`, which link the names of the predictions and of the truth.

    Returns:
        The data frames `summary`, `per_term`, `curves` and `ia`. `value(metric, aspect)` gives one figure.
    """
    entries = {"predictions": predictions} if isinstance(predictions, Predictions) else dict(predictions)
    settings, matrices = settings or EvaluationSettings(), [one for one in entries.values() if isinstance(one, Matrix)]
    ours = next((one.labels for one in matrices if isinstance(one, Scores | TopScores)), None)
    if train and ontology:
        raise UserError("`train=` brings its own ontology: give no other")
    ontology = train.ontology if train else ontology
    genome = next((one for one in matrices if isinstance(one, GenomeScores)), None)
    ontology = ontology or (genome.labels.ontology if genome else None)
    if ours and not ontology and isinstance(truth or gold, Records):
        raise UserError("scores need the ontology that the truth is read against: give `train=train.h5`")
    if ontology and settings.cafa:
        ontology = replace(ontology, replacements={}, obsolete=[*ontology.obsolete, *ontology.replacements])
        train = train and replace(train, ontology=ontology)
    later, tested = under_one_naming(truth, gold, ontology, (ours or train), ids, settings)
    if (
        ours
        and not genome
        and train is None
        and not settings.listed_only
        and (given := later.annotations if later else tested)
    ):
        train = ours.as_annotations(given.ontology)
    evaluator = Evaluator(later, train, tested, settings, ia, matrices, len(matrices) < len(entries), executor)
    parts = []
    for name, entry in entries.items():
        if isinstance(entry, Matrix):
            labels = entry.labels if isinstance(entry, Scored) else None
            parts += evaluator.tables(name, entry, partial(negatives_that_turned_positive, labels))
            continue
        table = evaluator.table_of(entry if isinstance(entry, Records) else entry())
        for model, rows in table.by_model(name):
            parts += evaluator.tables(model, rows)
    weights = pd.DataFrame({"term": evaluator.ontology.ids, "ia": evaluator.information.ia} if ia is None else {})
    results = Results(
        *side_by_side(parts), weights, {tuple(part.summary.loc[0, ["predictions", "aspect"]]): part for part in parts}
    )
    if len(entries) == 1 and matrices and isinstance(matrices[0], Scores) and not settings.cafa:
        results = replace(results, baselines=evaluator.baselines(matrices[0], parts))
    log_figures(results.summary, ["aspect", "metric"], "predictions")
    for sentence in in_words(results.summary):
        log.info("%s", sentence)
    return results


def under_one_naming(
    truth: Later | None,
    gold: Records | Annotations | None,
    ontology: Ontology | None,
    named: Labels | Annotations | Networks | None,
    ids: Sequence[Records],
    settings: EvaluationSettings,
) -> tuple[Truth | None, Annotations | None]:
    """The truth and the gold standard under the gene names of `named`, or else under the truth's own."""
    aliases = with_alias_tables(named.aliases, ids) if named else Aliases()
    later = as_truth(truth, ontology, aliases, settings) if truth else None
    if later:
        ontology, own = ontology or later.annotations.ontology, later.annotations.aliases
        aliases = own if named else with_alias_tables(own, ids)
        later = replace(later, annotations=later.annotations if named else replace(later.annotations, aliases=aliases))
    return later, annotate_later(gold, ontology, aliases) if isinstance(gold, Records) else gold


def negatives_that_turned_positive(labels: Labels | None, questions: GroundTruth) -> dict[str, int]:
    if not isinstance(labels, Bias) or labels.settings.negatives == "none":
        return {}
    true = true_by_term(labels, questions)
    scored = np.flatnonzero(row_sizes(true))
    bias, true, chosen, wrong = labels.for_terms(scored), true[scored], 0, 0
    for block in panel_slices(len(scored)):
        panel = TermPanel(bias, block)
        negative = negatives(panel)
        chosen += int(negative[:, : len(panel.terms)].sum())
        wrong += int(negative[panel.entries(true)].sum())
    return {"negatives_chosen": chosen, "negatives_turned_positive": wrong}
