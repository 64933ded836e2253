"""Each protein's nearest donors by embedding."""

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.model.arrays import Array
from gopredict.model.proteins import Alignments
from gopredict.ranker.genome.descriptors import inverse_spreads

_NEIGHBOURS, _AT_ONCE = 60, 256


class Nearest:
    """A row of zeros is a protein with no vector."""

    def __init__(self, vectors: Array) -> None:
        self.embedded = vectors.any(axis=1)
        own = vectors[self.embedded]
        self.means, self.scales = own.mean(axis=0), inverse_spreads(own)
        self.units = self._units(vectors)

    def _units(self, vectors: Array) -> Array:
        centred = (vectors - self.means) * self.scales
        return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)

    def of(self, vectors: Array, visible: Array, selves: Array, executor: Executor) -> Alignments:
        """`selves` has the donor that each protein is, and that is therefore not its neighbour; or -1."""
        targets, queries = np.flatnonzero(visible & self.embedded), np.flatnonzero(vectors.any(axis=1))
        count, units = min(_NEIGHBOURS + 1, len(targets)), self.units[targets]

        def of_block(start: int) -> Alignments:
            own = queries[start : start + _AT_ONCE]
            cosines = self._units(vectors[own]) @ units.T
            best = np.sort(np.argpartition(cosines, -count, axis=1)[:, -count:], axis=1)
            columns = np.broadcast_arrays(own[:, None], targets[best], np.take_along_axis(cosines, best, 1), 0, 0)
            return Alignments.of(np.stack(columns, axis=-1))

        starts = range(0, len(queries) * bool(count), _AT_ONCE)
        found = Alignments.joined(list(executor.local.map(of_block, starts, "nearest proteins")))
        return found.take(found.target != selves[found.query])
