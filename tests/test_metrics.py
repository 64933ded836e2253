import literal_metrics
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings, strategies as st
from scipy.stats import rankdata
from sklearn.metrics import average_precision_score, roc_auc_score
from worlds import World

import gopredict as gp
from gopredict.evaluation.metrics.choice import all_metrics
from gopredict.evaluation.metrics.predictions import TermRanker
from gopredict.evaluation.metrics.ranking import Ranking
from gopredict.model.arrays import compact
from gopredict.model.records import Records


def ranking(scores, true):
    true = compact(np.asarray(true)[None])
    return TermRanker(true, compact(0 * true)).rank(np.asarray(scores, float)[None])


@pytest.mark.parametrize("share", [0.02, 0.6])
def test_ranks_of_few_and_of_many_positives_are_scipys(share):
    draw = np.random.default_rng(1)
    scores, kind = draw.integers(40, size=(5, 200)).astype(np.float32), draw.random((5, 200))
    true, known = kind < share, kind > 0.9
    found = TermRanker(compact(true), compact(known)).rank(scores)
    for side, ranks in (("min", found.above + 1), ("max", found.above + found.tied)):
        expected = [np.sort(rankdata(-row[~out], side)[hit[~out]]) for row, hit, out in zip(scores, true, known)]
        assert ranks.tolist() == np.concatenate(expected).tolist()


def at_ranks(ranks, genes):
    return ranking(-np.arange(genes), np.isin(np.arange(1, genes + 1), ranks))


@pytest.mark.parametrize(
    ("ranks", "genes", "roc", "pr"),
    [([1, 500], 2000, 0.8754, 0.7510), ([20, 21], 2000, 0.9905, 0.0613), ([500], 10000, 0.9501, 0.0020)],
)
def test_table_1_a_and_b_of_youngs_et_al(ranks, genes, roc, pr):
    found = at_ranks(ranks, genes)
    assert (found.auc_roc()[0], found.auc_pr()[0]) == pytest.approx((roc, pr), abs=5e-5)


@pytest.mark.parametrize(
    ("a", "b", "pr", "tops"),
    [([3, 12], [500, 600, 1100], 0.1471, [0.25, 0.50, 0.833]), ([4, 11], [50, 60, 110], 0.1293, [0.25, 0.833, 1])],
)
def test_table_1_c_and_d_of_youngs_et_al(a, b, pr, tops):
    both = Ranking.joined([at_ranks(a, 6000), at_ranks(b, 6000)])
    assert both.auc_pr().mean() == pytest.approx(pr, abs=5e-5)
    assert [both.top(cutoff).mean() for cutoff in (10, 100, 1000)] == pytest.approx(tops, abs=5e-4)


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), max_size=40))
def test_ties_match_scikit_learn(items):
    scores, true = zip(*items, (0, True), (1, False))
    found = ranking(scores, true)
    assert found.auc_roc()[0] == pytest.approx(roc_auc_score(true, scores))
    assert found.average_precision()[0] == pytest.approx(average_precision_score(true, scores))
    curve = found.curve(0)
    x, y = ([0, *curve[name], 1] for name in ("false_positive_rate", "recall"))
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(true, scores))


def test_a_constant_predictor_scores_chance():
    found = ranking(np.zeros(200), np.arange(200) < 20)
    assert (found.auc_roc()[0], found.average_precision()[0], found.top(10)[0]) == pytest.approx((0.5, 0.1, 0.1))


WORLDS = [World(seed, genes=genes, terms=14, modules=3) for seed, genes in ((1, 20), (2, 16), (5, 10))]


@settings(max_examples=25)
@given(
    st.sampled_from(WORLDS),
    st.integers(0, 10**6),
    st.sampled_from([0.02, 0.2, 1]),
    st.sampled_from([1, 4, 30]),
    st.booleans(),
)
@example(WORLDS[0], 0, 0, 4, False)
def test_every_metric_matches_its_literal_transcription(world, seed, density, levels, keep_known):
    train, _, truth = world.read
    draw, scope = (
        np.random.default_rng(seed),
        {term for term in world.parents if world.aspect[term] == "P" and world.parents[term]},
    )
    predicted = {
        g: {t: float(draw.integers(levels) - 2) for t in sorted(scope) if draw.random() < density} for g in world.genes
    }
    rows = [(gene, term, score) for gene, scores in predicted.items() for term, score in scores.items()]
    rows += [(gene, "GO:2000001", 1.0) for gene in world.genes]
    records = Records("mine", "predictions", pd.DataFrame(rows, columns=["gene", "term", "score"]))
    asked = gp.EvaluationSettings(("all",), (3,), ("BP",), keep_known=keep_known)
    found = gp.evaluate(records, truth, train, asked).summary.set_index("metric")["value"]

    labels = world.labels()
    known = {gene: set() if keep_known else labels[gene] for gene in world.genes}
    direct = world.direct([row for row in world.old + world.later if row[2] != "TAS"])
    expected = literal_metrics.every_metric(
        world, scope, direct, known, predicted, *literal_metrics.information(world, labels)
    )
    assert expected.keys() == {entry.name for entry in all_metrics((3,))}
    if found["genes_scored"] <= 3:
        assert expected.pop("top_3") == 1 and "top_3" not in found
    assert found[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize(("low", "high"), [(0.5, 0.5 + 1e-12), (-7000.0, -6999.0), (0.0, 1e9)])
def test_a_perfect_ranking_scores_1_at_any_scale(world, low, high):
    train, _, truth = world.read
    true = world.labels([row for row in world.old + world.later if row[2] != "TAS"])
    rows = [(gene, term, high if term in true[gene] else low) for gene in world.genes for term in world.parents]
    results = gp.evaluate(
        Records("mine", "predictions", pd.DataFrame(rows, columns=["gene", "term", "score"])), truth, train
    )
    found = [results.value(name, "BP") for name in ("fmax", "weighted_fmax", "auc_roc", "average_precision", "smin")]
    assert found == [1, 1, 1, 1, 0]
