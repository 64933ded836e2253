"""Files of format version 1 open, and still serve every stage."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from worlds import contents, summary, table

import gopredict as gp
from gopredict.artifacts.schema import KINDS

OLD = Path(__file__).parent / "stored" / "version-1"


def assert_holds(new, old):
    """Every value, type and shape of the old file stands in the new one, at the same path."""
    new, old = contents(new), contents(old)
    del old["/"]["format_version"]
    assert {name: {key: new[name][key] for key in item} for name, item in old.items()} == old


@pytest.mark.parametrize("kind", KINDS)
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
