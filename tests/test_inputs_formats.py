"""Files as the field's other tools write them, in every way of saving."""

import bz2
import gzip
import io
import lzma

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from test_inputs_ontology import BUDDING, GROWTH, KINASE, OBO
from test_inputs_tables import CLEAN, EDGES, HEADED, LAYOUTS, edges, source, zipped  # noqa: F401
from worlds import gaf_row, table
from xopen import xopen

import gopredict as gp
from gopredict.io.readers.counts import size_factors
from gopredict.io.readers.eco import go_codes

# ruff: noqa: F811
MD5 = "0123456789abcdef" * 2
# Real symbols that look like headings, numbers' neighbours or placeholders.
AWKWARD = ["SETDB1", "IDS", "SGD1", "SET", "TF", "ID1", "Ids", "Setdb1", "TOA1", "GOS1", "REF2", "COL1", "to", "DBS"]
AWKWARD += ["TP53", "ACT1", "MAX", "REST", "CAT", "KIT", "NODAL", "ADE5,7", "YAL001C", "wg", "Notch", "TIMELESS"]


def pairs(records, *columns):
    return set(zip(*(records.table[column].tolist() for column in columns)))


def workbook(**sheets):
    """The least that Excel opens: text is inline, and there are no styles."""
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    def related(*targets):
        items = (
            f'<Relationship Id="r{n}" Type="{links}/{kind}" Target="{path}"/>' for n, (kind, path) in enumerate(targets)
        )
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(items)}</Relationships>'

    listed = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    parts = {
        "_rels/.rels": related(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": related(*(("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets)))),
    }
    for n, rows in enumerate(sheets.values()):
        text = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{n}.xml"] = f"<worksheet {main}><sheetData>{text}</sheetData></worksheet>"
    return zipped(**parts)


def zstd(data):
    with xopen(buffer := io.BytesIO(), "wb", format="zst", threads=0) as stream:
        stream.write(data)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zstd, lambda data: zipped(a=data)])
@pytest.mark.parametrize("name", ["source", "source.gz"])
def test_any_encoding_and_compression_under_any_name(source, encoding, pack, name):
    text = HEADED.replace("D4", "Dµé").replace("\n", "\r\n")
    expected = [tuple(cell if cell != "D4" else "Dµé" for cell in edge) for edge in EDGES]
    assert edges(source(pack(text.encode(encoding)), name)) == {"source": expected}


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_a_cut_archive_is_an_error(source, pack):
    data = pack("".join(f"G{n}\tH{n * n}\n" for n in range(5000)).encode())
    with pytest.raises(gp.UserError, match="cut off or damaged"):
        edges(source(data[: len(data) // 2]))


def test_workbooks(source):
    rows = [("Table S1",), (), ("gene_a", "gene_b", "weight"), *EDGES]
    assert edges(source(workbook(Empty=[], Edges=rows), "source.xlsx")) == {"source": EDGES}
    two = workbook(Legend=[("words",)], Numbered=[(7157, 4193), (672, 7157)])
    with pytest.raises(gp.UserError, match="the sheets Legend, Numbered: choose"):
        edges(source(two))
    assert edges(source(two, member="Num")) == {"source": [("7157", "4193"), ("672", "7157")]}


SCAN = f"\t{MD5}\t300\tPfam\tPF1\ta domain\t3\t90\t1E-9\tT\t01-01-2024"
ANNOTATORS = {
    "eggNOG 2.1": "## emapper\n#query\tseed_ortholog\tevalue\tscore\tPreferred_name\tGOs\tPFAMs\n"
    "p1\t1.x\t1e-9\t20.5\tabc\t{1},{2}\tA,B\np2\t1.y\t1e-9\t9.5\t-\t{3}\t-\np3\t1.z\t1e-3\t8\t-\t-\t-\n## 3 queries\n",
    "eggNOG 1": "#query_name\tseed_eggNOG_ortholog\tseed_ortholog_evalue\tGO_terms\n"
    "p1\t1.x\t1e-9\t{1},{2}\np2\t1.y\t1e-9\t{3}\np3\t1.z\t1e-3\t\n",
    "InterProScan": f"p3{SCAN}\n" * 500
    + f"p1{SCAN}\tIPR1\tx\t{{1}}(InterPro)|{{2}}(PANTHER)\t-\np2{SCAN}\tIPR1\tx\t{{3}}\n",
    "PANNZER2": "qpid\tontology\tgoid\tdesc\tARGOT_score\tARGOT_PPV\tARGOT_rank\n"
    "p1\tBP\t0000001\ta b\t9.1\t0.8\t1\np1\tBP\t2\tc\t7\t0.7\t2\np2\tMF\t0000004\td\t3\t0.6\t1\n",
    "PANNZER2 anno": "qpid\ttype\tscore\tPPV\tid\tdesc\n"
    "p1\toriginal_DE\tn.d.\tn.d.\tn.d.\tx\np1\tDE\t1.2\t0.5\t0.77\tx\n"
    "p1\tBP_ARGOT\t9\t0.8\t0000001\ta\np1\tBP_ARGOT\t7\t0.7\t0000002\tc\np2\tMF_ARGOT\t3\t0.6\t0000004\td\n",
    "Blast2GO annot": "p1\t{1}\ta kinase, putative\np1\t{2}\np1\tEC:2.7.1.1\np2\t{3}\tanother one\n",
    "Blast2GO table": "Tags\tSeqName\tDescription\tLength\t#GO\tGO IDs\tGO Names\tInterPro GO IDs\n"
    "[BLASTED]\tp1\ta kinase\t300\t1\tP:{1}\tP:growth\tP:{2}\n[BLASTED]\tp2\tb\t200\t1\tF:{3}\tF:x\tno GO terms\n"
    "[NO-BLAST]\tp3\t---NA---\t90\t\t\t\tno IPS match\n",
    "Trinotate": "#gene_id\ttranscript_id\tsprot_Top_BLASTX_hit\tprot_id\tgene_ontology_BLASTX\tgene_ontology_Pfam\n"
    + "p3\tt3\t.\t.\t.\t.\n" * 500
    + "p1\tt1\tX^X^Q:1-9\tt1.p1\t{1}^biological_process^growth`{2}^biological_process^budding\t.\n"
    "p2\tt2\t.\tt2.p1\t.\t{3}^molecular_function^a, b\n",
    "DeepGOPlus": "p1\t{1}|0.8\t{2}|0.700\np2\t{3}|0.6\np3\n",
    "DeepGO": "p1\t{1}\t0.8\np1\t{2}\t0.7\np2\t{3}\t0.6\n",
    "DeepFRI": "### Predictions made by a model.\nProtein,GO_term/EC_number,Score,GO_term/EC_number name\n"
    'p1,{1},0.8,growth\np1,{2},0.7,"a, b"\np2,{3},0.6,c\n',
    "UniProt": "Entry\tReviewed\tProtein names\tGene Ontology (biological process)\t"
    "Gene Ontology (molecular function)\n"
    "p1\treviewed\tA kinase\tgrowth [{1}]; budding [{2}]\t\np2\treviewed\tB\t\tkinase [{3}]\np3\tunreviewed\tC\t\t\n",
    "BioMart": "Gene stable ID,GO term accession,GO term name,GO term definition,GO domain\n"
    'p1,{1},growth,"See {3}, too.",biological_process\np1,{2},b,c,biological_process\n'
    "p2,{3},d,e,molecular_function\np3,,,,\n",
    "QuickGO": "GENE PRODUCT DB\tGENE PRODUCT ID\tSYMBOL\tQUALIFIER\tGO TERM\tECO ID\tGO EVIDENCE CODE\t"
    "WITH/FROM\tTAXON ID\n"
    "UniProtKB\tQ1\tp1\tinvolved_in\t{1}\tECO:0000305\tIC\t{3}\t9606\nUniProtKB\tQ1\tp1\tinvolved_in\t{2}\tECO:0000314\tIDA\t\t9606\n"
    "UniProtKB\tQ2\tp2\tenables\t{3}\tECO:0000314\tIDA\t\t9606\n",
    "WEGO": "p1\t{1}\t{2}\np2\t{3}\np3\np4\n",
    "topGO": "p1\t{1}, {2}\np2\t{3}\np3\tNA\np4\t\np5\t-\n",
    "BiNGO-like, spaces": "p1 {1} {2}\np2 {3}\n",
    "genes of each term": "term\tgenes\n{1}\tp1\n{2}\tp1\n{3}\tp2\n",
}


def annotator(source, name):
    return source(ANNOTATORS[name].format("", GROWTH, BUDDING, KINASE))


@pytest.mark.parametrize("name", ANNOTATORS)
def test_other_annotators_as_labels(source, name):
    records = gp.read_labels(annotator(source, name))
    assert pairs(records, "gene", "term") == {("p1", GROWTH), ("p1", BUDDING), ("p2", KINASE)}
    assert not any(reason.startswith("malformed") for reason in records.dropped)


@pytest.mark.parametrize("name", ["PANNZER2", "PANNZER2 anno", "DeepGOPlus", "DeepGO", "DeepFRI"])
def test_other_annotators_as_predictions(source, name):
    found = pairs(gp.read_predictions(annotator(source, name)), "gene", "term", "score")
    assert found == {("p1", GROWTH, 0.8), ("p1", BUDDING, 0.7), ("p2", KINASE, 0.6)}


@pytest.mark.parametrize("name", ["eggNOG 2.1", "InterProScan"])
def test_a_hit_s_own_score_is_not_a_term_s(source, name):
    assert set(gp.read_predictions(annotator(source, name)).table["score"]) == {1}


def test_evidence_is_kept_where_a_second_column_has_terms(source):
    text = f"gene\tGO term accession\tevidence\tGOSlim\nA\t{BUDDING}\tIEA\t{GROWTH}\nB\t{KINASE}\tIDA\t\n"
    assert pairs(gp.read_labels(source(text)), "term", "evidence") == {(BUDDING, "IEA"), (KINASE, "IDA")}


def test_short_utf_8_is_not_taken_for_another_encoding(source):
    assert edges(source("A\tB\t−2.25\nB\tC\t０．５\n")) == {"source": [("A", "B", -2.25), ("B", "C", 0.5)]}


@pytest.mark.parametrize("header", ["", "V3\tV4\tV5\tV7\n", "gene\trelation\tterm\tevidence\n"])
@pytest.mark.parametrize("relation", ["", "enables"])
def test_not_in_columns_cut_from_a_gaf(source, header, relation):
    rows = [f"G{n}\t{relation}\t{KINASE}\tIDA\n" for n in range(500)] + [f"TP53\tNOT|{relation}\t{KINASE}\tIDA\n"]
    assert gp.read_labels(source(header + "".join(rows))).table.query("negated")["gene"].tolist() == ["TP53"]


@pytest.mark.parametrize(
    "text",
    [
        ",from,to\n0,7157,1017\n5,7157,1019\n",
        '"from" "to"\n"12" 7157 1017\n"5" 7157 1019\n',
        ",0,1\n12,7157,1017\n5,7157,1019\n",
        "7157\t1017\tRepression\t22909821\n7157\t1019\tUnknown\t10082566\n",
    ],
)
def test_numbers_that_are_neither_genes_nor_weights(source, text):
    assert edges(source(text)) == {"source": [("7157", "1017"), ("7157", "1019")]}


@pytest.mark.parametrize(
    ("option", "cause"), [({"namespace": "hgnx"}, "must be one of"), ({"header": "yes"}, "no names")]
)
def test_a_list_s_options_are_checked(source, option, cause):
    with pytest.raises(gp.UserError, match=cause):
        gp.read_names(source("7157\n", **option))


def test_numbered_genes_after_row_numbers(source):
    assert gp.read_names(source('"","x"\n"2",7157\n"7",1017\n')) == ["7157", "1017"]


def test_weights_of_networkx_and_of_string_s_api(source):
    api = "stringId_A\tstringId_B\tpreferredName_A\tpreferredName_B\tncbiTaxonId\tscore\tnscore\n"
    for text in ("A B {'weight': 0.5}\nB C {}\n", api + "9.P\t9.Q\tA\tB\t9\t0.5\t0\n9.Q\t9.R\tB\tC\t9\t1\t0\n"):
        assert edges(source(text)) == {"source": [("A", "B", 0.5), ("B", "C", 1)]}


@pytest.mark.parametrize(
    "text",
    [
        f"Category\tTerm\tCount\tGenes\nGOTERM_BP\t{GROWTH}~growth\t2\tCDK2, CDK4\n",
        f'"","ID","Description","GeneRatio","geneID"\n"{GROWTH}","{GROWTH}","growth","2/9","CDK2/CDK4"\n',
    ],
)
def test_enrichment_tables(source, text):
    assert pairs(gp.read_labels(source(text)), "gene", "term") == {("CDK2", GROWTH), ("CDK4", GROWTH)}


def test_species_by_name(source):
    text = "Entry\tGene Names\tOrganism\tGene Ontology IDs\n"
    text += f"P1\tTP53 P53\tHomo sapiens (Human)\t{GROWTH}\nP2\tTp53\tMus musculus (Mouse)\t{GROWTH}\n"
    with pytest.raises(gp.UserError, match="several species"):
        gp.read_labels(source(text))
    assert gp.read_labels(source(text).path + ":taxon=9606").distinct("gene") == ["TP53"]


def test_a_gene_s_properties_are_no_samples(source):
    rows = "TP53\t1\t7157000\t0.41\t1.5\t2.5\t0.5\nCDK2\t2\t7468000\t0.5\t3.5\t1.5\t2.5\n"
    for header in ("gene\tgene_chr\tgene_start\tGC\tA\tB\tF\n", "gene\tlogFC\tPValue\tFDR\tA\tB\tF\n"):
        assert values_of(gp.read_profiles(source(header + rows))).tolist() == [[1.5, 2.5, 0.5], [3.5, 1.5, 2.5]]


def test_a_wide_row_far_down_keeps_all_its_terms(source):
    text = f"p0\t{GROWTH}|0.5\n" * 500 + f"p1\t{GROWTH}|0.8\t{BUDDING}|0.7\t{KINASE}|0.6\n"
    assert len(gp.read_predictions(source(text)).table) == 503


def test_hpo(source):
    rows = [("", "1/3"), ("NOT", ""), ("", "0/9"), ("", "HP:0040285"), ("", "0%"), ("", "10/10")]
    text = "#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tfrequency\n"
    text += "".join(f"OMIM:{n}\tA b\t{q}\tHP:0000001\tPMID:1\tPCS\tHP:0003577\t{f}\n" for n, (q, f) in enumerate(rows))
    found = pairs(gp.read_labels(source(text)), "object_id", "term", "negated")
    assert found == {("OMIM:0", "HP:0000001", False), ("OMIM:1", "HP:0000001", True), ("OMIM:5", "HP:0000001", False)}


def test_eco_classes(source):
    codes = go_codes()
    assert len(codes) > 1400 and sum(code == "IEA" for code in codes.values()) > 700
    rows = (f"DB:P{n}\t\tRO:1\t{GROWTH}\tPMID:1\tECO:{n:07}\t\t\t2020-01-01\tDB\t\t\n" for n in (7669, 5601, 501, 1225))
    assert gp.read_labels(source("".join(rows))).table["evidence"].tolist() == ["IEA", "IDA", "IEA", "IMP"]


def test_relations_and_isoforms(source):
    rows = [
        gaf_row("A", GROWTH, qualifier=relation) for relation in ("contributes_to", "acts_upstream_of_negative_effect")
    ]
    rows += [
        gaf_row(gene, GROWTH, qualifier=qualifier) + "UniProtKB:P04637-2"
        for gene, qualifier in (("B", "NOT"), ("C", ""))
    ]
    records = gp.read_labels(source("\n".join(rows)))
    assert pairs(records, "gene", "negated") == {("A", False), ("C", False)}
    assert {reason: lines.tolist() for reason, lines in records.dropped.items()} == {
        "the gene acts against the process": [2],
        "NOT for one isoform only": [3],
    }


@pytest.mark.parametrize(
    ("link", "holds"),
    [
        ("is_a:\tXO:2", True),
        ("is_a: XO:2! whole", True),
        ("is_a : XO:2 ! not a {gci_relation}", True),
        ("relationship: BFO:0000050 XO:2", True),
        ('relationship: part_of  XO:2 {source="x"}', True),
        ('relationship: part_of XO:2 {gci_relation="part_of", gci_filler="NCBITaxon:7955"}', False),
        ("relationship: part_of_stage XO:2", False),
        ("is_a: XO:9", False),
    ],
)
def test_obo_links_and_names(source, link, holds):
    text = "[Term]\nid: XO:1\nname: top\n\n[Term]\nid: XO:2\nname: a\\, b \\! \\{c\\} ! a comment\nis_a: XO:1\n\n"
    text += f'[Term]\nid: XO:4\nis_obsolete: true\n\n[Term]\nid: XO:3\nname: 2-{{x}}-ol {{source="y"}}\n{link}\n'
    ontology = gp.read_ontology(source(text))
    assert ontology.names == ["top", "a, b ! {c}", "2-{x}-ol"] and ontology.parents[2, 1] == holds


CHAIN = [("A1", "B2"), ("A1", "C3"), ("B2", "D4")]


@pytest.mark.parametrize(
    "text",
    [
        "E5\nA1\tpp\tB2\tC3\nB2\tpd\tD4\n",
        "A1 pp B2 C3\nB2 pp D4\nE5\n",
        "A1\tcontrols-state-change-of\tB2\nA1\tcatalysis-precedes\tC3\nB2\tin-complex-with\tD4\nB2\treacts-with\tCHEBI:1\n",
        "A1\tbinds to\tB2\nA1\tbinds to\tC3\nB2\tbinds to\tD4\n",
        "source,interaction,target\nA1,pp,B2\nA1,pp,C3\nB2,pp,D4\n",
        "PARTICIPANT_A\tINTERACTION_TYPE\tPARTICIPANT_B\tPMID\nA1\tx\tB2\t1\nA1\tx\tC3\t2\nB2\ty\tD4\t3\n\n"
        "PARTICIPANT\tPARTICIPANT_TYPE\tPARTICIPANT_NAME\nA1\tProteinReference\ta name\n",
        '"SUID","interaction","name"\n"7","pp","A1 (pp) B2"\n"8","pp","A1 (binds to) C3"\n"9","pp","B2 (pp) D4"\n',
        "Unnamed: 0,gene_a,gene_b\n0,A1,B2\n1,A1,C3\n2,B2,D4\n",
        '"","X","from","to"\n"1",4,"A1","B2"\n"2",17,"A1","C3"\n"3",20,"B2","D4"\n',
        "1\tA1\tB2\n2\tA1\tC3\n3\tB2\tD4\n",
        "bait\tprey\nA1\tB2,C3\nB2\tD4\n",
        "TF\ttarget\nA1\tB2\nA1\tC3\nB2\tD4\n",
    ],
)
def test_edges_as_other_tools_write_them(source, text):
    assert edges(source(text)) == {"source": CHAIN}


@pytest.mark.parametrize(
    "heading",
    [
        "p_val_adj",
        "pvalue_adj",
        "FDR_BH",
        "P.Value",
        "q",
        "dist",
        "euclidean_distance",
        "distance_score",
        "mutual_rank",
    ],
)
def test_what_falls_with_the_evidence_is_no_weight(source, heading):
    with pytest.raises(gp.UserError, match="unclear which column"):
        edges(source(HEADED.replace("weight", heading)))
    both = f"gene_a\tgene_b\t{heading}\tweight\n" + "".join(f"{a}\t{b}\t0.01\t{weight}\n" for a, b, weight in EDGES)
    assert edges(source(both)) == edges(source(HEADED.replace("weight", f"-log10({heading})"))) == {"source": EDGES}


def test_channels_of_string_s_site_and_of_mitab(source):
    web = "#node1\tnode2\tnode1_string_id\tnode2_string_id\tcoexpression\tautomated_textmining\tcombined_score\n"
    web += "A\tB\t9606.P1\t9606.P2\t0.4\t0\t0.4\nB\tC\t9606.P2\t9606.P3\t0\t0.9\t0.9\n"
    assert edges(source(web, channels="textmining")) == {"source.automated_textmining": [("B", "C", 0.9)]}
    assert edges(source(web, min_score=700)) == edges(source(web, min_score=0.7)) == {"source": [("B", "C", 0.9)]}
    rows = [("P1", "0915", 0.9), ("P2", "0208", 0.3)]
    mitab = "".join(
        "\t".join(
            [
                f"uniprotkb:{a}",
                "uniprotkb:P3",
                *"-" * 9,
                f'psi-mi:"MI:{kind}"(x)',
                "-",
                "-",
                f"intact-miscore:{score}\n",
            ]
        )
        for a, kind, score in rows
    )
    assert edges(source(mitab, channels="genetic")) == {"source.genetic": [("P2", "P3", 0.3)]}
    assert edges(source(mitab, min_score=0.4)) == {"source": [("P1", "P3", 0.9)]}


@pytest.mark.parametrize(
    ("read", "text", "option"),
    [
        (gp.read_edges, CLEAN, {"channels": "physical"}),
        (gp.read_edges, CLEAN, {"taxon": 9606}),
        (gp.read_edges, CLEAN, {"member": "x"}),
        (gp.read_edges, CLEAN, {"transpose": "yes"}),
        (gp.read_labels, gaf_row("A", GROWTH), {"top_k": 5}),
        (gp.read_labels, gaf_row("A", GROWTH), {"decimal": "comma"}),
        (gp.read_ontology, OBO, {"columns": "1,2"}),
        (gp.read_names, "A\nB\n", {"log": "yes"}),
    ],
)
def test_an_option_with_no_effect_is_refused(source, read, text, option):
    with pytest.raises(gp.UserError, match="has no effect"):
        read(source(text, **option))


def as_text(values, header="gene", genes=None):
    names = genes or [f"G{n}" for n in range(len(values))]
    lines = [[header, *(f"s{n}" for n in range(values.shape[1]))], *([name, *row] for name, row in zip(names, values))]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def values_of(records):
    return records.table.drop(columns="gene").to_numpy(float)


def test_counts_are_normalised_so_that_library_size_links_no_genes(source, caplog):
    caplog.set_level("INFO", "gopredict")
    draw, sizes = np.random.default_rng(0), np.geomspace(1, 30, 12)
    counts = draw.poisson(draw.uniform(50, 500, (200, 1)) * sizes)
    assert np.allclose(size_factors(counts.astype(float)), sizes / np.exp(np.log(sizes).mean()), rtol=0.02)
    raw, scaled = (
        values_of(gp.read_profiles(source(as_text(counts), **options))) for options in ({"normalise": "no"}, {})
    )
    assert (raw == counts).all() and np.corrcoef(raw).mean() > 0.99 and abs(np.corrcoef(scaled).mean()) < 0.02
    assert "scaled by library size" in caplog.text


def test_statistics_are_no_samples(source):
    values = np.random.default_rng(0).normal(size=(5, 10)).round(3)
    names = ["baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
    text = as_text(values).replace("\t".join(f"s{n}" for n in range(6)), "\t".join(names))
    assert (values_of(gp.read_profiles(source(text))) == values[:, 6:]).all()
    for headings in (names, ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val", "B"]):
        with pytest.raises(gp.UserError, match="statistics of a test"):
            gp.read_profiles(
                source(as_text(values[:, :6]).replace("\t".join(f"s{n}" for n in range(6)), "\t".join(headings)))
            )


def test_row_numbers_are_neither_samples_nor_genes(source):
    values = np.random.default_rng(0).normal(size=(5, 4)).round(3)
    numbered = "".join(
        f"{n - 1 if n else 'Unnamed: 0'}\t{line}\n" for n, line in enumerate(as_text(values).splitlines())
    )
    assert (values_of(gp.read_profiles(source(numbered))) == values).all()
    with pytest.raises(gp.UserError, match="row numbers where"):
        gp.read_profiles(source(as_text(values, "", list("12345"))))
    assert gp.read_profiles(source(as_text(values, "", ["1", "2", "9", "10", "12"]))).distinct("gene")[-1] == "9"


def test_genes_in_columns_and_a_gene_column_that_is_not_the_first(source):
    values, genes = np.random.default_rng(0).normal(size=(4, 5)).round(3), [f"s{n}" for n in range(5)]
    train = gp.annotate(gp.read_labels(source("".join(f"{gene}\t{GROWTH}\n" for gene in genes))))
    path = source(as_text(values, "", ["heat", "cold", "salt", "acid"])).path
    for given_as in (gp.Source(path, known=[train]), gp.Source(path, {"transpose": "yes"})):
        records = gp.read_profiles(given_as)
        assert records.table["gene"].tolist() == genes and (values_of(records) == values.T).all()
    path = source("".join(f"family{n % 2}\t{gene}\n" for n, gene in enumerate(genes))).path
    assert gp.read_attributes(gp.Source(path, known=[train])).distinct("gene") == genes


def test_cells_that_list_features_or_genes(source):
    assert gp.read_attributes(source("#query\tGOs\tPFAMs\nA\t-\tx1,x2\nB\t-\tx2\n")).distinct("feature") == ["x1", "x2"]
    assert gp.read_attributes(source("A\tZinc finger, C2H2\nB\tSH3\n")).distinct("feature") == [
        "SH3",
        "Zinc finger, C2H2",
    ]
    text = f"{GROWTH}\tCDK2, CDK4\n{BUDDING}\tADE5,7\n{KINASE}\tPIP1;2\n"
    assert gp.read_labels(source(text)).distinct("gene") == ["ADE5,7", "CDK2", "CDK4", "PIP1;2"]


@pytest.mark.parametrize("sets", [("ko00010", "ko00020"), ("blue", "brown")])
def test_sets_may_come_before_their_genes(source, sets):
    assert gp.read_labels(source("".join(f"{sets[n % 2]} g{n}\n" for n in range(12)))).distinct("term") == list(sets)


FIVE = ["IDS", "CDK4", "CDK7", "MAPK14", "MAPK3"]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(FIVE),
        '"","x"\n' + "".join(f'"{n}","{gene}"\n' for n, gene in enumerate(FIVE, 1)),
        '"x"\n' + "".join(f'"{n}" "{gene}"\n' for n, gene in enumerate(FIVE, 1)),
        ",gene\n" + "".join(f"{7 * n},{gene}\n" for n, gene in enumerate(FIVE)),
        ",0\n" + "".join(f"{n},{gene}\n" for n, gene in enumerate(FIVE)),
        "IDS,CDK4\nCDK7,MAPK14\nMAPK3\n",
        "IDS, CDK4,\nCDK7, MAPK14,\nMAPK3\n",
        "IDS CDK4 CDK7\nMAPK14 MAPK3\n",
        "IDS\nCDK4\nCDK7 MAPK14 MAPK3\n",
        '[1] "IDS"  "CDK4" "CDK7"\n[4] "MAPK14" "MAPK3"\n',
        "".join(f"{gene}\t0.{n}5\tup\n" for n, gene in enumerate(FIVE)),
        "".join(f"{gene}\tkinase number {n}\n" for n, gene in enumerate(FIVE)),
        ",logFC,padj\n" + "".join(f"{gene},1.5,0.01\n" for gene in FIVE),
        "term\trank\tgene\tscore\n" + "".join(f"query\t{n}\t{gene}\t0.5\n" for n, gene in enumerate(FIVE, 1)),
    ],
)
def test_gene_lists(source, text):
    assert gp.read_names(source(text)) == FIVE


def accounted(records):
    return {*records.table.index.tolist(), *(line for lines in records.dropped.values() for line in lines.tolist())}


symbol = st.sampled_from(AWKWARD)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(symbol, symbol), min_size=1, max_size=40),
    st.sampled_from(["\t", " ", ";"]),
    st.booleans(),
    st.booleans(),
)
def test_every_row_of_real_symbols_is_an_edge(tmp_path_factory, rows, mark, headed, weighted):
    path = tmp_path_factory.getbasetemp() / "symbols"
    lines = [("gene_a", "gene_b", "weight")] * headed + [(*row, "0.5") for row in rows]
    path.write_text("".join(mark.join(line[: 2 + weighted]) + "\n" for line in lines))
    [records] = gp.read_edges(path)
    assert list(zip(records.table["a"], records.table["b"])) == rows


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(symbol, min_size=1, max_size=30), st.sampled_from(["gaf", "table", "sif", "list"]), st.booleans())
def test_every_line_is_accounted_for(tmp_path_factory, genes, kind, titled):
    path = tmp_path_factory.getbasetemp() / "symbols"
    row = {
        "gaf": gaf_row("{}", GROWTH, id="X1"),
        "table": f"{{}}\t{GROWTH}",
        "sif": "{}\tpp\tTP53\tMDM2",
        "list": "{}",
    }[kind]
    path.write_text(
        "Supplement\n" * (titled := titled and kind != "list") + "".join(row.format(gene) + "\n" for gene in genes)
    )
    if kind == "list":
        assert gp.read_names(path) == list(dict.fromkeys(genes))
        return
    records = gp.read_edges(path)[0] if kind == "sif" else gp.read_labels(path)
    assert accounted(records) == set(range(1, len(genes) + titled + 1))
    assert set(records.table.index) == set(range(1 + titled, len(genes) + titled + 1))


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name not in ("spaces", "spacer columns")])
def test_a_gaf_saved_in_another_way(source, layout):
    text = "".join(gaf_row(gene, GROWTH, id=id) + "\n" for gene, id in (("SETDB1", "P1"), ("IDS", "2"), ("A", "3")))
    assert gp.read_labels(source(LAYOUTS[layout](text))).table["gene"].tolist() == ["SETDB1", "IDS", "A"]


def test_the_log_says_how_each_file_was_read_and_what_was_left_out(cli, tmp_path):
    rows = [f"G{a}\tG{b}\t{a + b}\n" for a in range(1, 6) for b in range(1, a)]
    (tmp_path / "ppi.tsv").write_text("Table S2\nfrom\tto\tscore\n" + "".join(rows) + "\t\t\tstray\n")
    log = cli("build-networks --edges ppi.tsv --top-k 1 --dropped dropped.tsv -o networks.h5").stderr
    assert (
        "with a header: first gene in column 1 (from), second gene in column 2 (to), weight in column 3 (score)" in log
    )
    assert "left out 6 edges" in log and "4 edges among 5 genes" in log
    assert sorted(table("dropped.tsv")["line"]) == [1, 13]


def test_labels_and_a_network_from_one_file_are_called_circular(cli, tmp_path):
    rows = (f"p{n}{SCAN}\tIPR{n % 3}\tx\tGO:000000{1 + n % 3}\n" for n in range(30))
    (tmp_path / "scan.tsv").write_text("".join(rows))
    assert (
        "scan.tsv gives both the labels and a network" in cli("run --gaf scan.tsv --attributes scan.tsv -o out").stderr
    )
    assert "circular" not in cli("annotations --gaf scan.tsv -o train.h5").stderr
    assert "circular" in cli("build-networks --train train.h5 --attributes scan.tsv -o networks.h5").stderr


def test_a_manifest_s_decimal_comma(cli, tmp_path):
    (tmp_path / "ppi.tsv").write_text(CLEAN)
    (tmp_path / "sources.csv").write_text("kind;path;min-score\nedges;ppi.tsv;0,8\n")
    assert "2 edges" in cli("build-networks --manifest sources.csv -o networks.h5").stderr
