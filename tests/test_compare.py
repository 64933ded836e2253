import pytest
from worlds import summary, table


def figures(folder, metric="average_precision"):
    rows = table(f"{folder}/summary.tsv")
    return rows[rows["metric"] == metric].set_index("method")


def test_each_method_scores_as_its_own_run_does(cli, files, tmp_path):
    term = table(files.out / "metrics/per_term.tsv")["term"][0]
    cli(f"compare {files.networks} {files.train} --truth {files.truth} --aspect BP --curve-term {term} -o all")
    found = figures("all")
    runs = {
        name: f"--method {name}" for name in ("swsn-albias", "genemania", "sw-sibling", "sw-hlbias", "prior", "voting")
    }
    runs["SW, plain, annotated negatives"] = "--bias plain --negatives annotated --weighting sw"
    runs["SWSN, plain, oracle negatives"] = f"--bias plain --negatives oracle --oracle {files.truth}"
    for name, options in runs.items():
        cli(f"run {files.labels} {files.sources} --aspect BP {options} --truth {files.truth} -o one")
        assert found.loc[name, "value"] == pytest.approx(summary("one/metrics")["average_precision"], abs=1e-9)
    for plot in ("methods", "negatives", "weights", "baselines", "by_size", "curves"):
        assert (tmp_path / f"all/{plot}.png").read_bytes().startswith(b"\x89PNG")

    per_term = table("all/per_term.tsv").pivot(
        index=["term", "known_genes"], columns="method", values="average_precision"
    )
    differences = per_term["degree"] - per_term["swsn-albias"]
    row = found.loc["degree"]
    assert row["difference"] == pytest.approx(differences.mean())
    assert row["difference_high"] - row["difference_low"] == pytest.approx(3.92 * differences.sem(), rel=0.2)
    by_size = table("all/by_size.tsv").set_index(["method", "metric", "size"])["value"]
    middling = per_term.query("11 <= known_genes <= 30")["genemania"]
    assert by_size["genemania", "average_precision", "11-30"] == pytest.approx(middling.mean())


def test_weights_can_be_fitted_with_other_negatives(cli, files):
    variant = "swsn-albias:bias=plain:negatives=sibling:fit-negatives=prior:mu=0.3"
    cli(
        f"compare {files.networks} {files.train} --truth {files.truth} --method {variant} "
        "--metrics fmax --aspect BP -o all"
    )
    cli(f"labelbias {files.train} --aspect BP -o fit.h5")
    cli(f"labelbias {files.train} --aspect BP --bias plain --negatives sibling -o bias.h5")
    cli(f"combine {files.networks} fit.h5 -o composite.h5")
    cli("solve composite.h5 bias.h5 --mu 0.3 -o scores.h5")
    cli(f"evaluate scores.h5 --train {files.train} --truth {files.truth} -o metrics")
    assert figures("all", "fmax").loc[variant, "value"] == pytest.approx(summary("metrics")["fmax"])


def test_network_value_is_what_a_run_without_the_network_loses(cli, files):
    cli(f"compare {files.networks} {files.train} --truth {files.truth} --study networks --aspect BP -o value")
    runs = {"with": files.sources, "without": files.sources.split(" ", 2)[2]}
    for name, sources in runs.items():
        cli(f"run {files.labels} {sources} --method swsn-albias --aspect BP --truth {files.truth} -o {name}")
    row = table("value/network_value.tsv").set_index(["metric", "network"]).loc["auc_roc", "ppi"]
    assert row["loss"] == pytest.approx(
        summary("with/metrics")["auc_roc"] - summary("without/metrics")["auc_roc"], abs=1e-8
    )
    assert row["weight"] == pytest.approx(table("with/composite.weights.tsv")["weight"][0])


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("magic", "unknown method"),
        ("prior:colour=red", "unknown key"),
        ("prior:mu=high", "must be a number"),
        ("prior:without=x", "no network"),
    ],
)
def test_a_wrong_method_is_named(cli, files, method, message):
    assert message in cli(f"compare {files.networks} {files.train} --method {method} -o all", fails=True).stderr
