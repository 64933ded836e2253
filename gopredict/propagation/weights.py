"""The least-squares fits of network weights. In every system, row and column 0 belong to the bias column."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.model.arrays import Array, ratio, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Networks
from gopredict.propagation.negatives import negatives
from gopredict.propagation.pair_sums import NEGATIVE, POSITIVE, Edges
from gopredict.propagation.term_panel import TermPanel

_SINGULAR = 1e-10


def swsn_weights(edges: Edges, bias: Bias, executor: Executor) -> Array:
    def summed(block: slice) -> list[Array]:
        return [part.sum(axis=0) for part in _term_systems(edges, bias, block, ordered=False)]

    matrix, vector = map(sum, zip(*_each_panel(summed, bias, executor)))
    return non_negative_weights(np.asarray(matrix)[None], np.asarray(vector)[None])


def per_term_weights(edges: Edges, bias: Bias, executor: Executor) -> Array:
    return np.concatenate(_each_panel(partial(panel_weights, edges, bias), bias, executor))


def panel_weights(edges: Edges, bias: Bias, block: slice) -> Array:
    """GeneMANIA's fit: ordered pairs, targets four times as large, and a ridge on the networks."""
    matrices, vectors = _term_systems(edges, bias, block, ordered=True)
    ridge = np.diag(np.arange(edges.layer_count + 1) > 0)
    return non_negative_weights(matrices + ridge, 4 * vectors)


def sw_weights(edges: Edges, networks: Networks, bias: Bias, executor: Executor) -> Array:
    size, count = len(bias.genes), edges.layer_count

    def within(block: slice) -> Array:
        return edges.pair_sums(_states(TermPanel(bias, block))).within.sum(axis=0)

    degrees = (networks.stack @ np.ones(size)).reshape(count, size)
    totals, shares = degrees.sum(axis=1), row_sizes(bias.positives) / size
    matrix = np.empty((count + 1, count + 1))
    matrix[0, 0], matrix[0, 1:], matrix[1:, 0] = size**2, totals, totals
    matrix[1:, 1:] = 2 * edges.pair_sums(np.full((1, size), POSITIVE, np.uint8)).products[0]
    together = 2 * np.sum(_each_panel(within, bias, executor), axis=0)
    vector = together - 2 * degrees @ (bias.positives.T @ shares) + shares @ shares * totals
    return non_negative_weights(len(shares) * matrix[None], np.concatenate([[0], vector])[None])


def non_negative_weights(matrices: Array, vectors: Array) -> Array:
    """Solve each system, drop the networks with negative weights, and repeat. With none left, all are equal."""
    diagonals = np.diagonal(matrices, axis1=1, axis2=2)
    scales = ratio(1, np.sqrt(diagonals))
    matrices, vectors = matrices * scales[:, :, None] * scales[:, None, :], vectors * scales
    active, weights = diagonals > 0, np.zeros_like(vectors)
    open_systems = np.arange(len(vectors))
    while len(open_systems):
        on = active[open_systems]
        reduced = np.where(on[:, :, None] & on[:, None, :], matrices[open_systems], np.eye(on.shape[1]))
        weights[open_systems] = on * _solve(reduced, on * vectors[open_systems])
        negative = weights[:, 1:] < 0
        active[:, 1:] &= ~negative
        open_systems = np.flatnonzero(negative.any(axis=1))
    weights = (weights * scales)[:, 1:]
    return ratio(weights, weights.sum(axis=1, keepdims=True), 1 / weights.shape[1])


def _solve(matrices: Array, vectors: Array) -> Array:
    try:
        if np.diagonal(np.linalg.cholesky(matrices), axis1=1, axis2=2).min() ** 2 > _SINGULAR:
            return np.linalg.solve(matrices, vectors[:, :, None])[:, :, 0]
    except np.linalg.LinAlgError:
        pass
    # Duplicate networks make the system singular; the shortest solution shares their weight evenly.
    return (np.linalg.pinv(matrices, _SINGULAR, hermitian=True) @ vectors[:, :, None])[:, :, 0]


def _each_panel[Result](work: Callable[[slice], Result], bias: Bias, executor: Executor) -> list[Result]:
    return list(executor.local.map(work, panel_slices(len(bias.terms)), "weights", 600 * len(bias.genes)))


def _states(panel: TermPanel, negative: Array | None = None) -> Array:
    states = np.zeros((len(panel.terms), len(panel.bias.genes)), np.uint8)
    if negative is not None:
        np.multiply(negative.T[: len(states)], np.uint8(NEGATIVE), out=states)
    states[panel.positives[::-1]] = POSITIVE
    return states


def _term_systems(edges: Edges, bias: Bias, block: slice, ordered: bool) -> tuple[Array, Array]:
    """Each term's normal equations. A term with under two positives or two negatives gives zeros."""
    panel = TermPanel(bias, block)
    states = _states(panel, negatives(panel))
    p = row_sizes(bias.positives)[block].astype(float)
    q = np.array([np.count_nonzero(row) for row in states]) - p
    usable = (p >= 2) & (q >= 2)
    states[~usable] = 0
    sums, copies = edges.pair_sums(states), 2 if ordered else 1
    pairs_within, pairs_across = p * (p - 1) / 2, p * q
    target_within, target_across = ratio(q, p + q) ** 2, -ratio(p * q, (p + q) ** 2)
    constant = ratio(usable, copies * (pairs_within + pairs_across))

    matrices = np.empty((len(p), edges.layer_count + 1, edges.layer_count + 1))
    matrices[:, 0, 0] = constant
    matrices[:, 0, 1:] = matrices[:, 1:, 0] = copies * constant[:, None] * (sums.within + sums.across)
    matrices[:, 1:, 1:] = copies * sums.products
    first = constant * (pairs_within * target_within + pairs_across * target_across)
    rest = target_within[:, None] * sums.within + target_across[:, None] * sums.across
    return matrices, copies * np.column_stack([first, rest])
