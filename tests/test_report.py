"""The pages, in a real browser: by mouse and by keyboard, at the widths of a desktop and of a phone."""

import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from conftest import invoke, require
from playwright.sync_api import expect, sync_playwright
from worlds import World, table

import gopredict as gp

EVIL, MARKUP, FORMULA = "<script>window.hacked=1</script>", "<img src=x onerror=hacked=1>", "=1+1"
WIDTHS = {"desktop": 1280, "tablet": 800, "phone": 360}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Runs with every kind of result, in which genes, a term and a network have hostile names."""
    folder, world = tmp_path_factory.mktemp("report"), World(0, genes=200, terms=70, modules=25)
    world.write(folder)
    world.write_proteins(folder)
    for file in folder.iterdir():
        text = file.read_text().replace("Y010W", EVIL).replace("Y011W", FORMULA).replace("function 1000007", MARKUP)
        text = text.replace("Y020W", "RAD5").replace("Y021W", "RAD52").replace("ID-Y030W", "YDR179C")
        file.write_text(re.sub(r"\nname: (.*)", r'\nname: \1\ndef: "What \\"\1\\" is." [PMID:1]', text))
    labels, sources = f"--obo {folder}/go.obo --gaf {folder}/old.gaf", f"--edges {folder}/ppi.tsv:name=<b>ppi"
    sources += f" --profiles {folder}/expression.tsv --top-k 4"
    invoke(f"run {labels} {sources} -o {folder}")
    invoke(f"evaluate {folder}/scores.h5 --train {folder}/train.h5 --truth {folder}/new.gaf -o {folder}/metrics")
    invoke(f"tune {folder}/networks.h5 {folder}/train.h5 --mus 0.5 --growths 0 -o {folder}/tuning")
    invoke(f"ads {folder}/train.h5 --repetitions 2 --metrics fmax,smin -o {folder}/ads")
    invoke(f"compare {folder}/networks.h5 {folder}/train.h5 --study networks --aspect BP -o {folder}/value")
    invoke(f"report {folder} -o {folder}/report.html")
    invoke(
        f"reference --obo {folder}/go.obo --gaf {folder}/mouse.gaf --sequences {folder}/mouse.fasta -o {folder}/r.h5"
    )
    invoke(f"run --sequences {folder}/proteins.fasta --reference {folder}/r.h5 --report -o {folder}/genome")
    genes = [world.genes[at] for at in range(31, 200) if world.module[at] == world.module[10]][:5]
    genes += [EVIL, "NOSUCH"]
    asked = f"--gene {shlex.quote(','.join(genes))} --report {folder}/list.html -o {folder}/hits.tsv"
    invoke(f"query {folder}/networks.h5 --train {folder}/train.h5 {asked}")
    return SimpleNamespace(folder=folder, candidates=table(folder / "predictions.tsv").groupby("term").head(10))


@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=quiet)


@pytest.fixture
def visit(browser, made):
    """Opens a page. Afterwards, it must have raised no error, run no user's text and fetched nothing."""
    page, faults, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def visit(name, place="", width="desktop"):
        page.set_viewport_size({"width": WIDTHS[width], "height": 640})
        page.goto((made.folder / name).as_uri() + place)
        page.wait_for_selector("h1:visible")
        return page

    yield visit
    assert page.evaluate("window.hacked") is None and not faults
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)
    page.close()


def use(page, target, hand):
    """By keyboard, it must be reached with Tab."""
    if hand == "mouse":
        return target.click()
    for _ in range(400):
        if target.evaluate("node => node === document.activeElement"):
            return page.keyboard.press("Space" if target.get_attribute("type") == "checkbox" else "Enter")
        page.keyboard.press("Tab")
    pytest.fail("Tab does not reach it")


def column(page, table, title):
    return page.locator(f'#{table} td[data-label="{title}"]').all_inner_texts()


def heading(page):
    return page.locator("h1:visible")


def downloaded(page, target, hand="mouse"):
    with page.expect_download() as download:
        use(page, target, hand)
    return table(download.value.path())


everywhere = pytest.mark.parametrize(
    ("hand", "width"), [("mouse", "desktop"), ("keys", "desktop"), ("mouse", "phone"), ("keys", "phone")]
)


@everywhere
def test_from_the_list_to_a_term_to_a_gene_and_back(visit, made, hand, width):
    page = visit("report.html", width=width)
    sums = made.candidates.groupby("term_name")["score"].sum().sort_values(ascending=False)
    assert list(map(float, column(page, "terms", "Expect right"))) == pytest.approx(sums[:50].tolist(), abs=0.06)
    link, name = page.locator("#terms td:first-child a").nth(20), column(page, "terms", "Term")[20]
    link.scroll_into_view_if_needed()
    use(page, link, hand)
    expect(heading(page)).to_have_text(name.capitalize())
    expected = made.candidates.query("term_name == @name")
    assert page.evaluate("scrollY") == 0 and page.inner_text("#definition") == f'What "{name}" is.'
    assert column(page, "candidates", "Gene") == expected["gene"].str.removeprefix("'").tolist()
    assert f"expect {sums[name]:.1f} to have" in page.inner_text(".lead")
    assert page.get_attribute("text=at AmiGO", "href").endswith(expected["term"].iloc[0])
    assert not re.search("prior|bias|degree", page.inner_text("#view"))
    page.reload()
    gene = column(page, "candidates", "Gene")[0] if page.wait_for_selector("#candidates") else ""
    use(page, page.locator("#candidates .name a").first, hand)
    expect(heading(page)).to_have_text(gene)
    page.go_back()
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


@everywhere
def test_filters_and_sorting_are_kept_in_the_address(visit, made, hand, width):
    page = visit("report.html", width=width)
    page.select_option("#aspect", "MF")
    page.select_option("#sort", "size")
    if width == "desktop":
        use(page, page.locator("#by-size"), hand)
    use(page, page.locator("#fresh"), hand)
    expect(page.locator("#fresh")).to_be_focused()
    page.reload()
    expect(page.locator("#fresh")).to_be_checked()
    sizes = list(map(int, column(page, "terms", "Known genes")))
    assert set(column(page, "terms", "Aspect")) == {"MF"} and sizes == sorted(sizes, reverse=width == "phone")
    use(page, page.locator("#terms td:first-child a").first, hand)
    expect(page.locator("#candidates")).to_be_visible()
    settings = gp.ExportSettings(top=10, terms=heading(page).inner_text(), candidates=gp.CandidateSettings(True))
    rows = "".join(gp.export(gp.load(made.folder / "scores.h5"), settings)).splitlines()[1:]
    assert downloaded(page, page.locator("#download"), hand)["Gene"].tolist() == [row.split("\t")[4] for row in rows]


@everywhere
def test_a_search_finds_a_gene_by_any_whole_name_first(visit, made, hand, width):
    page = visit("report.html", width=width)
    for typed, gene in (("rad5", "RAD5"), ("RAD52", "RAD52"), ("ydr179c", "Y030W"), ("Y199W", "Y199W"), (EVIL, EVIL)):
        page.fill("#search", "")
        page.keyboard.type(typed)
        assert page.locator("#exact a").all_inner_texts() == [gene]
        page.keyboard.press("Enter") if hand == "keys" else page.click("#exact a")
        expect(heading(page)).to_have_text(gene)
    page.go_back()
    expect(page.locator("#search")).to_have_value(EVIL)
    page.fill("#search", "onerror")
    assert page.locator("#found-terms a").all_inner_texts() == [MARKUP]
    page.fill("#search", "RAD25")
    assert "RAD52" in page.inner_text("#meant") or "RAD5" in page.inner_text("#meant")


def test_a_genes_view_agrees_with_query_and_has_the_known_functions_apart(visit, made):
    scores, shown = gp.load(made.folder / "scores.h5"), 0
    for gene in ("Y001W", "Y002W", "Y003W", "Y199W"):
        page = visit("report.html", f"#gene?name={gene}")
        expect(heading(page)).to_have_text(gene)
        found = [gp.likely_functions(scores, [gene], 4, [aspect]) for aspect in ("BP", "CC", "MF")]
        telling = [[n for n, e in zip(own["term_name"], own["evidence"]) if e != "none"] for own in found]
        assert page.locator("#functions td:first-child a").all_inner_texts() == [
            name for own in telling for name in own
        ]
        assert ("no real evidence" in page.inner_text("#view")) == (not all(telling))
        leaves = scores.labels.leaves[[scores.genes.index(gene)]].indices
        assert set(page.locator("#known a").all_text_contents()) == {scores.labels.ontology.names[at] for at in leaves}
        shown += sum(map(len, telling))
    assert shown and "taxonomy_id%3A9606" in page.get_attribute("text=UniProt", "href")


def test_downloads_and_copies_keep_names_apart_and_as_text(visit, made):
    term = made.candidates.query("gene == @quoted", local_dict={"quoted": f"'{FORMULA}"})["term"].iloc[0]
    page = visit("report.html", f"#term?id={term}")
    assert f"'{FORMULA}" in downloaded(page, page.locator("#download"))["Gene"].tolist()
    term = made.candidates.query("iea == 'yes'")["term"].iloc[0]
    page = visit("report.html", f"#term?id={term}")
    expect(page.locator("#candidates")).to_contain_text("electronic annotation")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#candidates tbody'))")
    copied = page.evaluate("getSelection().toString()")
    assert all(f"\t{gene}\t" in copied for gene in column(page, "candidates", "Gene"))
    page.evaluate("addEventListener('keydown', (event) => { window.cancelled = event.defaultPrevented; })")
    page.keyboard.press("Control+c")
    assert page.evaluate("window.cancelled") is False


def test_accuracy_inputs_and_provenance(visit, made):
    page = visit("report.html", "#accuracy")
    text, baselines = page.inner_text("main"), table(made.folder / "metrics/baselines.tsv")
    assert all(
        words in text for words in ("1 is perfect", "genes in random order", "lower", "Tuning", "metrics to trust")
    )
    assert (
        all(f"({value:#.3g})" in text or f"({value:.2%})" in text for value in baselines["value"])
        and page.locator("img").count() == 4
    )
    page.click("nav >> text=Inputs")
    expect(heading(page)).to_have_text("Inputs")
    text = page.inner_text("main")
    assert re.search(r"truth: .*new\.gaf", text) and "gopredict run --obo" in text and "<b>ppi" in text
    assert (
        "neither gene's strongest" in text and "lost without it" in text and "Homo sapiens" in page.inner_text("header")
    )
    few = table(made.folder / "metrics/per_term.tsv").query("true_genes == 1")["term"].iloc[0]
    expect(visit("report.html", f"#term?id={few}").locator("#view")).to_contain_text("1 gene gained this term: too few")


@everywhere
def test_a_new_genome(visit, made, hand, width):
    page, rows = visit("genome/report.html", width=width), table(made.folder / "genome/predictions.tsv")
    for aspect, own in rows.groupby("aspect"):
        assert re.search(
            rf"{aspect}: {own['gene'].nunique()} proteins .* got {len(own):,} terms", page.inner_text("#coverage")
        )
    use(page, page.locator("#terms td:first-child a").first, hand)
    use(page, page.locator("#candidates .name a").first, hand)
    expect(page.locator("#functions")).to_be_visible()
    own, saved = (
        rows[rows["gene"] == heading(page).inner_text().split()[0]],
        downloaded(page, page.locator("#download"), hand),
    )
    assert saved["Id"].tolist() == own["term"].tolist() and saved["Why"].str.contains("Mus musculus").all()


@everywhere
def test_a_gene_lists_page(visit, made, hand, width):
    page, hits = visit("list.html", width=width), table(made.folder / "hits.tsv")
    assert "NOSUCH" in page.inner_text("#unknown") and "holds together: its genes" in page.inner_text("#cohesion")
    assert downloaded(page, page.locator("text=Download the hits"), hand)["gene"].tolist() == hits["gene"].tolist()
    assert page.locator("svg .query").count() == 6 and page.locator("#term-table tbody tr").count()
    boxes = [node.bounding_box() for node in page.locator("svg rect").all()]
    for at, one in enumerate(boxes):
        for other in boxes[:at]:
            sides = (("x", "width"), ("y", "height"))
            assert any(one[p] + one[s] <= other[p] or other[p] + other[s] <= one[p] for p, s in sides)
    drawn = page.locator("svg line:not([hidden])").count()
    use(page, page.locator("input[data-kind]").first, hand)
    assert 0 < page.locator("svg line:not([hidden])").count() < drawn


@pytest.mark.parametrize("width", WIDTHS)
def test_every_view_is_accessible_and_never_scrolls_sideways(visit, made, width):
    term = made.candidates["term"].iloc[0]
    places = ["", f"#term?id={term}", "#gene?name=Y001W", "#search?q=rad", "#accuracy", "#inputs"]
    views = [("report.html", place) for place in places] + [("list.html", "")]
    for name, place in [*views, ("genome/report.html", ""), ("genome/report.html", "#gene?name=y001w")]:
        page = visit(name, place, width)
        page.reload()
        page.wait_for_selector("h1:visible")
        assert page.evaluate("document.documentElement.scrollWidth") <= WIDTHS[width], (name, place)
        if width != "tablet":
            results = Axe().run(page)
            assert not results.violations_count, results.generate_report()


def test_no_page_holds_raw_markup(made):
    for name in ("report.html", "list.html", "genome/report.html"):
        page = (made.folder / name).read_text()
        assert EVIL not in page and "<b>" not in page and MARKUP not in page


def test_files_of_another_run_are_refused(cli, made, files):
    command = f"report {made.folder} -o page.html"
    assert "was not made from" in cli(f"{command} --composite {files.composite}", fails=True).stderr
    assert "other scores" in cli(f"{command} --results {files.out}/metrics", fails=True).stderr


@pytest.mark.parametrize("method", ["genemania", "degree"])
def test_other_methods_have_reports(cli, files, visit, method):
    cli(f"run {files.labels} {files.sources} --aspect MF --method {method} --report -o out")
    page = visit(Path("out/report.html").resolve())
    assert ("are of the propagation score" in page.inner_text("main")) == (method == "degree")
    page.click("#terms td:first-child a")
    expect(page.locator("#view")).to_contain_text("When its known genes were hidden")
    assert "close to" in page.inner_text("#candidates").lower() and "expect" not in page.inner_text("#view")
