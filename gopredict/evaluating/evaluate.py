"""Score one or more sets of predictions against a truth, aspect by aspect."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gopredict.bias.choose import listed_terms
from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluating import entries
from gopredict.evaluating.entries import Predictions, PredictionTable
from gopredict.evaluating.tables import Results, Tables, tabulate, tabulate_bounds
from gopredict.holdout.questions import Questions, ask, with_gold_standard
from gopredict.metrics.evaluation import Evaluation
from gopredict.metrics.information import Information
from gopredict.metrics.predictions import ScoreMatrix
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array
from gopredict.model.records import Records
from gopredict.model.scores import BareScores, Scores, TopScores
from gopredict.model.truth import Truth
from gopredict.settings import EvaluationSettings

log = logging.getLogger(__name__)
Matrix = Scores | TopScores | BareScores


def evaluate(
    predictions: Predictions | Mapping[str, Predictions] | Iterable[tuple[str, Predictions]],
    truth: Truth | None,
    train: Annotations | None = None,
    settings: EvaluationSettings | None = None,
    ia: Mapping[str, float] | None = None,
    gold: Annotations | None = None,
    executor: Executor | None = None,
) -> Results:
    """What `train` already has is left out of the truth and the predictions, unless `settings.keep_known`."""
    if isinstance(predictions, Predictions):
        predictions = {"predictions": predictions}
    judge = Judge.of(truth, train, settings or EvaluationSettings(), ia, gold, executor or Executor())
    named = predictions.items() if isinstance(predictions, Mapping) else predictions
    return Results.of(
        [tables for name, entry in named for tables in judge.score(name, entry)],
        judge.information,
        judge.reference.ontology,
    )


@dataclass(frozen=True)
class Judge:
    """Everything about an evaluation but the predictions. `reference` gives the ontology and the aliases."""

    truth: Truth | None
    gold: Annotations | None
    known: Annotations | None
    reference: Annotations
    information: Information
    settings: EvaluationSettings
    executor: Executor

    @classmethod
    def of(
        cls,
        truth: Truth | None,
        train: Annotations | None,
        settings: EvaluationSettings,
        ia: Mapping[str, float] | None,
        gold: Annotations | None,
        executor: Executor,
    ) -> "Judge":
        given = truth.annotations if truth else gold
        if given is None:
            raise UserError("nothing to score against: give --truth, --gold or both")
        if settings.listed_only and train is None:
            raise UserError("--listed-only needs --train")
        reference = train or given
        information = Information.of(reference)
        if ia is not None:
            information = replace(information, ia=_placed(ia, reference))
        elif train is None and settings.cafa:
            log.info("with no --ia or --train, every term weighs 1, as in cafaeval")
            information = replace(information, ia=1.0 * (~reference.ontology.roots | settings.cafa.roots))
        elif train is None:
            log.info("with no --ia or --train, term weights are computed from the truth")
        return cls(truth, gold, None if settings.keep_known else train, reference, information, settings, executor)

    def score(self, name: str, predictions: Predictions) -> list[Tables]:
        asked = sorted({*(self.truth.annotations.genes if self.truth else ()), *(self.gold.genes if self.gold else ())})
        entry: PredictionTable | Matrix
        if isinstance(predictions, Records):
            aliases = self.truth.annotations.aliases if self.truth else self.reference.aliases
            entry = PredictionTable.of(predictions, self.reference.ontology, aliases, asked)
        else:
            entry = predictions
            entries.require_common_genes(name, entry.genes, asked)
            if missing := len(set(asked).difference(entry.genes)):
                log.info("%s: %s of the truth's genes are not among the scored genes", name, f"{missing:,}")
        aspects = list(self.questions(None if isinstance(entry, PredictionTable) else entry))
        # Tables are held in memory anyway, so their aspects can run side by side.
        across = (
            self.executor.local if isinstance(entry, PredictionTable) and not self.settings.bootstrap else Executor(1)
        )
        return list(across.map(lambda aspect: self._tables(name, entry, *aspect), aspects))

    def questions(self, matrix: Matrix | None) -> Iterator[tuple[str, Questions]]:
        """For each aspect with something to score. A matrix's own genes and terms bound the questions."""
        ontology, settings = self.reference.ontology, self.settings
        scope = ontology.in_aspects(settings.aspects) & (~ontology.roots | bool(settings.cafa))
        if settings.terms:
            scope &= np.isin(np.arange(len(ontology)), listed_terms(ontology, settings.terms))
        if matrix is not None:
            own = np.isin(np.arange(len(ontology)), ontology.locate(matrix.terms))
            whole = settings.all_terms or settings.cafa
            scope &= np.isin(ontology.aspects, ontology.aspects[own]) if whole else own
        among, found = None if matrix is None else matrix.genes, False
        if settings.listed_only:
            among = sorted(set(self.reference.genes).intersection(among or self.reference.genes))
        for code in np.unique(ontology.aspects[scope]):
            questions = self._ask(scope & (ontology.aspects == code), among)
            if questions.true.nnz:
                found = True
                yield ontology.aspect_names[code], questions
        if not found:
            raise UserError(
                "the truth adds nothing to the training annotations for these terms: is it the file that the "
                "scores were trained on?" if self.known else "the truth has no annotation for these genes and terms"
            )  # fmt: skip

    def _ask(self, scope: Array, among: Sequence[str] | None) -> Questions:
        every_gene = bool(self.settings.cafa) and self.known is None and not self.settings.terms
        novel = ask(self.truth, self.reference.ontology, scope, self.known, among, every_gene) if self.truth else None
        if self.gold is not None:
            return with_gold_standard(novel, self.gold, scope, self.known, among)
        assert novel is not None
        return novel

    def evaluation(self, name: str, entry: PredictionTable | Matrix, questions: Questions) -> Evaluation:
        if isinstance(entry, PredictionTable):
            return Evaluation(entry.sparse(questions, self.settings.cafa), questions, self.information, self.settings)
        if not isinstance(entry, BareScores):
            entries.require_untrained(name, entry.bias, questions)
        predictions = entries.lined_up(entry, questions)
        if self.settings.cafa and isinstance(predictions, ScoreMatrix):
            predictions = entries.as_cafaeval_reads(predictions.sparse(questions), self.settings.cafa)
        return Evaluation(predictions, questions, self.information, self.settings)

    def _tables(self, name: str, entry: PredictionTable | Matrix, aspect: str, questions: Questions) -> Tables:
        evaluation = self.evaluation(name, entry, questions)
        counts = {"terms_scored": len(evaluation.terms), "genes_scored": len(questions.genes)}
        if isinstance(entry, Scores | TopScores) and entry.bias.settings.negatives != "none":
            counts |= entries.negatives_that_turned_positive(entry.bias, questions)
        tables = tabulate_bounds(evaluation) if isinstance(entry, TopScores) else tabulate(evaluation, self.executor)
        return tables.labelled(name, aspect, counts, self.known)


def _placed(ia: Mapping[str, float], reference: Annotations) -> Array:
    """Terms that the file lacks weigh 0."""
    weights = np.array([ia.get(term, np.nan) for term in reference.ontology.ids])
    if np.isnan(weights).all():
        raise UserError("the information accretion file has none of the ontology's terms")
    return np.nan_to_num(weights, posinf=0)
