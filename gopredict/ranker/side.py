"""All that a feature provider may look at: the training side of a hold-out, or everything known at prediction.

Nothing here depends on which terms are to be predicted, so neither does a pair's probability.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import max_times_panel, spread_product, times_panel
from gopredict.evidence.joining import named_as
from gopredict.evidence.networks import for_annotations
from gopredict.evidence.others import cut_like
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    from_pairs,
    pattern,
    row_shares,
    scaled,
    unit_rows,
)
from gopredict.model.bias import Bias
from gopredict.model.evidence import ELECTRONIC
from gopredict.model.networks import Composite, Networks
from gopredict.model.reference import Reference
from gopredict.propagation.combine import combine
from gopredict.propagation.label_bias import bias_for_terms
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import LARGEST_SPECIFIC_TERM, BiasSettings, SolveSettings, TermChoice

_TERMS_FOR_WEIGHTS = 1024
# The trees only compare scores with thresholds.
_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Genome:
    """`train` is over the networks' genes, and over the terms that it or the reference uses. `foreign` has the
    reference's labels in those terms. `weights` are the networks', where they are not to be fitted."""

    train: Annotations
    networks: Networks
    reference: Reference | None
    foreign: Knowledge | None
    weights: dict[str, float] = field(default_factory=dict)
    labelling: BiasSettings = field(default_factory=BiasSettings)
    mu: float = SolveSettings.mu

    @classmethod
    def of(cls, train: Annotations, networks: Networks, iea: bool, executor: Executor | None = None) -> Genome:
        networks = for_annotations(networks, train, executor)
        networks = replace(named_as(networks, train.genes, train.aliases), cited=None)
        train = train if iea else train.keeping(train.passes_filter | ~train.with_evidence(ELECTRONIC))
        if not networks.reference:
            return cls(train.over(networks.genes), networks, None, None)
        reference = cut_like(networks.reference, train)
        labels = reference.labels(train.ontology)
        own = train.over(networks.genes, np.flatnonzero(column_sizes(labels)))
        return cls(own, networks, reference, Knowledge(compact(labels[:, train.ontology.locate(own.ontology.ids)])))

    @cached_property
    def curated(self) -> Knowledge:
        return Knowledge(self.train.labels)

    @cached_property
    def leaves(self) -> Sparse:
        """Each gene's most specific terms, by any evidence."""
        return self.train.ontology.leaves(pattern(self.train.labels + self.train.electronic))

    @cached_property
    def edges(self) -> Edges:
        return Edges.of(self.networks)

    @cached_property
    def words(self) -> Sparse:
        """A unit row for each term. Names tie "regulation of X" to X, and "X activity" to the process X."""
        return by_rarity(incidence([words_of(name) or [""] for name in self.train.ontology.names])[0])

    @cached_property
    def lineages(self) -> Sparse:
        return by_rarity(self.train.ontology.ancestors)


class Knowledge:
    """A genes x terms matrix of labels, or of anything else that genes have, in the forms that features read."""

    def __init__(self, labels: Sparse) -> None:
        self.labels, self.members = labels, compact(labels.T)
        self.sizes = column_sizes(labels).astype(np.float32)[:, None]
        # Two imagined genes keep a rare term from predicting another with certainty.
        self.divisors = self.sizes + 2


class TrainingSide:
    """A genome, ready for the terms of one aspect."""

    def __init__(self, genome: Genome, aspect: int, executor: Executor) -> None:
        self.genome, self.train, self.aspect = genome, genome.train, aspect
        self.in_aspect = genome.train.ontology.aspects == aspect
        self.composite = self._combined(executor)
        self.network, self.votes = self.composite.networks.stack, row_shares(self.composite.networks.stack)
        solving = SolveSettings(genome.mu, tolerance=_TOLERANCE)
        self.propagator = Propagator.of(self.composite, self.composite.networks, [], solving)

    def _combined(self, executor: Executor) -> Composite:
        """Weights are fitted on an even sample of the aspect's terms of the usual sizes."""
        genome, sizes = self.genome, self.train.term_sizes * self.in_aspect
        terms = np.flatnonzero((sizes >= TermChoice.min_size) & (sizes <= LARGEST_SPECIFIC_TERM))
        terms = terms if len(terms) else np.flatnonzero(self.in_aspect)
        bias = bias_for_terms(self.train, terms[:: -(-len(terms) // _TERMS_FOR_WEIGHTS)], genome.labelling)
        return combine(genome.networks, bias, genome.weights or "swsn", executor, genome.edges)

    def bias(self, terms: Array) -> Bias:
        return bias_for_terms(self.train, terms, self.genome.labelling)


class Block(TermPanel):
    """Up to WIDTH terms, with what several providers need. `own` are their places in the genome's ontology, `known` is
    genes x terms, and `names` and `lineages` say how like each of them every term of the ontology is."""

    def __init__(self, side: TrainingSide, bias: Bias, terms: Array, block: slice) -> None:
        super().__init__(bias, block)
        self.side, self.own, self.known = side, terms[block], self.indicator
        self.holders = side.genome.curated.members[self.own]
        self.sizes = np.maximum(self.known.sum(axis=0, keepdims=True), 1)
        self.names, self.lineages = (
            times_panel(rows, self.spread(rows[self.own])) for rows in (side.genome.words, side.genome.lineages)
        )

    def shared(self, holders: Sparse, knowledge: Knowledge) -> Array:
        """For each of the things that genes have, how many of each term's holders have it."""
        return spread_product(holders, knowledge.labels)

    @cached_property
    def with_curated(self) -> Array:
        return self.shared(self.holders, self.side.genome.curated)

    @cached_property
    def nearly(self) -> Array:
        """Genes x terms: how nearly each gene has the term. It lends a small term the genes of its relatives."""
        likeness = np.square(np.square((self.lineages + np.maximum(self.lineages, self.names)) / 2))
        return max_times_panel(self.side.genome.leaves, likeness)

    def like_relatives(self, profiles: Sparse, columns: Sparse) -> Array:
        """How like each gene's profile is to those of the other genes that nearly have the term."""
        alike = times_panel(profiles, times_panel(columns, self.nearly)) - self.nearly
        return np.maximum(alike, 0, out=alike) / np.maximum(self.nearly.sum(axis=0), 1)

    @cached_property
    def pooled(self) -> Array:
        """P(term | m) for every term m, over the organism and the reference together."""
        own, foreign = self.side.genome.curated, self.side.genome.foreign
        assert foreign
        return (self.with_curated + self.shared(foreign.members[self.own], foreign)) / (own.divisors + foreign.sizes)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def incidence(rows: Iterable[Iterable[str]]) -> tuple[Sparse, list[str]]:
    """A 0/1 matrix with a column for each distinct item, and the items."""
    index: dict[str, int] = {}
    lists = [[index.setdefault(item, len(index)) for item in row] for row in rows]
    owners = np.repeat(np.arange(len(lists)), [len(row) for row in lists])
    return from_pairs(owners, [item for row in lists for item in row], (len(lists), len(index))), list(index)


def by_rarity(matrix: Sparse, power: float = 1) -> Sparse:
    return unit_rows(scaled(matrix, columns=np.log((matrix.shape[0] + 1) / (column_sizes(matrix) + 1)) ** power))
