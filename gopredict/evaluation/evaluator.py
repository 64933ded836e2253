"""The genes and terms that all entries of one evaluation are scored on, and the scoring of each."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluation import entries
from gopredict.evaluation.baselines import baselines
from gopredict.evaluation.chronology import check_chronology, check_reference, history_overlap
from gopredict.evaluation.entries import Matrix, PredictionTable
from gopredict.evaluation.ground_truth import GroundTruth, ground_truth, over_all_genes, with_gold_standard
from gopredict.evaluation.metrics.choice import as_bounds, choose_metrics, for_all_genes, within_reach
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.information import Information
from gopredict.evaluation.metrics.metric import Metric
from gopredict.evaluation.metrics.predictions import ScoreMatrix
from gopredict.evaluation.tables import Tables, affordable, per_term_table, tabulate
from gopredict.genes.terms import NOT_PREDICTED, listed_terms, warn_of_terms
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, column_sizes, compact, mask_of
from gopredict.model.genome import GenomeScores
from gopredict.model.records import Records
from gopredict.model.scores import Scored, Scores, TopScores
from gopredict.model.truth import Truth
from gopredict.settings import EvaluationSettings

log = logging.getLogger(__name__)
Counter = Callable[[GroundTruth], dict[str, int]]


class Evaluator:
    """Everything about an evaluation but the scores.

    Matrices that agree are scored on their own genes and terms. Otherwise, and with tables, each entry must answer
    for the genes and the aspects of all.
    """

    def __init__(
        self,
        truth: Truth | None,
        train: Annotations | None,
        gold: Annotations | None,
        settings: EvaluationSettings,
        ia: Mapping[str, float] | None,
        matrices: Sequence[Matrix],
        with_tables: bool,
        executor: Executor | None,
    ) -> None:
        given = truth.annotations if truth else gold
        if given is None:
            raise UserError("nothing to score against: give `truth=`, `gold=` or both")
        if settings.listed_only and train is None:
            raise UserError("`listed_only=` needs `train=`")
        self.truth, self.gold, self.settings, self.executor = truth, gold, settings, executor or Executor()
        self.known = None if settings.keep_known else train
        self.ontology, self.aliases = (train or given).ontology, given.aliases
        self.metrics = choose_metrics(settings.metrics, settings.cutoffs, bool(settings.cafa))
        self.information = _information(train, given, ia, settings)
        self.true_genes = sorted({*(truth.annotations.genes if truth else ()), *(gold.genes if gold else ())})
        if truth and train:
            check_chronology(train, truth.annotations)
            for date in {matrix.reference_date for matrix in matrices if isinstance(matrix, Scored)}:
                check_reference(date, train, truth, settings.later_reference)

        genes = set().union(*(matrix.genes for matrix in matrices), self.true_genes if with_tables else ())
        if not genes.intersection(self.true_genes):
            entries.require_common_genes("the scores", matrices[0].genes, self.true_genes)
        if train and with_tables:
            genes.update(train.genes)
        if train and settings.listed_only:
            genes.intersection_update(train.genes)
        scope = self._scope(matrices, with_tables)
        self.aspects = self._by_aspect(scope, sorted(genes))
        # The test setting and a gold standard say themselves which genes are ranked.
        novel = train is not None and gold is None and truth is not None and not truth.scored
        self.all_genes: GroundTruth | None = None
        if train and novel and for_all_genes(self.metrics):
            self.all_genes = over_all_genes(list(self.aspects.values()), sorted(genes), self.known)
            sizes = column_sizes(self.all_genes.true)
            in_use = sizes >= settings.min_term_size
            in_use |= (train.term_sizes > 0) & (settings.min_term_size == 1)
            self._terms_in_use = np.flatnonzero(in_use & self.all_genes.scope)

    def _scope(self, matrices: Sequence[Matrix], with_tables: bool) -> Array:
        ontology, settings = self.ontology, self.settings
        scope = ontology.in_aspects(settings.aspects) & (~ontology.roots | bool(settings.cafa))
        if not with_tables:
            places = np.concatenate([ontology.locate(matrix.terms) for matrix in matrices])
            predicted = mask_of(places[places >= 0], len(ontology))
            # A new genome's scores answer for every term, though they store only the likely ones.
            whole = settings.all_terms or settings.cafa or any(isinstance(one, GenomeScores) for one in matrices)
            if whole or len({frozenset(matrix.terms) for matrix in matrices}) > 1:
                predicted = np.isin(ontology.aspects, ontology.aspects[predicted])
            scope &= predicted
        if settings.terms:
            listed = listed_terms(ontology, settings.terms)
            warn_of_terms(ontology, listed, scope[listed], NOT_PREDICTED)
            scope &= mask_of(listed, len(ontology))
        return scope

    def _by_aspect(self, scope: Array, genes: list[str]) -> dict[str, GroundTruth]:
        ontology, settings, found = self.ontology, self.settings, {}
        every_gene = bool(settings.cafa) and self.known is None and not settings.terms
        for code in np.unique(ontology.aspects[scope]):
            own = scope & (ontology.aspects == code)
            questions = ground_truth(self.truth, ontology, own, self.known, genes, every_gene) if self.truth else None
            if self.gold is not None:
                questions = with_gold_standard(questions, self.gold, own, self.known, genes)
            if questions and questions.true.nnz:
                found[ontology.aspect_names[code]] = questions
        if not found:
            raise UserError(
                "the truth adds nothing to the training annotations for these terms: is it the file that the "
                "scores were trained on?" if self.known else "the truth has no annotation for these genes and terms"
            )  # fmt: skip
        if settings.aspects:
            asked = {ontology.aspect_names[code] for code in ontology.aspects[ontology.in_aspects(settings.aspects)]}
            if idle := sorted(asked - found.keys()):
                log.warning("nothing to score in %s: not predicted, or the truth adds nothing there", ", ".join(idle))
        if settings.terms:
            listed, gained = np.flatnonzero(scope), np.concatenate([one.terms for one in found.values()])
            warn_of_terms(ontology, listed, np.isin(listed, gained), "the truth adds no gene to them")
        return found

    def note_history(self, name: str, entry: object) -> None:
        history = entry.learned.ranker.history if isinstance(entry, Scored) and entry.learned else []
        if self.truth and (overlap := history_overlap(history, self.known, self.truth.annotations)):
            log.warning("%s: %s", name, overlap)

    def table_of(self, records: Records) -> PredictionTable:
        return PredictionTable.of(records, self.ontology, self.aliases, self.true_genes, bool(self.settings.cafa))

    def tables(self, name: str, entry: PredictionTable | Matrix, counted: Counter = lambda _: {}) -> list[Tables]:
        """One for each aspect. `counted` gives further counts for the summary."""
        if not isinstance(entry, PredictionTable):
            entries.require_common_genes(name, entry.genes, self.true_genes)
            if missing := len(set(self.true_genes).difference(entry.genes)):
                log.info("%s: %s of the truth's genes are not among the scored genes", name, f"{missing:,}")
        among_all = self.among_all_genes(entry)
        self.note_history(name, entry)
        # Tables are held in memory anyway, so their aspects can run side by side.
        side_by_side = isinstance(entry, PredictionTable) and not self.settings.bootstrap
        across = self.executor.local if side_by_side else Executor(1)
        return list(across.map(lambda aspect: self.of_aspect(name, aspect, entry, among_all, counted), self.aspects))

    def among_all_genes(self, entry: PredictionTable | Matrix) -> pd.DataFrame | None:
        """The per-term metrics with every gene ranked, not only those that gained a term. One pass over the scores."""
        if self.all_genes is None:
            return None
        metrics = within_reach(for_all_genes(self._metrics_for(entry, bounds=False)), len(self.all_genes.genes))
        evaluation = replace(self._evaluation(entry, self.all_genes), chosen_terms=self._terms_in_use)
        return per_term_table(evaluation, as_bounds(metrics) if isinstance(entry, TopScores) else metrics)

    def of_aspect(
        self,
        name: str,
        aspect: str,
        entry: PredictionTable | Matrix,
        among_all: pd.DataFrame | None,
        counted: Counter,
        curve_terms: Sequence[int] = (),
    ) -> Tables:
        questions = self.aspects[aspect]
        entries.require_untrained(name, entry.labels if isinstance(entry, Scored) else entry, questions)
        evaluation = self._evaluation(entry, questions)
        metrics = within_reach(self._metrics_for(entry, bounds=True), len(questions.genes))
        counts = {"terms_scored": len(evaluation.terms), "genes_scored": len(questions.genes)}
        if among_all is not None and self.all_genes is not None:
            among_all = among_all[questions.scope[among_all.index]]
            counts |= {"terms_scored_all_genes": len(among_all), "genes_scored_all_genes": len(self.all_genes.genes)}
        counts |= counted(questions)
        metrics = affordable(metrics, evaluation, self.executor.memory)
        tables = tabulate(evaluation, metrics, among_all, counts, curve_terms, self.executor)
        return tables.labelled(name, aspect, self.known)

    def baselines(self, scores: Scores, parts: Sequence[Tables]) -> pd.DataFrame:
        """For the tables of all aspects. A new genome's commonest terms are those with the highest mean score."""
        labels, frequencies = scores.labels, np.zeros(len(self.ontology) + 1)
        sums = scores.scores.matrix.sum(axis=0) if isinstance(scores, GenomeScores) else labels.sizes[labels.terms]
        frequencies[self.ontology.locate(scores.terms)] = sums / len(scores.genes)
        genes, found = len(self.all_genes.genes) if self.all_genes else 0, []
        for (aspect, questions), part in zip(self.aspects.items(), parts):
            nothing = Evaluation(compact(0 * questions.true), questions, self.information, self.settings)
            found.append(
                baselines(aspect, nothing, frequencies[:-1], part.per_term, genes * ("known_genes" in part.per_term))
            )
        return pd.concat(found, ignore_index=True)

    def _metrics_for(self, entry: PredictionTable | Matrix, bounds: bool) -> list[Metric]:
        """Each term's top genes leave the rest of its ranking unknown, so each metric has two bounds."""
        settings = self.settings
        if not isinstance(entry, TopScores):
            return self.metrics
        metrics = choose_metrics(settings.metrics or ["draft"], settings.cutoffs)
        refused = [metric.name for metric in metrics if metric.over != "ranking"]
        if refused or settings.cafa or settings.curves or settings.bootstrap:
            raise UserError(
                f"{refused[0] if refused else 'this evaluation'} needs every score, and these are only each term's "
                "best genes: solve again without `top=`, or ask for `metrics=draft`"
            )
        return as_bounds(metrics) if bounds else metrics

    def _evaluation(self, entry: PredictionTable | Matrix, questions: GroundTruth) -> Evaluation:
        cafa = self.settings.cafa
        if isinstance(entry, PredictionTable):
            return Evaluation(entry.sparse(questions, cafa), questions, self.information, self.settings)
        predictions = entries.lined_up(entry, questions, self.executor)
        if isinstance(entry, TopScores):
            # A gene that is not among a term's best must not inherit a score from the term's children.
            questions = replace(questions, ontology=replace(self.ontology, parents=compact(0 * self.ontology.parents)))
        elif cafa and isinstance(entry, GenomeScores):
            predictions = entries.as_cafaeval_reads(predictions, cafa)
        elif cafa and isinstance(predictions, ScoreMatrix) and questions is not self.all_genes:
            predictions = entries.as_cafaeval_reads(predictions.sparse(questions), cafa)
        return Evaluation(predictions, questions, self.information, self.settings)


def _information(
    train: Annotations | None, truth: Annotations, ia: Mapping[str, float] | None, settings: EvaluationSettings
) -> Information:
    information, ontology = Information.of(train or truth), (train or truth).ontology
    if ia is not None:
        weights = np.array([ia.get(term, np.nan) for term in ontology.ids])
        if np.isnan(weights).all():
            raise UserError("the information accretion file has none of the ontology's terms")
        # Terms that the file lacks weigh 0.
        return replace(information, ia=np.nan_to_num(weights, posinf=0))
    if train is None and settings.cafa:
        log.info("with no `ia=` or `train=`, every term weighs 1, as in cafaeval")
        return replace(information, ia=1.0 * (~ontology.roots | settings.cafa.roots))
    if train is None:
        log.info("with no `ia=` or `train=`, term weights are computed from the truth")
    return information
