"""Other programs' HDF5 files of vectors."""

import h5py
import numpy as np

from gopredict.errors import UserError
from gopredict.io.artifacts.hdf5 import open_hdf5, read_dataset, reading
from gopredict.model.arrays import Array


def is_artifact(path: str) -> bool:
    with reading(path), open_hdf5(path) as file:
        return "kind" in file.attrs and "format_version" in file.attrs


def named_vectors(path: str) -> tuple[list[str], Array]:
    """From a dataset for each protein, with a vector or one for each residue; or from a matrix beside its names."""
    with reading(path), open_hdf5(path) as file:
        items = [item for _, item in zip(range(3), file.values()) if isinstance(item, h5py.Dataset)]
        texts = [item for item in items if h5py.check_string_dtype(item.dtype) and item.ndim == 1]
        if len(texts) == 1 and len(items) == 2:
            names, matrix = read_dataset(texts[0]), items[items[0] is texts[0]]
            if matrix.ndim == 2 and len(matrix) == len(names) and matrix.dtype.kind == "f":
                return names, matrix.astype(np.float32)[()]
        names, vectors = [], []
        for name, item in file.items():
            if not (isinstance(item, h5py.Dataset) and item.dtype.kind == "f" and item.ndim in (1, 2) and item.size):
                raise UserError(f"{path}: {name} is no vector: give a dataset for each protein, as UniProt does")
            # bio_embeddings numbers its datasets, and keeps the names beside them.
            names.append(str(item.attrs.get("original_id", name)))
            vectors.append(np.atleast_2d(item[()]).mean(axis=0, dtype=np.float32))
    if len(sizes := sorted({len(vector) for vector in vectors})) != 1:
        cause = f"holds vectors of {sizes[0]} and of {sizes[-1]} numbers: models cannot mix" if sizes else "is empty"
        raise UserError(f"{path}: {cause}")
    return names, np.array(vectors)
