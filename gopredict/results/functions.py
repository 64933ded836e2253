"""What a gene is likely to do.

A term is ranked by what it would tell: p log2(p / q) bits, where p is its score for the gene, and q what is usual for
such a gene. So a broad term that suits every gene tells nothing, however likely it is.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, falling_within, pick, ratio, row_of
from gopredict.model.bias import Labels
from gopredict.model.genome import GenomeScores
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores
from gopredict.results.candidates import uncharacterised
from gopredict.results.gene_lists import find_genes
from gopredict.results.ranked import Ranked, chosen_terms, ranked_table
from gopredict.settings import POSITIVE

log = logging.getLogger(__name__)
LEVELS = ("none", "weak", "good")
# The bits from which the evidence counts as weak, and as good.
_BITS = (0.1, 0.5)
_KNOWN_NAMED, _RAREST = 12, 1e-6


@dataclass(frozen=True)
class Functions:
    """Parallel arrays, by gene and then by falling `bits`. `terms` index the predicted terms."""

    genes: Array
    terms: Array
    scores: Array
    usual: Array
    bits: Array

    @property
    def levels(self) -> Array:
        """Places in LEVELS."""
        return np.searchsorted(_BITS, self.bits, "right")

    def take(self, rows: Array) -> Functions:
        return Functions(*(values[rows] for values in vars(self).values()))


def best_functions(scores: Scores, genes: Array, terms: Array, top: int, level: int = 0) -> Functions:
    """Of the `terms`, each gene's `top` new ones, of which none is above another. One pass over those rows.

    `level` is the lowest place in LEVELS that is wanted.
    """
    labels, kept = scores.labels, 6 * top + 30
    unknown, aspects = uncharacterised(labels), labels.ontology.aspects[labels.terms]
    frequencies = labels.sizes[labels.terms] / np.maximum((~unknown).sum(axis=1), 1)[aspects] + _RAREST
    # Until the end, `genes` of the best are places in the list. `floors` has the bits that a further term would need.
    best, floors = [], np.full(len(genes), (0, *_BITS)[level], np.float32)
    for rows in np.array_split(terms, -(-len(terms) * len(scores.genes) // 2**22)):
        block = np.array(scores.scores[slice(rows[0], rows[-1] + 1) if np.ptp(rows) < len(rows) else rows])
        block[labels.positives[rows].nonzero()] = 0
        alike = unknown[aspects[rows]]
        means = [ratio(np.einsum("ij,ij->i", block, own), own.sum(axis=1)) for own in (~alike, alike)]
        usuals = np.maximum(means, frequencies[rows]).astype(np.float32)
        most_bits = np.maximum(-np.log2(usuals.min(axis=0)), 1)
        row, place = np.nonzero(block.take(genes, axis=1) * most_bits[:, None] > floors)
        values, usual = block[row, genes[place]], usuals[1 * alike[row, genes[place]], row]
        # Where nothing tells, the likelier terms still come first.
        bits = values * np.maximum(np.log2(np.maximum(values, 1e-20) / usual), 1e-6)
        best.append(Functions(place, rows[row], values, usual, bits).take(bits >= floors[place]))
        if sum(len(part.genes) for part in best) > 2 * kept * len(genes):
            best = [_most_telling(best, kept, floors)]
    found = _most_telling(best, kept, floors)
    found = replace(found, genes=genes[found.genes])
    return found.take(_unrelated(found, labels.ontology.lineage[labels.terms][:, labels.terms], top))


def _most_telling(parts: list[Functions], kept: int, floors: Array) -> Functions:
    """Raises the floors of the genes that have their fill."""
    whole = Functions(*map(np.concatenate, zip(*(vars(part).values() for part in parts))))
    whole = whole.take(falling_within(whole.genes, whole.bits))
    places = np.arange(len(whole.genes)) - np.searchsorted(whole.genes, whole.genes)
    floors[whole.genes[places == kept - 1]] = whole.bits[places == kept - 1]
    return whole.take(places < kept)


def _unrelated(found: Functions, lineage: Sparse, top: int) -> Array:
    above = {term: set(row_of(lineage, term).tolist()) for term in np.unique(found.terms).tolist()}
    chosen: dict[int, list[int]] = {}
    rows = []
    for row, (gene, term) in enumerate(zip(found.genes.tolist(), found.terms.tolist())):
        own = chosen.setdefault(gene, [])
        if len(own) < top and above[term].isdisjoint(own) and not any(term in above[other] for other in own):
            own.append(term)
            rows.append(row)
    return np.array(rows, int)


def likely_functions(
    scores: Scores,
    names: Sequence[str],
    top: int = 20,
    aspects: Sequence[str] = (),
    networks: Networks | None = None,
    composite: Composite | None = None,
    executor: Executor | None = None,
    train: Annotations | None = None,
) -> dict[str, Any]:
    """Each gene's most telling new terms, of which none is an ancestor of another. The log has the known ones.

    Args:
        scores: The whole matrix, or a new genome's scores.
        names: Genes, by any of their names.
        top: Terms for each gene.
        aspects: The only aspects to offer.
        networks: With `composite`, what the scores were made from. Each hit is then explained.
        composite: See `networks`.
        executor: Threads and memory.
        train: The annotations behind learned scores, which their explanations need.

    Returns:
        Columns by name, with a row for each hit. `usual` is the term's score for such a gene with no evidence, `bits`
        is what the term would tell, and `evidence` says so in a word.
    """
    POSITIVE.require(top, "top")
    labels, places = scores.labels, find_genes(names, scores.genes, scores.labels.aliases)
    genes = np.array(list(dict.fromkeys(places[places >= 0].tolist())))
    scores = scores.with_evidence() if isinstance(scores, GenomeScores) else scores
    found = best_functions(scores, genes, chosen_terms(labels, aspects), top)
    for gene in genes[:_KNOWN_NAMED].tolist():
        _say_what_is_known(labels, gene, aspects, found.levels[found.genes == gene].any())
    firsts = np.flatnonzero(np.diff(found.genes, prepend=-1))
    ranks = np.arange(len(found.genes)) + 1 - np.repeat(firsts, np.diff(firsts, append=len(found.genes)))
    _, same, counts = np.unique([found.genes, found.bits], axis=1, return_inverse=True, return_counts=True)
    whole = ranked_table(labels, Ranked(found.terms, ranks, found.genes, found.scores, counts[same.ravel()] - 1))
    table = {name: whole[name] for name in ("gene", "rank", "term", "term_name", "aspect", "score", "iea", "tied_with")}
    table |= {"usual": found.usual, "bits": found.bits, "evidence": pick(LEVELS, found.levels)}
    if isinstance(scores, GenomeScores):
        table["reasons"] = scores.grounds.in_words(scores.entries_of(found.genes, found.terms))
    elif networks and composite and len(ranks):
        from gopredict.results.explain import explain

        table |= explain(scores, networks, composite, table["term"], table["gene"], executor, train)
    return table


def _say_what_is_known(labels: Labels, gene: int, aspects: Sequence[str], has_evidence: bool) -> None:
    name, ontology, known = labels.genes[gene], labels.ontology, row_of(labels.leaves, gene)
    if about := ", ".join(filter(None, labels.aliases.described.get(name, ()))):
        log.info("%s: %s", name, about)
    known = known[ontology.in_aspects(aspects)[known]]
    for code in np.unique(ontology.aspects[known]).tolist():
        own = known[ontology.aspects[known] == code]
        names = pick(ontology.names, own[np.argsort(labels.sizes[own], kind="stable")])
        more = f"; and {len(names) - _KNOWN_NAMED} more" * (len(names) > _KNOWN_NAMED)
        log.info(
            "%s is known in %s for: %s%s", name, ontology.aspect_names[code], "; ".join(names[:_KNOWN_NAMED]), more
        )
    if not has_evidence:
        log.warning("%s: there is no real evidence for any new term. Any listed would suit most such genes", name)
