"""Sorting by small whole numbers, in linear time."""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.model.arrays import Array


def grouped(groups: Array, count: int) -> tuple[Array, Array]:
    """Where each group starts, and the stable order by group. Items of group -1 are left out."""
    starts, order = np.zeros(count + 2, np.int64), np.empty(len(groups), np.int64)
    _sort(groups.astype(np.int32, copy=False), starts, order)
    return starts[:-1], order[: starts[-1]]


@kernel
def _sort(groups: Array, starts: Array, order: Array) -> None:
    for group in groups:
        if group >= 0:
            starts[np.uint32(group + 2)] += 1
    for group in range(2, len(starts)):
        starts[group] += starts[group - 1]
    for item in range(len(groups)):
        if groups[item] >= 0:
            following = np.uint32(groups[item] + 1)
            order[np.uint64(starts[following])] = item
            starts[following] += 1
