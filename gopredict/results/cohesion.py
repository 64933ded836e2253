"""Whether a gene list holds together better than random lists of the same degrees."""

from dataclasses import dataclass

import numpy as np

from gopredict.model.arrays import Array, compact, mask_of
from gopredict.model.networks import Networks

RANDOM_LISTS = 999
_ALIKE = 50


@dataclass(frozen=True)
class Cohesion:
    """`weight` is that of the edges inside the list, and `expected` its mean over the random lists."""

    weight: float
    expected: float
    p_value: float

    def __str__(self) -> str:
        chance = f"p {'≤' if self.p_value <= 1 / (RANDOM_LISTS + 1) else '='} {self.p_value:.3f}"
        others = "random genes with as many links"
        if self.p_value > 0.05:
            return f"The list holds together no better than {others} do ({chance}), so take the hits with caution."
        times = (
            f"{self.weight / self.expected:.3g} times as" if self.weight < 999 * self.expected else "over 999 times as"
        )
        return f"The list holds together: its genes are linked {times} strongly as {others} are ({chance})."


def cohesion(networks: Networks, genes: Array, seed: int) -> Cohesion:
    """All networks count alike, since weights that were fitted to the list would favour it."""
    size, random = len(networks.genes), np.random.default_rng(seed)
    whole = compact(sum(networks.layer(at) for at in range(len(networks.names))))
    by_degree = np.lexsort((random.random(size), networks.neighbour_counts.sum(axis=0)))
    bins = np.array_split(by_degree, max(1, size // _ALIKE))
    wanted = [(own, count) for own in bins if (count := np.isin(own, genes).sum())]
    draws = [random.permuted(np.tile(own, (RANDOM_LISTS, 1)), axis=1)[:, :count] for own, count in wanted]
    lists, weights = np.vstack([genes, np.hstack(draws)]), []
    for own in lists:
        weights.append((whole[own] @ mask_of(own, size).astype(np.float32)).sum(dtype=float) / 2)
    weight, others = weights[0], np.array(weights[1:])
    return Cohesion(weight, float(others.mean()), float(1 + (others >= weight * (1 - 1e-6)).sum()) / len(weights))
