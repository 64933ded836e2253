"""The default solver: conjugate gradients, preconditioned by a diagonal incomplete Cholesky factorisation.

With D the diagonal of A, S the pivots and M the lower triangle of A with S on its diagonal, A = M + M' - (2S - D).
Eisenstat's form of the iteration needs only one sweep through M and one through M' a step, so the preconditioner is
free, and it halves the steps of Jacobi's. With S = D, it is symmetric Gauss-Seidel.
"""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import WIDTH, larger, load, splat, store
from gopredict.compute.panels import as_panel, empty_panel
from gopredict.model.arrays import Array, ratio
from gopredict.model.scores import Effort
from gopredict.propagation.solvers.convergence import account
from gopredict.propagation.solvers.graph import LOWER, UPPER, support
from gopredict.propagation.solvers.operator import Operator
from gopredict.settings import SolveSettings

_RESTARTS = 12
# In float32, a residual that seems to shrink by more than this does not.
_MOST_GAIN = 1e-7
_VECTOR_FLOPS = 18


def pcg(operator: Operator, targets: Array, settings: SolveSettings) -> tuple[Array, Effort]:
    """Solve a panel. Each column stops by its own test, and starts again if its true residual is too large.

    Only that residual and the solution need the targets' precision: the iterations between run in float32.
    """
    remainder, sums = targets, np.empty((2, WIDTH), targets.dtype)
    iterations, products = np.zeros(WIDTH, int), np.zeros(WIDTH)
    unsolved: Array = np.ones(WIDTH, bool)
    for restart in range(_RESTARTS):
        # The iterations see an estimate of the residual. Where that has proved too low, they aim lower.
        goal = settings.tolerance / 2**restart
        correction, started = _iterate(operator.narrowed, remainder, unsolved, iterations, goal, settings)
        if not restart:
            solution = correction if correction.dtype == targets.dtype else as_panel(correction, targets.dtype)
        else:
            solution += correction
        products += 1.5 * started
        remainder = operator.times(solution)
        _subtract_from(targets, remainder, sums)
        if not (unsolved := ~(sums[1] <= settings.tolerance)).any():
            break
    flops = (iterations + products) @ operator.product_flops + _VECTOR_FLOPS * len(targets) * iterations.sum()
    return solution, account(sums[1], sums[0], iterations, flops, settings)


def _iterate(
    operator: Operator, targets: Array, unsolved: Array, iterations: Array, goal: float, settings: SolveSettings
) -> tuple[Array, Array]:
    """The solution for the unsolved columns, and a mask of those that needed any. Adds to `iterations`."""
    dtype, diagonals = operator.diagonal.dtype, (operator.diagonal, operator.pivots)
    solution, residual, backward, forward = (empty_panel(len(targets), dtype) for _ in range(4))
    direction, sums = as_panel(targets, dtype), np.empty((2, WIDTH), dtype)

    def step(alpha: Array) -> tuple[Array, Array]:
        _advance(alpha.astype(dtype)[None], operator.pivots, backward, forward, solution, residual, sums)
        return sums[0].copy(), sums[1].copy()

    # With nothing in `backward`, a forward sweep and a step of -1 put M^-1 b into the residual.
    for panel in (solution, residual, backward):
        panel.fill(0)
    _sweep_forward(*operator.matrix, *diagonals, direction, backward, forward, sums)
    residual_norm_sq, worst = step(-1.0 * unsolved)
    active = started = unsolved & (worst > 0)
    goals = np.maximum(goal, _MOST_GAIN * worst)
    beta: Array = np.zeros(WIDTH)
    while (active := active & (iterations < settings.max_iterations)).any():
        _sweep_backward(*operator.matrix, operator.pivots, beta.astype(dtype)[None], residual, direction, backward)
        _sweep_forward(*operator.matrix, *diagonals, direction, backward, forward, sums)
        previous, (residual_norm_sq, worst) = residual_norm_sq, step(active * ratio(residual_norm_sq, sums[0]))
        iterations += active
        active &= (worst > goals) & (residual_norm_sq > np.finfo(dtype).tiny)
        beta = active * ratio(residual_norm_sq, previous)
    return solution, started


@kernel
def _sweep_backward(
    starts: Array, indices: Array, data: Array, strengths: Array, pivots: Array,
    beta: Array, residual: Array, direction: Array, backward: Array,
) -> None:  # fmt: skip
    """The new direction p, and backward = M'^-1 p."""
    for gene in range(len(pivots) - 1, -1, -1):
        p = load(pivots, gene) * load(residual, gene) + load(beta, 0) * load(direction, gene)
        store(direction, gene, p)
        above = support(starts, indices, data, strengths, gene, UPPER, backward)
        store(backward, gene, (p + above) / load(pivots, gene))


@kernel
def _sweep_forward(
    starts: Array, indices: Array, data: Array, strengths: Array, diagonal: Array, pivots: Array,
    direction: Array, backward: Array, forward: Array, sums: Array,
) -> None:  # fmt: skip
    """forward = M^-1 (p - (2S - D) backward), so that backward + forward is the transformed matrix times p."""
    curvature = splat(pivots, 0)
    for gene in range(len(pivots)):
        p, pivot, back = load(direction, gene), load(pivots, gene), load(backward, gene)
        own = p + (load(diagonal, gene) - pivot) * back
        product = (own + support(starts, indices, data, strengths, gene, LOWER, forward)) / pivot
        store(forward, gene, product - back)
        curvature = curvature + p * product
    store(sums, 0, curvature)


@kernel
def _advance(
    alpha: Array, pivots: Array, backward: Array, forward: Array, solution: Array, residual: Array, sums: Array
) -> None:
    zero = residual_norm_sq = worst = splat(pivots, 0)
    alpha = load(alpha, 0)
    for gene in range(len(pivots)):
        store(solution, gene, load(solution, gene) + alpha * load(backward, gene))
        r = load(residual, gene) - alpha * (load(backward, gene) + load(forward, gene))
        store(residual, gene, r)
        z = load(pivots, gene) * r
        residual_norm_sq, worst = residual_norm_sq + z * r, larger(larger(z, zero - z), worst)
    store(sums, 0, residual_norm_sq)
    store(sums, 1, worst)


@kernel
def _subtract_from(targets: Array, product: Array, sums: Array) -> None:
    """Turn Ax into b - Ax, with each column's sum of squares and largest size. A NaN reaches both."""
    zero = squares = worst = splat(targets, 0)
    for gene in range(len(targets)):
        r = load(targets, gene) - load(product, gene)
        store(product, gene, r)
        squares, worst = squares + r * r, larger(larger(r, zero - r), worst)
    store(sums, 0, squares)
    store(sums, 1, worst + zero * squares)
