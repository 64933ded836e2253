"""Genomes with no annotations."""

import re
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from conftest import invoke
from goatools.anno.gaf_reader import GafReader
from scipy.sparse import csr_array
from scipy.stats import hmean
from sklearn.linear_model import Ridge as TheirRidge
from worlds import World, contents, summary, table

import gopredict as gp
from gopredict.model.arrays import compact, entry_rows, pattern
from gopredict.ranker.genome import descriptors
from gopredict.ranker.genome.donors import Donors
from gopredict.ranker.genome.tally import consistent, tally


@pytest.fixture(scope="module")
def out(files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("genome")
    invoke(f"run {files.genome} --truth {files.truth} -o {folder}")
    return folder


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A world that is large enough to learn from, with a third of its proteins unlike any other."""
    folder, world = tmp_path_factory.mktemp("large"), World(3, genes=900, terms=60, modules=30)
    world.write(folder)
    world.write_proteins(folder)
    draw, lines = np.random.default_rng(0), (folder / "proteins.fasta").read_text().splitlines()
    lines[1::6] = ["".join(draw.choice(list("ACDEFGHIKLMNPQRSTVWY"), 70)) for _ in lines[1::6]]
    (folder / "proteins.fasta").write_text("\n".join(lines) + "\n")
    invoke(
        f"reference --obo {folder}/go.obo --gaf {folder}/mouse.gaf --sequences {folder}/mouse.fasta -o {folder}/r.h5"
    )
    invoke(f"search {folder}/proteins.fasta --reference {folder}/r.h5 --no-paralogues -o {folder}/hits.h5")
    world.inputs = f"--sequences {folder}/proteins.fasta --reference {folder}/r.h5 --hits {folder}/hits.h5"
    world.folder, world.orphans = folder, [f"ID-{gene}" for gene in world.genes[::3]]
    return world


def pairs_of(scores):
    matrix = scores.scores.matrix
    return {(scores.genes[g], scores.terms[t]): s for g, t, s in zip(entry_rows(matrix), matrix.indices, matrix.data)}


def test_scores_are_sparse_consistent_and_for_all_three_aspects(cli, out, world):
    scores = gp.load(out / "scores.h5")
    pairs = pairs_of(scores)
    assert scores.genes == [f"ID-{gene}" for gene in world.genes] and len(pairs) < 150 * len(scores.terms)
    assert all(
        0 < score <= pairs[gene, above] < 1 for (gene, term), score in pairs.items() for above in world.ancestors(term)
    )
    assert {world.aspect[term] for _, term in pairs} == set("PFC")
    assert re.search(r"genes: +150\n", cli(f"info {out}/scores.h5").stdout)
    written = table(StringIO(cli(f"export {out}/scores.h5 --min-score 0.05").stdout))
    expected = {pair: pytest.approx(score) for pair, score in pairs.items() if score >= 0.05}
    assert dict(zip(zip(written["gene"], written["term"]), written["score"])) == expected


def test_the_default_is_the_most_specific_terms_at_the_cutoff_with_true_reasons(out, world):
    scores, rows = gp.load(out / "scores.h5"), table(out / "predictions.tsv")
    mouse = world.labels([(gene.upper(), *rest) for gene, *rest in world.mouse])
    cutoffs = {cutoff.aspect[-1]: cutoff.score for cutoff in scores.cutoffs}
    above = {pair for pair, score in pairs_of(scores).items() if score >= np.float32(cutoffs[world.aspect[pair[1]]])}
    every = table(StringIO("".join(gp.export(scores, gp.ExportSettings(min_score=0))))).query("homologue != ''")
    above &= set(zip(every["gene"], every["term"]))
    inner = {(gene, other) for gene, term in above for other in world.ancestors(term) - {term}}
    assert set(zip(rows["gene"], rows["term"])) == above - inner != set()
    for row in rows.itertuples():
        name, identity = re.fullmatch(
            r"its homologue (\w+) \(Mus musculus\), (\d+)% identical, has this term", row.reasons
        ).groups()
        assert row.term in mouse[name.upper()] and row.homologue == f"Q9{name[1:4]}1" and int(identity) == row.identity


def test_the_baselines_are_those_of_a_run_with_annotations(cli, files, world):
    cli(f"run {files.genome} --method homology -o new")
    cli(f"run {files.labels} {files.genome} --method homology --min-size 0 --max-size 999 -o old")
    old, mouse = gp.load("old/scores.h5").collected(), world.labels([(g.upper(), *rest) for g, *rest in world.mouse])
    for (gene, term), score in pairs_of(gp.load("new/scores.h5")).items():
        assert score == pytest.approx(old.scores[old.terms.index(term), old.genes.index(gene[3:])], abs=1e-5)
    cli(f"run {files.genome} --method naive --aspect MF -o naive")
    annotated = sum("F" in map(world.aspect.get, own) for own in mouse.values())
    for (_, term), score in pairs_of(gp.load("naive/scores.h5")).items():
        assert score == pytest.approx(sum(term in own for own in mouse.values()) / annotated)


def test_evaluate_gives_the_figures_of_the_exported_table(cli, out, files):
    cli(f"export {out}/scores.h5 --min-score 0 -o all.tsv")
    Path("all.tsv").write_text(Path("all.tsv").read_text().replace("\nID-", "\n"))
    cli(f"evaluate all.tsv --obo {files.folder}/go.obo --truth {files.truth} -o table")
    cli(f"evaluate {out}/scores.h5 --truth {files.truth} -o stored")
    for aspect in ("BP", "MF", "CC"):
        assert summary("stored", aspect) == summary(out / "metrics", aspect)
        assert summary("stored", aspect)["fmax"] == pytest.approx(summary("table", aspect)["fmax"])


def test_exports_are_read_by_their_consumers(cli, out, world):
    rows = table(out / "predictions.tsv")
    called = set(zip(rows["gene"], rows["term"]))
    whole = {(gene, other) for gene, term in called for other in world.ancestors(term)}
    for name in ("topgo", "term2gene", "gmt", "cafa"):
        cli(f"export {out}/scores.h5 --format {name} -o {name}")
    cli(f"export {out}/scores.h5 --format gaf --taxon 7227 -o new.gaf")
    reader = GafReader("new.gaf", prt=None)
    assert reader.chk_associations("faults.txt") and {(row.DB_ID, row.GO_ID) for row in reader.associations} == called
    assert all(f"ID-{row.DB_Symbol}" == row.DB_ID for row in reader.associations)
    assert {(row.Evidence_Code, *row.Taxon) for row in reader.associations} == {("IEA", 7227)}
    assert {cited for row in reader.associations for cited in row.With_From} == {
        f"UniProtKB:{id}" for id in rows["homologue"]
    }
    assert "taxon:9606" in cli(f"export {out}/scores.h5 --format gaf").stdout
    lines = [line.split("\t") for line in Path("topgo").read_text().splitlines()]
    assert {(gene, term) for gene, terms in lines for term in terms.split(", ")} == called
    assert set(zip(table("term2gene")["gene"], table("term2gene")["term"])) == whole
    assert {(gene, term) for term, genes in gp.read_gene_sets("gmt").items() for gene in genes} == whole
    assert len(gp.read_predictions("cafa").table) > len(whole)


def test_a_submission_has_the_target_ids(cli, files, world):
    Path("targets.tsv").write_text("".join(f"T96060{at:07}\tID-{gene}\n" for at, gene in enumerate(world.genes)))
    cli(f"run {files.genome} --ids targets.tsv --aspect CC -o out")
    assert all(
        name.startswith("T96060")
        for name in re.findall(r"^(\S+)\tGO", cli("export out/scores.h5 --format cafa").stdout, re.M)
    )


def test_ranked_scores_become_annotations_only_with_a_cutoff(cli, files):
    assert "--min-score or --top" in cli(f"export {files.scores} --format gmt", fails=True).stderr
    assert "--taxon" in cli(f"export {files.scores} --format gaf --top 2", fails=True).stderr
    rows = [
        line.split("\t") for line in cli(f"export {files.scores} --format gaf --top 2 --taxon 9606").stdout.splitlines()
    ]
    best = table(files.out / "predictions.tsv").groupby("term").head(2)
    assert {(row[1], row[4]) for row in rows if len(row) == 17} == set(zip(best["gene"], best["term"]))


def precision_on(world, scores, genes):
    """Of each gene's five likeliest specific terms."""
    labels, sizes = world.labels(world.old + world.later), world.read[0].term_sizes
    specific = sizes[world.read[0].ontology.locate(scores.terms)] < 100
    columns = scores.scores[:][specific][:, [scores.genes.index(gene) for gene in genes]]
    best = np.array(scores.terms)[specific][np.argsort(-columns, axis=0)[:5]]
    return np.mean([term in labels[gene[3:]] for gene, terms in zip(genes, best.T) for term in terms])


def test_networks_reach_proteins_with_no_homologue_and_noise_changes_little(cli, large):
    ends = np.random.default_rng(0).choice(large.genes, (6000, 2))
    Path("noise.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in ends))
    for name, more in (("plain", ""), ("linked", f"--edges {large.folder}/ppi.tsv"), ("noise", "--edges noise.tsv")):
        cli(f"run {large.inputs} {more} -o {name}")
    plain, linked, noise = (gp.load(f"{name}/scores.h5") for name in ("plain", "linked", "noise"))
    assert precision_on(large, linked, large.orphans) > 2 * precision_on(large, plain, large.orphans)
    assert not set(table("plain/predictions.tsv")["gene"]) & set(large.orphans)
    before, after = pairs_of(plain), pairs_of(noise)
    assert np.mean([abs(after.get(pair, 0) - score) for pair, score in before.items()]) < 0.015
    rows, edges = table("linked/predictions.tsv").query("gene in @large.orphans"), {edge[:2] for edge in large.edges}
    named = rows.assign(other=rows["reasons"].str.extract(r"linked to ID-(\w+)")[0]).dropna(subset="other")
    assert len(named) > 100 and all({(r.gene[3:], r.other), (r.other, r.gene[3:])} & edges for r in named.itertuples())
    pairs = pairs_of(linked)
    assert all(score <= pairs[gene, above] for (gene, term), score in pairs.items() for above in large.ancestors(term))


def test_another_programs_terms_count_as_far_as_they_agree_with_the_homologues(cli, large):
    rows = [(gene, term) for gene, terms in large.direct().items() for term in terms]
    for name, genes in (("good", [gene for gene, _ in rows]), ("bad", [gene for gene, _ in rows[::-1]])):
        Path(f"{name}.tsv").write_text("".join(f"ID-{gene}\t{term}\n" for gene, (_, term) in zip(genes, rows)))
        cli(f"run {large.inputs} --predictions {name}.tsv -o {name}")
    good, bad = (
        own[own["gene"].isin(large.orphans)] for own in map(table, ["good/predictions.tsv", "bad/predictions.tsv"])
    )
    assert good["reasons"].str.contains("good predicts it").sum() > 2 * len(bad) + 100


def test_a_reference_with_shuffled_labels_teaches_nothing(large):
    """So no stand-in has seen its own terms."""
    reference = gp.load(large.folder / "r.h5")
    order = np.random.default_rng(0).permutation(len(reference.genes))
    shuffled = gp.fit_genome_ranker(replace(reference, sequences=[reference.sequences[at] for at in order]))
    naive = gp.run_genome(
        gp.Proteome(gp.read_sequences(large.folder / "mouse.fasta"), reference), method="naive"
    ).scores
    results = gp.evaluate(naive, gp.read_labels(large.folder / "mouse.gaf"), settings=gp.EvaluationSettings("fmax"))
    # Each cut-off rests on some 35 proteins, so only the mean over aspects is steady.
    real, blind = (
        np.mean([hmean([one.precision, one.recall]) for one in own.ranker.cutoffs]) for own in (reference, shuffled)
    )
    floor = np.mean([results.value("fmax", aspect) for aspect in ("BP", "MF", "CC")])
    assert blind - floor < (real - floor) / 2


def test_embeddings_reach_proteins_with_no_homologue_and_models_never_mix(cli, large):
    draw, folder = np.random.default_rng(0), large.folder
    centres = draw.normal(size=(30, 12))
    for name, names in (("own", [f"ID-{g}" for g in large.genes]), ("mouse", [f"Q9{g[1:4]}1" for g in large.genes])):
        vectors = centres[large.module] + 0.3 * draw.normal(size=(len(names), 12))
        Path(f"{name}.tsv").write_text("".join("\t".join([n, *map(str, v)]) + "\n" for n, v in zip(names, vectors)))
    others = f"--obo {folder}/go.obo --gaf {folder}/mouse.gaf --sequences {folder}/mouse.fasta"
    cli(f"reference {others} --embeddings mouse.tsv:model=m -o r.h5")
    inputs = large.inputs.replace(f"{folder}/r.h5", "r.h5")
    assert "cannot mix" in cli(f"run {inputs} --embeddings own.tsv:model=other -o x", fails=True).stderr
    for name, more in (("plain", ""), ("embedded", "--embeddings own.tsv:model=m")):
        cli(f"run {inputs} {more} -o {name}")
    plain, embedded = (
        precision_on(large, gp.load(f"{name}/scores.h5"), large.orphans) for name in ("plain", "embedded")
    )
    assert embedded > 2 * plain and "a language model puts it near" in Path("embedded/predictions.tsv").read_text()
    assert "only as a network" in cli(f"run {large.inputs} --embeddings own.tsv -o linked").stderr


def test_threads_and_a_stored_ranker_change_nothing(cli, files, out):
    cli(f"reference --obo {files.folder}/go.obo {files.others} --no-ranker -o bare.h5")
    cli(f"run --sequences {files.folder}/proteins.fasta --reference bare.h5 --engine hmmer --threads 1 -o own")
    assert contents("own/scores.h5") == contents(out / "scores.h5")


def test_blocks_of_proteins_change_nothing_and_too_many_pairs_are_refused(cli, files, out, monkeypatch):
    monkeypatch.setattr("gopredict.ranker.genome.transfer._PROTEINS_AT_ONCE", 37)
    command = f"run {files.genome} -o own"
    cli(command)
    ours, whole = (gp.load(f"{folder}/scores.h5").scores.matrix for folder in ("own", out))
    assert abs(ours - whole).max() < 1e-5
    monkeypatch.setattr("gopredict.ranker.genome.transfer._PEAK", 1e9)
    assert "one aspect at a time (--aspect)" in cli(command, fails=True).stderr


def test_a_protein_of_the_reference_keeps_its_terms(cli, files, world):
    cli(f"run --sequences {files.folder}/mouse.fasta --reference {files.reference} --engine hmmer -o out")
    mouse, pairs = world.labels([(g.upper(), *rest) for g, *rest in world.mouse]), pairs_of(gp.load("out/scores.h5"))
    assert {pair for pair, score in pairs.items() if score > 0.998} == {
        (f"Q9{g[1:4]}1", t) for g in mouse for t in mouse[g]
    }


def test_proteins_with_no_homologue_at_all_and_wrong_options(cli, files):
    Path("odd.fasta").write_text(">one\n" + "MW" * 30 + "\n>two\nMK\n")
    log = cli(f"run --sequences odd.fasta --reference {files.reference} --report -o out").stderr
    assert "0 of the 2 proteins have a homologue" in log and not len(table("out/predictions.tsv"))
    Path("more.fasta").write_text((files.folder / "proteins.fasta").read_text() + Path("odd.fasta").read_text())
    more = f"run --sequences more.fasta --reference {files.reference} --hits {files.hits} -o x"
    assert "2 proteins were not searched" in cli(more, fails=True).stderr
    assert "new genome, --reference" in cli("run --sequences odd.fasta -o x", fails=True).stderr
    assert "GO:" in cli("export out/scores.h5 --min-score 0.1").stdout
    assert not cli("export out/scores.h5 --min-score 0.1 --format topgo").stdout
    answer = cli("query out/scores.h5 --gene one")
    assert "no real evidence" in answer.stderr and "GO:" not in answer.stdout
    assert "--min-size is for a run with --gaf" in cli(f"run {files.genome} --min-size 5 -o x", fails=True).stderr


@pytest.mark.parametrize("seed", range(3))
def test_the_kernels_are_their_formulas(seed, world):
    draw, ontology = np.random.default_rng(seed), world.read[0].ontology
    voters, labels, pairs = (
        compact(csr_array(draw.random(shape) * (draw.random(shape) < 0.3)))
        for shape in ((9, 20), (20, len(ontology)), (9, len(ontology)))
    )
    pairs, weights = ontology.propagate(pattern(pairs)), draw.random((voters.nnz, 3)).astype(np.float32)
    scores = draw.random(pairs.nnz).astype(np.float32)
    found, dense = (
        zip(*tally(pairs, voters, weights, labels), consistent(pairs, scores, ontology.ancestors)),
        labels.toarray(),
    )
    by_pair = {(g, ontology.ids[t]): s for g, t, s in zip(entry_rows(pairs), pairs.indices, scores)}
    for gene, term, (sums, largest, support, best, bounded) in zip(entry_rows(pairs), pairs.indices, found):
        votes = np.flatnonzero((entry_rows(voters) == gene) & (dense[voters.indices, term] > 0))
        np.testing.assert_allclose(
            [sums, largest], [weights[votes].sum(0), weights[votes].max(0, initial=0)], rtol=1e-5
        )
        assert support == pytest.approx(weights[votes, 0] @ dense[voters.indices[votes], term], rel=1e-5)
        assert best == (votes[weights[votes, 0].argmax()] if len(votes) else -1)
        id = ontology.ids[term]
        lowest = min(by_pair[gene, above] for above in world.ancestors(id))
        highest = max(s for (g, below), s in by_pair.items() if g == gene and id in world.ancestors(below))
        assert bounded == pytest.approx((lowest + highest) / 2)


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_a_ridge_without_some_donors_is_scikit_learns(files, share):
    reference = gp.load(files.reference)
    donors, vectors = Donors(reference, reference.annotations.ontology), descriptors.composition(reference.sequences)
    aspect, layer = donors.aspects[0], descriptors.random_layer(vectors, 16, 0)
    visible = np.random.default_rng(0).random(len(vectors)) < share
    ridge, rows = descriptors.Ridge(vectors, layer, aspect, np.ones(len(vectors), bool)), visible & aspect.speaks
    theirs = TheirRidge(descriptors.penalty(16, rows.sum()))
    theirs.fit(
        descriptors.expanded(vectors[rows], layer)[:, 1:].astype(float), aspect.held[rows][:, ridge.terms].toarray()
    )
    assert len(ridge.terms) > 2
    np.testing.assert_allclose(
        ridge.fitted(visible, donors.ontology.ids).weights, [theirs.intercept_, *theirs.coef_.T], atol=1e-3
    )


def test_a_proteins_composition_does_not_depend_on_its_neighbours_in_the_file():
    sequences = ["M", "L" * 25 + "DE" * 40, "KR" * 8, "AXUG" * 300]
    together = descriptors.composition(sequences)
    np.testing.assert_allclose(together, [descriptors.composition([one])[0] for one in sequences], atol=1e-4)
    assert together[1, 9] == pytest.approx(np.sqrt(25 / 105)) and together[1, 60] == pytest.approx(3.8)
