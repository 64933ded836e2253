"""A ranker's probabilities for a block of terms."""

import numpy as np
from scipy.special import logit

from gopredict.compute.lanes import WIDTH
from gopredict.model.arrays import Array
from gopredict.model.ranker import Forest, Models, Ranker
from gopredict.ranker.calibration import calibrated
from gopredict.ranker.features import ABSENT, Panels
from gopredict.ranker.forest import margins
from gopredict.ranker.perceptron import logged, mean_output
from gopredict.ranker.providers.annotations import TERM_SIZE
from gopredict.ranker.providers.networks import LINEAR_SCORE

# The screen passes each term's best genes, and every pair with these log-odds, to the full models.
_SHARE_PASSED, _LEAST_PASSED, _LIKELY = 0.03, 300, -3.5
# Of sparse candidates it passes more.
_POSSIBLE = -4.8
_PAIRS_AT_ONCE = 8192
# Only a known pair gets 1.
SUREST = np.float32(0.999)


def probabilities(ranker: Ranker, aspect: str, panels: Panels) -> Array:
    """Genes x WIDTH."""
    sizes, models = panels.columns[TERM_SIZE].values, ranker.models
    if models is None:
        return calibrated(log_odds(panels.columns[LINEAR_SCORE].values), sizes, ranker.curve(aspect))
    odds = margins(models.screen, panels.of_all_pairs(models.screen.names)) + np.float32(models.start)
    # What a pair has already, or lacks for certain, takes no place among the best.
    odds[panels.block.positives] = odds[:, len(panels.block.own) :] = -30
    passed = min(len(odds), max(_LEAST_PASSED, round(_SHARE_PASSED * len(odds))))
    cuts = np.partition(np.ascontiguousarray(odds.T), -passed, axis=1)[:, -passed]
    genes, terms = np.nonzero(odds > np.minimum(cuts, _LIKELY))
    for start in range(0, len(genes), _PAIRS_AT_ONCE):
        pairs = genes[start : start + _PAIRS_AT_ONCE], terms[start : start + _PAIRS_AT_ONCE]
        odds[pairs] = full_log_odds(models, panels.of_pairs(models.forest.names, *pairs))
    return calibrated(odds, sizes, ranker.curve(aspect))


def probabilities_of_pairs(ranker: Ranker, aspect: str, features: dict[str, Array], plain: str) -> Array:
    """The same from each feature's values for some pairs. `plain` is the feature that stands in for missing models."""
    sizes, models = features[TERM_SIZE].astype(np.float32), ranker.models
    if models is None:
        return calibrated(log_odds(features[plain]), sizes, ranker.curve(aspect))

    def stack(names: list[str], pairs: Array | slice) -> Array:
        absent = np.full(len(sizes[pairs]), ABSENT, np.float32)
        return np.array([features[name][pairs] if name in features else absent for name in names], np.float32)

    odds = _margins_of_pairs(models.screen, stack(models.screen.names, slice(None))) + np.float32(models.start)
    likely = np.flatnonzero(odds > _POSSIBLE)
    for start in range(0, len(likely), _PAIRS_AT_ONCE):
        pairs = likely[start : start + _PAIRS_AT_ONCE]
        odds[pairs] = full_log_odds(models, stack(models.forest.names, pairs))
    return calibrated(odds, sizes, ranker.curve(aspect))


def _margins_of_pairs(forest: Forest, features: Array) -> Array:
    count = features.shape[1]
    padded = np.pad(features, [(0, 0), (0, -count % WIDTH)]) if count % WIDTH else features
    return margins(forest, padded.reshape(len(features), -1, WIDTH)).ravel()[:count]


def full_log_odds(models: Models, features: Array) -> Array:
    """From features x pairs: the mean of the trees' and the networks' log-odds."""
    trees = _margins_of_pairs(models.forest, features)
    networks = mean_output(models.networks, logged(features.T, models.knees).T)
    return (trees + networks) / 2 + np.float32(models.start)


def log_odds(scores: Array) -> Array:
    return logit(np.clip(scores, 1e-12, 1 - 1e-6))
