"""Read counts, whose correlations would otherwise follow the sizes of the libraries."""

import numpy as np
import pandas as pd

from gopredict.io.readers.options import flag
from gopredict.io.readers.table import Table
from gopredict.model.arrays import Array
from gopredict.model.records import Records

# Whole numbers that stay below this are more likely grades or states.
_LEAST_TOP_COUNT = 50


def scale_values(table: Table, records: Records) -> None:
    logged, normalised = flag(table.source, "log"), flag(table.source, "normalise")
    frame = records.table.drop(columns="gene")
    if normalised is None and logged is None and _are_counts(frame.iloc[:100].to_numpy(float), 0):
        normalised = _are_counts(frame.to_numpy(float), _LEAST_TOP_COUNT)
    if not (logged or normalised):
        return
    values = frame.to_numpy(float)
    if (negative := (values < 0).any(axis=1)).any():
        option = "log" if logged else "normalise"
        raise table.source.error(f"{option}=yes is for counts, but a value is negative", int(frame.index[negative][0]))
    if normalised:
        values = values / size_factors(values)
        table.remarks.append("counts, so scaled by library size (FILE:normalise=no keeps them as they are)")
    if logged is not False:
        values = np.log2(values + 1)
        table.remarks.append("took log2(1 + x)")
    records.table = pd.DataFrame(values, frame.index, frame.columns).assign(gene=records.table["gene"].array)


def _are_counts(values: Array, least_top: int) -> bool:
    given = values[np.isfinite(values)]
    return bool(len(given) and given.min() >= 0 and given.max() >= least_top and (given == np.rint(given)).all())


def size_factors(counts: Array) -> Array:
    """The median of ratios (Anders and Huber 2010) over genes that every sample has; with few of those, the totals."""
    totals = np.nansum(counts, axis=0)
    used = totals > 0
    logs = np.log(counts[(counts[:, used] > 0).all(axis=1)][:, used])
    factors = np.ones(len(totals))
    if 10 * len(logs) >= len(counts):
        factors[used] = np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    elif used.any():
        factors[used] = totals[used] / np.median(totals[used])
    return factors
