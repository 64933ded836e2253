"""Where the shipped ranker does not apply: hide annotations, and learn which pairs come back."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluation.splits import Split, divide, row_groups, wipe, years_before_latest
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array
from gopredict.model.evidence import ELECTRONIC, TRUTH_EVIDENCE
from gopredict.model.ranker import Ranker
from gopredict.model.truth import Truth
from gopredict.ranker.boosting import require_lightgbm
from gopredict.ranker.calibration import UNCHANGED
from gopredict.ranker.fitting import fit
from gopredict.ranker.side import Genome
from gopredict.ranker.training_sets import TrainingSet, training_sets
from gopredict.settings import YEARS_AHEAD

log = logging.getLogger(__name__)
# The first way that leaves something to learn is the one that probabilities are calibrated on.
_YEARS_BACK = (YEARS_AHEAD, 2, 6)
_MASKED, _WIPED = 0.2, 0.1
_MOST_TERMS = 4000
_LEAST_GENES_IN_A_CUT = 30


def self_trained(
    train: Annotations,
    genome_of: Callable[[Annotations], Genome],
    aspects: Sequence[str],
    seed: int,
    executor: Executor,
) -> Ranker:
    require_lightgbm()
    sets: list[TrainingSet] = []
    events: list[str] = []
    share = min(1, _MOST_TERMS / np.count_nonzero(train.term_sizes))
    if not train.has_history:
        log.info("the annotations have no usable dates, so they are only hidden at random")
    for number, (event, hide, dated) in enumerate(_ways_to_hide(train, seed)):
        with suppress(UserError):
            view, truth = hide()
            found = training_sets(genome_of(view), view, truth, share, [seed, number], executor, aspects)
            if found and (not dated or len(np.unique(found[0].genes[found[0].y])) >= _LEAST_GENES_IN_A_CUT):
                sets += [replace(one, calibrates=not events) for one in found]
                events.append(event)
    plain = dict.fromkeys(aspects, UNCHANGED)
    if not sets:
        log.warning("nothing can be held out, so the propagation score stays as it is, uncalibrated")
        return Ranker("in name only: there are too few annotations to calibrate on", None, plain)
    ranker = fit(sets, events[0], seed, executor)
    return replace(ranker, calibration=plain | ranker.calibration)


def _ways_to_hide(train: Annotations, seed: int) -> Iterator[tuple[str, Callable[[], Split], bool]]:
    random, dated = np.random.default_rng(seed), train.has_history
    # IEA rows are made afresh for each release, so their dates say nothing; they stay as evidence.
    hideable = train.passes_filter | ~train.with_evidence(ELECTRONIC)

    def hiding(rows: Array, cut: int = 0) -> Split:
        view, truth = divide(train, rows & hideable)
        view = replace(view, cut=cut or train.cut)
        return view, Truth(replace(truth.annotations, accepted=TRUTH_EVIDENCE)) if dated else truth

    for years in _YEARS_BACK if dated else ():
        late = (train.date > (cut := years_before_latest(train, years))) & (train.date <= train.latest_date)
        yield f"by experiment within {years} years", partial(hiding, late, cut), True
    # What one day added to a gene is usually what one paper found.
    for by in (train.term, train.date) if dated else (train.term,) * 3:
        groups = row_groups(train, by)
        masked = (random.random(groups.max() + 1) < _MASKED)[groups]
        yield "when a hidden fifth of the annotations is restored", partial(hiding, masked), False
    genes = random.permutation(np.flatnonzero(train.annotated))
    yield "when its wiped annotations are restored", partial(wipe, train, genes[: round(_WIPED * len(genes))]), False
