"""Whether a truth really comes after the annotations that were trained on."""

import logging
from collections.abc import Sequence

import numpy as np

from gopredict.errors import UserError
from gopredict.evaluation.ground_truth import rows_for
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import entry_rows, without
from gopredict.model.dates import in_years, spelled
from gopredict.model.ranker import Period
from gopredict.model.species import species_name
from gopredict.model.truth import Truth

log = logging.getLogger(__name__)
# Two providers' files of one release end a few days apart.
_SLACK_IN_YEARS = 1 / 12


def check_reference(reference_date: int, train: Annotations, truth: Truth, allowed: bool) -> None:
    """In a hold-out in time, other species' later rows give away what was found out since."""
    ends, truth_ends = max(train.latest_date, train.cut), truth.annotations.latest_date
    in_time = not truth.scored and not (ends and 0 < in_years(truth_ends) <= in_years(ends) + _SLACK_IN_YEARS)
    if allowed or not reference_date or not in_time:
        return
    if reference_date < 0 or not ends:
        undated = "training annotations have" if reference_date > 0 else "reference has"
        log.warning("the %s no dates: if the reference is the newer of the two, accuracy will be too high", undated)
    elif in_years(reference_date) > in_years(ends) + _SLACK_IN_YEARS:
        raise UserError(
            f"the reference has rows up to {spelled(reference_date)}, but the training annotations end on "
            f"{spelled(ends)}, so accuracy would be too high. Build it with `date={spelled(ends)}`, or say that this "
            "is meant with `later_reference=`"
        )


def history_overlap(history: Sequence[Period], train: Annotations | None, truth: Annotations) -> str:
    """A sentence, if a ranker learned from the species and the years that it is measured on."""
    taxon, start = truth.taxon or (train.taxon if train else 0), max(train.latest_date, train.cut) if train else 0
    dates = truth.date[truth.passes_filter]
    # A later release repeats the training file's rows. A split's truth holds only hidden ones, of any age.
    dates = dates[dates > start] if in_years(truth.latest_date) > in_years(start) + _SLACK_IN_YEARS else dates
    periods = [
        f"{spelled(one.start)} to {spelled(one.end)}"
        for one in history
        if one.taxon == taxon != 0
        and (((dates > one.start) & (dates <= one.end)).any() or (not truth.latest_date and start < one.end))
    ]
    if not periods:
        return ""
    return (
        f"the truth overlaps the history that the ranker learned from ({species_name(taxon)}, {', '.join(periods)}), "
        "so its accuracy here may be too high"
    )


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
