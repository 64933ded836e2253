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


@dataclass(frozen=True)
class Hmmer:
    version: str = pyhmmer.__version__
    piece = 500

    def __str__(self) -> str:
        return f"pyhmmer {self.version} phmmer -E {MOST_EVALUE}, {MOST_HITS} hits"

    def align(self, queries: Sequence[str], targets: Sequence[str], threads: int, label: str) -> Array:
        """Rows of query, target, bits, identity and the number of the query's aligned residues."""
        found = pyhmmer.hmmer.phmmer(_digital(queries), _digital(targets), cpus=threads, E=MOST_EVALUE)
        rows = [
            (query, int(hit.name), hit.score, *_identity(hit.best_domain.alignment))
            for query, hits in enumerate(with_progress(found, len(queries), label, "proteins"))
            for hit in list(hits.reported)[:MOST_HITS]
            if len(hit.domains)
        ]
        return np.array(rows, float).reshape(-1, 5)


def _digital(sequences: Sequence[str]) -> DigitalSequenceBlock:
    amino = Alphabet.amino()
    texts = (TextSequence(name=str(number), sequence=letters) for number, letters in enumerate(sequences))
    return DigitalSequenceBlock(amino, [text.digitize(amino) for text in texts])


def _identity(alignment: Any) -> tuple[float, int]:
    """HMMER's middle line has a letter where the two residues are the same."""
    middle = alignment.identity_sequence
    return sum(map(str.isalpha, middle)) / len(middle), alignment.hmm_to - alignment.hmm_from + 1
