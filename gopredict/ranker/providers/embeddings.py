"""What a protein language model's vectors say. No feature depends on which model made them."""

from collections.abc import Iterator

import numpy as np

from gopredict.compute.panels import times_panel
from gopredict.model.arrays import Array, compact, positions, row_shares
from gopredict.model.networks import EMBEDDINGS
from gopredict.ranker.providers.provider import Feature, Provider, leading
from gopredict.ranker.side import Block, TrainingSide

_DIMENSIONS = 256
# As a share of the mean variance along a direction.
_RIDGE = 0.3


class Embeddings(Provider):
    """A vote of the nearest proteins, and a ridge regression that leaves the gene out."""

    kind = "embeddings"

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        networks = side.genome.networks
        return networks.vectors is not None and EMBEDDINGS in networks.names

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        networks = side.genome.networks
        assert networks.vectors
        places = positions(networks.genes, networks.vectors.genes)
        vectors = networks.vectors.vectors[places] * (places >= 0)[:, None]
        variances, directions = np.linalg.eigh((vectors.T @ vectors).astype(float))
        whitening = (directions / np.sqrt(variances + _RIDGE * variances.mean() + 1e-9))[:, -_DIMENSIONS:]
        self.whitened = vectors @ whitening.astype(np.float32)
        self.leverage = np.einsum("ij,ij->i", self.whitened, self.whitened)[:, None]
        self.nearest = compact(networks.layer(networks.names.index(EMBEDDINGS)).power(3))
        self.votes, self.embedded = row_shares(self.nearest), (places >= 0).astype(np.float32)[:, None]

    def features(self, block: Block) -> Iterator[Feature]:
        fitted = self.whitened @ (self.whitened.T @ block.known) / (1 - self.leverage)
        yield Feature("ridge regression", np.maximum(fitted, 0, out=fitted), scaled=True)
        yield Feature("nearest proteins' vote", times_panel(self.votes, block.known), scaled=True)
        yield Feature("embedded", self.embedded)

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        names = self.side.train.genes
        return [
            "".join(f"a language model puts its protein near {names[other]}, which has this term" for other in best)
            for best in leading(self.nearest, block.known, genes, columns)
        ]
