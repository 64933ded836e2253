"""All that a feature provider may look at: the training side of a hold-out, or everything known at prediction."""

import re
from dataclasses import dataclass

import numpy as np

from gopredict.compute.panels import times_panel
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    from_pairs,
    in_columns,
    row_means,
    row_shares,
    scaled,
    unit_rows,
)
from gopredict.model.bias import Bias
from gopredict.model.lazy import lazy
from gopredict.model.networks import Composite, Networks
from gopredict.model.ontology import Ontology
from gopredict.propagation.label_bias import bias_for_terms
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import BiasSettings, SolveSettings

_MOST_NETWORKS = 16


@dataclass(frozen=True)
class Context:
    """What stays the same when annotations are hidden. `words` and `lineages` have a unit row for each term."""

    propagator: Propagator
    labelling: BiasSettings
    composite: Sparse
    votes: Sparse
    layers: list[Sparse]
    words: Sparse
    lineages: Sparse
    iea: bool

    @classmethod
    def of(
        cls, ontology: Ontology, networks: Networks, composite: Composite, labelling: BiasSettings, mu: float, iea: bool
    ) -> "Context":
        summed = composite.networks.stack
        heaviest = np.argsort(-composite.weights[0], kind="stable")[:_MOST_NETWORKS]
        # Names tie "regulation of X" to X, and "X activity" to the process X, in any ontology.
        words = [
            (term, word) for term, name in enumerate(ontology.names) for word in re.findall(r"\w+|^\W*$", name.lower())
        ]
        vocabulary, columns = np.unique([word for _, word in words], return_inverse=True)
        return cls(
            Propagator.of(composite, composite.networks, [], SolveSettings(mu)),
            labelling,
            summed,
            row_shares(summed),
            [networks.layer(position) for position in heaviest],
            by_rarity(from_pairs([term for term, _ in words], columns, (len(ontology), len(vocabulary)))),
            by_rarity(ontology.ancestors),
            iea,
        )


@dataclass(frozen=True, eq=False)
class TrainingSide:
    """`terms` are those to rank, all of one aspect. A provider must use nothing dated after `cutoff` (YYYYMMDD)."""

    context: Context
    train: Annotations
    terms: Array
    cutoff: int

    @lazy
    def bias(self) -> Bias:
        return bias_for_terms(self.train, self.terms, self.context.labelling)

    @lazy
    def curated(self) -> "Knowledge":
        return Knowledge(self.train.labels, self)


class Knowledge:
    """One set of labels, genes x terms, in the forms that features read."""

    def __init__(self, labels: Sparse, side: TrainingSide) -> None:
        ontology = side.train.ontology
        same_aspect = ontology.aspects == ontology.aspects[side.terms[0]]
        self.labels, self.members, self.leaves = labels, compact(labels.T), ontology.leaves(labels)
        # Two imagined genes keep a rare term from predicting another with certainty.
        self.divisors = column_sizes(labels).astype(np.float32)[:, None] + 2
        self.leaf_means = row_means(self.leaves)
        self.same, self.other = (row_means(in_columns(self.leaves, mask)) for mask in (same_aspect, ~same_aspect))
        self.profiles = by_rarity(labels, 1.5)
        self.profile_columns = compact(self.profiles.T)


class Block(TermPanel):
    """Up to WIDTH of the side's terms, with what several providers need. `known` is genes x terms, and `names` and
    `lineages` say how like each of these terms every term of the ontology is."""

    def __init__(self, side: TrainingSide, terms: slice) -> None:
        super().__init__(side.bias, terms)
        self.context, self.own, self.known = side.context, side.terms[terms], self.indicator
        self.sizes = np.maximum(self.known.sum(axis=0, keepdims=True), 1)
        self.votes = times_panel(side.context.votes, self.known)
        self.names, self.lineages = (
            times_panel(rows, self.spread(rows[self.own])) for rows in (side.context.words, side.context.lineages)
        )


def by_rarity(matrix: Sparse, power: float = 1) -> Sparse:
    return unit_rows(scaled(matrix, columns=np.log((matrix.shape[0] + 1) / (column_sizes(matrix) + 1)) ** power))
