"""What reaches a gene from the term's known genes."""

from collections.abc import Iterator

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import larger, load, splat, store, where_at_most
from gopredict.compute.panels import spread_product, times_panel
from gopredict.model.arrays import Array, column_dots, pick, row_shares
from gopredict.propagation.priors import targets
from gopredict.ranker.providers.provider import Feature, Provider, leading
from gopredict.ranker.side import Block, TrainingSide

LINEAR_SCORE = "linear score"


class NetworkSupport(Provider):
    kind = "networks"

    def __init__(self, side: TrainingSide) -> None:
        super().__init__(side)
        networks = side.genome.networks
        self.layers = [networks.layer(position) for position in range(len(networks.names))]
        self.layer_degrees = [np.maximum(layer.sum(axis=1), 1e-20) for layer in self.layers]
        self.degrees, self.networks = side.network.sum(axis=1), (networks.neighbour_counts > 0).sum(axis=0)

    def features(self, block: Block) -> Iterator[Feature]:
        side, known, prior = self.side, block.known, targets(block)
        linear = side.propagator.solve(prior)[0]
        yield Feature(LINEAR_SCORE, linear, scaled=True)
        yield Feature("neighbours' linear scores", times_panel(side.votes, linear), scaled=True)
        yield Feature("neighbours' priors", times_panel(side.votes, prior - known), scaled=True)
        # The network is symmetric, so the known genes' own rows say what reaches the others.
        reach = spread_product(block.holders, side.network)
        yield Feature("support in 1 step", reach, scaled=True)
        yield Feature("support in 2 steps", times_panel(side.network, reach), scaled=True)
        yield Feature("votes", votes := reach / np.maximum(self.degrees, 1e-20)[:, None])
        yield Feature("neighbours' related terms", times_panel(side.votes, block.nearly), scaled=True)
        best, supporting = np.zeros((2, *known.shape), np.float32)
        for layer, degrees in zip(self.layers, self.layer_degrees):
            _note_votes(spread_product(block.holders, layer), degrees, best, supporting)
        yield Feature("best network's votes", best, scaled=True)
        yield Feature("supporting networks", supporting)
        yield Feature("cohesion", column_dots(votes, known) / block.sizes)
        yield Feature("degree", self.degrees[:, None])
        yield Feature("networks", self.networks[:, None])

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        names, networks, known = self.side.train.genes, self.side.genome.networks.names, block.known
        places = np.arange(len(genes)), columns
        support = np.array([times_panel(row_shares(layer[genes]), known)[places] for layer in self.layers])
        weights = self.side.composite.weights[0]
        best, found = (support * (weights + 0.1 / len(weights))[:, None]).argmax(axis=0), [""] * len(genes)
        for network in np.unique(best):
            pairs = np.flatnonzero(best == network)
            for pair, own in zip(pairs, leading(self.layers[network], known, genes[pairs], columns[pairs], 3)):
                which = f"which {'has' if len(own) == 1 else 'have'} this term"
                found[pair] = f"linked to {', '.join(pick(names, own))}, {which}, in {networks[network]}" if own else ""
        between = leading(self.side.votes, times_panel(self.side.network, known), genes, columns)
        return [
            direct or "".join(f"linked to the term's genes through {names[gene]}" for gene in through)
            for direct, through in zip(found, between)
        ]


@kernel
def _note_votes(reach: Array, degrees: Array, best: Array, supporting: Array) -> None:
    zero, one = splat(reach, 0), splat(reach, 1)
    for gene in range(len(reach)):
        reached = load(reach, gene)
        store(best, gene, larger(reached / splat(reach, degrees[gene]), load(best, gene)))
        store(supporting, gene, load(supporting, gene) + where_at_most(reached, zero, zero, one))
