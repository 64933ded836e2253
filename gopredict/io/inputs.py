"""What one command reads. Each file is noted for the provenance, and guarded against being overwritten."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from gopredict.compute.executor import Executor
from gopredict.errors import UserError
from gopredict.io.artifacts.provenance import made_from, raw_files
from gopredict.io.artifacts.store import Stored
from gopredict.io.outputs import Outputs
from gopredict.io.readers.known import Known
from gopredict.io.readers.source import Source
from gopredict.io.readers.specs import InputFile

log = logging.getLogger(__name__)
_COMPANIONS = {"train": "annotations", "networks": "networks", "composite": "composite"}


class Inputs(ExitStack):
    """`taxon` applies to every text file that does not name its own."""

    def __init__(self, outputs: Outputs, executor: Executor, taxon: Sequence[str] = ()) -> None:
        super().__init__()
        self.outputs, self.executor, self.taxon = outputs, executor, taxon
        self._checksums = ThreadPoolExecutor(1)
        self._sources: list[Source] = []
        self.known = Known()

    def source(self, file: InputFile) -> Source:
        source = Source(file.path, {"taxon": list(self.taxon) or None} | file.options)
        source.known = self.known
        source.used_options.update({"taxon"} - file.options.keys())
        self.callback(source.close)
        self._sources.append(source)
        # Reading has serial stretches, which leave a thread free for the checksum.
        early = self._checksums.submit(lambda: source.checksum) if self.executor.threads > 1 else None
        checksum = early.result if early else lambda: source.checksum
        if file.sha256 and checksum() != file.sha256:
            raise UserError(
                f"{file.path} is not the file that the manifest records: `fetch` restores it, once it is moved away"
            )
        self._note(file, {"name": source.name, "options": source.options, "sha256": checksum})
        return source

    def text[Value](self, reader: Callable[..., Value], file: InputFile, **options: Any) -> Value:
        return self.learned(reader(self.source(file), executor=self.executor, **options))

    def optional[Value](self, reader: Callable[..., Value], file: InputFile | None) -> Value | None:
        return self.text(reader, file) if file else None

    def open(self, file: InputFile, *kinds: str) -> Stored:
        stored = Stored.open(file.path, *kinds)
        self.callback(stored.file.close)
        provenance = stored.provenance
        self._note(file, {"sha256": provenance["fingerprint"], "content": stored.content, "provenance": provenance})
        return stored

    def load(self, file: InputFile, *kinds: str) -> Any:
        return self.learned(self.open(file, *kinds).value())

    def learned[Value](self, value: Value) -> Value:
        """The genes and terms of what was read help to read the next file."""
        self.known.learn(value)
        return value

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

    def warn_of_circles(self, label_role: str, source_roles: Sequence[str]) -> None:
        """Name any file that is behind both the labels and a network, where this command brings the two together."""
        inputs = self.outputs.history.inputs
        each = [raw_files(entry["provenance"]) if "provenance" in entry else [entry] for entry in inputs]

        def in_both(files: list[dict[str, Any]]) -> set[str]:
            labels, sources = ([f for f in files if f.get("role") in roles] for roles in ([label_role], source_roles))
            checksums = {_checksum(file) for file in labels if sources}
            return {file["path"] for file in sources if checksums and _checksum(file) in checksums}

        for path in in_both([file for files in each for file in files]).difference(*map(in_both, each)):
            log.warning(
                "%s gives both the labels and a network, which is circular: predictions will repeat what is in it, "
                "and measured accuracy will be too high",
                path,
            )

    def _note(self, file: InputFile, entry: dict[str, Any]) -> None:
        self.outputs.inputs.append(file.path)
        self.outputs.history.inputs.append({"path": file.path, "role": file.role} | entry)


def _checksum(file: dict[str, Any]) -> str:
    return file["sha256"]() if callable(file["sha256"]) else file["sha256"]
