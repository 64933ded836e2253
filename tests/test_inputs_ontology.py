"""Ontologies and annotation files as they really come."""

import gzip

import pytest
from worlds import gaf_row

import gopredict as gp

OBO = """format-version: 1.2
data-version: releases/2012-01-04

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0003674
name: molecular_function
namespace: molecular_function

[Term]
id: GO:0000001
name: growth
namespace: biological_process
alt_id: GO:0000091
def: "Has an is_a: GO:0000002 in its text." []
is_a: GO:0008150 ! biological_process
relationship: has_part GO:0000002 ! budding

[Term]
id: GO:0000002
name: budding
namespace: biological_process
is_a: GO:0008150 {source="x"} ! biological_process
relationship: part_of GO:0000001 ! growth

[Term]
id: GO:0000003
name: regulation of budding
namespace: biological_process
is_a: GO:0008150
relationship: regulates GO:0000002

[Term]
id: GO:0000004
name: bud kinase activity
namespace: molecular_function
is_a: GO:0003674
relationship: part_of GO:0000002

[Term]
id: GO:0000092
name: obsolete sprouting
namespace: biological_process
is_obsolete: true
replaced_by: GO:0000002

[Term]
id: GO:0000093
name: obsolete swelling
namespace: biological_process
is_obsolete: true
consider: GO:0000001

[Typedef]
id: part_of
name: part of
"""
GROWTH, BUDDING, REGULATION, KINASE = (f"GO:000000{number}" for number in range(1, 5))


@pytest.fixture
def read(tmp_path):
    def read(rows, obo=OBO, ids=None, key="symbol", **options):
        (tmp_path / "go.obo").write_text(obo)
        (tmp_path / "labels").write_text("\n".join(rows) + "\n")
        (tmp_path / "ids").write_text(ids or "")
        tables = [gp.read_aliases(tmp_path / "ids")] if ids else []
        records = gp.read_labels(gp.Source(tmp_path / "labels", options))
        return gp.annotate(records, gp.read_ontology(tmp_path / "go.obo") if obo else None, tables, key=key)

    return read


def labels(annotations):
    rows = zip(annotations.genes, annotations.labels.toarray())
    return {gene: {annotations.ontology.ids[term] for term in row.nonzero()[0]} for gene, row in rows}


def test_only_is_a_and_part_of_inside_an_aspect_are_followed(read):
    found = read([gaf_row("A", GROWTH), gaf_row("B", BUDDING), gaf_row("C", REGULATION), gaf_row("D", KINASE)])
    assert labels(found) == {"A": {GROWTH}, "B": {GROWTH, BUDDING}, "C": {REGULATION}, "D": {KINASE}}


def test_a_cycle_is_printed(read):
    with pytest.raises(gp.UserError, match=f"cycle, {GROWTH} -> {BUDDING} -> {GROWTH}"):
        read([gaf_row("A", GROWTH)], OBO.replace("has_part", "part_of"))


def test_alternative_and_replaced_ids_merge_and_other_obsolete_terms_are_counted(read):
    found = read(
        [gaf_row("A", GROWTH), gaf_row("A", "GO:0000091"), gaf_row("B", "GO:0000092"), gaf_row("B", "GO:0000093")]
    )
    assert labels(found) == {"A": {GROWTH}, "B": {GROWTH, BUDDING}} and len(found.gene) == 2
    assert found.sources[0].dropped == {"an obsolete term": 1}


def test_files_of_far_apart_dates(read, caplog):
    newer = [gaf_row("B", f"GO:190000{number}", date=20240301) for number in range(3)]
    read([gaf_row("A", GROWTH), gaf_row("C", GROWTH), newer[0]])
    assert all(text in caplog.text for text in ("GO:1900000", "2012-01-04", "2024-03-01"))
    with pytest.raises(gp.UserError, match=r"3 of 4 rows .*2012-01-04.* 2024-03-01"):
        read([gaf_row("A", GROWTH), *newer])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (OBO[: OBO.index("[Term]\nid: GO:0000002")].replace("has_part", "part_of").encode(), "is cut off"),
        (OBO[: OBO.index("name: regulation")].encode(), "is cut off"),
        (gzip.compress(OBO.encode())[:-30], "cut off or damaged"),
        (b"<!DOCTYPE html>\n<html><body>404 Not Found</body></html>", "web page"),
    ],
)
def test_a_broken_ontology_names_its_cause(tmp_path, content, cause):
    (tmp_path / "go.obo").write_bytes(content)
    with pytest.raises(gp.UserError, match=cause):
        gp.read_ontology(tmp_path / "go.obo")


def test_a_gaf_cut_in_its_last_row_is_an_error(read):
    with pytest.raises(gp.UserError, match="line 4: is cut off"):
        read([gaf_row(gene, GROWTH) for gene in "ABC"] + [gaf_row("D", GROWTH)[:20]])


@pytest.mark.parametrize("qualifier", ["NOT", "not", "NOT|contributes_to", "contributes_to|Not", "NOT|involved_in"])
def test_not_is_never_a_positive(read, qualifier):
    found = read([gaf_row("A", GROWTH, qualifier=qualifier), gaf_row("B", BUDDING, qualifier="involved_in")])
    assert labels(found) == {"A": set(), "B": {GROWTH, BUDDING}}
    assert found.denied.nnz == 1


def test_genes_with_only_nd_root_or_iea_rows_are_unannotated_and_never_negatives(read):
    from gopredict.propagation.negatives import negative_examples

    rows = [("A", GROWTH), ("B", KINASE), ("C", "GO:0008150", "ND"), ("D", "GO:0008150", "IDA"), ("E", KINASE, "IEA")]
    bias = gp.label_bias(read([gaf_row(*row) for row in rows]), gp.TermChoice(terms=(GROWTH,)))
    assert next(negative_examples(bias))["gene"] == ["B"]


def test_accessions_and_with_from_rows_merge_and_complexes_are_no_genes(read):
    rows = [gaf_row("A", GROWTH, id="P1", date=20110101), gaf_row("A", GROWTH, id="P2", date=20090101)] * 2
    found = read([*rows, gaf_row("A-B complex", GROWTH, kind="protein_complex")])
    assert (found.genes, found.date.tolist(), found.evidence_codes) == (["A"], [20090101], ["IDA"])
    assert found.aliases.resolve(["P1", "P2"]) == ["A", "A"]
    assert read(rows, key="id").genes == ["P1", "P2"]


GPI = "!gpi-version: 1.2\n" + "".join(f"DB\tID-{g}\t{g}\tname\t\tprotein\ttaxon:9606\t\t\t\n" for g in "ABC")
GENE_INFO = (
    "#tax_id\tGeneID\tSymbol"
    + "\tx" * 13
    + "\n"
    + "".join(f"9606\t{n}\t{g}" + "\t-" * 13 + "\n" for n, g in enumerate("ABC", 7))
)
SAME = [("A", BUDDING, ""), ("B", KINASE, ""), ("C", KINASE, "NOT")]


@pytest.mark.parametrize(
    ("rows", "ids"),
    [
        (["\t".join(gaf_row(g, t, qualifier=q).split("\t")[:15]) for g, t, q in SAME], None),
        (
            ["!gpa-version: 1.1"]
            + [f"DB\tID-{g}\t{q and 'NOT|'}enables\t{t}\tPMID:1\tECO:0000314\t\t\t20100101\tDB\t\t" for g, t, q in SAME]
            + [f"DB\tID-C\tenables\t{GROWTH}\tGO_REF:2\tECO:0000256\t\t\t20100101\tDB\t\t"],
            GPI,
        ),
        ([f"DB:ID-{g}\t{q}\tRO:0002327\t{t}\tPMID:1\tECO:0000314\t\t\t2010-01-01\tDB\t\t" for g, t, q in SAME], GPI),
        (
            ["#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory"]
            + [f"9606\t{n}\t{t}\tIDA\t{q} enables\tname\t-\tFunction" for n, (_, t, q) in enumerate(SAME, 7)],
            GENE_INFO,
        ),
        (["EntryID\tterm\taspect", f"A\t{BUDDING}\tBPO", f"B\t{KINASE}\tMFO"], None),
        ([f"{BUDDING},A", f"{KINASE},B"], None),
        ([f"A\t{BUDDING}; {GROWTH}", f"B\t{KINASE}"], None),
    ],
    ids=["gaf 1.0", "gpad 1.1", "gpad 2.0", "gene2go", "cafa", "term first", "lists"],
)
def test_every_label_format_gives_the_same_labels(read, rows, ids):
    assert {gene: terms for gene, terms in labels(read(rows, ids=ids)).items() if terms} == {
        "A": {BUDDING, GROWTH},
        "B": {KINASE},
    }


def test_several_species_are_never_merged_in_silence(read):
    rows = [gaf_row("A", GROWTH), gaf_row("A", KINASE, taxon=10090), gaf_row("B", KINASE, taxon="9606|taxon:562")]
    with pytest.raises(gp.UserError, match=r"several species: 9606 .* 10090"):
        read(rows)
    assert labels(read(rows, taxon="9606")) == {"A": {GROWTH}, "B": {KINASE}}


@pytest.mark.parametrize(
    "dates", [("2010-03-25", "2011-01-02"), ("25/03/2010", "02/01/2011"), ("3/25/2010", "1/2/2011")]
)
def test_dates_as_spreadsheets_write_them(read, dates):
    assert read([gaf_row(gene, GROWTH, date=date) for gene, date in zip("AB", dates)]).date.tolist() == [
        20100325,
        20110102,
    ]


def test_an_ambiguous_date_is_an_error(read):
    with pytest.raises(gp.UserError, match="day first or month first"):
        read([gaf_row("A", GROWTH, date="01/02/2011")])


def test_gene_sets_and_other_ontologies_go_through_the_whole_pipeline(cli, files, world, tmp_path):
    from worlds import summary, table

    sets = {f"PATHWAY {n}": [gene for gene, own in zip(world.genes, world.module) if own == n] for n in range(12)}
    for name, step in (("old", 2), ("new", 1)):
        (tmp_path / f"{name}.gmt").write_text(
            "".join(f"{s}\tna\t" + "\t".join(g[::step]) + "\n" for s, g in sets.items())
        )
    cli(f"run --labels old.gmt {files.sources} --truth new.gmt --report -o sets")
    assert summary("sets/metrics")["auc_roc"] > 0.9
    assert set(table("sets/predictions.tsv")["term"]) == sets.keys()

    for name in ("go.obo", "old.gaf", "new.gaf"):
        (tmp_path / name).write_text(
            (files.folder / name).read_text().replace("GO:", "HP:").replace("biological_process", "phenotype")
        )
    cli(f"run --obo go.obo --gaf old.gaf {files.sources} --aspect phenotype --truth new.gaf -o other")
    cli(f"run {files.labels} {files.sources} --aspect BP --method swsn-albias --truth {files.truth} -o go")
    assert summary("other/metrics") == summary("go/metrics")


def test_evidence_filters_keep_circular_evidence_out(cli, files, world):
    cli(f"annotations {files.labels} --evidence experimental --exclude-evidence imp -o train.h5")
    assert labels(gp.load("train.h5")) == {
        gene: terms
        for gene, terms in world.labels([row for row in world.old if row[2] == "IDA"]).items()
        if gene < "Y140W"
    }
    command = (
        f"evaluate {files.scores} --train {files.train} --truth {files.truth} --exclude-truth-evidence IDA -o metrics"
    )
    assert "adds nothing" in cli(command, fails=True).stderr
