"""Probabilities for a genome's proteins from the reference alone."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array, Sparse, entry_rows, starts_of
from gopredict.model.ontology import Ontology
from gopredict.model.proteins import Alignments
from gopredict.model.ranker import Ranker
from gopredict.ranker.genome.donors import Aspect, Donors, View
from gopredict.ranker.genome.features import VOTE, Candidates, GenomeFeatures, Queries
from gopredict.ranker.genome.tally import consistent
from gopredict.ranker.prediction import SUREST, probabilities_of_pairs

log = logging.getLogger(__name__)
# Lower scores are not stored.
LEAST_SCORE = 0.005
_PROTEINS_AT_ONCE = 256
_LEAST_OF_A_GENOME = 20
# An embedding is a reason where the nearest proteins have the term this many times as often as all do.
_TELLING = 3


@dataclass(frozen=True)
class Transferred:
    """Parallel arrays, with an item for each pair. `homologue` and `nearest` are genes of the reference, and
    `witness` is some of the genome's own evidence; -1 is none."""

    genes: Array
    terms: Array
    scores: Array
    homologue: Array
    identity: Array
    nearest: Array
    witness: Array

    @classmethod
    def of(cls, genes: Array, terms: Array, scores: Array) -> "Transferred":
        homologue, nearest, witness = np.full((3, len(genes)), -1, np.int32)
        pairs = genes.astype(np.int32), terms.astype(np.int32), scores.astype(np.float32)
        return cls(*pairs, homologue, np.zeros(len(genes), np.float32), nearest, witness)

    @classmethod
    def joined(cls, parts: list["Transferred"]) -> "Transferred":
        """In the order of the genes and then of the terms. Of two scores for a pair, the first counts."""
        whole = cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))
        return whole.take(np.unique(whole.genes.astype(np.int64) << 32 | whole.terms, return_index=True)[1])

    def take(self, rows: Array) -> "Transferred":
        return Transferred(*(values[rows] for values in vars(self).values()))

    def matrix(self, shape: tuple[int, int]) -> Sparse:
        starts = starts_of(np.bincount(self.genes, minlength=shape[0])).astype(np.int32)
        return csr_array((self.scores, self.terms, starts), shape=shape)


def scored(candidates: Candidates, ranker: Ranker, aspect: str, ontology: Ontology) -> Sparse:
    pairs = candidates.pairs
    scores = consistent(pairs, probabilities_of_pairs(ranker, aspect, candidates.features, VOTE), ontology.ancestors)
    return csr_array((np.minimum(scores, SUREST), pairs.indices, pairs.indptr), shape=pairs.shape)


def transferred(donors: Donors, queries: Queries, taxa: Array, method: str, executor: Executor) -> Transferred:
    """`method` is learned, homology or naive. Proteins of several species are taken species by species."""
    kinds, of_protein, counts = np.unique(taxa, return_inverse=True, return_counts=True)
    groups = np.where((counts >= _LEAST_OF_A_GENOME) | np.isin(kinds, donors.taxa), kinds, 0)[of_protein]
    parts = []
    for taxon in np.unique(groups).tolist():
        genes = np.flatnonzero(groups == taxon).astype(np.int32)
        parts += [
            replace(part, genes=genes[part.genes])
            for part in _of_genome(donors, queries.take(genes), taxon, method, executor)
        ]
    return Transferred.joined(parts)


def _of_genome(donors: Donors, queries: Queries, taxon: int, method: str, executor: Executor) -> Iterator[Transferred]:
    hits, fitted, view = queries.hits, donors.reference.ranker, View.of(donors, queries.hits, taxon)
    if fitted and method == "learned":
        # A protein that is in the reference itself has been studied already. Otherwise it is as a stand-in.
        itself = (hits.similarity == 1) & (donors.species[hits.target] == view.own)
        yield from (_known(hits.take(itself), aspect) for aspect in donors.aspects)
        selves = np.full(len(queries.lengths), -1)
        selves[hits.query[itself]] = hits.target[itself]
        near = queries.near and queries.near.take(queries.near.target != selves[queries.near.query])
        queries = replace(queries, hits=hits.take(~itself), near=near)
        if itself.any():
            log.info("%s proteins are in the reference themselves, and keep its terms", f"{(selves >= 0).sum():,}")
    heads = fitted.heads if fitted and method == "learned" else []
    sides = [GenomeFeatures(donors, aspect, view, queries.hits, heads) for aspect in donors.aspects]
    units = [(side, start) for side in sides for start in range(0, len(queries.lengths), _PROTEINS_AT_ONCE)]
    yield from executor.local.map(partial(_of_block, queries, method), units, "ranking", 2**28)


def _known(hits: Alignments, aspect: Aspect) -> Transferred:
    labels = aspect.held[hits.target]
    own, ones = hits.take(entry_rows(labels)), np.ones(labels.nnz, np.float32)
    return replace(Transferred.of(own.query, labels.indices, SUREST * ones), homologue=own.target, identity=ones)


def _of_block(queries: Queries, method: str, unit: tuple[GenomeFeatures, int]) -> Transferred:
    side, start = unit
    found = side.of(queries.take(np.arange(start, min(start + _PROTEINS_AT_ONCE, len(queries.lengths)))))
    features, fitted = found.features, side.donors.reference.ranker
    if fitted and method == "learned":
        scores = scored(found, fitted.ranker, side.aspect.name, side.donors.ontology).data
    else:
        scores = features["vote by bits" if method == "homology" else "frequency"].astype(np.float32)
    telling = features.get("vote of nearest embeddings", 0) >= np.minimum(_TELLING * features["frequency"], 0.9)
    nearest = np.where(telling, found.nearest, -1).astype(np.int32)
    pairs = replace(Transferred.of(start + entry_rows(found.pairs), found.pairs.indices, scores), nearest=nearest)
    if method != "naive":
        pairs = replace(pairs, homologue=found.homologue.astype(np.int32), identity=found.identity.astype(np.float32))
    return pairs.take(scores >= LEAST_SCORE)
