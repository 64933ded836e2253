from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from worlds import gaf_row, summary, table

import gopredict as gp
from gopredict.studies.tuning.choice import GridScores, choose
from gopredict.studies.tuning.search import tuning_job

GRID = "--pseudocounts 0,8,64 --growths -0.05,0,0.025 --mus 0.2,0.5"
METRICS = ["auc_roc", "auc_pr", "average_precision", "top_10"]


@pytest.mark.parametrize("setting", ["synthetic --seed 3", "test", "temporal --date 2012"])
def test_grid_points_equal_the_stages_on_the_same_split(cli, files, setting):
    cli(f"tune {files.networks} {files.train} --aspect BP --setting {setting} {GRID} --metrics fmax,smin -o tuning")
    cli(f"split {files.train} --setting {setting} -o split")
    grid = table("tuning/grid.tsv").set_index(["pseudocount", "growth", "mu"])
    assert len(grid) == 18
    for point in [(0, 0, 0.5), (0, 0.025, 0.2), (8, -0.05, 0.2), (64, 0.025, 0.5)]:
        cli("labelbias split/train.h5 --aspect BP --pseudocount {} --growth {} -o bias.h5".format(*point))
        cli(f"combine {files.networks} bias.h5 -o composite.h5")
        cli(f"solve composite.h5 bias.h5 --mu {point[2]} --tolerance 1e-8 -o scores.h5")
        cli("evaluate scores.h5 --train split/train.h5 --truth split/truth.h5 -o metrics")
        names = [name for name in [*METRICS, "fmax", "smin"] if name in summary("metrics")]
        assert len(names) >= 5 and list(grid) == [*names, "objective"]
        assert grid.loc[point, names].tolist() == pytest.approx([summary("metrics")[name] for name in names], abs=1e-5)


def test_held_out_annotations_reach_neither_priors_negatives_nor_weights(world):
    whole, networks, _ = world.read
    scrambled = replace(whole, term=np.where(whole.date > 20120101, np.roll(whole.term, 7), whole.term))
    settings = gp.TuningSettings(metrics=("fmax",)), gp.SplitSettings(date=20120101)
    one, other = (
        tuning_job(networks, train, gp.TermChoice(), *settings, "swsn", None, None).work.args[0][0]
        for train in (whole, scrambled)
    )
    assert (one.questions.true.sum(axis=0) != other.questions.true.sum(axis=0)).any()
    for own, others in zip(*((trial.priors.positives, *trial.priors.amounts(8, 0.01)) for trial in (one, other))):
        assert (own != others).nnz == 0
    assert (one.priors.parts != other.priors.parts).nnz == 0
    assert (one.graph.data == other.graph.data).all()


def test_an_earlier_file_validates_as_a_cut_at_its_date_does(cli, files, world, tmp_path):
    (tmp_path / "earlier.gaf").write_text("".join(gaf_row(*row) + "\n" for row in world.old if row[4] <= 20121231))
    cli(f"annotations --obo {files.folder}/go.obo --gaf earlier.gaf -o earlier.h5")
    grids = []
    for how in ("--earlier earlier.gaf", "--earlier earlier.h5", "--date 2012"):
        cli(f"tune {files.networks} {files.train} {how} {GRID} -o tuning")
        grids.append(table("tuning/grid.tsv"))
    pd.testing.assert_frame_equal(grids[0], grids[1])
    pd.testing.assert_frame_equal(grids[0], grids[2])


def test_the_objective_and_the_parameters_that_later_stages_take(cli, files, tmp_path):
    cli(f"tune {files.networks} {files.train} {GRID} --cutoffs 2,3,5 --no-guard --repeats 3 -o tuning")
    grid, best = table("tuning/grid.tsv"), dict(table("tuning/best.tsv").to_numpy())
    z = (grid - grid.mean()) / grid.std(ddof=0)
    objective = z["auc_roc"] + z["auc_pr"] + z["top_2"] / 2 + z["top_3"] / 3 + z["top_5"] / 6
    np.testing.assert_allclose(grid["objective"], objective, atol=1e-5)
    assert grid.set_index(list(best)).loc[tuple(best.values()), "objective"] == grid["objective"].max()
    assert table("tuning/winners.tsv")["split"].tolist() == ["1", "2", "3", "all"]
    assert (tmp_path / "tuning/grid.png").read_bytes().startswith(b"\x89PNG")
    cli(f"run {files.labels} {files.sources} --params tuning/best.tsv -o out")
    scores = gp.load("out/scores.h5")
    assert (scores.labels.settings.pseudocount, scores.labels.settings.growth, scores.settings.mu) == tuple(
        best.values()
    )


def chosen(points, values, precisions=None, validation="test", **settings):
    precisions = np.zeros((len(points), 50)) if precisions is None else precisions
    values = np.column_stack([values, precisions.mean(axis=1)])
    result = GridScores(0, np.array(points, float), values, precisions, np.arange(precisions.shape[1]))
    names = dict.fromkeys(["auc_roc", "auc_pr", "top_10", "average_precision"], "higher")
    return tuple(choose([result], names, gp.TuningSettings(cutoffs=(10,), **settings), validation).parameters.values())


def test_two_steps_can_miss_the_joint_optimum():
    points, values = [(0, 0, 0.5), (8, 0, 0.5), (0, 0, 0.2), (8, 0, 0.2)], np.outer([1, 2, 4, 3], np.ones(3))
    assert chosen(points, values, guard=False) == (0, 0, 0.2)
    assert chosen(points, values, guard=False, search="two-step") == (8, 0, 0.2)


def test_one_bad_point_skews_z_scores_but_not_ranks():
    points = [(0, 0, 0.5), (1, 0, 0.5), (2, 0, 0.5)]
    mild, bad = ([[0.9, 0.5, 0.10], [0.8, 0.4, 0.14], [0.79, last, 0.09]] for last in (0.39, -50))
    bad[2][0] = -50
    assert chosen(points, mild, guard=False) != chosen(points, bad, guard=False)
    assert chosen(points, mild, guard=False, objective="rank") == chosen(points, bad, guard=False, objective="rank")


def test_the_null_parameters_stay_unless_the_gain_exceeds_its_noise():
    points, values = [(0, 0, 0.5), (8, 0, 0.2)], [[1, 1, 1], [2, 2, 2]]
    noise = np.tile([-0.1, 0.1], 25)
    assert chosen(points, values, np.array([0 * noise, noise + 0.01])) == (0, 0, 0.5)
    assert chosen(points, values, np.array([0 * noise, noise + 0.1])) == (8, 0, 0.2)


def test_the_novel_setting_also_needs_a_tenth_more_than_the_null():
    points, values, null = [(0, 0, 0.5), (8, 0, 0.2)], [[1, 1, 1], [2, 2, 2]], np.full(50, 0.3)
    assert chosen(points, values, np.array([null, null + 0.02]), "test") == (8, 0, 0.2)
    assert chosen(points, values, np.array([null, null + 0.02]), "temporal") == (0, 0, 0.5)
    assert chosen(points, values, np.array([null, null + 0.04]), "temporal") == (8, 0, 0.2)


def test_run_tunes_first(cli, files):
    cli(f"run {files.labels} {files.sources} --aspect CC --min-size 30 --tune --report -o out")
    assert len(table("out/tuning/grid.tsv")) == 11 * 11 * 9
    assert gp.load("out/scores.h5").settings.mu == dict(table("out/tuning/best.tsv").to_numpy())["mu"]


def test_a_split_with_nothing_to_score_is_an_error(cli, files):
    command = f"tune {files.networks} {files.train} --setting synthetic --wiped 0 --thinned 0 -o tuning"
    assert "leaves nothing to score" in cli(command, fails=True).stderr
