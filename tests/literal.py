"""The methods written out gene by gene and pair by pair, with none of the package's code. Biases are in [-1, 1]."""

from itertools import combinations, permutations
from math import exp

import numpy as np


class Labels:
    def __init__(self, world):
        self.world, self.genes, self.of = world, world.genes, world.labels()
        self.annotated = [gene for gene in self.genes if self.of[gene]]
        self.having = {term: {gene for gene in self.genes if term in self.of[gene]} for term in world.parents}

    def most_specific(self, terms):
        return [m for m in terms if not any(m in self.world.parents[child] for child in terms)]

    def conditional(self, c, m, s=0, g=0):
        n = len(self.having[m])
        return len(self.having[m] & self.having[c]) / (n + s * exp(g * n))

    def prior(self, gene, c, s=0, g=0):
        return np.mean([self.conditional(c, m, s, g) for m in self.most_specific(self.of[gene])])

    def denied(self, c):
        return {
            row[0] for row in self.world.old if row[3] == "NOT" and row[1] in self.world.ancestors(c)
        } - self.having[c]

    def negatives(self, c, rule):
        world, others = self.world, [gene for gene in self.annotated if gene not in self.having[c]]
        tests = {
            "prior": lambda gene: self.prior(gene, c) == 0,
            "prior-same-aspect": lambda gene: (
                self.prior(gene, c) == 0 and any(world.aspect[m] == world.aspect[c] for m in self.of[gene])
            ),
            "sibling": lambda gene: any(world.parents[m] & world.parents[c] for m in self.of[gene]),
            "annotated": lambda gene: True,
            "oracle": lambda gene: self.prior(gene, c) == 0,
            "none": lambda gene: False,
        }
        chosen = set(self.genes) - self.having[c] if rule == "all" else set(filter(tests[rule], others))
        later = world.labels([row for row in world.old + world.later if row[2] != "TAS"]) if rule == "oracle" else {}
        return {gene for gene in chosen | self.denied(c) if c not in later.get(gene, ())}

    def filled(self, c, y, negatives):
        """Negatives are -1 and positives 1. The genes left over get the mean of the annotated ones."""
        y = y | dict.fromkeys(negatives, -1) | dict.fromkeys(self.having[c], 1)
        mean = np.mean([y[gene] for gene in self.annotated if gene in y])
        return np.array([y.get(gene, mean) for gene in self.genes])

    def albias(self, c, negatives, s=0, g=0):
        return self.filled(c, {gene: 2 * self.prior(gene, c, s, g) - 1 for gene in self.annotated}, negatives)

    def hlbias(self, c, negatives, unlabel_unrelated=False):
        y = {}
        for gene in self.annotated:
            if above := self.most_specific(self.of[gene] & self.world.ancestors(c) - {c}):
                y[gene] = np.mean([2 * len(self.having[c]) / len(self.having[a]) - 1 for a in above])
            elif not unlabel_unrelated:
                y[gene] = -1
        return self.filled(c, y, negatives)

    def plain(self, c, negatives):
        p, q = len(self.having[c]), len(negatives)
        rest = (p - q) / (p + q) if q else -1
        return np.array([1 if gene in self.having[c] else -1 if gene in negatives else rest for gene in self.genes])

    def places(self, genes):
        return [self.genes.index(gene) for gene in genes]


def normalise(matrix):
    degrees = matrix.sum(axis=1)
    scale = np.where(degrees > 0, degrees, np.inf) ** -0.5
    return scale[:, None] * matrix * scale


def network(similarity, top_k):
    """Ties at the cut all stay."""
    weights = np.maximum(similarity, 0) * (1 - np.eye(len(similarity)))
    weights = weights * (weights >= np.sort(weights, axis=1)[:, [-min(top_k, len(weights))]])
    return normalise(np.maximum(weights, weights.T))


def system(matrix, mu=0.5):
    return np.eye(len(matrix)) + (1 - mu) / mu * (np.diag(matrix.sum(axis=1)) - matrix)


def scores(matrix, y, mu=0.5):
    return (np.linalg.solve(system(matrix, mu), y) + 1) / 2


def fit(omega, targets, ridge=0.0):
    """Least squares on an explicit design matrix, whose first column is the bias."""
    count = omega.shape[1] - 1
    kept = list(range(1, count + 1))
    while kept:
        design = omega[:, [0, *kept]]
        found = np.linalg.solve(design.T @ design + np.diag([0] + [ridge] * len(kept)), design.T @ targets)[1:]
        if (found >= 0).all() and found.any():
            return np.bincount(np.array(kept) - 1, found, count) / found.sum()
        kept = [column for column, weight in zip(kept, found) if weight > 0]
    return np.full(count, 1 / count)


def omega(layers, positives, negatives, ordered=False):
    p, q = len(positives), len(negatives)
    within = list((permutations if ordered else combinations)(positives, 2))
    across = [(a, b) for a in positives for b in negatives]
    across += [(b, a) for a, b in across] if ordered else []
    a, b = np.array(within + across).T
    targets = [(q / (p + q)) ** 2] * len(within) + [-p * q / (p + q) ** 2] * len(across)
    return np.column_stack([np.full(len(a), 1 / len(a)), *(layer[a, b] for layer in layers)]), np.array(targets)


def swsn(layers, sides):
    parts = [
        omega(layers, positives, negatives) for positives, negatives in sides if min(len(positives), len(negatives)) > 1
    ]
    return fit(*map(np.concatenate, zip(*parts)))


def per_term(layers, positives, negatives):
    if min(len(positives), len(negatives)) < 2:
        return np.full(len(layers), 1 / len(layers))
    design, targets = omega(layers, positives, negatives, ordered=True)
    return fit(design, 4 * targets, ridge=1.0)


def sw(layers, labels):
    """Every ordered pair of genes, once for each term. `labels` is terms x genes, of 0 and 1."""
    design = np.column_stack([np.ones(layers[0].size), *(layer.ravel() for layer in layers)])
    targets = [np.outer(row - row.mean(), row - row.mean()).ravel() for row in labels]
    return fit(np.tile(design, (len(labels), 1)), np.concatenate(targets))
