"""The comparisons of Youngs et al., on the four tasks, in the novel and the test setting."""

import pandas as pd

from benchmarks.bench import gopredict, read
from benchmarks.datasets import TASKS

PLAIN = "swsn-albias:bias=plain:fit-negatives=prior"
EXTRA = [
    "swsn-albias",
    "swsn-albias:weighting=equal:name=equal weights, ALBias",
    "swsn-albias:weighting=sw:name=SW, ALBias",
    f"{PLAIN}:negatives=sibling:name=SWSN, plain, sibling negatives",
    f"{PLAIN}:negatives=annotated:name=SWSN, plain, annotated negatives",
    "sw-hlbias:unlabel-unrelated=yes:name=sw-hlbias, unrelated genes unlabelled",
]


def holdout(bench, dataset, aspect, setting):
    """The arguments that give `compare` a task."""
    folder = bench.run(dataset, aspect)
    if setting == "novel":
        return [
            folder / "networks.h5",
            folder / "train.h5",
            *bench.options(dataset, "truth"),
            "--aspect",
            aspect,
            "--listed-only",
        ]
    split = bench.folder / f"{dataset}-split"
    gopredict("split", folder / "train.h5", "--fraction", "0.1", "-o", split)
    return [folder / "networks.h5", split / "train.h5", "--truth", split / "truth.h5", "--aspect", aspect]


def measure(bench):
    for setting in ("novel", "test"):
        columns, wrong = {}, []
        for dataset, aspect in TASKS:
            out, cutoffs = (
                bench.folder / f"{dataset}-{aspect}-{setting}",
                "10,50,200" if dataset == "yeast" else "10,100,1000",
            )
            methods = EXTRA + ["logistic"] * (setting == "novel" and (dataset, aspect) != ("human", "BP"))
            options = [*(f"--method={method}" for method in methods), "--study", "methods,negatives,weights,baselines"]
            gopredict("compare", *holdout(bench, dataset, aspect, setting), *options, "--cutoffs", cutoffs, "-o", out)
            values = read(out / "summary.tsv").pivot_table("value", "method", "metric", sort=False)
            columns[f"{dataset} {aspect}"] = values.apply(
                lambda row: f"{row.average_precision:.3f} / {row.auc_roc:.3f}", axis=1
            )
            shares = (1e6 * values["negatives_turned_positive"] / values["negatives_chosen"]).filter(like="SW, plain")
            wrong.append({"task": f"{dataset} {aspect}", **shares})
        table = pd.DataFrame(columns).loc[next(iter(columns.values())).index].reset_index()
        bench.table(f"Average precision / AUC-ROC, {setting} setting", table)
        if setting == "novel":
            bench.table("Of a million negatives, those that turned out positive", wrong)
