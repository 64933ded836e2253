"""What a new genome's own networks, and other programs' predictions, add to the transferred probabilities.

The genome has no truth to weigh them by. So a small neural network learns to tell a protein's transferred probability
from its neighbours' and from the programs', on the proteins that have a homologue. What it then says of any protein is
evidence, and is added to the log-odds. Noise adds nothing, and what only repeats the homologues adds little.
"""

import logging
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
from scipy.special import expit, rel_entr

from gopredict.compute.executor import Executor
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, panel_slices, times_panel
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_dots,
    column_sizes,
    compact,
    entry_rows,
    in_columns,
    mask_of,
    pattern,
    places_in,
    ratio,
    row_shares,
    row_sizes,
    scaled,
)
from gopredict.model.networks import Networks
from gopredict.model.ontology import Ontology
from gopredict.model.ranker import Perceptron
from gopredict.ranker.genome.tally import consistent
from gopredict.ranker.genome.transfer import LEAST_SCORE, Transferred
from gopredict.ranker.perceptron import fit_perceptron, knees_of, logged, outputs
from gopredict.ranker.prediction import SUREST, log_odds
from gopredict.ranker.providers.provider import leading

log = logging.getLogger(__name__)
_LEAST_EXPECTED_GENES, _LEAST_VOTE, _LEAST_PROTEINS = 1.5, 0.02, 50
_EXAMPLES = 600_000
# Evidence is named where it multiplies the odds by this much; a neighbour only where the score is worth reading.
_TELLING, _WORTH_A_REASON = 1.3, 0.03


@dataclass(frozen=True)
class OwnEvidence:
    """All over the genome's proteins. `predictions` are proteins x terms, propagated, by the program's name."""

    networks: Networks | None
    predictions: dict[str, Sparse]

    @property
    def layers(self) -> list[Sparse]:
        return [self.networks.layer(at) for at in range(len(self.networks.names))] if self.networks else []

    def witness(self, number: int) -> str:
        """Programs are numbered first, and then each network's proteins."""
        if number < len(self.predictions):
            return f"{list(self.predictions)[number]} predicts it"
        assert self.networks
        network, gene = divmod(number - len(self.predictions), len(self.networks.genes))
        return f"linked to {self.networks.genes[gene]}, which is likely to have it, in {self.networks.names[network]}"


@dataclass(frozen=True)
class _Block:
    """Up to WIDTH terms. `panel` has all their transferred probabilities, and the rest is of the candidate pairs."""

    terms: Array
    panel: Array
    genes: Array
    columns: Array
    features: Array

    @property
    def transferred(self) -> Array:
        return self.panel[self.genes, self.columns]


class _Side:
    """One aspect. The first feature is the term's mean probability, and each network's vote comes next."""

    def __init__(self, found: Transferred, shape: tuple[int, int], in_aspect: Array, own: OwnEvidence) -> None:
        found = found.take(in_aspect[found.terms])
        self.reliable = mask_of(found.genes[found.homologue >= 0], shape[0])
        self.by_term = compact(found.matrix(shape).T)
        expected = self.by_term @ self.reliable
        self.means = np.clip(expected / max(1, self.reliable.sum()), 1e-4, 0.99).astype(np.float32)
        self.predicted = [compact(in_columns(matrix, in_aspect).T) for matrix in own.predictions.values()]
        self.terms = np.flatnonzero((expected >= _LEAST_EXPECTED_GENES) | (sum(map(row_sizes, self.predicted)) > 0))
        layers = [scaled(layer, columns=self.reliable) for layer in own.layers]
        self.votes = [row_shares(layer) for layer in layers] + [row_shares(layer.power(3)) for layer in layers]
        self.of_genes = [(layer > 0).sum(axis=1) for layer in layers] + [layer.sum(axis=1) for layer in layers]
        self.of_genes += [column_sizes(matrix) for matrix in self.predicted]

    def block(self, part: slice) -> _Block:
        terms = self.terms[part]
        panel = as_panel(self.by_term[terms].T.toarray())
        panels = [times_panel(votes, panel) for votes in self.votes]
        panels += [as_panel(matrix[terms].T.toarray()) for matrix in self.predicted]
        # The choice of pairs must not look at the probabilities that are to be told.
        likely = (reduce(np.maximum, panels)[:, : len(terms)] >= _LEAST_VOTE) | (self.means[terms] >= _LEAST_VOTE)
        genes, columns = np.nonzero(likely)
        places = genes * WIDTH + columns
        features = [self.means[terms][columns], *(own.take(places) for own in panels)]
        features += [own[genes] for own in self.of_genes] + [row_sizes(own[terms])[columns] for own in self.predicted]
        return _Block(terms, panel, genes, columns, np.array(features, np.float32).T)


@dataclass(frozen=True)
class _Fit:
    """`explained` is the share of the homologues' information that it repeats, and `worth` each network's."""

    network: Perceptron
    knees: Array
    explained: float
    worth: Array


def with_own_evidence(
    found: Transferred, genes: int, ontology: Ontology, own: OwnEvidence, seed: int, executor: Executor
) -> Transferred:
    shape = genes, len(ontology)
    parts: list[Transferred] = []
    for code in np.unique(ontology.aspects[found.terms]).tolist():
        side = _Side(found, shape, ontology.aspects == code, own)
        if side.reliable.sum() < _LEAST_PROTEINS:
            log.warning(
                "%s: too few proteins have a homologue to weigh any other evidence", ontology.aspect_names[code]
            )
        elif len(blocks := panel_slices(len(side.terms))):
            fitted = _fitted(side, blocks, len(own.layers), seed, executor)
            parts += executor.local.map(partial(_updated, side, fitted), blocks, "propagating", 20_000 * genes)
    if not parts:
        return found
    changed = Transferred.joined(parts)
    pairs = pattern(pattern(found.matrix(shape)) + ontology.propagate(changed.matrix(shape)))
    whole = Transferred.of(entry_rows(pairs), pairs.indices, np.full(pairs.nnz, LEAST_SCORE / 2))
    places = places_in(pairs, found.genes, found.terms)
    for name, values in vars(found).items():
        getattr(whole, name)[places] = values
    places = places_in(pairs, changed.genes, changed.terms)
    whole.scores[places] = np.where(whole.scores[places] == SUREST, SUREST, np.minimum(changed.scores, SUREST))
    whole.witness[places] = changed.witness
    whole = replace(whole, scores=consistent(pairs, whole.scores, ontology.ancestors))
    return whole.take(whole.scores >= LEAST_SCORE)


def _fitted(side: _Side, blocks: list[slice], networks: int, seed: int, executor: Executor) -> _Fit:
    def sample(part: slice) -> tuple[Array, Array]:
        block = side.block(part)
        rows = np.flatnonzero(side.reliable[block.genes])
        rows = np.random.default_rng([seed, part.start]).permutation(rows)[: _EXAMPLES // len(blocks)]
        return block.features[rows], block.transferred[rows]

    X, y = map(np.concatenate, zip(*executor.local.map(sample, blocks)))
    knees, means = knees_of(X), X[:, 0]
    inputs, offsets = logged(X, knees), log_odds(means)
    network = fit_perceptron(inputs, y, offsets, np.ones(len(y), np.float32), np.arange(len(y)), [seed])
    told = expit(offsets + outputs(network, inputs))
    left, whole = ((rel_entr(y, own) + rel_entr(1 - y, 1 - own)).sum() for own in (told, means))
    raised = np.maximum(X[:, 1 : 1 + networks] - means[:, None], 0)
    worth = ratio((y - means) @ raised, column_dots(raised, raised))
    return _Fit(network, knees, float(np.clip(1 - ratio(left, whole, 1), 0, 1)), worth)


def _updated(side: _Side, fitted: _Fit, part: slice) -> Transferred:
    block = side.block(part)
    means, networks = block.features[:, 0], len(fitted.worth)
    gain = outputs(fitted.network, logged(block.features, fitted.knees))
    telling = gain > np.log(_TELLING)
    gain *= 1 - fitted.explained * side.reliable[block.genes]
    before = np.maximum(block.transferred, np.minimum(means, LEAST_SCORE))
    scores, witness = expit(log_odds(before) + gain), np.full(len(gain), -1, np.int32)
    told = np.flatnonzero(telling & (scores >= _WORTH_A_REASON))
    if networks and len(told):
        best = ((block.features[told, 1 : 1 + networks] - means[told, None]) * fitted.worth).argmax(axis=1)
        for network in np.unique(best).tolist():
            pairs, first = told[best == network], len(side.predicted) + network * len(block.panel)
            neighbours = leading(side.votes[network], block.panel, block.genes[pairs], block.columns[pairs])
            witness[pairs] = [first + own[0] if own else -1 for own in neighbours]
    for program in range(len(side.predicted)):
        witness[telling & (block.features[:, 1 + len(side.votes) + program] > 0)] = program
    found = replace(Transferred.of(block.genes, block.terms[block.columns], scores), witness=witness)
    return found.take((scores >= LEAST_SCORE) | (block.transferred > 0))
