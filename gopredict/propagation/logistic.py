"""A logistic regression for each term on the rows of the composite network, as GenePlexus fits it."""

from functools import partial

import numpy as np
from scipy.special import expit

from gopredict.compute.job import Job
from gopredict.compute.panels import times_panel
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.model.arrays import Array, Sparse, column_dots, compact, ratio, scaled
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite
from gopredict.model.scores import Effort
from gopredict.propagation.negatives import negatives
from gopredict.propagation.scoring import ScoreAssembler
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import METHODS

# The inverse strength of the L2 penalty, on columns scaled to unit variance.
C = 1.0
_GRADIENT_SHARE = 1e-4
_MOST_STEPS = 2000


def logistic_job(composite: Composite, bias: Bias) -> Job:
    if composite.terms:
        raise UserError("the logistic regression needs one set of network weights for all terms")
    networks, bias = joined(composite.networks, bias)
    rows = networks.stack
    variances = rows.multiply(rows).mean(axis=0) - rows.mean(axis=0) ** 2
    rows = scaled(rows, columns=ratio(1, np.sqrt(variances)))
    assembler = ScoreAssembler(bias, "logistic", METHODS["logistic"].help)
    return assembler.job(partial(_score, rows, compact(rows.T), bias))


def _score(rows: Sparse, columns: Sparse, bias: Bias, block: slice) -> tuple[Array, Effort]:
    panel = TermPanel(bias, block)
    used = (negatives(panel) | (panel.indicator > 0)) & panel.indicator.any(axis=0)
    return expit(fit_margins(rows, columns, panel.indicator, used.astype(np.float32))), Effort()


def fit_margins(rows: Sparse, columns: Sparse, labels: Array, used: Array) -> Array:
    """Every gene's log odds, from nonlinear conjugate gradients. `used` marks each column's training genes."""
    positives, counts = labels.sum(axis=0), np.maximum(used.sum(axis=0), 1)
    # Centring on the training genes parts the unpenalised intercept from the weights, which speeds convergence.
    centres = times_panel(columns, used) / counts
    margins = np.zeros_like(labels) + np.log((positives + 0.5) / (counts - positives + 0.5))
    weights, direction, previous = np.zeros_like(labels), np.zeros_like(labels), np.zeros_like(labels)
    active, goal, gradient_norm_sq = positives > 0, None, np.zeros_like(positives)
    for _ in range(_MOST_STEPS):
        probabilities = expit(margins)
        errors, variances = used * (probabilities - labels), used * probabilities * (1 - probabilities)
        gradient = times_panel(columns, errors) - centres * errors.sum(axis=0) + weights / C
        before, gradient_norm_sq = gradient_norm_sq, column_dots(gradient, gradient)
        goal = _GRADIENT_SHARE**2 * gradient_norm_sq if goal is None else goal
        if not (active := active & (gradient_norm_sq > goal)).any():
            return margins
        beta = np.maximum(0, ratio(gradient_norm_sq - column_dots(gradient, previous), before)).astype(np.float32)
        direction, previous = beta * direction - gradient, gradient
        change = times_panel(rows, direction) - column_dots(centres, direction)
        # One Newton step along the direction and the intercept together.
        total, mixed = variances.sum(axis=0) + 1e-6, column_dots(variances, change)
        curvature = column_dots(variances * change, change) + column_dots(direction, direction) / C - mixed**2 / total
        alpha = ratio(mixed * errors.sum(axis=0) / total - column_dots(gradient, direction), curvature)
        step = alpha.astype(np.float32) * (change - mixed / total) - errors.sum(axis=0) / total
        # Far from the optimum the quadratic model overshoots.
        damping = active / np.maximum(1, np.abs(used * step).max(axis=0) / 2)
        weights += (damping * alpha).astype(np.float32) * direction
        margins += damping * step
    raise UserError(f"the logistic regression did not converge in {_MOST_STEPS} steps")
