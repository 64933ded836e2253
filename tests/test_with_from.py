"""With no source, the networks come from what the annotations cite."""

from pathlib import Path

import numpy as np
import pytest
from worlds import gaf_row

import gopredict as gp
from gopredict.evidence.networks import for_annotations


def edges(networks, name):
    rows, columns = networks.layer(networks.names.index(f"with-from-{name}")).nonzero()
    return {(networks.genes[a], networks.genes[b]) for a, b in zip(rows, columns) if a < b}


@pytest.fixture
def train(cli, files):
    rows = [
        gaf_row("Y001W", "GO:2000001", "IPI", date=20080101, cites="DB:ID-Y002W|DB:of-another-species"),
        gaf_row("Y001W", "GO:2000001", "IPI", date=20140101, cites="DB:ID-Y003W"),
        gaf_row("Y004W", "GO:2000002", "IPI", date=20140101, cites="DB:ID-Y005W,DB:ID-Y004W"),
        gaf_row("Y006W", "GO:2000002", "IPI", "NOT", cites="DB:ID-Y007W"),
        gaf_row("Y008W", "GO:1000002", "IGI", cites="DB:ID-Y009W"),
        gaf_row("Y010W", "GO:1000002", "ISS", cites="DB:ID-Y011W"),
        *(gaf_row(f"Y0{n}W", "GO:2000003", "IEA", cites=f"InterPro:IPR00000{n % 3}|EC:1.1.1.1") for n in range(20, 26)),
    ]
    Path("genes.gaf").write_text((files.folder / "old.gaf").read_text() + "\n".join(rows) + "\n")
    cli(f"run --obo {files.folder}/go.obo --gaf genes.gaf --aspect MF -o out")
    return gp.load("out/train.h5")


def test_one_file_is_enough(train):
    networks = gp.load("out/networks.h5")
    assert edges(networks, "physical") == {("Y001W", "Y002W"), ("Y001W", "Y003W"), ("Y004W", "Y005W")}
    assert edges(networks, "genetic") == {("Y008W", "Y009W")}
    assert edges(networks, "interpro") == {("Y020W", "Y023W"), ("Y021W", "Y024W"), ("Y022W", "Y025W")}


def test_a_hidden_row_hides_what_it_cites(cli, train):
    networks, (cut, _) = gp.load("out/networks.h5"), gp.split(train, "temporal", gp.SplitSettings(date=20121231))[0]
    assert edges(gp.build_networks([], cut), "physical") == {("Y001W", "Y002W")}
    for left, truth in gp.split(train, "folds", gp.SplitSettings(folds=2)):
        kept = {pair for pair in edges(networks, "physical") if pair[0] not in truth.scored}
        assert edges(for_annotations(networks, left), "physical") == kept
    own, shared = (gp.run(cut, given, choice=gp.TermChoice("MF")).scores.scores for given in ([], networks))
    assert (own == shared).all()
    with pytest.raises(gp.UserError, match="With/From column of other annotations"):
        gp.combine(networks, gp.label_bias(cut))


def test_a_study_follows_its_own_hold_out(cli, train):
    cli("split out/train.h5 --date 2012 -o cut")
    cli("build-networks --train cut/train.h5 -o own.h5")
    for networks in ("own", "out/networks"):
        cli(f"compare {networks}.h5 cut/train.h5 --truth cut/truth.h5 --method voting -o {networks}")
    assert Path("own/summary.tsv").read_text() == Path("out/networks/summary.tsv").read_text()
    cli("tune out/networks.h5 out/train.h5 --mus 0.5 --growths 0 -o tuned")


def test_annotations_alone_still_predict(cli, files):
    log = cli(f"run {files.labels} --truth {files.truth} --aspect BP -o out").stderr
    scores = gp.load("out/scores.h5")
    assert "there is no network" in log and np.ptp(scores.scores[0]) > 0
    assert gp.evaluate(scores, gp.read_labels(files.truth), gp.load("out/train.h5")).value("auc_roc") > 0.6
