"""From training sets to a ranker: boosted trees, small neural networks, and their calibration."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.ranker import Models, Ranker
from gopredict.ranker.boosting import require_lightgbm
from gopredict.ranker.calibration import fit_calibration
from gopredict.ranker.features import ABSENT
from gopredict.ranker.forest import forest_of
from gopredict.ranker.perceptron import fit_perceptron, knees_of, logged
from gopredict.ranker.prediction import full_log_odds, log_odds
from gopredict.ranker.providers.annotations import TERM_SIZE
from gopredict.ranker.providers.networks import LINEAR_SCORE
from gopredict.ranker.training_sets import TrainingSet

log = logging.getLogger(__name__)
LEAST_GAINED_PAIRS = 2000
_FOLDS, _FEATURES_A_TREE = 3, 18
_TREES, _SCREEN_TREES, _SCREEN_FEATURES, _SCREEN_PAIRS = 360, 36, 24, 1_000_000
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.11,
    "num_leaves": 20,
    "min_data_in_leaf": 200,
    "lambda_l2": 100,
    # The offsets make the first Newton steps far too long.
    "max_delta_step": 1.5,
    "max_bin": 63,
    # With these, the number of threads changes no tree.
    "deterministic": True,
    "force_col_wise": True,
    "use_missing": False,
    "verbose": -1,
}
_SCREENING = {"learning_rate": 0.4, "num_leaves": 14, "feature_fraction": 0.6}


def fit(sets: Sequence[TrainingSet], event: str, seed: int, executor: Executor, plain: str = LINEAR_SCORE) -> Ranker:
    """With too few gained pairs there are no models, and the feature `plain` is calibrated as it is."""
    names = list(dict.fromkeys(name for one in sets for name in one.features))
    X = np.full((sum(len(one.y) for one in sets), len(names)), ABSENT, np.float32)
    for one, end in zip(sets, np.cumsum([len(one.y) for one in sets])):
        X[end - len(one.y) : end, positions(one.features, names)] = one.X
    y, sizes, offsets = (
        _joined(sets, "y"),
        X[:, names.index(TERM_SIZE)].copy(),
        -np.log(_joined(sets, "sampling_probability")),
    )
    if y.sum() < LEAST_GAINED_PAIRS:
        log.warning("%d held-out pairs are too few to learn from, so the %s is only calibrated", y.sum(), plain)
        models, unseen = None, log_odds(X[:, names.index(plain)])
    else:
        log.info("learning from %s pairs, of which %s were gained", f"{len(y):,}", f"{y.sum():,}")
        models, unseen = _models(sets, names, X, offsets, seed, executor)
    aspects, weights, calibration = _joined(sets, "aspect"), _joined(sets, "multiplicity"), {}
    calibrates = _joined(sets, "calibrates")
    for aspect in np.unique(aspects).tolist():
        rows = (aspects == aspect) & calibrates
        rows = rows if rows.any() else aspects == aspect
        own = weights[rows] / weights[rows & y].mean() if y[rows].any() else weights[rows]
        calibration[aspect] = fit_calibration(unseen[rows], sizes[rows], y[rows], offsets[rows], own)
    return Ranker(event, models, calibration)


def _joined(sets: Sequence[TrainingSet], field: str) -> Array:
    return np.concatenate([np.broadcast_to(getattr(one, field), len(one.y)) for one in sets])


def _models(
    sets: Sequence[TrainingSet], names: list[str], X: Array, offsets: Array, seed: int, executor: Executor
) -> tuple[Models, Array]:
    """With each pair's log-odds for the calibration: those of the models, but that the only network is one which has
    not seen the pair's species or, with few species, its gene. That network alone would make all scores too timid."""
    lightgbm, y, weights = require_lightgbm(), _joined(sets, "y"), _joined(sets, "weight")
    weights = (weights / weights.mean()).astype(np.float32)
    start = float(np.log(weights @ y / (1 + weights @ (~y * np.exp(offsets)))))
    # The offset undoes the sampling of wrong pairs, so the models learn the odds among all pairs.
    offsets = (offsets + start).astype(np.float32)

    def boost(values: Array, rows: slice, changes: dict[str, Any], trees: int) -> Any:
        options = _BOOSTING | changes | {"seed": seed % 2**31, "num_threads": executor.threads}
        examples = lightgbm.Dataset(values, y[rows], weight=weights[rows], init_score=offsets[rows], params=options)
        return lightgbm.train(options, examples, trees)

    booster = boost(X, slice(None), {"feature_fraction": min(1, _FEATURES_A_TREE / len(names))}, _TREES)
    best = np.sort(np.argsort(-booster.feature_importance("gain"), kind="stable")[:_SCREEN_FEATURES])
    sample = slice(None, None, 1 + len(y) // _SCREEN_PAIRS)
    screen = boost(X[sample][:, best], sample, _SCREENING, _SCREEN_TREES)
    knees, folds = knees_of(X), _folds(_joined(sets, "group"), _joined(sets, "genes"))
    inputs, labels = logged(X, knees), y.astype(np.float32)

    def network(fold: int) -> Any:
        return fit_perceptron(inputs, labels, offsets, weights, np.flatnonzero(folds != fold), [seed, fold])

    networks = list(executor.local.map(network, range(_FOLDS), "learning"))
    models = Models(forest_of(screen, pick(names, best)), forest_of(booster, names), knees, networks, start)
    return models, _held_out(models, X, folds, executor)


def _held_out(models: Models, X: Array, folds: Array, executor: Executor) -> Array:
    odds = np.zeros(len(X), np.float32)

    def fill(fold: int) -> None:
        for rows in np.array_split(np.flatnonzero(folds == fold), 1 + len(X) // 20_000):
            odds[rows] = full_log_odds(replace(models, networks=[models.networks[fold]]), X[rows].T)

    list(executor.local.map(fill, range(_FOLDS)))
    return odds


def _folds(groups: Array, genes: Array) -> Array:
    _, of_pair, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) < _FOLDS:
        return genes % _FOLDS
    folds, totals = np.zeros(len(sizes), int), np.zeros(_FOLDS)
    for group in np.argsort(-sizes, kind="stable"):
        folds[group] = totals.argmin()
        totals[folds[group]] += sizes[group]
    return folds[of_pair]
