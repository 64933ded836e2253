"""Inputs that are too deep, too long or very wide."""

import gzip
import io
import sys
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path
from test_inputs_tables import LAYOUTS, source  # noqa: F401

import gopredict as gp
from gopredict.evidence.kinds import SOURCE_KINDS
from gopredict.io.readers import gmt, lists, name_lists, obo
from gopredict.io.readers.limits import ListLimit
from gopredict.model.ontology import Ontology

# ruff: noqa: F811


def ontology(parents):
    stanzas = (
        f"[Term]\nid: T:{term}\nname: t\n" + "".join(f"is_a: T:{parent}\n" for parent in above)
        for term, above in enumerate(parents)
    )
    return "\n".join(stanzas)


def chain(depth):
    return ontology([[], *([term] for term in range(depth - 1))])


def test_depth(source):
    assert gp.read_ontology(source(chain(200))).lineage.nnz == 200 * 201 // 2
    with pytest.raises(gp.UserError, match="more than 200 levels"):
        gp.read_ontology(source(chain(201)))


def test_a_cycle_is_named_without_the_terms_below_it(source):
    with pytest.raises(gp.UserError, match="cycle, T:1 -> T:2 -> T:1:"):
        gp.read_ontology(source(ontology([[1], [2, 3], [1], []])))


@pytest.mark.parametrize("density", [0, 0.03, 0.5])
def test_lineage_is_reachability(density):
    rng = np.random.default_rng(0)
    ids = [str(term) for term in rng.permutation(80)]
    links = [(ids[child], ids[parent]) for child, parent in np.argwhere(np.tril(rng.random((80, 80)) < density, -1))]
    built = Ontology.build(dict.fromkeys(ids, ("t", "a")), links)
    np.testing.assert_array_equal(built.lineage.toarray(), np.isfinite(shortest_path(built.parents)))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_MIB", "MiB"), ("MAX_TERMS", "terms"), ("MAX_LINES", "lines"), ("MAX_ANCESTORS", "pairs")],
)
def test_the_size_of_an_ontology(source, monkeypatch, limit, cause):
    monkeypatch.setattr(obo, limit, 0)
    with pytest.raises(gp.UserError, match=f"more than 0 {cause}"):
        gp.read_ontology(source(chain(3)))


def test_ancestors_must_fit_in_memory(source):
    flat, deep = ontology([[]] + [[0]] * 1199), ontology([[]] + [[min(term, 198)] for term in range(1199)])
    assert len(gp.read_ontology(source(flat), gp.Executor(1, 2**22))) == 1200
    with pytest.raises(gp.UserError, match="memory budget"):
        gp.read_ontology(source(deep), gp.Executor(1, 2**22))


LISTS = [
    (gp.read_names, name_lists, "NAMES", "A\nB\n"),
    (lists.read_weights, lists, "NAMED_NUMBERS", "A\t1\nB\t2\n"),
    (partial(lists.read_manifest, kinds=SOURCE_KINDS), lists, "MANIFEST", "kind\tpath\nedges\ta\n"),
    (gp.read_attributes, gmt, "GMT", "x\tna\tA\ny\tna\tA\tB\nz\tna\tA\tB\tC\n"),
]


@pytest.mark.parametrize(("read", "module", "name", "text"), LISTS)
def test_lists(source, monkeypatch, read, module, name, text):
    with pytest.raises(gp.UserError, match="memory budget"):
        read(source(text), executor=gp.Executor(1, 100))
    for sizes, cause in (((1, 99, 1), "1 lines"), ((9, 1, 1), "1 words"), ((9, 99, 0), "0 MiB")):
        monkeypatch.setattr(module, name, ListLimit("this", *sizes))
        with pytest.raises(gp.UserError, match=f"more than {cause}"):
            read(source(text))


@pytest.mark.parametrize("filler", ["\n", "#\n", ",,\n"])
@pytest.mark.parametrize(
    ("read", "start"),
    [(gp.read_edges, ""), (gp.read_edges, "A\tB\n" * 500), (gp.read_ontology, chain(2)), (gp.read_names, "A\n")],
    ids=["before rows", "after rows", "ontology", "list"],
)
def test_endless_filler(source, read, start, filler):
    text = gzip.compress(start.encode()) + gzip.compress(filler.encode() * 2**20) * 100
    with pytest.raises(gp.UserError, match="blank or comment lines"):
        read(source(text))


def test_endless_filler_from_a_pipe(monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=(pipe := io.BytesIO(b"\n" * 2**24))))
    with pytest.raises(gp.UserError, match="blank or comment lines"):
        gp.Source("-")
    assert pipe.read(1)


def test_wide_flags(source):
    has = np.random.default_rng(0).random((5, 20_000)) < 0.1
    rows = [["gene", *(f"PF{n}" for n in range(20_000))], *([f"G{n}", *row] for n, row in enumerate(has * 1))]
    found = gp.read_attributes(source("".join("\t".join(map(str, row)) + "\n" for row in rows))).table
    assert set(zip(found["gene"], found["feature"])) == {(f"G{gene}", f"PF{n}") for gene, n in np.argwhere(has)}


def test_an_open_quote_among_flags(source):
    with pytest.raises(gp.UserError, match="line 5: a quote opens"):
        gp.read_attributes(source('gene,x,y\nA,1,0\nB,0,1\nC,1,1\n"D,1,1\n', separator="comma", format="matrix"))
