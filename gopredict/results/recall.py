"""How many of a term's known genes come back among its top candidates when they are hidden."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.evaluation.metrics.predictions import TermRanker
from gopredict.model.arrays import Array, column_sizes, compact, in_columns, mask_of, row_sizes, scaled, without
from gopredict.model.bias import Bias
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.solve import propagate
from gopredict.settings import SEED

FOLDS = 5
LEAST_KNOWN_GENES = 5
TOO_FEW = "too few known genes to tell"


def hidden_gene_recall(
    bias: Bias, fit: Callable[[Bias], Propagator], degrees: Array, top: int, executor: Executor, seed: int = SEED
) -> dict[str, Any]:
    """A table with a row for each term. `fit` weighs the networks from the labels that a fold leaves."""
    sizes = row_sizes(bias.positives)
    enough = np.flatnonzero(sizes >= LEAST_KNOWN_GENES)
    found = np.full((2, len(sizes)), np.nan)
    if len(enough):
        tested = bias.for_terms(enough)
        genes = np.random.default_rng(seed).permutation(np.flatnonzero(column_sizes(tested.positives)))
        work = partial(_found_in_fold, tested, fit, degrees, top)
        folds = [genes[fold::FOLDS] for fold in range(FOLDS)]
        found[:, enough] = sum(executor.local.map(work, folds, "recall", 2000 * len(bias.genes)))
    return {
        "term": bias.term_ids,
        "known_genes": sizes,
        "top": np.full(len(sizes), top),
        "recall": found[0] / sizes,
        "recall_by_degree": found[1] / sizes,
        "note": [TOO_FEW if size < LEAST_KNOWN_GENES else "" for size in sizes],
    }


def recall_in_words(row: dict[str, Any]) -> str:
    if row["note"]:
        return f"{TOO_FEW} ({row['known_genes']})"
    return (
        f"when hidden, {row['recall']:.0%} of the {row['known_genes']} known genes came back in the top {row['top']} "
        f"({row['recall_by_degree']:.0%} by degree alone). Known genes are easier to find than new ones"
    )


def hiding(bias: Bias, genes: Array) -> Bias:
    """The genes lose the predicted terms and all terms below them, which would give the answer away."""
    below = bias.ontology.lineage @ mask_of(bias.terms, len(bias.ontology)).astype(np.float32) > 0
    hidden = mask_of(genes, len(bias.genes))
    members = compact(bias.members - scaled(bias.members, below, hidden))
    leaves = compact(bias.leaves - scaled(bias.leaves, hidden, below))
    return replace(bias, members=members, leaves=leaves, denied=in_columns(bias.denied, ~hidden))


def _found_in_fold(bias: Bias, fit: Callable[[Bias], Propagator], degrees: Array, top: int, genes: Array) -> Array:
    left = hiding(bias, genes)
    propagator, hidden = fit(left), without(bias.positives, left.positives)
    found = np.zeros((2, len(bias.terms)))
    for block in panel_slices(len(bias.terms)):
        ranker, count = TermRanker(hidden[block], left.positives[block]), block.stop - block.start
        scores = propagate(propagator, left, block)[0][:, :count].T.astype(np.float32)
        for row, ranked in enumerate((scores, np.tile(degrees.astype(np.float32), (count, 1)))):
            found[row, block] = ranker.rank(ranked).hits_within(top)
    return found
