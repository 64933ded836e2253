"""Labels, escaped names, weights and options."""

from itertools import permutations

import numpy as np
import pytest
from test_inputs_tables import CLEAN, matrix, source  # noqa: F401

import gopredict as gp
from gopredict.io.readers.lists import read_named_numbers, read_weights
from gopredict.io.readers.name_lists import read_names

# ruff: noqa: F811


def labelled(values, heading="", order=(0, 1, 2)):
    rows = [("gene", "term", heading)] * bool(heading) + [(f"AB{n}", "GO:0000001", v) for n, v in enumerate(values)]
    return "".join("\t".join(row[column] for column in order) + "\n" for row in rows)


def positives(source):
    table = gp.read_labels(source).table
    return (table[~table["negated"]] if "negated" in table else table)["gene"].tolist()


@pytest.mark.parametrize("heading", ["", "label", "member", "class"])
@pytest.mark.parametrize("pair", ["1 0", "1 -1", "1.0 0.0", "yes no", "TRUE FALSE", "T F", "positive negative", "+ -"])
def test_negative_labels_are_negated(source, heading, pair):
    yes, no = pair.split()
    for order in permutations(range(3)):
        table = gp.read_labels(source(labelled([no, yes, no, yes], heading, order))).table
        assert dict(zip(table["gene"], table["negated"])) == {"AB0": True, "AB1": False, "AB2": True, "AB3": False}


@pytest.mark.parametrize("heading", ["", "label"])
@pytest.mark.parametrize(("first", "last"), [("1", "0"), ("-", "+")])
def test_labels_in_sorted_files(source, heading, first, last):
    assert len(positives(source(labelled([first] * 500 + [last], heading)))) == (500 if first == "1" else 1)


@pytest.mark.parametrize("heading", ["", "label"])
@pytest.mark.parametrize("stray", ["maybe", "2", "", "NA"])
def test_a_stray_label(source, heading, stray):
    with pytest.raises(gp.UserError, match=f"line {4 + bool(heading)}: the label '{stray}'"):
        gp.read_labels(source(labelled(["1", "0", "1", stray, "0"], heading)))


@pytest.mark.parametrize(
    ("values", "heading", "expected"),
    [
        ("0.5 0 1", "score", [0, 2]),
        ("0.5 0.0 0.25", "", [0, 2]),
        ("yes no no", "negated", [1, 2]),
        ("true false false", "negation", [1, 2]),
        ("0.5 0 1", "pvalue", [0, 1, 2]),
        ("+ - +", "strand", [0, 1, 2]),
        ("- - -", "", [0, 1, 2]),
        ("F F F", "", [0, 1, 2]),
        ("1 1 2", "count", [0, 1, 2]),
    ],
)
def test_other_columns(source, values, heading, expected):
    assert positives(source(labelled(values.split(), heading))) == [f"AB{n}" for n in expected]


def test_two_columns_of_labels_need_a_choice(source):
    text = "gene\tterm\tseen\tholds\nA\tGO:0000001\tno\tyes\nB\tGO:0000001\tyes\tno\n"
    with pytest.raises(gp.UserError, match="GENE,TERM,LABEL"):
        positives(source(text))
    assert positives(source(text, columns="gene,term,holds")) == ["A"]
    assert positives(source(text, columns="gene,term")) == ["A", "B"]


@pytest.mark.parametrize(
    ("written", "name"),
    [*((f"'{mark}x", f"{mark}x") for mark in '=+-@"#!`'), ("''=x", "'=x"), ("'x", "'x"), ('\'"x"', '"x"')],
)
def test_escaped_names(source, written, name):
    assert read_names(source(f"{written}\nB\n")) == [name, "B"]
    assert read_named_numbers(source(f"{written}\t1\nB\t2\n")) == {name: 1, "B": 2}
    for mark in "\t,":
        assert gp.read_edges(source(f"{written}\tB\nB\tC\n".replace("\t", mark)))[0].table["a"].iloc[0] == name
        for text, file in (
            (f"gene\t{written}\ty\n{written}\t1\t0\nB\t0\t1\n", "flags"),
            (f"{written}\tna\t{written}\n", "x.gmt"),
        ):
            first = gp.read_attributes(source(text.replace("\t", mark), file)).table.iloc[0]
            assert (first["gene"], first["feature"]) == (name, name)


@pytest.mark.parametrize("names", [["ppi"], ["7"], ["network"], ["1", "2", "weight", "network", "NA", "=x", "a b, c"]])
def test_weights_come_back_exactly(source, names):
    weights = dict(zip(names, (np.random.default_rng(0).random(9) ** 9).tolist()))
    rows = [f"{name}\t{weight!r}\n".replace("=", "'=") for name, weight in weights.items()]
    assert read_weights(source("network\tweight\n" + "".join(rows))) == weights
    for terms in (["GO:0000001"], ["term", "3"]):
        text = "term\tnetwork\tweight\n" + "".join(f"{term}\t{row}" for term in terms for row in rows)
        assert read_weights(source(text)) == dict.fromkeys(terms, weights)


@pytest.mark.parametrize("row", ["a\t2", "b\tmuch", "\t2"])
def test_a_faulty_weight(source, row):
    with pytest.raises(gp.UserError, match="line 4"):
        read_weights(source(f"network\tweight\na\t1\nc\t1\n{row}\n"))


@pytest.mark.parametrize(
    ("read", "text", "foreign"),
    [
        (lambda source: gp.read_edges(source)[0], CLEAN, "log"),
        (gp.read_profiles, matrix("gene\tw\tx\ty\tz"), "channels"),
        (gp.read_attributes, "A\tx\nB\tx\n", "correlation"),
    ],
)
def test_options_from_python(source, read, text, foreign):
    path = source(text).path
    assert read(gp.Source(path, {"top_k": 5})).options["top_k"] == 5
    for options, cause in (({"top-k": 0.5}, "whole number"), ({"topk": 5}, "unknown option"), ({foreign: 1}, "is for")):
        with pytest.raises(gp.UserError, match=cause):
            read(gp.Source(path, options))


def test_option_values_become_text(source):
    assert source(CLEAN, columns=[2, 1], header=False, log=None).options == {"columns": "2,1", "header": "False"}


def test_sets_may_have_labels_but_weighted_edges_are_no_sets(source):
    assert positives(source("A\tstress\t1\nB\tstress\t0\n")) == ["A"]
    with pytest.raises(gp.UserError, match="no column of term ids"):
        positives(source(CLEAN))
