"""A vector for each protein: from `embed`, from UniProt's downloads, or as a table."""

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.io.artifacts.foreign import is_artifact, named_vectors
from gopredict.io.artifacts.hdf5 import is_hdf5
from gopredict.io.artifacts.store import load
from gopredict.io.readers.fasta import bare_name
from gopredict.io.readers.formats import finish
from gopredict.io.readers.profiles import gene_column
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.io.readers.table import Table
from gopredict.model.arrays import Array
from gopredict.model.proteins import Embeddings, Proteins


def read_embeddings(given: Readable, executor: Executor | None = None) -> Embeddings:
    """Per-protein vectors: an artifact of `embed`, an HDF5 file with a dataset for each protein, or a matrix as text.

    Args:
        given: A path or a `Source`. Its option `model` names the model behind vectors from elsewhere.
        executor: Threads and memory.

    Returns:
        `proteins.names`, and `vectors` with a row for each.
    """
    source = as_source(given)
    if is_hdf5(source.path) and is_artifact(source.path):
        source.require_options_used("embeddings from `embed`")
        return load(source.path, "embeddings")
    model = source.option("model") or ""
    names, vectors = named_vectors(source.path) if is_hdf5(source.path) else _matrix(source, executor)
    source.require_options_used("embeddings")
    if (bad := ~np.isfinite(vectors).all(axis=1)).any():
        raise source.error(f"the vector of {names[bad.argmax()]} has a value that is missing or no number")
    if vectors.shape[1] < 3:
        raise source.error(f"has vectors of {vectors.shape[1]} numbers, which are too few to compare")
    distinct, first = np.unique([bare_name((name.split() or [""])[0]) for name in names], return_index=True)
    return Embeddings(Proteins.named(distinct.tolist()), vectors[first], model)


def _matrix(source: Source, executor: Executor | None) -> tuple[list[str], Array]:
    table = Table(source, executor)
    layout = table.layout
    names, *chosen = table.chosen_columns() or [gene_column(table)]
    if layout.matches(names, r"-?\d+[.,]\d.*"):
        raise source.error("has no column with the proteins' names: put one before the numbers")
    values = chosen or [column for column in layout.columns if column != names and layout.is_numeric(column)]
    records = table.read("embeddings", {"gene": names}, {str(column): column for column in values})
    finish(table)
    records.report()
    return records.table["gene"].tolist(), records.table.drop(columns="gene").to_numpy(np.float32)
