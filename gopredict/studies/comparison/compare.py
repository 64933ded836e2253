"""Run each method on the same questions. What methods have in common is worked out once."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import UserError, examples
from gopredict.evaluation.chronology import check_reference
from gopredict.evaluation.entries import require_untrained
from gopredict.evaluation.evaluator import Evaluator
from gopredict.evaluation.splits import split
from gopredict.evaluation.tables import log_figures
from gopredict.evidence.joining import named_as
from gopredict.evidence.networks import for_annotations
from gopredict.evidence.others import reference_date
from gopredict.genes.annotate import Later
from gopredict.genes.terms import listed_terms, warn_of_terms
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.records import Records
from gopredict.model.scores import BareScores, RowStream, Scores, row_blocks
from gopredict.model.truth import Truth
from gopredict.propagation.combine import combine
from gopredict.propagation.label_bias import bias_for_terms, choose_terms, log_size_limits
from gopredict.propagation.pair_sums import Edges
from gopredict.ranker.scorers import score_with
from gopredict.settings import BiasSettings, EvaluationSettings, Method, SplitSettings, TermChoice
from gopredict.studies.comparison.tables import Ablation, Comparison, tabulate_outcomes
from gopredict.studies.comparison.variants import distinct_methods, method_groups
from gopredict.studies.evaluate import negatives_that_turned_positive, under_one_naming

log = logging.getLogger(__name__)


def compare(
    methods: Mapping[str, Method] | Sequence[str],
    networks: Networks,
    train: Annotations,
    truth: Later | None,
    choice: TermChoice | None = None,
    settings: EvaluationSettings | None = None,
    gold: Records | Annotations | None = None,
    curve_terms: Sequence[str] = (),
    executor: Executor | None = None,
    *,
    studies: Sequence[str] = (),
    ids: Sequence[Records] = (),
) -> Comparison:
    """Run several methods on one hold-out. Differences are paired over terms, and are from the first method.

    Args:
        methods: Methods by name, or texts such as `"swsn-albias:mu=0.2"`. With none and no study, the usual studies.
        networks: From `build_networks`.
        train: The annotations to learn from.
        truth: A table from `read_labels`, or a `Truth`. With none and no gold standard, a synthetic split of `train`.
        choice: The terms to predict.
        settings: The metrics (by default those of rankings), the resamples and the seed.
        gold: A table from `read_gold_standard`.
        curve_terms: Terms whose ROC and PR curves are wanted.
        executor: Threads and memory.
        studies: Sets of further methods: `methods`, `negatives`, `weights`, `baselines`, `networks`.
        ids: Tables from `read_aliases`, for the names of the truth.

    Returns:
        The data frames `summary`, `by_size`, `per_term`, `curves` and `network_value`.
    """
    executor, settings = executor or Executor(), settings or EvaluationSettings(bootstrap=1000)
    networks = named_as(networks, train.genes, train.aliases)
    groups = method_groups(methods, studies, networks.names, settings.seed)
    methods = distinct_methods(pair for group in groups.values() for pair in group.items())
    truth, gold = under_one_naming(truth, gold, train.ontology, networks, ids, settings)
    if not (truth or gold):
        train, truth = split(train, "synthetic", SplitSettings(seed=settings.seed))[0]
    networks = for_annotations(networks, train, executor)
    if truth and any(method.scorer in ("learned", "homology") for method in methods.values()):
        check_reference(reference_date(networks.reference, train), train, truth, settings.later_reference)
    if unknown := {method.without for method in methods.values()} - {"", *networks.names}:
        raise UserError(f"no network is called {examples(unknown)}: there are {', '.join(networks.names)}")
    terms = choose_terms(train, choice := choice or TermChoice(), networks.reference)
    log_size_limits(train, choice)
    everything = BareScores(networks.genes, pick(train.ontology.ids, terms), np.empty((0, 0)))
    # The intervals here are paired, and are drawn when the methods are set side by side.
    each = replace(settings, metrics=settings.metrics or ("draft",), bootstrap=0, terms=())
    evaluator = Evaluator(truth, train, gold, each, None, [everything], False, executor)
    gained = np.concatenate([questions.terms for questions in evaluator.aspects.values()])
    if choice.terms:
        warn_of_terms(train.ontology, terms, np.isin(terms, gained), "the truth adds no gene to them")
    drawn = listed_terms(train.ontology, curve_terms).tolist() if curve_terms else []
    if idle := pick(train.ontology.ids, np.setdiff1d(drawn, gained)):
        raise UserError(f"no curve can be drawn for {examples(idle)}: not predicted, or it gained no gene")
    # The ranking metrics read only the terms that gained a gene. Weights are still fitted on all of them.
    needed = np.flatnonzero(np.isin(terms, gained) | any(entry.over != "ranking" for entry in evaluator.metrics))
    cache = _MethodCache(networks, train, truth, terms, executor)
    ablations = [_ablation(name, methods, cache) for name, method in list(methods.items()) if method.without]
    outcomes = {}
    for questions in evaluator.aspects.values():
        require_untrained("every method", cache.bias(BiasSettings()), questions)
    for name, method in methods.items():
        log.info("scoring %s", name)
        scores = cache.scores(method, needed)
        evaluator.note_history(name, scores)
        kept, among_all = _in_one_pass(scores, evaluator)
        counted = partial(negatives_that_turned_positive, cache.bias(method.bias))
        for aspect in evaluator.aspects:
            outcomes[name, aspect] = evaluator.of_aspect(name, aspect, kept, among_all, counted, drawn)
    found = tabulate_outcomes(outcomes, ablations, {name: list(group) for name, group in groups.items()}, settings)
    log_figures(found.summary.dropna(subset="better"), ["aspect", "method"], "metric")
    return found


def _ablation(name: str, methods: dict[str, Method], cache: _MethodCache) -> Ablation:
    """A network's value is measured against the same method with it, which joins the methods if it is not there."""
    network, whole = methods[name].without, replace(methods[name], without="")
    other = next((other for other, method in methods.items() if method == whole), f"{name}, with {network}")
    methods[other] = whole
    weight = cache.composite(whole).weights.mean(axis=0)[cache.networks.names.index(network)]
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


class _MethodCache:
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
        bias = self.bias(method.bias).for_terms(needed)
        networks = self.networks.without(method.without)
        return score_with(method, self.train, networks, bias, self.composite(method), self.executor)
