"""The speed of tune, and whether its parameters beat the null ones."""

import gopredict as gp
from benchmarks.bench import cg_seconds_a_term, gopredict, read
from benchmarks.datasets import TASKS
from benchmarks.paper import holdout
from gopredict.evaluation.ground_truth import ground_truth
from gopredict.model.arrays import mask_of
from gopredict.studies.tuning.validation import validation_splits

DISTINCT_POINTS = (1 + 10 * 11) * 9
NAIVE = (16, -0.0125, 0.4)


def measure(bench):
    procedures = [[], ["--setting", "synthetic"]]
    bench.table(
        "Choosing the default",
        [row(bench, "yeast-2011", aspect, *how) for aspect in ("BP", "MF") for how in procedures],
    )
    bench.table("Tuned, null and naive parameters: average precision", [row(bench, *task) for task in TASKS])


def row(bench, dataset, aspect, *options):
    folder, out = bench.run(dataset, aspect), bench.folder / "-".join([dataset, aspect, *options[1:]])
    timing = gopredict("tune", folder / "networks.h5", folder / "train.h5", "--aspect", aspect, *options, "-o", out)
    winner = read(out / "winners.tsv").iloc[-1]
    points = {
        "null": (0, 0, 0.5),
        "tuned": tuple(read(out / "best.tsv")["value"]),
        "unguarded": tuple(winner[["pseudocount", "growth", "mu"]]),
        "naive": NAIVE,
    }
    methods = [
        "--method=swsn-albias:pseudocount={}:growth={}:mu={}:name=".format(*p) + name for name, p in points.items()
    ]
    gopredict(
        "compare",
        *holdout(bench, dataset, aspect, "novel"),
        *methods,
        "--metrics",
        "average_precision",
        "-o",
        out / "later",
    )
    later = read(out / "later/summary.tsv").query("metric == 'average_precision'")
    found = {
        "task": " ".join([dataset, aspect, *options[1:]]),
        "best point": "{:g}, {:g}, {:g}".format(*points["unguarded"]),
    }
    found["gain on validation"] = f"{winner['gain']:+.4f} ± {winner['standard_error']:.4f}"
    found |= {name: f"{value:.4f}" for name, value in zip(later["method"], later["value"])}
    if dataset == "yeast-2011":
        return found
    serial = DISTINCT_POINTS * scored_terms(folder, aspect) * cg_seconds_a_term(folder)
    return found | {"seconds": timing.seconds, "GiB": timing.gib, "times SciPy CG": serial / timing.seconds}


def scored_terms(folder, aspect):
    ((train, truth),) = validation_splits(gp.load(folder / "train.h5"), gp.TuningSettings(), gp.SplitSettings(), None)[
        1
    ]
    terms = train.ontology.locate(gp.label_bias(train, gp.TermChoice((aspect,))).term_ids)
    return len(ground_truth(truth, train.ontology, mask_of(terms, len(train.ontology)), train).terms)
