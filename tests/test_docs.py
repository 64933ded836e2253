"""The manual's commands run, and its generated parts are current."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from conftest import ROOT, file_of
from worlds import table

import gopredict as gp
from gopredict.cli import main
from gopredict.io.artifacts.hdf5 import HEADER
from gopredict.io.artifacts.schema import KINDS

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
    assert "recognised" not in shell(blocks("tutorial.md", "sh")).stderr
    assert len(table(tmp_path / "results/mf/likely.tsv")) > 10


def test_the_api_page(shell, tmp_path):
    (tmp_path / "page.py").write_text(blocks("api.md", "python"))
    assert ", 1500) GO:" in shell("python page.py").stdout
    assert all(f"`{name}`" in (ROOT / "docs/api.md").read_text() for name in gp.__all__)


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
    assert GENERATOR["page"](name, GENERATOR["PAGES"][name]()) == (ROOT / "docs" / name).read_text()


@pytest.mark.parametrize(
    ("attribute", "value"), [("opts", ["--max-steps"]), ("default", 999), ("help", "Other words."), ("hidden", True)]
)
def test_the_page_of_commands_notices_a_changed_option(monkeypatch, attribute, value):
    option = next(one for one in main.get_command(None, "solve").params if one.name == "max_iterations")
    monkeypatch.setattr(option, attribute, value)
    with pytest.raises(AssertionError):
        test_generated_pages_are_current("commands.md")


@pytest.mark.parametrize("kind", KINDS)
def test_the_schema_page_matches_what_is_written(cli, making, kind):
    cli(making[kind])

    def documented(kind, prefix=""):
        section = (ROOT / "docs/artifacts.md").read_text().partition(f"### {kind}\n")[2].partition("###")[0]
        for path, form in re.findall(r"^\| `(.*)` \| (.*) \|", section, re.M):
            if nested := re.match(r"as in \[(.*?)\]", form):
                yield from documented(nested[1], prefix + path)
            else:
                yield prefix + path, form.partition(",")[0]

    def stored(group, prefix=""):
        yield from ((prefix + name, "JSON attribute") for name in group.attrs if name not in (*HEADER, "checksum"))
        for name, item in group.items():
            if name.isdecimal() and name != "0":
                continue  # the page shows the first of a list
            if isinstance(item, h5py.Dataset):
                element = "text" if item.dtype.kind == "O" else item.dtype.name
                yield prefix + name, element + ["", " vector", " matrix"][item.ndim]
            else:
                yield from [(prefix + name, "sparse matrix")] if "indptr" in item else stored(item, f"{prefix}{name}/")

    with h5py.File(f"out/{file_of(kind)}") as file:
        page = dict(documented(kind))
        absent = tuple(f"{path}/" for path, form in page.items() if form == "group" and path not in file)
        expected = {path: form for path, form in page.items() if form != "group" and not path.startswith(absent)}
        assert dict(stored(file)) == expected != {}


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name} links to {target}#{anchor}"
