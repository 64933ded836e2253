"""The hold-outs that tuning scores its grid on. All lie inside the training annotations."""

import logging
from dataclasses import replace

from gopredict.errors import UserError
from gopredict.evaluation.chronology import check_chronology
from gopredict.evaluation.splits import Split, cut_at_date, split, years_before_latest
from gopredict.model.annotations import Annotations
from gopredict.model.evidence import EXPERIMENTAL, TRUTH_EVIDENCE
from gopredict.model.truth import Truth
from gopredict.settings import SplitSettings, TuningSettings

log = logging.getLogger(__name__)
_YEARS_BACK = 2
_LEAST_RECENT_ROWS = 200


def validation_splits(
    train: Annotations, settings: TuningSettings, splitting: SplitSettings, earlier: Annotations | None
) -> tuple[str, list[Split]]:
    """The kind of validation, and one split for each repeat."""
    kind = settings.setting
    if kind == "auto":
        kind = "earlier" if earlier else "temporal" if splitting.date or _has_history(train) else "synthetic"
    if (kind == "earlier") != (earlier is not None):
        raise UserError("`setting=earlier` and `earlier=` go together")
    if settings.repeats > 1 and (earlier or splitting.date):
        raise UserError("a given file or date makes one split, which cannot be repeated")
    if earlier:
        check_chronology(earlier, train)
        return kind, [(earlier, Truth(replace(train, accepted=TRUTH_EVIDENCE)))]
    repeats = range(settings.repeats)
    if kind == "temporal":
        dates = [splitting.date or years_before_latest(train, _YEARS_BACK + repeat) for repeat in repeats]
        log.info("validating on what was added after %s", " and ".join(map(str, dates)))
        return kind, [cut_at_date(train, date) for date in dates]
    log.info("validating on a %s split", kind)
    return kind, [split(train, kind, replace(splitting, seed=splitting.seed + repeat))[0] for repeat in repeats]


def _has_history(train: Annotations) -> bool:
    recent = train.passes_filter & (train.date > years_before_latest(train, _YEARS_BACK))
    gained = (recent & train.with_evidence(*EXPERIMENTAL)).sum()
    return bool(gained >= _LEAST_RECENT_ROWS and 2 * recent.sum() < train.passes_filter.sum())
