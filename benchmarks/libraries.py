"""What our own numerical code and process settings gain over the library, or the default, that they replace."""

import sys
import time
from itertools import product

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import gopredict as gp
from benchmarks.bench import timed
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, times_panel
from gopredict.evidence.joining import joined
from gopredict.model.arrays import ratio, scaled
from gopredict.propagation.logistic import logistic_job
from gopredict.propagation.negatives import negatives
from gopredict.propagation.term_panel import TermPanel
from gopredict.ranker.forest import forest_of, margins

# Each undoes one of the things that `launch` does.
WITHOUT = {
    "as shipped": "pass",
    "without mallopt": "cli._reuse_freed_memory = lambda: None",
    "with the usual collector": "import gc; gc.set_threshold = lambda *_: None",
    "with the usual teardown": "import gc; gc.freeze = lambda: None",
}


def seconds(work, repeats=3):
    found = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        found.append(time.perf_counter() - start)
    return min(found)


def measure(bench):
    folder = bench.run("yeast", "BP")
    composite = gp.load(folder / "composite.h5")
    bias = joined(composite.networks, gp.load(folder / "bias.h5"))[1]
    bias = bias.for_terms(np.linspace(0, len(bias.terms) - 1, WIDTH).astype(int))
    with threadpool_limits(1):
        rows = [kernel(composite.networks.stack), forest(), logistic(composite, bias)]
    bench.table(
        "Our code against a library, on one core",
        [
            {"work": work, "library": name, "ours, s": ours, "its, s": its, "ratio": its / ours}
            for work, name, ours, its in rows
        ],
    )
    human = bench.run("human", "BP")
    commands = {
        "solve, human BP": [
            "solve",
            human / "composite.h5",
            human / "bias.h5",
            "--top",
            "10",
            "-o",
            bench.folder / "top.h5",
        ],
        "annotations, yeast": [
            "annotations",
            *bench.options("yeast", "obo", "gaf", "ids"),
            "-o",
            bench.folder / "train.h5",
        ],
        "query, human": ["query", human / "networks.h5", "--gene", "BRCA1,BRCA2,RAD51"],
    }
    rows = {name: {"process": name} for name in WITHOUT}
    # They take turns, since a shared machine drifts by more than they differ.
    for (job, line), _, (name, change) in product(commands.items(), range(3), WITHOUT.items()):
        timing = timed(sys.executable, "-c", f"from gopredict import cli; {change}; cli.launch()", *line)
        rows[name][job] = min(timing.seconds, rows[name].get(job, np.inf))
    bench.table("Process settings: the best of three times", list(rows.values()))


def kernel(matrix):
    panel = as_panel(np.random.default_rng(0).random((matrix.shape[0], WIDTH)))
    times = (seconds(work, 20) for work in (lambda: times_panel(matrix, panel), lambda: matrix @ panel))
    return "the yeast composite times a panel", "SciPy", *times


def forest():
    features = np.random.default_rng(0).normal(size=(80, 2000, WIDTH)).astype(np.float32)
    rows = np.ascontiguousarray(features.reshape(80, -1).T)
    examples = lightgbm.Dataset(rows, rows[:, :20].sum(axis=1) > 0)
    booster = lightgbm.train({"objective": "binary", "num_leaves": 16, "verbose": -1}, examples, 200)
    ours = forest_of(booster, [])
    times = map(
        seconds, (lambda: margins(ours, features), lambda: booster.predict(rows, raw_score=True, num_threads=1))
    )
    return "200 trees on 64,000 pairs", "LightGBM", *times


def logistic(composite, bias):
    rows, panel = composite.networks.stack, TermPanel(bias, slice(0, WIDTH))
    rows = scaled(rows, columns=ratio(1, np.sqrt(rows.multiply(rows).mean(axis=0) - rows.mean(axis=0) ** 2)))
    used = negatives(panel) | (panel.indicator > 0)

    def one_by_one():
        for column in range(WIDTH):
            genes = np.flatnonzero(used[:, column])
            if not panel.indicator[genes, column].all():
                LogisticRegression().fit(rows[genes], panel.indicator[genes, column]).predict_proba(rows)

    ours = seconds(lambda: logistic_job(composite, bias).run(gp.Executor(1)).collected())
    return "logistic regressions of 32 yeast terms", "scikit-learn", ours, seconds(one_by_one, 1)
