"""The solve stage."""

from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.compute.panels import panel_slices
from gopredict.evidence.joining import joined
from gopredict.model.arrays import Array
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite
from gopredict.model.scores import Effort
from gopredict.propagation.priors import targets
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.scoring import ScoreAssembler
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import SolveSettings

_NOTE = "a weighted mean of the label biases, from 0 (negative) to 1 (positive); it ranks genes and is no probability"


def solve(
    composite: Composite,
    bias: Bias,
    settings: SolveSettings | None = None,
    executor: Executor | None = None,
    top: int = 0,
) -> Any:
    """Propagate the labels over the composite network.

    Args:
        composite: From `combine`.
        bias: From `label_bias`.
        settings: Mu, the solver and its tolerance.
        executor: Threads and memory.
        top: If not 0, only so many new genes of each term are kept.

    Returns:
        `genes`, `terms` and `scores`, a float32 terms x genes array in memory. With `top`, it has `top_genes` and
        `top_scores` instead, which are terms x ranks.
    """
    found = solve_job(composite, bias, settings or SolveSettings(), top).run(executor)
    return found if top else found.collected()


def solve_job(composite: Composite, bias: Bias, settings: SolveSettings, top: int = 0) -> Job:
    networks, bias = joined(composite.networks, bias)
    return scoring_job(Propagator.of(composite, networks, bias.term_ids, settings), bias, top)


def scoring_job(propagator: Propagator, bias: Bias, top: int = 0, allowed: Array | None = None) -> Job:
    """The bias must be over the propagator's genes."""
    assembler = ScoreAssembler(bias, "propagation", _NOTE, propagator.settings, top)
    if propagator.settings.solver != "sbcg":
        return assembler.job(partial(propagate, propagator, bias), None, allowed)
    from gopredict.propagation.solvers.sbcg import MAX_COLUMNS

    parts = np.array_split(np.arange(len(bias.terms)), -(-len(bias.terms) // MAX_COLUMNS))
    return assembler.job(
        partial(_propagate_wide, propagator, bias), [slice(int(p[0]), int(p[-1]) + 1) for p in parts], allowed
    )


def propagate(propagator: Propagator, bias: Bias, block: slice) -> tuple[Array, Effort]:
    return propagator.solve(targets(TermPanel(bias, block)), block)


def _propagate_wide(propagator: Propagator, bias: Bias, block: slice) -> tuple[Array, Effort]:
    own = bias.for_terms(np.arange(block.start, block.stop))
    columns = np.hstack([targets(TermPanel(own, panel)) for panel in panel_slices(len(own.terms))])
    return propagator.solve(columns[:, : len(own.terms)])
