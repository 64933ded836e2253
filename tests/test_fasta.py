"""FASTA files, tables of hits and embeddings, as people have them."""

from pathlib import Path

import h5py
import numpy as np
import pytest

import gopredict as gp

A, B = "MKVLAAGIVGLLLAQWERTYHPNDCFSMKEEL", "MSTNPKPQRKTKRNTNRRPQDVKFPGGGQIVG"
CLEAN = f">a1 GN=one\n{A}\n>b2 GN=two\n{B}\n"


@pytest.fixture
def read(cli):
    def read(text, reader=gp.read_sequences, options=""):
        Path("file").write_bytes(text.encode())
        return reader("file" + options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        f">a1 GN=one\n{A[:9]}\n{A[9:]}\n\n>b2 GN=two\n{B}",
        f">a1 GN=one\n{A.lower()}*\n>b2 GN=two\n{B}.\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"My proteins\n;a comment\n> b2\tGN=two\n{B}\n>a1 GN=one\n  1 {A[:10]} {A[10:20]}\n 21 {A[20:]}\n",
        f'">a1 GN=one"\n{A[:5]}--{A[5:]}\n>empty\n>b2 GN=two\n{B}\n>a1 GN=one\n{A[:20]}\n>b2 GN=two\n{B}\n',
        CLEAN + ">rna\n" + "ACGT" * 20,
    ],
)
def test_untidy_files_read_like_the_clean_one(read, text):
    assert read(text).table.to_numpy().tolist() == read(CLEAN).table.to_numpy().tolist()
    assert read(CLEAN).table["sequence"].tolist() == [A, B]


@pytest.mark.parametrize(
    ("header", "name", "id", "symbol", "taxon"),
    [
        ("sp|P04637-2|P53_HUMAN Isoform 2 OS=Homo sapiens OX=9606 GN=TP53 PE=1", "P04637-2", "P04637", "TP53", 9606),
        (
            "sp|Q04847|ROY1_YEAST F-box OS=Saccharomyces cerevisiae OX=559292 GN=ROY1",
            "Q04847",
            "ROY1_YEAST",
            "ROY1",
            4932,
        ),
        (
            "ENSP01.4 pep gene:ENSG00000141510.18 gene_symbol:TP53 description:p53 [Source]",
            "ENSP01.4",
            "ENSG00000141510",
            "TP53",
            0,
        ),
        ("NP_000537.3 cellular tumor antigen p53 [Homo sapiens]", "NP_000537.3", "NP_000537", "", 9606),
        ("lcl|NC_1.3_prot_1 [gene=thrL] [locus_tag=b0001] [protein=leader]", "lcl|NC_1.3_prot_1", "b0001", "thrL", 0),
        ("YAL001C TFC3 SGDID:S000000001, Chr I", "YAL001C", "S000000001", "", 0),
        ("AT1G01010.1 | Symbols: NAC001, ANAC001 | NAC domain", "AT1G01010.1", "AT1G01010", "NAC001", 0),
    ],
)
def test_each_databases_headers(read, header, name, id, symbol, taxon):
    row = read(f">{header}\n{A}*{B}\n").table.iloc[0]
    assert (row["gene"], row["symbol"], row["taxon"], row["sequence"]) == (name, symbol, taxon, f"{A}X{B}")
    assert id in row["ids"].split()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (">g1\nATGGCCNNTTAGGCATAA\n>g2\natgcgtacgtagcuag\n", "nucleotides"),
        (">chr1\n" + "ACGT" * 30_000, "looks like DNA"),
        (f">a\n{A}>b\n{B}\n", "line 1: .*must start a new line"),
        (f">a\n{A}\n>b\nMK?L\n", r"line 3: .*'\?'"),
        (f"a\t{A}\nb\t{B}\n", "not in FASTA format"),
        ("@read\nACGT\n+\n>III\n", "not in FASTA format"),
        (">a\n>b\n", "no sequences"),
        ("", "no sequences"),
    ],
)
def test_what_is_no_proteome_is_refused(read, text, cause):
    with pytest.raises(gp.UserError, match=cause):
        read(text)


def test_entries_survive_the_edges_of_chunks(read, monkeypatch):
    text = "".join(f">p{number:02}\n{A}\n{B[:number]}\n" for number in range(1, 30))
    expected = read(text).table
    monkeypatch.setattr("gopredict.io.readers.source._CHUNK", 7)
    assert read(text).table.equals(expected) and expected.index[2] == 7


ROWS = [
    "a\tsp|Q1|X_MOUSE\t50.0\t100\t50\t0\t1\t100\t3\t102\t1e-30\t120",
    "a\tb\t25.0\t80\t60\t1\t11\t90\t1\t80\t2e-05\t44.5",
]
FIELDS = "query acc.ver, subject acc.ver, % identity, alignment length, mismatches, gap opens, q. start, q. end"


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "\n".join(ROWS).replace("\t", ","),
        "\n".join(ROWS).replace("50.0", "0.500").replace("25.0", "0.250"),
        f"# BLASTP 2.12.0+\n# Fields: {FIELDS}, s. start, s. end, evalue, bit score\n" + "\n# 1 hit\n".join(ROWS),
        "\n".join(ROWS) + "\nc\t*\t-1\t-1\t-1\t-1\t-1\t-1\t-1\t-1\t-1\t-1\n",
        "target\tquery\tbits\tevalue\tfident\tqstart\tqend\nQ1\ta\t120\t1e-30\t.5\t1\t100\nb\ta\t44.5\t2E-5\t.25\t11\t90\n",
    ],
)
def test_each_programs_hits(read, text):
    found = read(text, gp.read_hits).table[["query", "target", "identity", "start", "end", "bits"]]
    assert found.to_numpy().tolist() == [["a", "Q1", 0.5, 1, 100, 120], ["a", "b", 0.25, 11, 90, 44.5]]


def test_other_columns_without_headings_are_not_guessed(read):
    with pytest.raises(gp.UserError, match="usual 12 columns"):
        read("a\tb\t1e-30\t120\t50.0\na\tc\t1e-10\t60\t30.0\n", gp.read_hits)


def test_places_with_a_point_are_whole_numbers_or_an_error(read):
    row = "a\tb\t50.0\t1300.0\t5.0\t0.0\t1.0\t{}\t1.0\t900.0\t1e-30\t120\n"
    assert read(row.format("1290.0"), gp.read_hits).table["end"].tolist() == [1290]
    with pytest.raises(gp.UserError, match="no whole numbers"):
        read(row.format("900") * 3000 + row.format("1.290"), gp.read_hits)


def test_embeddings_in_each_layout(read):
    vectors, names = np.arange(12, dtype=np.float16).reshape(3, 4) ** 2, ["P1", "P2", "P3"]
    with (
        h5py.File("protein.h5", "w") as whole,
        h5py.File("residue.h5", "w") as each,
        h5py.File("matrix.h5", "w") as one,
    ):
        whole.update(zip(names, vectors))
        each.update({name: [vector - 1, vector + 1] for name, vector in zip(names, vectors)})
        one.update(ids=names, embeddings=vectors)
    text = "".join(f"sp|{name}|X,{','.join(map(str, row))}\n" for name, row in zip(names, vectors))
    for found in (*map(gp.read_embeddings, ("protein.h5", "residue.h5", "matrix.h5")), read(text, gp.read_embeddings)):
        assert found.proteins.names == names and (found.vectors == vectors).all()
    with h5py.File("protein.h5", "a") as whole:
        whole["P4"] = np.ones(7)
    with pytest.raises(gp.UserError, match="models cannot mix"):
        gp.read_embeddings("protein.h5")
    with pytest.raises(gp.UserError, match=r"P2\|X has a value that is missing"):
        read(text.replace("25.0", "NA"), gp.read_embeddings)
