"""The combine stage."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import UserError, examples
from gopredict.evidence.joining import joined
from gopredict.evidence.normalisation import normalised
from gopredict.model.arrays import Array
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.propagation.pair_sums import Edges
from gopredict.propagation.weights import per_term_weights, sw_weights, swsn_weights
from gopredict.settings import WEIGHTINGS, require_choice

Weights = Mapping[str, float] | Mapping[str, Mapping[str, float]]


def combine(
    networks: Networks,
    bias: Bias,
    weighting: str | Weights = "swsn",
    executor: Executor | None = None,
    edges: Edges | None = None,
) -> Composite:
    """Weigh the networks and add them up.

    Args:
        networks: From `build_networks`.
        bias: From `label_bias`. Weights are fitted on its terms.
        weighting: `swsn`, `sw`, `per-term` or `equal`; or {network: weight}; or that for each term.
        executor: Threads and memory.
        edges: For a caller inside gopredict that combines the same networks many times.

    Returns:
        `network_names` and `weights`, which is 1 x networks, or terms x networks for per-term weights.
    """
    executor = executor or Executor()
    given, (networks, bias) = networks, joined(networks, bias)
    edges = edges if edges and networks is given else Edges.of(networks)
    count, networks = len(networks.names), replace(networks, homology=None, vectors=None)
    if not isinstance(weighting, str) and any(isinstance(given, Mapping) for given in weighting.values()):
        weights = np.concatenate([_given_weights(given, networks.names) for given in weighting.values()])
        return Composite(networks, "given", networks.names, weights, list(weighting))
    if not isinstance(weighting, str):
        return _shared(networks, edges, "given", _given_weights(weighting, networks.names))
    require_choice(weighting, WEIGHTINGS, "weighting")
    if weighting == "per-term":
        return Composite(networks, weighting, networks.names, per_term_weights(edges, bias, executor), bias.term_ids)
    if weighting == "equal":
        return _shared(networks, edges, weighting, np.full((1, count), 1 / count))
    fitted = swsn_weights(edges, bias, executor) if weighting == "swsn" else sw_weights(edges, networks, bias, executor)
    return _shared(networks, edges, weighting, fitted)


def _shared(networks: Networks, edges: Edges, method: str, weights: Array) -> Composite:
    summed = replace(networks, names=["composite"], stack=normalised(edges.weighted_sum(weights[0])))
    return Composite(summed, method, networks.names, weights)


def _given_weights(given: Any, names: list[str]) -> Array:
    if given.keys() != set(names):
        odd = sorted(given.keys() ^ set(names))
        raise UserError(
            f"the weights and the networks differ in {examples(odd)}: "
            f"give a weight, or 0, to each of {', '.join(names)}"
        )
    weights = np.array([[given[name] for name in names]], float)
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise UserError("network weights must be numbers of 0 or more, and not all 0")
    return weights / weights.sum()
