"""Time and memory by size, up to 200,000 genes and 40 million entries."""

import shutil

import gopredict as gp
from benchmarks.bench import figures, gopredict
from benchmarks.synthetic import write_organism


def measure(bench):
    human = bench.run("human", "BP")
    rows = stages(bench, "human BP", human / "train.h5", human / "networks.h5", bench.options("human", "truth"))
    builds = []
    for genes in (50_000, 200_000):
        folder = bench.folder / "inputs"
        files = write_organism(folder, genes, 5000, 4, round(genes * 25.5))
        train, networks = folder / "train.h5", folder / "networks.h5"
        gopredict(*(labels := ["annotations", *files["obo"], *files["gaf"]]), "-o", train)
        command = "build-networks", "--train", train, *files["edges"], "-o", networks
        build, beside = bench.beside_release(*command, made_by_release={train: labels}, repeats=3)
        builds.append({"data": f"{genes:,} genes", "seconds": build.seconds, "GiB": build.gib} | beside)
        rows += stages(bench, f"{genes:,} genes", train, networks, files["truth"])
        shutil.rmtree(folder)
    reference = {row["stage"]: row["per unit"] for row in rows if row["data"] == "human BP"}
    for row in rows:
        row["time per unit, against human"] = row.pop("per unit") / reference[row["stage"]]
    bench.table("build-networks, from four edge lists with 25 rows a gene each", builds)
    bench.table("By size, with --memory 6G", rows)


def stages(bench, name, train, networks, truth):
    bias, composite, scores, top = (bench.folder / f"{stem}.h5" for stem in ("bias", "composite", "scores", "top"))
    commands = {
        "labelbias": ["labelbias", train, "--aspect", "BP", "-o", bias],
        "combine": ["combine", networks, bias, "-o", composite],
        "solve": ["solve", composite, bias, "-o", scores],
        "solve --top 100": ["solve", composite, bias, "--top", "100", "-o", top],
        "evaluate": ["evaluate", scores, "--train", train, *truth, "-o", bench.folder / "metrics"],
    }
    found = {stage: gopredict(*command, "--memory", "6G") for stage, command in commands.items()}
    matrix, labels = gp.load(composite).networks.stack, gp.load(bias)
    terms, genes = len(labels.terms), matrix.shape[0]
    sizes = {
        "labels": labels.members.nnz,
        "entries": matrix.nnz,
        "entries x terms": matrix.nnz * terms,
        "genes x terms": genes * terms,
    }
    units = ["labels", "genes x terms", "entries x terms", "entries x terms", "genes x terms"]
    assert figures(bench.folder / "metrics")["auc_roc"] > 0.6
    scores.unlink()
    return [
        {
            "data": name,
            "stage": stage,
            "seconds": one.seconds,
            "GiB": one.gib,
            "unit of work": f"{sizes[unit]:.2g} {unit}",
        }
        | {"per unit": one.seconds / sizes[unit]}
        for (stage, one), unit in zip(found.items(), units)
    ]
