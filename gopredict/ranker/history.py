"""A ranker that learns from real history: what later releases added to earlier ones."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluation.chronology import check_chronology, check_reference
from gopredict.evidence.networks import for_annotations
from gopredict.evidence.others import reference_date
from gopredict.genes.annotate import Later, as_truth
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import compact
from gopredict.model.citations import Citations
from gopredict.model.dates import spelled
from gopredict.model.evidence import ELECTRONIC
from gopredict.model.networks import EMBEDDINGS, PARALOGUES, Networks
from gopredict.model.ranker import Period, Ranker
from gopredict.model.species import species_name
from gopredict.model.truth import Truth
from gopredict.ranker.fitting import LEAST_GAINED_PAIRS, fit
from gopredict.ranker.side import Genome
from gopredict.ranker.training_sets import TrainingSet, training_sets
from gopredict.settings import SEED, YEARS_AHEAD

log = logging.getLogger(__name__)
Releases = tuple[Annotations, Networks, Later]
EVENT = f"by experiment within {YEARS_AHEAD} years"
# Each pair of releases is also learned from with evidence taken away, so that the ranker serves any mix of it.
# A mix gets a share of the terms.
MIXES = (
    (1.0, ("embeddings",)),
    (0.5, ("sequences", "embeddings")),
    (0.15, ("iea", "dates", "embeddings")),
    (0.15, ("iea", "sequences", "embeddings")),
    (0.1, ("reference", "descriptions", "embeddings")),
    (0.1, ("networks", "dates", "descriptions", "sequences", "embeddings")),
    (0.4, ()),
    (0.15, ("iea", "sequences")),
)


@dataclass(frozen=True)
class Examples:
    period: Period
    sets: list[TrainingSet]


def train_ranker(releases: Iterable[Releases], seed: int = SEED, executor: Executor | None = None) -> Ranker:
    """Learn which pairs later releases add by experiment. The result serves any genome: see `rerank` and `run`.

    Args:
        releases: For each pair of releases: the older annotations, networks of that time from `build_networks`, and
            the later annotations, from `read_labels`. About four years should lie between.
        seed: Of the sampling and the boosting.
        executor: Threads and memory.
    """
    executor = executor or Executor()
    return ranker_of([examples_of(*pair, seed, executor) for pair in releases], seed, executor)


def ranker_of(examples: list[Examples], seed: int, executor: Executor) -> Ranker:
    # Each database curates in its own way, so one with many releases must not outvote the others.
    pairs = Counter(one.period.taxon for one in examples)
    sets = [
        replace(own, weight=own.weight / pairs[own.group], multiplicity=own.multiplicity / pairs[own.group])
        for one in examples
        for own in one.sets
    ]
    if (gained := sum(own.y.sum() for own in sets)) < LEAST_GAINED_PAIRS:
        raise UserError(f"the later releases add {gained:,} pairs, and it takes {LEAST_GAINED_PAIRS:,} to learn from")
    return replace(fit(sets, EVENT, seed, executor), history=[one.period for one in examples])


def examples_of(train: Annotations, networks: Networks, later: Later, seed: int, executor: Executor) -> Examples:
    networks = for_annotations(networks, train, executor)
    truth, start = as_truth(later, train.ontology, networks.aliases).annotations, max(train.latest_date, train.cut)
    check_chronology(train, truth)
    check_reference(reference_date(networks.reference, train), train, Truth(truth), False)
    end = min(start + 10000 * YEARS_AHEAD, truth.latest_date) if start else truth.latest_date
    log.info("%s, %s to %s", species_name(train.taxon), spelled(start), spelled(end))
    within, sets = Truth(truth.keeping(truth.date <= end) if start else truth), []
    for number, (share, missing) in enumerate(MIXES):
        if not networks.vectors and "embeddings" not in missing:
            continue
        own, with_networks = _without(train, networks, missing)
        genome = Genome.of(own, with_networks, "iea" not in missing, executor)
        sets += training_sets(genome, own, within, share, [seed, train.taxon, start, number], executor)
    return Examples(Period(train.taxon, start, end), [replace(own, group=train.taxon) for own in sets])


def _without(train: Annotations, networks: Networks, missing: tuple[str, ...]) -> tuple[Annotations, Networks]:
    if "embeddings" in missing and len(networks.names) > 1:
        networks = networks.without(EMBEDDINGS)
    if "sequences" in missing and len(networks.names) > 1:
        networks = replace(networks.without(PARALOGUES), homology=None)
    if "reference" in missing and networks.homology:
        networks = replace(networks, homology=replace(networks.homology, reference=None))
    if "networks" in missing:
        train = replace(train, citations=Citations())
        networks = replace(networks, stack=compact(0 * networks.stack), cited=None)
    if "iea" in missing:
        train = train.keeping(train.passes_filter | ~train.with_evidence(ELECTRONIC))
    if "dates" in missing:
        train = replace(train, date=np.zeros_like(train.date))
    if "descriptions" in missing:
        train = replace(train, aliases=replace(train.aliases, notes=""))
    return train, networks
