"""A number means a gene only inside its database, and an id outranks a symbol."""

import pytest
from conftest import ROOT
from test_inputs_tables import source  # noqa: F401
from worlds import gaf_row, table

import gopredict as gp
from gopredict.model.aliases import Aliases

# ruff: noqa: F811
TERM = "GO:0000001"


def gene_info(*genes, taxon=9606):
    return "".join(
        f"{taxon}\t{id}\t{symbol}\t-\t-\t{others}\t1\t-\tabout {symbol}\t{kind}\t{official}\t-\tO\t-\t20260101\t-\n"
        for id, symbol, others, kind, official in ((*gene, "protein-coding", "-")[:5] for gene in genes)
    )


def gaf(*genes, database="UniProtKB"):
    return "".join(database + gaf_row(symbol, TERM, id=id).removeprefix("DB") + "\n" for symbol, id in genes)


@pytest.fixture
def train(source):
    def train(labels, *ids, key="symbol"):
        tables = [gp.read_aliases(source(text, f"ids{n}")) for n, text in enumerate(ids)]
        return gp.annotate(gp.read_labels(source(labels, "labels")), None, tables, key=key)

    return train


def linked(networks):
    rows, columns = networks.layer(0).nonzero()
    return {"-".join((networks.genes[a], networks.genes[b])) for a, b in zip(rows, columns) if a < b}


HUMAN = gene_info((7157, "TP53", "MIM:191170|HGNC:HGNC:11998"), (4320, "MMP11", "HGNC:HGNC:7157"), (191170, "X1", "-"))


def test_one_number_in_three_databases(train):
    aliases = train(gaf(("TP53", "P04637"), ("MMP11", "P24347")), HUMAN).aliases
    names = [
        "7157",
        "GeneID:7157",
        "HGNC:7157",
        "hgnc:11998",
        "OMIM:191170",
        "191170",
        "HGNC:4320",
        "11998",
        "BioGRID:7157",
    ]
    assert aliases.resolve(names) == ["TP53", "TP53", "MMP11", "TP53", "TP53", "X1", None, None, None]


@pytest.mark.parametrize("ids", ["7157\tTP53\n", "entrez\tsymbol\n7157\tTP53\n"])
def test_a_prefix_does_not_lead_to_another_database_s_number(train, ids):
    assert train(gaf(("TP53", "P04637")), ids).aliases.resolve(["7157", "HGNC:7157"]) == ["TP53", None]


def test_a_file_s_numbers_take_the_namespace_of_its_heading_or_option(train, source):
    known = train(gaf(("TP53", "P04637"), ("MMP11", "P24347")), HUMAN)
    for given in (source("7157\t11998\n", "a", namespace="hgnc"), source("hgnc_id_a\thgnc_id_b\n7157\t11998\n", "b")):
        assert linked(gp.build_networks(gp.read_edges(given), known)) == {"MMP11-TP53"}


def test_rgd_and_entrez_numbers_stay_apart(train, source):
    rat = gaf(("Aaa", "2001"), ("Bbb", "2002"), ("Wrong", "64001"), database="RGD")
    known = train(rat, gene_info((24001, "Aaa", "RGD:2001"), (24002, "Bbb", "RGD:2002"), (64001, "Ccc", "RGD:2003")))
    assert linked(gp.build_networks(gp.read_edges(source("24002\t64001\n")), known)) == {"Bbb-Ccc"}
    assert linked(gp.build_networks(gp.read_edges(source("2001\t2002\n2002\t64001\n")), known)) == {
        "Aaa-Bbb",
        "Bbb-Wrong",
    }


def test_probes_are_not_entrez_ids(train, source):
    known = train("".join(f"9606\t{id}\t{TERM}\tIDA\t-\tx\t-\tProcess\n" for id in (12, 13, 14, 7001, 7002)))
    geo = "!series_matrix_table_begin\nID_REF\ta\tb\tc\n12\t.1\t.5\t.9\n"
    geo += "13\t.2\t.5\t.8\n14\t.9\t.2\t.1\n!series_matrix_table_end\n"
    profiles, platform = gp.read_profiles(source(geo)), gp.read_aliases(source("ID\tGENE\n12\t7001\n13\t7002\n", "ids"))
    networks = gp.build_networks([profiles], known, [platform])
    assert linked(networks) == {"7001-7002"} and "probe:14" in networks.genes
    with pytest.raises(gp.UserError, match="different gene identifiers"):
        gp.build_networks([profiles], known)
    assert linked(gp.build_networks([gp.read_profiles(source(geo, namespace="entrez"))], known)) == {"12-13"}


def test_stored_tables_of_version_1_match_what_they_matched():
    assert Aliases("2003\tAaa\t1\n7157\tTP53\t3").resolve(["7157", "2003", "RGD:2003", "NCBIGene:7157", "7157.0"]) == [
        *("TP53", "Aaa", "Aaa", "TP53", "TP53")
    ]
    aliases = gp.load(ROOT / "tests/stored/version-1/annotations.h5").aliases
    names, genes, _ = zip(*aliases.entries())
    assert aliases.resolve(names) == list(genes)


def test_an_id_outranks_a_symbol(train, caplog):
    rows = [("abc", "AT1G00010"), ("abc", "AT1G00010"), ("AT1G00010", "AT1G00010"), ("old", "AT1G00010")]
    rows += [("twin", "AT2G00010"), ("twin", "AT3G00010"), ("-", "AT4G00010"), ("-", "AT5G00010")]
    found = train(gaf(*rows, database="TAIR"))
    assert found.genes == ["AT2G00010", "AT3G00010", "AT4G00010", "AT5G00010", "abc"]
    assert found.aliases.resolve(["old", "twin", "-"]) == ["abc", "", None] and "under their ids: twin" in caplog.text
    assert train(gaf(("TP53", "P04637"), ("TP53", "K7PPA8"))).genes == ["TP53"]


def test_a_table_with_ids_and_some_symbols(train):
    text = "Gene stable ID\tGene name\tGO term accession\n" + "".join(
        f"{id}\t{symbol}\t{TERM}\n" for id, symbol in (("g1", "A"), ("g2", ""), ("g3", "NA"), ("g4", "NA"))
    )
    assert train(text).genes == ["A", "g2", "g3", "g4"] and train(text, key="id").genes == ["g1", "g2", "g3", "g4"]


@pytest.mark.parametrize("spell", ["{:,}".format, "{:.1f}".format])
def test_ids_that_a_spreadsheet_formatted(train, spell):
    ids = gene_info((spell(7157), "TP53", "-"), (spell(12), "A", "-"), taxon=spell(9606))
    assert train(gaf(("TP53", "P04637")), ids).aliases.resolve(["7157", "12"]) == ["TP53", "A"]


def test_ids_cannot_be_the_key_where_there_are_none(train):
    with pytest.raises(gp.UserError, match="symbols but no ids"):
        train(f"symbol\tterm\nA\t{TERM}\n", key="id")


def test_the_official_symbol_and_a_subspecies(train):
    ids = gene_info((4535, "ND1", "-", "protein-coding", "MT-ND1"), (1, "A", "-")) + gene_info(
        (9, "ND1", "-"), taxon=63221
    )
    assert train(gaf(("MT-ND1", "P03886")), ids).aliases.resolve(["4535", "ND1", "9"]) == ["MT-ND1", "MT-ND1", None]
    with pytest.raises(gp.UserError, match="several species"):
        train(gaf(("A", "P03886")), ids.replace("63221", "10090"))


def test_isoforms_and_complexes_of_a_gpi(train):
    objects = [
        ("UniProtKB:P10000", "A", "PR:1", ""),
        ("PR:9", "hA/Phos", "PR:1", "UniProtKB:P10000"),
        ("X:C1", "A:B", "GO:0032991", ""),
    ]
    gpi = "".join(
        f"{id}\t{symbol}\tname\t\t{kind}\tNCBITaxon:9606\t\t{parent}\t\tNCBIGene:1{n}\t\n"
        for n, (id, symbol, kind, parent) in enumerate(objects)
    )
    gpad = "".join(
        f"{id}\t\tRO:1\t{TERM}\tPMID:1\tECO:0000314\t\t\t2020-01-01\tX\t\t\n"
        for id in ("UniProtKB:P10000-2", "PR:9", "X:C1")
    )
    assert train(gpad, gpi).genes == ["A"] and train(gpad, gpi, key="id").genes == ["P10000"]
    assert train(gpad, gpi).aliases.resolve(["10"]) == ["A"]


@pytest.mark.parametrize(
    "ids",
    [
        "Entry\tEntry Name\tGene Names\nX1\tP53_HUMAN\tTP53 LFS1\nX2\tCDK2_HUMAN\tCDK2\n",
        "HGNC ID\tApproved symbol\tAlias symbols\tUniProt ID\nHGNC:1\tTP53\tp53, LFS1\tX1, X3\nHGNC:2\tCDK2\t\tX2\n",
        "X1\tGene_Name\tTP53\nX1\tGene_Synonym\tLFS1\nX1\tGeneID\t7157\nX1\tUniRef50\tU\nX2\tGene_Name\tCDK2\n",
        "ID\tSymbol\tAlias\tEntrez\nX1\tTP53\tLFS1\t7157 /// 8\nX2\tCDK2\t\t1017\nX4\tCDK4\t\t1019\n",
        "ID\talias\tgene_assignment\nX1\tLFS1\tNM_1 // TP53 // a b /// NM_2 // TP53 // c\nX2\t\tNM_3 // CDK2 // d\n",
    ],
)
def test_cells_that_list_names(train, ids):
    aliases = train(gaf(("TP53", "P04637"), ("CDK2", "P24941")), ids).aliases
    assert aliases.resolve(["X1", "LFS1", "X2", "U"]) == ["TP53", "TP53", "CDK2", None]


FEATURE = "chr1\tsource\t{}\t1\t9\t.\t+\t.\t{}\n"
GENOMES = {
    "Ensembl": [
        ("chromosome", "ID=chromosome:1"),
        ("mRNA", "ID=transcript:T1;Parent=gene:G1;transcript_id=T1"),
        ("gene", "ID=gene:G1;Name=ABC;biotype=protein_coding;description=a kinase%2C small [Source:X];gene_id=G1"),
        ("exon", "Parent=transcript:T1;Name=E1"),
        ("CDS", "ID=CDS:P1;Parent=transcript:T1;protein_id=P1"),
        ("pseudogene", "ID=gene:G2;gene_id=G2"),
        ("mRNA", "ID=transcript:T2;Parent=gene:G2"),
    ],
    "NCBI": [
        (
            "gene",
            "ID=gene-ABC;Dbxref=GeneID:7;Name=ABC;description=a kinase%2C small;gene=ABC;"
            "gene_biotype=protein_coding;locus_tag=G1",
        ),
        ("mRNA", "ID=rna-T1;Parent=gene-ABC;Name=T1;gene=ABC"),
        ("CDS", "ID=cds-P1;Parent=rna-T1;Name=P1;product=isoform 1;protein_id=P1"),
        ("pseudogene", "ID=gene-G2;Name=G2;gene_biotype=pseudogene"),
        ("mRNA", "ID=rna-T2;Parent=gene-G2"),
    ],
    "GTF": [
        ("gene", 'gene_id "G1"; gene_name "ABC"; gene_type "protein_coding"; description "a kinase, small";'),
        ("CDS", 'gene_id "G1"; transcript_id "T1"; protein_id "P1";'),
        ("exon", 'transcript_id "T2"; gene_id "G2"; gene_biotype "unprocessed_pseudogene";'),
    ],
}


@pytest.mark.parametrize("name", GENOMES)
def test_transcripts_and_proteins_reach_their_gene(train, name):
    genome = "##gff-version 3\n" + "".join(FEATURE.format(*feature) for feature in GENOMES[name])
    found = train(f"P1\t{TERM}\nT1\tGO:0000002\nT2\t{TERM}\n", genome)
    assert found.genes == ["ABC", "G2"] and found.aliases.resolve(["G1", "T1", "P1", "E1"]) == ["ABC"] * 3 + [None]
    assert found.aliases.described == {"ABC": ("protein", "a kinase, small"), "G2": ("pseudogene", "")}


def test_hits_carry_their_type_and_description(cli, tmp_path):
    (tmp_path / "labels").write_text(
        gaf(("A", "P00001"), ("B", "P00002")).replace("a name", "Dubious open reading frame; unlikely")
    )
    (tmp_path / "ids").write_text(gene_info((1, "A", "-"), (3, "C", "-", "ncRNA", "-")))
    (tmp_path / "edges").write_text("A\tB\nA\t3\n")
    cli("annotations --gaf labels --ids ids -o train.h5")
    cli("build-networks --train train.h5 --edges edges -o networks.h5")
    cli("query networks.h5 --gene A --dubious -o hits.tsv")
    hits = table("hits.tsv").set_index("gene")[["gene_type", "description"]].to_dict("split")
    assert dict(zip(hits["index"], hits["data"])) == {
        "B": ["dubious ORF", "Dubious open reading frame"],
        "C": ["RNA", "about C"],
    }
