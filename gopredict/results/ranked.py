"""Each term's genes in the order of their scores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.genes.terms import NOT_PREDICTED, listed_terms, warn_of_terms
from gopredict.model.arrays import Array, Sparse, entry_rows, mask_of, pick
from gopredict.model.bias import Labels
from gopredict.model.scores import Scores, TopScores, best_of_rows

log = logging.getLogger(__name__)
_SCORES_AT_ONCE = 2**19


@dataclass(frozen=True)
class Ranked:
    """Parallel arrays, by term and then by rank. `terms` index the predicted terms.

    Genes of equal score share a rank. `tied` counts the others of that score, whether or not they made the list.
    """

    terms: Array
    ranks: Array
    genes: Array
    scores: Array
    tied: Array

    @classmethod
    def of(cls, terms: Array, genes: Array, scores: Array, ties_cut: Array, min_score: float | None = None) -> Ranked:
        """From terms x ranks arrays, in which -1 is no gene."""
        row, place = np.nonzero((genes >= 0) & (scores >= (-np.inf if min_score is None else min_score)))
        values = scores[row, place]
        starts = np.flatnonzero((place == 0) | (values != np.roll(values, 1)))
        sizes = np.diff(starts, append=len(values))
        tied = np.repeat(sizes - 1, sizes) + ties_cut[row] * (values == scores[row, -1])
        return cls(terms[row], np.repeat(place[starts] + 1, sizes), genes[row, place], values, tied)

    @classmethod
    def joined(cls, parts: list[Ranked]) -> Ranked:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))


def chosen_terms(bias: Labels, aspects: Sequence[str] = (), ids_or_names: Sequence[str] = ()) -> Array:
    """Places among the predicted terms. What was asked for and not predicted is named."""
    ontology = bias.ontology
    predicted, chosen = mask_of(bias.terms, len(ontology)), ontology.in_aspects(aspects)
    if ids_or_names:
        unknown = "not among the terms that the labels have; give a term's id, or its whole name"
        listed = listed_terms(ontology, ids_or_names, unknown)
        warn_of_terms(ontology, listed, (predicted & chosen)[listed], NOT_PREDICTED)
        chosen &= mask_of(listed, len(ontology))
    elif idle := [name for name in aspects if not (predicted & ontology.in_aspects([name])).any()]:
        cause = f"no term of {', '.join(idle)} was predicted: predict again with it among `aspects=`"
        if len(idle) == len(aspects):
            raise UserError(cause)
        log.warning("%s", cause)
    return np.flatnonzero(chosen[bias.terms])


def ranked_genes(
    scores: Scores | TopScores,
    terms: Array,
    top: int | None = None,
    new_only: bool = False,
    min_score: float | None = None,
    allowed: Array | None = None,
) -> Iterator[Ranked]:
    """`allowed` is aspects x genes."""
    aspects = scores.labels.ontology.aspects[scores.labels.terms]
    if isinstance(scores, TopScores):
        _warn_of_cut(scores, terms, top, min_score)
        scores = scores if allowed is None else _of_allowed(scores, allowed, aspects)
    step, flat = max(1, _SCORES_AT_ONCE // len(scores.genes)), []
    for start in range(0, len(terms), step):
        rows = terms[start : start + step]
        if isinstance(scores, TopScores):
            genes, values = scores.top_genes[rows, :top], scores.top_scores[rows, :top]
            rest = scores.top_scores[rows, values.shape[1] :] == values[:, -1:]
            ties_cut = rest.sum(axis=1) + scores.ties_cut[rows] * (scores.top_scores[rows, -1] == values[:, -1])
        else:
            block = np.array(scores.scores[slice(rows[0], rows[-1] + 1) if np.ptp(rows) < len(rows) else rows])
            if new_only:
                known = scores.labels.positives[rows]
                block[entry_rows(known), known.indices] = -np.inf
            if allowed is not None and not allowed.all():
                block[~allowed[aspects[rows]]] = -np.inf
            if min_score is not None:
                block[block < min_score] = -np.inf
            genes, values, ties_cut = best_of_rows(block, top or len(scores.genes))
        if new_only or isinstance(scores, TopScores):
            level = (values[:, 0] == values[:, -1]) & (values[:, 0] >= (min_score or -np.inf))
            flat += pick(scores.terms, rows[(ties_cut >= values.shape[1]) & level])
        yield Ranked.of(rows, genes, values, ties_cut, min_score)
    if flat:
        log.warning(
            "%s terms have no ranking (%s): more genes tie for the first place than are listed, in the order of names",
            f"{len(flat):,}",
            examples(flat),
        )


def _of_allowed(scores: TopScores, allowed: Array, aspects: Array) -> TopScores:
    kept = allowed[aspects[:, None], scores.top_genes] & (scores.top_genes >= 0)
    order = np.argsort(~kept, axis=1, kind="stable")
    genes, values = np.where(kept, scores.top_genes, -1), np.where(kept, scores.top_scores, np.float32("nan"))
    return replace(
        scores, top_genes=np.take_along_axis(genes, order, 1), top_scores=np.take_along_axis(values, order, 1)
    )


def _warn_of_cut(scores: TopScores, terms: Array, top: int | None, min_score: float | None) -> None:
    kept, last = scores.top_genes.shape[1], scores.top_scores[terms, -1]
    short = (last >= (-np.inf if min_score is None else min_score)).any() and kept < len(scores.genes)
    if short and (top > kept if top else min_score is not None):
        asked = f"`top={top}`" if top else f"`min_score={min_score:g}`"
        log.warning(
            "%s asks for more than the %d genes a term that were kept: solve again with a larger `top=`", asked, kept
        )


def ranked_table(bias: Labels, hits: Ranked) -> dict[str, Any]:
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
        "tied_with": hits.tied,
        "gene_type": pick(bias.gene_notes[0], hits.genes.tolist()),
        "description": pick(bias.gene_notes[1], hits.genes.tolist()),
    }


def marked(matrix: Sparse, rows: Array, columns: Array) -> Array:
    return matrix[rows, columns] > 0 if len(rows) else np.zeros(0, bool)
