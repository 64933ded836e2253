"""A job that scores all genes for all terms, block by block, whatever gives the scores."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.job import Job
from gopredict.compute.panels import panel_slices
from gopredict.model.arrays import Array
from gopredict.model.bias import Labels
from gopredict.model.scores import Effort, RowStream, Scores, TopScores, best_of_rows
from gopredict.settings import SolveSettings

log = logging.getLogger(__name__)
Scorer = Callable[[slice], tuple[Array, Effort]]
# About sixteen arrays of a block's size are alive at once, counting the results that wait to be written.
_BYTES_PER_SCORE = 64


@dataclass(frozen=True)
class ScoredBlock:
    """Terms x genes or, where only the top genes are kept, terms x ranks."""

    scores: Array
    genes: Array
    ties_cut: Array
    effort: Effort


@dataclass(frozen=True)
class ScoreAssembler:
    labels: Labels
    scorer: str
    note: str
    settings: SolveSettings | None = None
    top: int = 0
    reference_date: int = 0

    def job(self, score: Scorer, blocks: list[slice] | None = None, allowed: Array | None = None) -> Job:
        """`score` gives genes x terms for a block of the terms. `allowed`, aspects x genes, limits the top genes."""
        blocks = blocks or panel_slices(len(self.labels.terms))
        unit_bytes = _BYTES_PER_SCORE * len(self.labels.genes) * max(32, blocks[0].stop)
        return Job("scores", partial(_score_block, score, self.labels, self.top, allowed), blocks, self, unit_bytes)

    def assemble(self, results: Iterator[ScoredBlock]) -> Scores | TopScores:
        bias, effort = self.labels, Effort()
        blocks = self._counted(results, effort)
        details: dict[str, Any] = {"genes": bias.genes, "terms": bias.term_ids, "labels": bias, "effort": effort}
        details |= {"scorer": self.scorer, "note": self.note, "settings": self.settings}
        details["reference_date"] = self.reference_date
        if self.top:
            genes, scores, ties = map(np.concatenate, zip(*((b.genes, b.scores, b.ties_cut) for b in blocks)))
            return TopScores(genes, scores, ties, **details)
        stream = RowStream((len(bias.terms), len(bias.genes)), (block.scores for block in blocks))
        return Scores(stream, **details)

    def _counted(self, results: Iterator[ScoredBlock], effort: Effort) -> Iterator[ScoredBlock]:
        for block in results:
            effort.add(block.effort)
            yield block
        if self.settings and effort.flops:
            log.info(
                "%s: %s terms x %s genes; %.1f iterations a term (at most %d), %.3g flops, "
                "true residual norm %.2g (largest entry %.2g)",
                self.settings.solver,
                f"{len(self.labels.terms):,}",
                f"{len(self.labels.genes):,}",
                effort.iterations / len(self.labels.terms),
                effort.most_iterations,
                effort.flops,
                effort.residual_norm,
                effort.largest_residual,
            )


def _score_block(score: Scorer, labels: Labels, top: int, allowed: Array | None, block: slice) -> ScoredBlock:
    columns, effort = score(block)
    rows = np.empty((block.stop - block.start, len(columns)), np.float32)
    _transpose_clipped(columns, rows)
    if not top:
        return ScoredBlock(rows, np.empty(0, np.int32), np.empty(0, np.int32), effort)
    rows[labels.positives[block].nonzero()] = -np.inf
    if allowed is not None:
        rows[~allowed[labels.ontology.aspects[labels.terms[block]]]] = -np.inf
    genes, scores, ties_cut = best_of_rows(rows, top)
    return ScoredBlock(scores, genes, ties_cut, effort)


@kernel
def _transpose_clipped(columns: Array, rows: Array) -> None:
    for start in range(0, len(columns), 64):
        tile = columns[start : start + 64]
        for term in range(len(rows)):
            out = rows[term, start : start + 64]
            for gene in range(len(tile)):
                out[gene] = min(max(tile[gene, term], 0.0), 1.0)
