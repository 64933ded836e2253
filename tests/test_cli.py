import ast
import graphlib
import hashlib
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import fields, is_dataclass

import pytest
from conftest import ROOT
from worlds import contents, table

import gopredict as gp
from gopredict.cli import COMMANDS, main
from gopredict.cli.declare import parameters
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.readers.specs import InputFile


def test_run_leaves_what_the_stages_make(cli, files):
    cli(f"annotations {files.labels} -o train.h5")
    cli(f"build-networks --train train.h5 {files.sources} -o networks.h5")
    cli("labelbias train.h5 -o bias.h5")
    cli("combine networks.h5 bias.h5 -o composite.h5")
    cli("solve composite.h5 bias.h5 -o scores.h5")
    for name in ("train", "networks", "bias", "composite", "scores"):
        assert contents(f"{name}.h5") == contents(files.out / f"{name}.h5")
    assert cli("export scores.h5 --top 20 --new-only").stdout == (files.out / "predictions.tsv").read_text()


def test_export_ranks_and_marks(cli, files, world):
    cli(f"export {files.scores} --term GO:2000004 --top 40 -o ranked.tsv")
    rows, scores, labels = table("ranked.tsv"), gp.load(files.scores), world.labels()
    expected = sorted(zip(-scores.scores[scores.terms.index("GO:2000004")], scores.genes))[:40]
    assert rows["gene"].tolist() == [gene for _, gene in expected] and rows["rank"].tolist() == list(range(1, 41))
    assert rows["known"].tolist() == ["yes" if "GO:2000004" in labels[gene] else "no" for gene in rows["gene"]]
    assert set(rows["term_name"]) == {"function 2000004"}


def test_info_tells_where_an_artifact_came_from(cli, files):
    cli(f"run {files.labels} {files.sources} --method genemania --mu 0.3 -o out")
    provenance = json.loads(cli("info out/scores.h5 --json").stdout)["provenance"]
    assert [provenance["parameters"][name] for name in ("bias", "weighting", "mu", "seed")] == [
        "plain",
        "per-term",
        0.3,
        0,
    ]
    text = cli("info out/scores.h5").stdout
    assert hashlib.sha256((files.folder / "ppi.tsv").read_bytes()).hexdigest()[:16] in text and "2015-01-01" in text


@pytest.mark.parametrize("arguments", ["--help", "run --help"])
def test_help_imports_no_numerical_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gopredict", *arguments.split()], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "Usage: gopredict" in done.stdout and "click" in imported
    assert not imported & {"numpy", "scipy", "pandas", "numba", "h5py", "matplotlib", "networkx"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example_with_real_options(cli, name):
    example = cli(f"{name} --help").stdout.partition("Example")[2].partition("Options:")[0]
    options = {word for parameter in main.get_command(None, name).params for word in parameter.opts}
    assert f"gopredict {name} " in example and set(re.findall(r" (--?[a-z-]+)", example)) <= options


def test_an_option_takes_the_same_values_in_every_command():
    kinds = defaultdict(set)
    for name in COMMANDS:
        for parameter in main.get_command(None, name).params:
            kinds[parameter.opts[0]].add((parameter.type.name, parameter.multiple))
    differing = {option for option, found in kinds.items() if option.startswith("--") and len(found) > 1}
    # `reference` takes several species, `embed` a language model, `export` the taxon to write, and `query` a path.
    assert differing == {"--method", "--gaf", "--model", "--taxon", "--report"}


@pytest.mark.parametrize(
    ("words", "offer"), [("gopredict bui", "build-networks"), ("gopredict solve --solver s", "sbcg")]
)
def test_shell_completion(words, offer):
    asked = {"_GOPREDICT_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    done = subprocess.run([sys.executable, "-m", "gopredict"], env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == [f"plain,{offer}"]


LAYERS = """cli new_genome pipeline studies results ranker propagation evaluation evidence genes io compute model
    settings errors"""


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_down_the_map_of_the_code_and_in_no_circle():
    order, graph = LAYERS.split(), {}
    assert re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/code.md").read_text(), re.M)[: len(order)] == order
    for path in (ROOT / "gopredict").rglob("[!_]*.py"):
        module = path.relative_to(ROOT).with_suffix("").parts
        graph[".".join(module)] = [name for name in imports_of(path) if name.startswith("gopredict.")]
        for name in graph[".".join(module)]:
            assert order.index(name.split(".")[1]) >= order.index(module[1]), f"{path} imports {name}"
    graphlib.TopologicalSorter({name: used for name, used in graph.items() if ".cli." not in name}).prepare()


def test_the_command_line_holds_no_numerics_and_the_library_no_flags():
    for path in (ROOT / "gopredict/cli").glob("*.py"):
        assert not {name.split(".")[0] for name in imports_of(path)} & {"numpy", "scipy", "pandas", "numba", "h5py"}
    with pytest.raises(gp.UserError, match="`max_size=`"):
        gp.label_bias(gp.load(ROOT / "tests/stored/version-1/annotations.h5"), gp.TermChoice(min_size=200))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_reaches_its_command_with_the_declared_type(name):
    command = main.get_command(None, name)
    wanted = {}
    for parameter, kind in parameters(command.callback).items():
        bundle = is_dataclass(kind) and kind is not InputFile
        wanted |= {spec.name: spec.type for spec in fields(kind)} if bundle else {parameter: kind}
    # The declaration itself sees to these.
    served = {"threads", "memory", "quiet", "scheduler", "taxon", "dropped", "params", "terms_file", "list_metrics"}
    served |= {*SOURCE_KINDS} if "sources" in wanted else set()
    served |= {"manifest"} if wanted.keys() & {"sources", "gaf"} else set()
    served |= gp.METHODS["learned"].parameters.keys() if name == "run" else set()
    for option in command.params:
        assert option.name in wanted.keys() | served, option.name
        kind = {"file": "InputFile", "integer": "int", "float": "float", "boolean": "bool", "choice": "str"}.get(
            option.type.name.split()[0], ""
        )
        assert kind in str(wanted.get(option.name, kind)), option.name
