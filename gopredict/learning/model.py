"""Fit the ranker of one aspect, and calibrate it on genes that it did not see."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.learning.features import Features
from gopredict.learning.forest import Forest
from gopredict.learning.lessons import Lesson
from gopredict.model.arrays import Array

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


def require_lightgbm() -> Any:
    """The module. It needs the system's OpenMP library, which pip does not install."""
    try:
        import lightgbm
    except OSError as error:
        raise UserError(
            f"the learned ranker needs LightGBM, which cannot load ({error}): install the package libgomp1 "
            "(Debian, Ubuntu), libgomp (Fedora, RHEL, conda) or libomp (Homebrew)"
        ) from None
    except ImportError as error:
        raise UserError(f"the learned ranker needs LightGBM ({error}): run `pip install lightgbm`") from None
    return lightgbm


@dataclass(frozen=True)
class Ranker:
    """With no forest, the linear score is calibrated as it is."""

    forest: Forest | None
    slope: float
    intercept: float

    @classmethod
    def fit(cls, lessons: list[Lesson], seed: int, executor: Executor) -> "Ranker":
        """Calibrated on the first lesson."""
        if not lessons:
            return cls(None, 1.0, 0.0)
        first = lessons[0]
        if sum(lesson.gained.sum() for lesson in lessons) < LEAST_GAINED_PAIRS:
            return cls(None, *_calibration(_log_odds(first.features[:, 0]), first))
        lightgbm = require_lightgbm()
        features, gained, chances, genes = (
            np.concatenate([getattr(lesson, part) for lesson in lessons])
            for part in ("features", "gained", "chances", "genes")
        )
        # Accuracy is a mean over terms, so those that gain many genes must not drown the rest.
        weights = np.concatenate(
            [np.maximum(np.bincount(one.terms, one.gained), 1)[one.terms] ** -0.5 for one in lessons]
        )
        start = np.log(gained.sum() / (1 + (1 / chances[~gained]).sum()))
        folds = np.random.default_rng(seed).integers(_FOLDS, size=genes.max() + 1)[genes]

        def boost(fold: int) -> Any:
            seen, options = folds != fold, _BOOSTING | {"seed": (seed * _FOLDS + fold) % 2**31}
            # The offset undoes the sampling of wrong pairs, so the trees learn the odds among all pairs.
            offsets, shares = start - np.log(chances[seen]), weights[seen] / weights.mean()
            examples = lightgbm.Dataset(features[seen], gained[seen], weight=shares, init_score=offsets, params=options)
            return lightgbm.train(options, examples, _TREES)

        boosters = list(executor.local.map(boost, range(_FOLDS), "learning", 2 * features.nbytes))
        unseen, own_folds = np.zeros(len(first.gained)), folds[: len(first.gained)]
        for fold in np.unique(own_folds):
            unseen[own_folds == fold] = boosters[fold].predict(first.features[own_folds == fold], raw_score=True)
        slope, intercept = _calibration(unseen + start, first)
        return cls(Forest.of(boosters), slope, intercept + slope * start)

    def probabilities(self, features: Features, block: slice) -> Array:
        margins = (
            self.forest.margins(features.stacked(block)) if self.forest else _log_odds(features.linear_scores(block))
        )
        return expit(margins * np.float32(self.slope) + np.float32(self.intercept))


def _log_odds(scores: Array) -> Array:
    return logit(np.clip(scores, 1e-12, 1 - 1e-6))


def _calibration(margins: Array, lesson: Lesson) -> tuple[float, float]:
    """Platt's slope and intercept, drawn towards 1 and 0 where examples are few."""
    signs, offsets = np.where(lesson.gained, 1.0, -1.0), -np.log(lesson.chances.astype(float))

    def loss(line: Array) -> tuple[float, Array]:
        signed = signs * (line[0] * margins + line[1] + offsets)
        errors, away = -signs * expit(-signed), line - (1, 0)
        return -log_expit(signed).sum() + away @ away / 2, np.array([errors @ margins, errors.sum()]) + away

    slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.05, None), (None, None)]).x
    return float(slope), float(intercept)
