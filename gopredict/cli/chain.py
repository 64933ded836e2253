"""The stages of `run`, one after another."""

import logging
from dataclasses import replace
from pathlib import Path

from gopredict.artifacts.store import load
from gopredict.bias.choose import label_bias
from gopredict.cli import choices, judging
from gopredict.cli.reading import Reader
from gopredict.cli.workspace import Workspace
from gopredict.errors import UserError
from gopredict.evaluating.evaluate import evaluate
from gopredict.exporting import ranked
from gopredict.methods import score_with
from gopredict.settings import METHODS, EvaluationSettings, LearningSettings, SplitSettings, TuningSettings
from gopredict.weighting.combine import combine, weight_table

log = logging.getLogger(__name__)


def run_chain(w: Workspace, folder: Path) -> None:
    method, choice = METHODS[w["method"]], choices.term_choice(w)
    weighting, parameters = choices.weighting(w, method.weighting), choices.tuned_parameters(w)
    if w["tune"] and (parameters or w.settings(method.bias).bias != "albias"):
        raise UserError("--tune finds ALBias's parameters, so it goes with neither --params nor another bias")
    reader = Reader(w)
    train = reader.annotations()
    networks = reader.network_job(train, ()).run(w.executor)
    truth = reader.truth(w["truth"], train.ontology, networks.aliases) if w["truth"] else None
    oracle = choices.oracle(w, train)
    reader.write_dropped()
    w.save(folder / "train.h5", train)
    w.save(folder / "networks.h5", networks)

    tuning = None
    if w["tune"]:
        from gopredict.cli.tune import deliver
        from gopredict.tuning.search import tune

        tuning = tune(
            networks, train, choice, w.settings(TuningSettings()), w.settings(SplitSettings()), executor=w.executor
        )
        deliver(w, folder / "tuning", tuning)
        parameters = tuning.parameters
    method = replace(method, bias=w.settings(method.bias, **parameters), solve=w.settings(method.solve, **parameters))
    bias = label_bias(train, choice, method.bias, oracle)
    w.save(folder / "bias.h5", bias)
    composite = combine(networks, bias, weighting, w.executor)
    w.table(folder / "composite.weights.tsv", weight_table(composite))
    w.save(folder / "composite.h5", composite)
    streamed = score_with(method, train, networks, bias, composite, w.settings(LearningSettings()), w.executor)
    scores = load(w.save(folder / "scores.h5", streamed))

    best = ranked.ranked_genes(scores, ranked.chosen_terms(scores.bias), w["top"], new_only=True)
    w.tables(folder / "predictions.tsv", ranked.tables(scores, best))
    results = None
    if truth:
        settings = EvaluationSettings(cutoffs=w["cutoffs"])
        results = evaluate({w["method"]: scores}, truth, train, settings, executor=w.executor)
        judging.write_results(w, folder / "metrics", results)
    if w["report"]:
        from gopredict.report.page import Run, render

        run = Run(train, networks, composite, scores, w.provenance)
        extras = {"summary": results.summary, "per_term": results.per_term} if results else {}
        with w.text(folder / "report.html") as file:
            file.write(
                render(
                    run, extras | ({"grid": tuning.grid, "best": tuning.best} if tuning else {}), executor=w.executor
                )
            )
    log.info("the best new genes of each term are in %s", folder / "predictions.tsv")
