from dataclasses import replace

import literal
import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from worlds import contents, summary, table

import gopredict as gp


def rows(annotations):
    codes, ids = annotations.evidence_codes, annotations.ontology.ids
    columns = annotations.gene, annotations.term, annotations.evidence, annotations.negated, annotations.date
    return {(annotations.genes[g], ids[t], codes[e], bool(n), int(d)) for g, t, e, n, d in zip(*columns)}


def test_wiped_genes_lose_every_row(world):
    whole = world.read[0]
    ((train, truth),) = gp.split(whole, "test", gp.SplitSettings(fraction=0.25))
    assert len(truth.scored) == round(0.25 * whole.annotated.sum())
    assert rows(train) == {row for row in rows(whole) if row[0] not in truth.scored}


def test_folds_wipe_each_annotated_gene_once(world):
    scored = [gene for _, truth in gp.split(world.read[0], "folds", gp.SplitSettings(folds=4)) for gene in truth.scored]
    assert sorted(scored) == literal.Labels(world).annotated


@pytest.mark.parametrize("seed", range(3))
def test_the_synthetic_split_hides_whole_pairs_of_validation_genes(world, seed):
    whole = world.read[0]
    ((train, truth),) = gp.split(whole, "synthetic", gp.SplitSettings(wiped=0.25, thinned=0.5, seed=seed))
    hidden = rows(truth.annotations)
    assert rows(train) | hidden == rows(whole) and not rows(train) & hidden
    assert not train.direct.multiply(truth.annotations.direct).nnz
    third = round(whole.annotated.sum() / 3)
    assert round(third / 4) <= len({row[0] for row in hidden} - {row[0] for row in rows(train)})
    assert third / 2 < len({row[0] for row in hidden}) <= round(third / 4) + round(third / 2)


def test_the_temporal_split_cuts_at_the_date(cli, files, world):
    cli(f"split {files.train} --date 2011-06-01 -o cut")
    assert rows(gp.load("cut/train.h5")) == {row for row in rows(world.read[0]) if row[4] <= 20110601}
    assert "date from 2005" in cli(f"split {files.train} --date 2020 -o late", fails=True).stderr


def expected_figures(scores, true, known, genes):
    """By scikit-learn, a term at a time."""
    figures = {}
    for term, row in zip(scores.terms, scores.scores[:]):
        ranked = [gene for gene in genes if term not in known[gene]]
        classes, values = [term in true[gene] for gene in ranked], row[[scores.genes.index(gene) for gene in ranked]]
        if any(classes):
            figures[term] = roc_auc_score(classes, values), average_precision_score(classes, values)
    return figures


def assert_per_term(folder, expected):
    found = table(f"{folder}/per_term.tsv").set_index("term")
    assert set(found.index) == expected.keys() != set()
    np.testing.assert_allclose(
        found.loc[list(expected), ["auc_roc", "average_precision"]], list(expected.values()), atol=1e-9
    )


def test_the_novel_setting(cli, files, world):
    cli(f"evaluate {files.scores} --train {files.train} --truth {files.truth} --aspect BP -o metrics")
    scores, labels = gp.load(files.scores), literal.Labels(world)
    terms = {term for term in scores.terms if world.aspect[term] == "P"}
    later = world.labels([row for row in world.old + world.later if row[2] != "TAS"])
    gained = {gene: later[gene] & terms - labels.of[gene] for gene in world.genes}
    expected = expected_figures(scores, gained, labels.of, [gene for gene in world.genes if gained[gene]])
    assert_per_term("metrics", expected)
    found = summary("metrics")
    assert found["average_precision"] == pytest.approx(np.mean([pair[1] for pair in expected.values()]))
    wrong = sum(term in gained[gene] for term in expected for gene in labels.negatives(term, "prior"))
    assert found["negatives_turned_positive"] == wrong > 0


def test_the_test_setting_ranks_exactly_the_wiped_genes(cli, files, world):
    cli(f"split {files.train} -o test")
    cli("labelbias test/train.h5 -o bias.h5")
    cli(f"combine {files.networks} bias.h5 -o composite.h5")
    cli("solve composite.h5 bias.h5 -o scores.h5")
    cli("evaluate scores.h5 --train test/train.h5 --truth test/truth.h5 -o metrics")
    wiped = gp.load("test/truth.h5").scored
    assert_per_term("metrics", expected_figures(gp.load("scores.h5"), world.labels(), dict.fromkeys(wiped, ()), wiped))
    command = f"evaluate {files.scores} --train test/train.h5 --truth test/truth.h5 -o leak"
    assert "was trained on the truth" in cli(command, fails=True).stderr


def test_a_gold_standard_joins_the_novel_genes(cli, files, world, tmp_path):
    scores, known = gp.load(files.scores), world.labels()
    term = scores.terms[7]
    free = [gene for gene in world.genes if term not in known[gene]]
    given = dict.fromkeys(free[:5], 1) | dict.fromkeys(free[5:30], 0)
    (tmp_path / "gold.tsv").write_text("".join(f"{gene}\t{term}\t{label}\n" for gene, label in given.items()))
    cli(f"evaluate {files.scores} --train {files.train} --gold gold.tsv -o alone")
    true = {gene: {term} if given.get(gene) else set() for gene in world.genes}
    assert_per_term("alone", expected_figures(scores, true, known, list(given)))

    cli(f"evaluate {files.scores} --train {files.train} --gold gold.tsv --truth {files.truth} -o joined")
    later = world.labels([row for row in world.old + world.later if row[2] != "TAS"])
    terms = {other for other in scores.terms if world.aspect[other] == world.aspect[term]}
    novel = {gene for gene in world.genes if later[gene] & terms - known[gene]}
    true |= {gene: later[gene] & {term} for gene in novel - given.keys()}
    assert_per_term("joined", expected_figures(scores, true, known, sorted(novel | given.keys())))


@pytest.mark.parametrize("method", list(gp.METHODS))
def test_changing_the_truth_changes_no_prediction(cli, files, tmp_path, method):
    lines = files.truth.read_text().splitlines(keepends=True)
    (tmp_path / "other.gaf").write_text("".join(line.replace("Y01", "Y02") for line in lines[::2]))
    inputs = f"{files.labels} {files.sources} --hits {files.hits} --reference {files.reference}"
    for name, truth in (("one", files.truth), ("other", "other.gaf")):
        cli(f"run {inputs} --aspect MF --method {method} --truth {truth} -o {name}")
    assert contents("one/scores.h5") == contents("other/scores.h5")
    assert summary("one/metrics") != summary("other/metrics")


def test_hidden_rows_leave_no_trace_on_the_training_side(world, tmp_path):
    whole, networks, _ = world.read
    hidden = whole.date > 20120101
    scrambled = replace(whole, term=np.where(hidden, np.roll(whole.term, 7), whole.term))
    for name, annotations in (("one", whole), ("other", scrambled)):
        ((train, _),) = gp.split(annotations, "temporal", gp.SplitSettings(date=20120101))
        bias = gp.label_bias(train)
        gp.save(gp.solve(gp.combine(networks, bias), bias), tmp_path / name)
    assert contents(tmp_path / "one") == contents(tmp_path / "other")
