"""From a model's log-odds to probabilities that hold for species which it has not seen."""

from itertools import pairwise

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from gopredict.model.arrays import Array

# The curve is straight between these log-odds, so that the few likely pairs do not follow the many unlikely ones.
_KNOTS = (-np.inf, -5.0, -2.5, -1.0, np.inf)
UNCHANGED = [0.0, 0.0, 1.0, 1.0, 1.0, 1.0]


def _basis(margins: Array, sizes: Array) -> list[Array | float]:
    """What a calibration's numbers multiply: 1, the logarithm of the term's size, and each stretch of the curve."""
    stretches = (np.clip(margins, low, high) - min(max(0, low), high) for low, high in pairwise(_KNOTS))
    return [1.0, np.log1p(sizes), *stretches]


def calibrated(margins: Array, sizes: Array, numbers: list[float]) -> Array:
    return expit(sum(float(number) * part for number, part in zip(numbers, _basis(margins, sizes))))


def fit_calibration(margins: Array, sizes: Array, y: Array, offsets: Array, weights: Array) -> list[float]:
    """It rises with the margin, and is drawn towards no change where examples are few."""
    basis, signs = np.column_stack(np.broadcast_arrays(*_basis(margins, sizes))).astype(float), np.where(y, 1.0, -1.0)

    def loss(numbers: Array) -> tuple[float, Array]:
        signed, away = signs * (basis @ numbers + offsets), numbers - UNCHANGED
        return -weights @ log_expit(signed) + 2 * away @ away, (-weights * signs * expit(-signed)) @ basis + 4 * away

    bounds = [(None, None)] * 2 + [(0.1, None)] * (len(UNCHANGED) - 2)
    return minimize(loss, UNCHANGED, jac=True, bounds=bounds).x.tolist()
