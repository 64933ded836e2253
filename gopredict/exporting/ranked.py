"""Each term's genes in the order of their scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gopredict.bias.choose import listed_terms
from gopredict.errors import UserError
from gopredict.model.arrays import Array, Sparse, entry_rows, pick
from gopredict.model.bias import Bias
from gopredict.model.scores import Scores, TopScores, best_of_rows

_SCORES_AT_ONCE = 2**19


@dataclass(frozen=True)
class Ranked:
    """Parallel arrays, by term and then by rank. `terms` index the predicted terms."""

    terms: Array
    ranks: Array
    genes: Array
    scores: Array


def chosen_terms(bias: Bias, aspects: Sequence[str] = (), ids_or_names: Sequence[str] = ()) -> Array:
    chosen = bias.ontology.in_aspects(aspects)[bias.terms]
    if ids_or_names:
        chosen &= np.isin(bias.terms, listed_terms(bias.ontology, ids_or_names))
    if not chosen.any():
        raise UserError("none of the chosen terms was predicted: `labelbias` chose them by aspect and size")
    return np.flatnonzero(chosen)


def ranked_genes(
    scores: Scores | TopScores,
    terms: Array,
    top: int | None = None,
    new_only: bool = False,
    min_score: float | None = None,
) -> Iterator[Ranked]:
    step = max(1, _SCORES_AT_ONCE // len(scores.genes))
    for start in range(0, len(terms), step):
        rows = terms[start : start + step]
        if isinstance(scores, TopScores):
            genes, values = scores.top_genes[rows, :top], scores.top_scores[rows, :top]
        else:
            block = np.array(scores.scores[slice(rows[0], rows[-1] + 1) if np.ptp(rows) < len(rows) else rows])
            if new_only:
                known = scores.bias.positives[rows]
                block[entry_rows(known), known.indices] = -np.inf
            genes, values = best_of_rows(block, top or len(scores.genes))
        row, rank = np.nonzero((genes >= 0) & (values >= (-np.inf if min_score is None else min_score)))
        yield Ranked(rows[row], rank + 1, genes[row, rank], values[row, rank])


def tables(scores: Scores | TopScores, blocks: Iterator[Ranked]) -> Iterator[dict[str, Any]]:
    bias = scores.bias
    names, aspects = pick(bias.ontology.names, bias.terms), bias.ontology.aspect_of(bias.terms)
    for block in blocks:
        terms, known = block.terms.tolist(), marked(bias.positives, block.terms, block.genes)
        yield {
            "term": pick(scores.terms, terms),
            "term_name": pick(names, terms),
            "aspect": pick(aspects, terms),
            "rank": block.ranks,
            "gene": pick(scores.genes, block.genes.tolist()),
            "score": block.scores,
            "known": known,
            "iea": marked(bias.electronic, block.terms, block.genes) & ~known,
            "network_only": ~bias.listed[block.genes],
        }


def marked(matrix: Sparse, rows: Array, columns: Array) -> Array:
    return matrix[rows, columns] > 0 if len(rows) else np.zeros(0, bool)
