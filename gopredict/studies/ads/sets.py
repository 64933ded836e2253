"""Artificial predictions with a known share of noise, and the false-positive sets."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gopredict.compute.jit import inlined, kernel
from gopredict.compute.panels import as_panel, panel_slices, times_panel
from gopredict.errors import UserError, examples
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.predictions import scored_pairs
from gopredict.model.arrays import Array, Sparse, entry_rows, from_pairs, pick, positions_of, row_of, row_sizes
from gopredict.model.ontology import Ontology
from gopredict.settings import AdsSettings

FALSE_POSITIVE_SETS = ("naive", "small", "random")
# Failed draws in a row, for each row that is left, after which no valid swap is taken to remain.
_PATIENCE = 50


@dataclass(frozen=True)
class Rows:
    """One set: the truth's rows in their order, then each gene's negatives. `swapped` masks the former."""

    genes: Array
    terms: Array
    scores: Array
    swapped: Array


@dataclass(frozen=True)
class Diluter:
    """`related` has a bit for each gene and term, set where the term is no noise for the gene.

    `related_to_rows` has only the columns of the `row_terms`, which are all that a shifted row can have. It is small
    enough for the processor's cache, which halves the time of the swaps.
    """

    truth: Sparse
    shifts: Sparse
    related: Array
    row_terms: Array
    related_to_rows: Array
    pool: Array
    settings: AdsSettings

    @classmethod
    def of(cls, questions: GroundTruth, settings: AdsSettings) -> Diluter:
        truth, pool = questions.direct, np.flatnonzero(questions.scope)
        related = _related(truth, questions.ontology, settings.noise_threshold)
        free = np.bitwise_count(~related & np.packbits(questions.scope, bitorder="little")).sum(axis=1)
        if (short := np.flatnonzero(free < settings.negatives_per_gene)).size:
            raise UserError(
                f"{len(short):,} genes ({examples(pick(questions.genes, short))}) have fewer than "
                f"{settings.negatives_per_gene} terms that count as noise: the ontology is too small or too tight. "
                "Raise `noise_threshold=`, or lower `negatives_per_gene=`"
            )
        shifts = _near_ancestors(questions.ontology, np.unique(truth.indices), settings.parents)
        row_terms = np.union1d(truth.indices, shifts.indices)
        bits = related.take(row_terms >> 3, axis=1) >> (row_terms & 7).astype(np.uint8) & 1
        return cls(truth, shifts, related, row_terms, np.packbits(bits, axis=1, bitorder="little"), pool, settings)

    def generator(self, noise: float, repetition: int) -> np.random.Generator:
        """A set depends on the seed, the noise level and the repetition alone."""
        return np.random.default_rng([self.settings.seed, round(noise * 1e9), repetition])

    def shifted(self, random: np.random.Generator) -> Array:
        """The truth's terms, with a random number of them moved to a near ancestor."""
        terms = self.truth.indices.copy()
        moved = random.permutation(len(terms))[: random.integers(len(terms) + 1)]
        places = self.shifts.indptr[terms[moved]] + random.integers(row_sizes(self.shifts)[terms[moved]])
        terms[moved] = self.shifts.indices[places]
        return terms

    def rows(self, noise: float, repetition: int) -> Rows:
        settings, size, random = self.settings, self.truth.nnz, self.generator(noise, repetition)
        genes, terms = entry_rows(self.truth), positions_of(self.row_terms, self.truth.shape[1])[self.shifted(random)]
        swapped = _swap(genes, terms, self.related_to_rows, round(size * noise), random)
        negatives = _draw_negatives(self.related, self.pool, settings.negatives_per_gene, random)
        means = np.repeat([settings.score_mean, -settings.score_mean], [size, negatives.size])
        owners = np.repeat(np.arange(len(negatives), dtype=np.int32), settings.negatives_per_gene)
        return Rows(
            np.append(genes, owners),
            np.append(self.row_terms[terms], negatives),
            random.normal(means, settings.score_sd),
            swapped,
        )

    def false_positives(self, name: str, frequencies: Array) -> Rows:
        """The same number of terms for every gene, scored by their frequency among the annotated genes."""
        seen = self.pool[frequencies[self.pool] > 0]
        genes, count = self.truth.shape[0], min(len(seen), self.settings.false_positive_terms)
        random = np.random.default_rng([self.settings.seed, FALSE_POSITIVE_SETS.index(name)])
        if name == "random":
            terms = np.concatenate([random.choice(seen, count, replace=False) for _ in range(genes)])
        else:
            # Many terms are equally rare, and their ids must not choose among them.
            seen = random.permutation(seen)
            order = np.argsort(frequencies[seen] * (-1 if name == "naive" else 1), kind="stable")
            terms = np.tile(seen[order[:count]], genes)
        return Rows(np.repeat(np.arange(genes), count), terms, frequencies[terms], np.zeros(0, bool))

    def matrix(self, rows: Rows) -> Sparse:
        return scored_pairs(rows.genes, rows.terms, rows.scores, self.truth.shape)


def _related(truth: Sparse, ontology: Ontology, threshold: float) -> Array:
    """IsNoiseClass for all pairs: the Jaccard index of ancestor sets, against each of a gene's true terms."""
    ancestors, holders, terms = ontology.ancestors, truth.T.tocsr(), np.unique(truth.indices)
    sizes = row_sizes(ancestors).astype(float)
    related = np.zeros((truth.shape[0], -(-len(ontology) // 8)), np.uint8)
    for block in panel_slices(len(terms)):
        shared = times_panel(ancestors, as_panel(ancestors[terms[block]].toarray().T)).T.copy()
        for term, common in zip(terms[block], shared):
            jaccard = common / (sizes + sizes[term] - common)
            related[row_of(holders, term)] |= np.packbits(jaccard >= threshold, bitorder="little")
    return related


def _near_ancestors(ontology: Ontology, terms: Array, count: int) -> Sparse:
    """Each term's nearest ancestors but the roots, with all ties in distance. A term with none has itself."""
    pairs = []
    for term in terms.tolist():
        found: set[int] = set()
        level = {term}
        while level and len(found) < count:
            above = {int(parent) for child in level for parent in row_of(ontology.parents, child)}
            level = {parent for parent in above - found if not ontology.roots[parent]}
            found |= level
        pairs += [(term, ancestor) for ancestor in found or [term]]
    children, ancestors = zip(*pairs)
    return from_pairs(children, ancestors, ontology.parents.shape)


@inlined
def _is_noise(related: Array, gene: int, term: int) -> bool:
    return (related[np.uint32(gene), np.uint32(term) >> 3] >> (term & 7)) & 1 == 0


@kernel
def _swap(genes: Array, terms: Array, related: Array, wanted: int, random: Any) -> Array:
    swapped, left = np.zeros(len(genes), np.bool_), np.arange(len(genes))
    count, failures = len(genes), 0
    while len(genes) - count < wanted and count > 1 and failures < _PATIENCE * (count + 20):
        first, second = int(random.random() * count), int(random.random() * count)
        a, b = left[first], left[second]
        failures += 1
        # One branch that nearly always goes the same way lets the processor look up many draws at once.
        if (a != b) & _is_noise(related, genes[a], terms[b]) & _is_noise(related, genes[b], terms[a]):
            terms[a], terms[b] = terms[b], terms[a]
            swapped[a] = swapped[b] = True
            left[max(first, second)] = left[count - 1]
            left[min(first, second)] = left[count - 2]
            count, failures = count - 2, 0
    return swapped


@kernel
def _draw_negatives(related: Array, pool: Array, count: int, random: Any) -> Array:
    negatives = np.empty((len(related), count), np.int32)
    taken_by = np.full(related.shape[1] * 8, -1)
    for gene in range(len(related)):
        found = 0
        while found < count:
            term = pool[int(random.random() * len(pool))]
            if taken_by[term] != gene and _is_noise(related, gene, term):
                negatives[gene, found], taken_by[term] = term, gene
                found += 1
    return negatives
