"""Label biases in factored form: the training labels, and the rules that turn them into priors."""

from dataclasses import dataclass, replace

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
from gopredict.model.lazy import lazy
from gopredict.model.ontology import Ontology
from gopredict.settings import BiasSettings

_FEW_SETS = 10


def is_selection(leaves: Sparse, genes: int, sets: int) -> bool:
    """Whether the labels, genes x terms, are fewer than so many sets and leave most of all the genes out."""
    return bool(np.count_nonzero(column_sizes(leaves)) < sets and 2 * np.count_nonzero(row_sizes(leaves)) < genes)


@dataclass(frozen=True, eq=False)
class Bias:
    """`members` is all terms x genes and `leaves` genes x all terms; `terms` are the rows to predict.

    `denied` (NOT rows), `spared` (the oracle's genes) and `electronic` (IEA rows) are predicted terms x genes.
    `listed` marks the genes that the annotation file names, and `latest_date` is that file's.
    """

    genes: list[str]
    aliases: Aliases
    listed: Array
    ontology: Ontology
    members: Sparse
    leaves: Sparse
    terms: Array
    denied: Sparse
    spared: Sparse
    electronic: Sparse
    settings: BiasSettings
    latest_date: int = 0

    @lazy
    def term_ids(self) -> list[str]:
        return pick(self.ontology.ids, self.terms)

    @lazy
    def positives(self) -> Sparse:
        """Predicted terms x genes."""
        return self.members[self.terms]

    @lazy
    def annotated(self) -> Array:
        """The genes whose labels say something. A few gene sets in a whole genome are a selection, not a sample: that
        a gene is in none of them says that it does not belong, and not that nobody has looked."""
        labelled = row_sizes(self.leaves) > 0
        universal = self.sizes.max() == labelled.sum() and np.count_nonzero(column_sizes(self.leaves)) < _FEW_SETS
        if universal or is_selection(self.leaves, len(self.genes), _FEW_SETS):
            return np.ones_like(labelled)
        return labelled

    @lazy
    def leaf_means(self) -> Sparse:
        return row_means(self.leaves)

    @lazy
    def sizes(self) -> Array:
        return row_sizes(self.members)

    def over(self, genes: list[str]) -> "Bias":
        """The same labels over another list of genes, matched by exact name."""
        if genes == self.genes:
            return self
        rows = positions(genes, self.genes)
        choose = selection(rows, len(self.genes))
        moved = {
            name: compact(getattr(self, name) @ choose.T) for name in ("members", "denied", "spared", "electronic")
        }
        listed = (rows >= 0) & self.listed[rows]
        return replace(self, genes=genes, listed=listed, leaves=compact(choose @ self.leaves), **moved)

    def as_annotations(self, ontology: Ontology) -> Annotations:
        """The training labels, for an evaluation that was not given the file that they came from."""
        genes, terms = entry_rows(self.leaves), ontology.locate(self.ontology.ids)[self.leaves.indices]
        known = terms >= 0
        return Annotations.of_pairs(ontology, self.genes, self.aliases, genes[known], terms[known], self.latest_date)

    def for_terms(self, chosen: Array) -> "Bias":
        """Only the predicted terms at the given positions."""
        rows = {name: getattr(self, name)[np.asarray(chosen)] for name in ("terms", "denied", "spared", "electronic")}
        return replace(self, **rows)
