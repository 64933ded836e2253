"""The whole job: from annotations and sources to scores, by a named method."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evaluation.chronology import check_reference
from gopredict.evidence.networks import build_networks, for_annotations
from gopredict.evidence.others import reference_date
from gopredict.evidence.proteome import Proteome
from gopredict.genes.annotate import Later, as_truth
from gopredict.io.artifacts.provenance import History
from gopredict.io.artifacts.store import FilePath, load
from gopredict.io.outputs import Outputs
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import column_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.ranker import Ranker
from gopredict.model.records import Records
from gopredict.model.scores import Scores
from gopredict.propagation.combine import Weights, combine
from gopredict.propagation.label_bias import label_bias
from gopredict.ranker.scorers import score_with
from gopredict.ranker.shipped import is_gene_ontology
from gopredict.results.export import export
from gopredict.settings import (
    BEST,
    PROPAGATION,
    EvaluationSettings,
    ExportSettings,
    Method,
    NetworkSettings,
    SplitSettings,
    TermChoice,
    TuningSettings,
    named_method,
)

if TYPE_CHECKING:
    from gopredict.studies.evaluate import Results
    from gopredict.studies.tuning.choice import Tuning

log = logging.getLogger(__name__)
_SETS_FOR_SHARED_WEIGHTS = 100


@dataclass(frozen=True)
class Run:
    """Every stage's value. `method` is as it ran, with any tuned parameters."""

    method: Method
    train: Annotations
    networks: Networks
    bias: Bias
    composite: Composite
    scores: Scores
    tuning: Tuning | None = None
    results: Results | None = None


def run(
    train: Annotations,
    sources: Iterable[Records] | Networks = (),
    method: str | Method = BEST,
    choice: TermChoice | None = None,
    *,
    proteome: Proteome | None = None,
    ranker: Ranker | None = None,
    genes: Sequence[str] = (),
    network_settings: NetworkSettings | None = None,
    weights: Weights | None = None,
    tuning: TuningSettings | None = None,
    oracle: Later | None = None,
    truth: Later | None = None,
    evaluation: EvaluationSettings | None = None,
    output: FilePath | Outputs | None = None,
    top: int = 20,
    report: bool = False,
    executor: Executor | None = None,
) -> Run:
    """Build the networks, weigh them, score every gene for every chosen term and, given a truth, measure the result.

    Args:
        train: The annotations to learn from.
        sources: Tables from `read_edges`, `read_profiles` and `read_attributes`, or networks that are already built.
            With none, the domains and partners in the annotations' With/From column.
        method: A name in `METHODS`, or one of them with other parts: `METHODS["genemania"].changed({"mu": 0.3})`.
            By default the learned ranker; but `swsn-albias` outside the Gene Ontology, or with `weights` or `tuning`.
        choice: The terms to predict.
        proteome: Sequences, a reference and embeddings. A folder keeps the search, and the next run there reuses it.
        ranker: From `train_ranker` or `load`, in place of the shipped one.
        genes: The only genes to use.
        network_settings: How sources become networks.
        weights: Weights by network, or by term and network, in place of fitted ones.
        tuning: If given, the pseudocount, the growth and mu are tuned first, inside `train`.
        oracle: The later annotations that the negatives of that name look at.
        truth: Later annotations to score against. They reach no prediction.
        evaluation: The metrics, and the evidence codes of the truth.
        output: A folder for what the command `run` writes. The scores then stream to it and are never held whole.
        top: New genes for each term in the folder's predictions.tsv.
        report: Whether the folder gets report.html.
        executor: Threads and memory.

    Returns:
        Every stage's value: `train`, `networks`, `bias`, `composite`, `scores` (terms x genes), `tuning`, `results`.
    """
    method = named_method(method)
    choice, evaluation, executor = choice or TermChoice(), evaluation or EvaluationSettings(), executor or Executor()
    if tuning and (method.bias.bias, method.bias.negatives) != ("albias", "prior"):
        raise UserError("tuning is for ALBias with prior negatives: drop `bias=` or `negatives=`")
    if ranker and method.scorer != "learned":
        raise UserError(f"`model=` is for the learned ranker, not for the method {method.name}")
    with folder_of(output, method.name, report) as output:
        if output:
            output.check(output.folder / "scores.h5", "scores")
        if isinstance(sources, Networks):
            if proteome:
                raise UserError("networks that are already built take no `proteome=`: give it to `build_networks`")
            networks = for_annotations(sources, train, executor)
        else:
            sources = list(sources)
            proteome = with_stored_search(proteome, train, output, executor) if proteome and output else proteome
            networks = build_networks(sources, train, (), genes, network_settings, executor, proteome)
        later = truth and as_truth(truth, train.ontology, networks.aliases, evaluation)
        method = _resolved(method, train, networks, bool(tuning or weights), ranker)
        if later and method.scorer in ("learned", "homology"):
            check_reference(reference_date(networks.reference, train), train, later, evaluation.later_reference)
        if method.scorer == "learned":
            choice = replace(choice, max_size=choice.max_size or max(len(train.genes), choice.min_size))
        tuned = None
        if tuning:
            from gopredict.studies.tuning.search import tune

            splitting = SplitSettings(seed=method.bias.seed)
            tuned = tune(networks, train, choice, tuning, splitting, weights or method.weighting, executor=executor)
            # A parameter that the caller has moved from its default stays where it is.
            kept = {name for name, value in method.parameters.items() if value != PROPAGATION.parameters[name]}
            method = method.changed({name: value for name, value in tuned.parameters.items() if name not in kept})
        seen = oracle and as_truth(oracle, train.ontology, train.aliases, evaluation)
        bias = label_bias(train, choice, method.bias, seen, networks.reference)
        composite = combine(networks, bias, weights or method.weighting, executor)
        scores = score_with(method, train, networks, bias, composite, executor, ranker)
        if output:
            output.history.parameters |= (
                {"method": method.name} | method.parameters | ({"weighting": "given"} if weights else {})
            )
            scores = load(output.save(output.folder / "scores.h5", scores))
        found = Run(method, train, networks, bias, composite, scores if output else scores.collected(), tuned)
        if later:
            from gopredict.studies.evaluate import evaluate

            found = replace(
                found, results=evaluate({method.name: found.scores}, later, train, evaluation, executor=executor)
            )
        if output:
            _write(found, output, top, report, executor)
        return found


@contextmanager
def folder_of(output: FilePath | Outputs | None, method: str, report: bool) -> Iterator[Outputs | None]:
    if report and output is None:
        raise UserError("the report needs a folder: give `output=`, or call `report` on the run's values")
    if isinstance(output, str | os.PathLike):
        with Outputs(History("run", {"method": method})) as outputs:
            yield outputs.into(output)
    else:
        yield output


def with_stored_search(proteome: Proteome, train: Annotations | None, output: Outputs, executor: Executor) -> Proteome:
    path, job = output.folder / "hits.h5", proteome.search_job(train, executor)
    if job is None:
        return proteome
    output.check(path, "hits")
    output.history.parameters["engine"] = job.assembler.engine
    hits = None
    with suppress(UserError, OSError):
        hits = load(path, "hits")
    if hits and hits.key == job.assembler.key:
        log.info("%s has the hits of these proteins already", path)
        hits = replace(hits, proteins=job.assembler.proteins, sources=job.assembler.sources)
    else:
        hits = job.run(executor)
        # Written at once, so that a fault in a later stage does not cost the search.
        with Outputs(output.history) as early:
            early.save(path, hits)
    output.save(path, hits)
    return replace(proteome, hits=hits)


def _resolved(method: Method, train: Annotations, networks: Networks, shaped: bool, ranker: Ranker | None) -> Method:
    """The method and the weighting that the labels call for. `shaped` says that the caller tunes or gives weights."""
    terms = np.count_nonzero(column_sizes(train.leaves))
    few = terms < _SETS_FOR_SHARED_WEIGHTS and 2 * len(train.genes) < len(networks.genes)
    if method.name == BEST.name:
        learns = ranker or (is_gene_ontology(train.ontology) and not few and not shaped)
        method = replace(method, name="learned") if learns else PROPAGATION.changed(method.parameters)
    if method.weighting or shaped or method.solve.solver == "sbcg" or not few:
        return replace(method, weighting=method.weighting or "swsn")
    log.info("the labels are a few gene sets, so the networks are weighted for each set")
    return replace(method, weighting="per-term")


def _write(found: Run, output: Outputs, top: int, with_report: bool, executor: Executor) -> None:
    folder = output.folder
    for name in ("train", "networks", "bias", "composite"):
        output.save(folder / f"{name}.h5", getattr(found, name))
    output.table(folder / "composite.weights.tsv", found.composite.weight_table)
    output.text(folder / "predictions.tsv", export(found.scores, ExportSettings(top=top, new_only=True)))
    studies = {}
    for kind, name, study in (("tune", "tuning", found.tuning), ("evaluate", "metrics", found.results)):
        if study:
            output.study(folder / name, study)
            studies[kind] = study.tables
    if with_report:
        from gopredict.results.page.report import report

        provenance = output.history.provenance
        page = report(found.scores, found.train, found.networks, found.composite, studies, 10, provenance, executor)
        output.text(folder / "report.html", [page])
    log.info("the best new genes of each term are in %s", folder / "predictions.tsv")
