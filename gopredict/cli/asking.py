"""The questions that `query` takes."""

import logging
import sys
from functools import partial
from typing import Any

import numpy as np

from gopredict.bias.choose import label_bias
from gopredict.cli import choices
from gopredict.cli.companions import explainer_for
from gopredict.cli.workspace import Workspace
from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.model.bias import Bias
from gopredict.model.networks import Networks
from gopredict.model.scores import Scores
from gopredict.networks.joining import joined, united
from gopredict.querying.confidence import TOO_FEW, confidence
from gopredict.querying.functions import likely_functions
from gopredict.querying.lists import bias_of_lists
from gopredict.querying.query import Searcher, query
from gopredict.readers.lists import read_names
from gopredict.settings import SolveSettings, TermChoice
from gopredict.weighting.combine import weight_table

log = logging.getLogger(__name__)
_ONLY_FOR_TERMS = (
    "term_name",
    "aspect",
    "iea",
    "network_only",
    "own_prior",
    "from_known_genes",
    "from_other_priors",
    "leading_annotations",
)


def answer(w: Workspace) -> None:
    terms = choices.listed_terms(w)
    if bool(terms) + bool(w["sets"]) + bool(w["gene"] or w["gene_list"]) > 1:
        raise UserError("ask one kind of question at a time: genes, --sets or terms")
    first = w.load(w["files"][0], "networks", "scores")
    if isinstance(first, Scores):
        if terms or w["sets"] or len(w["files"]) > 1:
            raise UserError("scores answer for genes only. For a term's best genes, use `export --term`")
        _functions(w, first)
        return
    networks = united([first, *(w.load(path, "networks") for path in w["files"][1:])])
    if not terms:
        _candidates(w, networks, bias_of_lists(_sets(w) if w["sets"] else {"query": _genes(w)}, networks), False)
    elif w["train"]:
        _candidates(w, *joined(networks, label_bias(w.load(w["train"], "annotations"), TermChoice(terms=terms))), True)
    else:
        raise UserError("a term's known genes come from the annotations: give --train train.h5")


def _genes(w: Workspace) -> list[str]:
    if not (w["gene"] or w["gene_list"]) and sys.stdin.isatty():
        raise UserError("nothing was asked: give --gene, --gene-list, --sets or --term")
    listed = read_names(w.source(w["gene_list"] or "-"), executor=w.executor) if w["gene_list"] or not w["gene"] else []
    return list(dict.fromkeys([*w["gene"], *listed]))


def _sets(w: Workspace) -> dict[str, list[str]]:
    from gopredict.readers.labels import read_gene_sets

    return read_gene_sets(w.source(w["sets"]), w.executor)


def _functions(w: Workspace, scores: Scores) -> None:
    hits, table = likely_functions(scores, _genes(w), w["top"], w["aspects"])
    if w["explain"] and len(hits.terms):
        order = np.argsort(hits.terms, kind="stable")
        parts = explainer_for(w, w["files"][0], scores).explain(hits.terms[order], hits.genes[order], w.executor)
        if scores.scorer != "propagation":
            log.warning("the parts explain the column propagation_score, not the %s score that ranks", scores.scorer)
            table["propagation_score"] = parts.score.astype(np.float32)[np.argsort(order)]
        table |= {name: np.asarray(column)[np.argsort(order)] for name, column in parts.columns().items()}
    w.table(w["output"], table)


def _candidates(w: Workspace, networks: Networks, bias: Bias, for_terms: bool) -> None:
    searcher, single = Searcher.of(networks, w.settings(SolveSettings()), w.executor), len(bias.terms) == 1
    found = query(searcher, bias, w["top"], executor=w.executor)
    table = found.table(single if w["explain"] is None else w["explain"], w.executor)
    del table["known"]
    if not for_terms:
        table = {
            "set" if name == "term" else name: cells for name, cells in table.items() if name not in _ONLY_FOR_TERMS
        }
    if w["export_weights"]:
        w.table(w["export_weights"], weight_table(found.composite))
    if single:
        weights = sorted(zip(found.composite.weights[0], networks.names), reverse=True)
        log.info("network weights: %s", ", ".join(f"{name} {weight:.2f}" for weight, name in weights[:8]))
    if w["confidence"] or (single and log.isEnabledFor(logging.INFO)):
        fit = partial(searcher.propagator, executor=Executor(1))
        figures = confidence(bias, fit, networks.neighbour_counts.sum(axis=0), w["top"], w.executor, w["seed"])
        if single:
            log.info("recall: %s", _in_words({name: column[0] for name, column in figures.items()}))
        if w["confidence"]:
            w.table(w["confidence"], figures)
    w.table(w["output"], table)


def _in_words(row: dict[str, Any]) -> str:
    if row["note"]:
        return f"{TOO_FEW} ({row['known_genes']})"
    return (
        f"when hidden, {row['recall']:.0%} of the {row['known_genes']} known genes came back in the top {row['top']} "
        f"({row['recall_by_degree']:.0%} by degree alone). Known genes are easier to find than new ones"
    )
