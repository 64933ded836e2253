"""Training examples: pairs of the genes that gained a specific term, with their features from before."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.evaluation.ground_truth import ground_truth, rows_for
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, column_sizes, compact, positions, ratio, without
from gopredict.model.truth import Truth
from gopredict.ranker.features import BYTES_PER_GENE, Features
from gopredict.ranker.side import Genome, TrainingSide
from gopredict.settings import LARGEST_SPECIFIC_TERM, TermChoice

# Wrong pairs are kept with a probability that grows with these features, so that the plausible ones are well covered.
_PLAUSIBLE = (
    *("linear score", "support in 2 steps", "mean name", "best cosine", "IEA best leaf", "IEA best term"),
    *("close homologues", "best transferred term", "description like the term's genes"),
)
_PLAUSIBLE_PAIRS, _OTHER_PAIRS, _MOST_GAINS = 27, 9, 30
# Most terms gain no gene, and the rarest and the broadest are seldom asked for, so only a share of each is used.
_IDLE_SHARE, _UNUSUAL_SHARE, _FEW_TERMS = 0.25, 0.4, 500


@dataclass(frozen=True)
class TrainingSet:
    """`X` is pairs x `features`, and `y` marks the pairs gained. A wrong pair was kept with its `sampling_probability`.
    Apart from that, a pair stands for `multiplicity` pairs, and counts in learning with its `weight`.

    Sets of one `group` are held out together when the ranker is calibrated.
    """

    aspect: str
    features: list[str]
    X: Array
    y: Array
    sampling_probability: Array
    multiplicity: Array
    weight: Array
    genes: Array
    terms: Array
    group: int = 0
    calibrates: bool = True


def training_sets(
    genome: Genome,
    train: Annotations,
    truth: Truth,
    share: float,
    seed: list[int],
    executor: Executor,
    aspects: Sequence[str] = (),
) -> list[TrainingSet]:
    """One for each aspect in which genes gained a term, from a `share` of its terms. `train` has the whole ontology."""
    ontology, own, found = genome.train.ontology, genome.train, []
    gained = compact(without(rows_for(truth.annotations.labels, truth.annotations, own.genes, ontology), own.labels))
    sizes, specific = own.term_sizes, ~train.ontology.roots & (train.term_sizes <= LARGEST_SPECIFIC_TERM)
    possible = (sizes > 0) | (genome.foreign.sizes[:, 0] > 0 if genome.foreign else False)
    for code, aspect in enumerate(ontology.aspect_names):
        in_aspect, candidates = train.ontology.aspects == code, possible & (ontology.aspects == code)
        scope = in_aspect & specific if (in_aspect & specific).any() else in_aspect
        genes = positions(
            ground_truth(Truth(truth.annotations), train.ontology, scope, train, own.genes).genes, own.genes
        )
        gains = column_sizes(gained[genes])
        usual = (sizes >= TermChoice.min_size) & (sizes <= LARGEST_SPECIFIC_TERM)
        idle = np.where((gains > 0) | (candidates.sum() < _FEW_TERMS), 1, _IDLE_SHARE)
        chances = idle * np.where(usual | (candidates.sum() < _FEW_TERMS), 1, _UNUSUAL_SHARE)
        terms = np.flatnonzero(candidates & (np.random.default_rng([*seed, code]).random(len(sizes)) < share * chances))
        if not gains[terms].any() or aspect not in (aspects or [aspect]):
            continue
        # Of a term that gains very many genes, only some genes are used.
        used = np.minimum(1, _MOST_GAINS / np.maximum(gains, 1))
        features = Features(TrainingSide(genome, code, executor), terms, executor)
        work = partial(_sample, features, compact(gained.T), genes, used, [*seed, code])
        blocks = executor.local.map(work, panel_slices(len(terms)), "examples", BYTES_PER_GENE * len(own.genes))
        names, *parts = zip(*blocks)
        X, y, probability, rows, columns = map(np.concatenate, parts)
        # Accuracy is a mean over terms, so those that gain many genes must not drown the rest.
        multiplicity, weight = 1 / (chances * used), np.maximum(gains, 1) ** -0.4 / (idle * used)
        found.append(
            TrainingSet(aspect, names[0], X, y, probability, multiplicity[columns], weight[columns], rows, columns)
        )
    return found


def _sample(
    features: Features, gained: Sparse, genes: Array, used: Array, seed: list[int], block: slice
) -> tuple[Any, ...]:
    panels, terms = features.of_block(block), features.terms[block]
    y, unknown = gained[terms][:, genes].toarray().T > 0, panels.block.known[genes, : len(terms)] == 0
    squares = [
        unknown * panels.columns[name].values[genes, : len(terms)] ** 2 for name in _PLAUSIBLE if name in panels.columns
    ]
    prominence = np.mean([ratio(own, own.sum(axis=0)) for own in squares], axis=0)
    # A large term gains more genes, and needs more wrong pairs beside them.
    more = np.minimum(1 + panels.block.sizes[0, : len(terms)] / 100, 6)
    probability = np.minimum(more * (_PLAUSIBLE_PAIRS * prominence + _OTHER_PAIRS / len(genes)), 1)
    draws = np.random.default_rng([*seed, block.start]).random((2, *y.shape))
    rows, columns = np.nonzero(unknown & (draws[0] < used[terms]) & (y | (draws[1] < probability)))
    X = panels.of_pairs(names := list(panels.columns), genes[rows], columns).T
    return names, X, y[rows, columns], probability[rows, columns].astype(np.float32), genes[rows], terms[columns]
