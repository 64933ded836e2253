"""The rerank stage."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.learning.features import Context, Features
from gopredict.learning.lessons import BYTES_PER_GENE, lessons
from gopredict.learning.model import Ranker, require_lightgbm
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, entry_rows, row_of, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.evidence import ELECTRONIC
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores
from gopredict.networks.joining import joined
from gopredict.settings import LearningSettings, SolveSettings, TermChoice
from gopredict.weighting.combine import combine

log = logging.getLogger(__name__)


def rerank(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    solving: SolveSettings | None = None,
    settings: LearningSettings | None = None,
    executor: Executor | None = None,
) -> Scores:
    """Probabilities for the bias's terms, from one model for each aspect. Known pairs get 1, and NOT rows 0."""
    solving, settings, executor = solving or SolveSettings(), settings or LearningSettings(), executor or Executor()
    require_lightgbm()
    if bias.settings.negatives == "oracle":
        raise UserError("the learned ranker cannot use oracle negatives, which have seen the truth")
    if composite.terms:
        log.info("the learned ranker needs one set of network weights for all terms, so it fits them by SWSN")
        composite = combine(networks, bias, "swsn", executor)
    networks, bias = joined(networks, bias)
    train = (train if settings.iea else train.keeping(train.counts | ~train.with_evidence(ELECTRONIC))).over(bias.genes)
    terms = train.ontology.locate(bias.term_ids)
    if (
        (terms < 0).any()
        or (train.labels.T.tocsr()[terms] != bias.positives).nnz
        or composite.networks.genes != bias.genes
    ):
        raise UserError("the scores were not made from these annotations and networks")
    require_memory(8 * len(terms) * len(bias.genes), executor.memory, "the learned ranker", "predict fewer terms")
    settings = replace(settings, iea=settings.iea and bool(train.with_evidence(ELECTRONIC).any()))
    context = Context.of(train.ontology, networks, composite, bias.settings, solving)
    scores, events = np.empty((len(terms), len(bias.genes)), np.float32), {}
    for code in np.unique(train.ontology.aspects[terms]):
        rows, aspect = np.flatnonzero(train.ontology.aspects[terms] == code), train.ontology.aspect_names[code]
        ranker, events[aspect] = _learn(context, train, aspect, row_sizes(bias.positives)[rows], settings, executor)
        blocks, work = (
            panel_slices(len(rows)),
            partial(ranker.probabilities, Features(context, train, terms[rows], settings.iea)),
        )
        for block, panel in zip(
            blocks, executor.local.map(work, blocks, "reranking", BYTES_PER_GENE * len(bias.genes))
        ):
            scores[rows[block]] = panel[:, : block.stop - block.start].T
    for pairs, value in ((bias.denied, 0), (bias.positives, 1)):
        scores[entry_rows(pairs), pairs.indices] = value
    make_consistent(scores, bias.ontology.lineage[bias.terms][:, bias.terms])
    when = (
        "; ".join(set(events.values()))
        if len(set(events.values())) == 1
        else "; ".join(f"{k}: {v}" for k, v in events.items())
    )
    note = (
        f"the probability that the gene gains the term, given that it gains some predicted term of that aspect ({when})"
    )
    log.info("a score is %s", note)
    return Scores(bias.genes, bias.term_ids, scores, bias, "learned", note, solving)


def _learn(
    context: Context, train: Annotations, aspect: str, sizes: Array, settings: LearningSettings, executor: Executor
) -> tuple[Ranker, str]:
    """Learns from all terms of the usual sizes, however few are to be predicted."""
    choice = TermChoice((aspect,), min(TermChoice.min_size, sizes.min()), max(TermChoice.max_size, sizes.max()))
    found = lessons(context, train, choice, settings, executor)
    ranker, gained = Ranker.fit(found, settings.seed, executor), sum(lesson.gained.sum() for lesson in found)
    if not found:
        log.warning("%s: nothing can be held out, so the propagation score stays as it is, uncalibrated", aspect)
        return ranker, "in name only: too few annotations to calibrate on"
    if ranker.forest is None:
        log.warning(
            "%s: %d held-out pairs are too few to learn from, so the propagation score is only calibrated",
            aspect,
            gained,
        )
    else:
        evidence = "with" if settings.iea else "without"
        log.info(
            "%s: learned from %s held-out pairs in %d splits, %s IEA evidence",
            aspect,
            f"{gained:,}",
            len(found),
            evidence,
        )
    if not found[0].event.startswith("within"):
        log.info("%s: the annotations have no usable dates, so they were only hidden at random", aspect)
    return ranker, found[0].event


def make_consistent(scores: Array, lineage: Sparse) -> None:
    """No term keeps a higher score than an ancestor. Row t of `lineage` marks t and its ancestors.

    Raising ancestors to their descendants would do, and so would lowering the descendants. The mean of both does
    too, and leans neither way.
    """
    raised = scores.copy()
    for term in np.argsort(-row_sizes(lineage), kind="stable"):
        for ancestor in row_of(lineage, term):
            np.maximum(raised[ancestor], raised[term], out=raised[ancestor])
            np.minimum(scores[term], scores[ancestor], out=scores[term])
    scores += raised
    scores /= 2
