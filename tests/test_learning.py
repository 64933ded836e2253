from dataclasses import replace
from io import StringIO
from pathlib import Path

import lightgbm
import numpy as np
import pytest
from conftest import invoke
from scipy.special import expit, log_expit
from worlds import World, contents, summary, table

import gopredict as gp
from gopredict.model.arrays import positions
from gopredict.model.ranker import Layer, Perceptron
from gopredict.ranker.calibration import calibrated
from gopredict.ranker.features import PROVIDERS, Features
from gopredict.ranker.fitting import fit
from gopredict.ranker.forest import forest_of, margins
from gopredict.ranker.perceptron import gradients, mean_output, outputs
from gopredict.ranker.prediction import full_log_odds
from gopredict.ranker.providers.provider import Feature, Provider
from gopredict.ranker.reasons import reasons_for
from gopredict.ranker.shipped import PATH, shipped_ranker
from gopredict.ranker.side import Genome, TrainingSide
from gopredict.ranker.training_sets import TrainingSet


@pytest.mark.parametrize("options", [{"num_leaves": 16}, {"num_leaves": 3}, {"min_data_in_leaf": 10**5}])
def test_the_panel_forest_gives_lightgbms_scores(options):
    draw = np.random.default_rng(0)
    features = draw.normal(size=(6, 101, 32)).round(1).astype(np.float32)
    rows = features.reshape(6, -1).T
    labels = rows[:, 0] * rows[:, 1] + rows[:, 5] + draw.normal(size=len(rows)) > 0
    booster = lightgbm.train({"objective": "binary", "verbose": -1} | options, lightgbm.Dataset(rows, labels), 30)
    found = margins(forest_of(booster, list("abcdef")), features)
    np.testing.assert_allclose(found.ravel(), booster.predict(rows, raw_score=True), atol=1e-5)


def test_the_networks_gradients_are_those_of_its_loss():
    draw = np.random.default_rng(0)
    layers = [Layer(draw.normal(size=shape), draw.normal(size=shape[1])) for shape in ((4, 5), (5, 3), (3, 1))]
    inputs, y, offsets, weights = (
        draw.normal(size=(20, 4)),
        draw.random(20) < 0.5,
        draw.normal(size=20),
        draw.random(20),
    )

    def loss():
        return -np.mean(weights * log_expit(np.where(y, 1, -1) * (outputs(Perceptron(layers), inputs) + offsets)))

    parameters = [values for layer in layers for values in (layer.weights, layer.biases)]
    for values, slopes in zip(parameters, gradients(layers, inputs, y, offsets, weights), strict=True):
        for place in np.ndindex(values.shape):
            before = loss()
            values[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slopes[place], abs=1e-4)


def test_networks_side_by_side_give_the_mean_of_each_alone():
    draw, shapes = np.random.default_rng(0), ((4, 5), (5, 3), (3, 1))
    networks = [Perceptron([Layer(draw.normal(size=s), draw.normal(size=s[1])) for s in shapes]) for _ in range(3)]
    inputs = draw.normal(size=(20, 4))
    assert mean_output(networks, inputs.T) == pytest.approx(np.mean([outputs(one, inputs) for one in networks], axis=0))


def test_probabilities_are_calibrated_although_wrong_pairs_were_sampled():
    draw = np.random.default_rng(0)
    values = np.exp(draw.normal(size=(4, 320_000))).astype(np.float32)
    true = expit(1.5 * np.log(values[0]) + np.log(values[1]) - 5)
    gained, chances = draw.random(true.shape) < true, np.where(values[0] > 3, 0.5, 0.05)
    kept = np.flatnonzero(gained | (draw.random(true.shape) < chances))
    names, ones = ["a", "b", "c", "term size"], np.ones(len(kept))
    examples = TrainingSet("BP", names, values.T[kept], gained[kept], chances[kept], ones, ones, kept // 32, kept % 32)
    ranker = fit([examples], "", 0, gp.Executor())
    found = calibrated(full_log_odds(ranker.models, values), values[3], ranker.curve("BP"))
    for low, high in ((0.003, 0.03), (0.03, 0.2), (0.2, 1)):
        inside = (low < found) & (found <= high)
        assert found[inside].mean() == pytest.approx(true[inside].mean(), rel=0.1)


@pytest.fixture(scope="module")
def out(files, tmp_path_factory):
    """A default run on every kind of evidence."""
    folder = tmp_path_factory.mktemp("default")
    invoke(f"reference --obo {files.folder}/go.obo {files.others} -o {folder}/reference.h5")
    proteins = f"--sequences {files.folder}/proteins.fasta --reference {folder}/reference.h5 --engine hmmer"
    invoke(f"run {files.labels} {files.sources} {proteins} --embeddings {files.folder}/expression.tsv -o {folder}")
    return folder


def test_features_follow_their_formulas(out, world):
    train, networks = gp.load(out / "train.h5"), gp.load(out / "networks.h5")
    genome, own = Genome.of(train, networks, True), world.labels()
    term = "GO:1000004"
    place = genome.train.ontology.locate([term])
    side = TrainingSide(genome, genome.train.ontology.aspects[place[0]], gp.Executor())
    found = {
        name: column.values[:, 0]
        for name, column in Features(side, place, gp.Executor()).of_block(slice(0, 1)).columns.items()
    }
    rows = [(gene.upper(), *rest) for gene, *rest in world.mouse]
    mouse = world.labels(rows)
    known = np.array([term in own[gene] for gene in world.genes])
    network, hits = side.network.toarray(), networks.homology.paralogues
    np.testing.assert_allclose(found["support in 2 steps"], network @ network @ known, atol=1e-6)
    np.testing.assert_allclose(found["votes"] * network.sum(axis=1), network @ known, atol=1e-6)
    everyone = [*own.values(), *mouse.values()]
    either = world.labels([(gene, id, "IDA" if code == "IEA" else code, *rest) for gene, id, code, *rest in world.old])
    for at, gene in enumerate(world.genes):
        leaves = [m for m in either[gene] if not any(m in world.parents[other] for other in either[gene])]
        pooled = [sum({m, term} <= has for has in everyone) / (sum(m in has for has in everyone) + 2) for m in leaves]
        assert found["best pooled leaf"][at] == pytest.approx(max(pooled, default=0), abs=1e-6)
        similar = hits.similarity[(hits.query == at) & known[hits.target]]
        assert found["most similar paralogue"][at] == pytest.approx(similar.max(initial=0))
    assert found["most similar paralogue"].max() > 0.3 and found["best pooled leaf"].max() > 0.3


def test_the_shipped_ranker_is_small_and_knows_exactly_todays_features(out):
    ranker, train, networks = shipped_ranker(), gp.load(out / "train.h5"), gp.load(out / "networks.h5")
    domain = replace(
        train.citations, names=["InterPro:IPR000001"], **dict.fromkeys(["row", "name", "date"], np.zeros(1, int))
    )
    side = TrainingSide(Genome.of(replace(train, citations=domain), networks, True), 0, gp.Executor())
    offered = Features(side, np.flatnonzero(side.in_aspect)[1:3], gp.Executor()).of_block(slice(0, 2)).columns
    assert set(ranker.models.forest.names) == set(offered)
    assert PATH.stat().st_size < 5e6 and set(ranker.calibration) == {"BP", "MF", "CC"}
    assert len({period.taxon for period in ranker.history}) == 6


def test_the_default_gives_probabilities_for_every_term_and_leaves_every_stage(cli, out, files):
    scores = gp.load(out / "scores.h5").collected()
    children, parents = scores.labels.ontology.parents[scores.labels.terms][:, scores.labels.terms].nonzero()
    assert len(children) > len(scores.terms) and (scores.scores[children] <= scores.scores[parents]).all()
    assert scores.scores.min() >= 0 and ((scores.scores == 1) == (scores.labels.positives.toarray() > 0)).all()
    assert scores.scorer == "learned" and "within 4 years" in scores.note and scores.labels.denied.nnz
    assert not scores.scores[(scores.labels.denied > scores.labels.positives).nonzero()].any()
    cli(f"solve {out}/composite.h5 {out}/bias.h5 -o linear.h5")
    cli(f"run {files.labels} {files.sources} --mu 0.4 -o shaped")
    assert gp.load("linear.h5").terms == scores.terms and gp.load("shaped/scores.h5").scorer == "propagation"


def test_a_probability_does_not_depend_on_the_other_terms(cli, out):
    whole, train, networks = (gp.load(out / f"{name}.h5") for name in ("scores", "train", "networks"))
    for choice in (gp.TermChoice("MF", 4, 9), gp.TermChoice(terms=whole.terms[17])):
        part = gp.run(train, networks, choice=choice).scores
        rows = [whole.terms.index(term) for term in part.terms]
        np.testing.assert_allclose(part.scores, whole.scores[rows], rtol=1e-4)


def test_query_agrees_with_the_run(cli, out):
    term = gp.load(out / "scores.h5").terms[5]
    result = cli(f"query {out}/networks.h5 --train {out}/train.h5 --term {term} --top 10 --confidence sure.tsv")
    hits, listed = table(StringIO(result.stdout)), table(out / "predictions.tsv").query("term == @term")[:10]
    assert hits["gene"].tolist() == listed["gene"].tolist()
    assert hits["expected"].iloc[-1] == pytest.approx(listed["score"].sum(), rel=1e-4)
    assert table("sure.tsv")["expected"].item() == pytest.approx(listed["score"].sum(), rel=1e-4)
    assert f"expect {listed['score'].sum():.1f} to have" in result.stderr


def test_the_parts_add_up_to_the_shown_score_and_name_true_things(cli, out, world, monkeypatch):
    monkeypatch.setattr("gopredict.ranker.rerank.shipped_ranker", lambda: pytest.fail("the run has its own ranker"))
    genes = ",".join(world.genes[:40])
    hits = table(StringIO(cli(f"query {out}/scores.h5 --gene {genes} --top 3 --explain").stdout))
    parts = hits.filter(regex="^from_")
    np.testing.assert_allclose(parts.sum(axis=1) + hits["baseline"], hits["score"], atol=1e-5)
    assert hits["baseline"].between(0, 0.05).all() and not parts["from_domains"].any()
    own, mouse = world.labels(), world.labels([(gene.upper(), *rest) for gene, *rest in world.mouse])
    scores, train, networks = (gp.load(out / f"{name}.h5") for name in ("scores", "train", "networks"))
    pairs = positions(hits["term"], scores.terms), positions(hits["gene"], scores.genes), hits["score"].to_numpy()
    # With those whose part is too small to be shown.
    hits["reasons"] += [
        "; " + "; ".join(own) for own in reasons_for(scores, train, networks, *pairs, gp.Executor()).texts
    ]
    for pattern, labels in (
        (r"homologue (\w+) \(Mus musculus\), \d+% identical, has this", mouse),
        (r"its paralogue (\w+)", own),
        (r"linked to (Y\w+)", own),
    ):
        named = hits.assign(other=hits["reasons"].str.extract(pattern)[0]).dropna(subset="other")
        assert len(named) > 1 and all(row.term in labels[row.other.upper()] for row in named.itertuples())


def test_shards_and_threads_change_nothing(cli, out):
    cli(f"rerank {out}/bias.h5 --threads 1 -o whole.h5")
    for shard in (1, 2, 3):
        cli(f"rerank {out}/bias.h5 --shard {shard}/3 -o parts/")
    cli("merge parts -o merged.h5")
    assert contents("whole.h5") == contents("merged.h5") == contents(out / "scores.h5")


def test_with_a_reference_it_predicts_terms_that_the_organism_lacks(cli, out, files, world):
    term = max(
        (row[1] for row in world.mouse if row[2] == "IDA" and not row[3]), key=lambda id: len(world.ancestors(id))
    )
    below = [id for id in world.parents if term in world.ancestors(id)]
    kept = [line for line in (files.folder / "old.gaf").read_text().splitlines() if not any(id in line for id in below)]
    Path("less.gaf").write_text("\n".join(kept) + "\n")
    proteins = f"--hits {out}/hits.h5 --reference {out}/reference.h5"
    cli(f"run --obo {files.folder}/go.obo --gaf less.gaf {files.sources} {proteins} --min-size 0 -o new")
    best = table("new/predictions.tsv").query("term == @term")["gene"].tolist()[:5]
    assert {gene.upper() for gene, id, *_ in world.mouse if id in below} & set(best)


def test_evaluate_says_when_the_ranker_has_seen_the_truths_years(cli, samples):
    log = cli(f"run {samples.inputs} --aspect MF --max-size 300 --truth {samples.truth} -o out").stderr
    assert "overlaps the history that the ranker learned from (Homo sapiens, 2014" in log
    ours, linear = summary("out/metrics"), summary(samples.out / "metrics")
    assert ours["average_precision"] > 1.2 * linear["average_precision"] and ours["fmax"] > linear["fmax"]
    cli("split out/train.h5 --date 2012 -o early")
    assert (
        "overlaps"
        not in cli(
            "compare out/networks.h5 early/train.h5 --truth early/truth.h5 --method learned --aspect CC -o c"
        ).stderr
    )


def test_exports_mark_candidates_that_have_the_term_by_iea(cli, files, world):
    cli(f"export {files.scores} --new-only -o all.tsv")
    electronic = world.labels(
        [(gene, term, "IDA", *rest) for gene, term, evidence, *rest in world.old if evidence == "IEA"]
    )
    rows = table("all.tsv")
    assert rows["iea"].tolist() == [
        "yes" if term in electronic[gene] else "no" for gene, term in zip(rows["gene"], rows["term"])
    ]


@pytest.fixture(scope="module")
def larger():
    return World(3, genes=900, terms=60, modules=30).read


def test_without_iea_the_iea_rows_play_no_part(larger):
    train, networks, _ = larger
    moved = replace(train, term=np.where(train.with_evidence("IEA"), np.roll(train.term, 5), train.term))
    bias, settings = gp.label_bias(train, gp.TermChoice("BP")), gp.LearningSettings(iea=False)
    one, other = (gp.rerank(own, networks, bias, settings=settings).scores for own in (train, moved))
    assert (one == other).all() and (gp.rerank(train, networks, bias).scores != one).any()


def test_a_ranker_trained_on_one_genomes_history_serves_another(cli, larger, monkeypatch):
    seen = []

    class Witness(Provider):
        def features(self, block):
            seen.append(self.side.train.date.max())
            yield Feature("a new one", block.known, scaled=True)

    monkeypatch.setattr("gopredict.ranker.features.PROVIDERS", [*PROVIDERS, Witness])
    for name, value in zip(("train", "networks", "later"), larger):
        gp.save(value, f"{name}.h5")
    cli("train-ranker --releases train.h5 networks.h5 later.h5 --threads 1 -o ranker.h5")
    gp.save(ranker := gp.train_ranker([larger], executor=gp.Executor(2)), "again.h5")
    assert contents("ranker.h5") == contents("again.h5") and "a new one, scaled" in ranker.models.forest.names
    assert max(seen) < 20150000 and "Homo sapiens, 2014-12-01 to 2018-01-01" in cli("info ranker.h5").stdout
    train, networks, truth = World(8, genes=500, terms=40, modules=20).read
    found, linear = (
        gp.run(train, networks, choice=gp.TermChoice("BP"), truth=truth, **how).results.value("auc_roc")
        for how in ({"ranker": ranker}, {"method": "swsn-albias"})
    )
    assert found > linear - 0.02 > 0.75
    with pytest.raises(gp.UserError, match="older than"):
        gp.train_ranker([(truth.annotations, networks, train)])


def elsewhere(train):
    """The same annotations, in an ontology that is not GO."""
    return replace(train, ontology=replace(train.ontology, aspect_names=["one", "two", "three"]))


def test_outside_go_it_trains_on_hidden_annotations(larger, caplog):
    (train, networks, truth), choice = larger, gp.TermChoice("one")
    train = elsewhere(train)
    caplog.set_level("INFO", "gopredict")
    found, linear = (gp.run(train, networks, *method, choice=choice, truth=truth) for method in (["learned"], []))
    assert "within 4 years" in found.scores.note and found.scores.learned.ranker.models
    assert linear.scores.scorer == "propagation"
    assert found.results.value("auc_roc") > linear.results.value("auc_roc") - 0.02
    with pytest.raises(gp.UserError, match="no model of two"):
        gp.run(train, networks, choice=gp.TermChoice("two"), ranker=found.scores.learned.ranker)


def test_with_no_dates_and_little_data_it_only_calibrates(world, caplog):
    train, networks, truth = world.read
    train = replace(elsewhere(train), date=0 * train.date)
    caplog.set_level("INFO", "gopredict")
    found, linear = (gp.run(train, networks, m, gp.TermChoice("one"), truth=truth) for m in ("learned", "swsn-albias"))
    assert "hidden fifth" in found.scores.note and "no usable dates" in caplog.text and "too few" in caplog.text
    assert found.results.value("auc_roc") == pytest.approx(linear.results.value("auc_roc"), abs=0.02)
