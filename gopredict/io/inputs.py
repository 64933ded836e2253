"""What one command reads. Each file is noted for the provenance, and guarded against being overwritten."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.artifacts.provenance import made_from
from gopredict.io.artifacts.store import Stored
from gopredict.io.outputs import Outputs
from gopredict.io.readers.source import Source
from gopredict.io.readers.specs import InputFile

Value = TypeVar("Value")
_COMPANIONS = {"train": "annotations", "networks": "networks", "composite": "composite"}


class Inputs(ExitStack):
    """`taxon` applies to every text file that does not name its own."""

    def __init__(self, outputs: Outputs, executor: Executor, taxon: Sequence[str] = ()) -> None:
        super().__init__()
        self.outputs, self.executor, self.taxon = outputs, executor, taxon
        self._checksums = ThreadPoolExecutor(1)
        self._sources: list[Source] = []

    def source(self, file: InputFile) -> Source:
        source = Source(file.path, {"taxon": list(self.taxon) or None} | file.options)
        self.callback(source.close)
        self._sources.append(source)
        # Reading has serial stretches, which leave a thread free for the checksum.
        early = self._checksums.submit(lambda: source.checksum) if self.executor.threads > 1 else None
        checksum = early.result if early else lambda: source.checksum
        self._note(file, {"name": source.name, "options": source.options, "sha256": checksum})
        return source

    def text(self, reader: Callable[..., Value], file: InputFile, **options: Any) -> Value:
        return reader(self.source(file), executor=self.executor, **options)

    def optional(self, reader: Callable[..., Value], file: InputFile | None) -> Value | None:
        return self.text(reader, file) if file else None

    def open(self, file: InputFile, *kinds: str) -> Stored:
        stored = Stored.open(file.path, *kinds)
        self.callback(stored.file.close)
        provenance = stored.provenance
        self._note(file, {"sha256": provenance["fingerprint"], "content": stored.content, "provenance": provenance})
        return stored

    def load(self, file: InputFile, *kinds: str) -> Any:
        return self.open(file, *kinds).value()

    def companions(self, scores: Stored, role: str, given: Sequence[InputFile]) -> list[Stored]:
        """The train, networks or composite that scores were made from: as given, or else beside the scores."""
        beside = Path(scores.path).with_name(f"{role}.h5")
        if not given and not beside.is_file():
            raise UserError(f"{beside} is not there: give the file that the scores were made from with `{role}=`")
        found = [self.open(file, _COMPANIONS[role]) for file in given or [InputFile(str(beside), role)]]
        for one in found:
            if scores.provenance["inputs"] and not made_from(scores.provenance, one.provenance):
                raise UserError(f"{scores.path} was not made from {one.path}: give the right file with `{role}=`")
        return found

    def dropped_rows(self) -> Iterator[dict[str, Any]]:
        """A table, in blocks, of every row that the stages have dropped from the files read."""
        yield {"file": [], "source": [], "line": [], "reason": [], "row": []}
        for source in self._sources:
            for report in source.reports.values():
                for reason, lines, rows in source.rows_at(report.lines):
                    same = {"file": [source.path] * len(rows), "source": [report.name] * len(rows)}
                    yield same | {"line": lines, "reason": [reason] * len(rows), "row": rows}

    def _note(self, file: InputFile, entry: dict[str, Any]) -> None:
        self.outputs.inputs.append(file.path)
        self.outputs.history.inputs.append({"path": file.path, "role": file.role} | entry)
