"""Files of format version 1 open, and still serve every stage."""

import base64
import gzip
from dataclasses import dataclass, fields, replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from worlds import contents, summary, table

import gopredict as gp
from gopredict.io.artifacts.migrations import MIGRATIONS
from gopredict.io.artifacts.schema import FORMAT_VERSION, KINDS
from gopredict.model import scores as model
from gopredict.model.bias import Labels

OLD = Path(__file__).parent / "stored" / "version-1"


def assert_holds(new, old):
    """Every value, type and shape of the old file stands in the new one, at the same path."""
    new, old = contents(new), contents(old)
    del old["/"]["format_version"]
    assert {name: {key: new[name][key] for key in item} for name, item in old.items()} == old


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"ranker", "reference", "hits", "embeddings", "genome-scores"}))
def test_each_kind_opens_whole(cli, kind):
    gp.save(gp.load(OLD / f"{kind}.h5", kind), "again.h5")
    assert_holds("again.h5", OLD / f"{kind}.h5")
    assert "old.gaf" in cli(f"info {OLD}/{kind}.h5").stdout


def test_the_stages_still_take_them(cli):
    cli(f"labelbias {OLD}/annotations.h5 -o bias.h5")
    cli(f"combine {OLD}/networks.h5 bias.h5 -o composite.h5")
    cli(f"solve composite.h5 {OLD}/bias.h5 -o scores.h5")
    cli(f"merge {OLD}/solve-part.h5 -o merged.h5")
    for name in ("scores.h5", "merged.h5"):
        np.testing.assert_allclose(gp.load(name).scores[:], gp.load(OLD / "scores.h5").scores[:], atol=2e-5)
    cli(f"evaluate scores.h5 --train {OLD}/annotations.h5 --truth {OLD}/truth.h5 --aspect BP -o metrics")
    assert summary("metrics")["terms_scored"] > 0


def test_stored_composites_and_scores_serve_the_later_stages(cli):
    cli(f"solve {OLD}/composite.h5 {OLD}/bias.h5 -o scores.h5")
    np.testing.assert_allclose(gp.load("scores.h5").scores[:], gp.load(OLD / "scores.h5").scores[:], atol=2e-5)
    kept = gp.load(OLD / "top-scores.h5").top_genes.shape[1]
    for name in ("scores", "top-scores"):
        cli(f"export {OLD}/{name}.h5 --new-only --top {kept} -o {name}.tsv")
        cli(f"evaluate {OLD}/{name}.h5 --train {OLD}/annotations.h5 --truth {OLD}/truth.h5 -o {name}")
    assert table("scores.tsv").iloc[:, :-1].equals(table("top-scores.tsv").iloc[:, :-1])
    assert summary("top-scores", "BP")["auc_roc_at_most"] >= summary("scores", "BP")["auc_roc"]
    cli(f"rerank {OLD}/scores.h5 --train {OLD}/annotations.h5 -o learned.h5")
    cli(f"report {OLD}/scores.h5 --train {OLD}/annotations.h5 -o page.html")
    packed = Path("page.html").read_text().partition('type="text/plain">')[2].partition("<")[0]
    assert gp.load("learned.h5").terms[0].encode() in gzip.decompress(base64.b64decode(packed))


def test_a_class_can_gain_a_field_without_changing_the_format(monkeypatch, tmp_path):
    @dataclass(frozen=True, eq=False)
    class Scores(model.Scores):
        remark: str = "new"

    monkeypatch.setattr(model, "Scores", Scores)
    assert gp.load(OLD / "scores.h5").remark == "new"


def test_every_released_version_has_a_migration():
    assert list(MIGRATIONS) == list(range(1, FORMAT_VERSION))
    assert {f"version-{version}" for version in MIGRATIONS} <= {folder.name for folder in OLD.parent.iterdir()}


def test_scores_need_no_bias_and_no_solver(cli, files):
    scores = gp.load(files.scores).collected()
    labels = Labels(**{spec.name: getattr(scores.labels, spec.name) for spec in fields(Labels)})
    gp.save(replace(scores, labels=labels, settings=None, scorer="mine"), "plain.h5")
    assert type(gp.load("plain.h5").labels) is Labels and gp.load("plain.h5").settings is None
    assert (
        cli("export plain.h5").stdout == cli(f"export {files.scores}").stdout and "mine" in cli("info plain.h5").stdout
    )
    cli(f"evaluate plain.h5 --train {files.train} --truth {files.truth} -o metrics")
    assert summary("metrics", "BP")["fmax"] == summary(files.out / "metrics", "BP")["fmax"]


def test_parts_of_the_other_commands_still_merge(cli):
    for name in ("networks", "tune", "ads"):
        cli(f"merge {OLD}/{name}-part.h5 -o {name}")
    assert_holds("networks", OLD / "networks.h5")
    assert (len(table("tune/grid.tsv")), len(table("ads/scores.tsv"))) == (2, 4)


def test_the_score_layout_that_other_programs_read(files, world):
    with h5py.File(files.scores) as file:
        assert file["genes"].asstr()[:].tolist() == world.genes
        assert h5py.check_string_dtype(file["terms"].dtype).encoding == "utf-8"
        assert (file["scores"].dtype, file["scores"].shape) == (np.float32, (len(file["terms"]), len(world.genes)))
