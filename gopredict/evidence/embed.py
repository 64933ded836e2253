"""The embed stage."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError
from gopredict.model.arrays import Array, pick
from gopredict.model.proteins import Embeddings, Proteins
from gopredict.model.records import Records
from gopredict.settings import EmbeddingSettings

log = logging.getLogger(__name__)
_RESIDUES_A_UNIT = 16_000


@dataclass(frozen=True)
class Batch:
    proteins: Array
    vectors: Array


@dataclass(frozen=True)
class EmbeddingAssembler:
    proteins: Proteins
    model: str
    weights: str

    def assemble(self, results: Iterator[Batch]) -> Embeddings:
        places, vectors = map(np.concatenate, zip(*((batch.proteins, batch.vectors) for batch in results)))
        return Embeddings(self.proteins, vectors[np.argsort(places)], self.model, self.weights)


def embed(
    sequences: Records, settings: EmbeddingSettings | None = None, executor: Executor | None = None
) -> Embeddings:
    """A vector for each protein, from an ESM-2 model. It needs the extra `embed`, and sets PyTorch to one thread.

    Args:
        sequences: From `read_sequences`.
        settings: The model, the device and the precision.
        executor: Threads and memory.

    Returns:
        `proteins.names`, and `vectors` with a row for each.
    """
    return embedding_job(sequences, settings or EmbeddingSettings()).run(executor)


def embedding_job(sequences: Records, settings: EmbeddingSettings) -> Job:
    from gopredict.evidence.language_model import language_model

    model, proteins = language_model(settings), Proteins.of(sequences)
    sequences.report()
    precision = "bfloat16" if model.in_bfloat16 else "float32"
    log.info("embedding %s residues on %s, in %s", f"{proteins.lengths.sum():,}", model.device, precision)
    # The longest come first, so that no thread is left with one of them at the end.
    order = np.argsort(-proteins.lengths, kind="stable")
    starts = np.flatnonzero(np.diff(np.cumsum(proteins.lengths[order]) // _RESIDUES_A_UNIT)) + 1
    work = partial(_embed, settings, model.weights, sequences.table["sequence"].tolist())
    assembler = EmbeddingAssembler(proteins, settings.model, model.weights)
    return Job("embeddings", work, np.split(order, starts), assembler, 2**16 * 4 * model.network.config.hidden_size)


def _embed(settings: EmbeddingSettings, weights: str, sequences: list[str], chosen: Array) -> Batch:
    from gopredict.evidence.language_model import language_model, use_one_thread

    use_one_thread()
    if (model := language_model(settings)).weights != weights:
        raise UserError(f"a worker has other weights under the name {settings.model}: vectors of two models cannot mix")
    return Batch(chosen, model.embed(pick(sequences, chosen)))
