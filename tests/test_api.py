"""Each command and its library call agree."""

import json
import os
from io import StringIO
from pathlib import Path

import pytest
from worlds import contents, table

import gopredict as gp
from gopredict.io.tsv import tsv_text


def text(columns):
    return "".join(tsv_text([columns]))


def assert_saved(value, path):
    gp.save(value, "library.h5")
    assert contents("library.h5") == contents(path)
    os.remove("library.h5")


def assert_tables(study, folder):
    expected = {f"{name}.tsv": text(rows) for name, rows in study.tables.items() if len(rows)}
    assert {path.name: path.read_text() for path in Path(folder).glob("*.tsv")} == expected != {}
    assert {path.stem for path in Path(folder).glob("*.png")} == study.figures().keys()


@pytest.fixture
def sources(files):
    features = gp.read_profiles(files.folder / "expression.tsv"), gp.read_attributes(files.folder / "domains.tsv")
    return [*gp.read_edges(files.folder / "ppi.tsv"), *features]


@pytest.fixture
def made(files):
    return [gp.load(getattr(files, name)) for name in ("train", "networks", "bias", "composite", "scores")]


def test_the_stages(cli, files, sources, artifacts):
    train = gp.annotate(gp.read_labels(files.folder / "old.gaf"), gp.read_ontology(files.folder / "go.obo"))
    networks, bias = gp.build_networks(sources, train), gp.label_bias(train)
    composite = gp.combine(networks, bias)
    values = {
        "annotations": train,
        "networks": networks,
        "bias": bias,
        "composite": composite,
        "scores": gp.solve(composite, bias),
        "top-scores": gp.solve(composite, bias, top=5),
        "truth": gp.split(train, "test")[0][1],
        "ranker": gp.rerank(train, networks, bias).learned.ranker,
    }
    for kind, value in values.items():
        assert_saved(value, artifacts[kind])
    assert_saved(gp.merge([artifacts["part"]]), artifacts["scores"])
    cli(f"rerank {files.scores} --model {artifacts['ranker']} -o learned.h5")
    assert_saved(gp.rerank(train, networks, bias, composite, gp.SolveSettings()), "learned.h5")
    assert json.loads(cli(f"info {files.scores} --json").stdout) == gp.info(files.scores)


def test_run(cli, files, sources):
    cli(f"run {files.labels} {files.sources} --method genemania --mu 0.3 --aspect MF --truth {files.truth} -o command")
    arguments = gp.load(files.train), sources, gp.METHODS["genemania"].changed({"mu": 0.3}), gp.TermChoice("MF")
    found = gp.run(*arguments, truth=gp.read_labels(files.truth))
    assert_saved(found.scores, "command/scores.h5")
    assert_tables(found.results, "command/metrics")
    gp.run(*arguments, truth=gp.read_labels(files.truth), output="library")
    names = [path.relative_to("command") for path in Path("command").rglob("*.*") if path.suffix != ".json"]
    assert len(names) == 11
    for name in names:
        read = contents if name.suffix == ".h5" else Path.read_text
        assert read("library" / name) == read("command" / name)


def test_evaluate_with_several_entries_and_no_training_file(cli, files, made):
    cli(f"export {files.scores} --top 9 --new-only -o few.tsv")
    cli(f"evaluate {files.scores} few.tsv --obo {files.folder}/go.obo --truth {files.truth} --curves -o metrics")
    entries = {str(files.scores): made[4], "few.tsv": gp.read_predictions("few.tsv")}
    settings = gp.EvaluationSettings(curves=True)
    assert_tables(
        gp.evaluate(entries, gp.read_labels(files.truth), None, settings, ontology=made[0].ontology), "metrics"
    )


def test_the_studies(cli, files, made):
    train, networks, *_ = made
    cli(f"compare {files.networks} {files.train} --aspect CC --method prior --study networks --seed 4 -o compared")
    settings = gp.EvaluationSettings(bootstrap=1000, seed=4)
    assert_tables(
        gp.compare(["prior"], networks, train, None, gp.TermChoice("CC"), settings, studies=["networks"]), "compared"
    )
    cli(f"tune {files.networks} {files.train} --mus 0.2 --growths 0 -o tuned")
    assert_tables(gp.tune(networks, train, settings=gp.TuningSettings(mus=[0.2], growths=[0])), "tuned")
    cli(f"ads {files.train} --levels 3 --repetitions 2 --metrics fmax -o ads")
    assert_tables(gp.dilution_series(train, gp.AdsSettings(levels=3, repetitions=2, metrics="fmax")), "ads")


def test_the_results(cli, files, made):
    train, networks, _, composite, scores = made
    for form in ("tsv", "cafa", "kaggle"):
        ours = "".join(gp.export(scores, gp.ExportSettings(form, 4, "BP", new_only=True)))
        assert cli(f"export {files.scores} --format {form} --top 4 --aspect BP --new-only").stdout == ours
    answer = gp.query(networks, gp.bias_of_lists({"query": ["Y001W", "Y002W"]}, networks), 6)
    result = cli(f"query {files.networks} --gene Y001W,Y002W --top 6 --confidence recall.tsv")
    assert (result.stdout, Path("recall.tsv").read_text()) == (text(answer.table(True)), text(answer.recall()))
    functions = cli(f"query {files.scores} --gene Y010W --top 5 --explain").stdout
    assert functions == text(gp.likely_functions(scores, ["Y010W"], 5, (), networks, composite))
    hits = table(StringIO(functions))
    assert hits["leading_genes"].tolist() == list(
        gp.explain(scores, networks, composite, hits["term"], hits["gene"])["leading_genes"]
    )
    cli(f"report {files.scores} -o page.html")
    studies = {"evaluate": gp.evaluate({"swsn-albias": scores}, gp.read_labels(files.truth), train).tables}
    page = gp.report(scores, train, networks, composite, studies, provenance=gp.info(files.scores)["provenance"])
    assert page == Path("page.html").read_text()
