"""What the ranker of a new genome knows of each candidate: a protein, and a term that is common or that a donor has."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from gopredict.model.arrays import Array, Sparse, entry_rows, pattern, positions_of, ratio, row_shares, row_sizes
from gopredict.model.proteins import Alignments
from gopredict.model.ranker import Heads
from gopredict.ranker.genome.descriptors import expanded
from gopredict.ranker.genome.donors import Aspect, Donors, View
from gopredict.ranker.genome.tally import tally
from gopredict.ranker.providers.annotations import TERM_SIZE

VOTE = "vote with the prior"
_LEAST_VOTE, _LEAST_NEAR_VOTE, _LEAST_FREQUENCY = 0.012, 0.04, 0.015
_IMAGINED_PROTEINS, _IMAGINED_BITS = 30, 100


@dataclass(frozen=True)
class Queries:
    """Proteins of one genome. `near` has their nearest donors by embedding, with the cosine in place of the score."""

    lengths: Array
    composition: Array
    hits: Alignments
    vectors: Array | None = None
    near: Alignments | None = None

    def take(self, chosen: Array) -> Queries:
        """`chosen` is in ascending order."""
        places = positions_of(chosen, len(self.lengths))

        def of_chosen(hits: Alignments) -> Alignments:
            own = hits.take(slice(*np.searchsorted(hits.query, [chosen[0], chosen[-1] + 1])))
            own = own.take(places[own.query] >= 0)
            return replace(own, query=places[own.query])

        vectors = None if self.vectors is None else self.vectors[chosen]
        near = self.near and of_chosen(self.near)
        return Queries(self.lengths[chosen], self.composition[chosen], of_chosen(self.hits), vectors, near)


@dataclass(frozen=True)
class Candidates:
    """`features` have a value for each entry of `pairs`. So have the best `homologue` with the term, its `identity`,
    and the `nearest` donor with it by embedding."""

    pairs: Sparse
    features: dict[str, Array]
    homologue: Array
    identity: Array
    nearest: Array


class GenomeFeatures:
    """For one aspect. The hits of the whole genome say which terms it is likely to have at all."""

    def __init__(self, donors: Donors, aspect: Aspect, view: View, hits: Alignments, heads: list[Heads]) -> None:
        self.donors, self.aspect, self.view, self.heads = donors, aspect, view, heads
        self.by_term = view.frequencies(aspect)
        near = self.by_term["frequency in near species"]
        self.prior = self.by_term.get("frequency in its own species", near)
        hits = hits.take(aspect.speaks[hits.target])
        votes = np.bincount(hits.target, hits.bits / np.bincount(hits.query, hits.bits)[hits.query], len(aspect.speaks))
        self.usual = (votes @ aspect.held + _IMAGINED_PROTEINS * near) / (votes.sum() + _IMAGINED_PROTEINS)
        self.by_term |= {
            TERM_SIZE: view.visible @ aspect.counts,
            "mean vote over frequency": (self.usual + 1e-3) / (self.by_term["frequency"] + 1e-3),
            "depth": donors.ancestors,
            "children": donors.children,
        }
        self.common = np.flatnonzero(self.prior >= _LEAST_FREQUENCY)
        self.places = [
            positions_of(donors.ontology.locate(own.of(aspect.name).terms), len(donors.ontology)) for own in heads
        ]

    def of(self, queries: Queries) -> Candidates:
        aspect, shape = self.aspect, (len(queries.lengths), len(self.aspect.speaks))
        hits, near = (
            own.take(aspect.speaks[own.target]) for own in (queries.hits, queries.near or Alignments.joined([]))
        )
        voters, neighbours = hits.matrix(hits.bits**2, shape), near.matrix(np.exp(10 * near.bits), shape)
        pairs = self._candidates(voters, neighbours)
        genes, terms = entry_rows(pairs), pairs.indices
        features, best = self._of_homologues(pairs, voters, hits, queries.lengths)
        nearest = np.full(pairs.nnz, -1)
        if queries.near:
            by_embedding, nearest = self._of_neighbours(pairs, neighbours, near)
            features |= by_embedding
        features |= {name: values[terms] for name, values in self.by_term.items()}
        features["vote over the mean vote"] = features["vote by bits"] / (self.usual[terms] + 1e-3)
        described = zip(("composition", "embedding"), (queries.composition, queries.vectors), self.heads, self.places)
        for name, vectors, heads, places in described:
            if vectors is not None:
                fitted = (
                    expanded(vectors, heads.layer) @ heads.of(aspect.name).weights * np.any(vectors, axis=1)[:, None]
                )
                own = np.maximum(np.pad(fitted, [(0, 0), (0, 1)])[genes, places[terms]], 0)
                features[f"regression on {name}"] = own
                features[f"regression on {name} over frequency"] = own / (features["frequency"] + 0.01)
        everywhere = queries.hits.matrix(queries.hits.similarity, shape)
        features["best similarity in any aspect"] = _largest(everywhere)[genes]
        features["length"] = queries.lengths[genes]
        same = {"nearest species": max(self.view.nearest, 0.3), "own species": self.view.own >= 0}
        same |= {f"is {name}": aspect.name == name for name in ("BP", "CC")}
        features |= {name: np.full(pairs.nnz, value, np.float32) for name, value in same.items()}
        homologue, identity = np.append(hits.target, -1)[best], np.append(hits.identity, 0)[best]
        return Candidates(pairs, features, homologue, identity, np.append(near.target, -1)[nearest])

    def _candidates(self, voters: Sparse, neighbours: Sparse) -> Sparse:
        """No term has a higher vote or frequency than its ancestors, so these are candidates too."""
        count = voters.shape[0]
        starts = np.arange(count + 1) * len(self.common)
        pairs = csr_array(
            (np.ones(starts[-1], np.float32), np.tile(self.common, count), starts), (count, len(self.prior))
        )
        for own, least in ((voters, _LEAST_VOTE), (neighbours, _LEAST_NEAR_VOTE)):
            votes = row_shares(own) @ self.aspect.held
            votes.data *= votes.data >= least
            votes.eliminate_zeros()
            pairs = pairs + votes
        return pattern(pairs)

    def _of_homologues(
        self, pairs: Sparse, voters: Sparse, hits: Alignments, lengths: Array
    ) -> tuple[dict[str, Array], Array]:
        species, bits, top = self.donors.species[hits.target], hits.bits, np.sqrt(_largest(voters))
        in_species, depth = bits / hits.best_in_species(self.donors.species), np.sqrt(self.aspect.depths[hits.target])
        close = in_species**4 * np.sqrt(hits.similarity)
        votes = {
            "bits": bits,
            "squared bits": bits**2,
            "the best hits": (bits / top[hits.query]) ** 8,
            "similarity": hits.similarity**2,
            "orthologues": close,
            "each species' best": in_species == 1,
            "number": np.ones(len(bits)),
            "little-studied donors": bits**2 / depth**2,
            "well-studied donors": bits * depth,
            "its own species": bits * (species == self.view.own),
            "near species": bits * np.exp(5 * np.minimum(self.view.likeness[species], 0.8)),
        }
        highest = {
            "identity": hits.identity,
            "similarity": hits.similarity,
            "share of the top score": bits / top[hits.query],
            "bits a residue": bits / np.maximum(lengths, 1)[hits.query],
            "closeness for its depth": close / depth,
        }
        weights = np.column_stack([*votes.values(), *highest.values()])
        sums, largest, support, best = tally(pairs, voters, weights, self.aspect.labels)
        genes, summed = entry_rows(pairs), dict(zip(votes, np.ascontiguousarray(sums[:, : len(votes)].T)))
        totals = {name: np.bincount(hits.query, own, len(top)).astype(np.float32) for name, own in votes.items()}
        features = {f"vote by {name}": summed[name] / np.maximum(totals[name], 1e-9)[genes] for name in votes}
        features |= {f"best {name}": own for name, own in zip(highest, largest[:, len(votes) :].T)}
        for name in ("orthologues", "each species' best", "number"):
            features |= {f"support by {name}": summed[name], f"voters by {name}": totals[name][genes]}
        imagined = _IMAGINED_BITS * self.prior[pairs.indices]
        return features | {
            VOTE: (summed["bits"] + imagined) / (totals["bits"] + _IMAGINED_BITS)[genes],
            "best score": largest[:, 0],
            "annotations a donor": support / np.maximum(summed["bits"], 1e-9),
            "top score": top[genes],
            "top similarity": _largest(hits.matrix(hits.similarity, voters.shape))[genes],
            "donors' depth": ratio(totals["well-studied donors"], totals["bits"])[genes],
        }, best

    def _of_neighbours(self, pairs: Sparse, neighbours: Sparse, near: Alignments) -> tuple[dict[str, Array], Array]:
        own = self.donors.species[near.target] == self.view.own
        votes = {"nearest": neighbours.data, "all": np.ones(len(own)), "own species'": np.exp(5 * near.bits) * own}
        weights = np.column_stack([*votes.values(), np.maximum(near.bits, 0)])
        sums, largest, _, best = tally(pairs, neighbours, weights, self.aspect.labels)
        genes, count = entry_rows(pairs), pairs.shape[0]
        features = {
            f"vote of {name} embeddings": summed / np.maximum(np.bincount(near.query, values, count), 1e-9)[genes]
            for (name, values), summed in zip(votes.items(), sums.T)
        }
        top = _largest(near.matrix(near.bits, neighbours.shape))
        return features | {"best cosine": largest[:, -1], "top cosine": top[genes]}, best


def _largest(matrix: Sparse) -> Array:
    """Of each row, or 0."""
    return np.maximum.reduceat(np.append(matrix.data, np.float32(0)), matrix.indptr[:-1]) * (row_sizes(matrix) > 0)
