"""The stages of `run`, one after another."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from gopredict.artifacts.store import load
from gopredict.bias.choose import label_bias
from gopredict.cli import choices, judging
from gopredict.cli.delivery import deliver_tuning
from gopredict.cli.reading import Reader
from gopredict.cli.workspace import Workspace
from gopredict.errors import UserError
from gopredict.evaluating.evaluate import evaluate
from gopredict.exporting import ranked
from gopredict.learning.model import require_lightgbm
from gopredict.methods import score_with
from gopredict.model.bias import is_selection
from gopredict.settings import METHODS, EvaluationSettings, Method, SplitSettings, TuningSettings
from gopredict.weighting.combine import combine, weight_table

log = logging.getLogger(__name__)
_CANDIDATES_IN_REPORT = 10
_SETS_FOR_SHARED_WEIGHTS = 100


def run_chain(w: Workspace, folder: Path) -> None:
    method, choice = METHODS[w["method"]], choices.term_choice(w)
    weighting, parameters = choices.weighting(w, method.weighting), choices.tuned_parameters(w)
    method = _with_options(w, method, parameters)
    if w["tune"] and (parameters or (method.bias.bias, method.bias.negatives) != ("albias", "prior")):
        raise UserError(
            "--tune finds the parameters of ALBias with prior negatives: drop --params, --bias or --negatives"
        )
    if method.scorer == "learned":
        require_lightgbm()
    reader = Reader(w)
    train = reader.annotations()
    networks = reader.network_job(train, ()).run(w.executor)
    free = not any(map(w.typed, ("method", "weighting", "weights", "tune", "solver")))
    if free and is_selection(train.leaves, len(networks.genes), _SETS_FOR_SHARED_WEIGHTS):
        log.info("the labels are a few gene sets, so the networks are weighted for each set")
        w.in_effect(weighting=(weighting := "per-term"))
    truth = reader.truth(w["truth"], train.ontology, networks.aliases) if w["truth"] else None
    oracle = choices.oracle(w, train)
    reader.write_dropped(train, networks, truth)
    w.save(folder / "train.h5", train)
    w.save(folder / "networks.h5", networks)

    results: dict[str, Any] = {}
    if w["tune"]:
        from gopredict.tuning.search import tune

        settings = w.settings(TuningSettings()), w.settings(SplitSettings())
        tuning = tune(networks, train, choice, *settings, weighting, executor=w.executor)
        deliver_tuning(w, folder / "tuning", tuning)
        method, results["tune"] = _with_options(w, method, tuning.parameters), tuning.tables
    bias = label_bias(train, choice, method.bias, oracle)
    w.save(folder / "bias.h5", bias)
    composite = combine(networks, bias, weighting, w.executor)
    w.table(folder / "composite.weights.tsv", weight_table(composite))
    w.save(folder / "composite.h5", composite)
    scores = load(w.save(folder / "scores.h5", score_with(method, train, networks, bias, composite, w.executor)))

    best = ranked.ranked_genes(scores, ranked.chosen_terms(scores.bias), w["top"], new_only=True)
    w.tables(folder / "predictions.tsv", (ranked.ranked_table(scores.bias, hits) for hits in best))
    if truth:
        judged = evaluate({w["method"]: scores}, truth, train, w.settings(EvaluationSettings()), executor=w.executor)
        judging.write_results(w, folder / "metrics", judged)
        results["evaluate"] = vars(judged)
    if w["report"]:
        from gopredict.querying.explain import Explainer
        from gopredict.report.page import render

        explainer, sources = (
            Explainer.of(networks, composite, scores.bias, scores.settings),
            train.sources + networks.sources,
        )
        with w.text(folder / "report.html") as file:
            file.write(render(scores, explainer, sources, w.provenance, results, _CANDIDATES_IN_REPORT, w.executor))
    log.info("the best new genes of each term are in %s", folder / "predictions.tsv")


def _with_options(w: Workspace, method: Method, parameters: dict[str, float]) -> Method:
    return replace(
        method, **{part: w.settings(getattr(method, part), **parameters) for part in ("bias", "solve", "learning")}
    )
