"""New genomes: CAFA3, two model organisms left out of the reference, and the cost beside DIAMOND's."""

import numpy as np

import gopredict as gp
from benchmarks import history
from benchmarks.bench import gopredict
from benchmarks.datasets import DATASETS, RELEASES
from benchmarks.learning import ASPECTS, by_band
from benchmarks.sequences import beside_diamond
from gopredict.evaluation.entries import lined_up
from gopredict.evaluation.evaluator import Evaluator
from gopredict.evaluation.ground_truth import ground_truth
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.model.arrays import entry_rows, places_in, positions

METHODS = ("naive", "homology", "learned")


def measure(bench):
    speed(bench)
    left_out(bench)
    cafa3(bench)


def cafa3(bench, with_embeddings=(False, True)):
    data, shared, rows = bench.data / "cafa3", bench.results / "shared", []
    targets, proteins = data / "targets.derived.fasta.gz", data / "train.derived.fasta.gz"
    inputs = "--obo", bench.data / "ontology/go_2016-12-06.obo.gz", "--gaf", data / "train_terms.derived.tsv.gz"
    for embedded in with_embeddings:
        theirs, own = (
            ["--embeddings", history.made(shared / f"cafa3-{name}.embeddings.h5", "embed", fasta)] if embedded else []
            for name, fasta in (("train", proteins), ("targets", targets))
        )
        path = shared / f"cafa3{'-embedded' * embedded}.h5"
        reference = history.made(path, "reference", *inputs, "--sequences", proteins, *theirs)
        for method in ["learned"] if embedded else METHODS:
            out = bench.folder / "cafa3"
            gopredict("run", "--sequences", targets, "--reference", reference, "--method", method, *own, "-o", out)
            scores, train = gp.load(out / "scores.h5"), gp.load(reference).annotations
            for kind, lists in ((1, "no knowledge"), (2, "limited knowledge")):
                figures = {aspect: on_list(bench, scores, train, aspect, kind) for aspect in ("MF", "BP", "CC")}
                row = {"lists": lists, "method": method + ", with embeddings" * embedded}
                rows.append(row | {f"{m} {a}": own.value(m) for m in ("fmax", "smin") for a, own in figures.items()})
    bench.table("CAFA3", sorted(rows, key=lambda row: row["lists"], reverse=True))


def on_list(bench, scores, train, aspect, kind):
    """Information accretion is that of the training set, whose proteins have other names than the targets."""
    data, path = bench.data / "cafa3", bench.folder / "truth.tsv"
    listed = set((data / f"lists/{aspect.lower()}o_all_type{kind}.txt").read_text().split())
    lines = (data / f"truth/leafonly_{aspect}O.txt").read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if line.split()[0] in listed))
    return gp.evaluate(scores, gp.read_labels(path), train, gp.EvaluationSettings(("fmax", "smin"), aspects=aspect))


def left_out(bench):
    accuracy, bands, gains = [], [], []
    for organism in ("yeast", "arabidopsis"):
        reference, later = (
            history.reference(bench, without=[organism], ranker=True),
            RELEASES[organism].paths(bench.data),
        )
        inputs = "--sequences", history.proteins(bench, organism), "--reference", reference
        runs = {method: ["--method", method] for method in METHODS}
        if organism == "yeast":
            runs["learned, with networks"] = DATASETS["yeast"].options(bench.data, "ids", "edges", "profiles")
        found, truth = {}, None
        for name, options in runs.items():
            gopredict("run", *inputs, *later_ids(later, options), *options, "-o", bench.folder / organism)
            scores = found[name] = gp.load(bench.folder / organism / "scores.h5")
            labels = gp.read_labels(later["truth"][0])
            truth = truth or gp.Truth(gp.annotate_later(labels, scores.labels.ontology, scores.labels.aliases))
            results, about = gp.evaluate(scores, truth, settings=gp.EvaluationSettings("fmax")), {"genome": organism}
            accuracy.append(about | {"method": name} | {aspect: results.value("fmax", aspect) for aspect in ASPECTS})
            if name.startswith("learned"):
                bands += [about | {"method": name, "aspect": own} | calibration(scores, truth, own) for own in ASPECTS]
        if organism == "yeast":
            gains = network_gain(found["learned"], found["learned, with networks"], truth)
    bench.table("Fmax of organisms that are left out of the reference", accuracy)
    bench.table("Stated over observed share, in bands of 200 pairs or more", bands)
    bench.table("What yeast's networks add in BP", gains)


def later_ids(files, options):
    """The alias table, which links the proteins to the truth's genes too."""
    return [] if "--ids" in options else [word for path in files["ids"] for word in ("--ids", path)]


def calibration(scores, truth, aspect):
    ontology = scores.labels.ontology
    asked = ground_truth(truth, ontology, ontology.in_aspects([aspect]) & ~ontology.roots, None, scores.genes)
    matrix = scores.scores.matrix[positions(asked.genes, scores.genes)]
    terms = scores.labels.terms[matrix.indices]
    true = places_in(asked.true, entry_rows(matrix), terms) >= 0
    return by_band(matrix.data[asked.scope[terms]], true[asked.scope[terms]])


def network_gain(without, with_networks, truth):
    """With an interval from resampling the genes, the same ones for both."""
    random, settings = np.random.default_rng(0), gp.EvaluationSettings("fmax", aspects="BP")
    evaluator = Evaluator(truth, None, None, settings, None, [without, with_networks], False, None)
    asked = evaluator.aspects["BP"]
    both = [Evaluation(lined_up(own, asked, None), asked, evaluator.information) for own in (with_networks, without)]
    draws = [np.arange(len(asked.genes)), *random.integers(len(asked.genes), size=(100, len(asked.genes)))]
    gain, *resampled = (np.subtract(*(own.resampled(genes).plain.f.max() for own in both)) for genes in draws)
    return [{"gain in Fmax": gain} | dict(zip(("2.5%", "97.5%"), np.quantile(resampled, [0.025, 0.975])))]


def speed(bench):
    """Human's proteins and some of mouse's, with no taxon, so that all are one genome."""
    tables = [gp.read_sequences(history.proteins(bench, name)).table for name in ("human", "mouse")]
    sequences = [letters for table in tables for letters in table["sequence"]][:20_000]
    (fasta := bench.folder / "proteins.fasta").write_text("".join(f">p{n}\n{s}\n" for n, s in enumerate(sequences)))
    (bench.folder / "timed/hits.h5").unlink(missing_ok=True)
    inputs = "--sequences", fasta, "--reference", history.reference(bench, ranker=True)
    whole, own = beside_diamond(bench, "run", *inputs, "-o", bench.folder / "timed")
    row = {"seconds": whole.seconds, "DIAMOND's own": own, "ratio": whole.seconds / own, "GiB": whole.gib}
    bench.table(
        "20,000 proteins against eight species", [row | {"MB": (bench.folder / "timed/scores.h5").stat().st_size / 1e6}]
    )
