"""Every metric at every point of the grid."""

import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError
from gopredict.evaluation.ground_truth import GroundTruth, ground_truth
from gopredict.evaluation.metrics.choice import choose_metrics, within_reach
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.information import Information
from gopredict.evaluation.metrics.metric import Metric, mean_defined
from gopredict.evaluation.metrics.predictions import ScoreMatrix, TermRanker
from gopredict.evaluation.splits import Split
from gopredict.evidence.joining import joined
from gopredict.evidence.networks import for_annotations
from gopredict.genes.annotate import Later, under_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, mask_of, positions, row_sizes
from gopredict.model.networks import Networks
from gopredict.propagation.combine import Weights, combine
from gopredict.propagation.label_bias import bias_for_terms, choose_terms
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.solvers.graph import Graph
from gopredict.settings import BiasSettings, SolveSettings, SplitSettings, TermChoice, TuningSettings
from gopredict.studies.tuning.choice import NULL, GridScores, Tuning, choose
from gopredict.studies.tuning.shortcut import FactoredPriors
from gopredict.studies.tuning.validation import validation_splits

# A score sums a whole row of the inverse, so the rows must be closer than the scores need to be.
_TOLERANCE = 1e-6
_BYTES_OF_A_SOLVE = 2000
Unit = tuple[int, float, list[tuple[float, float]]]


def tune(
    networks: Networks,
    train: Annotations,
    choice: TermChoice | None = None,
    settings: TuningSettings | None = None,
    splitting: SplitSettings | None = None,
    weighting: str | Weights = "swsn",
    earlier: Later | None = None,
    executor: Executor | None = None,
) -> Tuning:
    """Search ALBias's pseudocount and growth, and mu, on a hold-out inside `train`.

    Args:
        networks: From `build_networks`.
        train: The annotations.
        choice: The terms.
        settings: The grid, the kind of hold-out and the objective.
        splitting: The hold-out's shares, date and seed.
        weighting: As for `combine`, but shared by all terms.
        earlier: An older annotation file to train on; `train` is then the validation.
        executor: Threads and memory.

    Returns:
        The chosen `parameters`, the `verdict` in words, and the data frames `grid` and `winners`.
    """
    settings, splitting = settings or TuningSettings(), splitting or SplitSettings()
    return tuning_job(networks, train, choice or TermChoice(), settings, splitting, weighting, earlier, executor).run(
        executor
    )


def tuning_job(
    networks: Networks,
    train: Annotations,
    choice: TermChoice,
    settings: TuningSettings,
    splitting: SplitSettings,
    weighting: str | Weights,
    earlier: Later | None,
    executor: Executor | None,
) -> Job:
    if weighting == "per-term" or (
        isinstance(weighting, Mapping) and isinstance(next(iter(weighting.values())), Mapping)
    ):
        raise UserError("tuning needs one set of network weights for all terms")
    objective = () if settings.objective in ("combined", "rank") else (settings.objective,)
    metrics = choose_metrics(["draft", *settings.metrics, *objective], settings.cutoffs)
    if objective and settings.objective not in [entry.name for entry in metrics]:
        raise UserError(f"the objective must be combined, rank or one metric, not the group {settings.objective}")
    older = under_names(earlier, train.ontology, train.aliases, train.accepted) if earlier else None
    kind, splits = validation_splits(train, settings, splitting, older)
    trials = [Trial.of(networks, one, choice, weighting, metrics, executor) for one in splits]
    metrics = within_reach(metrics, min(len(trial.genes) for trial in trials))
    if objective and settings.objective not in [entry.name for entry in metrics]:
        raise UserError(f"the objective {settings.objective} is the same everywhere, since so few genes are ranked")
    priors = list(product(settings.pseudocounts, settings.growths))
    by_mu = {mu: list(priors) for mu in settings.mus}
    if settings.guard and NULL[:2] not in by_mu.setdefault(NULL[2], []):
        by_mu[NULL[2]].append(NULL[:2])
    units = [(repeat, mu, points) for repeat in range(len(trials)) for mu, points in by_mu.items()]
    assembler = TuningAssembler(settings, kind, [m.name for m in metrics], [m.direction for m in metrics])
    executor = executor or Executor()
    shared, each = (max(sizes) for sizes in zip(*(trial.bytes_needed for trial in trials)))
    require_memory(shared + each, executor.memory // 2, "one unit of tuning")
    within = Executor(min(executor.unit_threads, (executor.memory // 2 - shared) // each), executor.memory)
    return Job("tuning", partial(_score_unit, trials, metrics, within), units, assembler, wide=True)


@dataclass(frozen=True)
class Trial:
    """One split, with all that is the same over the grid. `terms` are scored at the network's `genes`."""

    graph: Graph
    priors: FactoredPriors
    questions: GroundTruth
    information: Information | None
    terms: Array
    genes: Array

    @classmethod
    def of(
        cls,
        networks: Networks,
        split: Split,
        choice: TermChoice,
        weighting: str | Weights,
        metrics: list[Metric],
        executor: Executor | None,
    ) -> Trial:
        train, truth = split
        terms = choose_terms(train, choice)
        networks, bias = joined(
            for_annotations(networks, train, executor), bias_for_terms(train, terms, BiasSettings())
        )
        questions = ground_truth(truth, train.ontology, mask_of(terms, len(train.ontology)), train, bias.genes)
        if not questions.true.nnz:
            raise UserError(
                "the validation split leaves nothing to score: no predicted term lost a gene. "
                "Hold out more, or choose more terms"
            )
        graph = Graph.of(combine(networks, bias, weighting, executor).networks)
        # The ranking metrics need only the terms that lost a gene.
        information = None if all(entry.over == "ranking" for entry in metrics) else Information.of(train)
        scored = terms if information else questions.terms
        priors = FactoredPriors.of(bias.for_terms(np.searchsorted(terms, scored)))
        return cls(graph, priors, questions, information, scored, positions(questions.genes, bias.genes))

    @property
    def bytes_needed(self) -> tuple[int, int]:
        """For one mu, and for each thread."""
        panels, pairs = _BYTES_OF_A_SOLVE * self.priors.parts.shape[1], len(self.genes) * len(self.terms)
        return 4 * len(self.genes) * sum(self.priors.parts.shape), panels + (60 if self.information else 8) * pairs


def _score_unit(trials: list[Trial], metrics: list[Metric], executor: Executor, unit: Unit) -> GridScores:
    repeat, mu, points = unit
    trial, questions = trials[repeat], trials[repeat].questions
    influences = trial.priors.influences(
        Propagator(trial.graph, None, SolveSettings(mu, tolerance=_TOLERANCE)), trial.genes, executor
    )
    true = questions.true.T.tocsr()[trial.terms]
    ranker = TermRanker(true, questions.known.T.tocsr()[trial.terms])
    thread, gained = threading.local(), row_sizes(true) > 0

    def measure(point: tuple[float, float]) -> tuple[list[float], Array]:
        # Fresh memory for each point would cost a tenth of its time.
        scores = vars(thread).setdefault("scores", np.empty(true.shape, np.float32))
        ranking = ranker.rank(trial.priors.scores_at(point, influences, scores))
        matrix = ScoreMatrix(scores, trial.terms, np.arange(len(trial.genes)))
        whole = Evaluation(matrix, questions, trial.information) if trial.information else None
        values = [
            m.score(whole)[0] if whole and m.over != "ranking" else mean_defined(m.function(ranking)) for m in metrics
        ]
        return values, ranking.average_precision()[gained]

    # With no pseudocount, the growth has no effect.
    distinct = [(pseudocount, growth if pseudocount else 0.0) for pseudocount, growth in points]
    once = list(dict.fromkeys(distinct))
    measured = dict(zip(once, executor.map(measure, once)))
    values, precisions = (np.array([measured[point][part] for point in distinct]) for part in (0, 1))
    first_genes = true.indices[true.indptr[:-1][gained]]
    return GridScores(repeat, np.array([(*point, mu) for point in points], float), values, precisions, first_genes)


@dataclass(frozen=True)
class TuningAssembler:
    settings: TuningSettings
    validation: str
    metrics: list[str]
    directions: list[str]

    def assemble(self, results: Iterator[GridScores]) -> Tuning:
        return choose(list(results), dict(zip(self.metrics, self.directions)), self.settings, self.validation)
