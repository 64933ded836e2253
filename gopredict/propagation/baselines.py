"""Scores that need no solver. A method that cannot beat them has learned nothing from its extra work."""

from functools import partial

import numpy as np

from gopredict.compute.job import Job
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, times_panel
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.model.arrays import Array, Sparse, column_sizes, ratio, row_shares, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite
from gopredict.model.scores import Effort
from gopredict.propagation.priors import targets
from gopredict.propagation.scoring import ScoreAssembler, Scorer
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import METHODS


def baseline_job(name: str, composite: Composite, bias: Bias) -> Job:
    if composite.terms:
        raise UserError(f"the baseline {name} needs one set of network weights for all terms")
    networks, bias = joined(composite.networks, bias)
    network = networks.stack
    scorers: dict[str, Scorer] = {
        "prior": partial(_prior, bias),
        "count": partial(_same_for_all_terms, column_sizes(bias.members)),
        "degree": partial(_same_for_all_terms, row_sizes(network)),
        "voting": partial(_voting, row_shares(network), bias),
    }
    return ScoreAssembler(bias, name, METHODS[name].help).job(scorers[name])


def _prior(bias: Bias, block: slice) -> tuple[Array, Effort]:
    return targets(TermPanel(bias, block)), Effort()


def _same_for_all_terms(counts: Array, block: slice) -> tuple[Array, Effort]:
    return as_panel(np.broadcast_to(ratio(counts, counts.max())[:, None], (len(counts), WIDTH))), Effort()


def _voting(shares: Sparse, bias: Bias, block: slice) -> tuple[Array, Effort]:
    return times_panel(shares, TermPanel(bias, block).indicator), Effort()
