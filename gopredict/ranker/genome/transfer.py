"""Probabilities for a genome's proteins from the reference alone."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array, Sparse, entry_rows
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
# Storing and exporting the pairs takes this many times their own size.
_PEAK = 1.6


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
    def of(cls, genes: Array, terms: Array, scores: Array) -> Transferred:
        homologue, nearest, witness = np.full((3, len(genes)), -1, np.int32)
        pairs = genes.astype(np.int32), terms.astype(np.int32), scores.astype(np.float32)
        return cls(*pairs, homologue, np.zeros(len(genes), np.float32), nearest, witness)

    @classmethod
    def joined(cls, parts: list[Transferred]) -> Transferred:
        """In the order of the genes and then of the terms. Of two scores for a pair, the first counts."""
        whole = cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))
        return whole.take(np.unique(whole.genes.astype(np.int64) << 32 | whole.terms, return_index=True)[1])

    @classmethod
    def gathered(cls, parts: Iterable[Transferred], memory: int) -> Transferred:
        """One part after another, in buffers that grow in place: holding the parts too would double the memory."""
        kinds = [values.dtype for values in vars(cls.of(*np.zeros((3, 0)))).values()]
        buffers = [bytearray() for _ in kinds]
        for part in parts:
            for buffer, kind, values in zip(buffers, kinds, vars(part).values()):
                buffer += np.ascontiguousarray(values, kind).data
            remedy = "predict one aspect at a time (`aspects=`)"
            require_memory(_PEAK * sum(map(len, buffers)), memory, "holding the scores so far", remedy)
        return cls(*(np.frombuffer(buffer, kind) for buffer, kind in zip(buffers, kinds)))

    def take(self, rows: Array) -> Transferred:
        return Transferred(*(values[rows] for values in vars(self).values()))

    def matrix(self, shape: tuple[int, int]) -> Sparse:
        starts = self.genes.searchsorted(np.arange(shape[0] + 1, dtype=np.int32)).astype(np.int32)
        return csr_array((self.scores, self.terms, starts), shape=shape)


def scored(candidates: Candidates, ranker: Ranker, aspect: str, ontology: Ontology) -> Sparse:
    pairs = candidates.pairs
    scores = consistent(pairs, probabilities_of_pairs(ranker, aspect, candidates.features, VOTE), ontology.ancestors)
    return csr_array((np.minimum(scores, SUREST), pairs.indices, pairs.indptr), shape=pairs.shape)


def transferred(donors: Donors, queries: Queries, taxa: Array, method: str, executor: Executor) -> Transferred:
    """`method` is learned, homology or naive. Proteins of several species are taken species by species."""
    kinds, of_protein, counts = np.unique(taxa, return_inverse=True, return_counts=True)
    groups = np.where((counts >= _LEAST_OF_A_GENOME) | np.isin(kinds, donors.taxa), kinds, 0)[of_protein]

    def parts() -> Iterator[Transferred]:
        for taxon in np.unique(groups).tolist():
            genes = np.flatnonzero(groups == taxon).astype(np.int32)
            for part in _of_genome(donors, queries.take(genes), taxon, method, executor):
                yield replace(part, genes=genes[part.genes])

    found = Transferred.gathered(parts(), executor.memory)
    return found.take(np.argsort(found.genes, kind="stable")) if (np.diff(groups) < 0).any() else found


def _of_genome(donors: Donors, queries: Queries, taxon: int, method: str, executor: Executor) -> Iterator[Transferred]:
    hits, fitted, view = queries.hits, donors.reference.ranker, View.of(donors, queries.hits, taxon)
    own = hits.take(slice(0))
    if fitted and method == "learned":
        # A protein that is in the reference itself has been studied already. Otherwise it is as a stand-in.
        itself = (hits.similarity == 1) & (donors.species[hits.target] == view.own)
        own, selves = hits.take(itself), np.full(len(queries.lengths), -1)
        selves[own.query] = own.target
        near = queries.near and queries.near.take(queries.near.target != selves[queries.near.query])
        queries = replace(queries, hits=hits.take(~itself), near=near)
        if itself.any():
            log.info("%s proteins are in the reference themselves, and keep its terms", f"{(selves >= 0).sum():,}")
    heads = fitted.heads if fitted and method == "learned" else []
    sides = [GenomeFeatures(donors, aspect, view, queries.hits, heads) for aspect in donors.aspects]
    starts = range(0, len(queries.lengths), _PROTEINS_AT_ONCE)
    return executor.local.map(partial(_of_block, sides, queries, own, method), starts, "ranking", 2**28)


def _known(hits: Alignments, aspect: Aspect) -> Transferred:
    labels = aspect.held[hits.target]
    own, ones = hits.take(entry_rows(labels)), np.ones(labels.nnz, np.float32)
    return replace(Transferred.of(own.query, labels.indices, SUREST * ones), homologue=own.target, identity=ones)


def _of_block(sides: list[GenomeFeatures], queries: Queries, own: Alignments, method: str, start: int) -> Transferred:
    """`own` are the hits of proteins on themselves in the reference."""
    genes = np.arange(start, min(start + _PROTEINS_AT_ONCE, len(queries.lengths)))
    block, own = queries.take(genes), own.take((own.query >= start) & (own.query <= genes[-1]))
    known = [_known(own, side.aspect) for side in sides]
    return Transferred.joined([*known, *(_of_aspect(side, block, method, start) for side in sides)])


def _of_aspect(side: GenomeFeatures, queries: Queries, method: str, start: int) -> Transferred:
    found = side.of(queries)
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
