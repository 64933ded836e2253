"""evaluate against cafaeval, on about six million yeast predictions."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd

import gopredict as gp
from benchmarks.bench import baseline, gopredict, read
from gopredict.model.arrays import entry_rows, pick

GENES = 1200
ASPECTS = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}


def measure(bench):
    obo, predictions, truth, ia = write_inputs(bench)
    command = ["evaluate", predictions, "--obo", obo, "--truth", truth, "--ia", ia]
    found = {
        "gopredict --cafa": gopredict(*command, "--cafa", "-o", bench.folder / "cafa", repeats=5),
        "gopredict, exact thresholds": gopredict(
            *command, "--metrics", "cafa", "-o", bench.folder / "exact", repeats=3
        ),
        "only the imports, and Arrow reading the file": baseline(
            "imports_and_reading", predictions / "ours.tsv", repeats=5
        ),
        "cafaeval 1.3.0": baseline("cafaeval", obo, predictions, truth, ia),
    }
    if bench.protea:
        found["cafaeval-protea 0.1.0"] = baseline("cafaeval", obo, predictions, truth, ia, python=bench.protea)
    ours, rows = found["gopredict --cafa"].seconds, len(read(predictions / "ours.tsv")) + 1
    bench.table(
        f"Scoring {rows:,} predictions",
        [
            {"program": name, "seconds": one.seconds, "GiB": one.gib, "times --cafa": one.seconds / ours}
            for name, one in found.items()
        ],
    )
    summary = read(bench.folder / "cafa/summary.tsv").set_index(["aspect", "metric"])["value"]
    gaps = []
    for namespace, *values in map(str.split, found["cafaeval 1.3.0"].output.splitlines()):
        own = summary[ASPECTS[namespace]][["fmax", "weighted_fmax", "smin", "coverage"]]
        gaps.append(
            {"aspect": ASPECTS[namespace], **own, "largest difference": np.abs(own - np.array(values, float)).max()}
        )
    bench.table("Against cafaeval's figures", gaps)


def plain_ontology(bench, dataset):
    (path := bench.folder / f"{dataset}.obo").write_bytes(
        gzip.decompress(Path(bench.options(dataset, "obo")[1]).read_bytes())
    )
    return path


def write_inputs(bench):
    folder = bench.run("yeast", "all")
    scores, train = gp.load(folder / "scores.h5").collected(), gp.load(folder / "train.h5")
    later = gp.annotate_later(gp.read_labels(bench.options("yeast", "truth")[1]), train.ontology, train.aliases)
    pairs = pd.DataFrame(
        {"gene": pick(later.genes, entry_rows(later.direct)), "term": pick(later.ontology.ids, later.direct.indices)}
    )
    genes = np.random.default_rng(0).choice(sorted(set(pairs["gene"]) & set(scores.genes)), GENES, replace=False)
    predictions, truth, ia = bench.folder / "predictions", bench.folder / "truth.tsv", bench.folder / "ia.tsv"
    predictions.mkdir(exist_ok=True)
    with open(predictions / "ours.tsv", "w") as file:
        for gene in sorted(genes):
            column = scores.scores[:, scores.genes.index(gene)].tolist()
            file.writelines(f"{gene}\t{term}\t{score:.6f}\n" for term, score in zip(scores.terms, column))
    pairs[pairs["gene"].isin(genes)].to_csv(truth, sep="\t", header=False, index=False)
    read(folder / "metrics/ia.tsv").to_csv(ia, sep="\t", header=False, index=False)
    return plain_ontology(bench, "yeast"), predictions, truth, ia
