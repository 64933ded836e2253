"""What a command wrote into a folder before, so that the next run can remove what it no longer writes."""

import hashlib
import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64

from gopredict.errors import examples

log = logging.getLogger(__name__)


class OutputRecord:
    """A hidden file in the folder, with the path and the checksum of each of one command's outputs."""

    def __init__(self, folder: Path, command: str) -> None:
        self.folder, self.command = folder.resolve(), command
        self.path = self.folder / f".gopredict-{command}.json"
        self._earlier: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._earlier = dict(json.loads(self.path.read_text()))

    def update(self, staged: Mapping[Path, Path], inputs: list[str]) -> tuple[str, list[Path]]:
        """The new record's text, and the earlier outputs that are stale. `staged` has each target's content."""
        written = {
            str(target.relative_to(self.folder)): _checksum(temporary)
            for target, temporary in staged.items()
            if target.is_relative_to(self.folder)
        }
        read, stale, changed = {Path(path).resolve() for path in inputs}, [], []
        for name, checksum in self._earlier.items():
            path = self.folder / name
            if name in written or path.resolve() != path or not path.is_relative_to(self.folder) or not path.is_file():
                continue
            if path in read:
                written[name] = checksum
            elif _checksum(path) == checksum:
                stale.append(path)
            else:
                changed.append(name)
        if changed:
            log.warning(
                "kept, since they changed after an earlier `%s` wrote them: %s", self.command, examples(changed)
            )
        return json.dumps(written, indent=1), stale

    def remove(self, stale: list[Path]) -> None:
        for path in stale:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                for parent in path.relative_to(self.folder).parents[:-1]:
                    (self.folder / parent).rmdir()
        if stale:
            names = examples((path.relative_to(self.folder) for path in stale), 12)
            log.warning("removed what an earlier `%s` wrote here and this one does not: %s", self.command, names)


def _checksum(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()
