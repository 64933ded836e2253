"""Splitting text into cells, against Python's own parsers."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from test_inputs_tables import LAYOUTS, source  # noqa: F401

import gopredict as gp
from gopredict.io.readers.grid import Grid, OpenQuote, coded, united

# ruff: noqa: F811

NAME = st.text('ab1é ,;|"', min_size=1, max_size=4).filter(lambda name: name.strip(' ,;"') and name == name.strip())
SEEDED = settings(max_examples=150, deadline=None, derandomize=True)


def cells(text, separator, width):
    grid = Grid.of(text, separator)
    found = united([coded([grid.take(range(width))])])
    return dict(zip(grid.lines, np.array(found).reshape(-1, width).tolist()))


@SEEDED
@given(
    st.lists(st.lists(NAME, max_size=5), max_size=6),
    st.sampled_from(",;| "),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_ragged_and_quoted_rows_read_as_the_csv_module_wrote_them(rows, separator, quoting):
    csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    assert cells(text.getvalue(), separator, 4) == {at: [*row, *[""] * 4][:4] for at, row in enumerate(rows) if row}


@SEEDED
@given(st.text("ab \t\n", max_size=40))
def test_aligned_columns_split_as_str_split_does(text):
    rows = dict(enumerate(map(str.split, text.split("\n"))))
    assert cells(text, " ", 3) == {at: [*row, "", "", ""][:3] for at, row in rows.items() if row}


def test_a_quote_counts_only_at_the_start_of_a_cell():
    assert cells('5" tail,b\n"c,d",e', ",", 2) == {0: ['5" tail', "b"], 1: ["c,d", "e"]}
    with pytest.raises(OpenQuote, match="2"):
        Grid.of('a,b\n\nc,"d\ne",f\n', ",")


@SEEDED
@given(st.lists(st.floats(allow_nan=False), min_size=1), st.sampled_from(["{!r}", "{:+.17e}", ' "{!r}"']))
def test_numbers_are_read_to_the_last_bit(numbers, form):
    values, textual = Grid.of("\n".join(map(form.format, numbers)), ",").numbers([0])
    assert values[:, 0].tolist() == numbers and not textual.any()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unusual_cells_in_any_layout(source, layout):
    header = "gene\tnote\tw\tx\ty\tz\n"
    text = header + "007\tsome\t1.5\tNA\t3\t1e-3\nB\ttext\t0.25\t2\t(4)\t5\nC\there\t2.5\t7\t1_2\t6\n"
    text += "D\tshort\t1.5\t1\t2\n" + "".join(f"G{n}\tmore\t{n}.5\t2\t3\t4\n" for n in range(9)) + header
    table = gp.read_profiles(source(LAYOUTS[layout](text))).table.set_index("gene").dropna(axis=1, how="all")
    expected = [[1.5, np.nan, 3, 0.001], [0.25, 2, -4, 5], [2.5, 7, np.nan, 6], [1.5, 1, 2, np.nan]]
    np.testing.assert_array_equal(table, expected + [[n + 0.5, 2, 3, 4] for n in range(9)])
    assert list(table.index[:2]) == ["007", "B"]


@pytest.mark.parametrize("chunk", [64, 2**22])
def test_a_late_decimal_comma_settles_what_earlier_points_meant(source, monkeypatch, chunk):
    monkeypatch.setattr("gopredict.io.readers.source._CHUNK", chunk)
    text = "a;b;weight\n" + "".join(f"A{n};B{n};1.500\n" for n in range(100)) + "C;D;0,25\n"
    assert gp.read_edges(source(text))[0].table["weight"].tolist() == [1500] * 100 + [0.25]


@pytest.mark.parametrize("form", ["{:.2f}", "{:.18e}", "{:d},0"])
def test_flags_count_however_the_numbers_are_written(source, form):
    text = "gene\tPF1\tPF2\tPF3\n" + "".join(f"G{n}\t{form.format(n % 2)}\t{n // 3}\t0\n" for n in range(4))
    found = gp.read_attributes(source(text)).table
    assert set(zip(found["gene"], found["feature"])) == {("G1", "PF1"), ("G3", "PF1"), ("G3", "PF2")}
