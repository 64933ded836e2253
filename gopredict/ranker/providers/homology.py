"""What a gene's homologues and paralogues have."""

from collections.abc import Iterator

import numpy as np

from gopredict.compute.panels import as_panel, max_times_panel, spread_product, times_panel
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_dots,
    compact,
    ratio,
    row_of,
    row_shares,
    row_sizes,
    scaled,
    without,
)
from gopredict.model.reference import donors
from gopredict.ranker.providers.provider import Feature, Provider, leading
from gopredict.ranker.side import Block, TrainingSide, by_rarity

_LEAST_CLOSENESS = 0.2


class Homologues(Provider):
    """A homologue's closeness is (its score / the best score in its species)^4, so an orthologue's is near 1."""

    kind = "homologues"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return side.genome.foreign is not None

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        genome, ontology = side.genome, side.train.ontology
        assert genome.networks.homology and genome.reference and genome.foreign
        self.reference, self.foreign = genome.reference, genome.foreign
        hits, shape = (
            genome.networks.homology.over(side.train.genes)[1],
            (len(side.train.genes), len(self.reference.genes)),
        )
        # That a gene is in the reference at all would give away its rows from after a cut.
        hits = hits.take(row_sizes(self.foreign.labels)[hits.target] > 0)
        species = np.unique(self.reference.taxa, return_inverse=True)[1]
        best_for_target = np.zeros(shape[1], np.float32)
        np.maximum.at(best_for_target, hits.target, hits.bits)
        closeness = ratio(hits.bits, hits.best_in_species(species)) ** 4
        mutual = closeness * ratio(hits.bits, best_for_target[hits.target]) ** 4
        speaks = donors(self.foreign.labels, ontology, side.aspect)
        self.votes = row_shares(compact(hits.matrix(hits.bits * speaks[hits.target], shape).copy()))
        self.similarity, self.identity = hits.matrix(hits.similarity, shape), hits.matrix(hits.identity, shape)
        self.close, self.mutual = (
            compact(hits.matrix(own * (own > _LEAST_CLOSENESS) * np.sqrt(hits.similarity), shape).copy())
            for own in (closeness, mutual)
        )
        self.transferred = compact(self.close @ ontology.leaves(self.foreign.labels))
        self.transferred.data = np.minimum(self.transferred.data, 1)
        self.means = row_shares(self.transferred)
        self.best = self.similarity.max(axis=1).toarray() if self.similarity.nnz else np.zeros(shape[0])
        self.profiles = by_rarity(self.transferred, 1.5)
        self.new = without(self.transferred, side.train.labels) @ side.in_aspect.astype(np.float32)
        self.donors = max(1, speaks.sum())

    def features(self, block: Block) -> Iterator[Feature]:
        held = block.spread(self.foreign.members[block.own])
        yield Feature("homologues' vote", times_panel(self.votes, held), scaled=True)
        yield Feature("most similar homologue", max_times_panel(self.similarity, held), scaled=True)
        yield Feature("closest homologue", max_times_panel(self.close, held))
        yield Feature("close homologues", close := times_panel(self.close, held), scaled=True)
        yield Feature("mutual homologues", times_panel(self.mutual, held))
        yield Feature("neighbours' homologues", times_panel(self.side.votes, close), scaled=True)
        yield Feature("transferred prior", times_panel(self.means, block.pooled), scaled=True)
        yield Feature("best transferred term", max_times_panel(self.transferred, block.pooled), scaled=True)
        yield Feature("transferred lineage", max_times_panel(self.transferred, block.lineages**2), scaled=True)
        yield Feature("frequency in the reference", as_panel(self.foreign.sizes[block.own].T / self.donors))
        # Where orthologues seldom agree on a term, they say little about it.
        yield Feature("term's conservation", column_dots(np.minimum(close, 1), block.known) / block.sizes)
        yield Feature("transferred names", times_panel(self.means, block.names**2), scaled=True)
        yield Feature(
            "transferred profile",
            times_panel(self.profiles, spread_product(block.holders, self.profiles)) / block.sizes,
            scaled=True,
        )
        yield Feature("new transferred terms", self.new[:, None])
        yield Feature("transferred terms", row_sizes(self.transferred)[:, None])
        yield Feature("best homologue", self.best[:, None])

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        held, names = block.spread(self.foreign.members[block.own]), self.side.train.ontology.names
        direct = leading(self.similarity, held, genes, columns)
        related = leading(self.transferred, block.pooled + 0.3 * block.lineages**3, genes, columns)
        found = []
        for gene, with_term, terms in zip(genes.tolist(), direct, related):
            if with_term or terms:
                close = row_of(self.close, gene)
                homologue = (
                    with_term[0] if with_term else close[_entries(self.foreign.members, terms[0], close).argmax()]
                )
                identity = _entries(self.identity, gene, np.array([homologue]))[0]
                what = "this term" if with_term else f"the related term '{names[terms[0]]}'"
                found.append(f"its homologue {self.reference.label(homologue)}, {identity:.0%} identical, has {what}")
            else:
                found.append("")
        return found


class Paralogues(Provider):
    kind = "paralogues"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        homology = side.genome.networks.homology
        return bool(homology and len(homology.paralogues.bits))

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        assert side.genome.networks.homology
        hits, shape = side.genome.networks.homology.over(side.train.genes)[0], (len(side.train.genes),) * 2
        self.similarity, self.identity = hits.matrix(hits.similarity, shape), hits.matrix(hits.identity, shape)
        annotated = side.train.labels @ side.in_aspect > 0
        self.votes = row_shares(scaled(hits.matrix(hits.bits**2, shape), columns=annotated))

    def features(self, block: Block) -> Iterator[Feature]:
        yield Feature("paralogues' vote", times_panel(self.votes, block.known), scaled=True)
        yield Feature("most similar paralogue", max_times_panel(self.similarity, block.known), scaled=True)
        yield Feature("paralogues' related terms", times_panel(self.votes, block.nearly), scaled=True)
        yield Feature("paralogues", row_sizes(self.similarity)[:, None])

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        names = self.side.train.genes
        return [
            "".join(
                f"its paralogue {names[other]}, {_entries(self.identity, gene, np.array([other]))[0]:.0%} identical, "
                "has this term"
                for other in best
            )
            for gene, best in zip(genes.tolist(), leading(self.similarity, block.known, genes, columns))
        ]


def _entries(matrix: Sparse, row: int, columns: Array) -> Array:
    """Of a row that is not empty. SciPy's own indexing takes a hundred times as long."""
    own = slice(matrix.indptr[row], matrix.indptr[row + 1])
    places = np.minimum(np.searchsorted(matrix.indices[own], columns), own.stop - own.start - 1)
    return matrix.data[own][places] * (matrix.indices[own][places] == columns)
