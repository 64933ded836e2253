from io import StringIO

import literal
import numpy as np
import pytest
from worlds import table

import gopredict as gp
from gopredict.propagation.propagator import Propagator
from gopredict.results.explain import Explainer
from gopredict.results.recall import hidden_gene_recall, hiding


def printed(result):
    return table(StringIO(result.stdout))


def module(world, number):
    return [gene for gene, own in zip(world.genes, world.module) if own == number]


@pytest.mark.parametrize("size", [1, 2, 4, 9])
def test_a_list_is_weighted_and_propagated_as_stated(world, size):
    networks, genes = world.read[1], module(world, 3)[:size]
    inside = np.isin(world.genes, genes)
    fitted, pairs = (
        literal.per_term(world.layers, np.flatnonzero(inside), np.flatnonzero(~inside)),
        size * (size - 1) / 2,
    )
    weights = (pairs * fitted + 10 / 3) / (pairs + 10)
    expected = dict(zip(world.genes, literal.scores(np.tensordot(weights, world.layers, 1), 2.0 * inside - 1)))
    found = gp.query(networks, gp.bias_of_lists({"mine": genes}, networks), top=10).table()
    np.testing.assert_allclose(found["score"], [expected[gene] for gene in found["gene"]], atol=1e-5)
    np.testing.assert_allclose(
        found["score"], sorted(expected[g] for g in world.genes if g not in genes)[:-11:-1], atol=1e-5
    )


def test_options_a_file_stdin_and_a_set_give_the_same_hits(cli, files, world, tmp_path):
    genes = module(world, 5)[::2]
    (tmp_path / "list.txt").write_text("gene\n" + "\n".join(genes).lower())
    (tmp_path / "sets.gmt").write_text(
        "".join(f"m{n}\t\t" + "\t".join(module(world, n)[::2]) + "\n" for n in range(12))
    )
    command = f"query {files.networks} --top 8"
    expected = printed(cli(f"{command} --gene {' --gene '.join(genes)}"))
    assert len(set(expected["gene"]) & set(module(world, 5))) >= 4
    assert printed(cli(f"{command} --gene-list list.txt")).equals(expected)
    assert printed(cli(command, stdin=", ".join([f"ID-{genes[0]}", *genes[1:]]))).equals(expected)
    many = printed(cli(f"{command} --sets sets.gmt --explain")).set_index("set")
    assert many.loc["m5"].to_numpy().tolist() == expected.drop(columns="set").to_numpy().tolist()


def test_unknown_names_come_with_near_matches(cli, files):
    assert "Y0O5W (did you mean Y" in cli(f"query {files.networks} --gene Y001W --gene Y0O5W").stderr
    assert "no gene was recognised" in cli(f"query {files.networks} --gene TP53", fails=True).stderr
    assert "too few known genes to tell" in cli(f"query {files.networks} --gene Y001W").stderr


def test_a_term_by_id_or_name(cli, files, world):
    by_id, by_name = (
        cli(f"query {files.networks} --train {files.train} --method swsn-albias --term {t}")
        for t in ("GO:1000003", "'Function 1000003'")
    )
    assert by_id.stdout == by_name.stdout
    hits = printed(by_id)
    assert len(hits) == 50 and not set(hits["gene"]) & literal.Labels(world).having["GO:1000003"]
    np.testing.assert_allclose(
        hits[["own_prior", "from_known_genes", "from_other_priors"]].sum(axis=1), hits["score"], atol=2e-5
    )


def test_a_genes_functions_are_explained(cli, files):
    hits = printed(cli(f"query {files.scores} --gene Y010W --gene Y020W --top 8 --explain"))
    assert len(hits) == 16
    np.testing.assert_allclose(
        hits[["own_prior", "from_known_genes", "from_other_priors"]].sum(axis=1), hits["score"], atol=2e-5
    )


@pytest.mark.parametrize("weighting", ["swsn", "per-term"])
def test_the_parts_add_up_to_the_score_and_match_a_dense_inverse(world, weighting):
    (train, networks, _), labels = world.read, literal.Labels(world)
    bias, settings = gp.label_bias(train, settings=gp.BiasSettings(pseudocount=2)), gp.SolveSettings(mu=0.3)
    composite = gp.combine(networks, bias, weighting)
    scores = gp.solve(composite, bias, settings)
    terms, genes = np.nonzero(
        (np.random.default_rng(0).random(scores.scores.shape) < 0.01) & (scores.labels.positives.toarray() == 0)
    )
    parts = Explainer.of(networks, composite, bias, settings).explain(terms, genes, gp.Executor())
    np.testing.assert_allclose(parts.own + parts.networks.sum(axis=1), scores.scores[terms, genes], atol=3e-5)
    for hit, (term, gene) in enumerate(zip(terms, genes)):
        id, weights = bias.term_ids[term], composite.weights[term if composite.terms else 0]
        summed = np.tensordot(weights, world.layers, 1)
        scale = np.ones(len(summed)) if composite.terms else summed.sum(axis=1) ** -0.5
        system = literal.system(scale[:, None] * summed * scale, 0.3)
        y, known = (labels.albias(id, labels.denied(id), 2) + 1) / 2, np.isin(world.genes, list(labels.having[id]))
        row, exact, own = np.linalg.inv(system)[gene], np.linalg.solve(system, y), y[gene] / system[gene, gene]
        np.testing.assert_allclose(parts.known[[hit]].toarray()[0], row * known, atol=1e-5)
        assert (parts.own[hit], parts.other_priors[hit]) == pytest.approx((own, row @ (y * ~known) - own), abs=5e-5)
        routes = [w * scale[gene] * layer[gene] @ (scale * exact) for w, layer in zip(weights, world.layers)]
        np.testing.assert_allclose(parts.networks[hit], 7 / 3 * np.array(routes) / system[gene, gene], atol=2e-5)
        leaves = labels.most_specific(labels.of[world.genes[gene]]) if own else []
        expected = {m: labels.conditional(id, m, 2) / len(leaves) / system[gene, gene] for m in leaves}
        found = parts.annotations[[hit]]
        assert {bias.ontology.ids[m]: part for m, part in zip(found.indices, found.data) if part} == pytest.approx(
            {m: part for m, part in expected.items() if part}, abs=1e-6
        )


def test_hidden_genes_lose_the_term_and_everything_below_it(world):
    labels = literal.Labels(world)
    bias = gp.label_bias(world.read[0], gp.TermChoice(terms=("GO:1000003",)))
    hidden = bias.positives.indices[::2]
    left = hiding(bias, hidden)
    for term, members, was in zip(bias.ontology.ids, left.members.toarray(), bias.members.toarray()):
        gone = "GO:1000003" in world.ancestors(term)
        assert (members == was * ~(np.isin(np.arange(len(was)), hidden) & gone)).all()
    assert len(labels.having["GO:1000003"]) - left.positives.nnz == len(hidden) > 2
    assert not left.leaves.toarray()[left.members.T.toarray() == 0].any()


def test_confidence_tells_a_module_from_a_random_list(world):
    networks = world.read[1]
    bias = gp.bias_of_lists(
        {"module": module(world, 3), "random": world.genes[::8], "short": world.genes[:4]}, networks
    )
    degrees = networks.neighbour_counts.sum(axis=0)

    def fit(left):
        composite = gp.combine(networks, left, "equal")
        return Propagator.of(composite, composite.networks, [], gp.SolveSettings())

    found = hidden_gene_recall(bias, fit, degrees, 10, gp.Executor())
    assert found["recall"][0] > 0.7 > 0.3 > max(found["recall"][1], found["recall_by_degree"][0])
    assert found["note"] == ["", "", "too few known genes to tell"] and np.isnan(found["recall"][2])
    everything = hidden_gene_recall(bias, fit, degrees, len(world.genes), gp.Executor())
    assert everything["recall"][:2] == pytest.approx([1, 1])
