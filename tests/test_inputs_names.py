"""Gene identifiers and alias tables."""

from itertools import pairwise

import pytest
from worlds import gaf_row, table

import gopredict as gp


@pytest.fixture
def build(tmp_path):
    """Annotations of the genes, which are symbols or (symbol, id, synonyms), and a chain of edges over the names."""

    def build(genes, names, ids=None):
        genes = [(gene, None, "") if isinstance(gene, str) else gene for gene in genes]
        texts = {
            "labels": "".join(
                gaf_row(symbol, "GO:0000001", id=id, synonyms=other) + "\n" for symbol, id, other in genes
            ),
            "edges": "".join(f"{a}\t{b}\n" for a, b in pairwise(names)),
            "ids": ids or "",
        }
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        train = gp.annotate(
            gp.read_labels(tmp_path / "labels"), None, [gp.read_aliases(tmp_path / "ids")] if ids else []
        )
        networks = gp.build_networks(gp.read_edges(tmp_path / "edges"), train)
        return {gene for gene, count in zip(networks.genes, networks.neighbour_counts[0]) if count}, networks

    return build


def test_identifiers_stay_text(build):
    names = ["nan", "NA", "1e5", "007", "7", "100000", "null", "TRUE"]
    assert build(names, names)[0] == set(names)
    assert build(["007", "7", "1e5"], ["007", "7", "1e5"])[0] == {"007", "7", "1e5"}


def test_a_stray_quote_merges_no_rows(tmp_path):
    rows = [
        gaf_row(gene, "GO:0000001").replace("a name", name)
        for gene, name in zip("ABC", ['"5 kinase', "plain", '3" end'])
    ]
    (tmp_path / "labels").write_text("\n".join(rows))
    assert gp.annotate(gp.read_labels(tmp_path / "labels")).genes == ["A", "B", "C"]


@pytest.mark.parametrize("first", ["SET", "TF", "ID1", "Id2", "REF1"])
def test_a_gene_named_like_a_heading_is_no_header(build, first):
    assert build([first, "NME1", "TP53"], [first, "NME1", "TP53"])[0] == {first, "NME1", "TP53"}


def test_symbols_turned_into_dates_are_reported(build, caplog):
    found, networks = build(["SEPT2", "A", "B"], ["A", "B", "2-Sep"])
    assert found == {"A", "B"} and "spreadsheet" in caplog.text
    assert networks.sources[0].dropped == {"a symbol that a spreadsheet turned into a date": 1}


def test_case_is_folded_only_where_that_is_unambiguous(build):
    assert build(["dl", "Dl", "wg"], ["dl", "Dl", "WG"])[0] == {"dl", "Dl", "wg"}
    assert build(["dl", "Dl", "wg", "hh"], ["hh", "wg", "DL"])[0] == {"wg", "hh"}
    assert build([("TFC3", None, "YAL001C"), "YAL002W"], ["yal001c", "yal002w"])[0] == {"TFC3", "YAL002W"}


def test_prefixes_and_versions(build):
    assert build(["YAL001C", "YAL002W"], ["4932.YAL001C", "4932.YAL002W"])[0] == {"YAL001C", "YAL002W"}
    assert build([("TP53", "ENSG00000141510", ""), "B"], ["ENSG00000141510.17", "B"])[0] == {"TP53", "B"}
    assert build(["F54D5", "F54D5.1"], ["F54D5.1", "F54D5.2"])[0] == {"F54D5.1", "F54D5.2"}


def test_different_identifier_spaces_are_an_error(build):
    with pytest.raises(
        gp.UserError, match=r"0 of 3 names match \(0.0%\). The first has 4193, 672, 7157; the second has MDM2"
    ):
        build(["BRCA1", "MDM2", "TP53"], ["672", "4193", "7157"])


def test_a_name_wins_over_an_id_and_an_id_over_a_synonym(build):
    networks = build([("A", "B", "C"), ("B", "C", "D"), ("E", None, "D")], ["A", "B"])[1]
    assert networks.aliases.resolve(["B", "C", "D", "Z"]) == ["B", "B", "", None]


def test_groups_attach_by_their_best_evidence(build):
    human = [
        ("MDM2", "Q00987", "HDM2"),
        ("mdm2", "A0A1", "MDM2"),
        ("ARRB2", "P32121", ""),
        ("DKFZp686L0365", "Q68DZ5", "ARRB2"),
    ]
    ids = "4193\tMDM2\tQ00987|A0A1\n409\tARRB2\tP32121\n409\tARRB2\tQ68DZ5\n55\tNEW1\tP9\n"
    assert build(human, ["4193", "409", "55"], ids)[0] == {"MDM2", "ARRB2", "NEW1"}

    yeast = [("MYO4", "S01", "SHE1"), ("SHE1", "S02", ""), ("MMS1", "S03", "SLM6")]
    ids = "orf\tsymbol\tsgd\ttype\taliases\nYAL029C\tMYO4\tS01\tORF\tSHE1\nYBL031W\tSHE1\tS02\tORF\t\n"
    ids += "YPR164W\tMMS1\tS03\tORF\tSLM6|KIM3\nYBR266C\tSLM6\tS04\tORF\t\n"
    found, networks = build(yeast, ["YAL029C", "YBL031W", "YBR266C", "YPR164W"], ids)
    assert found == {"MYO4", "SHE1", "SLM6", "MMS1"}
    assert networks.aliases.resolve(["SHE1", "ORF"]) == ["SHE1", None]


@pytest.mark.parametrize(
    "ids",
    [
        "#string_protein_id\talias\tsource\n9606.ENSP01\tTP53\tEnsembl_HGNC\n9606.ENSP01\tp53\tsynonym\n9606.ENSP02\tMDM2\tEnsembl_HGNC\n",
        "!gpi-version: 1.2\nDB\tP1\tTP53\tname\tENSP01\tprotein\ttaxon:9606\t\t\t\n"
        "DB\tP2\tMDM2\tname\tENSP02\tprotein\ttaxon:9606\t\t\t\n",
        "".join(
            f"9606\t{n}\t{gene}\t-\t-\tEnsembl:ENSP0{n}" + "\t-" * 10 + "\n"
            for n, gene in enumerate(["TP53", "MDM2"], 1)
        ),
        "Protein stable ID,Gene name\nENSP01,TP53\nENSP02,MDM2\n",
    ],
    ids=["string", "gpi", "gene_info", "table"],
)
def test_every_alias_format(build, ids):
    assert build(["TP53", "MDM2"], ["9606.ENSP01", "9606.ENSP02"], ids)[0] == {"TP53", "MDM2"}


def test_a_later_file_is_matched_by_object_id_first(tmp_path):
    (tmp_path / "old").write_text(gaf_row("A", "GO:1", id="P1") + "\n" + gaf_row("B", "GO:1", id="P2") + "\n")
    (tmp_path / "new").write_text(gaf_row("B", "GO:1", id="P1") + "\n")
    for name in ("old", "new"):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace("GO:1", "GO:0000001"))
    train = gp.annotate(gp.read_labels(tmp_path / "old"))
    assert gp.annotate_later(gp.read_labels(tmp_path / "new"), train.ontology, train.aliases).genes == ["A"]


def test_genes_that_only_networks_know_are_marked_unless_a_list_leaves_them_out(cli, files, world, tmp_path):
    cli(f"export {files.scores} --term GO:1000003 -o all.tsv")
    assert set(table("all.tsv").query("network_only == 'yes'")["gene"]) == set(world.genes[140:])
    (tmp_path / "genes.txt").write_text("\n".join(world.genes[50:145]))
    cli(f"run {files.labels} {files.sources} --genes genes.txt -o out")
    assert gp.load("out/scores.h5").genes == world.genes[50:145]


def test_a_name_that_is_a_formula_stays_text(cli, tmp_path):
    (tmp_path / "edges.tsv").write_text("A\t=HYPERLINK(1)\nA\t@SUM(1)\nB\tA\n")
    cli("build-networks --edges edges.tsv -o networks.h5")
    assert {line.split("\t")[2] for line in cli("query networks.h5 --gene A").stdout.splitlines()[1:]} == {
        "'=HYPERLINK(1)",
        "'@SUM(1)",
        "B",
    }


def test_ids_that_pandas_wrote_as_floats(build):
    assert build(["TP53", "MDM2"], ["7157", "4193"], "symbol,entrez\nTP53,7157.0\nMDM2,4193.0\nNEW,\n")[0] == {
        "TP53",
        "MDM2",
    }


@pytest.mark.parametrize("key", ["NA", "-", ""])
def test_each_row_of_an_alias_table_that_lacks_its_key_is_a_gene_of_its_own(build, key):
    ids = f"entrez\tsymbol\tuniprot\n11\tB2\tP00002\n{key}\tA1\tP00001\n{key}\tC3\tP00003\n"
    assert build(["A1", "B2"], ["P00001", "P00002", "P00003"], ids)[0] == {"A1", "B2", "C3"}
