"""Every command and method, through the command line and the Python API, on four shapes of input."""

import json
import sys
from pathlib import Path

import pandas as pd

import gopredict as gp
from benchmarks.bench import cg_seconds_a_term, gopredict, timed
from benchmarks.synthetic import write_organism

SAMPLES = Path(__file__).parents[1] / "data-samples"
# These take minutes on a genome; the `learning` and `paper` suites time them there.
SLOW = ("learned", "logistic")


def measure(bench):
    domains = [
        word for name in ("interpro", "pfam", "prosite") for word in ("--attributes", SAMPLES / f"{name}.tsv.gz")
    ]
    odd = write_organism(bench.folder / "inputs", 8000, 1500, 60, 8000, columns=2000, aspects=3)
    shapes = {
        "samples MF": (
            ["--obo", SAMPLES / "go.obo.gz", "--gaf", SAMPLES / "human-2014.gaf.gz"],
            ["--edges", SAMPLES / "interactions.tsv.gz", *domains],
            ["--truth", SAMPLES / "human-2019.gaf.gz"],
        ),
        **{
            f"{name} MF": (
                bench.options(name, "obo", "gaf", "ids"),
                bench.options(name, "edges", "profiles", "attributes"),
                bench.options(name, "truth"),
            )
            for name in ("yeast", "human")
        },
        "61 networks all": (odd["obo"] + odd["gaf"], odd["edges"] + odd["profiles"], odd["truth"]),
    }
    cli, api = {}, {}
    for name, (labels, sources, truth) in shapes.items():
        folder, aspect = bench.folder / name.split()[0], name.split()[-1]
        found = commands(folder, labels, sources, truth, aspect, name.startswith(("samples", "61")))
        cli[name] = {command: f"{one.seconds:.1f} s, {one.gib:.2f}" for command, one in found.items()}
        serial = len(gp.load(folder / "bias.h5").terms) * cg_seconds_a_term(folder)
        cli[name]["SciPy CG / solve"] = f"{serial / found['solve'].seconds:.1f}x"
        calls = timed(
            sys.executable, "-m", "benchmarks.api", folder, aspect, json.dumps([*map(str, labels + sources + truth)])
        )
        api[name] = json.loads(calls.output) | {"peak GiB": calls.gib}
    for title, columns in (("Commands: wall time and peak GiB", cli), ("Python API: seconds, after imports", api)):
        bench.table(title, pd.DataFrame(columns).loc[list(next(iter(columns.values())))].reset_index(names="job"))


def commands(folder, labels, sources, truth, aspect, slow):
    train, networks, bias, composite, scores = (
        folder / f"{name}.h5" for name in ("train", "networks", "bias", "composite", "scores")
    )
    terms, other = ["--aspect", aspect], ["-o", folder / "other"]
    lines = {
        "--help": [],
        "annotations": [*labels, "-o", train],
        "build-networks": ["--train", train, *sources, "-o", networks],
        "labelbias": [train, *terms, "-o", bias],
        "combine": [networks, bias, "-o", composite],
        "solve": [composite, bias, "-o", scores],
        "solve --shard 1/1": [composite, bias, "-o", folder / "part.h5"],
        "merge": [folder / "part.h5", "-o", folder / "merged.h5"],
        "info": [scores],
        "export --top 100": [scores, "-o", folder / "top.tsv"],
        "export --format cafa --top 1000": [scores, "-o", folder / "cafa.txt"],
        "evaluate": [scores, "--train", train, *truth, "-o", folder / "metrics"],
        "split": [train, "-o", folder / "split"],
        "compare --study methods": [networks, train, *truth, *terms, *other],
        "tune --mus 0.5": [networks, train, *terms, "-o", folder / "tuning"],
        "ads --repetitions 5": [train, "-o", folder / "ads"],
        "report": [scores, "-o", folder / "report.html"],
        "run --method swsn-albias": [*labels, *sources, *terms, "-o", folder / "run"],
        "run": [*labels, *sources, *terms, "-o", folder / "run"],
    }
    found = {name: gopredict(*name.split(), *arguments) for name, arguments in lines.items()}
    term = gp.load(bias).term_ids[10]
    found["query --term"] = gopredict("query", networks, "--train", train, "--term", term)
    if slow:
        found["rerank"] = gopredict("rerank", scores, "-o", folder / "learned.h5")
    for method in gp.METHODS:
        if method not in (*SLOW, "homology") or (slow and method == "logistic"):
            found[f"compare --method {method}"] = gopredict(
                "compare", networks, train, *truth, *terms, "--method", method, *other
            )
    return found
