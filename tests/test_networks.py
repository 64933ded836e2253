from unittest.mock import patch

import literal
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import rankdata

import gopredict as gp
from gopredict.model.records import Records


def names(count):
    return [f"Y{number:04}" for number in range(count)]


def built(kind, frame, **options):
    networks = gp.build_networks([Records("source", kind, frame)], settings=gp.NetworkSettings(**options))
    return networks.stack.toarray(), networks.sources[0].dropped


def profiles(values, genes=None):
    return pd.DataFrame(values).rename(columns=str).assign(gene=genes or names(len(values)))


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
@pytest.mark.parametrize(("genes", "top_k"), [(7, 100), (600, 5)])
def test_profiles_match_a_dense_correlation(correlation, genes, top_k):
    values = np.random.default_rng(0).normal(size=(genes, 3000 if correlation == "spearman" else 20))
    expected = literal.network(np.corrcoef(rankdata(values, axis=1) if correlation == "spearman" else values), top_k)
    found = built("profiles", profiles(values), top_k=top_k, correlation=correlation)[0]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_missing_values_constant_rows_blank_columns_and_repeated_genes():
    values = np.random.default_rng(1).normal(size=(30, 8))
    values[0, :2], values[1, 0], values[2] = np.nan, np.nan, 3.0
    centred = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
    centred[[0, 2]] = 0
    unit = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-30)
    step = np.arange(8.0)
    rows = np.vstack([values[:-1], values[-1] + step, values[-1] - step])
    frame = profiles(np.column_stack([rows, np.full((31, 4), np.nan)]), [*names(30), names(30)[-1]])
    found, dropped = built("profiles", frame, top_k=4)
    np.testing.assert_allclose(found, literal.network(unit @ unit.T, 4), atol=1e-5)
    assert dropped == {"a quarter or more of the values are missing": 1, "a constant profile": 1}


def test_attributes_match_the_dense_transform():
    has = np.random.default_rng(2).random((50, 30)) < np.linspace(0.05, 0.5, 30)
    has = has[has.any(axis=1)][:, has.any(axis=0)]
    frequency = has.mean(axis=0)
    expected = literal.network(np.corrcoef(np.where(has, -np.log(frequency), np.log(1 - frequency))), 100)
    frame = pd.DataFrame(
        [(names(50)[gene], f"F{feature}") for gene, feature in np.argwhere(has)], columns=["gene", "feature"]
    )
    np.testing.assert_allclose(built("attributes", frame)[0], expected, atol=1e-5)


def test_huge_ties_among_attributes_are_bounded_whatever_the_order_of_rows():
    frame = pd.DataFrame({"gene": names(400), "feature": ["kinase"] * 300 + ["zinc finger"] * 100})
    found = built("attributes", frame, top_k=10)[0]
    assert set((found > 0).sum(axis=1)) == {20}
    assert (found == built("attributes", frame.sample(frac=1, random_state=0), top_k=10)[0]).all()


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11), st.sampled_from([1, 1, 2, 3.5, -1, 0, np.nan, np.inf]))),
    st.integers(1, 6),
)
def test_edges_keep_the_top_k_with_ties_and_the_highest_of_repeats(edges, top_k):
    edges = edges + [(gene, (gene + 1) % 12, 0.5) for gene in range(12)]
    dense = np.zeros((12, 12))
    for a, b, weight in edges:
        if np.isfinite(weight):
            dense[a, b] = dense[b, a] = max(dense[a, b], weight)
    frame = pd.DataFrame([(names(12)[a], names(12)[b], weight) for a, b, weight in edges], columns=["a", "b", "weight"])
    found, dropped = built("edges", frame, top_k=top_k)
    with patch("gopredict.evidence.similarity._BLOCK_EDGES", 3):
        assert (built("edges", frame, top_k=top_k)[0] == found).all()
    np.testing.assert_allclose(found, literal.network(dense, top_k), atol=1e-6)
    assert sum(dropped.values()) == sum(a == b or not 0 < weight < np.inf for a, b, weight in edges)
    assert (found == found.T).all()
