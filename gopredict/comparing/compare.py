"""Run each method on the same questions. What methods have in common is worked out once."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gopredict.bias.choose import bias_for_terms, choose_terms, listed_terms
from gopredict.comparing.tables import Comparison, Outcome, tabulate_outcomes
from gopredict.compute.executor import Executor
from gopredict.errors import UserError, examples
from gopredict.evaluating.entries import negatives_that_turned_positive
from gopredict.evaluating.evaluate import Judge
from gopredict.methods import score_with
from gopredict.metrics.registry import choose_metrics
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import BareScores, columns_of
from gopredict.model.truth import Truth
from gopredict.networks.joining import named_as
from gopredict.settings import BiasSettings, EvaluationSettings, Method, TermChoice
from gopredict.weighting.combine import combine
from gopredict.weighting.pairs import Edges

log = logging.getLogger(__name__)


def compare(
    methods: Mapping[str, Method],
    networks: Networks,
    train: Annotations,
    truth: Truth | None,
    choice: TermChoice | None = None,
    settings: EvaluationSettings | None = None,
    gold: Annotations | None = None,
    curve_terms: Sequence[str] = (),
    executor: Executor | None = None,
) -> Comparison:
    """Differences are from the first method. With no metrics named, the draft's are used."""
    executor, settings = executor or Executor(), settings or EvaluationSettings(bootstrap=1000)
    metrics = choose_metrics(settings.metrics or ["draft"], settings.cutoffs)
    networks = named_as(networks, train.genes, train.aliases)
    if unknown := {method.without for method in methods.values()} - {"", *networks.names}:
        raise UserError(f"no network is called {examples(unknown)}: there are {', '.join(networks.names)}")
    terms = choose_terms(train, choice or TermChoice())
    judge = Judge.of(truth, train, settings, None, gold, executor)
    everything = BareScores(networks.genes, pick(train.ontology.ids, terms), np.empty((0, 0)))
    aspects = dict(judge.questions(everything))
    gained = np.concatenate([questions.terms for questions in aspects.values()])
    drawn = listed_terms(train.ontology, curve_terms) if curve_terms else np.zeros(0, int)
    if idle := pick(train.ontology.ids, np.setdiff1d(drawn, gained)):
        raise UserError(f"no curve can be drawn for {examples(idle)}: not predicted, or it gained no gene")
    asked = sorted({gene for questions in aspects.values() for gene in questions.genes})
    # The draft's metrics read only the terms that gained a gene. Weights are still fitted on all of them.
    needed = np.flatnonzero(np.isin(terms, gained) | any(entry.over != "ranking" for entry in metrics))
    bench = _Bench(networks, train, truth, terms, executor)
    outcomes = []
    for name, method in methods.items():
        log.info("scoring %s", name)
        scores = bench.scores(method, needed, asked)
        for aspect, questions in aspects.items():
            counts = {"terms_scored": len(questions.terms), "genes_scored": len(questions.genes)}
            if method.bias.negatives != "none":
                counts |= negatives_that_turned_positive(bench.bias(method.bias), questions)
            outcomes.append(Outcome.of(name, aspect, judge.evaluation(name, scores, questions), metrics, counts, drawn))
    left_out = {name: method.without for name, method in methods.items() if method.without}
    weights = (
        dict(zip(networks.names, bench.composite(next(iter(methods.values()))).weights.mean(axis=0)))
        if left_out
        else {}
    )
    return tabulate_outcomes(
        outcomes, train, settings, {name: (n, weights.get(n, np.nan)) for name, n in left_out.items()}
    )


class _Bench:
    def __init__(
        self, networks: Networks, train: Annotations, truth: Truth | None, terms: Array, executor: Executor
    ) -> None:
        self.networks, self.train, self.truth, self.terms, self.executor = networks, train, truth, terms, executor
        self.edges = Edges.of(networks)
        self.bias, self._combined = lru_cache(8)(self._bias), lru_cache(4)(self._combine)

    def _bias(self, settings: BiasSettings) -> Bias:
        oracle = self.truth.annotations if self.truth and settings.negatives == "oracle" else None
        return bias_for_terms(self.train, self.terms, settings, oracle).over(self.networks.genes)

    def _combine(self, weighting: str, negatives: BiasSettings, without: str) -> Composite:
        networks = self.networks.without(without)
        return combine(networks, self.bias(negatives), weighting, self.executor, None if without else self.edges)

    def composite(self, method: Method) -> Composite:
        """Weights depend on the negatives alone, and SW's and equal ones not even on those."""
        negatives = replace(method.bias, bias="albias", pseudocount=0.0, growth=0.0, unlabel_unrelated=False)
        negatives = replace(negatives, negatives=method.fit_negatives or negatives.negatives)
        return self._combined(
            method.weighting, BiasSettings() if method.weighting in ("sw", "equal") else negatives, method.without
        )

    def scores(self, method: Method, needed: Array, genes: list[str]) -> BareScores:
        # The learned ranker ties each term's scores to its relatives', so it predicts them all.
        bias = self.bias(method.bias) if method.scorer == "learned" else self.bias(method.bias).for_terms(needed)
        networks = self.networks.without(method.without)
        scores = score_with(method, self.train, networks, bias, self.composite(method), self.executor)
        return BareScores(genes, scores.terms, columns_of(scores.scores, positions(genes, scores.genes)))
