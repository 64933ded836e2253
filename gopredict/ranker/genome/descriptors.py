"""Vectors of proteins, and ridge regressions of the common terms on them."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve
from scipy.ndimage import uniform_filter1d

from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array, column_sizes, mask_of, ratio, starts_of
from gopredict.model.ranker import Heads, Layer, Regression
from gopredict.ranker.genome.donors import Aspect, Donors

_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_CODES = np.array([_ACIDS.find(chr(code)) % 21 for code in range(128)], np.int8)
# Kyte and Doolittle's, in the order of _ACIDS.
_HYDROPATHY = (1.8, 2.5, -3.5, -3.5, 2.8, -0.4, -3.2, 4.5, -3.9, 3.8, 1.9, -3.5, -1.6, -3.5, -4.5, -0.8, -0.7, 4.2, -0.9, -1.3)  # fmt: skip # noqa: E501
_START, _END = 30, 12
_LEAST_DONORS, _MOST_TERMS, _RIDGE = 20, 1500, 0.005
_AT_ONCE = 4096


def composition(sequences: Sequence[str]) -> Array:
    """What signals and membranes leave in a sequence: the amino acids of the whole and of its ends, and the strongest
    hydrophobic, basic and acidic stretches."""
    pieces = (_composition(sequences[start : start + _AT_ONCE]) for start in range(0, len(sequences), _AT_ONCE))
    return np.concatenate(list(pieces), dtype=np.float32)


def _composition(sequences: Sequence[str]) -> Array:
    sequences = [letters or "X" for letters in sequences]
    lengths, columns = np.fromiter(map(len, sequences), int), []
    for part in (slice(None), slice(_START), slice(-_END, None)):
        codes, sizes = _coded([letters[part] for letters in sequences])
        counts = np.bincount(np.repeat(21 * np.arange(len(sizes)), sizes) + codes, minlength=21 * len(sizes))
        columns.append(np.sqrt(counts.reshape(-1, 21)[:, :20] / sizes[:, None]))
    # Padding keeps a window within one protein.
    codes, sizes = _coded(["X" * 10 + letters + "X" * 10 for letters in sequences])
    starts = starts_of(sizes)[:-1]
    hydropathy = np.array([*_HYDROPATHY, 0], np.float32)[codes]
    charge = np.array([(acid in "KR") - (acid in "DE") for acid in _ACIDS + "X"], np.float32)[codes]
    helices, cores = uniform_filter1d(hydropathy, 19, mode="constant"), uniform_filter1d(hydropathy, 9, mode="constant")
    charges = uniform_filter1d(charge, 9, mode="constant")
    places = starts[:, None] + 10 + np.minimum(np.arange(_START), lengths[:, None])
    columns += [np.maximum.reduceat(own, starts) for own in (helices, charges, -charges)]
    columns += [np.log1p(np.add.reduceat(helices > 1.6, starts, dtype=int)), cores[places].max(axis=1)]
    columns += [charge[places].sum(axis=1), np.log(lengths)]
    # The few last columns say the most, so they count three times.
    return np.column_stack([*columns[:3], *columns[3:] * 3])


def _coded(sequences: list[str]) -> tuple[Array, Array]:
    return _CODES[np.frombuffer("".join(sequences).encode(), np.uint8)], np.fromiter(map(len, sequences), int)


def inverse_spreads(vectors: Array) -> Array:
    """For each column; 0 where it varies no more than rounding does."""
    spreads = vectors.std(axis=0, dtype=float)
    return ratio(spreads > 1e-5 * np.abs(vectors).max(axis=0), spreads).astype(np.float32)


def random_layer(vectors: Array, width: int, seed: int) -> Layer:
    """It standardises the vectors, and projects them at random."""
    random, scales = np.random.default_rng(seed), inverse_spreads(vectors)
    weights = random.normal(size=(vectors.shape[1], width)) * scales[:, None] / np.sqrt(vectors.shape[1])
    weights[:, 0], biases = 0, np.append(1, random.normal(0, 0.3, width - 1))
    return Layer(weights.astype(np.float32), (biases - vectors.mean(axis=0) @ weights).astype(np.float32))


def expanded(vectors: Array, layer: Layer) -> Array:
    """The first column is 1, for the intercept."""
    sums = vectors @ layer.weights
    sums += layer.biases
    return np.maximum(sums, 0, out=sums)


def penalty(width: int, donors: int) -> float:
    return _RIDGE * width * max(donors, 1) ** 0.5


class Ridge:
    """One aspect's normal equations, from which any donors can be taken away."""

    def __init__(self, vectors: Array, layer: Layer, aspect: Aspect, rows: Array) -> None:
        sizes = column_sizes(aspect.held[rows & aspect.speaks])
        common = np.argsort(-sizes, kind="stable")[:_MOST_TERMS]
        self.terms = np.sort(common[sizes[common] >= _LEAST_DONORS])
        self.vectors, self.layer, self.labels = vectors, layer, aspect.held[:, self.terms]
        self.name, self.rows = aspect.name, rows & aspect.speaks
        self.whole = self._products(self.rows)

    def _products(self, mask: Array) -> Array:
        rows, width = np.flatnonzero(mask), len(self.layer.biases)
        found = np.zeros((width, width + len(self.terms)))
        for start in range(0, len(rows), _AT_ONCE):
            inputs = expanded(self.vectors[own := rows[start : start + _AT_ONCE]], self.layer)
            found[:, :width] += inputs.T @ inputs
            found[:, width:] += (self.labels[own].T @ inputs).T
        return found

    def fitted(self, visible: Array, ids: list[str]) -> Regression:
        kept, hidden, width = self.rows & visible, self.rows & ~visible, len(self.layer.biases)
        products = self._products(kept) if kept.sum() < hidden.sum() else self.whole - self._products(hidden)
        gram = products[:, :width] + np.diag(np.append(1e-6, np.full(width - 1, penalty(width, int(kept.sum())))))
        weights = solve(gram, products[:, width:], assume_a="pos", check_finite=False)
        return Regression(self.name, [ids[term] for term in self.terms], weights.astype(np.float32))


class Regressions:
    """For all aspects, on one kind of vector. Until `on_all`, the `stand_ins` play no part."""

    def __init__(
        self, donors: Donors, vectors: Array, width: int, stand_ins: Array, seed: int, executor: Executor
    ) -> None:
        described = np.any(vectors, axis=1)
        self.donors, self.executor, self.layer = donors, executor.local, random_layer(vectors[described], width, seed)
        self.stand_ins = mask_of(stand_ins, len(described))
        self.ridges = list(self.executor.map(lambda own: Ridge(vectors, self.layer, own, described), donors.aspects))
        self._made: dict[bytes, Heads] = {}

    def without(self, hidden: Array) -> Heads:
        if (key := hidden.tobytes()) not in self._made:
            self._made[key] = self._on(~hidden & ~self.stand_ins)
        return self._made[key]

    def on_all(self) -> Heads:
        return self._on(np.ones(len(self.stand_ins), bool))

    def _on(self, visible: Array) -> Heads:
        ids = self.donors.ontology.ids
        return Heads(self.layer, list(self.executor.map(lambda ridge: ridge.fitted(visible, ids), self.ridges)))
