"""Each term's best candidates and their explanations, packed small for the page's script."""

from typing import Any

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array, Sparse, compact, entry_rows, largest_of_rows, pick, ratio, row_sizes, scaled
from gopredict.model.bias import Bias
from gopredict.model.scores import Scores, TopScores
from gopredict.propagation.combine import combine
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.propagator import Propagator
from gopredict.results.explain import NEIGHBOURS_KEPT, Explainer, Explanation
from gopredict.results.ranked import Ranked, marked, ranked_genes
from gopredict.results.recall import hidden_gene_recall

_LEADING = 3


def page_data(
    scores: Scores | TopScores, explainer: Explainer, top: int, per_term: pd.DataFrame | None, executor: Executor
) -> dict[str, Any]:
    bias, ontology = scores.bias, scores.labels.ontology
    hits = Ranked.joined(list(ranked_genes(scores, np.arange(len(bias.terms)), top, new_only=True)))
    candidates: list[list[Any]] = [[] for _ in bias.terms]
    if len(hits.terms):
        for term, row in zip(
            hits.terms.tolist(), _rows(bias, hits, explainer.explain(hits.terms, hits.genes, executor))
        ):
            candidates[term].append(row)
    recalls = _recall(explainer, top, executor)
    measured = {} if per_term is None else dict(zip(per_term["term"], per_term["average_precision"]))
    terms = {
        "id": bias.term_ids,
        "name": pick(ontology.names, bias.terms),
        "aspect": ontology.aspect_of(bias.terms),
        "known": row_sizes(bias.positives).tolist(),
        "recall": _rounded(recalls["recall"]),
        "recallByDegree": _rounded(recalls["recall_by_degree"]),
        "precision": _rounded(np.array([measured.get(term, np.nan) for term in bias.term_ids], float)),
        "hits": candidates,
    }
    return {
        "terms": terms,
        "genes": bias.genes,
        "notes": {gene: [part[gene] for part in bias.gene_notes] for gene in np.unique(hits.genes).tolist()},
        "annotations": ontology.names,
        "networks": explainer.networks.names,
        "top": top,
    }


def _rows(bias: Bias, hits: Ranked, parts: Explanation) -> list[tuple[Any, ...]]:
    """The order of a row is that of `unpack` in the script. Shares are whole percentages of the explained score."""
    percent = ratio(100, parts.score)

    def leading(matrix: Sparse, count: int = _LEADING, signed: bool = False) -> list[list[int]]:
        best = largest_of_rows(scaled(matrix, percent), count)
        places = best.indices
        if signed:
            places = np.where(marked(bias.positives, hits.terms[entry_rows(best)], places), ~places, places)
        pairs = np.column_stack([places, best.data.round()]).astype(int).ravel().tolist()
        return [pairs[2 * start : 2 * stop] for start, stop in zip(best.indptr.tolist(), best.indptr[1:].tolist())]

    flags = marked(bias.electronic, hits.terms, hits.genes) + 2 * ~bias.listed[hits.genes]
    shares = [(percent * part).round().astype(int).tolist() for part in (parts.own, parts.known.sum(axis=1))]
    lists = (
        leading(parts.annotations),
        leading(parts.known),
        leading(compact(parts.networks)),
        leading(parts.neighbours, NEIGHBOURS_KEPT, True),
    )
    places = hits.genes.tolist(), hits.ranks.tolist(), hits.tied.tolist()
    return list(zip(*places, _rounded(hits.scores), _rounded(parts.score), flags.tolist(), *shares, *lists))


def _recall(explainer: Explainer, top: int, executor: Executor) -> dict[str, Any]:
    networks, given, edges = explainer.networks, explainer.composite, Edges.of(explainer.networks)

    def fit(bias: Bias) -> Propagator:
        composite = given if given.method == "given" else combine(networks, bias, given.method, Executor(1), edges)
        return Propagator.of(composite, composite.networks, bias.term_ids, explainer.propagator.settings)

    return hidden_gene_recall(explainer.bias, fit, networks.neighbour_counts.sum(axis=0), top, executor)


def _rounded(values: Array) -> list[float | None]:
    return [None if value != value else float(f"{value:.3g}") for value in values.tolist()]
