"""Rules that choose negative examples. Each gives a genes x terms mask."""

import zlib
from collections.abc import Callable, Iterator

import numpy as np

from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import panel_slices, times_panel
from gopredict.model.arrays import Array, column_sizes, pick, ratio
from gopredict.model.bias import Bias
from gopredict.propagation.term_panel import TermPanel

_DEFAULT_SHARE = 0.2


def negatives(panel: TermPanel) -> Array:
    chosen = RULES[panel.bias.settings.negatives](panel)
    chosen[panel.entries(panel.bias.denied)] = True
    chosen[panel.entries(panel.bias.spared)] = False
    chosen[panel.positives] = False
    return chosen


def negative_examples(bias: Bias) -> Iterator[dict[str, list[str]]]:
    """A table of term and gene, in blocks."""
    for block in panel_slices(len(bias.terms)):
        terms, genes = np.nonzero(negatives(TermPanel(bias, block)).T[: block.stop - block.start])
        yield {"term": pick(bias.term_ids[block], terms.tolist()), "gene": pick(bias.genes, genes.tolist())}


def _everywhere(genes: Array) -> Array:
    return np.repeat(genes, WIDTH, axis=1)


def _prior(panel: TermPanel) -> Array:
    """From the counts rather than the prior, which a large pseudocount can round to 0."""
    return (times_panel(panel.bias.leaves, panel.shared_genes) == 0) & panel.annotated


def _prior_same_aspect(panel: TermPanel) -> Array:
    aspects = panel.bias.ontology.aspects
    same = np.zeros((len(aspects), WIDTH), np.float32)
    same[:, : len(panel.terms)] = aspects[:, None] == aspects[panel.terms]
    return _prior(panel) & (times_panel(panel.bias.leaves, same) > 0)


def _sibling(panel: TermPanel) -> Array:
    parents = panel.bias.ontology.parents
    return panel.spread(parents[panel.terms] @ parents.T @ panel.bias.members) > 0


def _lowest(panel: TermPanel, keys: Callable[[int, Array], Array]) -> Array:
    """For each term, the given number of annotated non-positives with the lowest keys."""
    bias = panel.bias
    count = bias.settings.negative_count or round(_DEFAULT_SHARE * bias.annotated.sum())
    chosen = np.zeros((len(bias.genes), WIDTH), bool)
    for column in range(len(panel.terms)):
        candidates = np.flatnonzero(bias.annotated & (panel.indicator[:, column] == 0))
        chosen[candidates[np.argsort(keys(column, candidates), kind="stable")[:count]], column] = True
    return chosen


def _random(panel: TermPanel) -> Array:
    def keys(column: int, candidates: Array) -> Array:
        term = panel.bias.ontology.ids[panel.terms[column]]
        return np.random.default_rng([panel.bias.settings.seed, zlib.crc32(term.encode())]).random(len(candidates))

    return _lowest(panel, keys)


def _snob(panel: TermPanel) -> Array:
    members = panel.bias.members
    conditional = ratio(panel.shared_genes, panel.bias.sizes[:, None])
    means = ratio(members.T @ conditional, column_sizes(members)[:, None])
    return _lowest(panel, lambda column, candidates: means[candidates, column])


RULES: dict[str, Callable[[TermPanel], Array]] = {
    "prior": _prior,
    "prior-same-aspect": _prior_same_aspect,
    "oracle": _prior,
    "sibling": _sibling,
    "annotated": lambda panel: _everywhere(panel.annotated),
    "random": _random,
    "snob": _snob,
    "all": lambda panel: _everywhere(np.ones_like(panel.annotated)),
    "none": lambda panel: _everywhere(np.zeros_like(panel.annotated)),
}
