import numpy as np
import pytest
from literal import Labels
from worlds import World, table

import gopredict as gp
from gopredict.compute.panels import panel_slices
from gopredict.propagation.negatives import negative_examples
from gopredict.propagation.priors import targets
from gopredict.propagation.term_panel import TermPanel

RULES = ["prior", "prior-same-aspect", "sibling", "annotated", "oracle", "all", "none"]


def bias_of(world, **settings):
    train, _, truth = world.read
    oracle = truth.annotations if settings.get("negatives") == "oracle" else None
    return gp.label_bias(train, gp.TermChoice(min_size=1), gp.BiasSettings(**settings), oracle).over(world.genes)


def biases(bias):
    columns = np.hstack([targets(TermPanel(bias, block)) for block in panel_slices(len(bias.terms))])
    return dict(zip(bias.term_ids, 2 * columns.T - 1))


def negatives(bias):
    found = {term: set() for term in bias.term_ids}
    for block in negative_examples(bias):
        for term, gene in zip(block["term"], block["gene"]):
            found[term].add(gene)
    return found


@pytest.fixture(scope="module", params=[1, 2])
def small(request):
    return World(request.param, genes=60, terms=20, modules=6)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("kind", ["albias", "hlbias", "plain"])
def test_each_bias_with_each_rule_follows_its_formula(small, kind, rule):
    labels, bias = Labels(small), bias_of(small, bias=kind, negatives=rule)
    chosen = negatives(bias)
    for term, found in biases(bias).items():
        assert chosen[term] == labels.negatives(term, rule)
        np.testing.assert_allclose(found, getattr(labels, kind)(term, chosen[term]), atol=2e-6)


@pytest.mark.parametrize(("pseudocount", "growth"), [(4, 0), (64, 0.05), (16, -0.0125)])
def test_pseudocount_and_growth(small, pseudocount, growth):
    labels = Labels(small)
    for term, found in biases(bias_of(small, pseudocount=pseudocount, growth=growth)).items():
        np.testing.assert_allclose(found, labels.albias(term, labels.denied(term), pseudocount, growth), atol=2e-6)


def test_an_overflowing_growth_changes_no_negative(small):
    extreme = bias_of(small, pseudocount=512, growth=500)
    assert negatives(extreme) == negatives(bias_of(small))
    assert np.isfinite(list(biases(extreme).values())).all()


def test_hlbias_can_leave_unrelated_genes_unlabelled(small):
    labels = Labels(small)
    for term, found in biases(bias_of(small, bias="hlbias", negatives="none", unlabel_unrelated=True)).items():
        np.testing.assert_allclose(found, labels.hlbias(term, labels.denied(term), unlabel_unrelated=True), atol=2e-6)


def test_snob_takes_the_genes_with_the_lowest_mean_over_all_their_terms(small):
    labels = Labels(small)
    for term, chosen in negatives(bias_of(small, negatives="snob", negative_count=7, not_negatives=False)).items():
        others = set(labels.annotated) - labels.having[term]
        means = {gene: np.mean([labels.conditional(term, m) for m in labels.of[gene]]) for gene in others}
        assert sorted(means[gene] for gene in chosen) == pytest.approx(sorted(means.values())[:7])


def test_random_negatives_follow_the_seed(small):
    labels = Labels(small)
    one, again, other = (
        negatives(bias_of(small, negatives="random", negative_count=5, not_negatives=False, seed=seed))
        for seed in (1, 1, 2)
    )
    assert one == again != other
    assert all(len(genes) == 5 and genes <= set(labels.annotated) - labels.having[term] for term, genes in one.items())


def test_terms_are_chosen_by_aspect_and_size_or_by_name(world):
    train, labels = world.read[0], Labels(world)
    expected = [term for term, genes in labels.having.items() if world.aspect[term] == "F" and 5 <= len(genes) <= 20]
    assert gp.label_bias(train, gp.TermChoice(("molecular_function",), 5, 20)).term_ids == sorted(expected)
    listed = (expected[0].lower(), f"Function {expected[1][3:]}")
    assert gp.label_bias(train, gp.TermChoice(terms=listed)).term_ids == expected[:2]
    with pytest.raises(gp.UserError, match="no term has 500 to 600 genes"):
        gp.label_bias(train, gp.TermChoice(min_size=500, max_size=600))


def test_negatives_export_as_a_table(cli, files, world):
    cli(f"labelbias {files.train} --aspect BP --negatives sibling --export-negatives negatives.tsv -o bias.h5")
    labels = Labels(world)
    expected = {(term, gene) for term in gp.load("bias.h5").term_ids for gene in labels.negatives(term, "sibling")}
    assert set(table("negatives.tsv").itertuples(index=False, name=None)) == expected
