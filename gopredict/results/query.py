"""Candidates for gene lists or terms, with the networks weighted for each."""

import logging
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import examples
from gopredict.evidence.joining import joined
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import TopScores
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.solve import scoring_job
from gopredict.propagation.solvers.graph import Graph
from gopredict.propagation.weights import panel_weights
from gopredict.results.candidates import eligible
from gopredict.results.explain import Explainer
from gopredict.results.gene_lists import GeneLists
from gopredict.results.ranked import Ranked, ranked_table
from gopredict.results.recall import hidden_gene_recall, recall_in_words
from gopredict.settings import POSITIVE, SEED, CandidateSettings, SolveSettings

log = logging.getLogger(__name__)
# A list of p genes has p(p - 1)/2 pairs to fit weights on. With this many, the fit and equal weights count alike.
_PAIRS_FOR_HALF_TRUST = 10
_LEAST_SCORE = 1e-12
_ONLY_FOR_TERMS = {"term_name", "aspect", "iea", "network_only"}
_ONLY_FOR_TERMS |= {"own_prior", "from_known_genes", "from_other_priors", "leading_annotations"}


@dataclass(frozen=True)
class Searcher:
    """Networks that are ready for any number of queries."""

    networks: Networks
    edges: Edges
    graph: Graph
    settings: SolveSettings

    @classmethod
    def of(cls, networks: Networks, settings: SolveSettings, executor: Executor) -> Searcher:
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

    searcher: Searcher
    best: TopScores
    composite: Composite
    propagator: Propagator
    _recalls: dict[int, dict[str, Any]] = field(default_factory=dict, repr=False)

    @property
    def terms(self) -> list[str]:
        return self.best.terms

    @property
    def hits(self) -> Ranked:
        """Genes that nothing leads to are no hits."""
        best = self.best
        return Ranked.of(np.arange(len(best.terms)), best.top_genes, best.top_scores, best.ties_cut, _LEAST_SCORE)

    def table(self, explain: bool = False, executor: Executor | None = None) -> dict[str, Any]:
        """Columns by name, with a row for each hit."""
        hits = self.hits
        counts = np.bincount(hits.terms, minlength=len(self.best.terms))
        if len(short := np.flatnonzero(counts < self.best.top_genes.shape[1])):
            log.warning(
                "fewer hits than were asked for, since the networks lead to no more genes: %s. Add a source for more",
                examples(f"{self.best.terms[at]} has {counts[at]}" for at in short),
            )
        table = ranked_table(self.best.labels, hits)
        if explain and len(hits.terms):
            explainer = Explainer(self.composite.networks, self.composite, self.best.bias, self.propagator)
            table |= explainer.explain(hits.terms, hits.genes, executor or Executor()).columns()
        del table["known"]
        # The long texts read best at the end of a line.
        table |= {name: table.pop(name) for name in ("tied_with", "gene_type", "description")}
        if not isinstance(self.best.labels, GeneLists):
            return table
        return {
            "set" if name == "term" else name: cells for name, cells in table.items() if name not in _ONLY_FOR_TERMS
        }

    def recall(self, seed: int = SEED, executor: Executor | None = None) -> dict[str, Any]:
        """Columns by name, with a row for each query: the share of its genes that come back when they are hidden."""
        fit, degrees = (
            partial(self.searcher.propagator, executor=Executor(1)),
            self.searcher.networks.neighbour_counts.sum(axis=0),
        )
        top = self.best.top_genes.shape[1]
        # The log, the table of confidence and the page all ask for it.
        if seed not in self._recalls:
            self._recalls[seed] = hidden_gene_recall(self.best.bias, fit, degrees, top, executor or Executor(), seed)
        return dict(self._recalls[seed])

    def log_confidence(self, seed: int = SEED, executor: Executor | None = None) -> None:
        """Of the first query."""
        log.info("recall: %s", recall_in_words({name: own[0] for name, own in self.recall(seed, executor).items()}))


def query(
    networks: Networks,
    bias: Bias,
    top: int = 50,
    settings: SolveSettings | None = None,
    executor: Executor | None = None,
    candidates: CandidateSettings | None = None,
    train: Annotations | None = None,
) -> Answer:
    """Find the genes that belong with lists or terms. The networks are weighted for each.

    Args:
        networks: From `build_networks`.
        bias: From `bias_of_lists`, or from `label_bias` for terms.
        top: Hits for each query.
        settings: Mu.
        executor: Threads and memory.
        candidates: Which genes may be hits.
        train: For gene lists, the annotations that say which genes are uncharacterised: those with no process.

    Returns:
        An answer with `table(explain)`, `recall(seed)` and `composite.weights`, which is queries x networks.
    """
    POSITIVE.require(top, "top")
    (networks, bias), executor = joined(networks, bias), executor or Executor()
    allowed = eligible(bias, candidates, train)
    searcher = Searcher.of(networks, settings or SolveSettings(), executor)
    propagator = searcher.propagator(bias, executor)
    assert propagator.weights is not None
    composite = Composite(networks, "per-term", networks.names, propagator.weights.T, bias.term_ids)
    if len(bias.terms) == 1:
        weights = sorted(zip(composite.weights[0], networks.names), reverse=True)
        log.info("network weights: %s", ", ".join(f"{name} {weight:.2f}" for weight, name in weights[:8]))
    return Answer(searcher, scoring_job(propagator, bias, top, allowed).run(executor), composite, propagator)
