"""The split stage. Each split gives training annotations that hold nothing of its truth."""

from dataclasses import replace

import numpy as np

from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick
from gopredict.model.evidence import TRUTH_EVIDENCE
from gopredict.model.truth import Truth
from gopredict.settings import SPLITS, SplitSettings, require_choice

Split = tuple[Annotations, Truth]


def split(annotations: Annotations, kind: str, settings: SplitSettings | None = None) -> list[Split]:
    """Hold annotations out.

    Args:
        annotations: All that is known.
        kind: `test`, `folds`, `synthetic` or `temporal`.
        settings: The shares, the date and the seed.

    Returns:
        One pair of training annotations and truth, or one for each fold.
    """
    require_choice(kind, SPLITS, "split")
    settings = settings or SplitSettings()
    if (kind == "temporal") != bool(settings.date):
        raise UserError("`setting=temporal` and `date=` go together")
    if kind == "temporal":
        return [cut_at_date(annotations, settings.date)]
    random = np.random.default_rng(settings.seed)
    genes = random.permutation(np.flatnonzero(annotations.annotated))
    if kind == "folds":
        return [wipe(annotations, fold) for fold in np.array_split(genes, settings.folds)]
    # Unannotated genes have nothing to lose, so taking the share of the annotated ones keeps both sides alike.
    held_out = genes[: round(settings.fraction * len(genes))]
    return [wipe(annotations, held_out) if kind == "test" else _synthetic(annotations, held_out, settings, random)]


def wipe(annotations: Annotations, genes: Array) -> Split:
    """Every row of the genes goes, IEA and NOT rows too."""
    train, truth = divide(annotations, np.isin(annotations.gene, genes))
    return train, replace(truth, scored=pick(annotations.genes, np.sort(genes)))


def cut_at_date(annotations: Annotations, date: int) -> Split:
    """Rows up to the date, and undated ones, train. Later experimental ones are the truth."""
    dates = annotations.date[annotations.passes_filter & (annotations.date > 0)]
    if not len(dates):
        raise UserError("the annotations have no dates, so they cannot be cut at one")
    if not dates.min() <= date < dates.max():
        raise UserError(
            f"a cut at {date} leaves one side empty: the annotations date from {dates.min()} to {dates.max()}"
        )
    train, truth = divide(annotations, annotations.date > date)
    # A row that stays may have gained a partner later.
    train = replace(train, cut=date, citations=train.citations.keeping(train.citations.date <= date))
    return train, Truth(replace(truth.annotations, accepted=TRUTH_EVIDENCE))


def years_before_latest(annotations: Annotations, years: int) -> int:
    return annotations.latest_label_date - 10000 * years


def _synthetic(
    annotations: Annotations, validation: Array, settings: SplitSettings, random: np.random.Generator
) -> Split:
    wiped, thinned = np.split(
        validation, np.cumsum([round(s * len(validation)) for s in (settings.wiped, settings.thinned)])
    )[:2]
    # All the rows of a gene and term go together, or another evidence code would keep the label.
    pair = row_groups(annotations, annotations.term)
    chosen = (random.random(pair.max() + 1) < settings.loss)[pair] & np.isin(annotations.gene, thinned)
    lost = np.isin(annotations.gene, wiped) | (chosen & annotations.passes_filter & ~annotations.negated)
    return divide(annotations, lost)


def row_groups(annotations: Annotations, by: Array) -> Array:
    """Numbers from 0, shared by the rows of one gene that agree in a column."""
    return np.unique(annotations.gene.astype(np.int64) << 32 | by, return_inverse=True)[1]


def divide(annotations: Annotations, hidden: Array) -> Split:
    train, truth = annotations.keeping(~hidden), annotations.keeping(hidden)
    if not (train.annotated.any() and truth.annotated.any()):
        side = "score" if train.annotated.any() else "train on"
        raise UserError(f"the split leaves nothing to {side}: {annotations.annotated.sum()} genes are annotated")
    return train, Truth(truth)
