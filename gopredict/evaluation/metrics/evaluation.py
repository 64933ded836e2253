"""One set of predictions against one truth. Metrics read from it, and what they share is worked out once."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gopredict.compute.sorting import grouped
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.information import Information
from gopredict.evaluation.metrics.pairs import Pairs, best_first
from gopredict.evaluation.metrics.predictions import ScoreMatrix
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.evaluation.metrics.similarity import best_similarities
from gopredict.evaluation.metrics.sweep import Sweep, levels_of
from gopredict.model.arrays import Array, Sparse, column_sizes, positions_of, row_sizes
from gopredict.settings import EvaluationSettings


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`predictions` is genes x terms, where a pair with no entry ties below every score, or a ScoreMatrix.

    `chosen_terms` are those that per-term metrics average over, in place of the ones with enough true genes.
    """

    predictions: Sparse | ScoreMatrix
    questions: GroundTruth
    information: Information
    settings: EvaluationSettings = field(default_factory=EvaluationSettings)
    chosen_terms: Array | None = None

    @cached_property
    def predicted(self) -> Sparse:
        """Genes x terms, not propagated, each gene's highest score first."""
        given = self.predictions
        return best_first(given.sparse(self.questions) if isinstance(given, ScoreMatrix) else given)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs.of(self.predicted, self.questions, self.settings.propagation)

    @cached_property
    def terms(self) -> Array:
        """The terms that per-term metrics average over."""
        enough = np.flatnonzero(self._true_genes >= self.settings.min_term_size)
        return enough if self.chosen_terms is None else self.chosen_terms

    def resampled(self, genes: Array) -> Evaluation:
        sample = replace(self, predictions=self.predicted[genes], questions=self.questions.of_genes(genes))
        vars(sample).update(predicted=sample.predictions, pairs=self.pairs.of_genes(genes))
        return sample

    # Rankings

    @cached_property
    def as_given(self) -> Ranking:
        """Each term's genes by their own scores. Only a pair with no score takes its descendants' best."""
        if isinstance(self.predictions, ScoreMatrix):
            return self.predictions.ranking(self.questions, self.terms)
        same = self.settings.propagation == "fill"
        return self._by_term(self.pairs if same else Pairs.of(self.predicted, self.questions, "fill"))

    @cached_property
    def by_term(self) -> Ranking:
        return self._by_term(self.pairs)

    @cached_property
    def by_gene(self) -> Ranking:
        pairs = self.pairs
        return Ranking.of(pairs.genes, pairs.scores, pairs.hits, self._terms_asked, row_sizes(self.questions.true))

    @cached_property
    def pooled(self) -> Ranking:
        totals = np.array([self._terms_asked.sum()]), np.array([self.questions.true.nnz])
        order, ranks = self.pairs.falling
        return Ranking.of(np.zeros(len(order), np.int32), ranks, self.pairs.hits.take(order), *totals)

    @cached_property
    def _true_genes(self) -> Array:
        return column_sizes(self.questions.true)

    @cached_property
    def _genes_asked(self) -> Array:
        return len(self.questions.genes) - column_sizes(self.questions.known)

    @cached_property
    def _terms_asked(self) -> Array:
        return self.questions.scope.sum() - row_sizes(self.questions.known).astype(np.int64)

    def _by_term(self, pairs: Pairs) -> Ranking:
        (order, ranks), totals = pairs.falling, (self._genes_asked[self.terms], self._true_genes[self.terms])
        groups = positions_of(self.terms, len(self.questions.scope)).take(pairs.terms.take(order))
        return Ranking.of(groups, ranks, pairs.hits.take(order), *totals)

    # Thresholds

    @cached_property
    def thresholds(self) -> Array:
        """Falling."""
        cafa = self.settings.cafa
        return np.arange(cafa.step, 1, cafa.step)[::-1] if cafa else self.pairs.thresholds

    @cached_property
    def _levels(self) -> Array:
        pairs = self.pairs
        return levels_of(pairs.starts, pairs.scores, self.thresholds) if self.settings.cafa else pairs.levels

    def _weighted(self, weights: Array) -> Sweep:
        pairs, cafa = self.pairs, self.settings.cafa
        totals, normalisation = self.questions.true @ weights, cafa.normalisation if cafa else "cafa"
        return Sweep(
            pairs.starts, self._levels, pairs.terms, pairs.hits, weights, totals, len(self.thresholds), normalisation
        )

    @cached_property
    def counted(self) -> Array:
        """The terms that count in unweighted metrics. cafaeval's weighted ones keep a root that has a weight."""
        cafa = self.settings.cafa
        return ~self.questions.ontology.roots | bool(cafa and cafa.roots)

    @cached_property
    def plain(self) -> Sweep:
        return self._weighted(self.counted.astype(float))

    @cached_property
    def ic(self) -> Sweep:
        return self._weighted(self.information.ic)

    @cached_property
    def ia(self) -> Sweep:
        return self._weighted(self.information.ia)

    @cached_property
    def over_terms(self) -> Sweep:
        """The unweighted sweep with terms as the groups: those of `terms` that also have a negative."""
        terms = self.terms[self._true_genes[self.terms] < self._genes_asked[self.terms]]
        order = grouped(self._levels, len(self.thresholds) + 1)[1]
        groups = positions_of(terms, len(self.questions.scope)).take(self.pairs.terms.take(order))
        starts, by_term = grouped(groups, len(terms))
        order = order.take(by_term)
        levels, hits = self._levels.take(order), self.pairs.hits.take(order)
        totals = self._true_genes[terms].astype(float)
        return Sweep(starts, levels, np.zeros(len(hits), np.int32), hits, np.ones(1), totals, len(self.thresholds))

    @cached_property
    def similarities(self) -> Array:
        """Similarities x summaries, each at its best threshold. Here any score can be the best one."""
        predicted = self.predicted
        if self.settings.cafa:
            count, levels = (
                len(self.thresholds),
                levels_of(predicted.indptr.astype(np.int64), predicted.data, self.thresholds),
            )
        else:
            distinct, places = np.unique(-predicted.data, return_inverse=True)
            count, levels = max(1, len(distinct)), places.astype(np.int32)
        return best_similarities(predicted, levels, count, self.questions, self.information.ic)

    @cached_property
    def admitted(self) -> Array:
        """A mask of the thresholds that admit some pair; all of them if none does."""
        admitted = self.thresholds <= self.pairs.scores.max(initial=-np.inf)
        return admitted | ~admitted.any()
