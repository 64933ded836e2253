"""The default ranker and a new genome at ten times the usual size.

Real data is copied: each human gene eight times, and the reference's species until it has 500,000 proteins. A hit or
an edge leads to a copy drawn at random, so memory is visited as in a large genome. DIAMOND is not run at this size.
"""

import gzip
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import triu

import gopredict as gp
from benchmarks import history
from benchmarks.bench import gopredict
from gopredict.model.arrays import pick
from gopredict.model.proteins import Alignments, Proteins

COPIES, GENOME, REFERENCE = 8, 200_000, 500_000
_FIRST_TAXON = 9_000_000


def measure(bench):
    inputs, draw = bench.folder / "inputs", np.random.default_rng(0)
    inputs.mkdir(exist_ok=True)
    reference, hits = gp.load(history.reference(bench, ranker=True)), gp.load(history.hits(bench, "human"))
    obo, gaf, large = bench.options("human", "obo"), inputs / "genes.gaf", inputs / "reference.h5"
    found = {}

    def time(job, *command):
        found[job] = gopredict(*command, "--memory", "16G")

    labels, sequences = write_reference(reference, inputs)
    time(
        "reference --no-ranker",
        "reference",
        *obo,
        "--gaf",
        labels,
        "--sequences",
        sequences,
        "--no-ranker",
        "-o",
        large,
    )
    gp.save(copied := replace(gp.load(large), ranker=reference.ranker), large)

    write_proteome(hits, copied, reference, COPIES * len(hits.proteins.names), inputs, draw)
    write_genes(bench, gaf, inputs / "edges.tsv", draw)
    given = "--sequences", inputs / "proteins.fasta", "--hits", inputs / "hits.h5", "--reference", large
    out = bench.folder / "annotated"
    time("run, MF", "run", *obo, "--gaf", gaf, "--edges", inputs / "edges.tsv", *given, "--aspect", "MF", "-o", out)
    terms, genes = gp.load(out / "scores.h5").scores.shape
    sizes = [f"{len(copied.genes):,} genes", f"{genes:,} genes x {terms:,} terms", f"{GENOME:,} proteins"]
    shutil.rmtree(out)

    write_proteome(hits, copied, reference, GENOME, inputs, draw)
    time("run, a new genome", "run", *given, "-o", bench.folder / "new")
    rows = zip(found.items(), sizes)
    bench.table(
        "Ten times the size",
        [{"job": job, "size": size, "seconds": one.seconds, "GiB": one.gib} for (job, one), size in rows],
    )
    for folder in (inputs, bench.folder / "new"):
        shutil.rmtree(folder)


def write_reference(reference, folder):
    rows, kept = reference.annotations, np.flatnonzero(reference.has_sequence)
    species, copies = np.unique(reference.taxa, return_inverse=True)[1], range(-(-REFERENCE // len(kept)))
    labelled = reference.has_sequence[rows.gene]
    genes, terms = rows.gene[labelled], pick(rows.ontology.ids, rows.term[labelled])
    with open(folder / "labels.tsv", "w") as labels, open(folder / "reference.fasta", "w") as fasta:
        labels.write("gene\tterm\tevidence\ttaxon\n")
        for copy in copies:
            taxa = _FIRST_TAXON + 100 * copy + species
            labels.writelines(f"R{gene}x{copy}\t{term}\tIDA\t{taxa[gene]}\n" for gene, term in zip(genes, terms))
            fasta.writelines(f">R{gene}x{copy} OX={taxa[gene]}\n{reference.sequences[gene]}\n" for gene in kept)
    return f"{folder / 'labels.tsv'}:taxon=all", folder / "reference.fasta"


def write_proteome(hits, copied, reference, size, folder, draw):
    """Human's proteins again and again, and their hits. The letters, which only give the composition, are random."""
    own, numbers = hits.proteins, {gene: number for number, gene in enumerate(reference.genes)}
    count, copies = len(own.names), -(-size // len(own.names))
    sources = np.arange(size) % count
    names = [f"{own.names[source]}x{at // count}" for at, source in enumerate(sources)]
    letters = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", "S1")
    with open(folder / "proteins.fasta", "w") as fasta:
        for name, length in zip(names, own.lengths[sources]):
            fasta.write(f">{name}\n{draw.choice(letters, length).tobytes().decode()}\n")
    places = {protein: place for place, protein in enumerate(copied.proteins)}
    reference_copies = len(places) // int(reference.has_sequence.sum())
    targets = np.array([[places[f"R{numbers[gene]}x{c}"] for c in range(reference_copies)] for gene in hits.targets])

    def repeated(alignments, choices):
        parts = [
            replace(
                alignments,
                query=alignments.query + copy * count,
                target=choices[alignments.target, draw.integers(choices.shape[1], size=len(alignments.target))],
            )
            for copy in range(copies)
        ]
        whole = Alignments.joined(parts)
        return whole.take(whole.query < size)

    paralogues = repeated(hits.paralogues, np.arange(copies * count, dtype=np.int32).reshape(copies, count).T)
    large = replace(
        hits,
        proteins=replace(Proteins.named(names), lengths=own.lengths[sources]),
        targets=copied.genes,
        paralogues=paralogues.take(paralogues.target < size),
        homologues=repeated(hits.homologues, targets.astype(np.int32)),
    )
    gp.save(large, folder / "hits.h5")


def write_genes(bench, gaf, edges, draw):
    with gzip.open(bench.options("human", "gaf")[1], "rt") as file:
        rows = [line.split("\t") for line in file if not line.startswith("!")]
    with open(gaf, "w") as file:
        for copy in range(COPIES):
            file.writelines(
                "\t".join([row[0], f"{row[1]}x{copy}", f"{row[2]}x{copy}", *row[3:10], "", *row[11:]]) for row in rows
            )
    composite = gp.load(bench.run("human", "BP") / "composite.h5").networks
    names, half = [f"{gene}x{copy}" for gene in composite.genes for copy in range(COPIES)], triu(composite.stack)
    ends = {
        "a": (half.row[:, None] * COPIES + np.arange(COPIES)).ravel(),
        "b": np.repeat(half.col, COPIES) * COPIES + draw.integers(COPIES, size=half.nnz * COPIES),
    }
    frame = pd.DataFrame({end: pd.Categorical.from_codes(codes, names) for end, codes in ends.items()})
    frame.assign(w=np.repeat(half.data, COPIES)).to_csv(edges, sep="\t", header=False, index=False)
