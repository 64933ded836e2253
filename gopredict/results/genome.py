"""A new genome's annotations, protein by protein."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gopredict.model.arrays import Array, entry_rows, falling_within, mask_of, pick
from gopredict.model.genome import GenomeScores

_ROWS_AT_ONCE = 200_000
SURENESS = (0.4, 0.6)


def chosen_entries(
    scores: GenomeScores, terms: Array, min_score: float | None, top: int | None = None, genes: Array | None = None
) -> Array:
    """By protein and falling score: every pair from `min_score` or, with none, each protein's most specific terms at
    the cut-off. `top` keeps each term's best proteins, and `genes` is a mask."""
    matrix = scores.scores.matrix
    if min_score is None and top is None:
        kept = scores.most_specific(scores.called)
    else:
        kept = matrix.data >= np.float64(min_score or 0)
    kept &= True if genes is None else genes[entry_rows(matrix)]
    entries = np.flatnonzero(kept & mask_of(terms, matrix.shape[1])[matrix.indices])
    if top:
        entries = entries[falling_within(matrix.indices[entries], matrix.data[entries])]
        own = matrix.indices[entries]
        entries = np.sort(entries[np.arange(len(own)) - np.searchsorted(own, own) < top])
    return entries[falling_within(entry_rows(matrix)[entries], matrix.data[entries])]


def annotation_tables(scores: GenomeScores, entries: Array) -> Iterator[dict[str, Any]]:
    labels, matrix, grounds = scores.labels, scores.scores.matrix, scores.grounds
    ontology, owners = labels.ontology, entry_rows(matrix)
    for start in range(0, max(1, len(entries)), _ROWS_AT_ONCE):
        own = entries[start : start + _ROWS_AT_ONCE]
        genes, terms, donors = owners[own].tolist(), labels.terms[matrix.indices[own]], grounds.homologue[own].tolist()
        yield {
            "gene": pick(labels.genes, genes),
            "term": pick(ontology.ids, terms.tolist()),
            "term_name": pick(ontology.names, terms.tolist()),
            "aspect": pick(ontology.aspect_names, ontology.aspects[terms].tolist()),
            "score": matrix.data[own],
            "reasons": grounds.in_words(own),
            "homologue": pick([*grounds.accessions, ""], donors),
            "species": pick([*grounds.species, ""], donors),
            "identity": np.where(grounds.homologue[own] >= 0, grounds.identity[own], np.nan),
            "symbol": pick(scores.symbols, genes),
            "description": pick(labels.gene_notes[1], genes),
        }


def coverage(scores: GenomeScores) -> list[dict[str, Any]]:
    """For each aspect: how many proteins were annotated, and how surely."""
    matrix, ontology = scores.scores.matrix, scores.labels.ontology
    leaves, owners = scores.most_specific(scores.called), entry_rows(matrix)
    aspects, rows = ontology.aspects[scores.labels.terms], []
    for code in np.unique(aspects).tolist():
        own = leaves & (aspects == code)[matrix.indices]
        annotated, values = len(np.unique(owners[own])), matrix.data[own]
        best = np.zeros(len(scores.genes))
        np.maximum.at(best, owners[own], values)
        rows.append(
            {
                "aspect": ontology.aspect_names[code],
                "proteins": annotated,
                "share": annotated / len(scores.genes),
                "annotations": len(values),
                "expected_right": float(values.sum()),
                "by_best_score": np.histogram(best[best > 0], [0, *SURENESS, 1])[0].tolist(),
            }
        )
    return rows
