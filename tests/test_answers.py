"""Candidates, a gene's functions, and what is said of a gene list."""

from io import StringIO
from pathlib import Path

import networkx
import numpy as np
import pytest
from conftest import invoke
from scipy.stats import fisher_exact
from sklearn.metrics import average_precision_score
from worlds import summary, table

import gopredict as gp
from gopredict.model.scores import best_of_rows
from gopredict.results.cohesion import cohesion


def printed(result):
    return table(StringIO(result.stdout))


@pytest.fixture(scope="module")
def doubtful(files, tmp_path_factory):
    """A default run in which the best candidate of a term is a dubious ORF, and the second a pseudogene."""
    folder = tmp_path_factory.mktemp("doubtful")
    first = table(files.out / "predictions.tsv").query("network_only == 'no'").groupby("term").head(2)[:2]
    text = (files.folder / "old.gaf").read_text().splitlines(keepends=True)
    for gene, change in zip(first["gene"], (("a name", "Dubious open reading frame"), ("protein", "pseudogene"))):
        text = [line.replace(*change) if f"\t{gene}\t" in line else line for line in text]
    (folder / "old.gaf").write_text("".join(text))
    invoke(f"run --obo {files.folder}/go.obo --gaf {folder}/old.gaf {files.sources} -o {folder}")
    invoke(f"solve {folder}/composite.h5 {folder}/bias.h5 --top 150 -o {folder}/top.h5")
    return folder, first["term"].iloc[0], set(first["gene"])


def test_dubious_orfs_and_pseudogenes_are_left_out_unless_asked_for(cli, doubtful):
    folder, term, genes = doubtful
    assert not genes & set(table(folder / "predictions.tsv")["gene"])
    query = f"query {folder}/networks.h5 --train {folder}/train.h5 --top 150"
    for command in (
        f"export {folder}/scores.h5 --new-only --term {term}",
        f"export {folder}/top.h5 --top 150 --term {term}",
        f"{query} --term {term}",
        f"{query} --term {term} --method swsn-albias",
        f"{query} --gene Y149W,Y146W",
    ):
        usual, whole = printed(cli(command)), printed(cli(f"{command} --dubious"))
        assert genes <= set(whole["gene"]) and usual["gene"].tolist() == [g for g in whole["gene"] if g not in genes]
        assert usual["rank"].iloc[0] == 1 and "a name" in usual["description"].tolist()
    assert genes <= set(printed(cli(f"export {folder}/scores.h5 --min-score 0 --term {term}"))["gene"])


def test_only_uncharacterised_genes_or_those_of_a_list(cli, files, world):
    labels = world.labels()
    Path("some.txt").write_text("\n".join(gene.lower() for gene in world.genes[::7]))
    whole = printed(cli(f"export {files.scores} --new-only"))
    fresh = whole[
        [world.aspect[t] not in map(world.aspect.get, labels[g]) for g, t in zip(whole["gene"], whole["term"])]
    ]
    for option, expected in (
        ("--uncharacterised", fresh),
        ("--among some.txt", whole[whole["gene"].isin(world.genes[::7])]),
    ):
        found = printed(cli(f"export {files.scores} --new-only --top 4 {option}"))
        assert (
            found[["term", "gene"]].values.tolist()
            == expected.groupby("term").head(4)[["term", "gene"]].values.tolist()
        )
    hits = printed(cli(f"query {files.networks} --train {files.train} --gene Y001W,Y002W --uncharacterised --top 5"))
    assert len(hits) == 5 and all("P" not in map(world.aspect.get, labels[gene]) for gene in hits["gene"])
    assert "--train" in cli(f"query {files.networks} --gene Y001W --uncharacterised", fails=True).stderr


def test_a_genes_functions_are_the_most_telling_and_none_is_above_another(cli, files, world):
    scores, labels = gp.load(files.scores).collected(), world.labels()
    result = cli(f"query {files.scores} --gene Y010W --gene Y145W --top 5")
    for gene, rows in printed(result).groupby("gene"):
        bits = {}
        for term, row in zip(scores.terms, scores.scores):
            studied = {g: world.aspect[term] in map(world.aspect.get, labels[g]) for g in world.genes}
            alike = [s * (term not in labels[g]) for g, s in zip(scores.genes, row) if studied[g] == studied[gene]]
            usual = max(np.mean(alike), sum(term in own for own in labels.values()) / sum(studied.values()))
            score = row[scores.genes.index(gene)]
            bits[term] = score * max(np.log2(score / usual), 1e-6) if term not in labels[gene] and score else 0
        chosen = []
        for term in sorted(bits, key=bits.get, reverse=True):
            if not any(term in world.ancestors(other) or other in world.ancestors(term) for other in chosen):
                chosen.append(term)
        assert rows["term"].tolist() == chosen[:5]
        assert rows["bits"].tolist() == pytest.approx([bits[term] for term in chosen[:5]], abs=1e-4)
    assert "Y010W is known in CC for: function 3000021" in result.stderr and "Y145W is known" not in result.stderr


def test_a_gene_with_no_evidence_is_said_to_have_none(cli, files):
    Path("lone.tsv").write_text((files.folder / "ppi.tsv").read_text() + "LONE\tLONER\t1\n")
    cli(f"run {files.labels} --edges lone.tsv -o out")
    result = cli("query out/scores.h5 --gene LONE --top 3")
    assert "LONE: there is no real evidence" in result.stderr and set(printed(result)["evidence"]) == {"none"}


def test_mistyped_terms_and_genes_get_suggestions(cli, samples):
    query = f"query {samples.out}/networks.h5 --train {samples.out}/train.h5"
    for typed, meant in (
        ("protien kinase activity", "'protein kinase activity'"),
        ("kinase", "'kinase binding'"),
        ("4672", "GO:0004672"),
    ):
        assert meant in cli(f"{query} --term '{typed}'", fails=True).stderr
    assert "did you mean TP53" in cli(f"{query} --gene TP53X", fails=True).stderr


def test_enrichment_is_fishers_test_with_benjamini_and_hochbergs_correction(world):
    train, labels = world.read[0], world.labels()
    genes = [gene for gene, module in zip(world.genes, world.module) if module == 3]
    found, p = gp.enriched_terms(train, [*genes, "unknown"]), {}
    for term in (term for term in world.parents if sum(term in own for own in labels.values()) > 1):
        studied = [g for g in labels if world.aspect[term] in map(world.aspect.get, labels[g])]
        cells = [[sum((g in genes, term in labels[g]) == (a, b) for g in studied) for b in (1, 0)] for a in (1, 0)]
        p[term] = fisher_exact(cells, "greater").pvalue
    ranked = sorted(p.values())
    fdr = {t: min(1, *(q * len(p) / rank for rank, q in enumerate(ranked, 1) if q >= p[t])) for t in p}
    assert found["p_value"] == pytest.approx([p[term] for term in found["term"]]) and len(found["term"]) > 20
    assert found["fdr"] == pytest.approx([fdr[term] for term in found["term"]])


def test_cohesion_finds_modules_and_is_not_fooled_by_chance_or_by_hubs(samples, world):
    assert cohesion(world.read[1], np.flatnonzero(world.module == 3), 0).p_value == 0.001
    networks, draw = gp.load(samples.out / "networks.h5"), np.random.default_rng(0)
    hubs = np.argsort(-networks.neighbour_counts.sum(axis=0))[:150]
    values = [cohesion(networks, draw.choice(hubs, 25, replace=False), seed).p_value for seed in range(16)]
    assert sum(value < 0.05 for value in values) <= 3 and 0.3 < np.mean(values) < 0.7


def test_the_exported_network_has_every_edge_among_the_list_and_its_hits(cli, files, world):
    hits = printed(cli(f"query {files.networks} --gene Y001W,Y002W --top 9 --export-network net.graphml"))
    graph, networks = networkx.read_graphml("net.graphml", force_multigraph=True), gp.load(files.networks)
    names = dict(graph.nodes("name"))
    assert list(names.values()) == ["Y001W", "Y002W", *hits["gene"]]
    assert [score for _, score in graph.nodes("score") if score] == pytest.approx(hits["score"].tolist())
    found = {(*sorted([names[a], names[b]]), own["interaction"]): own["weight"] for a, b, own in graph.edges(data=True)}
    pairs = [
        (a, b, world.genes.index(a), world.genes.index(b)) for a in names.values() for b in names.values() if a < b
    ]
    layers = {name: networks.layer(at).toarray() for at, name in enumerate(networks.names)}
    assert found == pytest.approx({(a, b, n): m[i, j] for a, b, i, j in pairs for n, m in layers.items() if m[i, j]})
    assert "one gene list" in cli(f"query {files.networks} --term GO:1000001 --report x.html", fails=True).stderr


def test_the_baselines_are_those_of_shuffled_genes_and_of_the_naive_method(cli, files):
    baselines, draw = (
        table(files.out / "metrics/baselines.tsv").set_index(["aspect", "metric"])["value"],
        np.random.default_rng(0),
    )
    cli(f"run {files.labels} {files.sources} --method naive --aspect MF --truth {files.truth} -o naive")
    for metric in ("fmax", "smin"):
        assert baselines["MF", metric] == pytest.approx(summary("naive/metrics")[metric])
    terms = table(files.out / "metrics/per_term.tsv").query("aspect == 'MF'")
    shuffled = [
        average_precision_score(np.arange(ranked) < true, draw.random(ranked))
        for true, ranked in zip(terms["true_genes"], terms["ranked_genes"])
        for _ in range(30)
    ]
    assert baselines["MF", "average_precision"] == pytest.approx(np.mean(shuffled), rel=0.07)


@pytest.mark.parametrize("count", [1, 3, 50])
def test_the_best_of_each_row_are_those_of_a_full_sort(count):
    block = np.random.default_rng(count).integers(300, size=(20, 1001)).astype(np.float32)
    block[0, 2:], block[1, -1] = -np.inf, 999
    for row, columns, _, ties_cut in zip(block, *best_of_rows(block, count)):
        expected = [at for at in np.argsort(-row, kind="stable")[:count] if row[at] > -np.inf]
        assert columns[columns >= 0].tolist() == expected
        assert ties_cut == (row >= row[expected[-1]]).sum() - len(expected)
