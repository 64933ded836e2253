"""Each term's best candidates and their explanations, packed small for the page's script."""

from typing import Any

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores, TopScores
from gopredict.propagation.combine import combine
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.propagator import Propagator
from gopredict.ranker.reasons import KINDS, Reasons, reasons_for
from gopredict.results.explain import Explainer
from gopredict.results.ranked import Ranked, marked, ranked_genes
from gopredict.results.recall import hidden_gene_recall


def page_data(
    scores: Scores | TopScores,
    train: Annotations,
    networks: Networks,
    composite: Composite,
    top: int,
    per_term: pd.DataFrame | None,
    executor: Executor,
) -> dict[str, Any]:
    bias, ontology = scores.bias, scores.labels.ontology
    hits = Ranked.joined(list(ranked_genes(scores, np.arange(len(bias.terms)), top, new_only=True)))
    candidates: list[list[Any]] = [[] for _ in bias.terms]
    explainer = None if scores.learned else Explainer.of(networks, composite, bias, scores.settings)
    if explainer and scores.genes != explainer.bias.genes:
        raise UserError("the scores were not made from these networks")
    if len(hits.terms):
        reasons = (
            explainer.explain(hits.terms, hits.genes, executor).reasons()
            if explainer
            else reasons_for(scores, train, networks, hits.terms, hits.genes, hits.scores, executor)
        )
        for term, row in zip(hits.terms.tolist(), _rows(bias, hits, reasons)):
            candidates[term].append(row)
    unknown = np.full(len(bias.terms), np.nan)
    recalls = _recall(explainer, top, executor) if explainer else {"recall": unknown, "recall_by_degree": unknown}
    measured = {} if per_term is None else dict(zip(per_term["term"], per_term["average_precision"]))
    terms = {
        "id": bias.term_ids,
        "name": pick(ontology.names, bias.terms),
        "aspect": ontology.aspect_of(bias.terms),
        "known": row_sizes(bias.positives).tolist(),
        "recall": _rounded(recalls["recall"]),
        "recallByDegree": _rounded(recalls["recall_by_degree"]),
        "expected": _rounded(np.bincount(hits.terms, hits.scores, len(bias.terms)) if scores.learned else unknown),
        "precision": _rounded(np.array([measured.get(term, np.nan) for term in bias.term_ids], float)),
        "hits": candidates,
    }
    return {
        "terms": terms,
        "genes": bias.genes,
        "notes": {gene: [part[gene] for part in bias.gene_notes] for gene in np.unique(hits.genes).tolist()},
        "kinds": KINDS,
        "top": top,
    }


def _rows(bias: Bias, hits: Ranked, reasons: Reasons) -> list[tuple[Any, ...]]:
    """The order of a row is that of `unpack` in the script. Shares are whole percentages."""
    flags = marked(bias.electronic, hits.terms, hits.genes) + 2 * ~bias.listed[hits.genes]
    parts = [[(kind, round(100 * share), text) for kind, share, text in row] for row in reasons.leading()]
    places = hits.genes.tolist(), hits.ranks.tolist(), hits.tied.tolist()
    return list(zip(*places, _rounded(hits.scores), flags.tolist(), parts))


def _recall(explainer: Explainer, top: int, executor: Executor) -> dict[str, Any]:
    networks, given, edges = explainer.networks, explainer.composite, Edges.of(explainer.networks)

    def fit(bias: Bias) -> Propagator:
        composite = given if given.method == "given" else combine(networks, bias, given.method, Executor(1), edges)
        return Propagator.of(composite, composite.networks, bias.term_ids, explainer.propagator.settings)

    return hidden_gene_recall(explainer.bias, fit, networks.neighbour_counts.sum(axis=0), top, executor)


def _rounded(values: Array) -> list[float | None]:
    return [None if value != value else float(f"{value:.3g}") for value in values.tolist()]
