"""A ranker's probabilities for a block of terms."""

import numpy as np
from scipy.special import logit

from gopredict.compute.lanes import WIDTH
from gopredict.model.arrays import Array
from gopredict.model.ranker import Models, Ranker
from gopredict.ranker.calibration import calibrated
from gopredict.ranker.features import Panels
from gopredict.ranker.forest import margins
from gopredict.ranker.perceptron import logged, outputs
from gopredict.ranker.providers.annotations import TERM_SIZE
from gopredict.ranker.providers.networks import LINEAR_SCORE

# The screen passes each term's best genes, and every pair with these log-odds, to the full models.
_SHARE_PASSED, _LEAST_PASSED, _LIKELY = 0.03, 300, -3.5
_PAIRS_AT_ONCE = 8192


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


def full_log_odds(models: Models, features: Array) -> Array:
    """From features x pairs: the mean of the trees' and the networks' log-odds."""
    count = features.shape[1]
    padded = np.pad(features, [(0, 0), (0, -count % WIDTH)]) if count % WIDTH else features
    trees = margins(models.forest, padded.reshape(len(features), -1, WIDTH)).ravel()[:count]
    inputs = logged(features.T, models.knees)
    networks = np.mean([outputs(network, inputs) for network in models.networks], axis=0)
    return (trees + networks) / 2 + np.float32(models.start)


def log_odds(scores: Array) -> Array:
    return logit(np.clip(scores, 1e-12, 1 - 1e-6))
