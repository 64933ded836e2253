"""Scores at the validation genes for any pseudocount and growth, without a solve for each.

A score is a row of the inverse times the label biases, and those are linear in the weights of the leaves. So each
validation gene's row is solved once, and a grid point only changes the entries of sparse matrices. The counts of
genes that terms share stay factored, as positives times labels, which have far fewer entries than their product.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from gopredict.compute.executor import Executor
from gopredict.compute.panels import as_panel, empty_panel, panel_slices, times_panel
from gopredict.model.arrays import Array, Sparse, column_sizes, compact, entry_rows, row_sizes, scaled, without
from gopredict.model.bias import Bias
from gopredict.propagation.priors import leaf_weights
from gopredict.propagation.propagator import Propagator


@dataclass(frozen=True)
class FactoredPriors:
    """A term's label biases are a sum of parts: one for each leaf, one for each gene whose bias is fixed
    (positives and NOT rows), and one for all unannotated genes.

    `positives` is terms x the genes that have any of them, and `labels` those genes x the leaves.
    """

    parts: Sparse
    sizes: Array
    positives: Sparse
    labels: Sparse
    fixed: Sparse
    fixed_values: Array
    fixed_priors: Sparse
    leaf_totals: Array
    annotated: Array

    @classmethod
    def of(cls, bias: Bias) -> FactoredPriors:
        used = np.flatnonzero(column_sizes(bias.leaves))
        means = compact(bias.leaf_means[:, used])
        shared = compact(bias.positives @ bias.members[used].T)
        fixed = compact(bias.positives - without(bias.denied, bias.positives))
        # Of each fixed gene's own prior, what each of its leaves gives for a weight of 1.
        priors = means[fixed.indices]
        if priors.nnz:
            priors.data *= shared[np.repeat(entry_rows(fixed), row_sizes(priors)), priors.indices]
        parts = compact(hstack([means, csr_array(~bias.annotated[:, None])]).T)
        holders = np.flatnonzero(column_sizes(bias.positives))
        factors = compact(bias.positives[:, holders]), compact(bias.members_by_gene[holders][:, used])
        return cls(parts, bias.sizes[used], *factors, fixed, fixed.data > 0, priors, means.sum(axis=0), bias.annotated)

    def influences(self, propagator: Propagator, genes: Array, executor: Executor) -> list[Array]:
        """For each panel of the genes: how much each part adds to their scores."""

        def of_block(block: slice) -> Array:
            rows = as_panel(propagator.inverse_rows(genes[block]))
            panel = empty_panel(self.parts.shape[0] + len(rows))
            panel[: self.parts.shape[0]], panel[self.parts.shape[0] :] = times_panel(self.parts, rows), rows
            return panel

        return list(executor.map(of_block, panel_slices(len(genes))))

    def amounts(self, pseudocount: float, growth: float) -> tuple[Sparse, Sparse]:
        """The labels with their leaves' weights, and terms x the other parts."""
        weights = leaf_weights(self.sizes, pseudocount, growth)
        labels, fixed = scaled(self.labels, columns=weights), self.fixed.copy()
        terms, annotated = entry_rows(fixed), self.annotated[fixed.indices]
        corrections = self.fixed_values - self.fixed_priors @ weights
        totals = self.positives @ (labels @ self.leaf_totals) + np.bincount(
            terms, corrections * annotated, fixed.shape[0]
        )
        means = (totals / max(1, self.annotated.sum())).astype(np.float32)
        fixed.data = np.where(annotated, corrections, self.fixed_values - means[terms]).astype(np.float32)
        return labels, hstack([csr_array(means[:, None]), fixed], "csr")

    def scores_at(self, point: tuple[float, float], influences: list[Array], out: Array) -> Array:
        """Fill `out`, which is terms x validation genes, for a pseudocount and a growth."""
        (labels, others), leaves = self.amounts(*point), len(self.sizes)
        for block, panel in zip(panel_slices(out.shape[1]), influences):
            scores = times_panel(self.positives, times_panel(labels, panel[:leaves]))
            scores += times_panel(others, panel[leaves:])
            out[:, block] = scores[:, : block.stop - block.start]
        return out
