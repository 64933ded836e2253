"""CAFA's submission format."""

from collections.abc import Iterator

import numpy as np

from gopredict.exporting.ranked import Ranked
from gopredict.model.arrays import falling_within
from gopredict.model.scores import Scores, TopScores

MAX_TERMS = 1500
_PAIRS_BEFORE_PRUNING = 2**24


def submission(scores: Scores | TopScores, blocks: Iterator[Ranked], author: str) -> Iterator[str]:
    """Lines by gene. CAFA allows 1,500 terms a gene and scores in (0, 1] with three significant figures."""
    kept = [(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))]
    since_pruning = 0
    for block in blocks:
        positive = block.scores > 0
        kept.append((block.genes[positive], block.terms[positive].astype(np.int32), block.scores[positive]))
        if (since_pruning := since_pruning + positive.sum()) > _PAIRS_BEFORE_PRUNING:
            kept, since_pruning = [_best_of_each_gene(kept)], 0
    genes, terms, values = _best_of_each_gene(kept)
    yield f"AUTHOR {'_'.join(author.split())}\nMODEL 1\n"
    yield "KEYWORDS protein interactions, gene expression, machine learning.\n"
    for start in range(0, len(genes), 100_000):
        rows = zip(*(part[start : start + 100_000].tolist() for part in (genes, terms, values)))
        yield "".join(f"{scores.genes[gene]}\t{scores.terms[term]}\t{value:.3g}\n" for gene, term, value in rows)
    yield "END\n"


def _best_of_each_gene(
    parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    genes, terms, values = map(np.concatenate, zip(*parts))
    order = falling_within(genes, values)
    order = order[np.arange(len(order)) - np.searchsorted(genes[order], genes[order]) < MAX_TERMS]
    return genes[order], terms[order], values[order]
