import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import ks_2samp, spearmanr
from worlds import World, gaf_row, summary, table

import gopredict as gp
from gopredict.studies.ads.series import Series
from gopredict.studies.ads.sets import Rows
from gopredict.studies.ads.summary import signal_reached

WORLD = World(7, genes=50, terms=60, modules=25)
TRUE, ancestors = WORLD.direct(), cache(WORLD.ancestors)
TERMS = [term for term in WORLD.parents if WORLD.parents[term]]


def is_noise(gene, term, threshold=0.1):
    return all(
        len(ancestors(term) & ancestors(own)) / len(ancestors(term) | ancestors(own)) < threshold for own in TRUE[gene]
    )


def near_ancestors(term, count):
    def distance(start, goal):
        return 0 if start == goal else 1 + min((distance(parent, goal) for parent in WORLD.parents[start]), default=99)

    distances = {above: distance(term, above) for above in ancestors(term) - {term}}
    nearest = sorted(distances.values())[:count]
    return sorted(above for above in distances if distances[above] in nearest) or [term]


def named(series, rows):
    return [
        (series.questions.genes[gene], series.questions.ontology.ids[term])
        for gene, term in zip(rows.genes, rows.terms)
    ]


@settings(max_examples=40)
@given(
    st.integers(0, 999),
    st.floats(0, 0.4),
    st.sampled_from([0.05, 0.1, 0.25, 0.5]),
    st.integers(0, 4),
    st.integers(0, 6),
)
def test_sets_obey_the_algorithms(seed, noise, threshold, parents, negatives):
    asked = gp.AdsSettings(noise_threshold=threshold, parents=parents, negatives_per_gene=negatives, seed=seed)
    series = Series.of(WORLD.read[0], asked)
    rows, shifted = series.diluter.rows(noise, 0), series.diluter.shifted(series.diluter.generator(noise, 0))
    truth = [(gene, term) for gene in WORLD.genes for term in sorted(TRUE[gene])]
    pairs, before = named(series, rows), [series.questions.ontology.ids[term] for term in shifted]
    positives, added = pairs[: len(truth)], pairs[len(truth) :]

    assert all(now in (term, *near_ancestors(term, parents)) for (_, term), now in zip(truth, before))
    assert [gene for gene, _ in positives] == [gene for gene, _ in truth]
    assert Counter(term for _, term in positives) == Counter(before)
    assert rows.swapped.sum() == 2 * -(-round(noise * len(truth)) // 2)
    for (gene, term), was, swapped in zip(positives, before, rows.swapped):
        assert is_noise(gene, term, threshold) if swapped else term == was
    assert all(is_noise(gene, term, threshold) and term in TERMS for gene, term in added)
    assert Counter(gene for gene, _ in set(added)) == Counter(series.questions.genes * negatives)


def literal_set(noise, draw):
    rows = [[gene, term] for gene in WORLD.genes for term in sorted(TRUE[gene])]
    for row in draw.sample(rows, draw.randint(0, len(rows))):
        row[1] = draw.choice(near_ancestors(row[1], 3))
    left = list(range(len(rows)))
    while round(len(rows) * noise) > len(rows) - len(left):
        a, b = draw.sample(left, 2)
        if is_noise(rows[a][0], rows[b][1]) and is_noise(rows[b][0], rows[a][1]):
            rows[a][1], rows[b][1] = rows[b][1], rows[a][1]
            left = [row for row in left if row not in (a, b)]
    scored = [(gene, term, draw.gauss(1, 0.5)) for gene, term in rows]
    for gene in filter(TRUE.get, WORLD.genes):
        chosen = []
        while len(chosen) < 4:
            if is_noise(gene, term := draw.choice(TERMS)) and term not in chosen:
                chosen.append(term)
        scored += [(gene, term, draw.gauss(-1, 0.5)) for term in chosen]
    return scored


@pytest.mark.parametrize("noise", [0.0, 0.2, 0.4])
def test_metrics_are_distributed_as_on_literal_sets(noise):
    series = Series.of(WORLD.read[0], gp.AdsSettings(metrics=("fmax", "smin", "auc_roc_pooled", "lin_d")))
    draw, literal = random.Random(0), []
    for _ in range(150):
        genes, terms, scores = zip(*literal_set(noise, draw))
        places = np.array([series.questions.genes.index(gene) for gene in genes])
        literal.append(series.score(Rows(places, series.questions.ontology.locate(terms), np.array(scores), None)))
    ours = [series.score(series.diluter.rows(noise, repetition)) for repetition in range(150)]
    assert all(ks_2samp(one, other).pvalue > 0.005 for one, other in zip(np.transpose(literal), np.transpose(ours)))


def test_false_positive_sets():
    series = Series.of(WORLD.read[0], gp.AdsSettings(false_positive_terms=10))
    sizes = Counter(term for terms in WORLD.labels().values() for term in terms)
    for name, expected in (
        ("naive", sorted(sizes.values())[-10:]),
        ("small", sorted(sizes.values())[:10]),
        ("random", None),
    ):
        rows = series.diluter.false_positives(name, series.frequencies)
        pairs = named(series, rows)
        assert Counter(gene for gene, _ in set(pairs)) == dict.fromkeys(series.questions.genes, 10)
        np.testing.assert_allclose(rows.scores * (len(series.questions.genes) + 1), [sizes[term] for _, term in pairs])
        assert sorted(sizes[term] for _, term in pairs[-10:]) == expected or len({term for _, term in pairs}) > 50


@pytest.mark.parametrize(
    ("value", "signal"), [(0.05, 0), (0.1, 0), (0.2, 0.125), (0.45, 0.625), (0.5, 2 / 3 + 1 / 12), (0.95, 1)]
)
def test_fps_is_the_highest_signal_that_the_value_matches(value, signal):
    medians = np.array([0.1, 0.3, 0.4, 0.5, 0.9])
    assert signal_reached(value, np.linspace(0, 1, 5), medians) == pytest.approx(signal)


def test_fps_goes_on_below_the_lowest_signal_reached():
    found = [signal_reached(value, np.array([0.4, 0.7, 1]), np.array([0.5, 0.8, 0.9])) for value in (0.5, 0.3, 0)]
    assert found == pytest.approx([0.4, 0.2, 0])


def test_the_command_with_a_metric_of_ones_own_and_exported_sets(cli, files, tmp_path):
    (tmp_path / "own_metrics.py").write_text(
        "def wrong(e):\n    return (~e.pairs.hits).sum()\nwrong.lower_is_better = True\n"
        "def recall(e):\n    return e.pairs.hits.sum() / e.questions.true.nnz\n"
    )
    metrics = "fmax,smin,own_metrics:wrong,own_metrics:recall"
    cli(
        f"ads {files.train} --noise 0,0.25,0.5 --repetitions 8 --aspect BP --noise-threshold 0.4 "
        f"--metrics {metrics} --export-sets -o ads"
    )
    scores, ranked = table("ads/scores.tsv"), table("ads/summary.tsv").set_index("metric")
    assert len(scores) == 24 and np.allclose(scores["noise_reached"], scores["noise"], atol=0.02)
    assert ranked.loc["smin", "rc"] == pytest.approx(spearmanr(-scores["smin"], 1 - scores["noise"])[0])
    assert ranked.loc["own_metrics:wrong", "rc"] == pytest.approx(
        spearmanr(scores["own_metrics:wrong"], scores["noise"])[0]
    )
    assert ranked.loc["own_metrics:recall", "fps"] == 1 and ranked.index[-1] == "own_metrics:recall"
    exported = "ads/sets/noise-0.25-repetition-3.tsv"
    assert table(exported)["score"].between(0, 1, inclusive="neither").all()
    cli(f"evaluate {exported} --obo {files.folder}/go.obo --truth ads/truth.tsv -o metrics")
    assert summary("metrics")["fmax"] == pytest.approx(scores.set_index(["noise", "repetition"]).loc[(0.25, 3), "fmax"])
    assert all((tmp_path / f"ads/{name}.png").read_bytes().startswith(b"\x89PNG") for name in ("boxplots", "rc_fps"))


def test_a_set_depends_only_on_seed_level_and_repetition():
    def scores(threads, **settings):
        found = gp.dilution_series(WORLD.read[0], gp.AdsSettings(metrics=("fmax",), **settings), gp.Executor(threads))
        return found.scores.set_index(["noise", "repetition"])["fmax"]

    few, many = scores(1, noise=(0.3, 0.6), repetitions=3), scores(4, repetitions=22)
    assert (few == many[few.index]).all()
    assert (few != scores(1, noise=(0.3, 0.6), repetitions=3, seed=1)).all()


def test_noise_that_cannot_be_reached_gets_a_message(cli, files, tmp_path):
    def run(terms, fails):
        (tmp_path / "alike.gaf").write_text("".join(gaf_row(f"G{at}", term) + "\n" for at, term in enumerate(terms)))
        cli(f"annotations --obo {files.folder}/go.obo --gaf alike.gaf -o alike.h5")
        return cli("ads alike.h5 --repetitions 2 --metrics fmax -o ads", fails=fails).stderr

    assert "noise 1 cannot be reached" in run(["GO:1000020"] * 20, fails=True)
    assert "no valid swap is left at 0.400" in run(["GO:1000020"] * 16 + ["GO:2000020"] * 4, fails=False)
    assert "count as noise" in cli("ads alike.h5 --negatives-per-gene 500 -o ads", fails=True).stderr
