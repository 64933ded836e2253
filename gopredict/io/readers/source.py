"""A file, pipe or archive as text that can be read more than once."""

import hashlib
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from gopredict.compute.budget import require_memory
from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.readers.known import Known
from gopredict.io.readers.limits import MIB, Filler, ListLimit, require_at_most
from gopredict.io.readers.specs import checked, split_options
from gopredict.io.readers.unpacking import Unreadable, encoding_of, is_workbook, sheet_text, unpacked
from gopredict.model.records import SourceReport

MAX_BYTES = 64 * 2**30
MAX_LINE = 16 * 2**20
_CHUNK = 4 * 2**20
_SUFFIXES = re.compile(
    r"(\.(gz|zip|bz2|xz|zst|xlsx?|txt|tsv|csv|tab|tab3|el|pcl|gct|gmt|gaf|gpad|gpi|mitab|sif|obo|fasta|faa|fa|m8|h5))+$",
    re.I,
)


class Source:
    """A path (`-` for standard input) and the options that say how to read it.

    Args:
        path: A file, a pipe or an archive.
        options: Source options, as on the command line: `{"taxon": 9606, "columns": "2,3"}`.
        known: Annotations, networks, an ontology or alias tables. Guesses at the layout are checked against them.
    """

    def __init__(
        self, path: str | os.PathLike[str], options: Mapping[str, object] | None = None, known: Iterable[Any] = ()
    ) -> None:
        self.path = os.fspath(path)
        self.options = checked(options or {}, self.path)
        self.known = Known(known)
        self.used_options = {"name"}
        self.reports: dict[str, SourceReport] = {}
        self._seekable = self.path
        if self.path == "-" or not os.path.isfile(self.path) or self.path.startswith("/dev/"):
            self._spool = tempfile.NamedTemporaryFile(prefix="gopredict-")  # noqa: SIM115
            with ExitStack() as stack:
                pipe = sys.stdin.buffer if self.path == "-" else stack.enter_context(open(self.path, "rb"))
                filler = Filler(self.path)
                while block := pipe.read(_CHUNK):
                    filler.count(block.decode("latin-1"))
                    self._spool.write(block)
                    self._check_size(self._spool.tell())
            self._spool.flush()
            self._seekable = self._spool.name
        self._check_size(os.path.getsize(self._seekable))

    def close(self) -> None:
        """Remove the copy of a pipe, if there is one."""
        if self._seekable != self.path:
            self._spool.close()

    @property
    def name(self) -> str:
        stem = "stdin" if self.path == "-" else _SUFFIXES.sub("", Path(self.path).name)
        return self.options.get("name", f"pipe{stem}" if self.path.startswith("/dev/fd/") else stem)

    @cached_property
    def checksum(self) -> str:
        with open(self._seekable, "rb") as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()

    def option(self, key: str) -> str | None:
        """Asking for an option counts as giving it effect."""
        self.used_options.add(key)
        return self.options.get(key)

    def require_options_used(self, what: str) -> None:
        if unused := sorted(self.options.keys() - self.used_options):
            raise self.error(
                f"the option {unused[0]} has no effect on this file, which is read as {what}: leave it out"
            )

    def error(self, cause: str, line: int | None = None) -> UserError:
        return UserError(f"{self.path}{f', line {line}' if line else ''}: {cause}")

    def chunks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first line. Every line end becomes a newline."""
        line, size, filler = 1, 0, Filler(self.path)
        with self._text() as text:
            while chunk := text.read(_CHUNK):
                rest = text.readline(MAX_LINE)
                chunk = (chunk if size else chunk.removeprefix("\ufeff")) + rest
                if "\0" in chunk:
                    what = "an HDF5 file" if "HDF" in chunk[:4] else "not text (it holds NUL bytes)"
                    raise self.error(f"is {what}, but a text file or a workbook is expected here")
                if size == 0 and re.match(r"\s*<(!doctype|html|head|\?xml)", chunk, re.I):
                    raise self.error("is a web page or XML, not data: the download probably failed")
                lines = chunk.count("\n")
                if len(rest) == MAX_LINE:
                    raise self.error(f"the line is longer than the limit of {MAX_LINE >> 20} MiB", line + lines)
                self._check_size(size := size + len(chunk))
                filler.count(chunk)
                yield line, chunk
                line += lines

    def rows_at(self, lines: Mapping[str, Any]) -> Iterator[tuple[str, Any, list[str]]]:
        """For each labelled array of line numbers, piece by piece: the label, the numbers and the lines' text."""
        for first, chunk in self.chunks() if lines else ():
            rows = chunk.removesuffix("\n").split("\n")
            for label, numbers in lines.items():
                inside = numbers[(numbers >= first) & (numbers < first + len(rows))]
                yield label, inside, [rows[number - first] for number in inside.tolist()]

    def require_at_most(self, count: float, most: int, unit: str, what: str) -> None:
        require_at_most(self.path, count, most, unit, what)

    def require_memory(self, needed: float, executor: Executor | None) -> None:
        require_memory(needed, (executor or Executor()).memory, f"reading {self.path}")

    def require_within(self, limit: ListLimit, executor: Executor | None) -> None:
        """Measure a list without keeping any of it."""
        lines = words = size = 0
        for _, chunk in self.chunks():
            lines, size = lines + chunk.count("\n"), size + len(chunk)
            words += sum(map(chunk.count, "\n\t,; "))
            self.require_at_most(lines, limit.lines, "lines", limit.what)
            self.require_at_most(words, limit.words, "words", limit.what)
            self.require_at_most(size / MIB, limit.mib, "MiB of text", limit.what)
            self.require_memory(250 * lines + 120 * words + 3 * size, executor)

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise self.error(f"is larger than the limit of {MAX_BYTES >> 30} GiB: split or filter it first")

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        try:
            if self._sheet is not None:
                yield io.StringIO(self._sheet)
                return
            with self._bytes() as raw, io.TextIOWrapper(raw, self._encoding) as text:
                yield text
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 20]
            cause = "is an HDF5 file, but a text file is expected here" if b"\x89HDF" in near else ""
            raise self.error(
                cause or f"is not {error.encoding} text throughout (near {near!r}): save it as UTF-8"
            ) from None
        except Unreadable as error:
            raise self.error(str(error)) from None
        except UserError, MemoryError, FileNotFoundError, PermissionError:
            raise
        except Exception as error:  # each decompressor has error classes of its own
            raise self.error(f"the archive is cut off or damaged ({error}): download it again") from None

    def _bytes(self) -> AbstractContextManager[IO[bytes]]:
        return unpacked(self._seekable, partial(self.option, "member"))

    @cached_property
    def _encoding(self) -> str:
        with self._bytes() as raw:
            return encoding_of(raw)

    @cached_property
    def _sheet(self) -> str | None:
        return sheet_text(self._seekable, partial(self.option, "member")) if is_workbook(self._seekable) else None


Readable = Source | str | os.PathLike[str]


def as_source(given: Readable) -> Source:
    return given if isinstance(given, Source) else Source(*split_options(os.fspath(given)))
