"""Finding the other half of yeast complexes, and the speed of query and report."""

import io

import numpy as np

import gopredict as gp
from benchmarks.bench import baseline, gopredict, read
from gopredict.model.arrays import pick, row_of


def measure(bench):
    bench.table(
        "Recall at 50 of the other half of a complex", [complexes(bench, name) for name in ("yeast", "yeast-2011")]
    )
    human, sets = bench.run("human", "BP"), bench.folder / "sets.gmt"
    networks, bias = human / "networks.h5", gp.load(human / "bias.h5")
    chosen = np.linspace(0, len(bias.terms) - 1, 1000).astype(int)
    write_sets(sets, {bias.term_ids[term]: pick(bias.genes, row_of(bias.positives, term)) for term in chosen})
    imports, serial = (
        baseline("imports", repeats=5).seconds,
        1000 * float(baseline("genemania", networks, human / "bias.h5").output),
    )
    genes = gopredict("query", networks, "--gene", "BRCA1,BRCA2,RAD51,PALB2,ATM,ATR,CHEK2,NBN", repeats=5)
    term = gopredict("query", networks, "--train", human / "train.h5", "--term", "DNA repair", repeats=5)
    many = gopredict("query", networks, "--sets", sets, "-o", bench.folder / "many.tsv")
    report = gopredict("report", bench.run("yeast", "BP"), "-o", bench.folder / "report.html")
    rows = [
        (
            "8 genes, human, with explanations and confidence",
            genes,
            f"{genes.seconds - imports:.2f} s over the imports",
        ),
        ("a term, the same, by the shipped ranker", term, f"{term.seconds - imports:.2f} s over the imports"),
        ("1,000 sets, human", many, f"{serial / many.seconds:.0f}x faster than a SciPy loop ({serial:.0f} s)"),
        ("report, yeast BP, SWSN + ALBias", report, f"{(bench.folder / 'report.html').stat().st_size / 1e6:.1f} MB"),
    ]
    bench.table(
        "Speed", [{"job": job, "seconds": one.seconds, "GiB": one.gib, "remark": remark} for job, one, remark in rows]
    )


def write_sets(path, sets):
    path.write_text("".join(f"{name}\t\t" + "\t".join(genes) + "\n" for name, genes in sets.items()))


def complexes(bench, dataset):
    folder = bench.run(dataset, "BP")
    train, networks, draw = gp.load(folder / "train.h5"), gp.load(folder / "networks.h5"), np.random.default_rng(0)
    ontology, members = train.ontology, train.labels.T.tocsr()
    below = row_of(ontology.lineage.T.tocsr(), ontology.locate(["GO:0032991"])[0])
    halves = {}
    for term in below[(train.term_sizes[below] >= 8) & (train.term_sizes[below] <= 40)]:
        genes = pick(train.genes, draw.permutation(row_of(members, term)))
        halves[ontology.ids[term]] = genes[: len(genes) // 2], set(genes[len(genes) // 2 :])
    write_sets(bench.folder / "halves.gmt", {term: given for term, (given, _) in halves.items()})
    hits = read(io.StringIO(gopredict("query", folder / "networks.h5", "--sets", bench.folder / "halves.gmt").output))
    found = hits.groupby("set")["gene"].agg(set)
    hubs = pick(networks.genes, np.argsort(-networks.neighbour_counts.sum(axis=0))[:100])
    ours = [len(hidden & found.get(term, set())) / len(hidden) for term, (_, hidden) in halves.items()]
    degree = [
        len(hidden & set([hub for hub in hubs if hub not in given][:50])) / len(hidden)
        for given, hidden in halves.values()
    ]
    return {"data": dataset, "complexes": len(halves), "median": np.median(ours), "mean": np.mean(ours)} | {
        "median by degree": np.median(degree),
        "mean by degree": np.mean(degree),
    }
