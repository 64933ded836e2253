"""References, searches and what follows from them."""

import gzip
import os
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import require
from processes import finish, start, wait_until
from worlds import contents, gaf_row

import gopredict as gp


@pytest.fixture(scope="module")
def reference(files):
    return files.reference


@pytest.fixture
def vote(cli, files):
    """Runs the homologues' vote with a reference, and gives the scores."""

    def vote(reference, more="", labels=files.labels, sequences=files.folder / "proteins.fasta"):
        proteins = f"--sequences {sequences} --reference {reference} --engine hmmer"
        cli(f"run {labels} {proteins} --method homology {more} -o out")
        return gp.load("out/scores.h5").collected()

    return vote


def rows_of(reference):
    own = reference.annotations
    columns = own.gene, own.term, own.evidence, own.date
    return {(own.genes[g], own.ontology.ids[t], own.evidence_codes[e], d) for g, t, e, d in zip(*columns)}


def test_a_reference_keeps_the_experimental_rows_with_their_codes_dates_and_taxa(reference, world):
    first = {}
    for gene, term, code, qualifier, date in sorted(world.mouse, key=lambda row: row[4]):
        if code != "IEA" and not qualifier:
            first.setdefault((f"10090:{gene}", term, code), date)
    found = gp.load(reference)
    assert rows_of(found) == {(*key, date) for key, date in first.items()}
    assert found.sequences == [world.proteins[gene[6:].upper()][1] for gene in found.genes]


def test_names_match_only_within_a_species_and_a_strain_is_its_species(cli, files):
    rows = [gaf_row("ACT1", "GO:1000001", taxon=4932), gaf_row("ACT1", "GO:1000002", id="X", taxon=3702)]
    rows += [gaf_row("NEW1", "GO:1000003", synonyms="OLD1", taxon=4932)]
    Path("both.gaf").write_text("\n".join(rows) + "\n")
    headers = {
        "p1 OX=3702 GN=ACT1": "W",
        "p2 OX=559292 GN=ACT1": "Y",
        "p3 OX=559292 GN=OLD1": "F",
        "p4 OX=7227 GN=NEW1": "H",
    }
    Path("all.fasta").write_text("".join(f">{header}\n{letter * 40}\n" for header, letter in headers.items()))
    cli(f"reference --obo {files.folder}/go.obo --gaf both.gaf --sequences all.fasta -o both.h5")
    found = gp.load("both.h5")
    assert dict(zip(found.genes, found.proteins)) == {"3702:ACT1": "p1", "4932:ACT1": "p2", "4932:NEW1": "p3"}
    Path("plain.tsv").write_text("protein\tterm\np1\tGO:1000001\np4\tGO:1000002\n")
    cli(f"reference --obo {files.folder}/go.obo --gaf plain.tsv --sequences all.fasta -o plain.h5")
    assert gp.load("plain.h5").genes == ["3702:p1", "7227:p4"]
    wrong = f"reference {files.labels} --sequences {files.folder}/mouse.fasta -o wrong.h5"
    assert "no annotated gene has a sequence" in cli(wrong, fails=True).stderr
    wrong = f"run {files.labels} --sequences {files.folder}/mouse.fasta -o wrong"
    assert "proteins of Mus musculus, and the annotations are of Homo sapiens" in cli(wrong, fails=True).stderr


def test_it_serves_another_release_of_the_ontology(cli, files, world, reference):
    found = gp.load(reference)
    leaves = sorted({term for _, term, *_ in rows_of(found)} - set().union(*world.parents.values()))
    gone, renamed = leaves[:2]
    stanzas = [one for one in (files.folder / "go.obo").read_text().split("[Term]") if f"id: {gone}" not in one]
    Path("other.obo").write_text("[Term]".join(stanzas).replace(f"id: {renamed}", f"id: GO:7\nalt_id: {renamed}"))
    ontology = gp.read_ontology("other.obo")
    expected = world.labels([(gene.upper(), *rest) for gene, *rest in world.mouse])
    for gene, row in zip(found.genes, found.labels(ontology).toarray()):
        terms = {ontology.ids[term] for term in np.flatnonzero(row)}
        assert terms == {term.replace(renamed, "GO:7") for term in expected[gene[6:].upper()] - {gone}}


def test_the_vote_is_the_share_of_the_bit_scores_in_diamonds_own_table(cli, files, world, reference):
    require("diamond")
    own, other = files.folder / "proteins.fasta", files.folder / "mouse.fasta"
    subprocess.run(f"diamond blastp --sensitive --quiet -q {own} -d {other} -o hits.m8".split(), check=True)
    mouse, bits = world.labels([(gene.upper(), *rest) for gene, *rest in world.mouse]), {}
    for row in map(str.split, Path("hits.m8").read_text().splitlines()):
        bits.setdefault(row[0][3:], {})[row[1].split("|")[2][:5]] = float(row[11])
    for name, how in (("table", "--hits hits.m8"), ("search", f"--sequences {own}")):
        cli(f"run {files.labels} {how} --reference {reference} --method homology -o {name}")
        scores = gp.load(f"{name}/scores.h5").collected()
        for term, row in list(zip(scores.terms, scores.scores))[::5]:
            for gene, score in zip(scores.genes, row):
                say = {
                    g: b
                    for g, b in bits.get(gene.removeprefix("ID-"), {}).items()
                    if world.aspect[term] in map(world.aspect.get, mouse[g])
                }
                assert score == pytest.approx(
                    sum(b for g, b in say.items() if term in mouse[g]) / (sum(say.values()) or 1), abs=1e-5
                )
    assert scores.scores.max() > 0.9 and "engine=DIAMOND 2" in cli("info search/scores.h5").stdout


def test_naive_is_the_terms_frequency(cli, files, world):
    cli(f"run {files.labels} {files.sources} --method naive --aspect MF -o out")
    scores, labels = gp.load("out/scores.h5").collected(), world.labels().values()
    annotated = sum(any(world.aspect[term] == "F" for term in own) for own in labels)
    for term, row in zip(scores.terms, scores.scores):
        assert row == pytest.approx(sum(term in own for own in labels) / annotated)


def test_without_diamond_hmmer_finds_the_same_families(cli, files, world, monkeypatch):
    require("diamond")
    command, pairs = f"build-networks --train {files.train} --sequences {files.folder}/proteins.fasta", []
    for name in ("DIAMOND", "pyhmmer"):
        log = cli(f"{command} -o {name}.h5").stderr
        pairs.append(set(zip(*gp.load(f"{name}.h5").layer(0).nonzero())))
        assert re.search(f"engine: +{name}", cli(f"info {name}.h5").stdout)
        monkeypatch.setenv("PATH", "")
    assert "install DIAMOND" in log and "no `diamond`" in cli(f"{command} --engine diamond -o x.h5", fails=True).stderr
    family = [(module, number % 2) for number, module in enumerate(world.module)]
    true = {(a, b) for a in range(150) for b in range(150) if a != b and family[a] == family[b]}
    assert all(len(found & true) > 0.9 * len(found | true) for found in pairs)


def test_hmmer_takes_long_proteins_in_parts(cli, monkeypatch):
    draw = np.random.default_rng(0)
    long, other = ("".join(draw.choice(list("ACDEFGHIKLMNPQRSTVWY"), 700)) for _ in range(2))
    Path("long.fasta").write_text(f">a\n{long}\n>b\n{long}\n>c\n{long[:350]}{other[350:]}\n")
    whole = gp.search(gp.read_sequences("long.fasta"), settings=gp.SearchSettings("hmmer")).paralogues
    monkeypatch.setattr("gopredict.evidence.search.hmmer._WINDOW", 200)
    parts = gp.search(gp.read_sequences("long.fasta"), settings=gp.SearchSettings("hmmer")).paralogues
    assert parts.similarity[:2] == pytest.approx([1, 0.5], abs=0.02) and parts.bits == pytest.approx(
        whole.bits, rel=0.1
    )


def test_isoforms_and_other_names_give_the_same_scores(vote, reference, world):
    expected = vote(reference).scores
    entries = [
        f">g{number}.t1 GN={gene.lower()}\n{own}*\n" for number, (gene, (own, _)) in enumerate(world.proteins.items())
    ]
    entries += [
        f">g{number}.t2 GN={gene}\n{own[9:]}\n" for number, (gene, (own, _)) in enumerate(world.proteins.items())
    ]
    Path("isoforms.fasta").write_text("".join(entry for entry in entries if not re.search("GN=y14", entry, re.I)))
    np.testing.assert_allclose(
        vote(reference, sequences="isoforms.fasta").scores[:, :140], expected[:, :140], atol=1e-6
    )


@pytest.mark.parametrize("known_by", ["taxon", "sequences"])
def test_the_organisms_own_rows_in_a_reference_play_no_part(cli, files, vote, reference, known_by):
    later, proteins = files.truth.read_text(), (files.folder / "proteins.fasta").read_text()
    if known_by == "sequences":
        later, proteins = (text.replace("9606", "1234").replace("ID-", "other-") for text in (later, proteins))
    Path("own.gaf").write_text(later)
    Path("own.fasta").write_text(proteins)
    cli(f"reference --obo {files.folder}/go.obo {files.others} --gaf own.gaf --sequences own.fasta -o both.h5")
    expected = vote(reference).scores
    assert (vote("both.h5", f"--truth {files.truth}").scores == expected).all()
    cli(f"reference --obo {files.folder}/go.obo --gaf own.gaf --sequences own.fasta -o own.h5")
    refused = cli(f"run {files.labels} --sequences {files.folder}/proteins.fasta --reference own.h5 -o x", fails=True)
    assert "only the organism's own species" in refused.stderr


def test_a_cut_by_date_cuts_the_reference(cli, files, vote, reference):
    vote(reference)
    cli(f"reference --obo {files.folder}/go.obo {files.others} --date 2011 -o early.h5")
    cli(f"build-networks --train {files.train} --hits out/hits.h5 --reference early.h5 -o early-networks.h5")
    cli(f"split {files.train} --date 2011 -o cut")
    for method in ("homology", "learned"):
        cut, early, whole = (
            gp.run(gp.load(train), gp.load(networks), method, gp.TermChoice(terms="GO:1000004")).scores
            for train, networks in (
                ("cut/train.h5", "out/networks.h5"),
                ("cut/train.h5", "early-networks.h5"),
                (files.train, "out/networks.h5"),
            )
        )
        assert cut.reference_date == early.reference_date <= 20111231 < whole.reference_date
        assert (cut.scores != whole.scores).any()
        np.testing.assert_allclose(cut.scores, early.scores, rtol=1e-4)


def test_a_later_reference_is_refused_in_a_hold_out_in_time(cli, files, vote):
    Path("late.gaf").write_text((files.folder / "mouse.gaf").read_text().replace("20130601", "20150301"))
    cli(f"reference --obo {files.folder}/go.obo --gaf late.gaf --sequences {files.folder}/mouse.fasta -o late.h5")
    vote("late.h5")
    for command in (
        "evaluate out/scores.h5 --train out/train.h5",
        "compare out/networks.h5 out/train.h5 --method homology",
    ):
        assert "rows up to 2015-03-01" in cli(f"{command} --truth {files.truth} -o metrics", fails=True).stderr
        cli(f"{command} --truth {files.truth} --later-reference -o metrics")
    cli("split out/train.h5 -o wiped")
    cli("compare out/networks.h5 wiped/train.h5 --truth wiped/truth.h5 --method homology -o metrics")


def test_a_search_is_kept_and_shards_give_the_same(cli, files, vote, reference, monkeypatch):
    monkeypatch.setattr("gopredict.evidence.search.hmmer.Hmmer.piece", 40)
    vote(reference)
    command = f"search {files.folder}/proteins.fasta --reference {reference} --train {files.train} --engine hmmer"
    for shard in (1, 2, 3):
        cli(f"{command} --shard {shard}/3 -o parts/")
    cli("merge parts -o merged.h5")
    assert contents("merged.h5") == contents("out/hits.h5")
    monkeypatch.setattr("gopredict.evidence.search.hmmer.Hmmer.align", lambda *_: pytest.fail("it searched again"))
    vote(reference, "--aspect MF")
    assert "already finished" in cli(f"{command} -o merged.h5").stderr


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.parametrize("end", ["fails", signal.SIGTERM, signal.SIGKILL])
def test_a_failed_or_killed_search_leaves_no_process_and_no_file(cli, files, tmp_path, end):
    for folder in ("bin", "tmp", "out"):
        (tmp_path / folder).mkdir()
    work = "echo 'Error: no luck' >&2; exit 1" if end == "fails" else "echo $$ >pid.new; mv pid.new pid; exec sleep 600"
    Path("bin/diamond").write_text(f'#!/bin/sh\n[ "$1" = version ] && echo diamond version 2.1.3 && exit\n{work}\n')
    Path("bin/diamond").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "TMPDIR": f"{tmp_path}/tmp"}
    process = start(f"search {files.folder}/proteins.fasta -o out/hits.h5", env=environment)
    if end != "fails":
        wait_until(Path("pid").exists)
        process.send_signal(end)
        wait_until(lambda: not is_running(int(Path("pid").read_text())), 20)
    status, messages = finish(process)
    assert status and not os.listdir("out") and not os.listdir("tmp")
    assert end != "fails" or "DIAMOND failed: Error: no luck" in messages


def test_on_real_proteins_the_best_homologue_is_the_orthologue(cli, samples):
    require("diamond")
    data = samples.data
    cli(
        f"reference --obo {data}/go.obo.gz --gaf {data}/mouse-2014.gaf.gz --sequences {data}/mouse.fasta.gz -o mouse.h5"
    )
    Path("some.fasta").write_text(
        "\n>".join(gzip.decompress((data / "human.fasta.gz").read_bytes()).decode().split("\n>")[:100])
    )
    hits = gp.search(gp.read_sequences("some.fasta"), gp.load("mouse.h5"))
    best, present = hits.homologues.best(1), {name[6:].upper() for name in hits.targets}
    pairs = [(hits.proteins.symbols[a].upper(), hits.targets[b][6:].upper()) for a, b in zip(best.query, best.target)]
    same = [own == other for own, other in pairs if own in present]
    assert len(same) > 60 and np.mean(same) > 0.95 and 0.8 < np.median(best.similarity) < 1
