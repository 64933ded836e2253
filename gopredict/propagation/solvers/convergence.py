"""What all solvers share: the final check, and its account.

A is an M-matrix that maps the all-ones vector to itself, so its inverse has row sums of 1. No score is then
further from the exact one than the largest entry of b - Ax.
"""

import numpy as np

from gopredict.errors import UserError
from gopredict.model.arrays import Array
from gopredict.model.scores import Effort
from gopredict.settings import SolveSettings


def largest(residuals: Array) -> Array:
    return np.abs(residuals).max(axis=0, initial=0)


def account(worst: Array, squares: Array, iterations: Array, flops: float, settings: SolveSettings) -> Effort:
    """From each column's largest and summed squared true residual. Failure to converge is an error."""
    if not (worst <= settings.tolerance).all():
        cut_short = (iterations >= settings.max_iterations).any()
        raise UserError(
            f"the {settings.solver} solver did not converge: after {iterations.max()} iterations a residual is "
            f"{worst.max():.3g}, above the tolerance {settings.tolerance:g}. "
            f"Raise {'`max_iterations=`, ' * bool(cut_short)}`tolerance=` or `mu=`"
        )
    norm = float(np.sqrt(squares.sum(dtype=np.float64)))
    return Effort(int(iterations.sum()), int(iterations.max()), float(flops), norm, float(worst.max()))
