"""What the ranker knows about each gene-term pair, as genes x terms panels, gathered from the providers.

Only pairs that are not known are ever ranked, so a gene's own labels cannot give a pair's answer away.
"""

from collections.abc import Sequence

import numpy as np

from gopredict.compute.lanes import WIDTH
from gopredict.model.arrays import Array, column_dots
from gopredict.ranker.providers import PROVIDERS
from gopredict.ranker.side import Block, TrainingSide

BYTES_PER_GENE = 30_000


class Features:
    """All providers' features of one training side, by name."""

    def __init__(self, side: TrainingSide) -> None:
        self.side, self.providers = side, [provider(side) for provider in PROVIDERS]

    def of_block(self, terms: slice) -> dict[str, Array]:
        """Each is genes x WIDTH, or broadcasts to that."""
        block, found = Block(self.side, terms), {}
        unknown = 1 - block.known
        for feature in (feature for provider in self.providers for feature in provider.features(block)):
            found[feature.name] = feature.values
            if feature.scaled:
                values = feature.values * unknown
                found[f"{feature.name}, scaled"] = values / np.maximum(np.sqrt(column_dots(values, values)), 1e-12)
        return found

    def stacked(self, terms: slice, names: Sequence[str]) -> Array:
        """Features x genes x WIDTH. One that this genome lacks, such as the support in a ninth network, is 0."""
        found, shape = self.of_block(terms), (len(self.side.train.genes), WIDTH)
        return np.stack([np.broadcast_to(found.get(name, 0), shape) for name in names], dtype=np.float32)
