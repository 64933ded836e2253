"""Networks over one list of genes, and their combination."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from gopredict.model.aliases import Aliases
from gopredict.model.arrays import Array, Sparse, pick
from gopredict.model.proteins import Alignments, GeneVectors, Homology
from gopredict.model.records import SourceReport
from gopredict.model.reference import Reference

PARALOGUES, EMBEDDINGS = "paralogues", "embeddings"


@dataclass(frozen=True)
class Cited:
    """`checksum` is the annotations' `cited`."""

    checksum: str
    top_k: int


@dataclass(frozen=True, eq=False)
class Networks:
    """Symmetric, normalised networks, stacked: network h is rows h*n to (h+1)*n of `stack`.

    `anchored` says that an annotation file gave the genes their names, and `restricted` that a gene list
    chose them, so that no later stage adds any. `homology` and `vectors` are the ranker's, and name their genes
    themselves. `cited` is set where networks come from an annotation file's With/From column. `weak_edges`
    counts, by network, those that were among neither gene's strongest.
    """

    genes: list[str]
    aliases: Aliases
    names: list[str]
    stack: Sparse
    anchored: bool = False
    restricted: bool = False
    sources: list[SourceReport] = field(default_factory=list)
    homology: Homology | None = None
    vectors: GeneVectors | None = None
    cited: Cited | None = None
    weak_edges: dict[str, int] = field(default_factory=dict)

    @property
    def reference(self) -> Reference | None:
        return self.homology.reference if self.homology else None

    def layer(self, position: int) -> Sparse:
        size = len(self.genes)
        indptr = self.stack.indptr[position * size : (position + 1) * size + 1]
        entries = slice(indptr[0], indptr[-1])
        parts = self.stack.data[entries], self.stack.indices[entries], indptr - indptr[0]
        return csr_array(parts, shape=(size, size))

    def without(self, name: str) -> Networks:
        if name not in self.names:
            return self
        kept = [position for position, own in enumerate(self.names) if own != name]
        left = replace(self, names=pick(self.names, kept), stack=vstack([self.layer(at) for at in kept], "csr"))
        if name == PARALOGUES and self.homology:
            return replace(left, homology=replace(self.homology, paralogues=Alignments.joined([])))
        return replace(left, vectors=None) if name == EMBEDDINGS else left

    @property
    def neighbour_counts(self) -> Array:
        """Networks x genes."""
        return np.diff(self.stack.indptr).reshape(len(self.names), len(self.genes))


@dataclass(frozen=True, eq=False)
class Composite:
    """What labels propagate over.

    With shared weights, `networks` holds their normalised sum, and `weights` has one row. With weights for
    each of `terms`, it holds the networks themselves, and `weights` has a row for each term.
    """

    networks: Networks
    method: str
    network_names: list[str]
    weights: Array
    terms: list[str] = field(default_factory=list)

    @property
    def weight_table(self) -> dict[str, object]:
        terms = {"term": [term for term in self.terms for _ in self.network_names]} if self.terms else {}
        return terms | {"network": self.network_names * len(self.weights), "weight": self.weights.ravel()}
