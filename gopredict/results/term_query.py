"""The likeliest new genes of some terms, by the learned ranker."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evidence.networks import for_annotations
from gopredict.model.annotations import Annotations
from gopredict.model.networks import Composite, Networks
from gopredict.model.ranker import Ranker
from gopredict.model.scores import Scores
from gopredict.propagation.label_bias import label_bias
from gopredict.ranker.features import Features
from gopredict.ranker.reasons import reasons_for
from gopredict.ranker.rerank import RankingWork, ranking_job
from gopredict.ranker.shipped import is_gene_ontology
from gopredict.results.candidates import eligible
from gopredict.results.query import Answer, query
from gopredict.results.ranked import Ranked, ranked_genes, ranked_table
from gopredict.settings import POSITIVE, SEED, CandidateSettings, SolveSettings, TermChoice, require_choice

log = logging.getLogger(__name__)
_SHORT_LIST = 10


@dataclass(frozen=True)
class TermAnswer:
    """Each term's best new genes, with what it takes to explain them."""

    scores: Scores
    hits: Ranked
    train: Annotations
    networks: Networks
    features: dict[str, Features]
    propagated: Callable[[], Answer]

    @property
    def terms(self) -> list[str]:
        return self.scores.terms

    @property
    def composite(self) -> Composite:
        """The networks' weights for each term by itself, which say how well each fits it."""
        return self.propagated().composite

    def table(self, explain: bool = False, executor: Executor | None = None) -> dict[str, Any]:
        """Columns by name, with a row for each hit. `expected` is the sum of the term's scores down to that hit."""
        hits, table = self.hits, ranked_table(self.scores.labels, self.hits)
        sums = np.cumsum(hits.scores, dtype=float)
        table["expected"] = (sums - (sums - hits.scores)[np.searchsorted(hits.terms, hits.terms)]).astype(np.float32)
        del table["known"]
        if explain and len(hits.terms):
            pairs = hits.terms, hits.genes, hits.scores
            table |= reasons_for(
                self.scores, self.train, self.networks, *pairs, executor or Executor(), self.features
            ).columns()
        last = {name: table.pop(name) for name in ("tied_with", "gene_type", "description")}
        return table | last

    def recall(self, seed: int = SEED, executor: Executor | None = None) -> dict[str, Any]:
        """Columns by name, with a row for each term. `expected` is how many of its hits to expect right, if all were
        studied. The recall of hidden genes is that of propagation."""
        expected = np.bincount(self.hits.terms, self.hits.scores, len(self.terms)).astype(np.float32)
        return self.propagated().recall(seed, executor) | {"expected": expected}

    def log_confidence(self, seed: int = SEED, executor: Executor | None = None) -> None:
        """Of the first term."""
        scores = self.hits.scores[self.hits.terms == 0]
        for count in sorted({min(_SHORT_LIST, len(scores)), len(scores)} - {0}):
            log.info("if the first %d were all studied, expect %.1f to have the term", count, scores[:count].sum())


def query_terms(
    train: Annotations,
    networks: Networks,
    choice: TermChoice,
    top: int = 50,
    method: str | None = None,
    ranker: Ranker | None = None,
    settings: SolveSettings | None = None,
    executor: Executor | None = None,
    candidates: CandidateSettings | None = None,
) -> TermAnswer | Answer:
    """Find the likeliest new genes of some terms. Their scores are those of a default `run`.

    Args:
        train: The annotations.
        networks: From `build_networks`.
        choice: The terms.
        top: Hits for each term.
        method: `learned`, or `swsn-albias` for `query`'s scores. By default the first, within the Gene Ontology.
        ranker: As for `rerank`.
        settings: Mu.
        executor: Threads and memory.
        candidates: Which genes may be hits.

    Returns:
        An answer with `table(explain)` and `recall(seed)`.
    """
    POSITIVE.require(top, "top")
    method = method or ("learned" if ranker or is_gene_ontology(train.ontology) else "swsn-albias")
    require_choice(method, ("learned", "swsn-albias"), "method")
    if ranker and method != "learned":
        raise UserError(f"`model=` is for the learned ranker, not for the method {method}")
    networks = for_annotations(networks, train, executor)
    bias = label_bias(train, choice, reference=networks.reference if method == "learned" else None)
    propagated = cache(partial(query, networks, bias, top, settings, executor, candidates))
    if method != "learned":
        return propagated()
    job = ranking_job(train, networks, bias, None, settings, None, executor or Executor(), ranker)
    scores, features = job.run(executor).collected(), cast(RankingWork, job.work).features
    hits = Ranked.joined(
        list(ranked_genes(scores, np.arange(len(scores.terms)), top, True, None, eligible(scores.labels, candidates)))
    )
    return TermAnswer(scores, hits, train, networks, features, propagated)
