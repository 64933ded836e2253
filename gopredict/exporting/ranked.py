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

    @classmethod
    def of(cls, terms: Array, genes: Array, scores: Array, min_score: float | None = None) -> "Ranked":
        """From terms x ranks arrays, in which -1 is no gene."""
        row, rank = np.nonzero((genes >= 0) & (scores >= (-np.inf if min_score is None else min_score)))
        return cls(terms[row], rank + 1, genes[row, rank], scores[row, rank])

    @classmethod
    def joined(cls, parts: list["Ranked"]) -> "Ranked":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))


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
        yield Ranked.of(rows, genes, values, min_score)


def ranked_table(bias: Bias, hits: Ranked) -> dict[str, Any]:
    terms, known = bias.terms[hits.terms].tolist(), marked(bias.positives, hits.terms, hits.genes)
    return {
        "term": pick(bias.ontology.ids, terms),
        "term_name": pick(bias.ontology.names, terms),
        "aspect": pick(bias.ontology.aspect_names, bias.ontology.aspects[terms].tolist()),
        "rank": hits.ranks,
        "gene": pick(bias.genes, hits.genes.tolist()),
        "score": hits.scores,
        "known": known,
        "iea": marked(bias.electronic, hits.terms, hits.genes) & ~known,
        "network_only": ~bias.listed[hits.genes],
    }


def marked(matrix: Sparse, rows: Array, columns: Array) -> Array:
    return matrix[rows, columns] > 0 if len(rows) else np.zeros(0, bool)
