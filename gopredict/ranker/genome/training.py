"""The ranker of new genomes learns inside the reference: some of its proteins stand in for a genome's, and see all
the others, only other species, or only distant ones."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import vstack

from gopredict.compute.executor import Executor
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.information import Information
from gopredict.evidence.search.search import aligned, chosen_engine, hmmer_minutes
from gopredict.model.arrays import Array, compact, entry_rows, mask_of, pick, places_in
from gopredict.model.proteins import Alignments
from gopredict.model.ranker import Cutoff, GenomeRanker, Heads, Ranker
from gopredict.model.reference import Reference
from gopredict.ranker.calibration import UNCHANGED
from gopredict.ranker.fitting import fit
from gopredict.ranker.genome.descriptors import Regressions, composition
from gopredict.ranker.genome.donors import Aspect, Donors, View
from gopredict.ranker.genome.features import VOTE, GenomeFeatures, Queries
from gopredict.ranker.genome.nearest import Nearest
from gopredict.ranker.genome.transfer import scored
from gopredict.ranker.training_sets import TrainingSet
from gopredict.settings import SEED, SearchSettings

log = logging.getLogger(__name__)
EVENT = "when the protein is studied in that aspect"
_STAND_INS, _MOST_SPECIES, _LEAST_OF_A_SPECIES = 6000, 12, 100
_PAIRS, _VALIDATED, _PROTEINS_AT_ONCE = 1_500_000, 0.12, 256
_COMPOSITION_WIDTH, _EMBEDDING_WIDTH = 384, 1536
# A view must leave this share of the donors.
_LEAST_VISIBLE = 0.04
_LEAST_VALIDATED, _MOST_MINUTES = 20, 10


@dataclass(frozen=True)
class _Trial:
    """Stand-ins of one species, which are the reference's `genes`, with one view of the rest."""

    group: int
    genes: Array
    queries: Queries
    view: View
    heads: list[Heads]
    share: float
    validates: bool


def fit_genome_ranker(
    reference: Reference,
    settings: SearchSettings | None = None,
    seed: int = SEED,
    executor: Executor | None = None,
    patient: bool = True,
) -> Reference:
    """The reference with a `ranker` for new genomes, which `run_genome` would otherwise fit each time.

    Args:
        reference: From `build_reference`.
        settings: The engine, which searches up to 6,000 of its proteins against the rest.
        seed: Of the sampling and the learning.
        executor: Threads and memory.
        patient: If not, and the search would take HMMER over ten minutes, the reference comes back as it is.
    """
    executor, ontology = executor or Executor(), reference.annotations.ontology
    genes, targets = stand_ins(reference, seed), np.flatnonzero(reference.has_sequence)
    own, others = pick(reference.sequences, genes), pick(reference.sequences, targets)
    settings, cells = settings or SearchSettings(), sum(map(len, own)) * sum(map(len, others))
    if not patient and hmmer_minutes(settings, cells, executor) > _MOST_MINUTES:
        log.info("without DIAMOND, fitting the ranker of new genomes takes long, so it is left to their runs")
        return reference
    log.info("fitting the ranker of new genomes, with %s of the reference's proteins as stand-ins", f"{len(genes):,}")
    engine = chosen_engine(settings, cells, executor)
    hits = aligned(engine, own, others, executor.threads, "homologues")
    hits = hits.moved(np.arange(len(genes), dtype=np.int32), targets.astype(np.int32))
    donors = Donors(reference, ontology, ~mask_of(genes, len(reference.genes)))
    ranker = _fitted(donors, genes, hits.take(hits.target != genes[hits.query]), seed, executor)
    for cutoff in ranker.cutoffs:
        log.info("%s", cutoff)
    return replace(reference, ranker=ranker)


def stand_ins(reference: Reference, seed: int) -> Array:
    """At most half of the proteins. Small species give more than their share."""
    genes = np.flatnonzero(reference.has_sequence)
    groups = _groups(reference)[genes]
    chances = np.bincount(groups)[groups] ** -0.4
    count = min(_STAND_INS, (len(genes) + 1) // 2)
    return np.sort(np.random.default_rng(seed).choice(genes, count, replace=False, p=chances / chances.sum()))


def _groups(reference: Reference) -> Array:
    """For each gene: its species' place among the largest, from 1, or 0 for all the others."""
    _, species = np.unique(reference.taxa, return_inverse=True)
    sizes = np.bincount(species, reference.has_sequence)
    ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return (ranks * ((ranks == 1) | (ranks <= _MOST_SPECIES) & (sizes >= _LEAST_OF_A_SPECIES)))[species]


def _fitted(donors: Donors, genes: Array, hits: Alignments, seed: int, executor: Executor) -> GenomeRanker:
    reference = donors.reference
    described = [(composition(reference.sequences) * reference.has_sequence[:, None], _COMPOSITION_WIDTH)]
    described += [(reference.vectors.vectors, _EMBEDDING_WIDTH)] if reference.vectors else []
    regressions = [Regressions(donors, vectors, width, genes, seed, executor) for vectors, width in described]
    lengths = np.array([len(reference.sequences[gene]) for gene in genes])
    queries = Queries(lengths, described[0][0][genes], hits, described[1][0][genes] if reference.vectors else None)
    trials = list(_trials(donors, genes, queries, regressions, executor))
    validated = np.random.default_rng([seed, 1]).random(len(reference.genes)) < _VALIDATED
    # About 150 of a protein's pairs pass the sampling of wrong ones, for each aspect.
    kept = min(
        1, _PAIRS / 150 / sum(one.share * own.speaks[one.genes].sum() for one in trials for own in donors.aspects)
    )
    units = list(enumerate((trial, aspect) for trial in trials for aspect in donors.aspects))
    sets = executor.local.map(partial(_examples, donors, ~validated, kept, seed), units, "examples")
    found = [one for own in sets for one in own]
    ranker = fit(found, EVENT, seed, executor, VOTE) if found else Ranker(EVENT, None, {})
    ranker = replace(ranker, calibration={aspect.name: UNCHANGED for aspect in donors.aspects} | ranker.calibration)
    cutoffs = executor.local.map(partial(_cutoff, donors, ranker, trials, validated), donors.aspects)
    return GenomeRanker(ranker, [own.on_all() for own in regressions], list(cutoffs))


def _trials(
    donors: Donors, genes: Array, queries: Queries, regressions: list[Regressions], executor: Executor
) -> Iterator[_Trial]:
    groups, vectors = _groups(donors.reference), donors.reference.vectors
    nearest = Nearest(vectors.vectors) if vectors else None
    for group in np.unique(groups[genes]).tolist():
        own, selves = queries.take(np.flatnonzero(groups[genes] == group)), genes[groups[genes] == group]
        views = list(_views(donors, own.hits, donors.species[selves[0]] if group else -1, groups))
        for number, view in enumerate(views):
            visible = view.visible[donors.species]
            seen = replace(own, hits=own.hits.take(visible[own.hits.target]))
            if nearest and own.vectors is not None:
                seen = replace(seen, near=nearest.of(own.vectors, visible, selves, executor))
            heads = [one.without(~visible) for one in regressions]
            share = 1 if number == 0 else 1.5 / (len(views) - 1)
            yield _Trial(group, selves, seen, view, heads, min(share, 1), number == min(1, len(views) - 1))


def _views(donors: Donors, hits: Alignments, species: int, groups: Array) -> Iterator[View]:
    """The first hides nothing. The second, if there is one, is how a new species would see the reference."""
    likeness = donors.likeness(hits)
    yield View(np.ones(len(likeness), bool), likeness, species)
    if species < 0:
        return
    others, sizes = np.arange(len(likeness)) != species, np.bincount(donors.species, donors.reference.has_sequence)
    large = np.sort(likeness[np.setdiff1d(donors.species[groups > 0], species)])
    # Without its own species, without the nearer half of the others too, and with only the farthest.
    limits = dict.fromkeys([np.inf, *(large[[len(large) // 2, 1]] if len(large) > 1 else [])])
    masks = [mask for limit in limits if sizes @ (mask := others & (likeness < limit)) >= _LEAST_VISIBLE * sizes.sum()]
    for visible in masks or [np.ones(len(likeness), bool)]:
        yield View(visible, likeness, -1)


def _blocks(trial: _Trial, wanted: Array) -> Iterator[tuple[Array, Queries]]:
    chosen = np.flatnonzero(wanted[trial.genes])
    for start in range(0, len(chosen), _PROTEINS_AT_ONCE):
        yield trial.genes[own := chosen[start : start + _PROTEINS_AT_ONCE]], trial.queries.take(own)


def _examples(
    donors: Donors, learned: Array, kept: float, seed: int, unit: tuple[int, tuple[_Trial, Aspect]]
) -> list[TrainingSet]:
    number, (trial, aspect) = unit
    features = GenomeFeatures(donors, aspect, trial.view, trial.queries.hits, trial.heads)
    random, found = np.random.default_rng([seed, number]), []
    # A third of the proteins do without their embeddings, so that the ranker serves runs that have none.
    plain = random.random(len(learned)) < 1 / 3 if trial.queries.near else np.ones(len(learned), bool)
    for bare in (True, False):
        for genes, queries in _blocks(trial, learned & aspect.speaks & (plain == bare)):
            candidates = features.of(replace(queries, vectors=None, near=None) if bare else queries)
            owners, terms = genes[entry_rows(candidates.pairs)], candidates.pairs.indices
            y = places_in(aspect.held[genes], entry_rows(candidates.pairs), terms) >= 0
            chance = np.minimum(0.25 + 4 * candidates.features[VOTE], 1).astype(np.float32)
            rows = np.flatnonzero(random.random(len(y)) < kept * trial.share * np.where(y, 1, chance))
            X, ones = np.array([own[rows] for own in candidates.features.values()], np.float32).T, np.ones(len(rows))
            parts = X, y[rows], chance[rows], ones, ones, owners[rows], terms[rows]
            found += [TrainingSet(aspect.name, list(candidates.features), *parts, trial.group)] * bool(len(rows))
    return found


def _cutoff(donors: Donors, ranker: Ranker, trials: list[_Trial], validated: Array, aspect: Aspect) -> Cutoff:
    """Where the F-measure is best on stand-ins that the ranker has not learned from, seen as a new species' are."""
    predicted, genes, ontology = [], [], donors.ontology
    for trial in (one for one in trials if one.validates):
        features = GenomeFeatures(donors, aspect, trial.view, trial.queries.hits, trial.heads)
        for own, queries in _blocks(trial, validated & aspect.speaks):
            predicted.append(scored(features.of(queries), ranker, aspect.name, ontology))
            genes += own.tolist()
    if len(genes) < _LEAST_VALIDATED:
        return Cutoff(aspect.name, 0.5, 0, 0, 0)
    true, names = aspect.held[genes], pick(donors.reference.genes, genes)
    truth = GroundTruth(ontology, names, ontology.in_aspects([aspect.name]), true, true, compact(0 * true))
    evaluation = Evaluation(compact(vstack(predicted)), truth, Information(*np.ones((2, len(ontology)))))
    sweep = evaluation.plain
    best, figures = sweep.f.argmax(), (evaluation.thresholds, sweep.precision, sweep.recall)
    score, precision, recall = (round(float(own[best]), 2) for own in figures)
    return Cutoff(aspect.name, score, precision, recall, len(genes))
