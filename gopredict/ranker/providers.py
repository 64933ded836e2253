"""The feature providers. To add evidence to the ranker, write a class here and list it in PROVIDERS."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.panels import as_panel, max_times_panel, times_panel
from gopredict.model.arrays import Array, column_dots, compact, in_columns, pattern, row_means, row_shares, row_sizes
from gopredict.propagation.priors import targets
from gopredict.ranker.side import Block, Knowledge, TrainingSide

LINEAR_SCORE = "linear score"
_YEARS_TO_FADE = 3


@dataclass(frozen=True)
class Feature:
    """`values` is genes x WIDTH; a feature of genes alone has one column, and one of terms alone one row.

    With `scaled`, the ranker also sees it against the term's other candidates, which is what a ranking turns on.
    """

    name: str
    values: Array
    scaled: bool = False


class Provider(Protocol):
    """Made once for each training side, and then asked for block after block, on several threads."""

    def features(self, block: Block) -> Iterator[Feature]: ...


class NetworkSupport:
    """What reaches a gene from the term's known genes."""

    def __init__(self, side: TrainingSide) -> None:
        self.context, self.degrees = side.context, side.context.composite.sum(axis=1)

    def features(self, block: Block) -> Iterator[Feature]:
        context, known, prior = self.context, block.known, targets(block)
        linear = context.propagator.solve(prior)[0]
        yield Feature(LINEAR_SCORE, linear, scaled=True)
        yield Feature("prior", prior, scaled=True)
        yield Feature("neighbours' linear scores", times_panel(context.votes, linear), scaled=True)
        yield Feature("neighbours' priors", times_panel(context.votes, prior * (1 - known)), scaled=True)
        reach = known
        for steps in (1, 2, 3):
            reach = times_panel(context.composite, reach)
            yield Feature(f"support in {steps} steps", reach, scaled=True)
        yield Feature("votes", block.votes)
        yield Feature("strongest edge", max_times_panel(context.composite, known))
        for position, layer in enumerate(context.layers):
            yield Feature(f"support in network {position}", times_panel(layer, known) / np.sqrt(block.sizes))
        yield Feature("degree", self.degrees[:, None])


class Attention:
    """What was annotated shortly before the cut-off, and how specific and how close-knit the term is."""

    def __init__(self, side: TrainingSide) -> None:
        train, self.curated, self.ancestors = side.train, side.curated, side.train.ontology.ancestors
        rows = train.passes_filter & ~train.negated
        dates = np.append(np.minimum(train.date[rows], side.cutoff), side.cutoff)
        years = dates // 10000 + dates // 100 % 100 / 12
        fresh = np.exp(np.maximum(years[:-1] - years[-1], -50) / _YEARS_TO_FADE)
        recent = compact(csr_array((fresh, (train.gene[rows], train.term[rows])), shape=train.labels.shape))
        self.recent, self.of_genes, self.of_terms = (
            row_shares(recent),
            recent.sum(axis=1),
            recent.sum(axis=0) @ self.ancestors,
        )

    def features(self, block: Block) -> Iterator[Feature]:
        yield Feature("gene's recent annotations", self.of_genes[:, None])
        yield Feature("term's recent annotations", as_panel(self.of_terms[None, block.own]) / block.sizes)
        yield Feature("depth", as_panel(row_sizes(self.ancestors)[None, block.own]))
        yield Feature("cohesion", column_dots(block.votes, block.known) / block.sizes)
        conditionals = times_panel(self.curated.members, block.known) / self.curated.divisors
        yield Feature("recent terms' prior", times_panel(self.recent, conditionals), scaled=True)
        yield Feature("recent terms' lineage", times_panel(self.recent, block.lineages))


class CoAnnotation:
    """What a gene's own terms say: by the genes that they share with the term, and by likeness of name and lineage."""

    def __init__(self, side: TrainingSide, knowledge: Knowledge | None = None) -> None:
        self.ontology, self.knowledge = side.train.ontology, knowledge or side.curated

    def features(self, block: Block) -> Iterator[Feature]:
        k, ontology = self.knowledge, self.ontology
        held = block.spread(k.members[block.own])
        sizes, shared = np.maximum(held.sum(axis=0, keepdims=True), 1), times_panel(k.members, held)
        conditionals = shared / k.divisors
        yield Feature("same-aspect prior", times_panel(k.same, conditionals), scaled=True)
        yield Feature("other-aspect prior", times_panel(k.other, conditionals), scaled=True)
        yield Feature("best leaf", max_times_panel(k.leaves, conditionals), scaled=True)
        yield Feature("best term", max_times_panel(k.labels, conditionals), scaled=True)
        yield Feature("best cosine", max_times_panel(k.labels, shared / np.sqrt(k.divisors * sizes)), scaled=True)
        yield Feature(
            "profile similarity", times_panel(k.profiles, times_panel(k.profile_columns, held)) / sizes, scaled=True
        )
        parents = row_means(in_columns(ontology.parents[block.own], ~ontology.roots))
        yield Feature("parents held", times_panel(k.labels, block.spread(parents)))
        above = conditionals * block.spread(ontology.ancestors[block.own])
        yield Feature("nearest ancestor held", max_times_panel(k.labels, above))
        yield Feature("best name", max_times_panel(k.leaves, block.names))
        yield Feature("mean name", times_panel(k.leaf_means, block.names * block.names), scaled=True)
        nearest = max_times_panel(k.leaves, block.lineages)
        yield Feature("best lineage", nearest, scaled=True)
        yield Feature("neighbours' lineage", times_panel(block.context.votes, nearest * nearest), scaled=True)
        yield Feature("same-aspect leaves", row_sizes(k.same)[:, None])
        yield Feature("other-aspect leaves", row_sizes(k.other)[:, None])
        yield Feature("term size", sizes)


class ElectronicAnnotation:
    """Co-annotation again, with the IEA rows counted."""

    def __init__(self, side: TrainingSide) -> None:
        labels = pattern(side.train.labels + side.train.electronic)
        self.co_annotation = CoAnnotation(side, Knowledge(labels, side)) if side.context.iea else None

    def features(self, block: Block) -> Iterator[Feature]:
        if self.co_annotation is None:
            return
        k = self.co_annotation.knowledge
        held = block.spread(k.members[block.own])
        yield Feature("has it by IEA", held)
        yield Feature("support with IEA", times_panel(block.context.composite, held), scaled=True)
        yield Feature("curated share", block.sizes / np.maximum(held.sum(axis=0), 1))
        conditionals = times_panel(k.members, block.known) / k.divisors
        yield Feature("best IEA predictor", max_times_panel(k.labels, conditionals), scaled=True)
        for feature in self.co_annotation.features(block):
            yield replace(feature, name=f"IEA {feature.name}")


PROVIDERS: list[Callable[[TrainingSide], Provider]] = [NetworkSupport, Attention, CoAnnotation, ElectronicAnnotation]
