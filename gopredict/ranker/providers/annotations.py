"""What a gene's own annotations say."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.panels import as_panel, max_times_panel, spread_product, times_panel
from gopredict.genes.with_from import DOMAIN
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    from_pairs,
    in_columns,
    pattern,
    row_means,
    row_shares,
    row_sizes,
    without,
)
from gopredict.model.dates import in_years
from gopredict.model.evidence import ELECTRONIC, EXPERIMENTAL
from gopredict.ranker.providers.provider import Feature, Provider, leading, telling
from gopredict.ranker.side import Block, Knowledge, TrainingSide, by_rarity
from gopredict.settings import LARGEST_SPECIFIC_TERM, YEARS_AHEAD

TERM_SIZE = "term size"
_YEARS_TO_FADE, _ALIKE = 3, 0.4


class Context(Provider):
    """How specific the term is, and how well studied the gene."""

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        train, ontology = side.train, side.train.ontology
        tested = ontology.propagate(
            train.matrix(train.passes_filter & ~train.negated & train.with_evidence(*EXPERIMENTAL, ""))
        )
        self.tested_terms, self.tested_genes = column_sizes(tested), tested @ side.in_aspect.astype(np.float32)
        self.annotated = max(1, int(np.count_nonzero(train.labels @ side.in_aspect)))
        self.children = column_sizes(ontology.parents)

    def features(self, block: Block) -> Iterator[Feature]:
        ontology, sizes = self.side.train.ontology, self.side.genome.curated.sizes[:, 0]
        parents = ontology.parents[block.own]
        by_term = {
            TERM_SIZE: sizes[block.own],
            "term frequency": sizes[block.own] / self.annotated,
            "experimental share": (self.tested_terms[block.own] + 0.5) / (sizes[block.own] + 1),
            "depth": row_sizes(ontology.ancestors)[block.own],
            "children": self.children[block.own],
            "share of parents": (sizes[block.own] + 1) / (row_means(parents) @ sizes + 1),
            "regulation": np.array(["regulation of" in ontology.names[term] for term in block.own]),
        }
        yield from (Feature(name, as_panel(values[None])) for name, values in by_term.items())
        for aspect in ("BP", "CC"):
            yield Feature(f"is {aspect}", np.array([[ontology.aspect_names[self.side.aspect] == aspect]], np.float32))
        yield Feature("gene's experimental terms", self.tested_genes[:, None])


class Attention(Provider):
    """What was annotated shortly before the file was made."""

    kind = "annotations"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return side.train.has_history

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        train, ontology = side.train, side.train.ontology
        rows = train.passes_filter & ~train.negated
        age = in_years(train.latest_label_date) - in_years(np.minimum(train.date, train.latest_label_date))
        fresh = np.exp(-np.minimum(age[rows], 50) / _YEARS_TO_FADE)
        recent = compact(csr_array((fresh, (train.gene[rows], train.term[rows])), shape=train.labels.shape))
        self.recent, self.of_genes = row_shares(recent), recent.sum(axis=1)
        self.of_terms = recent.sum(axis=0) @ ontology.ancestors
        # The same question, asked of the last years: of the genes that gained a specific term, how many gained this?
        late = age < YEARS_AHEAD
        gained, held = (
            in_columns(ontology.propagate(train.matrix(rows & own)), side.in_aspect)
            for own in (late & train.with_evidence(*EXPERIMENTAL), ~late)
        )
        gained = without(gained, held)
        studied = np.flatnonzero(gained @ (train.term_sizes <= LARGEST_SPECIFIC_TERM))
        self.rates = column_sizes(gained[studied]) / max(1, len(studied))

    def features(self, block: Block) -> Iterator[Feature]:
        yield Feature("gene's recent annotations", self.of_genes[:, None])
        yield Feature("term's recent annotations", as_panel(self.of_terms[None, block.own]) / block.sizes)
        yield Feature("term's recent rate", as_panel(self.rates[None, block.own]))
        conditionals = block.with_curated / self.side.genome.curated.divisors
        yield Feature("recent terms' prior", times_panel(self.recent, conditionals), scaled=True)
        yield Feature("recent terms' lineage", times_panel(self.recent, block.lineages))


class CoAnnotation(Provider):
    """What a gene's own terms say: by the genes that they share with the term, and by likeness of name and lineage."""

    kind, verb = "annotations", "annotated with"

    def __init__(self, side: TrainingSide, knowledge: Knowledge | None = None) -> None:
        super().__init__(side)
        self.knowledge = knowledge or side.genome.curated
        self.leaves = self.named = side.train.ontology.leaves(self.knowledge.labels)
        self.leaf_means = row_means(self.leaves)
        self.same, self.other = (row_means(in_columns(self.leaves, mask)) for mask in (side.in_aspect, ~side.in_aspect))
        self.profiles = by_rarity(self.knowledge.labels, 1.5)
        self.columns = compact(self.profiles.T)
        # A gene that is studied gains only a few terms, so each is likelier the fewer others are in sight.
        specific = (side.in_aspect & (side.train.term_sizes <= LARGEST_SPECIFIC_TERM)).astype(np.float32)
        held, k = side.train.labels @ specific, self.knowledge
        self.in_sight = self.leaf_means @ (k.members @ held / k.divisors[:, 0])
        self.specific = k.labels @ specific

    def features(self, block: Block) -> Iterator[Feature]:
        k, ontology = self.knowledge, self.side.train.ontology
        holders = k.members[block.own]
        sizes, shared = np.maximum(as_panel(k.sizes[block.own].T), 1), block.shared(holders, k)
        conditionals = shared / k.divisors
        yield Feature("same-aspect prior", times_panel(self.same, conditionals), scaled=True)
        yield Feature("other-aspect prior", times_panel(self.other, conditionals), scaled=True)
        yield Feature("best leaf", max_times_panel(self.leaves, conditionals), scaled=True)
        yield Feature("best term", max_times_panel(k.labels, conditionals), scaled=True)
        yield Feature("best cosine", max_times_panel(k.labels, shared / np.sqrt(k.divisors * sizes)), scaled=True)
        centroids = spread_product(holders, self.profiles) / sizes
        yield Feature("profile similarity", times_panel(self.profiles, centroids), scaled=True)
        yield Feature("profile like relatives'", block.like_relatives(self.profiles, self.columns), scaled=True)
        parents = row_means(in_columns(ontology.parents[block.own], ~ontology.roots))
        yield Feature("parents held", spread_product(parents, k.members))
        above = (conditionals + 1 / k.divisors) * block.spread(ontology.ancestors[block.own])
        yield Feature("nearest ancestor held", max_times_panel(k.labels, above))
        yield Feature("nearest leaf above", max_times_panel(self.leaves, above))
        yield Feature("best name", max_times_panel(self.leaves, block.names))
        yield Feature("mean name", times_panel(self.leaf_means, block.names * block.names), scaled=True)
        yield Feature("best lineage", max_times_panel(self.leaves, block.lineages), scaled=True)
        yield Feature("terms in sight", self.in_sight[:, None])
        yield Feature("specific terms", self.specific[:, None])
        yield Feature("same-aspect leaves", row_sizes(self.same)[:, None])
        yield Feature("other-aspect leaves", row_sizes(self.other)[:, None])

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        k, names = self.knowledge, self.side.train.ontology.names
        shared = block.shared(k.members[block.own], k)
        alike = np.maximum(block.names, block.lineages)
        likeness = telling(shared, k) + 0.3 * (alike > _ALIKE) * alike**3
        return [
            "".join(
                f"{self.verb} '{names[term]}'" + _how_many(shared[term, column], k.sizes[term, 0], ", a related term")
                for term in best
            )
            for best, column in zip(leading(self.named, likeness, genes, columns), columns)
        ]


class ElectronicAnnotation(CoAnnotation):
    """Co-annotation again, with the IEA rows counted."""

    kind, verb = "electronic", "annotated electronically with"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return bool((side.train.with_evidence(ELECTRONIC) & ~side.train.passes_filter).any())

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side, Knowledge(pattern(side.train.labels + side.train.electronic)))
        self.named = without(self.leaves, side.train.labels)
        self.alone = self.named @ side.in_aspect.astype(np.float32)

    def features(self, block: Block) -> Iterator[Feature]:
        k = self.knowledge
        held = block.spread(k.members[block.own])
        yield Feature("has it by IEA", held)
        yield Feature("support with IEA", spread_product(k.members[block.own], self.side.network), scaled=True)
        yield Feature("terms by IEA alone", self.alone[:, None])
        yield Feature("curated share", block.sizes / np.maximum(as_panel(k.sizes[block.own].T), 1))
        conditionals = block.shared(block.holders, k) / k.divisors
        yield Feature("best IEA predictor", max_times_panel(k.labels, conditionals), scaled=True)
        for feature in super().features(block):
            yield replace(feature, name=f"IEA {feature.name}")

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        held = self.knowledge.labels[genes, block.own[columns]]
        others = super().reasons(block, genes, columns)
        return ["has this term by electronic annotation (IEA)" if own else other for own, other in zip(held, others)]


class Domains(Provider):
    """The InterPro entries that the gene's rows cite."""

    kind = "domains"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return bool(_domains(side).nnz)

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        self.knowledge = Knowledge(_domains(side))
        self.means = row_means(self.knowledge.labels)

    def features(self, block: Block) -> Iterator[Feature]:
        k = self.knowledge
        conditionals = block.shared(block.holders, k) / k.divisors
        yield Feature("best domain", max_times_panel(k.labels, conditionals), scaled=True)
        yield Feature("mean domain", times_panel(self.means, conditionals))
        yield Feature("domains", row_sizes(k.labels)[:, None])

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        k, names = self.knowledge, self.side.train.citations.names
        shared = block.shared(block.holders, k)
        return [
            "".join(
                f"has the domain {names[at].removeprefix(DOMAIN)}{_how_many(shared[at, column], k.sizes[at, 0])}"
                for at in best
            )
            for best, column in zip(leading(k.labels, telling(shared, k), genes, columns), columns)
        ]


class PooledCoAnnotation(Provider):
    """Which terms go together, counted over the reference's species and the organism together."""

    kind = "annotations"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return side.genome.foreign is not None

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        self.leaves = side.genome.leaves
        self.means = row_means(self.leaves)

    def features(self, block: Block) -> Iterator[Feature]:
        yield Feature("pooled prior", times_panel(self.means, block.pooled), scaled=True)
        yield Feature("best pooled leaf", max_times_panel(self.leaves, block.pooled), scaled=True)


def _domains(side: TrainingSide) -> Sparse:
    train, cited = side.train, side.train.citations
    is_domain = np.array([name.startswith(DOMAIN) for name in cited.names], bool)
    cited = cited.keeping(is_domain[cited.name] & ~train.negated[cited.row])
    return from_pairs(train.gene[cited.row], cited.name, (len(train.genes), len(cited.names)))


def _how_many(shared: float, size: float, otherwise: str = "") -> str:
    return (
        f" ({shared:.0f} of the {size:.0f} such genes {'has' if shared == 1 else 'have'} this term)"
        if shared
        else otherwise
    )
