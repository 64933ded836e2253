"""Successive block conjugate gradients (Suarjana and Law 1994), as modified by Youngs et al."""

import numpy as np
from scipy import linalg

from gopredict.model.arrays import Array
from gopredict.model.scores import Effort
from gopredict.propagation.solvers.convergence import account, largest
from gopredict.propagation.solvers.operator import Operator
from gopredict.settings import SolveSettings

MAX_COLUMNS = 500
# A column of unit length that lies this close to the span of the others counts as dependent.
_DEPENDENT = 1e-7


def sbcg(operator: Operator, targets: Array, settings: SolveSettings) -> tuple[Array, Effort]:
    """Primary columns give the search directions; secondary ones follow them, and take over at a restart."""
    size, product_flops = len(targets), operator.product_flops[0]
    solution, residual = np.zeros_like(targets), targets.copy()
    iterations, flops = np.zeros(targets.shape[1], int), 0.0
    unsolved = np.flatnonzero(largest(residual) > settings.tolerance)
    primary, last = unsolved, None
    while len(unsolved) and iterations.max() < settings.max_iterations:
        if not len(primary):
            primary, last = unsolved, None
        candidates = residual[:, primary]
        if last is not None:
            directions, products, factor = last
            candidates = candidates - directions @ linalg.cho_solve(factor, products.T @ candidates)
            flops += _projection_flops(size, directions.shape[1], len(primary))
        flops += 4 * size * len(primary) ** 2
        directions, independent = _orthonormal(candidates)
        primary = primary[independent]
        products = operator.times_columns(directions)
        factor = linalg.cho_factor(directions.T @ products)
        lengths = linalg.cho_solve(factor, directions.T @ residual[:, unsolved])
        solution[:, unsolved] += directions @ lengths
        residual[:, unsolved] -= products @ lengths
        last, rank = (directions, products, factor), len(primary)
        flops += rank * product_flops + 2 * size * rank**2 + rank**3 / 3
        flops += _projection_flops(size, rank, len(unsolved)) + 2 * size * rank * len(unsolved)
        iterations[unsolved] += 1
        unsolved = unsolved[largest(residual[:, unsolved]) > settings.tolerance]
        primary = primary[np.isin(primary, unsolved)]
    residual = targets - operator.times_columns(solution)
    flops += targets.shape[1] * product_flops
    return solution, account(largest(residual), (residual**2).sum(axis=0), iterations, flops, settings)


def _orthonormal(columns: Array) -> tuple[Array, Array]:
    """A basis from a pivoted QR of the scaled columns, and the columns that it came from."""
    scaled = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    # Pivoting a tall matrix is slow; its square triangular factor has the same pivots.
    tall, square = linalg.qr(scaled, mode="economic", overwrite_a=True, check_finite=False)
    rotation, triangle, order = linalg.qr(square, pivoting=True, mode="economic", check_finite=False)
    rank = max(1, np.count_nonzero(np.abs(np.diag(triangle)) > _DEPENDENT))
    return tall @ rotation[:, :rank], order[:rank]


def _projection_flops(size: int, rank: int, columns: int) -> float:
    return 4.0 * size * rank * columns + 2.0 * rank**2 * columns
