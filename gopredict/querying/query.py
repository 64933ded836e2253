"""Candidates for gene lists or terms, with the networks weighted for each."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import examples
from gopredict.exporting.ranked import Ranked, ranked_table
from gopredict.model.arrays import Array, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import TopScores
from gopredict.networks.joining import joined
from gopredict.propagation.operator import Graph
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.solve import scoring_job
from gopredict.querying.explain import Explainer
from gopredict.settings import POSITIVE, SolveSettings
from gopredict.weighting.fits import panel_weights
from gopredict.weighting.pairs import Edges

log = logging.getLogger(__name__)
# A list of p genes has p(p - 1)/2 pairs to fit weights on. With this many, the fit and equal weights count alike.
_PAIRS_FOR_HALF_TRUST = 10
_LEAST_SCORE = 1e-12


@dataclass(frozen=True)
class Searcher:
    """Networks that are ready for any number of queries."""

    networks: Networks
    edges: Edges
    graph: Graph
    settings: SolveSettings

    @classmethod
    def of(cls, networks: Networks, settings: SolveSettings, executor: Executor) -> "Searcher":
        edges, graph = executor.local.map(lambda kind: kind.of(networks), [Edges, Graph])
        return cls(networks, edges, graph, settings)

    def weights(self, bias: Bias, block: slice) -> Array:
        """Terms x networks: the per-term fit, drawn towards equal weights the shorter the list is."""
        sizes = row_sizes(bias.positives)[block, None].astype(float)
        pairs = sizes * (sizes - 1) / 2
        trust = pairs / (pairs + _PAIRS_FOR_HALF_TRUST)
        return trust * panel_weights(self.edges, bias, block) + (1 - trust) / self.edges.layer_count

    def propagator(self, bias: Bias, executor: Executor) -> Propagator:
        weights = executor.local.map(partial(self.weights, bias), panel_slices(len(bias.terms)))
        return Propagator(self.graph, np.concatenate(list(weights)).T, self.settings)


@dataclass(frozen=True)
class Answer:
    """Each query's best new genes, with what it takes to explain them."""

    best: TopScores
    composite: Composite
    propagator: Propagator

    def table(self, explain: bool = False, executor: Executor | None = None) -> dict[str, Any]:
        """Genes that nothing leads to are no hits."""
        hits = Ranked.of(
            np.arange(len(self.best.terms)), self.best.top_genes, self.best.top_scores, self.best.ties_cut, _LEAST_SCORE
        )
        counts = np.bincount(hits.terms, minlength=len(self.best.terms))
        if len(short := np.flatnonzero(counts < self.best.top_genes.shape[1])):
            log.warning(
                "fewer hits than were asked for, since the networks lead to no more genes: %s. Add a source for more",
                examples(f"{self.best.terms[at]} has {counts[at]}" for at in short),
            )
        table = ranked_table(self.best.bias, hits)
        if explain and len(hits.terms):
            explainer = Explainer(self.composite.networks, self.composite, self.best.bias, self.propagator)
            table |= explainer.explain(hits.terms, hits.genes, executor or Executor()).columns()
        return table


def query(
    networks: Networks | Searcher,
    bias: Bias,
    top: int = 50,
    settings: SolveSettings | None = None,
    executor: Executor | None = None,
) -> Answer:
    """`bias` comes from `bias_of_lists`, or from `label_bias` for terms."""
    POSITIVE.require(top, "top")
    executor = executor or Executor()
    if isinstance(networks, Networks):
        networks, bias = joined(networks, bias)
        networks = Searcher.of(networks, settings or SolveSettings(), executor)
    propagator = networks.propagator(bias, executor)
    assert propagator.weights is not None
    composite = Composite(networks.networks, "per-term", networks.networks.names, propagator.weights.T, bias.term_ids)
    return Answer(scoring_job(propagator, bias, top).run(executor), composite, propagator)
