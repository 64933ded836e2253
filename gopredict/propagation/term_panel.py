"""The labels of up to WIDTH terms, as genes x terms panels."""

from functools import cached_property

import numpy as np

from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import empty_panel, spread_product
from gopredict.model.arrays import Array, Sparse, entry_rows
from gopredict.model.bias import Bias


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

    @cached_property
    def positives(self) -> tuple[Array, Array]:
        return self.entries(self.bias.positives)

    @cached_property
    def indicator(self) -> Array:
        panel = empty_panel(len(self.bias.genes))
        panel.fill(0)
        panel[self.positives] = 1
        return panel

    @cached_property
    def shared_genes(self) -> Array:
        """n_mc, for every term m. Counts are exact in float32."""
        return spread_product(self.bias.positives[self.block], self.bias.members_by_gene)

    def spread(self, by_term: Sparse) -> Array:
        """A sparse matrix with a row for each of this panel's terms, as a panel."""
        panel = np.zeros((by_term.shape[1], WIDTH), np.float32)
        panel[by_term.indices, entry_rows(by_term)] = by_term.data
        return panel
