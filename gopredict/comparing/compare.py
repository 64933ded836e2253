"""Run each method on the same questions. What methods have in common is worked out once."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from gopredict.bias.choose import bias_for_terms, choose_terms, listed_terms, log_size_limits, warn_of_terms
from gopredict.comparing.tables import Ablation, Comparison, tabulate_outcomes
from gopredict.compute.executor import Executor
from gopredict.errors import UserError, examples
from gopredict.evaluating.evaluator import Evaluator
from gopredict.methods import score_with
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import BareScores, RowStream, Scores, row_blocks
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
    networks = named_as(networks, train.genes, train.aliases)
    if unknown := {method.without for method in methods.values()} - {"", *networks.names}:
        raise UserError(f"no network is called {examples(unknown)}: there are {', '.join(networks.names)}")
    terms = choose_terms(train, choice := choice or TermChoice())
    log_size_limits(train, choice)
    everything = BareScores(networks.genes, pick(train.ontology.ids, terms), np.empty((0, 0)))
    # The intervals here are paired, and are drawn when the methods are set side by side.
    each = replace(settings, metrics=settings.metrics or ("draft",), bootstrap=0)
    evaluator = Evaluator(truth, train, gold, each, None, [everything], False, executor)
    gained = np.concatenate([questions.terms for questions in evaluator.aspects.values()])
    if choice.terms:
        warn_of_terms(train.ontology, terms, np.isin(terms, gained), "the truth adds no gene to them")
    drawn = listed_terms(train.ontology, curve_terms).tolist() if curve_terms else []
    if idle := pick(train.ontology.ids, np.setdiff1d(drawn, gained)):
        raise UserError(f"no curve can be drawn for {examples(idle)}: not predicted, or it gained no gene")
    # The ranking metrics read only the terms that gained a gene. Weights are still fitted on all of them.
    needed = np.flatnonzero(np.isin(terms, gained) | any(entry.over != "ranking" for entry in evaluator.metrics))
    bench, methods = _Bench(networks, train, truth, terms, executor), dict(methods)
    ablations = [_ablation(name, methods, bench) for name, method in list(methods.items()) if method.without]
    outcomes = {}
    for name, method in methods.items():
        log.info("scoring %s", name)
        kept, among_all = _in_one_pass(bench.scores(method, needed), evaluator)
        for aspect in evaluator.aspects:
            outcomes[name, aspect] = evaluator.of_aspect(name, aspect, kept, bench.bias(method.bias), among_all, drawn)
    return tabulate_outcomes(outcomes, ablations, settings)


def _ablation(name: str, methods: dict[str, Method], bench: "_Bench") -> Ablation:
    """A network's value is measured against the same method with it, which joins the methods if it is not there."""
    network, whole = methods[name].without, replace(methods[name], without="")
    other = next((other for other, method in methods.items() if method == whole), f"{name}, with {network}")
    methods[other] = whole
    weight = bench.composite(whole).weights.mean(axis=0)[bench.networks.names.index(network)]
    return Ablation(name, other, network, weight)


def _in_one_pass(scores: Scores, evaluator: Evaluator) -> tuple[BareScores, pd.DataFrame | None]:
    """The columns of the genes that gained a term, kept while the rankings of all genes stream past."""
    genes = sorted({gene for questions in evaluator.aspects.values() for gene in questions.genes})
    columns, kept = positions(genes, scores.genes), np.empty((len(scores.terms), len(genes)), np.float32)

    def keeping() -> Iterator[Array]:
        for rows, block in row_blocks(scores.scores):
            kept[rows] = block[:, columns]
            yield block

    stream = RowStream((len(scores.terms), len(scores.genes)), keeping())
    among_all = evaluator.among_all_genes(BareScores(scores.genes, scores.terms, stream))
    for _ in stream.blocks:
        pass
    return BareScores(genes, scores.terms, kept), among_all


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

    def scores(self, method: Method, needed: Array) -> Scores:
        # The learned ranker ties each term's scores to its relatives', so it predicts them all.
        bias = self.bias(method.bias) if method.scorer == "learned" else self.bias(method.bias).for_terms(needed)
        networks = self.networks.without(method.without)
        return score_with(method, self.train, networks, bias, self.composite(method), self.executor)
