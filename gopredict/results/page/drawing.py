"""A readable picture of a subnetwork: few enough edges to follow, and no label over another."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import shortest_path

from gopredict.model.arrays import Array, pick, positions_of, ratio
from gopredict.results.subnetwork import Subnetwork

WIDTH, HEIGHT = 900, 620
_MOST_QUERY_GENES, _MOST_HITS, _PARTNERS = 40, 20, 3
# Okabe and Ito's colours, which the colour-blind can tell apart, and a grey for all the other networks.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_LETTER, _BOX_HEIGHT, _LONGEST_LABEL, _BESIDE = 8.6, 24, 16, 3.2


@dataclass(frozen=True)
class Node:
    name: str
    label: str
    description: str
    rank: int
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Line:
    """`kind` and `nodes` index the drawing's own."""

    kind: int
    nodes: list[int]
    ends: tuple[float, ...]
    thickness: float
    title: str


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    lines: list[Line]
    kinds: list[str]
    left_out: int


def drawing(whole: Subnetwork) -> Drawing:
    size, (one, other, network) = len(whole.genes), whole.edges.T
    # A network with no weight still shows where it is all that links two genes.
    worth = whole.weights * (whole.network_weights[network] + 0.02 / len(whole.networks))
    strengths = np.zeros((size, size))
    np.add.at(strengths, (one, other), worth)
    strengths += strengths.T
    query = np.flatnonzero(whole.ranks == 0)
    hits, ties = np.flatnonzero(whole.ranks)[:_MOST_HITS], strengths[np.ix_(query, query)].sum(axis=1)
    # Each hit's best partner in the list comes first.
    ties[strengths[np.ix_(hits, query)].argmax(axis=1)] = np.inf
    linked = query[np.argsort(-ties, kind="stable")[:_MOST_QUERY_GENES]]
    nodes = np.concatenate([np.sort(linked), hits])
    own, drawn = strengths[np.ix_(nodes, nodes)], np.zeros((len(nodes), len(nodes)), bool)
    np.put_along_axis(drawn, np.argsort(-own, axis=1)[:, :_PARTNERS], True, 1)
    drawn[np.arange(len(nodes)), own[:, : len(linked)].argmax(axis=1)] = True
    drawn = (drawn | drawn.T) & (own > 0)
    labels = [
        name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…" for name in pick(whole.genes, nodes)
    ]
    widths = np.array([_LETTER * len(label) + 16 for label in labels])
    points, places = _apart(_laid_out(drawn), widths), positions_of(nodes, size)
    shown = (places[one] >= 0) & (places[other] >= 0) & drawn[places[one], places[other]]
    shown &= worth >= 0.1 * strengths[one, other]
    totals = np.bincount(network[shown], worth[shown], len(whole.networks))
    used = [at for at in np.argsort(-totals, kind="stable").tolist() if totals[at]]
    kinds = (
        pick(whole.networks, used)
        if len(used) <= len(COLOURS)
        else [*pick(whole.networks, used[: len(COLOURS) - 1]), "other networks"]
    )
    by_pair: dict[tuple[int, int], list[int]] = {}
    for edge in np.flatnonzero(shown).tolist():
        by_pair.setdefault((one[edge], other[edge]), []).append(edge)
    lines = []
    for pair, edges in by_pair.items():
        ends = points[places[list(pair)]]
        across = (ends[1] - ends[0])[::-1] * (1, -1) / max(1, np.hypot(*(ends[1] - ends[0])))
        for number, edge in enumerate(edges):
            moved = ends + across * _BESIDE * (number - (len(edges) - 1) / 2)
            thickness = 1 + 2 * np.sqrt(worth[edge] / worth[shown].max())
            title = f"{' and '.join(pick(whole.genes, pair))}: {whole.networks[network[edge]]}"
            kind = min(used.index(network[edge]), len(kinds) - 1)
            lines.append(
                Line(
                    kind,
                    places[list(pair)].tolist(),
                    tuple(moved.ravel().round(1).tolist()),
                    round(float(thickness), 1),
                    title,
                )
            )
    boxes = [
        Node(whole.genes[gene], label, whole.descriptions[gene], int(whole.ranks[gene]), x, y, width)
        for gene, label, (x, y), width in zip(nodes, labels, points.round(1).tolist(), widths.round(1).tolist())
    ]
    return Drawing(boxes, lines, kinds, len(query) - len(linked))


def _laid_out(linked: Array) -> Array:
    """By stress majorisation: distances on the page follow those along the edges."""
    steps = shortest_path(linked.astype(float), unweighted=True)
    steps = np.where(np.isfinite(steps), steps, steps[np.isfinite(steps)].max() + 1) ** 0.8
    pulls, points = ratio(1, steps**2), np.random.default_rng(0).normal(size=(len(steps), 2))
    for _ in range(400):
        gaps = points[:, None] - points
        wanted = points + gaps * ratio(steps, np.hypot(*gaps.T))[..., None]
        points = (points + ratio((pulls[..., None] * wanted).sum(axis=1), pulls.sum(axis=1)[:, None])) / 2
    points = points - points.mean(axis=0)
    points = points @ np.linalg.svd(points)[2].T
    return ratio(points - points.min(axis=0), np.ptp(points, axis=0), 0.5) * (WIDTH - 140, HEIGHT - 50) + (70, 25)


def _apart(points: Array, widths: Array) -> Array:
    """Push overlapping boxes apart, each pair the shorter way."""
    halves = np.column_stack([widths / 2 + 5, np.full(len(widths), _BOX_HEIGHT / 2 + 6)])
    order = np.sign(np.subtract.outer(*[np.arange(len(widths))] * 2))[..., None]
    for _ in range(500):
        gaps = points[:, None] - points
        overlaps = halves[:, None] + halves - np.abs(gaps)
        pushed = (overlaps > 0).all(axis=2, keepdims=True) & (overlaps == overlaps.min(axis=2, keepdims=True))
        pushes = (pushed * (overlaps + 1) * np.sign(gaps + 1e-6 * order) / 2).sum(axis=1)
        if not pushes.any():
            break
        points = np.clip(points + pushes, halves, (WIDTH, HEIGHT) - halves)
    return points
