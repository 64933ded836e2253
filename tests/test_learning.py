from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from conftest import invoke
from worlds import World, contents, summary, table

import gopredict as gp
from gopredict.ranker.forest import Forest
from gopredict.ranker.model import Model
from gopredict.ranker.providers import PROVIDERS, Feature
from gopredict.ranker.training_sets import TrainingSet


def test_the_panel_forest_gives_lightgbms_scores():
    draw = np.random.default_rng(0)
    features = draw.normal(size=(6, 101, 32)).round(1).astype(np.float32)
    rows = features.reshape(6, -1).T
    labels = rows[:, 0] * rows[:, 1] + rows[:, 5] + draw.normal(size=len(rows)) > 0
    options = [{"num_leaves": 16}, {"num_leaves": 3}, {"min_data_in_leaf": 10**5}]
    boosters = [
        lightgbm.train({"objective": "binary", "verbose": -1} | own, lightgbm.Dataset(rows, labels), 30)
        for own in options
    ]
    expected = np.mean([booster.predict(rows, raw_score=True) for booster in boosters], axis=0)
    np.testing.assert_allclose(Forest.of(boosters).margins(features).ravel(), expected, atol=1e-5)


def test_probabilities_are_calibrated_although_wrong_pairs_were_sampled():
    draw = np.random.default_rng(0)
    values = draw.normal(size=(4, 320_000)).astype(np.float32)
    true = 1 / (1 + np.exp(5 - 1.5 * values[0] - values[1]))
    gained, chances = draw.random(true.shape) < true, np.where(values[0] > 1, 0.5, 0.05)
    kept = np.flatnonzero(gained | (draw.random(true.shape) < chances))
    examples = TrainingSet("", True, list("abcd"), values.T[kept], gained[kept], chances[kept], kept // 32, kept % 32)
    ranker = Model.fit("BP", [examples], 0, gp.Executor())
    found = 1 / (
        1 + np.exp(-ranker.slope * ranker.forest.margins(values.reshape(4, -1, 32)).ravel() - ranker.intercept)
    )
    for low, high in ((0.003, 0.03), (0.03, 0.2), (0.2, 1)):
        inside = (low < found) & (found <= high)
        assert found[inside].mean() == pytest.approx(true[inside].mean(), rel=0.1)


@pytest.fixture(scope="module")
def learned(samples):
    invoke(f"rerank {samples.out}/scores.h5 -o {samples.out}/learned.h5")
    return samples.out / "learned.h5"


def test_it_beats_propagation_on_the_real_samples(cli, samples, learned):
    cli(f"evaluate {learned} --train {samples.out}/train.h5 --truth {samples.truth} -o metrics")
    ours, linear = summary("metrics"), summary(samples.out / "metrics")
    assert ours["average_precision"] > 1.1 * linear["average_precision"]
    assert ours["fmax"] > linear["fmax"] and ours["smin"] < linear["smin"]


def test_no_term_is_more_likely_than_its_parent(learned):
    scores = gp.load(learned).collected()
    children, parents = scores.labels.ontology.parents[scores.labels.terms][:, scores.labels.terms].nonzero()
    assert len(children) > 100 and (scores.scores[children] <= scores.scores[parents]).all()
    assert scores.scores.min() >= 0 and ((scores.scores == 1) == (scores.labels.positives.toarray() > 0)).all()
    assert "within 4 years" in scores.note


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
    train, networks, _ = World(3, genes=900, terms=60, modules=30).read
    bias = gp.label_bias(train, gp.TermChoice(("BP",)))
    return train, networks, bias, gp.combine(networks, bias)


def test_without_iea_the_iea_rows_play_no_part_and_threads_change_nothing(larger, tmp_path, caplog):
    train, *rest = larger
    moved = replace(train, term=np.where(train.with_evidence("IEA"), np.roll(train.term, 5), train.term))
    caplog.set_level("INFO", "gopredict")
    for name, annotations, threads in (("one", train, 1), ("other", moved, 3)):
        gp.save(
            gp.rerank(annotations, *rest, settings=gp.LearningSettings(iea=False), executor=gp.Executor(threads)),
            tmp_path / name,
        )
    assert "learned from" in caplog.text
    assert contents(tmp_path / "one") == contents(tmp_path / "other")
    assert (gp.rerank(train, *rest).scores != gp.load(tmp_path / "one").scores[:]).any()


def test_a_stored_ranker_gives_the_same_scores_and_serves_another_genome(larger, tmp_path):
    gp.save(gp.fit_ranker(*larger), tmp_path / "ranker.h5")
    ranker = gp.load(tmp_path / "ranker.h5")
    assert (gp.rerank(*larger, ranker=ranker).scores == gp.rerank(*larger).scores).all()
    assert {"linear score", "support in network 2", "IEA best leaf, scaled"} <= set(ranker.models[0].features)

    train, networks, truth = World(8, genes=500, terms=40, modules=20).read
    networks, bias = networks.without("domains"), gp.label_bias(train, gp.TermChoice(("BP",)))
    composite = gp.combine(networks, bias)
    found, linear = (
        gp.evaluate(scores, truth, train).value("auc_roc")
        for scores in (gp.rerank(train, networks, bias, composite, ranker=ranker), gp.solve(composite, bias))
    )
    assert found > linear - 0.02 > 0.75
    with pytest.raises(gp.UserError, match="no model of MF"):
        gp.rerank(train, networks, gp.label_bias(train, gp.TermChoice(("MF",))), composite, ranker=ranker)


def test_each_provider_gets_the_training_side_and_its_cut_off(larger, monkeypatch):
    seen = []

    class Witness:
        def __init__(self, side):
            seen.append((side.cutoff, side.train.date[side.train.passes_filter].max()))

        def features(self, block):
            yield Feature("a new one", block.votes, scaled=True)

    monkeypatch.setattr("gopredict.ranker.features.PROVIDERS", [*PROVIDERS, Witness])
    assert gp.fit_ranker(*larger).models[0].features[-2:] == ["a new one", "a new one, scaled"]
    assert all(cutoff == latest for cutoff, latest in seen)
    assert [cutoff // 10000 for cutoff, _ in seen[:3]] == [2010, 2012, 2008]


def test_with_no_dates_it_says_what_it_did(larger, caplog):
    train, *rest = larger
    caplog.set_level("INFO", "gopredict")
    assert "hidden fifth" in gp.rerank(replace(train, date=0 * train.date), *rest).note
    assert "no usable dates" in caplog.text


def test_with_too_little_data_it_only_calibrates(cli, files):
    assert "too few to learn from" in cli(f"rerank {files.scores} -o learned.h5").stderr
    cli(f"evaluate learned.h5 --train {files.train} --truth {files.truth} -o metrics")
    assert summary("metrics", "BP")["auc_roc"] == pytest.approx(
        summary(files.out / "metrics", "BP")["auc_roc"], abs=0.02
    )
