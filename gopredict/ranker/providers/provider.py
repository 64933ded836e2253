"""What a feature provider is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gopredict.model.arrays import Array, Sparse, entry_rows, largest_of_rows, rows_of
from gopredict.ranker.side import Block, Knowledge, TrainingSide


@dataclass(frozen=True)
class Feature:
    """`values` is genes x WIDTH, and 0 where nothing speaks for a pair. A feature of genes alone has one column, and
    one of terms alone one row. These are context, and no evidence for any pair.

    With `scaled`, the ranker also sees it against the term's other candidates, which is what a ranking turns on.
    """

    name: str
    values: Array
    scaled: bool = False


class Provider:
    """Made once for each training side, and then asked for block after block, on several threads.

    `kind` is the kind of evidence that explanations count its features as.
    """

    kind = ""

    def __init__(self, side: TrainingSide) -> None:
        self.side = side

    @classmethod
    def applies(cls, side: TrainingSide) -> bool:
        return True

    def features(self, block: Block) -> Iterator[Feature]:
        raise NotImplementedError

    def reasons(self, block: Block, genes: Array, columns: Array) -> list[str]:
        """For each pair, what stands behind this evidence, in a few words; or nothing."""
        return [""] * len(genes)


def telling(shared: Array, knowledge: Knowledge) -> Array:
    """Of the genes with each thing, the share that has the term; or 0 where that is hardly more than of all genes."""
    shares, usual = shared / knowledge.divisors, shared.sum(axis=0) / knowledge.sizes.sum()
    return shares * (shares >= np.clip(3 * usual, 0.03, 0.6))


def leading(matrix: Sparse, panel: Array, genes: Array, columns: Array, count: int = 1) -> list[list[int]]:
    """For each pair, the columns of the largest products in the gene's row of `matrix` and the term's of `panel`."""
    rows = matrix[genes]
    rows.data = rows.data * panel[rows.indices, columns[entry_rows(rows)]]
    return rows_of(largest_of_rows(rows, count))
