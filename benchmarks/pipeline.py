"""Accuracy from the raw files, each stage's speed against SciPy, and the error against a direct solve."""

import os
import time
from tempfile import TemporaryDirectory

import numpy as np
from scipy import linalg

import gopredict as gp
from benchmarks.bench import baseline, cg_seconds_a_term, figures, gopredict
from benchmarks.datasets import TASKS
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel
from gopredict.propagation.priors import targets
from gopredict.propagation.solvers.graph import Graph
from gopredict.propagation.solvers.operator import Operator
from gopredict.propagation.term_panel import TermPanel


def measure(bench):
    bench.table("Accuracy of `run`", [accuracy(bench, *task) for task in TASKS])
    bench.table(
        "Stages, for all BP terms of 3-300 genes", [row for name in ("yeast", "human") for row in stages(bench, name)]
    )
    bench.table("`run --method swsn-albias` from the raw files", [whole(bench, name) for name in ("yeast", "human")])
    peak = float(baseline("multiply_add_peak").output)
    bench.table("The solver", [solver(bench.run(name, "BP"), name, peak) for name in ("yeast", "human")])


def accuracy(bench, dataset, aspect):
    folder, truth = bench.results / "runs" / f"{dataset}-{aspect}", bench.options(dataset, "truth")
    run = gopredict("run", *bench.options(dataset), *truth, "--aspect", aspect, "--method=swsn-albias", "-o", folder)
    gopredict(
        "evaluate", folder / "scores.h5", "--train", folder / "train.h5", *truth, "--listed-only", "-o", bench.folder
    )
    every, listed = figures(folder / "metrics"), figures(bench.folder)
    return {
        "task": f"{dataset} {aspect}",
        **{
            name: "{average_precision:.4f} / {auc_roc:.3f} ({terms_scored:,.0f} / {genes_scored:,.0f})".format(**found)
            for name, found in (("genes of the training file (terms / genes)", listed), ("all", every))
        },
        "AP among all genes": every["average_precision_all_genes"],
        "top 10 confirmed": f"{every['precision_10_all_genes']:.1%}",
        "seconds": run.seconds,
        "GiB": run.gib,
    }


def whole(bench, dataset):
    command = "run", *bench.options(dataset), "--aspect", "BP", "--method=swsn-albias", "-o", bench.folder / "run"
    timing, beside = bench.beside_release(*command, repeats=5)
    return {"task": f"{dataset} BP", "seconds": timing.seconds, "GiB": timing.gib} | beside


def stages(bench, dataset):
    folder = bench.run(dataset, "BP")
    train, networks, bias, composite, scores = (
        folder / f"{name}.h5" for name in ("train", "networks", "bias", "composite", "scores")
    )
    out, terms = ["-o", bench.folder / "solve"], len(gp.load(bias).terms)
    serial = terms * cg_seconds_a_term(folder)
    commands = {
        "annotations": [*bench.options(dataset, "obo", "gaf", "ids")],
        "build-networks": ["--train", train, *bench.options(dataset, "edges", "profiles", "attributes")],
        "labelbias": [train, "--aspect", "BP"],
        "combine": [networks, bias],
        "solve": [composite, bias],
        "evaluate": [scores, "--train", train, *bench.options(dataset, "truth")],
    }
    commands = {name: [*arguments, "-o", bench.folder / name] for name, arguments in commands.items()}
    found = {
        name: gopredict(name, *arguments, repeats=5 if name == "solve" else 1) for name, arguments in commands.items()
    }
    preparing = found["labelbias"].seconds + found["combine"].seconds
    remarks = {
        "solve": f"{serial / found['solve'].seconds:.0f}x faster than SciPy CG ({terms:,} terms, {serial:.0f} s)",
        "combine": f"with labelbias, {preparing / serial:.1%} of SciPy CG's time",
    }
    if dataset == "yeast":
        with TemporaryDirectory() as cache:
            found["solve, first run"] = gopredict(
                "solve", *commands["solve"], env=os.environ | {"NUMBA_CACHE_DIR": cache}
            )
        plain = bench.folder / "plain.h5"
        steps = [
            gopredict("labelbias", train, "--aspect", "BP", "--bias", "plain", "--negatives", "all", "-o", plain),
            gopredict("combine", networks, plain, "--weighting", "per-term", "-o", bench.folder / "each.h5"),
            gopredict("solve", bench.folder / "each.h5", plain, *out),
        ]
        seconds, serial = (
            sum(step.seconds for step in steps),
            terms * float(baseline("genemania", networks, plain).output),
        )
        found["genemania, three stages"] = type(steps[0])(seconds, max(step.gib for step in steps), "")
        remarks["genemania, three stages"] = f"{serial / seconds:.0f}x faster than SciPy for each term ({serial:.0f} s)"
    return [
        {
            "data": dataset,
            "command": name,
            "seconds": timing.seconds,
            "GiB": timing.gib,
            "against the baseline": remarks.get(name, ""),
        }
        for name, timing in found.items()
    ]


def solver(folder, dataset, peak):
    networks, scores = gp.load(folder / "composite.h5").networks, gp.load(folder / "scores.h5")
    operator = Operator.of(Graph.of(networks), None, 0.5, np.float32)
    panel = as_panel(np.ones((len(networks.genes), WIDTH)))
    operator.times(panel)
    start = time.perf_counter()
    for _ in gp.Executor().map(lambda _: operator.times(panel), range(400)):
        pass
    speed = 400 * operator.product_flops.sum() / (time.perf_counter() - start) / 1e9
    row = {"data": dataset, "genes": len(networks.genes), "entries": networks.stack.nnz}
    row |= {"iterations a term": scores.effort.iterations / len(scores.terms), "kernel GFLOP/s": speed}
    row |= {
        "share of dense BLAS": f"{speed / peak:.0%} of {peak:.0f}",
        "largest residual": scores.effort.largest_residual,
    }
    if dataset == "yeast":
        dense = networks.stack.toarray().astype(float)
        chosen = np.linspace(0, len(scores.terms) - 1, WIDTH).astype(int)
        biases = targets(TermPanel(scores.labels.for_terms(chosen), slice(0, WIDTH)))
        exact = linalg.solve(np.diag(1 + dense.sum(axis=1)) - dense, biases.astype(float), assume_a="pos")
        row["error against a direct solve"] = np.abs(scores.scores[chosen] - exact.T).max()
    return row
