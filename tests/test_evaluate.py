import h5py
import numpy as np
import pytest
from worlds import summary, table

import gopredict as gp


@pytest.fixture
def against(files):
    return f"--train {files.train} --truth {files.truth}"


def test_a_table_a_submission_and_a_bare_matrix_score_as_our_scores_do(cli, files, against, tmp_path):
    cli(f"export {files.scores} -o entries/table.tsv")
    cli(f"export {files.scores} --format cafa -o entries/rounded.txt")
    cli(f"export {files.scores} --top 3 -o entries/few.tsv")
    with h5py.File(files.scores) as ours, h5py.File(tmp_path / "entries/bare.h5", "w") as bare:
        for name in ("genes", "terms", "scores"):
            ours.copy(name, bare)
    cli(f"evaluate entries {against} --aspect BP -o many")
    cli(f"evaluate {files.scores} {against} --aspect BP --all-terms -o one")
    found = table("many/summary.tsv").set_index(["metric", "predictions"])
    for metric in ("fmax", "smin", "auc_roc"):
        for name, close in (("table.tsv", 1e-4), ("bare.h5", 1e-9), ("rounded.txt", 0.02)):
            assert found.loc[(metric, name), "value"] == pytest.approx(summary("one")[metric], rel=close)
    assert found.loc[("auc_roc", "few.tsv"), "rank"] == 4


def test_written_information_accretion_reads_back(cli, files, against):
    cli(f"evaluate {files.scores} {against} -o first")
    cli(f"evaluate {files.scores} {against} --ia first/ia.tsv -o second")
    assert summary("second", "MF") == pytest.approx(summary("first", "MF"))


def test_intervals_and_curves(cli, files, against, tmp_path):
    cli(f"evaluate {files.scores} {against} --aspect BP --bootstrap 200 --curves -o metrics")
    found = table("metrics/summary.tsv").set_index("metric")
    per_term, curves = table("metrics/per_term.tsv"), table("metrics/curves.tsv")
    assert found.loc["auc_roc", "high"] - found.loc["auc_roc", "low"] == pytest.approx(
        3.92 * per_term["auc_roc"].sem(), rel=0.25
    )
    assert found.loc["fmax", "low"] < found.loc["fmax", "value"] < found.loc["fmax", "high"]
    assert (curves["f"].max(), curves["weighted_s"].min()) == pytest.approx(tuple(found.loc[["fmax", "smin"], "value"]))
    assert (tmp_path / "metrics/curves.png").read_bytes().startswith(b"\x89PNG")


def test_terms_of_interest(cli, files, against):
    wanted = table(files.out / "metrics/per_term.tsv")["term"][:3].tolist()
    cli(f"evaluate {files.scores} {against} {' '.join(f'--term {term}' for term in wanted)} -o metrics")
    assert table("metrics/per_term.tsv")["term"].tolist() == wanted


def test_bad_rows_are_reported_with_their_lines(cli, files, against, tmp_path):
    good = "".join(f"Y{number:03}W\tGO:1000007\t0.{number}\n" for number in range(10))
    (tmp_path / "mine.tsv").write_text(good + "Y001W\tGO:1000008\thigh\nY001W\tGO:7777777\t0.5\nY002W\n")
    log = cli(f"evaluate mine.tsv {against} --dropped dropped.tsv -o metrics").stderr
    assert "dropped 1: malformed: the score is not a finite number (line 11)" in log
    assert "dropped 1: a term that is not in the ontology (line 12)" in log
    assert sorted(table("dropped.tsv")["line"]) == [11, 12, 13]


def test_no_shared_genes_is_an_error(cli, against, tmp_path):
    (tmp_path / "mine.tsv").write_text("P12345\tGO:1000007\t0.5\nQ99999\tGO:1000007\t0.4\n")
    assert "share no genes" in cli(f"evaluate mine.tsv {against} -o metrics", fails=True).stderr


def test_the_training_file_is_no_truth(cli, files):
    command = f"evaluate {files.scores} --train {files.train} --truth {files.folder}/old.gaf -o metrics"
    assert "adds nothing" in cli(command, fails=True).stderr


@pytest.mark.parametrize("top", [1, 10, 60, 1000])
def test_top_scores_bound_the_full_metrics(cli, files, against, top):
    cli(f"solve {files.composite} {files.bias} --top {top} -o top.h5")
    cli(f"evaluate top.h5 {against} -o bounds")
    bounds, full = table("bounds/per_term.tsv"), table(files.out / "metrics/per_term.tsv")
    for metric in ("auc_roc", "auc_pr", "average_precision", "top_10"):
        low, high = bounds[f"{metric}_at_least"], bounds[f"{metric}_at_most"]
        assert (low - 1e-9 <= full[metric]).all() and (full[metric] <= high + 1e-9).all()
        assert top < 1000 or np.allclose(low, high)
    assert "needs every score" in cli(f"evaluate top.h5 {against} --metrics fmax -o refused", fails=True).stderr
    assert cli("export top.h5").stdout == cli(f"export {files.scores} --top {top} --new-only").stdout


def test_every_listed_metric_has_a_direction_and_help(cli):
    lines = [line.split("\t") for line in cli("evaluate --list-metrics").stdout.splitlines()[1:]]
    assert len(lines) > 45 and all(better in ("higher", "lower") and len(help) > 15 for _, better, help in lines)
    assert {name for name, better, _ in lines if better == "lower"} == {name for name, _, _ in lines if "smin" in name}


def test_the_python_api_gives_the_figures_of_the_command(world, files):
    train, _, truth = world.read
    found = gp.evaluate(gp.load(files.scores), truth, train)
    assert found.value("average_precision", "CC") == pytest.approx(
        summary(files.out / "metrics", "CC")["average_precision"]
    )
