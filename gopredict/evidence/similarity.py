"""Each kind of source, made ready to give its rows of neighbours block by block."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from gopredict.compute.jit import kernel
from gopredict.evidence.neighbours import Neighbours, edge_degrees, strongest_of_block, strongest_of_edges
from gopredict.model.arrays import Array, Sparse, column_sizes, compact, from_pairs, ratio
from gopredict.model.records import Records
from gopredict.settings import NetworkSettings

MOST_MISSING = 0.25
_BLOCK_ROWS, _BLOCK_EDGES = 256, 2**22


class Similarity(Protocol):
    """Works on the source's own genes; `genes` gives their places among all genes, in ascending order.

    The class method `of` takes the records, the number of all genes, the settings and each gene column's places.
    """

    @property
    def genes(self) -> Array: ...

    def blocks(self) -> list[slice]: ...

    def neighbours(self, source: int, rows: slice, top_k: int) -> Neighbours: ...


def _row_blocks(size: int, rows: int = 0) -> list[slice]:
    rows = rows or max(16, min(_BLOCK_ROWS, 2**24 // max(1, size)))
    return [slice(start, min(start + rows, size)) for start in range(0, size, rows)]


@dataclass(frozen=True)
class Edges:
    """A row that was dropped has the weight 0."""

    genes: Array
    a: Array
    b: Array
    weights: Array
    degrees: Array

    @classmethod
    def of(cls, records: Records, size: int, settings: NetworkSettings, a: Array, b: Array) -> Edges:
        weights = records.table["weight"].to_numpy() if "weight" in records.table else np.ones(len(a), np.float32)
        kept = np.ones(len(a), bool)
        for reason, rows in (
            ("a self-loop", a == b),
            ("a missing or infinite weight", ~np.isfinite(weights)),
            ("a weight that is not positive", weights <= 0),
        ):
            records.note(rows & kept, reason)
            kept &= ~rows
        # Normalisation undoes any common factor, and this one keeps extreme weights inside float32.
        shares = np.divide(weights, weights.max(initial=0, where=kept), out=np.zeros(len(a), np.float32), where=kept)
        np.maximum(shares, 1e-30, out=shares, where=kept)
        return cls(np.arange(size, dtype=np.int32), a, b, shares, edge_degrees(a, b, shares, size))

    def blocks(self) -> list[slice]:
        """Each block goes through all the edges, so there are few."""
        return _row_blocks(len(self.genes), -(-len(self.genes) // min(8, 1 + len(self.a) // _BLOCK_EDGES)))

    def neighbours(self, source: int, rows: slice, top_k: int) -> Neighbours:
        return strongest_of_edges(source, self.a, self.b, self.weights, self.degrees, rows, top_k)


@dataclass(frozen=True)
class Profiles:
    """Rows centred and of unit length, so that their products are correlations."""

    genes: Array
    rows: Array

    @classmethod
    def of(cls, records: Records, size: int, settings: NetworkSettings, places: Array) -> Profiles:
        values = records.table.drop(columns="gene").to_numpy(float, copy=True)
        values[np.isinf(values)] = np.nan
        values = values[:, ~np.isnan(values).all(axis=0)]
        genes, first, gene_of_row = np.unique(places, return_index=True, return_inverse=True)
        if len(genes) < len(places):
            records.options["remark"] = f"{len(places) - len(genes):,} repeated genes averaged"
        values = values[first] if len(genes) == len(places) else pd.DataFrame(values).groupby(places).mean().to_numpy()
        missing = np.isnan(values)
        sparse = missing.mean(axis=1) >= MOST_MISSING
        constant = ~sparse & (np.fmax.reduce(values, axis=1) == np.fmin.reduce(values, axis=1))
        records.note(sparse[gene_of_row], "a quarter or more of the values are missing")
        records.note(constant[gene_of_row], "a constant profile")
        genes, values = genes[~sparse & ~constant], values[~sparse & ~constant]
        if (records.options.get("correlation") or settings.correlation) == "spearman":
            values = pd.DataFrame(values).rank(axis=1).to_numpy()
        values = values / np.fmax.reduce(np.abs(values), axis=1, keepdims=True, initial=0)
        values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True), copy=False)
        values /= np.linalg.norm(values, axis=1, keepdims=True)
        return cls(genes, np.ascontiguousarray(values, np.float32))

    def blocks(self) -> list[slice]:
        return _row_blocks(len(self.genes))

    def neighbours(self, source: int, rows: slice, top_k: int) -> Neighbours:
        return strongest_of_block(source, self.rows[rows] @ self.rows.T, rows.start, top_k)


class Vectors(Profiles):
    """Embeddings, which come with unit length, so that their products are cosines."""

    @classmethod
    def of(cls, records: Records, size: int, settings: NetworkSettings, places: Array) -> Vectors:
        genes, first = np.unique(places, return_index=True)
        return cls(genes, np.ascontiguousarray(records.table.drop(columns="gene").to_numpy(np.float32)[first]))


@dataclass(frozen=True)
class Attributes:
    """Gene i's vector is `absent + has[i] * step`, so covariances follow from the sparse matrix `has`."""

    genes: Array
    has: Sparse
    holders: Sparse
    squared_steps: Array
    offsets: Array
    means: Array
    scales: Array

    @classmethod
    def of(cls, records: Records, size: int, settings: NetworkSettings, places: Array) -> Attributes:
        genes, rows = np.unique(places, return_inverse=True)
        order = {feature: position for position, feature in enumerate(records.distinct("feature"))}
        has = from_pairs(rows, records.each("feature", lambda f: order.get(f, 0), np.int32), (len(genes), len(order)))
        frequency = column_sizes(has) / len(genes)
        # A feature that every gene has is 0 for all of them.
        absent = np.log1p(-np.where(frequency < 1, frequency, 0))
        step = -np.log(frequency) - absent
        offsets = has @ (absent * step) + absent @ absent / 2
        means = (has @ step + absent.sum()) / np.sqrt(max(1, len(order)))
        variances = has @ step**2 + 2 * offsets - means**2
        scales = ratio(1, np.sqrt(np.where(variances > 1e-12, variances, 0)))
        return cls(genes, has, compact(has.T), step**2, offsets, means, scales)

    def blocks(self) -> list[slice]:
        return _row_blocks(len(self.genes))

    def neighbours(self, source: int, rows: slice, top_k: int) -> Neighbours:
        block = np.empty((rows.stop - rows.start, len(self.genes)), np.float32)
        sparse = self.has.indptr, self.has.indices, self.holders.indptr, self.holders.indices
        _correlate(*sparse, self.squared_steps, self.offsets, self.means, self.scales, rows.start, block)
        return strongest_of_block(source, block, rows.start, top_k)


@kernel
def _correlate(
    has_starts: Array,
    features: Array,
    holder_starts: Array,
    holders: Array,
    squared_steps: Array,
    offsets: Array,
    means: Array,
    scales: Array,
    first_row: int,
    block: Array,
) -> None:
    shared = np.zeros(len(means))
    for row in range(len(block)):
        gene, out = first_row + row, block[row]
        for at in range(has_starts[gene], has_starts[gene + 1]):
            for holder in range(holder_starts[features[at]], holder_starts[features[at] + 1]):
                shared[holders[holder]] += squared_steps[features[at]]
        offset, mean, scale = offsets[gene], means[gene], scales[gene]
        for other in range(len(means)):
            out[other] = (shared[other] + (offset + offsets[other]) - mean * means[other]) * (scale * scales[other])
            shared[other] = 0
