"""Whether a truth really comes after the annotations that were trained on."""

import logging

import numpy as np

from gopredict.errors import UserError
from gopredict.evaluation.ground_truth import rows_for
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import entry_rows, without
from gopredict.model.dates import in_years, spelled

log = logging.getLogger(__name__)
# Two providers' files of one release end a few days apart.
_SLACK_IN_YEARS = 1 / 12


def check_chronology(train: Annotations, truth: Annotations) -> None:
    """An older release is an error. Hidden rows are older too, but unlike a release they repeat no training row."""
    if not (train.latest_date and truth.latest_date):
        return
    known = rows_for(train.labels, train, truth.genes, truth.ontology)
    if 2 * without(truth.direct, known).nnz > truth.direct.nnz:
        return
    if in_years(truth.latest_date) + _SLACK_IN_YEARS < in_years(train.latest_date):
        raise UserError(
            f"the truth is older than the training annotations: it ends on {spelled(truth.latest_date)}, and they "
            f"end on {spelled(train.latest_date)}. Train on the earlier file, and give the later one as the truth"
        )
    early = truth.passes_filter & ~truth.negated & (truth.date > 0) & (truth.date < train.latest_date)
    gained = without(truth.matrix(early & ~truth.ontology.roots[truth.term]), known)
    if gained.nnz:
        log.info(
            "%s gained annotations, of %s genes, are dated before the training file ends (%s): "
            "they may have been known elsewhere by then",
            f"{gained.nnz:,}",
            f"{len(np.unique(entry_rows(gained))):,}",
            spelled(train.latest_date),
        )
