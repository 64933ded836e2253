"""The page of a gene list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.genes.matching import match, themselves
from gopredict.io.artifacts.provenance import Provenance
from gopredict.io.tsv import tsv_text
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import pick
from gopredict.model.species import species_name
from gopredict.results.cohesion import cohesion
from gopredict.results.enrichment import enriched_terms
from gopredict.results.page import drawing
from gopredict.results.page.links import gene_links, term_link
from gopredict.results.page.rendering import data_address, rendered
from gopredict.results.page.sources import network_table
from gopredict.results.query import Answer
from gopredict.results.subnetwork import Subnetwork, graphml
from gopredict.settings import SEED

_MOST_FDR, _TERMS_SHOWN = 0.05, 25


def query_report(
    answer: Answer,
    train: Annotations | None = None,
    asked: Sequence[str] = (),
    provenance: Provenance | None = None,
    seed: int = SEED,
    executor: Executor | None = None,
) -> str:
    """One HTML page for a gene list: its hits and their reasons, the network among them, and the enriched terms.

    Args:
        answer: From `query`, for one gene list.
        train: Annotations, for the enriched terms and the name of the organism.
        asked: The list as it was given, so that the page can name what was not recognised.
        provenance: What the page says of its making.
        seed: Of the random lists, and of the genes that are hidden to measure recall.
        executor: Threads and memory.
    """
    own, executor, networks = Subnetwork.of(answer), executor or Executor(), answer.composite.networks
    count, taxon, hits = int((own.ranks == 0).sum()), train.taxon if train else 0, answer.hits
    table = {"rank": hits.ranks, "gene": own.genes[count:], "score": hits.scores, "reasons": _reasons(own, count)}
    table["description"] = own.descriptions[count:]
    enriched = enriched_terms(train, own.genes[:count]) if train else {"fdr": np.zeros(0)}
    significant = [row for row in _rows(enriched) if row["fdr"] <= _MOST_FDR]
    found = match(networks.aliases.extended_by_names(networks.genes), themselves(asked))
    return rendered(
        "gene_list.html",
        provenance,
        organism=species_name(taxon) if taxon else "",
        genes=own.genes[:count],
        unknown=[name for name in asked if name not in own.genes[:count] and found.get(name) not in own.genes[:count]],
        links=dict(zip(own.genes, gene_links(own.genes, networks.aliases, taxon))),
        term_link=term_link,
        cohesion=str(cohesion(networks, answer.best.labels.positives.indices, seed)) if count > 1 else "",
        recall=_rows(answer.recall(seed, executor))[0],
        hits=_rows(table),
        drawing=drawing.drawing(own),
        canvas=drawing,
        annotated=train is not None,
        significant=len(significant),
        terms=_distinct(significant)[:_TERMS_SHOWN],
        weights=network_table(networks, answer.composite),
        downloads={
            "hits.tsv": _table_address(table),
            "enriched.tsv": _table_address(enriched),
            "network.graphml": data_address("application/xml", graphml(answer).encode()),
        },
    )


def _reasons(own: Subnetwork, count: int) -> list[str]:
    """For each hit, its links to the list's genes, from the network that counts most."""
    (one, other, network), found = own.edges.T, []
    worth = own.weights * own.network_weights[network]
    for hit in range(count, len(own.genes)):
        edges = np.flatnonzero((other == hit) & (one < count) & (worth > 0))
        totals, parts = np.bincount(network[edges], worth[edges], 1), []
        for best in np.argsort(-totals, kind="stable")[:3]:
            if totals[best] > 0.1 * totals.sum():
                links = edges[network[edges] == best]
                names = pick(own.genes, one[links[np.argsort(-worth[links], kind="stable")]])
                more = f" and {len(names) - 3} more of your genes" * (len(names) > 3)
                parts.append(f"linked to {', '.join(names[:3])}{more} in {own.networks[best]}")
        found.append("; ".join(parts) or "linked to your genes only through others")
    return found


def _distinct(terms: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Most enriched terms only repeat a better one, with the same genes."""
    best: dict[tuple[str, str], dict[str, Any]] = {}
    for row in terms:
        best.setdefault((row["aspect"], row["genes"]), row)
    return list(best.values())


def _rows(table: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(table, row)) for row in zip(*table.values())]


def _table_address(table: dict[str, Any]) -> str:
    return data_address("text/tab-separated-values", "".join(tsv_text([table])).encode())
