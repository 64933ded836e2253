"""The ads stage: every metric on every artificial set."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError
from gopredict.evaluation.ground_truth import GroundTruth, ground_truth
from gopredict.evaluation.metrics.choice import choose_metrics, within_reach
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.information import Information
from gopredict.evaluation.metrics.metric import Metric
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, entry_rows, pick
from gopredict.model.truth import Truth
from gopredict.settings import AdsSettings, EvaluationSettings
from gopredict.studies.ads.sets import FALSE_POSITIVE_SETS, Diluter, Rows
from gopredict.studies.ads.summary import Dilution, summarise

log = logging.getLogger(__name__)
_SETS_IN_A_UNIT = 20
_BYTES_PER_PAIR = 200


def dilution_series(
    annotations: Annotations, settings: AdsSettings | None = None, executor: Executor | None = None
) -> Dilution:
    """Test the metrics on predictions with known shares of noise (Plyusnin et al. 2019).

    Args:
        annotations: What the sets are made of.
        settings: The levels, the repetitions and the metrics.
        executor: Threads and memory.

    Returns:
        The data frames `scores` (sets x metrics), `false_positives` and `summary` (each metric's RC and FPS).
    """
    return Series.of(annotations, settings or AdsSettings()).job().run(executor)


@dataclass(frozen=True)
class SetScores:
    """`values` is sets x metrics. A false-positive set has its name, and NaN for its noise."""

    name: str
    noise: float
    repetitions: Array
    reached: Array
    values: Array


@dataclass(frozen=True)
class Series:
    questions: GroundTruth
    information: Information
    frequencies: Array
    diluter: Diluter
    metrics: list[Metric]
    settings: AdsSettings

    @classmethod
    def of(cls, annotations: Annotations, settings: AdsSettings) -> Series:
        metrics, ontology = choose_metrics(settings.metrics, settings.cutoffs), annotations.ontology
        questions = ground_truth(Truth(annotations), ontology, ontology.in_aspects(settings.aspects) & ~ontology.roots)
        if len(questions.genes) < 2:
            raise UserError(f"terms are swapped between genes, but {len(questions.genes)} are annotated in this aspect")
        sample = np.random.default_rng(settings.seed).permutation(len(questions.genes))[: settings.sample or None]
        questions = questions.of_genes(np.sort(sample))
        log.info("%s genes with %s direct annotations", f"{len(sample):,}", f"{questions.direct.nnz:,}")
        metrics = within_reach(metrics, len(sample))
        frequencies = annotations.term_sizes / (annotations.annotated.sum() + 1)
        return cls(
            questions, Information.of(annotations), frequencies, Diluter.of(questions, settings), metrics, settings
        )

    @property
    def levels(self) -> list[float]:
        return sorted(self.settings.noise) or np.linspace(0, 1, self.settings.levels).round(9).tolist()

    def job(self) -> Job:
        if len(self.levels) < 2:
            raise UserError("a dilution series needs at least two noise levels")
        most = self.diluter.rows(self.levels[-1], 0).swapped.mean()
        if most <= self.levels[0] and self.levels[0] < self.levels[-1]:
            raise UserError(
                f"noise {self.levels[-1]:g} cannot be reached: only {most:.1%} of the rows could be swapped, because "
                "these genes' terms are too alike. Raise `noise_threshold=`, or use more genes or aspects"
            )
        starts = range(0, self.settings.repetitions, _SETS_IN_A_UNIT)
        units: list[tuple[str, float, int]] = [(name, np.nan, 0) for name in FALSE_POSITIVE_SETS]
        units += [("", noise, start) for start in starts for noise in self.levels]
        ontology = self.questions.ontology
        aspects = "+".join(pick(ontology.aspect_names, np.unique(ontology.aspects[self.questions.scope])))
        assembler = SeriesAssembler(aspects, [m.name for m in self.metrics], [m.direction for m in self.metrics])
        pairs = len(self.questions.genes) * self.settings.false_positive_terms
        return Job("dilution", self.score_unit, units, assembler, _BYTES_PER_PAIR * pairs)

    def score(self, rows: Rows) -> list[float]:
        settings = EvaluationSettings(min_term_size=self.settings.min_term_size)
        evaluation = Evaluation(self.diluter.matrix(rows), self.questions, self.information, settings)
        return [entry.score(evaluation)[0] for entry in self.metrics]

    def score_unit(self, unit: tuple[str, float, int]) -> SetScores:
        name, noise, start = unit
        if name:
            values = self.score(self.diluter.false_positives(name, self.frequencies))
            return SetScores(name, noise, np.zeros(1, int), np.full(1, np.nan), np.array([values]))
        repetitions = np.arange(start, min(start + _SETS_IN_A_UNIT, self.settings.repetitions))
        sets = [self.diluter.rows(noise, repetition) for repetition in repetitions.tolist()]
        reached = np.array([rows.swapped.mean() for rows in sets])
        return SetScores(name, noise, repetitions, reached, np.array([self.score(rows) for rows in sets]))

    def exported(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The truth and every set as named tables, with scores in (0, 1)."""
        yield "truth", self._pairs(entry_rows(self.questions.direct), self.questions.direct.indices)
        for name in FALSE_POSITIVE_SETS:
            rows = self.diluter.false_positives(name, self.frequencies)
            yield f"sets/{name}", self._pairs(rows.genes, rows.terms) | {"score": rows.scores}
        for noise in self.levels:
            for repetition in range(self.settings.repetitions):
                rows = self.diluter.rows(noise, repetition)
                table = self._pairs(rows.genes, rows.terms) | {"score": expit(rows.scores)}
                yield f"sets/noise-{noise:g}-repetition-{repetition + 1}", table

    def _pairs(self, genes: Array, terms: Array) -> dict[str, Any]:
        return {
            "gene": pick(self.questions.genes, genes.tolist()),
            "term": pick(self.questions.ontology.ids, terms.tolist()),
        }


@dataclass(frozen=True)
class SeriesAssembler:
    aspects: str
    metrics: list[str]
    directions: list[str]

    def assemble(self, results: Iterator[SetScores]) -> Dilution:
        found = list(results)
        decoys, sets = [one for one in found if one.name], [one for one in found if not one.name]
        keys = {
            "noise": np.concatenate([np.full(len(one.reached), one.noise) for one in sets]),
            "repetition": np.concatenate([one.repetitions for one in sets]) + 1,
            "noise_reached": np.concatenate([one.reached for one in sets]),
        }
        scores = pd.DataFrame(keys | self._columns(sets)).sort_values(["noise", "repetition"], ignore_index=True)
        false_positives = pd.DataFrame({"set": [one.name for one in decoys]} | self._columns(decoys))
        return summarise(scores, false_positives, dict(zip(self.metrics, self.directions)), self.aspects)

    def _columns(self, parts: list[SetScores]) -> dict[str, Any]:
        return dict(zip(self.metrics, np.concatenate([part.values for part in parts]).T))
