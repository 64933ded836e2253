"""The learned ranker against SWSN + ALBias: accuracy, cost and calibration."""

import numpy as np

import gopredict as gp
from benchmarks.bench import cg_seconds_a_term, figures, gopredict, read
from benchmarks.datasets import TASKS
from benchmarks.paper import holdout
from gopredict.evaluation.ground_truth import ground_truth
from gopredict.evaluation.metrics.bootstrap import interval_of_mean
from gopredict.model.arrays import mask_of, positions
from gopredict.results.plots.canvas import panels

BINS = np.array([0, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1])


def measure(bench):
    novel, cost, test = [], [], []
    figure, (plot,) = panels(1, 1, 5.5, 5)
    for dataset, aspect in TASKS:
        task, linear, truth = f"{dataset} {aspect}", bench.run(dataset, aspect), bench.options(dataset, "truth")
        for evidence in ("--iea", "--no-iea"):
            out = bench.folder / f"{dataset}-{aspect}{evidence}"
            timing = gopredict(
                "run", *bench.options(dataset), *truth, "--aspect", aspect, "--method", "learned", evidence, "-o", out
            )
            novel.append({"task": task, "evidence": evidence} | against(out / "metrics", linear / "metrics"))
            if evidence == "--iea":
                scores = gp.load(out / "scores.h5")
                serial = len(scores.terms) * cg_seconds_a_term(linear)
                cost.append(
                    {
                        "task": task,
                        "seconds": timing.seconds,
                        "GiB": timing.gib,
                        "times SciPy CG": timing.seconds / serial,
                    }
                )
                plot.plot(*reliability(scores, gp.load(out / "train.h5"), truth[1]), "o-", label=task, markersize=4)
            (out / "scores.h5").unlink()
        out = bench.folder / f"{dataset}-{aspect}-test"
        gopredict(
            "compare", *holdout(bench, dataset, aspect, "test"), "--method=swsn-albias", "--method=learned", "-o", out
        )
        first, ours = (row for _, row in read(out / "summary.tsv").query("metric == 'average_precision'").iterrows())
        gain = "{difference:+.3f} ({difference_low:+.3f} to {difference_high:+.3f})".format(**ours)
        test.append({"task": task, "swsn-albias": first["value"], "learned": ours["value"], "gain (95%)": gain})
    ratios = {how: np.mean([row["ratio"] for row in novel if row["evidence"] == how]) for how in ("--iea", "--no-iea")}
    bench.table(
        "Novel setting", novel + [{"task": "mean", "evidence": how, "ratio": ratio} for how, ratio in ratios.items()]
    )
    bench.table("Test setting: average precision", test)
    bench.table("A whole run from the raw files, with its evaluation", cost)
    plot.plot([2e-5, 1], [2e-5, 1], color="0.6", linewidth=1, zorder=0)
    plot.set(
        xscale="log",
        yscale="log",
        xlabel="predicted probability",
        ylabel="share of pairs gained in the next four years",
    )
    plot.legend(frameon=False)
    figure.savefig(bench.folder / "calibration.png", dpi=110)


def against(ours, theirs):
    (a, b), metric = map(figures, (ours, theirs)), "average_precision"
    low, high = interval_of_mean(
        (read(ours / "per_term.tsv")[metric] - read(theirs / "per_term.tsv")[metric]).to_numpy(), 1000, 0
    )
    changes = {
        title: f"{b[name]:.3f} → {a[name]:.3f}" for title, name in (("AP", metric), ("Fmax", "fmax"), ("Smin", "smin"))
    }
    return changes | {"ratio": a[metric] / b[metric], "gain in AP (95%)": f"{low:+.4f} to {high:+.4f}"}


def reliability(scores, train, truth):
    later = gp.annotate_later(gp.read_labels(truth), train.ontology, scores.labels.aliases)
    terms = train.ontology.locate(scores.terms)
    questions = ground_truth(gp.Truth(later), train.ontology, mask_of(terms, len(train.ontology)), train, scores.genes)
    asked = questions.known[:, terms].toarray().T == 0
    predicted = scores.scores[:][:, positions(questions.genes, scores.genes)][asked]
    gained = questions.true[:, terms].toarray().T[asked]
    counts, sums, hits = (
        np.histogram(predicted.astype(float), BINS, weights=w)[0] for w in (None, predicted.astype(float), gained)
    )
    return (sums / np.maximum(counts, 1))[hits >= 10], (hits / np.maximum(counts, 1))[hits >= 10]
