import os
import shutil

import pytest
from conftest import invoke
from worlds import World, table

EVIL = "<script>window.hacked=1</script>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A run with every kind of result, in which a gene, a term and a network have hostile names."""
    folder = tmp_path_factory.mktemp("report")
    World(0, genes=200, terms=70, modules=25).write(folder)
    for file in folder.iterdir():
        file.write_text(
            file.read_text().replace("Y010W", EVIL).replace("function 1000007", "<img src=x onerror=hacked=1>")
        )
    sources = f"--edges {folder}/ppi.tsv:name=<b>ppi --profiles {folder}/expression.tsv"
    invoke(f"run --obo {folder}/go.obo --gaf {folder}/old.gaf {sources} --truth {folder}/new.gaf -o {folder}")
    invoke(f"tune {folder}/networks.h5 {folder}/train.h5 --mus 0.5 --growths 0 -o {folder}/tuning")
    invoke(f"ads {folder}/train.h5 --repetitions 2 --metrics fmax,smin -o {folder}/ads")
    invoke(f"compare {folder}/networks.h5 {folder}/train.h5 --study networks --aspect BP -o {folder}/value")
    invoke(f"report {folder} -o {folder}/report.html")
    return folder


def test_the_page_holds_every_result_and_no_raw_markup(folder):
    page = (folder / "report.html").read_text()
    assert all(
        text in page for text in ("Tuning", "Which metrics to trust", "lost without it", "old.gaf", "&lt;b&gt;ppi")
    )
    assert page.count("data:image/png") == 4
    assert EVIL not in page and "<b>" not in page and "<img src=x" not in page


def test_files_of_another_run_are_refused(cli, folder, files):
    assert "was not made from" in cli(f"report {folder} --composite {files.composite} -o page.html", fails=True).stderr
    assert "other scores" in cli(f"report {folder} --results {files.out}/metrics -o page.html", fails=True).stderr


@pytest.mark.parametrize("method", ["genemania", "learned", "degree"])
def test_other_methods_have_reports(cli, files, tmp_path, method):
    cli(f"run {files.labels} {files.sources} --aspect MF --method {method} --report -o out")
    assert ("are of the propagation score" in (tmp_path / "out/report.html").read_text()) == (method == "degree")


def test_in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program and not os.environ.get("GOPREDICT_REQUIRE_TOOLS"):
        pytest.skip("no Chromium is on the PATH, so the report was not tested in a browser")
    predictions = table(folder / "predictions.tsv").query("rank <= 10")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        page, faults, requests = playwright.chromium.launch(executable_path=program, args=quiet).new_page(), [], []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())

        def column(table, number):
            return page.locator(f"#{table} tbody td:nth-child({number})").evaluate_all(
                "cells => cells.map(c => c.firstChild.data)"
            )

        page.click("#more")
        for falling in (True, False):
            page.click("button[data-key=known]")
            sizes = list(map(int, column("terms", 2)))
            assert sizes == sorted(sizes, reverse=falling) and len(sizes) == predictions["term"].nunique()
        page.fill("#search", "onerror")
        assert column("terms", 1) == ["<img src=x onerror=hacked=1>"]
        page.fill("#search", "<script>")
        assert set(column("terms", 1)) == set(predictions.loc[predictions["gene"] == EVIL, "term_name"]) != set()
        page.click("#terms tbody tr")
        assert column("hits", 2) == predictions.loc[predictions["term_name"] == column("terms", 1)[0], "gene"].tolist()
        page.locator("#hits tr", has_text=EVIL).click()
        assert f"Why {EVIL} is listed" in page.inner_text("#why")
        assert page.locator("#why li").count() > 0
        assert page.evaluate("window.hacked") is None
    assert not faults and all(url.startswith(("file:", "data:")) for url in requests)
