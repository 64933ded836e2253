"""The manual's commands run, and its generated parts are current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from worlds import table

import gopredict as gp

GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S))


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "data-samples").symlink_to(ROOT / "data-samples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def shell(script):
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done

    return shell


def test_the_tutorial(shell, tmp_path):
    assert "not recognised" not in shell(blocks("tutorial.md", "sh")).stderr
    assert len(table(tmp_path / "results/mf/likely.tsv")) > 10


def test_the_api_page(shell, tmp_path):
    (tmp_path / "page.py").write_text(blocks("api.md", "python"))
    assert ", 1500) GO:" in shell("python page.py").stdout
    assert all(f"`{name}" in (ROOT / "docs/api.md").read_text() for name in gp.__all__)


def test_the_demo_and_the_parallel_study(shell, tmp_path):
    program = Path(sys.executable).with_name("gopredict")
    make = f"make -f {ROOT}/Makefile GOPREDICT={program} -o pyproject.toml"
    assert "average_precision" in shell(f"{make} demo").stdout
    assert "gopredict" not in shell(f"{make} demo").stdout
    shell(f"make -j 4 -f {ROOT}/examples/study/Makefile MUS='0.2 0.5'")
    study, demo = (
        table(tmp_path / name / "metrics/summary.tsv").query("metric == 'auc_roc'")
        for name in ("results/study", "demo")
    )
    assert study["value"].nunique() == 4
    assert study.set_index("predictions").loc["results/study/scores/0_0.5.h5", "value"] == demo["value"].item()


@pytest.mark.parametrize("name", GENERATOR["PAGES"])
def test_generated_pages_are_current(name):
    def words(text):
        # Releases of click differ in how they lay help out.
        return set(re.findall(r"(?<![\w-])--[a-z]+|^#+ .*|^\| `.*", text, re.M))

    assert words(GENERATOR["page"](name, GENERATOR["PAGES"][name]())) == words((ROOT / "docs" / name).read_text())


def test_the_schema_page_matches_what_is_written_now(cli, files, tmp_path):
    for kind, name in {
        "annotations": "train",
        "networks": "networks",
        "bias": "bias",
        "composite": "composite",
        "scores": "scores",
    }.items():
        shutil.copy(getattr(files, name), f"{kind}.h5")
    cli(f"split {files.train} -o .")
    cli("solve composite.h5 bias.h5 --top 3 -o top-scores.h5")
    assert GENERATOR["page"]("artifacts.md", GENERATOR["schema"](tmp_path)) == (ROOT / "docs/artifacts.md").read_text()


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
