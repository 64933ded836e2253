"""The pairs of releases that the shipped ranker learns from, and the artifacts that each needs."""

from benchmarks.bench import gopredict
from benchmarks.datasets import REFERENCE_SPECIES, RELEASES

EMBEDDED = ("yeast", "worm", "zebrafish", "rat")
# The reference is of September 2014, so older releases get an older part of it.
_CUTS = {"yeast-2011": "2011-12-24", "yeast-2014": "2014-01-05"}


def made(path, *command):
    """Made only if it is not there, since these take minutes and several suites share them."""
    if not path.exists():
        gopredict(*command, "-o", path)
    return path


def reference(bench, cut=None, without=(), ranker=False):
    options = ["--obo", bench.data / "ontology/go_2014-10-27.obo.gz", *(["--date", cut] if cut else [])]
    for species, gaf in REFERENCE_SPECIES.items():
        if species not in without:
            options += ["--gaf", bench.data / species / "annotations" / gaf, "--sequences", proteins(bench, species)]
    return made(
        bench.results
        / "shared"
        / f"{'-'.join(['reference', *filter(None, [cut]), *without, *['fitted'] * ranker])}.h5",
        "reference",
        *options,
        *["--no-ranker"] * (not ranker),
    )


def proteins(bench, species):
    return bench.data / species / "proteins.fasta.gz"


def annotations(bench, name):
    options = RELEASES[name].options(bench.data, "obo", "gaf", "ids")
    return made(bench.results / "shared" / f"{name}.train.h5", "annotations", *options)


def hits(bench, species):
    inputs = proteins(bench, species), "--reference", reference(bench), "--train", annotations(bench, species)
    return made(bench.results / "shared" / f"{species}.hits.h5", "search", *inputs)


def embeddings(bench, species):
    return made(bench.results / "shared" / f"{species}.embeddings.h5", "embed", proteins(bench, species))


def release_pair(bench, name):
    """The three files that `train-ranker --releases` takes."""
    dataset, train = RELEASES[name], annotations(bench, name)
    options = ["--train", train, *dataset.options(bench.data, "edges", "profiles", "attributes")]
    options += ["--hits", hits(bench, dataset.organism), "--reference", reference(bench, _CUTS.get(name))]
    if dataset.organism in EMBEDDED:
        options += ["--embeddings", embeddings(bench, dataset.organism)]
    networks = made(bench.results / "shared" / f"{name}.networks.h5", "build-networks", *options)
    return train, networks, dataset.paths(bench.data)["truth"][0]
