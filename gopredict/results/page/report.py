"""The report of a run."""

import io
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluation.words import in_words
from gopredict.io.artifacts.provenance import Provenance, raw_files
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array
from gopredict.model.bias import Bias
from gopredict.model.genome import GenomeScores
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores, TopScores
from gopredict.model.species import species_name
from gopredict.propagation.combine import combine
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.propagator import Propagator
from gopredict.ranker.reasons import reasons_for
from gopredict.results.explain import Explainer
from gopredict.results.genome import coverage
from gopredict.results.page.accuracy import accuracy_tables
from gopredict.results.page.content import Texts, lists_of, packed
from gopredict.results.page.rendering import data_address, rendered
from gopredict.results.page.sources import network_table
from gopredict.results.plots.comparison import metric_bars
from gopredict.results.plots.dilution import rc_against_fps
from gopredict.results.plots.evaluation import accuracy_by_term
from gopredict.results.plots.tuning import heat_maps
from gopredict.results.recall import hidden_gene_recall
from gopredict.settings import POSITIVE, CandidateSettings

Tables = Mapping[str, pd.DataFrame]


def report(
    scores: Scores | TopScores,
    train: Annotations | None = None,
    networks: Networks | None = None,
    composite: Composite | None = None,
    results: Mapping[str, Tables] | None = None,
    top: int = 10,
    provenance: Provenance | None = None,
    executor: Executor | None = None,
    candidates: CandidateSettings | None = None,
) -> str:
    """One HTML page that works offline: each term's best candidates, each gene's likely functions, and the reasons.

    Args:
        scores: From `solve`, `rerank`, `run`, `run_genome` or `load`.
        train: The annotations that they were made from. A new genome needs neither these nor the next two.
        networks: The same.
        composite: The same.
        results: The `tables` of studies, under the keys `evaluate`, `compare`, `tune` and `ads`.
        top: Candidates for each term.
        provenance: That of the scores, as `info` gives it.
        executor: Threads and memory.
        candidates: Which genes may be a term's candidates.
    """
    POSITIVE.require(top, "top")
    results, executor, by_term = results or {}, executor or Executor(), pd.DataFrame(index=scores.terms)
    evaluation = results.get("evaluate")
    per_term = evaluation["per_term"] if evaluation and "average_precision" in evaluation["per_term"] else None
    if per_term is not None:
        by_term = by_term.join(per_term.set_index("term")[["average_precision", "true_genes", "ranked_genes"]])
    if isinstance(scores, GenomeScores):
        ontology, taxon = scores.labels.ontology, int(scores.taxa[0]) * (len(np.unique(scores.taxa)) == 1)
        reasons, about = partial(_grounds, scores), {"coverage": coverage(scores), "cutoffs": scores.cutoffs}
    elif train and networks and composite:
        ontology, taxon = train.ontology, train.taxon
        explainer = None if scores.learned else Explainer.of(networks, composite, scores.bias, scores.settings)
        if explainer and scores.genes != explainer.bias.genes:
            raise UserError("the scores were not made from these networks")
        if explainer:
            recalls = _recall(explainer, top, executor)
            by_term = by_term.assign(recall=recalls["recall"], recall_by_degree=recalls["recall_by_degree"])
        reasons, about = partial(_reasons, scores, train, networks, explainer, executor), {}
        about["weights"] = network_table(networks, composite, results.get("compare", {}).get("network_value"))
        about["sources"] = train.sources + networks.sources
    else:
        raise UserError("a report needs what the scores were made from: give `train=`, `networks=` and `composite=`")
    history = scores.learned.ranker.history if scores.learned and train else []
    files = raw_files(provenance or {}) + (
        evaluation["files"].to_dict("records") if evaluation and "files" in evaluation else []
    )
    return rendered(
        "report.html",
        provenance,
        scores=scores,
        organism=species_name(taxon) if taxon else "",
        data=packed(scores, ontology, taxon, lists_of(scores, top, candidates), reasons, by_term),
        top=top,
        candidates=candidates or CandidateSettings(),
        results=results,
        accuracy=accuracy_tables(evaluation) if evaluation else None,
        sentences=in_words(evaluation["summary"]) if evaluation else [],
        learned_here=any(one.taxon == taxon != 0 and train and one.end > train.latest_date for one in history),
        pictures={name: _embedded(figure) for name, figure in _figures(results, per_term).items()},
        files=list({(file.get("role"), file["sha256"]): file for file in files}.values()),
        **dict.fromkeys(["coverage", "cutoffs", "weights", "sources"]) | about,
    )


def _grounds(scores: GenomeScores, terms: Array, genes: Array, shown: Array) -> Texts:
    return scores.grounds.each_in_words(scores.entries_of(genes, terms))


def _reasons(
    scores: Scores | TopScores,
    train: Annotations,
    networks: Networks,
    explainer: Explainer | None,
    executor: Executor,
    terms: Array,
    genes: Array,
    shown: Array,
) -> Texts:
    if explainer:
        found = explainer.explain(terms, genes, executor).reasons()
    else:
        found = reasons_for(scores, train, networks, terms, genes, shown, executor)
    return found.leading(3)


def _recall(explainer: Explainer, top: int, executor: Executor) -> dict[str, Any]:
    networks, given, edges = explainer.networks, explainer.composite, Edges.of(explainer.networks)

    def fit(bias: Bias) -> Propagator:
        composite = given if given.method == "given" else combine(networks, bias, given.method, Executor(1), edges)
        return Propagator.of(composite, composite.networks, bias.term_ids, explainer.propagator.settings)

    return hidden_gene_recall(explainer.bias, fit, networks.neighbour_counts.sum(axis=0), top, executor)


def _figures(results: Mapping[str, Tables], per_term: pd.DataFrame | None) -> dict[str, Figure]:
    figures = {}
    if per_term is not None:
        shown = [name for name in per_term if name in ("auc_roc", "average_precision") or name.startswith("top_")]
        figures["evaluate"] = accuracy_by_term(per_term, shown[:3])
    if "compare" in results:
        summary = results["compare"]["summary"]
        figures["compare"] = metric_bars(summary, list(summary["method"].unique()))
    if "tune" in results:
        figures["tune"] = heat_maps(results["tune"]["grid"])
    if "ads" in results:
        figures["ads"] = rc_against_fps(results["ads"]["summary"])
    return figures


def _embedded(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return data_address("image/png", picture.getvalue())
