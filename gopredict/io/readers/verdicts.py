"""Columns of a gene-term table that say whether a row holds: labels such as 1 and 0, or scores."""

import logging
import re

import numpy as np

from gopredict.io.readers.cells import MISSING, is_number, plain
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.numbers import parse_numbers
from gopredict.io.readers.table import Table
from gopredict.model.arrays import Array
from gopredict.model.records import Records

log = logging.getLogger(__name__)
_POSITIVE = ("1", "+1", "1.0", "1,0", "+", "positive", "pos", "true", "t", "yes", "y")
_NEGATIVE = ("0", "-1", "0.0", "0,0", "-1.0", "-1,0", "-", "negative", "neg", "false", "no", "n")
_LABELS = {*_POSITIVE, *_NEGATIVE, "f"}
_INVERSE_HEADING = r"(is)?(not|negated|negation|negative)"
_LABEL_HEADING = r"(is|true|class)?(label|positive)|truth"
_SCORE_HEADING = r".*(score|probability|confidence|weight)|prob|prediction|value"


def shows_labels(layout: Layout, column: int) -> bool:
    """A lone F is GO's aspect more often than it is false."""
    cells = [cell.lower() for cell in layout.cells(column)]
    return 2 * sum(cell in _LABELS for cell in cells) > len(cells) and ("f" not in cells or "t" in cells)


def verdict_columns(layout: Layout, spare: list[int], headed_only: bool) -> list[int]:
    """The spare columns that may hold labels or scores. With `headed_only`, any other heading rules a column out."""
    found = []
    for column in spare:
        heading, labels = plain(layout.heading(column)), shows_labels(layout, column)
        if labels and re.fullmatch(f"{_LABEL_HEADING}|{_INVERSE_HEADING}", heading):
            return [column]
        if not heading or re.fullmatch(f"{_SCORE_HEADING}|{_LABEL_HEADING}", heading):
            found += [column] if labels or layout.is_numeric(column) else []
        elif labels and not headed_only and heading != "strand" and not _only_marks(layout, column):
            found.append(column)
    return found


def _only_marks(layout: Layout, column: int) -> bool:
    """Ones among blanks, as in BioMart's column of canonical transcripts."""
    cells = layout.cells(column)
    return len(cells) < len(layout.sample) and set(cells) == {"1"}


def apply_verdicts(table: Table, records: Records, columns: dict[str, int], chosen: bool) -> None:
    """Mark the rows with a negative label as `negated` or, with no labels, drop those that score 0."""
    headings = {name: plain(table.layout.heading(column)) for name, column in columns.items()}
    labels = [name for name in columns if _holds_labels(records, name, headings[name])]
    scores = [
        name
        for name, column in columns.items()
        if chosen or (table.layout.is_numeric(column) and re.fullmatch(f"|{_SCORE_HEADING}", headings[name]))
    ]
    scores = [] if labels else [name for name in scores if (_scores(table, records, name, strict=False) <= 0).any()]
    if len(labels + scores) > 1:
        raise table.source.error(
            "several columns could say whether a row holds: choose with FILE:columns=GENE,TERM,LABEL from "
            + table.describe_columns()
        )
    for name in labels:
        negated = negative_labels(table, records, name) != bool(re.fullmatch(_INVERSE_HEADING, headings[name]))
        log.info("%s: column %d labels %s rows as negative", records.name, columns[name] + 1, f"{negated.sum():,}")
        records.table = records.table.assign(negated=negated)
    for name in scores or [name for name in columns if chosen and not labels]:
        records.drop(_scores(table, records, name, strict=True) <= 0, "a score of 0 or less")
    records.table = records.table.drop(columns=list(columns))


def negative_labels(table: Table, records: Records, column: str) -> Array:
    """A mask of the rows whose label is negative."""
    stray = records.each(column, lambda cell: cell.lower() not in _LABELS, bool)
    remedy = f"; if column {int(column) + 1} holds no labels, say FILE:columns=GENE,TERM" if column.isdecimal() else ""
    _refuse(table, records, column, stray, "the label {!r} is neither positive (1) nor negative (0 or -1)" + remedy)
    return records.each(column, lambda cell: cell.lower() not in _POSITIVE, bool)


def _holds_labels(records: Records, column: str, heading: str) -> bool:
    """Judged on the whole column, since files are often sorted by it."""
    if re.fullmatch(f"{_LABEL_HEADING}|{_INVERSE_HEADING}", heading):
        return True
    cells = {cell.lower() for cell in records.distinct(column)}
    # One other whole number among 0s and 1s is a slip. Any more, and these are scores or counts.
    numbers = [cell for cell in cells - _LABELS if is_number(cell)]
    slip = len(numbers) == 1 and numbers[0].isdecimal() and not cells.isdisjoint(_NEGATIVE)
    if numbers and (not slip or re.fullmatch(_SCORE_HEADING, heading)):
        return False
    # Dashes alone only fill an empty column.
    given = records.each(column, lambda cell: cell not in MISSING, bool)
    return bool(2 * (given & records.each(column, lambda cell: cell.lower() in _LABELS, bool)).sum() > given.sum())


def _scores(table: Table, records: Records, column: str, strict: bool) -> Array:
    cells = records.table[column].array
    values, unreadable = parse_numbers(cells.categories.tolist(), cells.codes, records.table.index, table.source)
    _refuse(table, records, column, np.isnan(values) if strict else unreadable, "the score {!r} is not a number")
    return values


def _refuse(table: Table, records: Records, column: str, rows: Array, cause: str) -> None:
    if rows.any():
        cells = records.table[column][rows]
        raise table.source.error(cause.format(cells.iloc[0]), int(cells.index[0]))
