"""Plain conjugate gradients, each column by itself: the serial solver of Youngs et al."""

import numpy as np

from gopredict.compute.panels import as_panel
from gopredict.model.arrays import Array, column_dots, ratio
from gopredict.model.scores import Effort
from gopredict.propagation.solvers.convergence import account, largest
from gopredict.propagation.solvers.operator import Operator
from gopredict.settings import SolveSettings

_VECTOR_FLOPS = 10


def cg(operator: Operator, targets: Array, settings: SolveSettings) -> tuple[Array, Effort]:
    """The columns of a panel share the passes over the matrix, but no arithmetic."""
    solution, residual, direction = as_panel(0 * targets, float), targets.copy(), as_panel(targets, float)
    residual_norm_sq, iterations = column_dots(residual, residual), np.zeros(targets.shape[1], int)
    while (active := (largest(residual) > settings.tolerance) & (iterations < settings.max_iterations)).any():
        product = operator.times(direction)
        alpha = active * ratio(residual_norm_sq, column_dots(direction, product))
        solution += alpha * direction
        residual -= alpha * product
        previous, residual_norm_sq = residual_norm_sq, column_dots(residual, residual)
        direction *= active * ratio(residual_norm_sq, previous)
        direction += residual
        iterations += active
    residual = targets - operator.times(solution)
    flops = (iterations + (iterations > 0)) @ operator.product_flops + _VECTOR_FLOPS * len(targets) * iterations.sum()
    return solution, account(largest(residual), column_dots(residual, residual), iterations, flops, settings)
