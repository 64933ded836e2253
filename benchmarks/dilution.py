"""The full default Artificial Dilution Series on yeast and human, and its speed against cafaeval."""

from benchmarks.bench import baseline, gopredict, read
from benchmarks.evaluation import plain_ontology

SETS = 11_000


def measure(bench):
    speed, tables = [], []
    for dataset in ("yeast", "human"):
        train, out, few = (
            bench.run(dataset, "BP") / "train.h5",
            bench.folder / dataset,
            bench.folder / f"{dataset}-sets",
        )
        gopredict("ads", train, "--noise", "0,0.5", "--repetitions", "1", "--export-sets", "-o", few)
        one = few / "sets/noise-0.5-repetition-1.tsv"
        for path in (one, few / "truth.tsv"):
            path.write_text(path.read_text().partition("\n")[2])
        theirs = float(baseline("cafaeval_set", plain_ontology(bench, dataset), one, few / "truth.tsv").output)
        labels = ["annotations", *bench.options(dataset, "obo", "gaf", "ids")]
        timing, beside = bench.beside_release("ads", train, "-o", out, made_by_release={train: labels})
        speed.append(
            {"data": dataset, "seconds": timing.seconds, "GiB": timing.gib, "ms a set": 1000 * timing.seconds / SETS}
        )
        speed[-1] |= {"cafaeval, ms a set": 1000 * theirs, "ratio": theirs * SETS / timing.seconds} | beside
        summary = read(out / "summary.tsv").set_index("metric")
        fooled = summary.filter(like="fps_").idxmax(axis=1).str.removeprefix("fps_").where(summary["fps"] > 0.35, "")
        tables.append(
            summary[["value", "rc", "fps"]].round(3).assign(**{"fooled by": fooled}).add_prefix(f"{dataset} ")
        )
    bench.table("11,000 sets, all metrics", speed)
    both = tables[0].join(tables[1])
    both = both.loc[both.filter(like="value").sum(axis=1).sort_values(ascending=False).index]
    bench.table("Metrics, by the mean of RC - FPS", both.drop(columns=both.filter(like="value").columns).reset_index())
