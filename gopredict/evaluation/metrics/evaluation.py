"""One set of predictions against one truth. Metrics read from it, and what they share is worked out once."""

from dataclasses import dataclass, field, replace

import numpy as np

from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.information import Information
from gopredict.evaluation.metrics.pairs import Pairs, best_first
from gopredict.evaluation.metrics.predictions import ScoreMatrix
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.evaluation.metrics.similarity import similarity_curves
from gopredict.evaluation.metrics.sweep import Sweep, levels_of
from gopredict.model.arrays import Array, Sparse, column_sizes, positions_of, row_sizes, starts_of
from gopredict.model.lazy import lazy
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

    @lazy
    def predicted(self) -> Sparse:
        """Genes x terms, not propagated, each gene's highest score first."""
        given = self.predictions
        return best_first(given.sparse(self.questions) if isinstance(given, ScoreMatrix) else given)

    @lazy
    def pairs(self) -> Pairs:
        return Pairs.of(self.predicted, self.questions, self.settings.propagation)

    @lazy
    def terms(self) -> Array:
        """The terms that per-term metrics average over."""
        enough = np.flatnonzero(self._true_genes >= self.settings.min_term_size)
        return enough if self.chosen_terms is None else self.chosen_terms

    def resampled(self, genes: Array) -> "Evaluation":
        sample = replace(self, predictions=self.predicted[genes], questions=self.questions.of_genes(genes))
        vars(sample).update(predicted=sample.predictions, pairs=self.pairs.of_genes(genes))
        return sample

    # Rankings

    @lazy
    def as_given(self) -> Ranking:
        """Each term's genes by their own scores. Only a pair with no score takes its descendants' best."""
        if isinstance(self.predictions, ScoreMatrix):
            return self.predictions.ranking(self.questions, self.terms)
        same = self.settings.propagation == "fill"
        return self._by_term(self.pairs if same else Pairs.of(self.predicted, self.questions, "fill"))

    @lazy
    def by_term(self) -> Ranking:
        return self._by_term(self.pairs)

    @lazy
    def by_gene(self) -> Ranking:
        return self._rank(self.pairs, self.pairs.genes, self._terms_asked, row_sizes(self.questions.true))

    @lazy
    def pooled(self) -> Ranking:
        totals = np.array([self._terms_asked.sum()]), np.array([self.questions.true.nnz])
        return self._rank(self.pairs, np.zeros(len(self.pairs.terms), np.int32), *totals)

    @lazy
    def _true_genes(self) -> Array:
        return column_sizes(self.questions.true)

    @lazy
    def _genes_asked(self) -> Array:
        return len(self.questions.genes) - column_sizes(self.questions.known)

    @lazy
    def _terms_asked(self) -> Array:
        return self.questions.scope.sum() - row_sizes(self.questions.known).astype(np.int64)

    def _by_term(self, pairs: Pairs) -> Ranking:
        groups = positions_of(self.terms, len(self.questions.scope))[pairs.terms]
        return self._rank(pairs, groups, self._genes_asked[self.terms], self._true_genes[self.terms])

    @staticmethod
    def _rank(pairs: Pairs, groups: Array, items: Array, positives: Array) -> Ranking:
        return Ranking.of(groups, pairs.scores, np.flatnonzero(pairs.hits & (groups >= 0)), items, positives)

    # Thresholds

    @lazy
    def thresholds(self) -> Array:
        """Falling. Admitting only wrong pairs improves no metric, so beside the highest score, the scores of
        the true pairs are all the thresholds that an exact optimum needs."""
        scores = self.pairs.scores
        return self._falling(np.append(scores[self.pairs.hits], scores.max(initial=-np.inf)))

    def _falling(self, scores: Array) -> Array:
        cafa = self.settings.cafa
        return (
            np.arange(cafa.step, 1, cafa.step) if cafa else np.unique(np.append(scores, scores.max(initial=-np.inf)))
        )[::-1]

    @lazy
    def _levels(self) -> Array:
        return levels_of(self.pairs.starts, self.pairs.scores, self.thresholds)

    def _weighted(self, weights: Array) -> Sweep:
        pairs, cafa = self.pairs, self.settings.cafa
        totals, normalisation = self.questions.true @ weights, cafa.normalisation if cafa else "cafa"
        return Sweep(
            pairs.starts, self._levels, pairs.terms, pairs.hits, weights, totals, len(self.thresholds), normalisation
        )

    @lazy
    def counted(self) -> Array:
        """The terms that count in unweighted metrics. cafaeval's weighted ones keep a root that has a weight."""
        cafa = self.settings.cafa
        return ~self.questions.ontology.roots | bool(cafa and cafa.roots)

    @lazy
    def plain(self) -> Sweep:
        return self._weighted(self.counted.astype(float))

    @lazy
    def ic(self) -> Sweep:
        return self._weighted(self.information.ic)

    @lazy
    def ia(self) -> Sweep:
        return self._weighted(self.information.ia)

    @lazy
    def over_terms(self) -> Sweep:
        """The unweighted sweep with terms as the groups: those of `terms` that also have a negative."""
        terms = self.terms[self._true_genes[self.terms] < self._genes_asked[self.terms]]
        groups = positions_of(terms, len(self.questions.scope))[self.pairs.terms]
        kept = groups >= 0
        keys = np.sort(groups[kept].astype(np.int64) << 32 | self._levels[kept] << 1 | self.pairs.hits[kept])
        starts = starts_of(np.bincount(groups[kept], minlength=len(terms)))
        levels, hits = (keys >> 1 & 0x7FFFFFFF).astype(np.int32), (keys & 1).astype(bool)
        totals = self._true_genes[terms].astype(float)
        return Sweep(starts, levels, np.zeros(len(keys), np.int32), hits, np.ones(1), totals, len(self.thresholds))

    @lazy
    def similarities(self) -> Array:
        """Similarities x summaries, each at its best threshold. Here any score can be the best one."""
        thresholds = self._falling(self.predicted.data)
        levels = levels_of(self.predicted.indptr.astype(np.int64), self.predicted.data, thresholds)
        return similarity_curves(self.predicted, levels, len(thresholds), self.questions, self.information.ic).max(
            axis=0
        )

    @lazy
    def admitted(self) -> Array:
        """A mask of the thresholds that admit some pair; all of them if none does."""
        admitted = self.thresholds <= self.pairs.scores.max(initial=-np.inf)
        return admitted | ~admitted.any()
