from dataclasses import replace

import literal
import numpy as np
import pytest
from scipy.sparse import csr_array, vstack
from worlds import World, table

import gopredict as gp
from gopredict.model.arrays import compact


def with_layers(networks, layers):
    names = [f"network{number}" for number in range(len(layers))]
    return replace(networks, names=names, stack=compact(vstack([csr_array(layer) for layer in layers])))


@pytest.fixture(scope="module", params=[1, 2, 3])
def case(request):
    """Beside the real networks, one that joins genes of different modules, so that a weight must be dropped."""
    world = World(request.param, genes=60, terms=20, modules=6)
    links = np.triu((world.module[:, None] != world.module) & (world.draw.random((60, 60)) < 0.3), 1)
    layers = [*world.layers, literal.normalise(1.0 * (links + links.T))]
    return world.read[0], with_layers(world.read[1], layers), layers, literal.Labels(world)


def sides(labels, terms, rule):
    return [(labels.places(labels.having[term]), labels.places(labels.negatives(term, rule))) for term in terms]


@pytest.mark.parametrize("rule", ["prior", "sibling", "annotated"])
def test_swsn_matches_an_explicit_omega(case, rule):
    train, networks, layers, labels = case
    bias = gp.label_bias(train, gp.TermChoice(min_size=1), gp.BiasSettings(negatives=rule))
    composite, expected = gp.combine(networks, bias), literal.swsn(layers, sides(labels, bias.term_ids, rule))
    np.testing.assert_allclose(composite.weights[0], expected, atol=1e-6)
    summed = literal.normalise(np.tensordot(expected, layers, 1))
    np.testing.assert_allclose(composite.networks.stack.toarray(), summed, atol=1e-6)


def test_sw_matches_a_regression_on_all_pairs(case):
    train, networks, layers, labels = case
    bias = gp.label_bias(train)
    rows = np.array([[gene in labels.having[term] for gene in labels.genes] for term in bias.term_ids], float)
    expected = literal.sw(layers, rows)
    assert expected[-1] == 0
    np.testing.assert_allclose(gp.combine(networks, bias, "sw").weights[0], expected, atol=1e-6)


@pytest.mark.parametrize("rule", ["all", "sibling"])
def test_per_term_weights_match_a_ridge_fit_on_ordered_pairs(case, rule):
    train, networks, layers, labels = case
    bias = gp.label_bias(train, gp.TermChoice(min_size=1), gp.BiasSettings("plain", rule))
    expected = [literal.per_term(layers, *pair) for pair in sides(labels, bias.term_ids, rule)]
    np.testing.assert_allclose(gp.combine(networks, bias, "per-term").weights, expected, atol=1e-5)


@pytest.mark.parametrize("weighting", ["swsn", "sw"])
def test_duplicate_networks_share_their_weight_and_empty_ones_get_none(world, weighting):
    train, networks, _ = world.read
    bias, layers = gp.label_bias(train), world.layers
    plain = gp.combine(networks, bias, weighting).weights[0]
    found = gp.combine(with_layers(networks, [*layers, layers[0], 0 * layers[0]]), bias, weighting).weights[0]
    np.testing.assert_allclose(found, [plain[0] / 2, *plain[1:], plain[0] / 2, 0], atol=1e-6)


def test_given_and_equal_weights(cli, files, tmp_path):
    (tmp_path / "given.csv").write_text("network,weight\ndomains,1\nppi,3\nexpression,0\n")
    cli(f"combine {files.networks} {files.bias} --weights given.csv -o given.h5")
    assert dict(table("given.weights.tsv").to_numpy()) == {"ppi": 0.75, "expression": 0, "domains": 0.25}
    cli(f"combine {files.networks} {files.bias} --weighting equal -o equal.h5")
    assert table("equal.weights.tsv")["weight"].tolist() == pytest.approx([1 / 3] * 3)
    (tmp_path / "given.csv").write_text("ppi,3\nexpression,1\n")
    assert (
        "differ in domains"
        in cli(f"combine {files.networks} {files.bias} --weights given.csv -o x.h5", fails=True).stderr
    )
