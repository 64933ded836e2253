"""Damaged files give a result or a message, never a traceback."""

from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings, strategies as st
from test_inputs_ontology import GENE_INFO, GPI, OBO
from test_inputs_tables import HEADED, matrix, scan
from worlds import gaf_row

import gopredict as gp
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.readers.lists import read_manifest, read_named_numbers
from gopredict.io.readers.name_lists import read_names
from gopredict.io.readers.predictions import read_gold_standard


def networks(read):
    return lambda path: gp.build_networks(found if isinstance(found := read(path), list) else [found])


def aliases(path):
    from gopredict.genes.alias_tables import with_alias_tables
    from gopredict.model.aliases import Aliases

    return with_alias_tables(Aliases.of_names("AB"), [gp.read_aliases(path)])


def labels(path):
    return gp.annotate(gp.read_labels(path))


SEEDS = [
    (gp.read_ontology, OBO),
    (labels, "".join(gaf_row(gene, "GO:0000001") + "\n" for gene in "ABC")),
    (labels, "DB\tA\tenables\tGO:0000001\tPMID:1\tECO:0000314\t\t\t20100101\tDB\t\t\n" * 2),
    (labels, "gene,term,date\nA,GO:0000001,2010-01-01\nB,GO:0000002;GO:0000003,2011-01-01\n"),
    (labels, "one\tna\tA\ntwo\tna\tA\tB\nthree\tna\tA\tB\tC\n"),
    (networks(gp.read_edges), HEADED),
    (networks(gp.read_edges), "protein1 protein2 fusion combined_score\n4932.A 4932.B 0 710\n4932.B 4932.C 300 390\n"),
    (networks(gp.read_edges), "uniprotkb:A\tuniprotkb:B\t-\t-\t-\t-\t-\t-\t-\ttaxid:1\ttaxid:1\t-\t-\t-\t-\n" * 2),
    (networks(gp.read_profiles), matrix("gene\tw\tx\ty\tz")),
    (networks(gp.read_profiles), matrix("#1.2\n3\t4\nName\tDescription\tw\tx\ty\tz", "na")),
    (networks(gp.read_attributes), "gene,x,y\nA,1,0\nB,1,0\nC,0,1\n"),
    (networks(gp.read_attributes), "A\tx;y\nB\tx\nC\tz\n"),
    (networks(gp.read_attributes), scan("A", "PF1") + scan("B", "PF1") + scan("C", "PF2")),
    (aliases, GPI),
    (aliases, GENE_INFO),
    (aliases, "1\tA\tx|y\n2\tB\tz\n"),
    (gp.read_predictions, "AUTHOR me\nMODEL 1\nA\tGO:0000001\t0.5\nB\tGO:0000001\t0.25\nEND\n"),
    (read_gold_standard, "A\tGO:0000001\t1\nB\tGO:0000001\t0\n"),
    (read_named_numbers, "parameter\tvalue\nmu\t0.5\n"),
    (read_names, "gene\nA, B\nC\n"),
    (partial(read_manifest, kinds=SOURCE_KINDS), "kind\tpath\tname\nedges\tppi.tsv\tx\n"),
]
PIECES = [
    "\t",
    "\n",
    "\r",
    ",",
    ";",
    " ",
    '"',
    "#",
    "!",
    "|",
    ":",
    "",
    "-",
    "1",
    "1e999",
    "nan",
    "0,5",
    "é",
    "\0",
    "²",
    "[Term]\n",
    "\n\n",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 0, 1, 3, 12, 60, 1000]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=5,
)


@pytest.mark.parametrize(("read", "text"), SEEDS, ids=range(len(SEEDS)))
@settings(max_examples=60)
@given(edits=EDITS)
def test_damaged_files(tmp_path, read, text, edits):
    for place, removed, piece in edits:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + removed :]
    (tmp_path / "file").write_text(text)
    with suppress(gp.UserError):
        assert read(tmp_path / "file") is not None
