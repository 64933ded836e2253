"""The rerank stage: a ranker's probabilities for all genes, block of terms by block."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.evidence.networks import for_annotations
from gopredict.evidence.others import reference_date
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, positions, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.ranker import Learned, Ranker
from gopredict.model.scores import RowStream, Scores
from gopredict.ranker.consistency import capped_by_parents
from gopredict.ranker.features import BYTES_PER_GENE, Features
from gopredict.ranker.prediction import SUREST, probabilities
from gopredict.ranker.shipped import is_gene_ontology, shipped_ranker
from gopredict.ranker.side import Genome, TrainingSide
from gopredict.settings import LARGEST_SPECIFIC_TERM, BiasSettings, LearningSettings, SolveSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RankedBlock:
    """Terms x genes, before any is capped by its parents."""

    scores: Array


@dataclass(frozen=True)
class RankingAssembler:
    """The units' rows are the predicted terms and their ancestors. `parents` links them, and `wanted` has the row of
    each predicted term."""

    labels: Bias
    learned: Learned
    settings: SolveSettings
    reference_date: int
    parents: Sparse
    wanted: Array

    def assemble(self, results: Iterator[RankedBlock]) -> Scores:
        bias, rows = self.labels, capped_by_parents((block.scores for block in results), self.parents, self.wanted)
        note = (
            f"the probability that the gene gains the term {self.learned.ranker.event}, given that it gains some "
            f"specific term (of at most {LARGEST_SPECIFIC_TERM} genes) in that aspect"
        )
        log.info("a score is %s", note)
        return Scores(
            RowStream((len(bias.terms), len(bias.genes)), rows),
            genes=bias.genes,
            terms=bias.term_ids,
            labels=bias,
            scorer="learned",
            note=note,
            settings=self.settings,
            reference_date=self.reference_date,
            learned=self.learned,
        )


def rerank(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite | None = None,
    solving: SolveSettings | None = None,
    settings: LearningSettings | None = None,
    executor: Executor | None = None,
    ranker: Ranker | None = None,
) -> Scores:
    """Probabilities for the bias's terms, terms x genes. Known pairs get 1, NOT rows 0, and no term more than a parent.

    Args:
        train: The annotations.
        networks: From `build_networks`.
        bias: From `label_bias`.
        composite: From `combine`. Its weights count only if they were given or are `sw` or `equal`.
        solving: The mu of the propagation that is one of the features.
        settings: Whether IEA rows are evidence, and the seed of any self-training.
        executor: Threads and memory.
        ranker: From `train_ranker` or `load`. By default the shipped one or, outside the Gene Ontology, one that
            learns from annotations hidden inside `train`.
    """
    executor = executor or Executor()
    return ranking_job(train, networks, bias, composite, solving, settings, executor, ranker).run(executor).collected()


def ranking_job(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite | None,
    solving: SolveSettings | None,
    settings: LearningSettings | None,
    executor: Executor,
    ranker: Ranker | None,
) -> Job:
    if bias.settings.negatives == "oracle":
        raise UserError("the learned ranker cannot use oracle negatives, which have seen the truth")
    settings, solving = settings or LearningSettings(), solving or SolveSettings()
    networks, bias = joined(for_annotations(networks, train, executor), replace(bias, cited=train.cited))
    weights = {}
    if composite and composite.method != "swsn" and not composite.terms:
        weights = dict(zip(composite.network_names, composite.weights[0].tolist()))
    prepare = partial(genome_for, networks, settings.iea, weights, bias.settings, solving, executor)
    genome = prepare(train)
    ontology = genome.train.ontology
    terms = ontology.locate(bias.term_ids)
    if (terms < 0).any() or (genome.curated.members[terms] != bias.positives).nnz:
        raise UserError("the scores were not made from these annotations and networks")
    aspects = sorted(set(ontology.aspect_of(terms)))
    if ranker is None and is_gene_ontology(ontology):
        ranker = shipped_ranker()
    elif ranker is None:
        from gopredict.ranker.self_training import self_trained

        log.info("the shipped ranker knows only the Gene Ontology, so one learns from annotations hidden in these")
        ranker = self_trained(train, prepare, aspects, settings.seed, executor)
    for aspect in aspects:
        ranker.curve(aspect)
    # A term has more ancestors than any of its parents, so this order puts it after them.
    rows = np.union1d(terms, ontology.ancestors[terms].indices)
    rows = rows[np.lexsort((row_sizes(ontology.lineage)[rows], ontology.aspects[rows]))]
    features = features_by_aspect(genome, rows, executor)
    units = [(aspect, block) for aspect, own in features.items() for block in panel_slices(len(own.terms))]
    assembler = RankingAssembler(
        bias,
        Learned(ranker, settings.iea, weights),
        solving,
        reference_date(networks.reference, train),
        compact(ontology.parents[rows][:, rows]),
        positions(terms.tolist(), rows.tolist()),
    )
    return Job("ranking", RankingWork(ranker, features), units, assembler, BYTES_PER_GENE * len(bias.genes))


def genome_for(
    networks: Networks,
    iea: bool,
    weights: dict[str, float],
    labelling: BiasSettings,
    solving: SolveSettings,
    executor: Executor,
    train: Annotations,
) -> Genome:
    return replace(Genome.of(train, networks, iea, executor), weights=weights, labelling=labelling, mu=solving.mu)


def features_by_aspect(genome: Genome, terms: Array, executor: Executor) -> dict[str, Features]:
    ontology = genome.train.ontology
    return {
        ontology.aspect_names[code]: Features(
            TrainingSide(genome, code, executor), terms[ontology.aspects[terms] == code], executor
        )
        for code in np.unique(ontology.aspects[terms]).tolist()
    }


@dataclass(frozen=True)
class RankingWork:
    """The work of a `ranking_job`. Its features, which take seconds to prepare, also serve to explain its scores."""

    ranker: Ranker
    features: dict[str, Features]

    def __call__(self, unit: tuple[str, slice]) -> RankedBlock:
        panels = self.features[unit[0]].of_block(unit[1])
        scores, block = np.minimum(probabilities(self.ranker, unit[0], panels), SUREST), panels.block
        scores[block.entries(block.bias.denied)] = 0
        scores[block.positives] = 1
        return RankedBlock(np.ascontiguousarray(scores[:, : len(block.own)].T, np.float32))
