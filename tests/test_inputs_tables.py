"""Network sources in every format and layout."""

import gzip
import io
import zipfile

import numpy as np
import pytest
from worlds import contents, table

import gopredict as gp
from gopredict.io.readers import source as source_module
from gopredict.io.readers.specs import InputFile

EDGES = [("A1", "B2", 0.5), ("B2", "C3", 1.25), ("C3", "D4", 2.0), ("A1", "D4", 0.75)]
CLEAN = "".join(f"{a}\t{b}\t{weight}\n" for a, b, weight in EDGES)
HEADED = "gene_a\tgene_b\tweight\n" + CLEAN


@pytest.fixture
def source(tmp_path):
    def source(content, name="source", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return gp.Source(tmp_path / name, {key.replace("_", "-"): value for key, value in options.items()})

    return source


def edges(source):
    return {
        records.name: list(
            records.table[[c for c in ("a", "b", "weight") if c in records.table]].itertuples(False, None)
        )
        for records in gp.read_edges(source)
    }


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


LAYOUTS = {
    "spaces": lambda text: text.replace("\t", "  "),
    "commas": lambda text: text.replace("\t", ","),
    "quoted": lambda text: "".join('"' + line.replace("\t", '","') + '"\n' for line in text.splitlines()),
    "semicolons and decimal commas": lambda text: text.replace("\t", ";").replace(".", ","),
    "decimal commas": lambda text: text.replace(".", ","),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "title": lambda text: "Supplementary Table 2\n\n" + text,
    "comments": lambda text: "# made by hand\n!version 2\n" + text.replace("\n", "\n# a note\n", 2),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\t\t\n\n"),
    "spacer columns": lambda text: "".join("\t" + line.replace("\t", "\t\t") + "\t\n" for line in text.splitlines()),
    "padding": lambda text: text.replace("\t", " \t "),
    "no last newline": str.rstrip,
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(inner=text),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("text", [CLEAN, HEADED], ids=["bare", "headed"])
def test_edges_in_any_layout(source, text, layout):
    assert edges(source(LAYOUTS[layout](text))) == {"source": EDGES}


VALUES = np.array([[1.5, 2.0, -3.25, 4.0], [0.5, 1.0, 7.5, 2.0], [3.0, 2.5, 1.0, 0.25]])
GENES = ["A1", "B2", "C3"]


def matrix(header, *middle, after=""):
    rows = ["\t".join([gene, *middle, *map(str, row)]) for gene, row in zip(GENES, VALUES)]
    return "\n".join([header, *rows, after]).lstrip("\n")


def assert_profiles(source, expected=VALUES):
    found = gp.read_profiles(source).table
    assert found["gene"].tolist() == GENES
    np.testing.assert_allclose(found.drop(columns="gene").dropna(axis=1, how="all").to_numpy(float), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_profiles_in_any_layout(source, layout):
    assert_profiles(source(LAYOUTS[layout](matrix("gene\tw\tx\ty\tz"))))


@pytest.mark.parametrize(
    "text",
    [
        matrix(""),
        matrix("w\tx\ty\tz"),
        matrix("\t0\t10\t20\t30"),
        matrix("gene\t0\t10\t20\t30"),
        matrix("YORF\tNAME\tGWEIGHT\tw\tx\ty\tz\nEWEIGHT\t\t\t1\t1\t1\t1", "a name", "1"),
        matrix("#1.2\n3\t4\nName\tDescription\tw\tx\ty\tz", "na"),
        matrix(
            '!Series_title\t"x"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"',
            after="!series_matrix_table_end",
        ),
        matrix("gene\tnote\tw\tx\ty\tz", "some text"),
    ],
    ids=["no header", "R", "numbers", "times", "PCL", "GCT", "GEO", "text column"],
)
def test_matrix_formats(source, text):
    assert_profiles(source(text))


def test_text_columns_are_named(source, caplog):
    caplog.set_level("INFO", "gopredict")
    gp.read_profiles(source(matrix("gene\tnote\tw\tx\ty\tz", "some text")))
    assert "no samples: note" in caplog.text


def test_the_log_transform(source):
    assert_profiles(source(matrix("gene\tw\tx\ty\tz").replace("-", ""), log="yes"), np.log2(np.abs(VALUES) + 1))
    with pytest.raises(gp.UserError, match="line 2: log=yes is for counts"):
        gp.read_profiles(source(matrix("gene\tw\tx\ty\tz"), log="yes"))


def test_probes_map_through_an_alias_table(source):
    probes = gp.read_profiles(source("ID_REF\tw\tx\ty\n1_at\t1\t2\t4\n2_at\t1\t3\t4\n3_at\t2\t3\t9\n", "geo"))
    ids = gp.read_aliases(source("ID\tGene Symbol\n1_at\tTP53\n2_at\tTP53\n3_at\tMDM2\n", "platform"))
    assert gp.build_networks([probes], ids=[ids]).genes == ["MDM2", "TP53"]


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (
            gp.read_profiles,
            '!series_matrix_table_begin\n"ID_REF"\t"GSM1"\n!series_matrix_table_end\n',
            "table is empty",
        ),
        (gp.read_profiles, matrix("#1.2\n5\t4\nName\tDescription\tw\tx\ty\tz", "na"), "declares 5 rows"),
        (gp.read_profiles, "^DATABASE = Geo\n!Database_name = GEO\nID_REF\tIDENTIFIER\tGSM1\n1_at\tA1\t0.5\n", "SOFT"),
        (gp.read_edges, "A\tB\t1,250\nB\tC\t2,500\n", "decimal comma or a thousands separator"),
        (gp.read_edges, "A\tB\t0.5\t3\nB\tC\t0.1\t4\n", "unclear which column"),
        (gp.read_edges, "gene_a\tgene_b\tpvalue\nA\tB\t0.05\n", "unclear which column"),
        (gp.read_edges, zipped(one=CLEAN, two=CLEAN), "member="),
        (gp.read_edges, CLEAN.encode() + bytes(9), "NUL bytes"),
        (gp.read_edges, "# nothing\n", "no data rows"),
    ],
)
def test_what_cannot_be_read_names_its_cause(source, read, text, cause):
    with pytest.raises(gp.UserError, match=cause):
        read(source(text))


def test_a_third_column_that_is_a_label_is_no_weight(source):
    pairs = {"source": [edge[:2] for edge in EDGES]}
    assert edges(source("".join(f"{a}\t{b}\tliterature;binary\n" for a, b, _ in EDGES))) == pairs
    assert edges(source("".join(f"{a}\tpp\t{b}\n" for a, b, _ in EDGES))) == pairs


@pytest.mark.parametrize("columns", ["4,3,1", "from,To,s"])
def test_columns_by_name_or_number(source, columns):
    text = "s\tn\tto\tfrom\n" + "".join(f"{weight}\t9\t{b}\t{a}\n" for a, b, weight in EDGES)
    assert edges(source(text, columns=columns)) == {"source": EDGES}


def test_string_channels_and_cut_off(source):
    text = "protein1 protein2 fusion experimental combined_score\n4932.A 4932.B 0 700 710\n4932.B 4932.C 300 200 390\n"
    ab, bc = ("4932.A", "4932.B"), ("4932.B", "4932.C")
    assert edges(source(text)) == {"source": [(*ab, 710), (*bc, 390)]}
    assert edges(source(text, min_score="400")) == edges(source(text, min_score="0.4")) == {"source": [(*ab, 710)]}
    expected = {"source.fusion": [(*bc, 300)], "source.experimental": [(*ab, 700), (*bc, 200)]}
    assert edges(source(text, channels="fusion,experiments")) == edges(source(text, channels="all")) == expected


def test_biogrid_keeps_types_and_species_apart(source):
    headings = [
        f"{what} Interactor {end}" for what in ("Entrez Gene", "Systematic Name", "Official Symbol") for end in "AB"
    ]
    header = [
        "#BioGRID Interaction ID",
        *headings,
        "Experimental System Type",
        "Organism ID Interactor A",
        "Organism ID Interactor B",
    ]
    rows = [
        ("A", "B", "physical", 9606, 9606),
        ("B", "C", "genetic", 9606, 9606),
        ("A", "tat", "physical", 9606, 11676),
    ]
    text = "\n".join(["\t".join(header), *("\t".join(map(str, [1, 2, 3, "-", "-", *row])) for row in rows)])
    with pytest.raises(gp.UserError, match="several species"):
        edges(source(text))
    assert edges(source(text, taxon="9606")) == {"source.genetic": [("B", "C")], "source.physical": [("A", "B")]}


def test_mitab(source):
    def row(a, b, taxon=9606, negative="false"):
        return "\t".join([a, b, *"-" * 7, "taxid:9606(human)", f"taxid:{taxon}", *"-" * 24, negative]) + "\n"

    text = row("uniprotkb:P1-2", "uniprotkb:P2") + row("entrez gene/locuslink:7|biogrid:9", "uniprotkb:P2")
    text += row("uniprotkb:P1", 'chebi:"CHEBI:1"', -2) + row("uniprotkb:P1", "uniprotkb:P3", negative="true")
    assert edges(source(text + row("uniprotkb:P1", "uniprotkb:M1", 10090), taxon="9606")) == {
        "source": [("P1", "P2"), ("7", "P2")]
    }


def test_genemania_networks(source):
    assert edges(source("Gene_A\tGene_B\tWeight\n814707\t814741\t0.26\n")) == {"source": [("814707", "814741", 0.26)]}


def scan(gene, signature, entry=""):
    return (
        "\t".join([gene, "0" * 32, "300", "Pfam", signature, "text", "1", "9", "1E-9", "T", "01-01-2020"])
        + entry
        + "\n"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pairs", "A\tIPR1\nA\tPF2\nB\tPF2\n"),
        ("lists", "Entry\tPfam\nA\tIPR1;PF2;\nB\tPF2;\nC\t\n"),
        ("flags", "gene,IPR1,PF2\nA,1,1\nB,0,1\nC,0,0\n"),
        ("letters", "gene\tIPR1\tPF2\nA\tT\tT\nB\tF\tT\n"),
        ("sets.gmt", "IPR1\tfirst\tA\nPF2\tsecond\tA\tB\n"),
        ("interproscan", scan("A", "PF1", "\tIPR1\ttext") + scan("A", "PF2") + scan("B", "PF2", "\t-\t-")),
    ],
)
def test_attribute_formats(source, name, text):
    found = gp.read_attributes(source(text, name)).table
    assert set(zip(found["gene"], found["feature"])) == {("A", "IPR1"), ("A", "PF2"), ("B", "PF2")}


def test_dropped_rows_are_counted_and_listed(cli, tmp_path):
    (tmp_path / "ppi.tsv").write_text(CLEAN + "A1\tA1\t1\nA1\tC3\t-1\nB2\tD4\tNaN\nB2\tD4\tinf\nB2\tA1\t0.1\n")
    log = cli("build-networks --edges ppi.tsv --dropped dropped.tsv -o networks.h5").stderr
    assert all(
        text in log
        for text in ("9 rows", "dropped 1: a self-loop (line 5)", "dropped 2: a missing", "4 edges among 4 genes")
    )
    dropped = table("dropped.tsv").set_index("line")
    assert sorted(dropped.index) == [5, 6, 7, 8] and dropped.loc[6, "row"] == "A1 C3 -1"


def test_a_manifest_and_separately_built_networks_give_the_same_scores(cli, files, tmp_path):
    kinds = {"edges": "ppi", "profiles": "expression", "attributes": "domains"}
    rows = "".join(f"{kind}\t{files.folder}/{name}.tsv\t{name}\n" for kind, name in kinds.items())
    (tmp_path / "sources.tsv").write_text("kind\tpath\tname\n" + rows)
    cli(f"build-networks --train {files.train} --manifest sources.tsv -o listed.h5")
    assert contents("listed.h5") == contents(files.networks)
    for kind, name in kinds.items():
        cli(f"build-networks --{kind} {files.folder}/{name}.tsv -o {name}.h5")
    cli(f"combine ppi.h5 expression.h5 domains.h5 {files.bias} -o composite.h5")
    cli(f"solve composite.h5 {files.bias} -o scores.h5")
    assert (gp.load("scores.h5").scores[:] == gp.load(files.scores).scores[:]).all()


def test_limits_refuse_quickly(source, monkeypatch, cli, files):
    with pytest.raises(gp.UserError, match="line 2: the line is longer than the limit of 16 MiB"):
        gp.read_edges(source(gzip.compress(b"A\tB\n" + b"x" * 2**25, 1)))
    with pytest.raises(gp.UserError, match="100,002 columns"):
        gp.read_profiles(source("A" + "\t1" * 100_001))
    assert "memory budget" in cli(f"solve {files.composite} {files.bias} --memory 100K -o scores.h5", fails=True).stderr
    monkeypatch.setattr(source_module, "MAX_BYTES", 1000)
    with pytest.raises(gp.UserError, match="larger than the limit"):
        gp.read_edges(source(gzip.compress(CLEAN.encode() * 100)))


def test_numbers_and_rows_that_spreadsheets_add(source):
    text = matrix("gene\tw\tx\ty\tz", after="Total\t5\t5.5\t5.25\t6.25")
    for negative in ("(3.25)", "3.25-", "−３.２５"):
        assert_profiles(source(text.replace("-3.25", negative)))


def test_columns_in_another_order(source):
    from gopredict.io.readers.lists import read_manifest, read_named_numbers

    flags = gp.read_attributes(source("x,y,gene\n1,0,A\n0,1,B\n")).table
    assert set(zip(flags["gene"], flags["feature"])) == {("A", "x"), ("B", "y")}
    for header in ("date,evidence,term,gene\n", ""):
        assert gp.read_labels(source(header + "2010-01-13,IDA,GO:0000001,A\n" * 2)).table["gene"].tolist() == ["A", "A"]
    assert read_named_numbers(source("weight\tnetwork\n0.5\tppi\n2\tdomains\n")) == {"ppi": 0.5, "domains": 2}
    assert read_manifest(source("name\tpath\tkind\tnotes\n\t/a.tsv\tEdges\told\n"), ["edges"]) == [
        InputFile("/a.tsv", "edges")
    ]


def test_a_stray_cell_among_flags_is_an_error(source):
    with pytest.raises(gp.UserError, match="line 2: 'maybe' is neither 0 nor 1"):
        gp.read_attributes(source("gene,x,y\nA,maybe,1\n" + "".join(f"G{n},1,0\n" for n in range(20))))
