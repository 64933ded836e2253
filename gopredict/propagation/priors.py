"""Label biases on the scale of the scores: (y + 1) / 2, so positives are 1 and negatives 0."""

import numpy as np

from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, column_sums, times_panel
from gopredict.model.arrays import Array, Sparse, entry_rows, ratio, row_of, scaled
from gopredict.model.bias import Bias
from gopredict.propagation.negatives import negatives
from gopredict.propagation.term_panel import TermPanel


def targets(panel: TermPanel) -> Array:
    """The right-hand sides that propagation smooths."""
    values = {"albias": _albias, "hlbias": _hlbias, "plain": _plain}[panel.bias.settings.bias](panel)
    values[:, len(panel.terms) :] = 0
    return values


def leaf_weights(sizes: Array, pseudocount: float, growth: float) -> Array:
    """1 / (n_m + s exp(g n_m)). Where the exponential would overflow, the weight is 0 anyway."""
    weights = ratio(1, sizes + pseudocount * np.exp(np.minimum(growth * sizes, 80.0)))
    # Subnormal floats would slow every product that they reach.
    return np.where((weights < 1e-20) | (sizes == 0), 0, weights).astype(np.float32)


def albias_prior(panel: TermPanel) -> Array:
    """The mean of P(term | m) over each gene's leaves m; 0 for unannotated genes."""
    bias = panel.bias
    return times_panel(bias.leaf_means, panel.shared_genes * _weights(bias)[:, None])


def leaf_parts(panel: TermPanel, genes: Array, columns: Array) -> Sparse:
    """Pairs x terms: what each of a gene's leaves adds to its ALBias prior. Empty under other biases."""
    parts = scaled(panel.bias.leaf_means[genes], columns=_weights(panel.bias) * (panel.bias.settings.bias == "albias"))
    parts.data *= panel.shared_genes[parts.indices, columns[entry_rows(parts)]]
    return parts


def _weights(bias: Bias) -> Array:
    return leaf_weights(bias.sizes, bias.settings.pseudocount, bias.settings.growth)


def _albias(panel: TermPanel) -> Array:
    prior = albias_prior(panel)
    if panel.bias.settings.negatives in ("prior", "prior-same-aspect", "oracle"):
        # These negatives have a prior of 0 already, which leaves only the NOT rows.
        prior[panel.entries(panel.bias.denied)] = 0
    else:
        prior[negatives(panel)] = 0
    prior[panel.positives] = 1
    means = column_sums(prior) / max(1, panel.bias.annotated.sum())
    prior[~panel.bias.annotated] = means
    return _with_unannotated_negatives(panel, prior)


def _with_unannotated_negatives(panel: TermPanel, prior: Array) -> Array:
    if panel.bias.settings.negatives == "all":
        prior[~panel.bias.annotated] = 0
    prior[panel.entries(panel.bias.denied)] = 0
    prior[panel.positives] = 1
    return prior


def _hlbias(panel: TermPanel) -> Array:
    bias, ontology = panel.bias, panel.bias.ontology
    sums, counts = np.zeros((2, WIDTH, len(bias.genes)), np.float32)
    for column, term in enumerate(panel.terms):
        above = np.setdiff1d(row_of(ontology.ancestors, term), term)
        has = bias.members[above].toarray()
        # A gene's most specific ancestral terms are those with no child among its ancestral terms.
        has *= ontology.parents[above][:, above].T @ has == 0
        sums[column], counts[column] = ratio(bias.sizes[term], bias.sizes[above]) @ has, has.sum(axis=0)
    negative = negatives(panel)
    prior = np.where(negative, 0, ratio(sums, counts).T)
    labelled = (counts.T > 0 if bias.settings.unlabel_unrelated else panel.annotated) | negative
    prior[panel.positives], labelled[panel.positives] = 1, True
    means = ratio(prior.sum(axis=0), (labelled & panel.annotated).sum(axis=0))
    return as_panel(np.where(labelled, prior, means))


def _plain(panel: TermPanel) -> Array:
    """Unlabelled genes get p / (p + q). With no negatives that would make all genes equal, so they get 0."""
    negative = negatives(panel)
    p, q = panel.indicator.sum(axis=0), np.count_nonzero(negative, axis=0)
    values = as_panel(~negative * np.where(q > 0, ratio(p, p + q), 0).astype(np.float32))
    values[panel.positives] = 1
    return values
