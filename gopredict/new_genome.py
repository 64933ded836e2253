"""The whole job for a genome that has no annotations: from its proteins and a reference to scores."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.evidence.proteome import Proteome
from gopredict.genes.annotate import Later, as_truth
from gopredict.io.artifacts.store import FilePath
from gopredict.io.outputs import Outputs
from gopredict.model.genome import GenomeScores
from gopredict.model.ontology import Ontology
from gopredict.model.proteins import Hits
from gopredict.model.records import Records
from gopredict.pipeline import folder_of, with_stored_search
from gopredict.ranker.genome.stage import GENOME_METHODS, NewGenome
from gopredict.results.export import export
from gopredict.results.genome import coverage
from gopredict.settings import SEED, EvaluationSettings, NetworkSettings, require_choice

if TYPE_CHECKING:
    from gopredict.studies.evaluate import Results

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GenomeRun:
    hits: Hits
    scores: GenomeScores
    results: Results | None = None


def run_genome(
    proteome: Proteome,
    sources: Iterable[Records] = (),
    method: str = "learned",
    aspects: Sequence[str] = (),
    *,
    predictions: Sequence[Records] = (),
    ids: Sequence[Records] = (),
    ontology: Ontology | None = None,
    network_settings: NetworkSettings | None = None,
    truth: Later | None = None,
    evaluation: EvaluationSettings | None = None,
    seed: int = SEED,
    output: FilePath | Outputs | None = None,
    report: bool = False,
    executor: Executor | None = None,
) -> GenomeRun:
    """Predict every term for every protein of a genome that has no annotations.

    Args:
        proteome: The sequences and a reference, and any hits or embeddings.
        sources: The genome's own interactions, expression or domains, under any of the proteins' names.
        method: `learned`, or one of the baselines `homology` and `naive`.
        aspects: The only aspects to predict.
        predictions: Other programs' terms for these proteins, from `read_predictions`.
        ids: Tables from `read_aliases`, which link other names to the proteins'.
        ontology: In place of the reference's own release.
        network_settings: How sources become networks.
        truth: Annotations to score against. They reach no prediction.
        evaluation: The metrics, and the evidence codes of the truth.
        seed: Of the learning.
        output: A folder for what the command `run` writes.
        report: Whether the folder gets report.html.
        executor: Threads and memory.

    Returns:
        `hits`, `results` and `scores`, whose `scores.matrix` is a sparse matrix of proteins x terms.
    """
    require_choice(method, GENOME_METHODS, "method for a new genome")
    executor, sources = executor or Executor(), list(sources)
    if method != "learned" and (sources or predictions or proteome.embeddings):
        raise UserError(f"the method {method} uses nothing but the reference: leave out the other evidence")
    with folder_of(output, method, report) as folder:
        if folder:
            folder.check(folder.folder / "scores.h5", "genome-scores")
        genome = NewGenome(proteome, sources, predictions, ids, ontology, network_settings, executor)
        genome.ontology.in_aspects(aspects)
        later = truth and as_truth(truth, genome.ontology, genome.aliases, evaluation)
        proteome = replace(proteome, settings=replace(proteome.settings, paralogues=False))
        hits = (with_stored_search(proteome, None, folder, executor) if folder else proteome).found_hits(None, executor)
        assert hits
        found = GenomeRun(hits, genome.scores(hits, method, aspects, proteome.settings, seed))
        if later:
            from gopredict.studies.evaluate import evaluate

            found = replace(found, results=evaluate({method: found.scores}, later, None, evaluation, executor=executor))
        for row in coverage(found.scores):
            counts = f"{row['proteins']:,}", f"{row['share']:.0%}", f"{row['annotations']:,}"
            log.info("%s: %s proteins (%s) got %s terms", row["aspect"], *counts)
        if folder:
            _write(found, folder, report, executor)
        return found


def _write(found: GenomeRun, output: Outputs, with_report: bool, executor: Executor) -> None:
    output.history.parameters["method"] = found.scores.scorer
    output.save(output.folder / "scores.h5", found.scores)
    output.text(output.folder / "predictions.tsv", export(found.scores))
    if found.results:
        output.study(output.folder / "metrics", found.results)
    if with_report:
        from gopredict.results.page.report import report

        studies = {"evaluate": found.results.tables} if found.results else {}
        page = report(found.scores, results=studies, provenance=output.history.provenance, executor=executor)
        output.text(output.folder / "report.html", [page])
    log.info("each protein's most specific terms are in %s", output.folder / "predictions.tsv")
