"""Downloads, from a server of the tests' own. No test may reach any other host."""

import gzip
import hashlib
import re
import shutil
import socket
from pathlib import Path

import pytest
from conftest import ROOT
from providers import Providers, files_of
from worlds import table

import gopredict as gp

GAF = "YEAST-mod.gaf.gz"


@pytest.fixture
def server(cli, world, files, tmp_path, monkeypatch):
    server, resolve = Providers(files_of(world, files.folder)), socket.getaddrinfo
    (tmp_path / "addresses.toml").write_text(server.addresses)
    for name, value in {"ADDRESSES": tmp_path / "addresses.toml", "CACHE": tmp_path / "cache"}.items():
        monkeypatch.setenv(f"GOPREDICT_{name}", str(value))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("gopredict.io.downloads.transfer._SECONDS_TO_BACK_OFF", 0)
    monkeypatch.setattr("gopredict.io.downloads.transfer._SECONDS_OF_SILENCE", 0.5)

    def on_loopback(host, port, *rest, **more):
        assert (host, port) == ("127.0.0.1", server.server_port), "a test aimed at another host"
        return resolve(host, port, *rest, **more)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)
    yield server
    server.shutdown()
    server.server_close()


def held(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_readmes_route_leads_to_a_report(cli, server):
    commands = re.findall(
        r"^gopredict ((?:fetch yeast|run --manifest).*?)(?: +#.*)?$", (ROOT / "README.md").read_text(), re.M
    )
    assert len(commands) == 2
    for command in commands:
        cli(command)
    assert "Saccharomyces cerevisiae" in Path("out/report.html").read_text()
    assert {"string.experimental", "string.coexpression", "paralogues"} <= set(gp.load("out/networks.h5").names)
    assert len(gp.load("out/networks.h5").genes) == 150
    cli("annotations --manifest data -o train.h5")
    cli("build-networks --manifest data/manifest.tsv --train train.h5 -o networks.h5")
    assert (gp.load("networks.h5").stack != gp.load("out/networks.h5").stack).nnz == 0


def test_the_manifest_records_each_file(cli, server):
    cli("fetch S. cerevisiae -o data")
    rows = table("data/manifest.tsv").set_index("kind")
    for row in rows.itertuples():
        served = server.files[row.address.removeprefix(server.base)]
        assert Path("data", row.path).read_bytes() == served and row.sha256 == hashlib.sha256(served).hexdigest()
        assert row.licence.startswith("CC BY 4.0")
    releases = {"obo": "2015-01-01", "gaf": "2015-01-02", "sequences": "2015-02-04", "edges": "12.0", "ids": "12.0"}
    assert dict(rows["release"]) == releases
    assert cli("fetch 4932 --dry-run").stdout.split() == rows["address"].tolist()


def test_a_rerun_gets_the_same_bytes_with_no_network(cli, server):
    cli("fetch yeast -o data")
    first, path = held("data"), f"/go/annotations/gaf/{GAF}"
    server.files[path], server.asked = gzip.compress(gzip.decompress(server.files[path]) + b"!new\n"), []
    Path("data", GAF).unlink()
    for folder in ("data", "other"):
        cli(f"fetch yeast -o {folder}")
        assert held(folder) == first and not server.asked
    Path("data", GAF).write_bytes(server.files[path])
    assert "has changed" in cli("fetch yeast -o data", fails=True).stderr
    assert "not the file that the manifest records" in cli("run --manifest data -o out", fails=True).stderr
    shutil.rmtree("cache")
    for name in (GAF, "go-basic.obo"):
        Path("data", name).unlink()
    assert "no longer the file" in cli("fetch yeast -o data", fails=True).stderr
    cli("fetch yeast --update -o data")
    assert held("data")[GAF] == server.files[path]
    assert "another download" in cli("fetch reference -o data", fails=True).stderr


def test_an_old_copy_serves_only_while_the_provider_is_down(cli, server, monkeypatch):
    cli("fetch yeast -o data")
    monkeypatch.setattr("gopredict.io.downloads.transfer._DAYS_FRESH", 0)
    server.faults, server.asked = {GAF: [503] * 9}, []
    assert "so the copy of" in cli("fetch yeast -o other").stderr and len(set(server.asked)) == 5


@pytest.mark.parametrize("end", [GAF, "go-basic.obo"])
@pytest.mark.parametrize("fault", [302, 429, 503, "silence", "cut", "cut, with no length", "page"])
def test_a_passing_fault_is_overcome(cli, server, end, fault):
    server.faults = {end: [fault]}
    cli("fetch yeast -o data")
    assert held("data")[end] == next(body for path, body in server.files.items() if path.endswith(end))


@pytest.mark.parametrize("fault", [404, 429, 503, "cut", "cut, with no length", "page"])
def test_a_lasting_fault_leaves_nothing_and_the_file_can_be_fetched_by_hand(cli, server, fault):
    server.faults = {GAF: [fault] * 99}
    message = cli("fetch yeast -o data", fails=True).stderr
    assert f"{server.base}/go/annotations/gaf/{GAF}" in message and f"save it as data/{GAF}" in message
    assert not Path("data").exists() and list(held("cache/files").values()) == [
        server.files["/go/ontology/go-basic.obo"]
    ]
    Path("data").mkdir()
    Path("data", GAF).write_text("<html>Not found</html>\n")
    assert "cannot be used" in cli("fetch yeast -o data", fails=True).stderr
    Path("data", GAF).write_bytes(server.files[f"/go/annotations/gaf/{GAF}"])
    cli("fetch yeast -o data")
    assert len(table("data/manifest.tsv")) == 5


def test_a_proxy_is_used(cli, server, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", server.base)
    cli("fetch yeast -o data")
    assert all(path.startswith(server.base) for path in server.asked)


def test_any_other_taxon_gets_what_the_providers_have(cli, server):
    assert "no STRING links" in cli("fetch 7165 -o mosquito").stderr
    assert table("mosquito/manifest.tsv")["kind"].tolist() == ["obo", "gaf", "sequences"]
    cli("run --manifest mosquito --aspect MF -o out")
    assert "neither annotations nor proteins" in cli("fetch 43 -o none", fails=True).stderr
    cli("fetch 42 -o bare")
    cli("fetch reference -o species")
    cli("reference --manifest species -o reference.h5")
    assert set(gp.load("reference.h5").taxa) == {4932, 10090}
    cli("run --manifest bare --reference reference.h5 -o new")
    assert (
        len(table("new/predictions.tsv"))
        and "one for `reference`" in cli("run --manifest species -o x", fails=True).stderr
    )


def test_a_dated_release_has_no_later_network(cli, server):
    cli("fetch yeast --release 2019-01-01 -o old")
    assert table("old/manifest.tsv")["path"].tolist()[:2] == ["go-basic.2019-01-01.obo", "sgd.2019-01-01.gaf.gz"]
    assert len(table("old/manifest.tsv")) == 3
    assert "archive lists the dates" in cli("fetch yeast --release 2019-01-02 -o none", fails=True).stderr
    assert f"/archive/2026-08-05/annotations/gaf/{GAF}" in cli("fetch yeast --release 2026-08-05 --dry-run").stdout


def test_the_check_names_the_addresses_that_fail(cli, server):
    assert cli("fetch yeast --check").stdout.count("ok\t") == 5
    result = cli("fetch --check", fails=True)
    assert f"404 Not Found\t{server.base}/go/annotations/gaf/HUMAN-uniprot.gaf.gz" in result.stdout
    assert "did you mean zebrafish" in cli("fetch zebrafsh --dry-run", fails=True).stderr
    Path("typo.toml").write_text('string.verison = "13"')
    assert "string.verison is unknown" in cli("fetch yeast --dry-run --addresses typo.toml", fails=True).stderr


def test_the_shipped_addresses_are_those_that_the_providers_document():
    assert gp.addresses_of("Homo sapiens")[1:3] == [
        "https://current.geneontology.org/annotations/gaf/HUMAN-uniprot.gaf.gz",
        "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota/"
        "UP000005640/UP000005640_9606.fasta.gz",
    ]
    assert gp.addresses_of("yeast")[1].endswith(f"/annotations/gaf/{GAF}")
    assert sum("protein.links" in address for address in gp.addresses_of("")) > 10
