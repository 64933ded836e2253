"""The learned ranker on species whose history it has not seen: accuracy, calibration and cost."""

from functools import cache

import numpy as np
import pandas as pd

import gopredict as gp
from benchmarks import history
from benchmarks.bench import cg_seconds_a_term, gopredict
from benchmarks.datasets import RELEASES
from gopredict.evaluation.ground_truth import ground_truth
from gopredict.model.arrays import mask_of, pick, positions
from gopredict.model.evidence import EXPERIMENTAL
from gopredict.model.scores import BareScores, row_blocks
from gopredict.results.candidates import uncharacterised
from gopredict.results.functions import LEVELS, best_functions

BANDS = np.array([0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 1])
ASPECTS = ("BP", "MF", "CC")


def measure(bench):
    hold_outs(bench)
    speed(bench)


def hold_outs(bench, wanted=lambda organism, method: True):
    accuracy, lists, bands, unstudied, functions = [], [], [], [], []
    for organism in ("yeast", "human"):
        proteins = "--hits", history.hits(bench, organism), "--reference", history.reference(bench)
        model = "--model", ranker_without(bench, organism)
        runs = {
            **{f"swsn-albias {aspect}": ("--method", "swsn-albias", "--aspect", aspect) for aspect in ASPECTS},
            "learned, no IEA": (*model, "--no-iea", "--max-size", 300, "--aspect", "BP,MF"),
            "learned": model,
            "learned, with sequences": (*model, *proteins),
            "homology": ("--method", "homology", "--max-size", 10**6, *proteins),
            "naive": ("--method", "naive", "--max-size", 10**6),
        }
        for name, options in ((name, options) for name, options in runs.items() if wanted(organism, name)):
            held = HoldOut(bench, organism, options)
            name = name.partition(" ")[0] if name.startswith("swsn") else name
            about = {"organism": organism, "method": name}
            if name not in ("homology", "naive"):
                for aspect in held.aspects:
                    figures = held.ranking(aspect)
                    accuracy.append(about | {"aspect": aspect, "value": figures.pop("average precision")})
                    lists += [about | {"aspect": aspect} | figures] * (aspect != "CC" and "IEA" not in name)
            if name in ("learned", "learned, with sequences"):
                bands += [about | {"aspect": aspect} | held.calibration(aspect) for aspect in ASPECTS]
            if name == "learned":
                functions += [{"organism": organism} | row for row in held.first_functions()]
            if name not in ("swsn-albias", "learned, no IEA"):
                unstudied.append(about | {aspect: held.fmax_of_unstudied(aspect) for aspect in ASPECTS})
    table = pd.DataFrame(accuracy).assign(task=lambda rows: rows["organism"] + " " + rows["aspect"])
    bench.table("Average precision", table.pivot_table("value", "method", "task", sort=False).reset_index())
    bench.table("Each term's top 10 among all genes", lists)
    bench.table("Stated over observed share, in bands of 200 pairs or more", bands)
    bench.table("Fmax on genes with no experimental annotation in the aspect", unstudied)
    bench.table("The top 10 functions of genes with no BP term", functions)


def speed(bench):
    out, linear = bench.folder / "timed", bench.run("human", "BP")
    timing = gopredict("run", *bench.options("human"), "--aspect", "BP", "--max-size", 300, "-o", out)
    serial = len(gp.load(out / "scores.h5").terms) * cg_seconds_a_term(linear)
    bench.table(
        "A whole run on human BP, terms of 3 to 300 genes, with no sequences",
        [{"seconds": timing.seconds, "GiB": timing.gib, "SciPy CG": serial, "times as fast": serial / timing.seconds}],
    )


def ranker_without(bench, organism):
    path, releases = bench.results / "shared" / f"ranker-without-{organism}.h5", []
    for name, dataset in RELEASES.items():
        if dataset.organism != organism and not path.exists():
            releases += ["--releases", *history.release_pair(bench, name)]
    return history.made(path, "train-ranker", *releases)


def by_band(stated, true):
    counts, sums, hits = (
        np.histogram(stated, BANDS, weights=weights)[0] for weights in (None, stated.astype(float), true.astype(float))
    )
    return {
        f"from {low}": sum / max(hit, 1) if count >= 200 else None
        for low, count, sum, hit in zip(BANDS, counts, sums, hits)
    }


@cache
def _later(path):
    return gp.read_labels(path)


class HoldOut:
    def __init__(self, bench, name, options):
        out = bench.folder / "run"
        sources = RELEASES[name].options(bench.data, "obo", "gaf", "ids", "edges", "profiles", "attributes")
        gopredict("run", *sources, *options, "-o", out)
        self.scores, self.train = gp.load(out / "scores.h5"), gp.load(out / "train.h5")
        self.ontology, later = self.train.ontology, _later(RELEASES[name].paths(bench.data)["truth"][0])
        self.truth = gp.Truth(gp.annotate_later(later, self.ontology, self.scores.labels.aliases))
        self.terms = self.ontology.locate(self.scores.terms)
        self.aspects = [aspect for aspect in ASPECTS if aspect in self.ontology.aspect_of(self.terms)]

    def asked(self, scope):
        return ground_truth(self.truth, self.ontology, scope, self.train, self.scores.genes)

    def ranking(self, aspect):
        """Over terms of 3 to 300 genes. A list's confidence is the sum of its scores."""
        rows = np.flatnonzero((self.ontology.in_aspects([aspect]) & (self.train.term_sizes <= 300))[self.terms])
        scores, ids = self.scores.scores[rows], pick(self.scores.terms, rows)
        settings = gp.EvaluationSettings(metrics="average_precision")
        results = gp.evaluate(BareScores(self.scores.genes, ids, scores), self.truth, self.train, settings)
        asked = self.asked(mask_of(self.terms[rows], len(self.ontology)))
        true = np.zeros(scores.shape, bool)
        true[:, positions(asked.genes, self.scores.genes)] = asked.true[:, self.terms[rows]].T.toarray() > 0
        scores[self.scores.labels.positives[rows].nonzero()] = -1
        top = np.argpartition(scores, -10, axis=1)[:, -10:]
        confirmed, confidence = (np.take_along_axis(values, top, 1).sum(axis=1) for values in (true, scores))
        return {
            "average precision": results.value("average_precision"),
            "confirmed": confirmed.mean() / 10,
            "Spearman with the confidence": pd.Series(confirmed).corr(pd.Series(confidence), "spearman"),
        }

    def calibration(self, aspect):
        """Among the genes that gained a specific term, for all predicted terms."""
        in_aspect = self.ontology.in_aspects([aspect]) & ~self.ontology.roots
        studied = self.asked(in_aspect & (self.train.term_sizes <= 300)).genes
        asked, rows = self.asked(in_aspect), np.flatnonzero(in_aspect[self.terms])
        asked = asked.of_genes(positions(studied, asked.genes))
        stated = columns_of(self.scores.scores, positions(studied, self.scores.genes))[rows]
        true, known = (matrix[:, self.terms[rows]].T.toarray() > 0 for matrix in (asked.true, asked.known))
        return by_band(stated[~known], true[~known])

    def first_functions(self):
        """The commonest term is among all such genes, and the rest among those that later got their first term."""
        labels, in_aspect = self.scores.labels, self.ontology.in_aspects(["BP"]) & ~self.ontology.roots
        genes = np.flatnonzero(uncharacterised(labels)[labels.ontology.aspect_names.index("BP")] & labels.listed)
        asked, rows = self.asked(in_aspect), np.flatnonzero(in_aspect[self.terms])
        scores = columns_of(self.scores.scores, genes)[rows].T
        best = np.argsort(-scores, axis=1)[:, :10]
        telling = best_functions(self.scores, genes, rows, 10)
        lists = {"probability": (np.repeat(genes, 10), rows[best.ravel()]), "bits": (telling.genes, telling.terms)}
        for name, (owners, terms) in lists.items():
            places = positions(self.scores.genes, asked.genes)[owners]
            right = (places >= 0) & (asked.true[places, self.terms[terms]] > 0)
            specific, studied = right & (labels.sizes[labels.terms[terms]] <= 300), len(set(owners[places >= 0]))
            row = {"ranked by": name, "genes": studied, "commonest term's share": np.bincount(terms).max() / len(genes)}
            row["with a right specific term"] = len(set(owners[specific])) / studied
            for level, word in enumerate(LEVELS if name == "bits" else ()):
                row[f"right, evidence {word}"] = right[(places >= 0) & (telling.levels == level)].mean()
            yield row

    def fmax_of_unstudied(self, aspect):
        in_aspect, train = self.ontology.in_aspects([aspect]) & ~self.ontology.roots, self.train
        tested = train.matrix(train.with_evidence(*EXPERIMENTAL) & ~train.negated) @ in_aspect > 0
        genes = sorted(set(self.asked(in_aspect).genes) - set(pick(train.genes, np.flatnonzero(tested))))
        scores = BareScores(
            genes, self.scores.terms, columns_of(self.scores.scores, positions(genes, self.scores.genes))
        )
        return gp.evaluate(scores, self.truth, train, gp.EvaluationSettings(metrics="fmax", aspects=aspect)).value(
            "fmax"
        )


def columns_of(rows, columns):
    """Read a block at a time, so that the whole matrix is never held."""
    return np.concatenate([block[:, columns] for _, block in row_blocks(rows)])
