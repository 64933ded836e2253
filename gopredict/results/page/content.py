"""What the report's script shows: terms, genes, and the pairs that are worth listing, with their reasons."""

import base64
import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gopredict.model.arrays import Array, entry_rows, mask_of, pick, positions_of, rows_of, selection
from gopredict.model.bias import Labels
from gopredict.model.genome import GenomeScores
from gopredict.model.ontology import Ontology
from gopredict.model.scores import Scores, TopScores
from gopredict.results.candidates import eligible, uncharacterised
from gopredict.results.functions import best_functions
from gopredict.results.genome import chosen_entries
from gopredict.results.page.links import gene_links, term_link
from gopredict.results.ranked import Ranked, marked, ranked_genes
from gopredict.settings import LARGEST_SPECIFIC_TERM, CandidateSettings

_FUNCTIONS_AN_ASPECT, _LEAST_SHOWN = 4, 1e-12
Texts = list[list[str]]


@dataclass(frozen=True)
class Listed:
    """Pairs, of which `terms` index the predicted terms. `notes` is the number of ties, or the level of evidence."""

    terms: Array
    genes: Array
    scores: Array
    notes: Array

    @classmethod
    def joined(cls, parts: list[Listed]) -> Listed:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))


def lists_of(scores: Scores | TopScores, top: int, candidates: CandidateSettings | None) -> dict[str, Listed]:
    """Each term's best candidates, its best uncharacterised ones, and each gene's functions."""
    labels, terms = scores.labels, np.arange(len(scores.terms))
    allowed, found = eligible(labels, candidates), {}
    masks = {"candidates": allowed} | (
        {} if isinstance(scores, GenomeScores) else {"fresh": allowed & uncharacterised(labels)}
    )
    ranked = scores.with_evidence() if isinstance(scores, GenomeScores) else scores
    for name, mask in masks.items():
        hits = Ranked.joined(list(ranked_genes(ranked, terms, top, True, _LEAST_SHOWN, mask)))
        found[name] = Listed(hits.terms, hits.genes, hits.scores, hits.tied)
    if isinstance(scores, GenomeScores):
        matrix, entries = scores.scores.matrix, chosen_entries(scores, terms, None)
        pairs = matrix.indices[entries], entry_rows(matrix)[entries], matrix.data[entries]
        found["functions"] = Listed(*pairs, np.ones(len(entries), int))
    elif isinstance(scores, Scores):
        aspects, parts = labels.ontology.aspects[labels.terms], []
        for code in np.unique(aspects):
            own = best_functions(scores, np.arange(len(scores.genes)), terms[aspects == code], _FUNCTIONS_AN_ASPECT, 1)
            parts.append(Listed(own.terms, own.genes, own.scores, own.levels))
        found["functions"] = Listed.joined(parts)
    return found


def packed(
    scores: Scores | TopScores,
    ontology: Ontology,
    taxon: int,
    lists: dict[str, Listed],
    reasons: Callable[[Array, Array, Array], Texts],
    by_term: pd.DataFrame,
) -> str:
    """As gzipped JSON in base 64. `ontology` has the definitions. `by_term` has further columns, by term id."""
    labels, whole = scores.labels, Listed.joined(list(lists.values()))
    _, first, of_listed = np.unique(whole.terms.astype(np.int64) << 32 | whole.genes, True, True)
    pairs = whole.terms[first], whole.genes[first], whole.scores[first]
    texts: dict[str, int] = {}
    why = [[texts.setdefault(text, len(texts)) for text in own] for own in (reasons(*pairs) if len(first) else [])]
    own = labels.ontology
    shown = np.unique(
        own.ancestors[
            np.union1d(
                labels.terms[pairs[0]] if isinstance(scores, GenomeScores) else labels.terms, labels.leaves.indices
            )
        ].indices
    )
    places, ends = positions_of(shown, len(own)), np.cumsum([len(one.terms) for one in lists.values()])
    data = {
        "terms": _terms(scores, shown, ontology, by_term),
        "genes": _genes(labels, places, taxon)
        | ({"symbol": scores.symbols} if isinstance(scores, GenomeScores) else {}),
        "pairs": {
            "term": places[labels.terms[pairs[0]]].tolist(),
            "gene": pairs[1].tolist(),
            "score": _rounded(pairs[2]),
            "electronic": np.flatnonzero(marked(labels.electronic, *pairs[:2])).tolist(),
            "reasons": why,
        },
        "lists": {
            name: {"pairs": rows.tolist(), "notes": one.notes.tolist()}
            for (name, one), rows in zip(lists.items(), np.split(of_listed, ends[:-1]))
        },
        "texts": list(texts),
        "genome": isinstance(scores, GenomeScores),
        "probabilities": scores.scorer == "learned",
        "largestSpecific": LARGEST_SPECIFIC_TERM,
    }
    return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 5, mtime=0)).decode()


def _terms(scores: Scores | TopScores, shown: Array, defined: Ontology, by_term: pd.DataFrame) -> dict[str, Any]:
    labels, ontology = scores.labels, scores.labels.ontology
    ids, sizes = pick(ontology.ids, shown), labels.sizes
    if isinstance(scores, GenomeScores):
        sizes = np.bincount(labels.terms[scores.scores.matrix.indices[scores.called]], minlength=len(ontology))
    return {
        "id": ids,
        "name": pick(ontology.names, shown),
        "aspect": ontology.aspect_of(shown),
        "definition": pick([*defined.defined, ""], defined.locate(ids)),
        "link": list(map(term_link, ids)),
        "size": sizes[shown].tolist(),
        "predicted": mask_of(labels.terms, len(ontology))[shown].astype(int).tolist(),
        "parents": rows_of(ontology.parents[shown][:, shown]),
    } | {name: _rounded(column.to_numpy(float)) for name, column in by_term.reindex(ids).items()}


def _genes(labels: Labels, places: Array, taxon: int) -> dict[str, Any]:
    names: dict[str, list[str]] = {gene: [] for gene in labels.genes}
    for name, gene, _ in sorted(labels.aliases.entries(), key=lambda entry: (entry[2], len(entry[0]))):
        if gene in names and name != gene:
            names[gene].append(name)
    return {
        "name": labels.genes,
        "aliases": list(names.values()),
        "type": labels.gene_notes[0],
        "description": labels.gene_notes[1],
        "listed": labels.listed.astype(int).tolist(),
        "link": gene_links(labels.genes, labels.aliases, taxon),
        "known": rows_of(labels.leaves @ selection(places, places.max(initial=0) + 1)),
    }


def _rounded(values: Array) -> list[float | None]:
    return [
        None if value != value else float(f"{value:.3g}") if value < 100 else round(value) for value in values.tolist()
    ]
