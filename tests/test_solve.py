import literal
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from worlds import World

import gopredict as gp
from gopredict.compute.panels import as_panel
from gopredict.model.aliases import Aliases
from gopredict.model.arrays import compact, from_pairs
from gopredict.model.networks import Networks
from gopredict.propagation.propagator import Propagator
from gopredict.propagation.solvers.graph import Graph
from gopredict.ranker.scorers import score_with


@pytest.fixture(scope="module")
def shared(world):
    train, networks, _ = world.read
    bias, labels = gp.label_bias(train), literal.Labels(world)
    biases = np.column_stack([labels.albias(term, labels.denied(term)) for term in bias.term_ids])
    composite = gp.combine(networks, bias)
    return bias, composite, composite.networks.stack.toarray().astype(float), biases


@pytest.mark.parametrize("solver", ["pcg", "cg", "sbcg"])
@pytest.mark.parametrize("mu", [0.01, 0.1, 0.5, 0.9, 1])
def test_scores_are_within_the_tolerance_of_a_direct_solve(shared, solver, mu):
    bias, composite, matrix, biases = shared
    found = gp.solve(composite, bias, gp.SolveSettings(mu, solver))
    assert np.abs(found.scores - literal.scores(matrix, biases, mu).T).max() < 1e-5


@pytest.mark.parametrize(("mu", "tolerance"), [(0.5, 1e-13), (0.003, 1e-11), (1e-6, 1e-8)])
def test_narrow_iterations_reach_a_tolerance_below_their_own_precision(shared, mu, tolerance):
    _, composite, matrix, _ = shared
    columns = as_panel(np.random.default_rng(0).random((len(matrix), 32)), float)
    found = Propagator(Graph.of(composite.networks), None, gp.SolveSettings(mu, tolerance=tolerance)).solve(columns)[0]
    assert np.abs(found - np.linalg.solve(literal.system(matrix, mu), columns)).max() < 2 * tolerance


def test_a_long_ribbon_converges_although_each_step_gains_little():
    size = 3000
    order = np.random.default_rng(0).permutation(size)
    half = from_pairs(np.r_[order[1:], order[2:]], np.r_[order[:-1], order[:-2]], (size, size))
    matrix, columns = compact((half + half.T) / 2), as_panel(np.arange(size)[:, None] == 9 * np.arange(32), float)
    graph = Graph.of(Networks(list(map(str, range(size))), Aliases(), ["ribbon"], matrix))
    found = Propagator(graph, None, gp.SolveSettings(0.001)).solve(columns)[0]
    exact = np.linalg.solve(literal.system(matrix.toarray().astype(float), 0.001), columns)
    assert np.abs(found - exact).max() < 1e-5


def test_a_tolerance_below_rounding_is_not_blamed_on_the_iterations(cli, files):
    said = cli(f"solve {files.composite} {files.bias} --tolerance 1e-25 -o scores.h5", fails=True).stderr
    assert "Raise --tolerance or --mu" in said


def test_more_genes_than_sixteen_bits_can_number():
    size, draw = 70_000, np.random.default_rng(0)
    half = from_pairs(np.arange(1, size), draw.integers(np.arange(1, size)), (size, size))
    matrix, columns = compact((half + half.T) / 8), as_panel(draw.random((size, 32)))
    graph = Graph.of(Networks(list(map(str, range(size))), Aliases(), ["tree"], matrix))
    found = Propagator(graph, None, gp.SolveSettings()).solve(columns)[0].astype(float)
    assert np.abs(columns - (1 + matrix.sum(axis=1))[:, None] * found + matrix @ found).max() < 1.1e-5


@pytest.mark.parametrize("solver", ["pcg", "cg", "sbcg"])
def test_the_reported_residual_is_the_true_one(shared, solver):
    bias, composite, matrix, biases = shared
    found = gp.solve(composite, bias, gp.SolveSettings(solver=solver, tolerance=1e-3))
    residual = (biases + 1) / 2 - literal.system(matrix) @ found.scores.T
    assert found.effort.residual_norm == pytest.approx(
        np.linalg.norm(residual), rel=0.02, abs=3e-6
    )  # scores are stored as float32
    assert found.effort.flops > 2 * np.count_nonzero(matrix) * found.effort.most_iterations > 0


@pytest.mark.parametrize("solver", ["pcg", "cg"])
def test_per_term_composites(world, solver):
    (train, networks, _), labels = world.read, literal.Labels(world)
    bias = gp.label_bias(train, settings=gp.METHODS["genemania"].bias)
    composite = gp.combine(networks, bias, "per-term")
    found = gp.solve(composite, bias, gp.SolveSettings(solver=solver))
    for term, weights, row in zip(bias.term_ids, composite.weights, found.scores):
        expected = literal.scores(
            np.tensordot(weights, world.layers, 1), labels.plain(term, labels.negatives(term, "all"))
        )
        assert np.abs(row - expected).max() < 1e-5


@pytest.mark.parametrize("seed", range(5))
def test_sbcg_survives_duplicate_zero_and_nearly_dependent_columns(shared, seed):
    _, composite, matrix, _ = shared
    draw = np.random.default_rng(seed)
    base = draw.random((len(matrix), 6))
    near = [base @ draw.random((6, 3)) + size * draw.random((len(matrix), 3)) for size in (0, 1e-12, 1e-8, 1e-6, 1e-4)]
    columns = np.hstack([base, base, 0 * base, *near, draw.random((len(matrix), 40 * seed))])
    settings = gp.SolveSettings(0.2, "sbcg", 1e-10)
    found = Propagator(Graph.of(composite.networks), None, settings).solve(columns)[0]
    assert np.abs(found - np.linalg.solve(literal.system(matrix, 0.2), columns)).max() < 1e-9


def test_sbcg_works_in_blocks_of_at_most_500():
    train, networks, _ = World(4, genes=300, terms=300, modules=60).read
    bias = gp.label_bias(train, gp.TermChoice(min_size=1))
    composite, settings = gp.combine(networks, bias), gp.SolveSettings(solver="sbcg")
    from gopredict.propagation.solve import solve_job

    widths = [unit.stop - unit.start for unit in solve_job(composite, bias, settings).units]
    assert sum(widths) == len(bias.terms) > 500 >= max(widths)
    assert np.abs(gp.solve(composite, bias, settings).scores - gp.solve(composite, bias).scores).max() < 2e-5


@pytest.mark.parametrize("solver", ["pcg", "cg", "sbcg"])
def test_failure_to_converge_is_an_error_and_leaves_no_output(cli, files, tmp_path, solver):
    command = f"solve {files.composite} {files.bias} --solver {solver} --mu 0.01 --max-iterations 1 -o scores.h5"
    assert "did not converge" in cli(command, fails=True).stderr
    assert not list(tmp_path.iterdir())


def test_a_term_scores_the_same_alone_as_among_others(shared, world):
    bias, composite, _, _ = shared
    alone = gp.label_bias(world.read[0], gp.TermChoice(terms=(bias.term_ids[40],)))
    assert (gp.solve(composite, alone).scores[0] == gp.solve(composite, bias).scores[40]).all()


def scores_of(name, world):
    train, networks, _ = world.read
    method = gp.METHODS[name]
    bias = gp.label_bias(train, gp.TermChoice(("BP",)), method.bias)
    composite = gp.combine(networks, bias, method.weighting)
    scores = score_with(method, train, networks, bias, composite, gp.Executor()).collected()
    return dict(zip(scores.terms, scores.scores)), composite.networks.stack.toarray().astype(float)


def test_baselines(world):
    labels = literal.Labels(world)
    counts = np.array([len(labels.of[gene]) for gene in world.genes])
    formulas = {
        "prior": lambda term, matrix: (labels.albias(term, labels.denied(term)) + 1) / 2,
        "count": lambda term, matrix: counts / counts.max(),
        "degree": lambda term, matrix: (matrix > 0).sum(axis=1) / (matrix > 0).sum(axis=1).max(),
        "voting": lambda term, matrix: matrix[:, labels.places(labels.having[term])].sum(axis=1) / matrix.sum(axis=1),
    }
    for name, formula in formulas.items():
        rows, matrix = scores_of(name, world)
        for term, row in rows.items():
            np.testing.assert_allclose(row, formula(term, matrix), atol=1e-6)


def test_the_logistic_regression_matches_scikit_learn(world):
    labels, (rows, matrix) = literal.Labels(world), scores_of("logistic", world)
    features = matrix / matrix.std(axis=0)
    for term, row in rows.items():
        positives, negatives = labels.places(labels.having[term]), labels.places(labels.negatives(term, "prior"))
        if negatives:
            classes = [1] * len(positives) + [0] * len(negatives)
            model = LogisticRegression(tol=1e-9, max_iter=5000).fit(features[positives + negatives], classes)
            np.testing.assert_allclose(row, model.predict_proba(features)[:, 1], atol=0.01)
