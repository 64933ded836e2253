"""The ranker as a value: a model for each aspect, calibrated on genes that it did not see."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.model.arrays import Array
from gopredict.ranker.boosting import require_lightgbm
from gopredict.ranker.features import Features
from gopredict.ranker.forest import Forest
from gopredict.ranker.providers import LINEAR_SCORE
from gopredict.ranker.training_sets import TrainingSet

log = logging.getLogger(__name__)

LEAST_GAINED_PAIRS = 2000
_FOLDS, _TREES = 4, 200
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.1,
    "num_leaves": 16,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.25,
    "lambda_l2": 30,
    "max_bin": 63,
    # Each booster is one work unit, so the number of threads changes no tree.
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "use_missing": False,
    "verbose": -1,
}


@dataclass(frozen=True)
class Model:
    """One aspect's trees over the named `features`. With no forest, the linear score is calibrated as it is."""

    aspect: str
    event: str
    features: list[str]
    forest: Forest | None
    slope: float
    intercept: float

    @classmethod
    def fit(cls, aspect: str, sets: list[TrainingSet], seed: int, executor: Executor) -> "Model":
        """Calibrated on the first set."""
        if not sets:
            log.warning("%s: nothing can be held out, so the propagation score stays as it is, uncalibrated", aspect)
            return cls(aspect, "in name only: too few annotations to calibrate on", [LINEAR_SCORE], None, 1.0, 0.0)
        first, gained = sets[0], sum(one.y.sum() for one in sets)
        if not first.dated:
            log.info("%s: the annotations have no usable dates, so they were only hidden at random", aspect)
        if gained < LEAST_GAINED_PAIRS:
            log.warning(
                "%s: %d held-out pairs are too few to learn from, so the propagation score is only calibrated",
                aspect,
                gained,
            )
            linear = _log_odds(first.X[:, first.features.index(LINEAR_SCORE)])
            return cls(aspect, first.event, [LINEAR_SCORE], None, *_calibration(linear, first))
        log.info("%s: learned from %s held-out pairs in %d splits", aspect, f"{gained:,}", len(sets))
        return cls(aspect, first.event, first.features, *_boosted(sets, seed, executor))

    def probabilities(self, features: Features, block: slice) -> Array:
        values = features.stacked(block, self.features)
        margins = self.forest.margins(values) if self.forest else _log_odds(values[0])
        return expit(margins * np.float32(self.slope) + np.float32(self.intercept))


@dataclass(frozen=True)
class Ranker:
    """`iea` says that its features count electronic annotations."""

    models: list[Model]
    iea: bool

    def of_aspect(self, aspect: str) -> Model:
        for model in self.models:
            if model.aspect == aspect:
                return model
        raise UserError(f"the ranker has no model of {aspect}, only of {', '.join(one.aspect for one in self.models)}")


def _boosted(sets: list[TrainingSet], seed: int, executor: Executor) -> tuple[Forest, float, float]:
    lightgbm, first = require_lightgbm(), sets[0]
    parts = ("X", "y", "sampling_probability", "genes")
    X, y, probability, genes = (np.concatenate([getattr(one, part) for one in sets]) for part in parts)
    # Accuracy is a mean over terms, so those that gain many genes must not drown the rest.
    weights = np.concatenate([np.maximum(np.bincount(one.terms, one.y), 1)[one.terms] ** -0.5 for one in sets])
    start = np.log(y.sum() / (1 + (1 / probability[~y]).sum()))
    folds = np.random.default_rng(seed).integers(_FOLDS, size=genes.max() + 1)[genes]

    def boost(fold: int) -> Any:
        seen, options = folds != fold, _BOOSTING | {"seed": (seed * _FOLDS + fold) % 2**31}
        # The offset undoes the sampling of wrong pairs, so the trees learn the odds among all pairs.
        offsets, shares = start - np.log(probability[seen]), weights[seen] / weights.mean()
        examples = lightgbm.Dataset(X[seen], y[seen], weight=shares, init_score=offsets, params=options)
        return lightgbm.train(options, examples, _TREES)

    boosters = list(executor.local.map(boost, range(_FOLDS), "learning", 2 * X.nbytes))
    unseen, own_folds = np.zeros(len(first.y)), folds[: len(first.y)]
    for fold in np.unique(own_folds):
        unseen[own_folds == fold] = boosters[fold].predict(first.X[own_folds == fold], raw_score=True)
    slope, intercept = _calibration(unseen + start, first)
    return Forest.of(boosters), slope, intercept + slope * start


def _log_odds(scores: Array) -> Array:
    return logit(np.clip(scores, 1e-12, 1 - 1e-6))


def _calibration(margins: Array, examples: TrainingSet) -> tuple[float, float]:
    """Platt's slope and intercept, drawn towards 1 and 0 where examples are few."""
    signs, offsets = np.where(examples.y, 1.0, -1.0), -np.log(examples.sampling_probability.astype(float))

    def loss(line: Array) -> tuple[float, Array]:
        signed = signs * (line[0] * margins + line[1] + offsets)
        errors, away = -signs * expit(-signed), line - (1, 0)
        return -log_expit(signed).sum() + away @ away / 2, np.array([errors @ margins, errors.sum()]) + away

    slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.05, None), (None, None)]).x
    return float(slope), float(intercept)
