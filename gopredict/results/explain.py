"""A score split exactly into its parts. For the learned ranker, see `ranker.reasons`.

Under propagation, a gene's row of the linear system says that its score is its own bias plus its neighbours' scores,
each with a weight. That splits the score into `own` and support, and the support by network. Its row of the inverse
splits the same support by the genes whose labels it started from.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import vstack

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    Sparse,
    compact,
    entry_rows,
    largest_of_rows,
    pick,
    positions,
    ratio,
    row_sizes,
    rows_of,
    scaled,
)
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scored, Scores
from gopredict.propagation.priors import leaf_parts, targets
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.term_panel import TermPanel
from gopredict.ranker.reasons import KINDS, Reasons, reasons_for
from gopredict.settings import SolveSettings

log = logging.getLogger(__name__)

Part = tuple[Array, Array, Sparse, Array]


@dataclass(frozen=True)
class Explanation:
    """A row for each hit. score = own + the sum of `networks` = own + the sum of `known` + `other_priors`.

    `annotations` (hits x the bias's terms) splits `own`, where that is an annotated gene's ALBias prior.
    `known` is hits x genes.
    """

    score: Array
    own: Array
    annotations: Sparse
    networks: Array
    known: Sparse
    bias: Bias
    network_names: list[str]

    @property
    def other_priors(self) -> Array:
        """What the priors of genes that are not known to have the term add."""
        return np.maximum(self.score - self.own - self.known.sum(axis=1), 0)

    def reasons(self) -> Reasons:
        """The same in the learned ranker's terms, for pages."""
        parts, texts = np.zeros((len(self.score), len(KINDS))), np.full((len(self.score), len(KINDS)), "", object)
        own, links = KINDS.index("annotations"), KINDS.index("networks")
        parts[:, own], parts[:, links] = self.own, self.score - self.own

        def leading(matrix: Sparse, names: list[str], count: int) -> list[str]:
            return [", ".join(pick(names, row)) for row in rows_of(largest_of_rows(matrix, count))]

        texts[:, own] = [
            term and f"annotated with '{term}', which often goes with this term"
            for term in leading(self.annotations, self.bias.ontology.names, 1)
        ]
        routes = zip(leading(self.known, self.bias.genes, 3), leading(compact(self.networks), self.network_names, 1))
        texts[:, links] = [
            genes and network and f"close to {genes}, which have this term, mostly in {network}"
            for genes, network in routes
        ]
        return Reasons(self.score, parts, texts)

    def columns(self, count: int = 3) -> dict[str, Any]:
        """Amounts, and the leading parts of each as shares of the score."""

        def leading(parts: Sparse, names: list[str]) -> list[str]:
            best = largest_of_rows(scaled(parts, ratio(1, self.score)), count)
            cells = [f"{names[at]} {share:.0%}" if share >= 0.005 else "" for at, share in zip(best.indices, best.data)]
            return ["; ".join(filter(None, cells[start:stop])) for start, stop in zip(best.indptr, best.indptr[1:])]

        return {
            "own_prior": self.own.astype(np.float32),
            "from_known_genes": self.known.sum(axis=1).astype(np.float32),
            "from_other_priors": self.other_priors.astype(np.float32),
            "leading_annotations": leading(self.annotations, self.bias.ontology.names),
            "leading_genes": leading(self.known, self.bias.genes),
            "leading_networks": leading(compact(self.networks), self.network_names),
        }


@dataclass(frozen=True)
class Explainer:
    """All parts are over the same genes. `networks` are those that the composite was made of."""

    networks: Networks
    composite: Composite
    bias: Bias
    propagator: Propagator

    @classmethod
    def of(cls, networks: Networks, composite: Composite, bias: Bias, settings: SolveSettings | None) -> Explainer:
        settings = settings or SolveSettings()
        networks, bias = joined(networks, bias)
        if networks.names != composite.network_names or networks.genes != composite.networks.genes:
            raise UserError("the composite was not made from these networks and labels")
        settings = SolveSettings(settings.mu, tolerance=min(settings.tolerance, SolveSettings.tolerance))
        return cls(networks, composite, bias, Propagator.of(composite, composite.networks, bias.term_ids, settings))

    def explain(self, terms: Array, genes: Array, executor: Executor) -> Explanation:
        """`terms` index the predicted terms, in ascending order."""
        blocks = [
            block
            for block in panel_slices(len(self.bias.terms))
            if np.ptp(np.searchsorted(terms, [block.start, block.stop]))
        ]
        found = executor.local.map(
            partial(self._by_route, terms, genes), blocks, "explaining", 1000 * len(self.bias.genes)
        )
        scores, own, annotations, networks = zip(*found)
        return Explanation(
            np.concatenate(scores),
            np.concatenate(own),
            vstack(annotations, "csr"),
            np.concatenate(networks),
            self._by_source(terms, genes, executor),
            self.bias,
            self.networks.names,
        )

    @cached_property
    def _layers(self) -> list[Sparse]:
        return [self.networks.layer(position) for position in range(len(self.networks.names))]

    @cached_property
    def _scales(self) -> Array:
        """What normalising a shared composite multiplied each gene's edges by."""
        if self.composite.terms:
            return np.ones(len(self.bias.genes))
        degrees = sum(
            weight * layer.sum(axis=1, dtype=float) for weight, layer in zip(self.composite.weights[0], self._layers)
        )
        return ratio(1, np.sqrt(degrees))

    def _by_route(self, terms: Array, genes: Array, block: slice) -> Part:
        hits = slice(*np.searchsorted(terms, [block.start, block.stop]))
        genes, columns, panel = genes[hits], terms[hits] - block.start, TermPanel(self.bias, block)
        biases = targets(panel)
        scores = self.propagator.solve(biases, block)[0]
        shares = 1 / self.propagator.diagonal(genes, columns, block)
        rows = (
            positions(self.bias.term_ids[block], self.composite.terms)[columns] if self.composite.terms else 0 * columns
        )
        mu = self.propagator.settings.mu
        strengths = self.composite.weights[rows] * ((1 - mu) / mu * shares * self._scales[genes])[:, None]
        by_network = []
        for layer, strength in zip(self._layers, strengths.T):
            links = scaled(layer[genes], strength, self._scales)
            links.data *= scores[links.indices, columns[entry_rows(links)]]
            by_network.append(links.sum(axis=1))
        own = shares * biases[genes, columns]
        annotations = scaled(leaf_parts(panel, genes, columns), shares * (own > 0))
        return (
            scores[genes, columns],
            own,
            annotations,
            np.column_stack(by_network),
        )

    def _by_source(self, terms: Array, genes: Array, executor: Executor) -> Sparse:
        """Where all terms share one network, a gene's row of the inverse serves every term that it is a hit of."""
        keys = genes + (0 if self.propagator.weights is None else terms.astype(np.int64) * len(self.bias.genes))
        _, first, system = np.unique(keys, return_index=True, return_inverse=True)
        known = self.bias.positives[terms]
        systems = np.repeat(system, row_sizes(known))
        order = np.argsort(systems, kind="stable")
        systems = systems[order]

        def fill(block: slice) -> None:
            rows = self.propagator.inverse_rows(genes[first[block]], terms[first[block]])
            entries = slice(*np.searchsorted(systems, [block.start, block.stop]))
            known.data[order[entries]] = np.maximum(
                rows[known.indices[order[entries]], systems[entries] - block.start], 0
            )

        for _ in executor.local.map(fill, panel_slices(len(first)), "tracing", 1000 * len(self.bias.genes)):
            pass
        return known


def explain(
    scores: Scored,
    networks: Networks,
    composite: Composite,
    terms: Sequence[str],
    genes: Sequence[str],
    executor: Executor | None = None,
    train: Annotations | None = None,
) -> dict[str, Any]:
    """Split the scores of gene-term pairs: learned ones among the kinds of evidence, and propagated ones into the
    gene's own prior and what its neighbours give.

    Args:
        scores: The scores that the pairs are from. For a baseline's, a column has the propagation score explained.
        networks: Those that the scores were made from.
        composite: The same.
        terms: The id of each pair's term.
        genes: Each pair's gene, as the scores name it.
        executor: Threads and memory.
        train: The annotations that learned scores were made from.

    Returns:
        Columns by name, with a row for each pair: the amounts, and what stands behind them.
    """
    rows, columns, executor = positions(terms, scores.terms), positions(genes, scores.genes), executor or Executor()
    if len(rows) != len(columns) or not len(rows) or min(rows.min(), columns.min()) < 0:
        raise UserError("give one of the scores' terms and one of their genes for each pair to explain")
    if scores.learned and isinstance(scores, Scores):
        if train is None:
            raise UserError("learned scores are explained from the annotations that they were made from: give `train=`")
        distinct, of_pair = np.unique(rows, return_inverse=True)
        shown = scores.scores[distinct][of_pair, columns]
        return reasons_for(scores, train, networks, rows, columns, shown, executor).columns()
    explainer, order = Explainer.of(networks, composite, scores.bias, scores.settings), np.argsort(rows, kind="stable")
    parts, table = explainer.explain(rows[order], positions(genes, explainer.bias.genes)[order], executor), {}
    if scores.scorer != "propagation":
        log.warning("the parts explain the column propagation_score, not the %s score that ranks", scores.scorer)
        table["propagation_score"] = parts.score.astype(np.float32)
    return {name: np.asarray(column)[np.argsort(order)] for name, column in (table | parts.columns()).items()}
