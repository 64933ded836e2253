"""Cases in which a plausible result would be the wrong one."""

import gzip
import re
from dataclasses import fields, replace
from io import StringIO
from pathlib import Path

import h5py
import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from worlds import World, contents, gaf_row, summary, table

import gopredict as gp
from gopredict.model.dates import latest


def printed(result):
    return table(StringIO(result.stdout))


@pytest.fixture
def against(files):
    return f"--train {files.train} --truth {files.truth}"


@pytest.mark.parametrize("others", [0, 1, 4])
def test_a_few_gene_sets_rank_as_well_as_with_genemania(cli, samples, others):
    train = gp.load(samples.out / "train.h5")
    names = ["protein kinase activity", "RNA binding", "GTPase activity", "chromatin binding", "peptidase activity"]
    members = train.labels.T.tocsr()[train.ontology.find(names[: 1 + others])]
    sets = [[train.genes[gene] for gene in members[[at]].indices] for at in range(1 + others)]
    hidden = set(sets[0][::4])
    Path("sets.gmt").write_text(
        "".join(f"set{at}\tna\t" + "\t".join(set(genes) - hidden) + "\n" for at, genes in enumerate(sets))
    )
    found = {}
    for name, options in (("default", ""), ("named", "--method swsn-albias"), ("peer", "--method genemania")):
        sources = f"--edges {samples.data}/interactions.tsv.gz --attributes {samples.data}/pfam.tsv.gz"
        cli(f"run --gaf sets.gmt {sources} {options} -o {name}")
        found[name] = len(hidden & set(table(f"{name}/predictions.tsv").query("term == 'set0'")["gene"]))
    assert found["default"] >= found["peer"] >= 10 and found["named"] >= 0.8 * found["peer"]


def test_a_source_may_reach_a_small_label_file_through_another(cli):
    Path("set.gmt").write_text("set\tna\tG0\tG1\tG2\n")
    for name, genes in (("near", range(40)), ("far", range(20, 60)), ("foreign", range(100, 140))):
        Path(f"{name}.tsv").write_text("".join(f"G{number}\tG{number + 1}\n" for number in genes))
    cli("run --gaf set.gmt --edges far.tsv --edges near.tsv -o out")
    assert (
        "foreign.tsv and the annotations"
        in cli("run --gaf set.gmt --edges foreign.tsv --edges near.tsv -o x", fails=True).stderr
    )
    cli("build-networks --edges far.tsv --edges near.tsv -o apart.h5")
    cli("combine apart.h5 out/bias.h5 -o composite.h5")


def test_propagation_never_says_how_many_to_expect_right(cli, files):
    log = cli(
        f"query {files.networks} --train {files.train} --term GO:1000003 --method swsn-albias --confidence recall.tsv"
    ).stderr
    assert "came back" in log and "recall" in table("recall.tsv")
    assert "expect" not in (log + Path("recall.tsv").read_text()).lower()


def test_accuracy_among_all_genes(cli, files, world, against):
    log = cli(f"evaluate {files.scores} {against} --aspect BP --cutoffs 10,100,1000 -o metrics").stderr
    cli(f"compare {files.networks} {files.train} --truth {files.truth} --method swsn-albias -o compared")
    scores, known = gp.load(files.scores), world.labels()
    later, figures = world.labels([row for row in world.old + world.later if row[2] != "TAS"]), []
    for term, row in zip(scores.terms, scores.scores[:]):
        ranked = [at for at, gene in enumerate(scores.genes) if term not in known[gene]]
        true, values = np.array([term in later[scores.genes[at]] for at in ranked]), row[ranked]
        areas = [score(true, values) if true.any() else np.nan for score in (roc_auc_score, average_precision_score)]
        figures += [[*areas, true[np.argsort(-values)[:10]].mean()]] * (world.aspect[term] == "P")
    names = ["auc_roc_all_genes", "average_precision_all_genes", "precision_10_all_genes"]
    for found in (summary("metrics"), summary("compared", "BP")):
        assert [found[name] for name in names] == pytest.approx(np.nanmean(figures, axis=0))
        assert found["genes_scored"] < 100 < found["genes_scored_all_genes"] == len(world.genes)
        assert "precision_100_all_genes" in found and not {"top_100", "top_1000", "precision_1000_all_genes"} & {*found}
    sentence = f"the truth confirms {np.mean(figures, axis=0)[2]:.1%} of a term's top 10"
    cli(f"report {files.out} -o page.html")
    assert sentence in log and sentence in Path("page.html").read_text().replace("&#39;", "'")


def test_a_known_parent_does_not_cap_its_children(world, monkeypatch):
    train, networks, _ = world.read
    bias = gp.label_bias(train, gp.TermChoice(("BP",)), gp.BiasSettings(not_negatives=False)).over(world.genes)
    monkeypatch.setattr(
        "gopredict.ranker.rerank.probabilities", lambda *given: np.where(given[2].block.known, 0.01, 0.4)
    )
    scores = gp.rerank(train, networks, bias, gp.combine(networks, bias))
    np.testing.assert_allclose(scores.scores, np.where(bias.positives.toarray(), 1, 0.4), rtol=1e-6)


def test_network_value_does_not_depend_on_the_other_methods(cli, files):
    command = f"compare {files.networks} {files.train} --truth {files.truth} --aspect BP --metrics auc_roc,smin"
    cli(f"{command} --study networks -o alone")
    cli(f"{command} --study weights,networks -o among")
    cli(f"{command} --method degree --method swsn-albias:without=ppi -o chosen")
    alone = table("alone/network_value.tsv")
    assert table("among/network_value.tsv").equals(alone)
    assert table("chosen/network_value.tsv").equals(alone[alone["network"] == "ppi"].reset_index(drop=True))
    figures = table("alone/summary.tsv").set_index(["metric", "method"])["value"]
    loss = alone.set_index(["metric", "network"])["loss"]["smin", "ppi"]
    assert loss == pytest.approx(figures["smin", "without ppi"] - figures["smin", "swsn-albias"])
    assert "two different" in cli(f"{command} --method prior:name=a --method degree:name=a -o x", fails=True).stderr


def test_entries_answer_for_the_same_genes(cli, files, world, against):
    with h5py.File(files.scores) as full, h5py.File("tenth.h5", "w") as cut:
        cut.update(genes=full["genes"][::10], terms=full["terms"][:], scores=full["scores"][:, ::10])
    cli(f"evaluate {files.scores} tenth.h5 {against} -o both")
    rows = table("both/summary.tsv").set_index(["aspect", "metric", "predictions"])["value"].unstack()
    assert all(rows.loc[key].nunique() == 1 for key in rows.index if "_scored" in key[1])
    for aspect in ("BP", "MF", "CC"):
        assert rows.loc[aspect, str(files.scores)]["fmax"] == summary(files.out / "metrics", aspect)["fmax"]
        for metric in ("auc_roc", "average_precision", "fmax", "coverage", "average_precision_all_genes"):
            assert rows.loc[(aspect, metric), "tenth.h5"] < rows.loc[(aspect, metric), str(files.scores)]


def test_an_explanation_of_another_score_says_so(cli, files):
    cli(f"run {files.labels} {files.sources} --method logistic -o out")
    result = cli("query out/scores.h5 --gene Y010W --top 4 --explain")
    hits, linear = printed(result), gp.load(files.scores)
    expected = [linear.scores[linear.terms.index(term), linear.genes.index("Y010W")] for term in hits["term"]]
    assert hits["propagation_score"].tolist() == pytest.approx(expected, abs=2e-5) and "logistic" in result.stderr


def test_a_truth_that_is_older_is_an_error(cli, files):
    old, swapped = files.folder / "old.gaf", f"--obo {files.folder}/go.obo --gaf {files.truth}"
    cli(f"run {swapped} {files.sources} -o out")
    for command in (
        f"run {swapped} {files.sources} --truth {old}",
        f"evaluate out/scores.h5 --train out/train.h5 --truth {old}",
        f"evaluate out/scores.h5 --obo {files.folder}/go.obo --truth {old}",
        f"compare out/networks.h5 out/train.h5 --truth {old}",
        f"tune {files.networks} {files.train} --earlier {files.truth}",
    ):
        assert "truth is older" in cli(f"{command} -o refused", fails=True).stderr


def test_gained_rows_that_predate_the_training_file_are_counted(cli, files, world):
    known = world.labels()
    backdated = sorted({row[:2] for row in world.later if row[1] not in known[row[0]]})[:7]
    rows = [(*row[:4], 20080101) if row[:2] in backdated else row for row in world.later]
    Path("later.gaf").write_text("".join(gaf_row(*row) + "\n" for row in world.old + rows))
    assert "7 gained annotations" in cli(f"evaluate {files.scores} --train {files.train} --truth later.gaf -o m").stderr


@pytest.mark.parametrize("stray", [20210101, 20990101])
def test_a_few_dates_in_the_future_change_nothing(stray):
    train, networks, _ = World(3, genes=600, terms=60, modules=30).read
    dates = train.date.copy()
    dates[np.flatnonzero(train.passes_filter)[:3]] = stray
    assert latest(dates) == train.date.max()
    bias = gp.label_bias(train, gp.TermChoice(("BP",)))
    assert "within 4 years" in gp.rerank(replace(train, date=dates), networks, bias, gp.combine(networks, bias)).note


def test_rows_labelled_0_in_a_truth_are_ranked_as_negatives(cli, files, world):
    term, known = gp.load(files.scores).terms[7], world.labels()
    free = [gene for gene in world.genes if term not in known[gene]]
    Path("tested.tsv").write_text("".join(f"{gene}\t{term}\t{int(at < 4)}\n" for at, gene in enumerate(free[:20])))
    for option in ("truth", "gold"):
        cli(f"evaluate {files.scores} --train {files.train} --{option} tested.tsv --term {term} -o {option}")
    assert summary("truth")["average_precision"] == summary("gold")["average_precision"] < 1


def test_our_own_table_is_refused_where_it_was_trained_on_the_truth(cli, files):
    cli(f"split {files.train} --date 2010 -o split")
    cli(f"export {files.scores} -o table.tsv")
    command = "evaluate table.tsv --train split/train.h5 --truth split/truth.h5 -o metrics"
    assert "trained on the truth" in cli(command, fails=True).stderr


def test_what_was_asked_for_and_cannot_be_given_is_named(cli, files, against):
    log = cli(f"run {files.labels} {files.sources} --aspect BP --max-size 20 --method swsn-albias -o out").stderr
    train = gp.load(files.train)
    sizes = train.term_sizes * train.ontology.in_aspects(["BP"])
    assert (
        f"{((sizes > 0) & (sizes < 3)).sum()} terms with fewer than 3 genes" in log
        and f"{(sizes > 20).sum()} terms with more" in log
    )
    large, small = (
        train.ontology.ids[sizes.argmax()],
        table(files.out / "metrics/per_term.tsv").query("aspect == 'BP' and known_genes <= 20")["term"].iloc[0],
    )
    for command in ("export out/scores.h5", f"evaluate out/scores.h5 {against} -o metrics"):
        assert re.search(f"left out {large} .*--term", cli(f"{command} --term {small} --term {large}").stderr)
        assert f"cannot give {large}" in cli(f"{command} --term {large}", fails=True).stderr
        assert "MF" in cli(f"{command} --aspect BP,MF").stderr.partition("Warning")[2]
    cli("solve out/composite.h5 out/bias.h5 --top 4 -o out/top.h5")
    for command in ("export out/top.h5 --top 5", "export out/top.h5 --min-score 0", "report out/top.h5 -o page.html"):
        assert "solve again with a larger --top" in cli(command).stderr
    assert not cli("export out/top.h5 --top 4").stderr


@pytest.mark.parametrize("top", [1, 7, 30])
def test_tied_genes_share_a_rank(cli, files, top):
    cli(f"solve {files.composite} {files.bias} --mu 1 -o scores.h5")
    cli(f"solve {files.composite} {files.bias} --mu 1 --top 30 -o top.h5")
    everything = printed(cli("export scores.h5 --new-only"))
    by_term = everything.groupby("term")["score"]
    assert (everything["rank"] == by_term.rank(method="min", ascending=False)).all()
    assert (everything["tied_with"] == everything.groupby(["term", "score"])["gene"].transform("size") - 1).all()
    assert everything["tied_with"].max() > 30
    expected = everything.groupby("term").head(top).reset_index(drop=True)
    for name in ("scores.h5", "top.h5"):
        assert printed(cli(f"export {name} --new-only --top {top}")).equals(expected)


def test_a_list_that_is_all_one_tie_is_no_ranking(cli):
    Path("set.gmt").write_text("set\tna\tG0\tG1\tG2\n")
    Path("edges.tsv").write_text("G0\tG1\nG1\tG2\n" + "".join(f"G{number}\tG{number + 1}\n" for number in range(5, 60)))
    assert "1 terms have no ranking" in cli("run --gaf set.gmt --edges edges.tsv -o out").stderr
    assert set(table("out/predictions.tsv")["rank"]) == {1}


def test_submissions_to_cafa_and_kaggle(cli, files, world, monkeypatch):
    Path("targets.tsv").write_text("".join(f"T9606000{at:04}\t{gene}\n" for at, gene in enumerate(world.genes[:140])))
    cli(f"run {files.labels} {files.sources} --ids targets.tsv --genes targets.tsv -o out")
    monkeypatch.setattr("gopredict.results.submissions.MAX_TERMS", 40)
    result, scores = cli("export out/scores.h5 --format cafa --author 'Our Lab'"), gp.load("out/scores.h5").collected()
    author, model, keywords, *rows, end = result.stdout.splitlines()
    assert (author, model, keywords[:9], end) == ("AUTHOR Our_Lab", "MODEL 1", "KEYWORDS ", "END")
    assert (
        all(re.fullmatch(r"T\d{11}\tGO:\d{7}\t(1\.00|0\.(?!00)\d\d)", row) for row in rows)
        and "Warning" not in result.stderr
    )
    best = [f"{score:.2f}" for score in sorted(scores.scores[:, 3], reverse=True)[:40] if score > 0.005]
    assert [row.split("\t")[2] for row in rows if row.startswith("T96060000003")] == best != []
    kaggle = [line.split("\t") for line in cli("export out/scores.h5 --format kaggle").stdout.splitlines()]
    assert len(kaggle) == 40 * 140
    assert all(value == f"{scores.scores[scores.terms.index(t), scores.genes.index(g)]:.3g}" for g, t, value in kaggle)
    assert "no CAFA target id" in cli(f"export {files.scores} --format cafa").stderr


def test_each_model_of_a_submission_is_an_entry(cli, files):
    Path("truth.tsv").write_text("A\tGO:1000001\nB\tGO:1000002\n")
    right, wrong = "A\tGO:1000001\t0.60\nB\tGO:1000002\t0.60\n", "A\tGO:1000003\t0.90\nB\tGO:1000003\t0.90\n"
    Path("team.txt").write_text(f"AUTHOR team\nMODEL 1\n{right}MODEL 2\nKEYWORDS homolog.\n{wrong}END\n")
    cli(f"evaluate team.txt --obo {files.folder}/go.obo --truth truth.tsv --metrics fmax -o metrics")
    rows = table("metrics/summary.tsv").query("metric == 'fmax'")
    assert dict(zip(rows["predictions"], rows["value"])) == {"team.txt model 1": 1, "team.txt model 2": 0}
    Path("few.tsv").write_text(right + "".join(f"A\tGO:777777{number}\t0.9\n" for number in range(5)))
    cli(f"evaluate few.tsv --obo {files.folder}/go.obo --truth truth.tsv --cafa -o metrics")
    assert summary("metrics")["fmax"] == 1


@pytest.mark.parametrize("weighting", ["swsn", "per-term"])
def test_what_we_write_we_read_back(cli, files, weighting):
    odd = ["=A", "+B", "-C", "@D", "#E", "!F", "AUTHOR", "MODEL", "END", "KEYWORDS", "'G", "''=H", '"I', "NA", "```J"]
    for name in ("old.gaf", "new.gaf", "ppi.tsv"):
        text = (files.folder / name).read_text()
        for at, gene in enumerate(odd):
            text = text.replace(f"Y{3 * at:03}W", "'" * (gene.lstrip("'")[0] in '=+-@#!"`') + gene)
        Path(name).write_text(text.replace("ID-'", "ID-"))
    sources = f"--edges ppi.tsv:name=@net --profiles {files.folder}/expression.tsv:name=#2"
    cli(f"run --obo {files.folder}/go.obo --gaf old.gaf {sources} --weighting {weighting} -o out")
    assert set(odd) <= set(gp.load("out/scores.h5").genes)
    for form in ("tsv", "kaggle", "cafa"):
        cli(f"export out/scores.h5 --format {form} -o ours.{form}")
        assert set(odd) <= set(gp.read_predictions(f"ours.{form}").table["gene"])
    cli("evaluate out/scores.h5 ours.tsv --train out/train.h5 --truth new.gaf -o metrics")
    rows = table("metrics/summary.tsv").dropna(subset="rank")
    assert len(rows) > 30 and set(rows["rank"]) == {1}
    cli("combine out/networks.h5 out/bias.h5 --weights out/composite.weights.tsv -o again.h5")
    np.testing.assert_allclose(gp.load("again.h5").weights, gp.load("out/composite.h5").weights, rtol=1e-14)


def test_the_library_leaves_its_inputs_as_they_are(files, tmp_path):
    (tmp_path / "edges.tsv").write_text((files.folder / "ppi.tsv").read_text() + "Y001W\tY001W\t1\n")
    (tmp_path / "labels.gz").write_bytes(
        gzip.compress((files.folder / "old.gaf").read_bytes() + gaf_row("Y001W", "GO:7777777").encode())
    )
    labels, edges = gp.read_labels(tmp_path / "labels.gz"), gp.read_edges(tmp_path / "edges.tsv")
    for name in ("first", "second"):
        train = gp.annotate(labels, gp.read_ontology(files.folder / "go.obo"))
        gp.save(train, tmp_path / f"{name}-train")
        gp.save(gp.build_networks(edges, train), tmp_path / name)
    assert gp.load(tmp_path / "second").sources[0].dropped == {"a self-loop": 1}
    assert all(contents(tmp_path / f"first{part}") == contents(tmp_path / f"second{part}") for part in ("", "-train"))


SETTINGS = [getattr(gp, name) for name in gp.__all__ if name.endswith(("Settings", "Choice", "Evidence"))]


@pytest.mark.parametrize("kind", SETTINGS)
def test_every_field_of_every_settings_class_is_checked(kind):
    for field in fields(kind):
        for wrong in (object(), [float("nan")], *[-(10**9)] * (field.name not in ("growth", "growths", "min_score"))):
            with pytest.raises(gp.UserError, match=field.name):
                kind(**{field.name: wrong})


def test_settings_take_what_is_plainly_meant_and_refuse_the_rest():
    assert gp.TermChoice("MF") == gp.TermChoice(["MF"]) == gp.TermChoice(("MF",))
    assert gp.NetworkSettings(np.int64(5)).top_k == 5
    for wrong in ({"correlation": "kendall"}, {"top_k": 2.5}, {"top_k": "5"}, {"top_k": 0}):
        with pytest.raises(gp.UserError):
            gp.NetworkSettings(**wrong)
