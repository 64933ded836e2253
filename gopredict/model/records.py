"""What a reader gives: a plain table, and the account of the rows that did not make it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from gopredict.errors import examples
from gopredict.model.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceReport:
    """How one source fared, as kept in artifacts. The `lines` of the dropped rows are not stored."""

    name: str
    kind: str
    rows: int
    names: int
    matched: int
    dropped: dict[str, int]
    lines: dict[str, Array] = field(default_factory=dict, compare=False, repr=False)


@dataclass(eq=False)
class Records:
    """One source as a table whose index is the line number. Text columns are categorical.

    Columns by kind: edges `a`, `b`, `weight`; profiles `gene` and a number for each sample; attributes
    `gene`, `feature`; aliases `group`, `name`, `role`, `column`; predictions `gene`, `term`, `score`; labels `gene`,
    `term` and any of `object_id`, `synonyms`, `evidence`, `date`, `negated`, `term_name`, `database`, `type`,
    `description`.
    """

    name: str
    kind: str
    table: pd.DataFrame
    origin: str = ""
    rows: int = 0
    names: int = 0
    matched: int = 0
    dropped: dict[str, Array] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    # The source's own: the latest account of each of its tables, from which the dropped rows can be listed.
    reports: dict[str, SourceReport] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.origin = self.origin or self.name
        self.rows = self.rows or len(self.table)
        for column in self.table.select_dtypes(exclude=["number", "bool", "category"]):
            self.table = self.table.astype({column: "category"})

    def copy(self) -> Records:
        """For a stage to work on, so that the caller's table and account stay as they are."""
        return replace(self, table=self.table.copy(deep=False), dropped=dict(self.dropped), options=dict(self.options))

    def note(self, rows: Any, reason: str) -> None:
        """Account for the masked rows, which the caller leaves out by itself."""
        if (rows := np.asarray(rows)).any():
            lines = self.table.index[rows].to_numpy()
            self.dropped[reason] = np.concatenate([self.dropped.get(reason, lines[:0]), lines])

    def drop(self, rows: Any, reason: str) -> None:
        self.note(rows, reason)
        if (rows := np.asarray(rows)).any():
            self.table = self.table[~rows]

    def distinct(self, *columns: str) -> list[str]:
        """The values in use in text columns, sorted."""
        values: list[str] = []
        for column in columns:
            cells = self.table[column].array
            used = np.zeros(len(cells.categories), bool)
            used[cells.codes] = True
            values += cells.categories[used].tolist()
        return [value for value, _ in groupby(sorted(values))]

    def each(self, column: str, convert: Any, dtype: Any = None) -> Array:
        """A function of a text column, worked out once for each distinct value."""
        cells = self.table[column].array
        values = np.array(list(map(convert, cells.categories.tolist())), dtype)
        if dtype is bool and values.sum() <= 1:
            # The usual test of a large table, which a comparison answers much faster than a look-up.
            return cells.codes == (int(values.argmax()) if values.any() else -2)
        return values[cells.codes]

    def rewrite(self, column: str, convert: Callable[..., str], into: str = "") -> None:
        """Apply a function to each distinct value of a text column."""
        import pandas as pd

        cells = self.table[column].array
        codes, distinct = pd.factorize(np.array([*map(convert, cells.categories.tolist()), ""], object))
        rewritten = pd.Categorical.from_codes(codes.astype(np.int32)[cells.codes], distinct, validate=False)
        self.table = self.table.assign(**{into or column: rewritten})

    def report(self) -> SourceReport:
        """Log the account and return it."""
        match = f", {self.matched:,} of {self.names:,} names known ({self.matched / max(1, self.names):.0%})"
        log.info("%s: %s rows%s", self.name, f"{self.rows:,}", match if self.names else "")
        if remark := self.options.get("remark"):
            log.info("  %s", remark)
        for reason, lines in self.dropped.items():
            level = logging.WARNING if reason.startswith("malformed") else logging.INFO
            where = f"{self.name}: " if level == logging.WARNING else "  "
            log.log(level, "%sdropped %s: %s (line %s)", where, f"{len(lines):,}", reason, examples(lines, 3))
        counts = {reason: len(lines) for reason, lines in self.dropped.items()}
        self.reports[self.name] = SourceReport(
            self.name, self.kind, self.rows, self.names, self.matched, counts, self.dropped
        )
        return self.reports[self.name]
