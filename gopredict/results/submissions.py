"""Submissions to the CAFA challenges: the format of rounds 2 to 4, and that of the rounds held on Kaggle."""

import logging
import re
from collections.abc import Iterator

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.io.tsv import as_text
from gopredict.model.arrays import Array, falling_within, pick, row_sizes
from gopredict.model.genome import GenomeScores
from gopredict.model.scores import Scores, TopScores
from gopredict.results.ranked import Ranked

log = logging.getLogger(__name__)
MAX_TERMS = 1500
_TARGET_ID = re.compile(r"(M|T|EFI)\d{5,20}")
_PAIRS_BEFORE_PRUNING = 2**24
Pairs = tuple[Array, Array, Array]


def cafa_submission(scores: Scores | TopScores, blocks: Iterator[Ranked], author: str) -> Iterator[str]:
    """Scores have two decimals and must be above 0.00, so lower ones are left out."""
    names = _target_ids(scores)
    genes, terms, values = _best_pairs(scores, blocks, np.nextafter(np.float32(0.005), np.float32(1)))
    yield f"AUTHOR {'_'.join(author.split()) or 'gopredict'}\nMODEL 1\n"
    used = (
        "sequence alignment, homolog" if isinstance(scores, GenomeScores) else "protein interactions, gene expression"
    )
    yield f"KEYWORDS {used}, machine learning.\n"
    yield from _lines(names, scores.terms, (genes, terms, values), ".2f")
    yield "END\n"


def kaggle_submission(scores: Scores | TopScores, blocks: Iterator[Ranked]) -> Iterator[str]:
    """No header, and scores in (0, 1] with three significant figures."""
    pairs = _best_pairs(scores, blocks, np.nextafter(np.float32(0), np.float32(1)))
    yield from _lines(scores.genes, scores.terms, pairs, ".3g")


def _target_ids(scores: Scores | TopScores) -> list[str]:
    """Each gene's target id, if an alias table gave it one, or else its name."""
    targets = {gene: name for name, gene, _ in scores.labels.aliases.entries() if _TARGET_ID.fullmatch(name)}
    names = [gene if _TARGET_ID.fullmatch(gene) else targets.get(gene, gene) for gene in scores.genes]
    if others := [name for name in names if not _TARGET_ID.fullmatch(name)]:
        log.warning(
            "%s genes have no CAFA target id (%s), which evaluators accept but CAFA's checker does not: predict again "
            "with the challenge's table of targets as `ids=` and as `genes=`",
            f"{len(others):,}",
            examples(others),
        )
    return names


def _lines(genes: list[str], terms: list[str], pairs: Pairs, form: str) -> Iterator[str]:
    genes, terms = list(map(as_text, genes)), list(map(as_text, terms))
    for start in range(0, len(pairs[0]), 100_000):
        gene, term, value = (part[start : start + 100_000].tolist() for part in pairs)
        yield "".join(
            map(f"{{}}\t{{}}\t{{:{form}}}\n".format, pick(genes, gene), pick(terms, term), value, strict=True)
        )


def _best_pairs(scores: Scores | TopScores, blocks: Iterator[Ranked], least: np.float32) -> Pairs:
    """By gene and falling score. A target may have 1,500 terms, in all aspects together."""
    ontology = scores.labels.ontology
    # Of equal scores the general terms stay, since an evaluator would add them to their descendants anyway.
    depths = row_sizes(ontology.lineage)[scores.labels.terms]
    kept = [(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))]
    since_pruning = offered = too_low = 0
    for block in blocks:
        high = block.scores >= least
        count = int(high.sum())
        kept.append((block.genes[high], block.terms[high].astype(np.int32), block.scores[high]))
        offered, too_low = offered + count, too_low + int(np.count_nonzero(block.scores[~high]))
        if (since_pruning := since_pruning + count) > _PAIRS_BEFORE_PRUNING:
            kept, since_pruning = [_best_of_each_gene(kept, depths)], 0
    pairs = _best_of_each_gene(kept, depths)
    if not offered:
        raise UserError("no score is high enough for this format, which has no place for scores that round to 0")
    if too_low:
        log.info("left out %s scores that round to 0.00; `format=kaggle` keeps them", f"{too_low:,}")
    if offered > len(pairs[0]):
        log.info("left out %s scores past the limit of %d terms a gene", f"{offered - len(pairs[0]):,}", MAX_TERMS)
    return pairs


def _best_of_each_gene(parts: list[Pairs], depths: Array) -> Pairs:
    genes, terms, values = map(np.concatenate, zip(*parts))
    order = np.argsort(depths.astype(np.uint16)[terms], kind="stable")
    order = order[falling_within(genes[order], values[order])]
    order = order[np.arange(len(order)) - np.searchsorted(genes[order], genes[order]) < MAX_TERMS]
    return genes[order], terms[order], values[order]
