"""What the ranker knows about each gene-term pair, as genes x terms panels.

Only pairs that are not known are ever ranked, so a gene's own labels cannot give a pair's answer away.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from gopredict.bias.choose import bias_for_terms
from gopredict.bias.panel import TermPanel
from gopredict.bias.priors import targets
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, max_times_panel, times_panel
from gopredict.model import arrays as a
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.ontology import Ontology
from gopredict.propagation.propagator import Propagator
from gopredict.settings import BiasSettings, SolveSettings

Named = Iterator[tuple[str, Array]]
_MOST_NETWORKS = 16
_PSEUDOCOUNT = 2
_YEARS_TO_FADE = 3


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

    @classmethod
    def of(
        cls,
        ontology: Ontology,
        networks: Networks,
        composite: Composite,
        labelling: BiasSettings,
        solving: SolveSettings,
    ) -> "Context":
        summed = composite.networks.stack
        heaviest = np.argsort(-composite.weights[0], kind="stable")[:_MOST_NETWORKS]
        # Names tie "regulation of X" to X, and "X activity" to the process X, in any ontology.
        words = [
            (term, word) for term, name in enumerate(ontology.names) for word in re.findall(r"\w+|^\W*$", name.lower())
        ]
        vocabulary, columns = np.unique([word for _, word in words], return_inverse=True)
        return cls(
            Propagator.of(composite, composite.networks, [], SolveSettings(solving.mu)),
            labelling,
            summed,
            a.row_shares(summed),
            [networks.layer(position) for position in heaviest],
            _by_rarity(a.from_pairs([term for term, _ in words], columns, (len(ontology), len(vocabulary)))),
            _by_rarity(ontology.ancestors),
        )


class _Knowledge:
    """One set of labels, in the forms that the features read."""

    def __init__(self, labels: Sparse, ontology: Ontology, aspect: int) -> None:
        self.labels, self.members, self.leaves = labels, a.compact(labels.T), ontology.leaves(labels)
        self.divisors = a.column_sizes(labels).astype(np.float32)[:, None] + _PSEUDOCOUNT
        self.leaf_means = a.row_means(self.leaves)
        self.same = a.row_means(a.in_columns(self.leaves, ontology.aspects == aspect))
        self.other = a.row_means(a.in_columns(self.leaves, ontology.aspects != aspect))
        self.profiles = _by_rarity(labels, 1.5)
        self.profile_columns = a.compact(self.profiles.T)


class Features:
    """For terms of one aspect. With `iea`, all that comes from labels comes again from labels and IEA rows."""

    def __init__(self, context: Context, train: Annotations, terms: Array, iea: bool) -> None:
        self.context, self.ontology, self.terms = context, train.ontology, terms
        self.bias: Bias = bias_for_terms(train, terms, context.labelling)
        aspect = train.ontology.aspects[terms[0]]
        self.curated = _Knowledge(train.labels, train.ontology, aspect)
        self.with_iea = _Knowledge(a.pattern(train.labels + train.electronic), train.ontology, aspect) if iea else None
        rows = train.counts & ~train.negated
        dates = np.minimum(train.date[rows], train.latest_label_date)
        years = dates // 10000 + dates // 100 % 100 / 12
        fresh = np.exp(np.maximum(years - years.max(), -50) / _YEARS_TO_FADE)
        recent = a.compact(csr_array((fresh, (train.gene[rows], train.term[rows])), shape=train.labels.shape))
        self.recent = a.row_shares(recent)
        self.gene_activity, self.term_activity = recent.sum(axis=1), recent.sum(axis=0) @ train.ontology.ancestors
        self.degrees = context.composite.sum(axis=1)

    def linear_scores(self, block: slice) -> Array:
        return self.context.propagator.solve(targets(TermPanel(self.bias, block)))[0]

    def of_block(self, block: slice) -> Named:
        """A feature of genes alone has one column, and one of terms alone has one row."""
        panel = TermPanel(self.bias, block)
        unknown = 1 - panel.indicator
        for name, values in self._raw(panel, self.terms[block]):
            yield name.removesuffix("*"), values
            if name.endswith("*"):
                # Also against the term's other candidates, which is what a ranking turns on.
                values = values * unknown
                yield name.replace("*", ", scaled"), values / np.maximum(np.sqrt(a.column_dots(values, values)), 1e-12)

    def stacked(self, block: slice) -> Array:
        """Features x genes x WIDTH."""
        shape = len(self.bias.genes), WIDTH
        return np.stack([np.broadcast_to(values, shape) for _, values in self.of_block(block)], dtype=np.float32)

    def _raw(self, panel: TermPanel, terms: Array) -> Named:
        context, known = self.context, panel.indicator
        sizes, prior = np.maximum(known.sum(axis=0, keepdims=True), 1), targets(panel)
        linear = context.propagator.solve(prior)[0]
        yield "linear score*", linear
        yield "prior*", prior
        yield "neighbours' linear scores*", times_panel(context.votes, linear)
        yield "neighbours' priors*", times_panel(context.votes, prior * (1 - known))
        reach = known
        for steps in (1, 2, 3):
            reach = times_panel(context.composite, reach)
            yield f"support in {steps} steps*", reach
        votes = times_panel(context.votes, known)
        yield "votes", votes
        yield "strongest edge", max_times_panel(context.composite, known)
        for position, layer in enumerate(context.layers):
            yield f"support in network {position}", times_panel(layer, known) / np.sqrt(sizes)
        yield "degree", self.degrees[:, None]
        yield "gene's recent annotations", self.gene_activity[:, None]
        yield "term's recent annotations", as_panel(self.term_activity[None, terms]) / sizes
        yield "depth", as_panel(a.row_sizes(self.ontology.ancestors)[None, terms])
        yield "cohesion", a.column_dots(votes, known) / sizes

        names, lineages = (times_panel(rows, panel.spread(rows[terms])) for rows in (context.words, context.lineages))
        conditionals = times_panel(self.curated.members, known) / self.curated.divisors
        yield "recent terms' prior*", times_panel(self.recent, conditionals)
        yield "recent terms' lineage", times_panel(self.recent, lineages)
        yield from self._from_labels(self.curated, panel, terms, names, lineages)
        if both := self.with_iea:
            held = panel.spread(both.members[terms])
            yield "has it by IEA", held
            yield "support with IEA*", times_panel(context.composite, held)
            yield "curated share", sizes / np.maximum(held.sum(axis=0), 1)
            yield "best IEA predictor*", max_times_panel(both.labels, times_panel(both.members, known) / both.divisors)
            yield from (
                (f"IEA {name}", values) for name, values in self._from_labels(both, panel, terms, names, lineages)
            )

    def _from_labels(self, k: _Knowledge, panel: TermPanel, terms: Array, names: Array, lineages: Array) -> Named:
        held = panel.spread(k.members[terms])
        sizes, shared = np.maximum(held.sum(axis=0, keepdims=True), 1), times_panel(k.members, held)
        conditionals = shared / k.divisors
        yield "same-aspect prior*", times_panel(k.same, conditionals)
        yield "other-aspect prior*", times_panel(k.other, conditionals)
        yield "best leaf*", max_times_panel(k.leaves, conditionals)
        yield "best term*", max_times_panel(k.labels, conditionals)
        yield "best cosine*", max_times_panel(k.labels, shared / np.sqrt(k.divisors * sizes))
        yield "profile similarity*", times_panel(k.profiles, times_panel(k.profile_columns, held)) / sizes
        parents = a.row_means(a.in_columns(self.ontology.parents[terms], ~self.ontology.roots))
        yield "parents held", times_panel(k.labels, panel.spread(parents))
        yield (
            "nearest ancestor held",
            max_times_panel(k.labels, conditionals * panel.spread(self.ontology.ancestors[terms])),
        )
        yield "best name", max_times_panel(k.leaves, names)
        yield "mean name*", times_panel(k.leaf_means, names * names)
        nearest = max_times_panel(k.leaves, lineages)
        yield "best lineage*", nearest
        yield "neighbours' lineage*", times_panel(self.context.votes, nearest * nearest)
        yield "same-aspect leaves", a.row_sizes(k.same)[:, None]
        yield "other-aspect leaves", a.row_sizes(k.other)[:, None]
        yield "term size", sizes


def _by_rarity(matrix: Sparse, power: float = 1) -> Sparse:
    return a.unit_rows(a.scaled(matrix, columns=np.log((matrix.shape[0] + 1) / (a.column_sizes(matrix) + 1)) ** power))
