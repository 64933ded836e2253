"""The labels of up to WIDTH terms, as genes x terms panels."""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import empty_panel, unsigned
from gopredict.model.arrays import Array, Sparse, entry_rows
from gopredict.model.bias import Bias
from gopredict.model.lazy import lazy


class TermPanel:
    """What the rules for priors and negatives share. Columns past the last term are empty."""

    def __init__(self, bias: Bias, block: slice) -> None:
        self.bias, self.block = bias, block
        self.terms = bias.terms[block]
        self.annotated = bias.annotated[:, None]

    def entries(self, by_term: Sparse) -> tuple[Array, Array]:
        """This panel's rows of a predicted terms x genes matrix, as an index into panels."""
        starts = by_term.indptr[self.block.start : self.block.stop + 1]
        return by_term.indices[starts[0] : starts[-1]], np.repeat(np.arange(len(self.terms)), np.diff(starts))

    @lazy
    def positives(self) -> tuple[Array, Array]:
        return self.entries(self.bias.positives)

    @lazy
    def indicator(self) -> Array:
        panel = empty_panel(len(self.bias.genes))
        panel.fill(0)
        panel[self.positives] = 1
        return panel

    @lazy
    def shared_genes(self) -> Array:
        """n_mc, for every term m. Counts are exact in float32."""
        labels, counts = self.bias.members_by_gene, empty_panel(len(self.bias.ontology))
        counts.fill(0)
        _count_labels(labels.indptr, unsigned(labels.indices), *self.positives, counts)
        return counts

    def spread(self, by_term: Sparse) -> Array:
        """A sparse matrix with a row for each of this panel's terms, as a panel."""
        panel = np.zeros((by_term.shape[1], WIDTH), np.float32)
        panel[by_term.indices, entry_rows(by_term)] = by_term.data
        return panel


@kernel
def _count_labels(starts: Array, terms: Array, genes: Array, columns: Array, counts: Array) -> None:
    for gene, column in zip(genes, columns):
        for term in terms[starts[gene] : starts[gene + 1]]:
            counts[term, column] += 1
