"""Cells that list several genes, features or terms."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from gopredict.io.readers.table import Table
from gopredict.model.records import Records

_MARKS = re.compile(r"\s*(?:[,;|]|/+)\s*|\s+")
_NAME_LIST = re.compile(r"[A-Za-z][^,;\s]+(\s*(?:[,;]|///)\s*[A-Za-z][^,;\s]+)+[,;]?|\d+(\s*(?:[,;]|/+)\s*\d{2,})+")


def explode(records: Records, column: str, items: Callable[[str], list[str]], none: str) -> None:
    """A row for each item of a cell. Rows with no item are dropped for the reason `none`."""
    cells = records.table[column].array
    texts = cells.categories.tolist()
    lists = [items(cell) for cell in texts]
    sizes = np.array([*map(len, lists)], np.int64)
    records.drop(sizes[cells.codes] == 0, none)
    if all(found in ([text], []) for found, text in zip(lists, texts)):
        return
    codes = records.table[column].array.codes
    counts = sizes[codes]
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    flat = pd.Categorical([item for found in lists for item in found])
    rows = records.table.iloc[np.repeat(np.arange(len(codes)), counts)]
    records.table = rows.assign(**{column: flat[np.repeat((np.cumsum(sizes) - sizes)[codes], counts) + within]})


def split_genes(table: Table, records: Records, column: str) -> None:
    """ADE5,7 and PIP1;2 are single genes, and `|` stands inside sequence names, so some marks need known genes."""

    cells = records.table[column].cat.categories.tolist()
    if not re.search(r"[\s,;|/]", text := "\0".join(cells)):
        return
    # clusterProfiler's mark, which a few symbols hold too.
    slashed = "/" in text and 2 * sum("/" in cell for cell in cells) > len(cells)

    def genes(cell: str) -> list[str]:
        pieces = [piece for piece in _MARKS.split(cell) if piece]
        if len(pieces) < 2 or table.source.known.count([cell]):
            return [cell]
        is_list = _NAME_LIST.fullmatch(cell) or (slashed and re.fullmatch(r"[\w.-]+(/[\w.-]+)+", cell))
        return pieces if is_list or table.source.known.count(pieces) > 1 else [cell]

    explode(records, column, genes, "no gene")
