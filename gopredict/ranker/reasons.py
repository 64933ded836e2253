"""A learned score split among the kinds of evidence, and what stands behind each.

A kind's part is what the probability gains when that evidence joins the rest, as a mean over a few orders of joining:
an estimate of its Shapley value. The parts and the baseline, which is the score with no evidence, add up exactly.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, ratio
from gopredict.model.networks import Networks
from gopredict.model.ranker import Ranker
from gopredict.model.scores import Scored
from gopredict.ranker.calibration import calibrated
from gopredict.ranker.features import BYTES_PER_GENE, PROVIDERS, Features, Panels
from gopredict.ranker.prediction import full_log_odds, log_odds
from gopredict.ranker.providers.annotations import TERM_SIZE
from gopredict.ranker.providers.networks import LINEAR_SCORE
from gopredict.ranker.rerank import features_by_aspect, genome_for
from gopredict.settings import SolveSettings

KINDS = list(dict.fromkeys(provider.kind for provider in PROVIDERS if provider.kind))
# A smaller share of a score is not worth a reader's time.
LEAST_SHARE = 0.05


@dataclass(frozen=True)
class Reasons:
    """A row for each pair. `parts` and `texts` have a column for each of KINDS."""

    scores: Array
    parts: Array
    texts: Array

    def leading(self, most: int = 4) -> list[list[str]]:
        """For each pair, the texts of its largest parts that can be named."""
        support = np.maximum(self.parts, 0)
        shares = ratio(support, np.maximum(support.sum(axis=1), self.scores)[:, None])
        return [
            [texts[kind] for kind in order if own[kind] >= LEAST_SHARE and texts[kind]][:most]
            for order, own, texts in zip(np.argsort(-shares, axis=1).tolist(), shares.tolist(), self.texts.tolist())
        ]

    def columns(self) -> dict[str, Any]:
        parts = {f"from_{kind}": own.astype(np.float32) for kind, own in zip(KINDS, self.parts.T)}
        baseline = (self.scores - self.parts.sum(axis=1)).astype(np.float32)
        texts = ["; ".join(row) or "no evidence speaks for it" for row in self.leading()]
        return {"reasons": texts, **parts, "baseline": baseline}


def reasons_for(
    scores: Scored,
    train: Annotations,
    networks: Networks,
    rows: Array,
    genes: Array,
    shown: Array,
    executor: Executor,
    ready: dict[str, Features] | None = None,
) -> Reasons:
    """`rows` index the scores' terms, and `shown` has the pairs' scores. `ready` are the features that gave them."""
    assert scores.learned
    learned, solving = scores.learned, scores.settings or SolveSettings()
    if ready:
        genome = next(iter(ready.values())).side.genome
    else:
        genome = genome_for(networks, learned.iea, learned.weights, scores.bias.settings, solving, executor, train)
    terms = genome.train.ontology.locate(pick(scores.terms, rows))
    if genome.train.genes != scores.genes or (terms < 0).any():
        raise UserError("the scores were not made from these annotations and networks")
    if ready:
        explained = {aspect: np.intersect1d(own.terms, terms) for aspect, own in ready.items()}
        features = {aspect: ready[aspect].for_terms(own) for aspect, own in explained.items() if len(own)}
    else:
        features = features_by_aspect(genome, np.unique(terms), executor)
    shares, texts = np.zeros((len(terms), len(KINDS))), np.full((len(terms), len(KINDS)), "", object)
    units = [(aspect, block) for aspect, own in features.items() for block in panel_slices(len(own.terms))]
    size = BYTES_PER_GENE * len(scores.genes)
    for pairs, *found in executor.local.map(
        partial(_explain, learned.ranker, features, terms, genes), units, "explaining", size
    ):
        shares[pairs], texts[pairs] = found
    # The screen or a parent's score may have set the score that is shown, so the parts are scaled to it.
    return Reasons(shown, shares * shown[:, None], texts)


def _explain(
    ranker: Ranker, features: dict[str, Features], terms: Array, genes: Array, unit: tuple[str, slice]
) -> tuple[Array, Array, Array]:
    own = features[unit[0]]
    pairs, panels = np.flatnonzero(np.isin(terms, own.terms[unit[1]])), own.of_block(unit[1])
    genes, columns = genes[pairs], np.searchsorted(panels.block.own, terms[pairs])
    texts = np.full((len(pairs), len(KINDS)), "", object)
    for provider in (provider for provider in reversed(own.providers) if provider.kind):
        found, kind = np.array(provider.reasons(panels.block, genes, columns), object), KINDS.index(provider.kind)
        texts[:, kind] = np.where(found == "", texts[:, kind], found)
    return pairs, _shares(ranker, unit[0], panels, genes, columns), texts


def _shares(ranker: Ranker, aspect: str, panels: Panels, genes: Array, columns: Array) -> Array:
    names = ranker.models.forest.names if ranker.models else [LINEAR_SCORE]
    values, sizes = panels.of_pairs(names, genes, columns), panels.columns[TERM_SIZE].values[0, columns]
    kinds = np.array([column.kind if (column := panels.columns.get(name)) else "" for name in names])
    present = [kind for kind in KINDS if kind in kinds]
    shuffled = [*present[1::2][::-1], *present[::2]]
    orders = [present, present[::-1], shuffled, shuffled[::-1]]
    groups = list(dict.fromkeys(frozenset(order[:count]) for order in orders for count in range(len(order) + 1)))
    masked = np.hstack([values * np.isin(kinds, ["", *group])[:, None] for group in groups])
    odds = full_log_odds(ranker.models, masked) if ranker.models else log_odds(masked[0])
    worth = dict(zip(groups, calibrated(odds.reshape(len(groups), -1), sizes, ranker.curve(aspect)).astype(float)))
    parts = np.zeros((len(genes), len(KINDS)))
    for order in orders:
        for count, kind in enumerate(order):
            parts[:, KINDS.index(kind)] += worth[frozenset(order[: count + 1])] - worth[frozenset(order[:count])]
    return ratio(parts / len(orders), worth[frozenset(present)][:, None])
