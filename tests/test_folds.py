"""Studies that pool their folds."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import invoke
from worlds import summary, table

import gopredict as gp

FOLDS = ["1", "2", "3"]


@pytest.fixture(scope="module")
def folds(files, tmp_path_factory):
    """With the scores of two methods in each fold's folder."""
    folder = tmp_path_factory.mktemp("folds")
    invoke(f"split {files.train} --folds 3 -o {folder}")
    for fold in FOLDS:
        train, networks = gp.load(folder / f"fold-{fold}/train.h5"), gp.load(files.networks)
        for method in ("genemania", "voting"):
            gp.save(gp.run(train, networks, method, gp.TermChoice("MF")).scores, folder / f"fold-{fold}/{method}.h5")
    return folder


def test_pooled_figures_are_the_means_of_the_folds_own_studies(cli, files, folds):
    cli(f"evaluate {folds} -o both")
    cli(f"compare {files.networks} {folds} --aspect MF --method genemania --method voting -o compared")
    evaluated = table("both/summary.tsv").set_index(["predictions", "metric", "fold"])
    compared = table("compared/summary.tsv").set_index(["method", "metric", "fold"])
    for method in ("genemania", "voting"):
        for fold in FOLDS:
            own = folds / f"fold-{fold}"
            cli(f"evaluate {own}/{method}.h5 --train {own}/train.h5 --truth {own}/truth.h5 -o {fold}")
        for metric in ("average_precision", "fmax", "smin"):
            values, rows = [summary(fold)[metric] for fold in FOLDS], evaluated.loc[f"{method}.h5"].loc[metric]
            assert rows.loc[[*FOLDS, "pooled"], "value"].tolist() == pytest.approx([*values, np.mean(values)])
            pooled, columns = rows.loc["pooled"], ["value", "low", "high", "difference_low", "difference_high"]
            assert pooled["low"] < pooled["value"] < pooled["high"]
            assert pooled["high"] - pooled["low"] < (rows["high"] - rows["low"]).max()
            assert pooled["difference_low"] <= pooled["difference"] <= pooled["difference_high"]
            assert (pooled["difference_low"] == pooled["difference_high"]) == (method == "genemania")
            assert compared.loc[(method, metric, "pooled"), columns].tolist() == pytest.approx(pooled[columns].tolist())
    assert set(table("both/per_term.tsv")["fold"]) == {1, 2, 3} and Path("compared/by_size.png").exists()


def test_the_quick_interval_is_near_that_of_a_full_bootstrap(files):
    scores, train, truth = gp.load(files.scores), gp.load(files.train), gp.read_labels(files.truth)
    settings = gp.EvaluationSettings(("fmax", "smin"), bootstrap=500)
    full = gp.evaluate(scores, truth, train, settings).summary.set_index(["aspect", "metric"])
    quick = gp.compare(["swsn-albias"], gp.load(files.networks), train, truth, None, settings).summary
    for row in quick.dropna(subset="better").itertuples():
        low, high = full.loc[(row.aspect, row.metric), ["low", "high"]]
        assert [row.low, row.high] == pytest.approx([low, high], abs=0.2 * (high - low))


def test_predictions_may_lie_apart_and_must_be_of_their_own_fold(cli, folds):
    for fold in FOLDS:
        Path(f"mine/fold-{fold}").mkdir(parents=True)
        cli(f"export {folds}/fold-{fold}/voting.h5 -o mine/fold-{fold}/voting.tsv")
    cli(f"evaluate mine --truth {folds} --bootstrap 20 -o apart")
    assert set(table("apart/summary.tsv")["fold"]) == {*FOLDS, "pooled"}
    shutil.copy("mine/fold-1/voting.tsv", "mine/fold-2/voting.tsv")
    assert "trained on the truth" in cli(f"evaluate mine --truth {folds} -o x", fails=True).stderr
    shutil.copytree(folds, "less")
    Path("less/fold-2/voting.h5").unlink()
    assert "not every fold has voting.h5" in cli("evaluate less --bootstrap 0 -o x", fails=True).stderr
    cli("evaluate less/fold-1 less/fold-3 --bootstrap 0 -o two")


def test_the_value_of_networks_is_pooled_too(cli, files, folds):
    cli(f"compare {files.networks} {folds} --aspect MF --study networks --bootstrap 50 -o value")
    losses = table("value/network_value.tsv").query("metric == 'fmax' and network == 'ppi'").set_index("fold")
    assert (
        losses.loc["pooled", "loss"] == pytest.approx(losses.loc[FOLDS, "loss"].mean()) and losses["low"].notna().all()
    )
