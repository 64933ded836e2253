"""The network among a gene list and its hits."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from scipy.sparse import triu

from gopredict.errors import UserError
from gopredict.model.arrays import Array, pick
from gopredict.results.gene_lists import GeneLists
from gopredict.results.query import Answer

_NO_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Subnetwork:
    """The list's genes come first, and have a `rank` of 0. `edges` has rows of two genes and a network, and
    `weights` each one's normalised weight."""

    genes: list[str]
    descriptions: list[str]
    ranks: Array
    scores: Array
    networks: list[str]
    network_weights: Array
    edges: Array
    weights: Array

    @classmethod
    def of(cls, answer: Answer) -> Subnetwork:
        if len(answer.terms) != 1 or not isinstance(answer.best.labels, GeneLists):
            raise UserError("a page or a network is made for one gene list: give `gene=` or `gene_list=`")
        networks, labels, hits = answer.composite.networks, answer.best.labels, answer.hits
        nodes = np.concatenate([own := labels.positives.indices, hits.genes])
        layers = [triu(networks.layer(at)[nodes][:, nodes], 1).tocoo() for at in range(len(networks.names))]
        return cls(
            pick(labels.genes, nodes),
            pick(labels.gene_notes[1], nodes),
            np.concatenate([0 * own, hits.ranks]),
            np.concatenate([np.full(len(own), np.nan), hits.scores]),
            networks.names,
            answer.composite.weights[0],
            np.concatenate([np.column_stack([one.row, one.col, 0 * one.row + at]) for at, one in enumerate(layers)]),
            np.concatenate([one.data for one in layers]),
        )


def graphml(answer: Answer) -> str:
    """The network among a gene list and its hits, for Cytoscape: an edge for each pair in each network.

    Args:
        answer: From `query`, for one gene list.
    """
    own, root = Subnetwork.of(answer), ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    attributes = {
        "node": {"name": "string", "role": "string", "description": "string", "rank": "int", "score": "double"},
        "edge": {"interaction": "string", "weight": "double", "network_weight": "double"},
    }
    for holder, kinds in attributes.items():
        for name, kind in kinds.items():
            ElementTree.SubElement(root, "key", {"id": name, "for": holder, "attr.name": name, "attr.type": kind})
    graph = ElementTree.SubElement(root, "graph", edgedefault="undirected")

    def add(tag: str, place: dict[str, str], *values: object) -> None:
        element = ElementTree.SubElement(graph, tag, place)
        for key, value in zip(attributes[tag], values):
            ElementTree.SubElement(element, "data", key=key).text = _NO_XML.sub("", str(value))

    for at, (gene, text, rank, score) in enumerate(zip(own.genes, own.descriptions, own.ranks, own.scores)):
        add("node", {"id": f"n{at}"}, gene, "hit" if rank else "query", text, *([rank, score] if rank else []))
    for at, ((one, other, network), weight) in enumerate(zip(own.edges.tolist(), own.weights)):
        ends = {"id": f"e{at}", "source": f"n{one}", "target": f"n{other}"}
        add("edge", ends, own.networks[network], weight, own.network_weights[network])
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
