"""DIAMOND, as a process that cannot outlive ours. Its files have no names, so nothing of them can be left behind."""

import ctypes
import os
import re
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile, gettempdir
from typing import IO

import numpy as np

from gopredict.compute.executor import with_progress
from gopredict.errors import UserError
from gopredict.model.arrays import Array
from gopredict.settings import MOST_EVALUE, MOST_HITS

_OPTIONS = f"--sensitive --evalue {MOST_EVALUE} --max-target-seqs {MOST_HITS}"
_COLUMNS = "qseqid sseqid bitscore pident qstart qend"
_SHAPE = re.compile(r"reference block (\d+)/(\d+), shape (\d+)/(\d+)")
_KILL_WITH_PARENT = 1


@dataclass(frozen=True)
class Diamond:
    version: str
    # Each piece indexes the targets again. Weak hits depend on the other queries, so the pieces are fixed.
    piece = 25_000

    @classmethod
    def found(cls) -> Diamond:
        done = subprocess.run(["diamond", "version"], capture_output=True, text=True, errors="replace")
        if not (version := re.search(r"version (\S+)", done.stdout)):
            raise UserError(
                f"`diamond version` failed ({(done.stderr or done.stdout).strip()[-200:]}): install DIAMOND 2.1 or "
                "later, or choose `engine=hmmer`"
            )
        return cls(version[1])

    def __str__(self) -> str:
        return f"DIAMOND {self.version} {_OPTIONS}"

    def align(self, queries: Sequence[str], targets: Sequence[str], threads: int, label: str) -> Array:
        """Rows of query, target, bits, identity and the number of the query's aligned residues."""
        with _fasta(queries) as query, _fasta(targets) as database, TemporaryFile() as output:
            files = {"--query": query.fileno(), "--db": database.fileno(), "--out": output.fileno()}
            command = f"diamond blastp {_OPTIONS} --index-chunks 1 --threads {threads} --outfmt 6 {_COLUMNS}".split()
            command += [word for option, file in files.items() for word in (option, f"/dev/fd/{file}")]
            _run([*command, "--tmpdir", gettempdir(), "--ignore-warnings"], list(files.values()), label)
            output.seek(0)
            rows = np.loadtxt(output, ndmin=2) if output.peek(1) else np.zeros((0, 6))
        return np.column_stack([rows[:, :3], rows[:, 3] / 100, rows[:, 5] - rows[:, 4] + 1])


def _fasta(sequences: Sequence[str]) -> IO[str]:
    file = TemporaryFile("w+")  # noqa: SIM115
    file.writelines(f">{number}\n{letters}\n" for number, letters in enumerate(sequences))
    file.seek(0)
    return file


def _run(command: list[str], files: list[int], label: str) -> None:
    prctl, said = getattr(ctypes.CDLL(None), "prctl", None), [""]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        pass_fds=files,
        process_group=0,
        preexec_fn=prctl and partial(prctl, _KILL_WITH_PARENT, int(signal.SIGKILL)),
    ) as process:
        try:
            for _ in with_progress(_percents(process.stdout or [], said), 100, label, "%"):
                pass
            status = process.wait()
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if status:
        cause = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"failed: {said[0][-300:]}"
        hint = ". It may need more memory" * (status == -signal.SIGKILL)
        raise UserError(f"DIAMOND {cause}{hint}")


def _percents(lines: IO[str] | list[str], said: list[str]) -> Iterator[None]:
    """One item for each hundredth of the work, by DIAMOND's log. The last fifth or so is the alignments."""
    done = 0
    for line in lines:
        said[0] = line.strip() or said[0]
        if step := _SHAPE.search(line):
            block, blocks, shape, shapes = map(int, step.groups())
            reached = int(100 * (block - 1 + 0.8 * shape / shapes) / blocks)
            yield from [None] * (reached - done)
            done = max(done, reached)
