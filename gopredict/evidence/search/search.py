"""The search stage: a proteome against itself, and against a reference."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import numpy as np
from xxhash import xxh3_128_hexdigest

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError
from gopredict.evidence.others import other_species
from gopredict.evidence.search.diamond import Diamond
from gopredict.genes.proteins import own_proteins
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick
from gopredict.model.proteins import Alignments, Hits, Proteins
from gopredict.model.records import Records, SourceReport
from gopredict.model.reference import Reference
from gopredict.settings import SearchSettings

log = logging.getLogger(__name__)
_HMMER_CELLS_A_SECOND = 5e9
Unit = tuple[bool, Array]


class Engine(Protocol):
    """`piece` is the most queries of one unit of work. Its `str` is what provenance records."""

    @property
    def piece(self) -> int: ...

    def align(self, queries: Sequence[str], targets: Sequence[str], threads: int, label: str) -> Array: ...


@dataclass(frozen=True)
class Piece:
    """The hits of some of the queries, in the reference or among the proteome itself."""

    in_reference: bool
    alignments: Alignments


@dataclass(frozen=True)
class HitAssembler:
    proteins: Proteins
    targets: list[str]
    engine: str
    key: str
    sources: list[SourceReport] = field(default_factory=list)

    def assemble(self, results: Iterator[Piece]) -> Hits:
        pieces, own = list(results), np.arange(len(self.proteins.names), dtype=np.int32)
        paralogues, homologues = (
            Alignments.joined([piece.alignments for piece in pieces if piece.in_reference == side]).moved(own, ends)
            for side, ends in ((False, own), (True, np.arange(len(self.targets), dtype=np.int32)))
        )
        paralogues = paralogues.take(paralogues.query != paralogues.target)
        return Hits(self.proteins, self.targets, paralogues, homologues, self.engine, self.key, self.sources)


def search(
    sequences: Records,
    reference: Reference | None = None,
    train: Annotations | None = None,
    settings: SearchSettings | None = None,
    executor: Executor | None = None,
) -> Hits:
    """Find each protein's paralogues, and its homologues in a reference.

    Args:
        sequences: From `read_sequences`.
        reference: From `build_reference` or `load`.
        train: The organism's annotations. Only one protein of each gene is then searched, and not against the
            organism's own part of the reference.
        settings: The engine.
        executor: Threads and memory.

    Returns:
        Hits, which `save` stores and `build_networks` and `run` take.
    """
    executor = executor or Executor()
    return search_job(sequences, reference, train, settings or SearchSettings(), executor).run(executor)


def search_job(
    sequences: Records,
    reference: Reference | None,
    train: Annotations | None,
    settings: SearchSettings,
    executor: Executor,
) -> Job:
    paralogues = settings.paralogues or not reference
    proteins, letters = Proteins.of(sequences), sequences.table["sequence"].tolist()
    if train:
        if reference:
            reference = other_species(reference, train, proteins, identical_genes(letters, reference))
        chosen = own_proteins(proteins, train, train.aliases, sequences.origin).representatives(proteins.lengths)
        sequences = sequences.copy()
        sequences.note(~np.isin(np.arange(len(letters)), chosen), "another isoform or species, or an ambiguous name")
        proteins, letters = proteins.take(chosen), pick(letters, chosen)
    names, targets = (
        (pick(own, np.flatnonzero(reference.has_sequence)) for own in (reference.genes, reference.sequences))
        if reference
        else ([], [])
    )
    residues = sum(map(len, letters))
    engine = chosen_engine(settings, residues * (residues * paralogues + sum(map(len, targets))), executor)
    key = xxh3_128_hexdigest(
        "\n".join([str(engine) + "\n" * paralogues, *proteins.names, *letters, *names, *targets]).encode()
    )
    pieces = np.array_split(np.arange(len(letters)), -(-len(letters) // engine.piece))
    units = [(side, piece) for side in [True] * bool(targets) + [False] * paralogues for piece in pieces]
    assembler = HitAssembler(proteins, names, str(engine), key, [sequences.report()])
    return Job("search", partial(_align, engine, letters, targets, executor.unit_threads), units, assembler, wide=True)


def identical_genes(letters: Sequence[str], reference: Reference) -> Array:
    """A mask of the reference's genes whose protein is among these."""
    own = set(letters)
    return np.array([sequence in own for sequence in reference.sequences], bool)


def hmmer_minutes(settings: SearchSettings, cells: int, executor: Executor) -> float:
    """For so many pairs of residues; 0 if DIAMOND does the search."""
    by_diamond = settings.engine != "hmmer" and shutil.which("diamond")
    return 0 if by_diamond else (cells + 1) / _HMMER_CELLS_A_SECOND / executor.threads / 60


def chosen_engine(settings: SearchSettings, cells: int, executor: Executor) -> Engine:
    if not (minutes := hmmer_minutes(settings, cells, executor)):
        return Diamond.found()
    remedy = "install DIAMOND (`apt install diamond-aligner`, or `conda install -c bioconda diamond`)"
    if settings.engine == "diamond":
        raise UserError(f"there is no `diamond` on the path: {remedy}, or choose `engine=hmmer`")
    from gopredict.evidence.search.hmmer import Hmmer

    log.log(
        logging.WARNING if minutes > 30 else logging.INFO,
        "a search with HMMER takes %s here. To go 10 to 100 times as fast, %s",
        f"{minutes:,.0f} to {2 * minutes:,.0f} minutes" if minutes >= 1 else "a minute or two at most",
        "choose `engine=diamond`" if shutil.which("diamond") else remedy,
    )
    return Hmmer()


def _align(engine: Engine, own: list[str], others: list[str], threads: int, unit: Unit) -> Piece:
    in_reference, chosen = unit
    queries, targets = pick(own, chosen), others if in_reference else own
    label = f"{'homologues' if in_reference else 'paralogues'} of proteins {chosen[0] + 1:,} to {chosen[-1] + 1:,}"
    log.info("searching for the %s of %s", label, f"{len(own):,}")
    return Piece(in_reference, aligned(engine, queries, targets, threads, label, int(chosen[0])))


def aligned(
    engine: Engine, queries: Sequence[str], targets: Sequence[str], threads: int, label: str, first: int = 0
) -> Alignments:
    """The queries are numbered from `first`."""
    rows = engine.align(queries, targets, threads, label)
    lengths = (np.fromiter(map(len, own), int)[rows[:, end].astype(int)] for end, own in enumerate((queries, targets)))
    rows[:, 4] = np.minimum(rows[:, 4] / np.maximum(*lengths), 1)
    rows[:, 0] += first
    return Alignments.of(rows)
