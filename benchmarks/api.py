"""Time the Python API's functions in one process, and print the seconds as JSON."""

import json
import sys
import time
from pathlib import Path

import gopredict as gp

folder, aspect, words = Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3])
for name in gp.__all__:
    getattr(gp, name)
seconds = {}


def call(name, function, *arguments, **options):
    start = time.perf_counter()
    value = function(*arguments, **options)
    seconds[name] = round(seconds.get(name, 0) + time.perf_counter() - start, 2)
    return value


def given(option):
    return [path for word, path in zip(words[::2], words[1::2]) if word == f"--{option}"]


ontology = call("read_ontology", gp.read_ontology, given("obo")[0])
labels, ids = call("read_labels", gp.read_labels, given("gaf")[0]), [gp.read_aliases(path) for path in given("ids")]
train = call("annotate", gp.annotate, labels, ontology, ids)
sources = [records for path in given("edges") for records in call("reading sources", gp.read_edges, path)]
sources += [call("reading sources", gp.read_profiles, path) for path in given("profiles")]
sources += [call("reading sources", gp.read_attributes, path) for path in given("attributes")]
networks, choice = call("build_networks", gp.build_networks, sources, train), gp.TermChoice((aspect,))
bias = call("label_bias", gp.label_bias, train, choice)
composite = call("combine", gp.combine, networks, bias)
scores = call("solve", gp.solve, composite, bias)
call("save", gp.save, scores, folder / "api.h5")
call("load", gp.load, folder / "api.h5")
truth = gp.Truth(gp.annotate_later(gp.read_labels(given("truth")[0]), ontology, networks.aliases))
call("evaluate", gp.evaluate, scores, truth, train)
call("split", gp.split, train, "synthetic")
call("compare, genemania", gp.compare, {"genemania": gp.METHODS["genemania"]}, networks, train, truth, choice)
call("tune, one mu", gp.tune, networks, train, choice, gp.TuningSettings(mus=(0.5,)))
call("dilution_series, 2 repetitions", gp.dilution_series, train, gp.AdsSettings(repetitions=2))
call("query", lambda: gp.query(networks, gp.bias_of_lists({"mine": train.genes[100:110]}, networks)).table())
print(json.dumps(seconds))
