"""Dates as the numbers YYYYMMDD, with 0 for none."""

from datetime import date
from typing import Any

import numpy as np

from gopredict.model.arrays import Array


def in_years(dates: Any) -> Any:
    return dates // 10000 + (dates // 100 % 100 + dates % 100 / 31) / 12


def spelled(day: int) -> str:
    return f"{day // 10000}-{day // 100 % 100:02}-{day % 100:02}"


def latest(dates: Array) -> int:
    """The last of the dates that can be meant: not after today, nor among a few that follow a gap of two years."""
    dates = np.sort(dates[(dates > 0) & (dates <= int(date.today().strftime("%Y%m%d")))])
    if not len(dates):
        return 0
    few = max(len(dates) // 100, min(5, len(dates) // 10))
    last = dates[-1 - few :]
    gaps = np.flatnonzero(np.diff(in_years(last)) > 2)
    return int(last[gaps[0] if len(gaps) else -1])
