"""HMMER's phmmer, inside this process, so that a plain install can search."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyhmmer
from pyhmmer.easel import Alphabet, DigitalSequenceBlock, TextSequence

from gopredict.compute.executor import with_progress
from gopredict.model.arrays import Array
from gopredict.settings import MOST_EVALUE, MOST_HITS

# HMMER's memory follows the product of two lengths: titin against itself would take 30 GB.
_WINDOW = 2000


@dataclass(frozen=True)
class Hmmer:
    version: str = pyhmmer.__version__
    piece = 500

    def __str__(self) -> str:
        return f"pyhmmer {self.version} phmmer -E {MOST_EVALUE}, {MOST_HITS} hits, windows of {_WINDOW}"

    def align(self, queries: Sequence[str], targets: Sequence[str], threads: int, label: str) -> Array:
        """Rows of query, target, bits, identity and the number of the query's aligned residues."""
        (own, of_query), (others, of_target) = _windows(queries), _windows(targets)
        found = pyhmmer.hmmer.phmmer(own, others, cpus=threads, E=MOST_EVALUE)
        sums: dict[tuple[int, int], Array] = {}
        for query, hits in zip(of_query, with_progress(found, len(own), label, "proteins")):
            # Hits come best first, and each window of the query counts once for a target.
            best = {of_target[int(hit.name)]: hit for hit in list(hits.reported)[:MOST_HITS][::-1] if len(hit.domains)}
            for target, hit in best.items():
                identity, length = _identity(hit.best_domain.alignment)
                sums[query, target] = sums.get((query, target), 0) + np.array([hit.score, identity * length, length])
        rows = [(*pair, bits, same / length, length) for pair, (bits, same, length) in sums.items()]
        return np.array(rows, float).reshape(-1, 5)


def _windows(sequences: Sequence[str]) -> tuple[DigitalSequenceBlock, list[int]]:
    """Long proteins in equal parts, with the protein that each is of."""
    amino, parts, owners = Alphabet.amino(), [], []
    for protein, letters in enumerate(sequences):
        count = -(-len(letters) // _WINDOW)
        parts += [letters[at * len(letters) // count : (at + 1) * len(letters) // count] for at in range(count)]
        owners += [protein] * count
    texts = (TextSequence(name=str(number), sequence=letters) for number, letters in enumerate(parts))
    return DigitalSequenceBlock(amino, [text.digitize(amino) for text in texts]), owners


def _identity(alignment: Any) -> tuple[float, int]:
    """HMMER's middle line has a letter where the two residues are the same."""
    middle = alignment.identity_sequence
    return sum(map(str.isalpha, middle)) / len(middle), alignment.hmm_to - alignment.hmm_from + 1
