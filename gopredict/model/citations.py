"""What annotation rows cite in their With/From column."""

from dataclasses import dataclass, field, replace

import numpy as np

from gopredict.model.arrays import Array


def _none() -> Array:
    return np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class Citations:
    """Parallel arrays: annotation `row` cites `names[name]`, and first did so on `date`."""

    names: list[str] = field(default_factory=list)
    row: Array = field(default_factory=_none)
    name: Array = field(default_factory=_none)
    date: Array = field(default_factory=_none)

    def keeping(self, kept: Array) -> Citations:
        return replace(self, row=self.row[kept], name=self.name[kept], date=self.date[kept])

    def of_rows(self, rows: Array) -> Citations:
        """Those of the masked annotation rows, which are numbered anew."""
        own = self.keeping(rows[self.row])
        return replace(own, row=(np.cumsum(rows, dtype=np.int32) - 1)[own.row])
