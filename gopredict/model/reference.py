"""Other species' annotated genes and their proteins."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from gopredict.model.aliases import Aliases
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, pattern, pick, positions_of, selection
from gopredict.model.ontology import Ontology
from gopredict.model.ranker import GenomeRanker

# Alone it says nothing of what a protein does, and would only dilute the votes of the others.
_PROTEIN_BINDING = "GO:0005515"
_SPECIES_LISTED = 20


@dataclass(frozen=True, eq=False)
class DonorVectors:
    """Embeddings with a row for each gene, of zeros where it has none. `weights` is as in `Embeddings`."""

    vectors: Array
    model: str
    weights: str


@dataclass(frozen=True, eq=False)
class Reference:
    """Genes are named TAXON:SYMBOL, and the other fields have an item for each. A gene has one protein, or none.

    `species` names each of the `taxa`. A taxon below 0 stands for a file that stated none. `vectors` and `ranker`
    serve new genomes.
    """

    annotations: Annotations
    taxa: Array
    species: dict[str, str]
    ids: list[str]
    proteins: list[str]
    sequences: list[str]
    vectors: DonorVectors | None = None
    ranker: GenomeRanker | None = None

    @property
    def genes(self) -> list[str]:
        return self.annotations.genes

    @cached_property
    def latest_date(self) -> int:
        return self.annotations.latest_date

    @property
    def has_sequence(self) -> Array:
        return np.array([bool(name) for name in self.proteins], bool)

    def label(self, gene: int) -> str:
        return f"{self.genes[gene].partition(':')[2]} ({self.species[str(self.taxa[gene])]})"

    @property
    def species_lines(self) -> list[str]:
        """For people: what there is of each species, the largest first."""
        taxa, of_gene, genes = np.unique(self.taxa, return_inverse=True, return_counts=True)
        rows = np.bincount(of_gene[self.annotations.gene], minlength=len(taxa))
        proteins = np.bincount(of_gene[self.has_sequence], minlength=len(taxa))
        return [
            f"{self.species[str(taxa[at])]}: {rows[at]:,} annotations of {genes[at]:,} genes, "
            f"{proteins[at]:,} with a sequence ({proteins[at] / genes[at]:.0%})"
            for at in np.argsort(-genes, kind="stable")[:_SPECIES_LISTED]
        ] + [f"and {len(taxa) - _SPECIES_LISTED:,} more species"] * (len(taxa) > _SPECIES_LISTED)

    def with_rows(self, rows: Array) -> Reference:
        """The same genes, with only the masked annotations."""
        return replace(self, annotations=self.annotations.keeping(rows))

    def until(self, date: int) -> Reference:
        """With the rows that are known to be of that day or before. For 0, all rows."""
        dates = self.annotations.date
        return self.with_rows((dates > 0) & (dates <= date)) if date else self

    def of_annotated_genes(self) -> Reference:
        kept = np.unique((rows := self.annotations).gene)
        taxa = self.taxa[kept]
        return Reference(
            replace(rows, genes=pick(self.genes, kept), gene=positions_of(kept, len(self.genes))[rows.gene]),
            taxa,
            {str(taxon): self.species[str(taxon)] for taxon in np.unique(taxa)},
            pick(self.ids, kept),
            pick(self.proteins, kept),
            pick(self.sequences, kept),
        )

    def without_sequences(self) -> Reference:
        """Nor anything else that only a search or a new genome needs."""
        annotations = replace(self.annotations.over(self.genes), aliases=Aliases(), sources=[])
        return replace(self, annotations=annotations, sequences=[""] * len(self.genes), vectors=None, ranker=None)

    def labels(self, ontology: Ontology) -> Sparse:
        """Genes x the terms of any release of the ontology, propagated. A term that it lacks gives its ancestors."""
        return pattern(self.support(ontology))

    def support(self, ontology: Ontology) -> Sparse:
        """The labels, with the number of rows behind each."""
        own, rows = self.annotations.ontology, self.annotations
        places = ontology.locate(own.ids)
        for old, new in own.alternatives.items() if (places < 0).any() else ():
            if places[term := own.locate([new])[0]] < 0:
                places[term] = ontology.locate([old])[0]
        same = selection(places, len(ontology))
        mapped = vstack([same, own.lineage @ same], "csr")[np.arange(len(own)) + len(own) * (places < 0)]
        direct = csr_array((np.ones(len(rows.gene), np.float32), (rows.gene, rows.term)), (len(self.genes), len(own)))
        return compact(direct @ ontology.propagate(mapped))


def donors(labels: Sparse, ontology: Ontology, aspect: int) -> Array:
    """A mask of the genes that have a say in the aspect."""
    telling = ontology.aspects == aspect
    if (binding := ontology.locate([_PROTEIN_BINDING])[0]) >= 0:
        telling &= ontology.lineage[[binding]].toarray()[0] == 0
    return labels @ telling.astype(np.float32) > 0
