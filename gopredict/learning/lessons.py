"""Training examples: hide annotations, work the features out from the rest, and see which pairs come back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gopredict.bias.choose import choose_terms
from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.holdout.questions import Questions, ask
from gopredict.holdout.splits import Split, divide, row_groups, wipe, years_before_latest
from gopredict.learning.features import Context, Features
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, mask_of, positions
from gopredict.model.evidence import ELECTRONIC, TRUTH_EVIDENCE
from gopredict.model.truth import Truth
from gopredict.settings import LearningSettings, TermChoice

# The first cut that the dates allow is the one that probabilities are calibrated on.
_YEARS_BACK = (4, 2, 6)
_MASKED, _WIPED = 0.2, 0.1
_MOST_TERMS = 1500
_LEAST_GENES_IN_A_CUT = 30
# Wrong pairs are kept with a chance that grows with these features, so that the plausible ones are well covered.
_PLAUSIBLE = ("linear score, scaled", "support in 2 steps, scaled", "mean name, scaled", "IEA best leaf, scaled")
_LEAST_CHANCE, _MOST_WRONG_PAIRS = 0.01, 300_000
BYTES_PER_GENE = 30_000


@dataclass(frozen=True)
class Lesson:
    """Sampled pairs of the genes that gained a term. `chances` is each pair's chance of being kept if wrong."""

    event: str
    features: Array
    gained: Array
    chances: Array
    genes: Array
    terms: Array


def lessons(
    context: Context, train: Annotations, choice: TermChoice, settings: LearningSettings, executor: Executor
) -> list[Lesson]:
    """Date cuts come first. A split that leaves nothing on one side is passed over."""
    found = []
    for number, (event, hide, least_genes) in enumerate(_ways_to_hide(train, settings.seed)):
        questions = None
        with suppress(UserError):
            view, truth = hide()
            terms = choose_terms(view, choice)
            questions = ask(truth, view.ontology, mask_of(terms, len(view.ontology)), view)
        if questions and questions.true.nnz and len(questions.genes) >= least_genes:
            seed = [settings.seed, number]
            terms = np.sort(np.random.default_rng(seed).permutation(terms)[:_MOST_TERMS])
            work = partial(_sample, Features(context, view, terms, settings.iea), questions, seed)
            parts = executor.local.map(work, panel_slices(len(terms)), "examples", BYTES_PER_GENE * len(view.genes))
            found.append(Lesson(event, *map(np.concatenate, zip(*parts))))
    return found


def _ways_to_hide(train: Annotations, seed: int) -> Iterator[tuple[str, Callable[[], Split], int]]:
    random = np.random.default_rng(seed)
    # IEA rows are made afresh for each release, so their dates say nothing; they stay as evidence.
    hideable = train.counts | ~train.with_evidence(ELECTRONIC)
    dated = len(np.unique(np.minimum(train.date[train.counts], train.latest_label_date) // 10000)) > 3

    def hiding(rows: Array) -> Split:
        view, truth = divide(train, rows & hideable)
        return view, Truth(replace(truth.annotations, accepted=TRUTH_EVIDENCE)) if dated else truth

    for years in _YEARS_BACK if dated else ():
        late = (train.date > years_before_latest(train, years)) & (train.date <= train.latest_date)
        yield f"within {years} years, by experimental evidence", partial(hiding, late), _LEAST_GENES_IN_A_CUT
    # What one day added to a gene is usually what one paper found.
    for by in (train.term, train.date) if dated else (train.term,) * 3:
        groups = row_groups(train, by)
        masked = (random.random(groups.max() + 1) < _MASKED)[groups]
        yield "when a hidden fifth of the annotations is restored", partial(hiding, masked), 1
    genes = random.permutation(np.flatnonzero(train.annotated))
    yield "when its wiped annotations are restored", partial(wipe, train, genes[: round(_WIPED * len(genes))]), 1


def _sample(features: Features, questions: Questions, seed: list[int], block: slice) -> tuple[Array, ...]:
    terms, genes = features.terms[block], positions(questions.genes, features.bias.genes)
    named = dict(features.of_block(block))
    gained, known = (matrix[:, terms].toarray() > 0 for matrix in (questions.true, questions.known))
    prominence = np.max([named[name][genes, : len(terms)] ** 2 for name in _PLAUSIBLE if name in named], axis=0)
    chances = np.clip(0.02 * len(features.bias.genes) * prominence, _LEAST_CHANCE, 1)
    # About 5% of the pairs pass; where that is too many, all chances shrink alike.
    chances *= min(1, _MOST_WRONG_PAIRS / (0.05 * len(genes) * len(features.terms)))
    rows, columns = np.nonzero(
        ~known & (gained | (np.random.default_rng([*seed, block.start]).random(gained.shape) < chances))
    )
    shape = named["prior"].shape
    values = np.stack(
        [np.broadcast_to(panel, shape)[genes[rows], columns] for panel in named.values()], 1, dtype=np.float32
    )
    return values, gained[rows, columns], chances[rows, columns], genes[rows], terms[columns]
