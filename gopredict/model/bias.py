"""Label biases in factored form: the training labels, and the rules that turn them into priors."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from gopredict.model.aliases import Aliases
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    entry_rows,
    pick,
    positions,
    row_means,
    row_sizes,
    selection,
)
from gopredict.model.ontology import Ontology
from gopredict.settings import BiasSettings

_FEW_SETS = 10


@dataclass(frozen=True, eq=False)
class Labels:
    """The training labels that scores carry. `members` is all terms x genes and `leaves` genes x all terms; `terms`
    are the rows to predict.

    `denied` (NOT rows) and `electronic` (IEA rows) are predicted terms x genes. `listed` marks the genes that the
    annotation file names, and `latest_date` and `cited` are that file's.
    """

    genes: list[str]
    aliases: Aliases
    listed: Array
    ontology: Ontology
    members: Sparse
    leaves: Sparse
    terms: Array
    denied: Sparse
    electronic: Sparse
    latest_date: int
    cited: str

    _BY_PREDICTED_TERM: ClassVar[tuple[str, ...]] = ("denied", "electronic")

    @cached_property
    def term_ids(self) -> list[str]:
        return pick(self.ontology.ids, self.terms)

    @cached_property
    def gene_notes(self) -> list[list[str]]:
        """The genes' types, and their descriptions."""
        notes = [self.aliases.described.get(gene, ("", "")) for gene in self.genes]
        return [[note[part] for note in notes] for part in (0, 1)]

    @cached_property
    def positives(self) -> Sparse:
        """Predicted terms x genes."""
        return self.members[self.terms]

    @cached_property
    def members_by_gene(self) -> Sparse:
        return self.members.T.tocsr()

    @cached_property
    def annotated(self) -> Array:
        """The genes whose labels say something. A few gene sets in a whole genome are a selection, not a sample: that
        the file leaves a gene out says that it does not belong, and not that nobody has looked."""
        labelled = row_sizes(self.leaves) > 0
        if np.count_nonzero(column_sizes(self.leaves)) >= _FEW_SETS:
            return labelled
        labelled |= ~self.listed & (2 * self.listed.sum() < len(labelled))
        # If they all have one term, only the others can be its negatives.
        return labelled | (self.sizes.max() == labelled.sum())

    @cached_property
    def leaf_means(self) -> Sparse:
        return row_means(self.leaves)

    @cached_property
    def sizes(self) -> Array:
        return row_sizes(self.members)

    def over(self, genes: list[str]) -> Self:
        """The same labels over another list of genes, matched by exact name."""
        if genes == self.genes:
            return self
        rows = positions(genes, self.genes)
        choose = selection(rows, len(self.genes))
        moved = {name: compact(getattr(self, name) @ choose.T) for name in ("members", *self._BY_PREDICTED_TERM)}
        listed = (rows >= 0) & self.listed[rows]
        return replace(self, genes=genes, listed=listed, leaves=compact(choose @ self.leaves), **moved)

    def as_annotations(self, ontology: Ontology) -> Annotations:
        """The training labels, for an evaluation that was not given the file that they came from."""
        genes, terms = entry_rows(self.leaves), ontology.locate(self.ontology.ids)[self.leaves.indices]
        known = terms >= 0
        return Annotations.of_pairs(ontology, self.genes, self.aliases, genes[known], terms[known], self.latest_date)

    def for_terms(self, chosen: Array) -> Self:
        """Only the predicted terms at the given positions."""
        rows = {name: getattr(self, name)[np.asarray(chosen)] for name in ("terms", *self._BY_PREDICTED_TERM)}
        return replace(self, **rows)


@dataclass(frozen=True, eq=False)
class Bias(Labels):
    """Labels with the rules for their priors and negatives. `spared`, predicted terms x genes, is the oracle's."""

    spared: Sparse
    settings: BiasSettings

    _BY_PREDICTED_TERM = ("denied", "electronic", "spared")
