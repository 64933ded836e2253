"""The symmetric normalisation of a network."""

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.jit import kernel
from gopredict.compute.panels import unsigned
from gopredict.model.arrays import Array, Sparse


def normalised(matrix: Sparse) -> Sparse:
    """D^-1/2 W D^-1/2, which is still exactly symmetric."""
    data = np.empty(matrix.nnz, np.float32)
    _normalise(unsigned(matrix.indptr), unsigned(matrix.indices), matrix.data, data)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


@kernel
def _normalise(starts: Array, indices: Array, weights: Array, out: Array) -> None:
    scales = np.zeros(len(starts) - 1)
    for gene in range(len(scales)):
        degree = 0.0
        for at in range(starts[gene], starts[gene + 1]):
            degree += weights[at]
        scales[gene] = 1 / np.sqrt(degree) if degree > 0 else 0.0
    for gene in range(len(scales)):
        for at in range(starts[gene], starts[gene + 1]):
            out[at] = weights[at] * (scales[gene] * scales[indices[at]])
