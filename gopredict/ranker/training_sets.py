"""Training examples: hide annotations, work the features out from the rest, and see which pairs come back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.evaluation.ground_truth import GroundTruth, ground_truth
from gopredict.evaluation.splits import Split, divide, row_groups, wipe, years_before_latest
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, mask_of, positions
from gopredict.model.evidence import ELECTRONIC, TRUTH_EVIDENCE
from gopredict.model.truth import Truth
from gopredict.propagation.label_bias import choose_terms
from gopredict.ranker.features import BYTES_PER_GENE, Features
from gopredict.ranker.side import Context, TrainingSide
from gopredict.settings import TermChoice

# The first cut that the dates allow is the one that probabilities are calibrated on.
_YEARS_BACK = (4, 2, 6)
_MASKED, _WIPED = 0.2, 0.1
_MOST_TERMS = 1500
_LEAST_GENES_IN_A_CUT = 30
# Wrong pairs are kept with a probability that grows with these features, so that the plausible ones are well covered.
_PLAUSIBLE = ("linear score, scaled", "support in 2 steps, scaled", "mean name, scaled", "IEA best leaf, scaled")
_LEAST_PROBABILITY, _MOST_WRONG_PAIRS = 0.01, 300_000


@dataclass(frozen=True)
class TrainingSet:
    """Sampled pairs of the genes that gained a term. `X` is pairs x `features`, and `y` marks the pairs gained.

    `event` says in words what a gain is, and `dated` that it is one in time. A wrong pair was kept with its
    `sampling_probability`.
    """

    event: str
    dated: bool
    features: list[str]
    X: Array
    y: Array
    sampling_probability: Array
    genes: Array
    terms: Array


def training_sets(
    context: Context, train: Annotations, choice: TermChoice, seed: int, executor: Executor
) -> list[TrainingSet]:
    """Date cuts come first. A split that leaves nothing on one side is passed over."""
    found = []
    for number, (event, hide, dated) in enumerate(_ways_to_hide(train, seed)):
        questions = None
        with suppress(UserError):
            view, truth = hide()
            terms = choose_terms(view, choice)
            questions = ground_truth(truth, view.ontology, mask_of(terms, len(view.ontology)), view)
        if questions and questions.true.nnz and (len(questions.genes) >= _LEAST_GENES_IN_A_CUT or not dated):
            terms = np.sort(np.random.default_rng([seed, number]).permutation(terms)[:_MOST_TERMS])
            features = Features(TrainingSide(context, view, terms, view.latest_label_date))
            work = partial(_sample, features, questions, positions(questions.genes, view.genes), [seed, number])
            names, *parts = zip(
                *executor.local.map(work, panel_slices(len(terms)), "examples", BYTES_PER_GENE * len(view.genes))
            )
            found.append(TrainingSet(event, dated, names[0], *map(np.concatenate, parts)))
    return found


def _ways_to_hide(train: Annotations, seed: int) -> Iterator[tuple[str, Callable[[], Split], bool]]:
    random = np.random.default_rng(seed)
    # IEA rows are made afresh for each release, so their dates say nothing; they stay as evidence.
    hideable = train.passes_filter | ~train.with_evidence(ELECTRONIC)
    dated = len(np.unique(np.minimum(train.date[train.passes_filter], train.latest_label_date) // 10000)) > 3

    def hiding(rows: Array) -> Split:
        view, truth = divide(train, rows & hideable)
        return view, Truth(replace(truth.annotations, accepted=TRUTH_EVIDENCE)) if dated else truth

    for years in _YEARS_BACK if dated else ():
        late = (train.date > years_before_latest(train, years)) & (train.date <= train.latest_date)
        yield f"within {years} years, by experimental evidence", partial(hiding, late), True
    # What one day added to a gene is usually what one paper found.
    for by in (train.term, train.date) if dated else (train.term,) * 3:
        groups = row_groups(train, by)
        masked = (random.random(groups.max() + 1) < _MASKED)[groups]
        yield "when a hidden fifth of the annotations is restored", partial(hiding, masked), False
    genes = random.permutation(np.flatnonzero(train.annotated))
    yield "when its wiped annotations are restored", partial(wipe, train, genes[: round(_WIPED * len(genes))]), False


def _sample(features: Features, questions: GroundTruth, genes: Array, seed: list[int], block: slice) -> tuple[Any, ...]:
    terms, named, size = features.side.terms[block], features.of_block(block), len(features.side.train.genes)
    y, known = (matrix[:, terms].toarray() > 0 for matrix in (questions.true, questions.known))
    prominence = np.max([named[name][genes, : len(terms)] ** 2 for name in _PLAUSIBLE if name in named], axis=0)
    probability = np.clip(0.02 * size * prominence, _LEAST_PROBABILITY, 1)
    # About 5% of the pairs pass; where that is too many, all probabilities shrink alike.
    probability *= min(1, _MOST_WRONG_PAIRS / (0.05 * len(genes) * len(features.side.terms)))
    rows, columns = np.nonzero(
        ~known & (y | (np.random.default_rng([*seed, block.start]).random(y.shape) < probability))
    )
    values = [np.broadcast_to(panel, (size, WIDTH))[genes[rows], columns] for panel in named.values()]
    X = np.stack(values, 1, dtype=np.float32)
    return list(named), X, y[rows, columns], probability[rows, columns], genes[rows], terms[columns]
