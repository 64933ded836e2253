"""The rerank stage: fit a ranker, and apply one."""

import logging
from functools import partial

import numpy as np

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.compute.panels import panel_slices
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, entry_rows, row_of, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.evidence import ELECTRONIC
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores
from gopredict.propagation.combine import combine
from gopredict.ranker.boosting import require_lightgbm
from gopredict.ranker.features import BYTES_PER_GENE, Features
from gopredict.ranker.model import Model, Ranker
from gopredict.ranker.side import Context, TrainingSide
from gopredict.ranker.training_sets import training_sets
from gopredict.settings import LearningSettings, SolveSettings, TermChoice

log = logging.getLogger(__name__)


def fit_ranker(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    solving: SolveSettings | None = None,
    settings: LearningSettings | None = None,
    executor: Executor | None = None,
) -> Ranker:
    """Learn, from annotations hidden inside `train`, a ranker that `save` stores and `rerank` applies to any genome.

    Args:
        train: The annotations.
        networks: From `build_networks`.
        bias: From `label_bias`. There is a model for each aspect of its terms.
        composite: From `combine`.
        solving: The mu of the propagation that is one of the features.
        settings: Whether IEA rows are evidence, and the seed.
        executor: Threads and memory.
    """
    settings, executor = settings or LearningSettings(), executor or Executor()
    iea = settings.iea and bool(train.with_evidence(ELECTRONIC).any())
    require_lightgbm()
    context, train, terms = _prepared(train, networks, bias, composite, solving, iea, executor)
    models = []
    for code in np.unique(train.ontology.aspects[terms]):
        sizes, aspect = (
            train.term_sizes[terms[train.ontology.aspects[terms] == code]],
            train.ontology.aspect_names[code],
        )
        # It learns from all terms of the usual sizes, however few are to be predicted.
        choice = TermChoice((aspect,), min(TermChoice.min_size, sizes.min()), max(TermChoice.max_size, sizes.max()))
        models.append(
            Model.fit(aspect, training_sets(context, train, choice, settings.seed, executor), settings.seed, executor)
        )
    return Ranker(models, iea)


def rerank(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    solving: SolveSettings | None = None,
    settings: LearningSettings | None = None,
    executor: Executor | None = None,
    ranker: Ranker | None = None,
) -> Scores:
    """Probabilities for the bias's terms, terms x genes. Known pairs get 1, NOT rows 0, and no term more than a parent.

    Args:
        train: The annotations.
        networks: From `build_networks`.
        bias: From `label_bias`.
        composite: From `combine`.
        solving: The mu of the propagation that is one of the features.
        settings: For `fit_ranker`.
        executor: Threads and memory.
        ranker: From `fit_ranker` or `load`, perhaps of another genome. By default one is fitted on `train`.
    """
    executor = executor or Executor()
    networks, bias = joined(networks, bias)
    require_memory(8 * len(bias.terms) * len(bias.genes), executor.memory, "the learned ranker", "predict fewer terms")
    ranker = ranker or fit_ranker(train, networks, bias, composite, solving, settings, executor)
    context, train, terms = _prepared(train, networks, bias, composite, solving, ranker.iea, executor)
    scores, events = np.empty((len(terms), len(bias.genes)), np.float32), {}
    for code in np.unique(train.ontology.aspects[terms]):
        rows, model = (
            np.flatnonzero(train.ontology.aspects[terms] == code),
            ranker.of_aspect(train.ontology.aspect_names[code]),
        )
        work = partial(
            model.probabilities, Features(TrainingSide(context, train, terms[rows], train.latest_label_date))
        )
        blocks, events[model.aspect] = panel_slices(len(rows)), model.event
        for block, panel in zip(
            blocks, executor.local.map(work, blocks, "reranking", BYTES_PER_GENE * len(bias.genes))
        ):
            scores[rows[block]] = panel[:, : block.stop - block.start].T
    for pairs, value in ((bias.denied, 0), (bias.positives, 1)):
        scores[entry_rows(pairs), pairs.indices] = value
    make_consistent(scores, bias.ontology.lineage[bias.terms][:, bias.terms])
    when = model.event if len(set(events.values())) == 1 else "; ".join(map(": ".join, events.items()))
    note = (
        f"the probability that the gene gains the term, given that it gains some predicted term of that aspect ({when})"
    )
    log.info("a score is %s", note)
    return Scores(
        scores, genes=bias.genes, terms=bias.term_ids, labels=bias, scorer="learned", note=note, settings=solving
    )


def _prepared(
    train: Annotations,
    networks: Networks,
    bias: Bias,
    composite: Composite,
    solving: SolveSettings | None,
    iea: bool,
    executor: Executor,
) -> tuple[Context, Annotations, Array]:
    """With the annotations over the networks' genes, and the places of the bias's terms among theirs."""
    if bias.settings.negatives == "oracle":
        raise UserError("the learned ranker cannot use oracle negatives, which have seen the truth")
    networks, bias = joined(networks, bias)
    # The features need one network for all terms.
    composite = combine(networks, bias, "swsn", executor) if composite.terms else composite
    train = (train if iea else train.keeping(train.passes_filter | ~train.with_evidence(ELECTRONIC))).over(bias.genes)
    terms = train.ontology.locate(bias.term_ids)
    if (
        (terms < 0).any()
        or (train.labels.T.tocsr()[terms] != bias.positives).nnz
        or composite.networks.genes != bias.genes
    ):
        raise UserError("the scores were not made from these annotations and networks")
    mu = (solving or SolveSettings()).mu
    return Context.of(train.ontology, networks, composite, bias.settings, mu, iea), train, terms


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
