"""Outputs appear whole or not at all: each is written beside its target, and renamed once all are done."""

import errno
import os
import re
import socket
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from gopredict.errors import UserError
from gopredict.io.artifacts.hdf5 import is_hdf5, open_hdf5
from gopredict.io.earlier_outputs import OutputRecord

_HOST = re.sub(r"\W", "", socket.gethostname())[:24]


class Staging:
    """Renames on leaving the `with` block; after an error it removes what it made instead."""

    def __init__(self) -> None:
        self.inputs: list[str] = []
        self.record: OutputRecord | None = None
        self._staged: dict[Path, Path] = {}
        self._folders: list[Path] = []
        self._leftovers: dict[Path, list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self._publish()
        finally:
            for temporary in self._staged.values():
                temporary.unlink(missing_ok=True)
            for folder in reversed(self._folders):
                with suppress(OSError):
                    folder.rmdir()

    def check(self, target: str | os.PathLike[str], kind: str = "") -> None:
        """Find out before the work whether its result can be written."""
        with self.path(target, kind):
            pass
        self._staged.popitem()[1].unlink()

    @contextmanager
    def path(self, target: str | os.PathLike[str], kind: str = "") -> Iterator[Path]:
        """An empty temporary file that will become the target. `kind` is an artifact's, or empty for any other file."""
        given, target = target, Path(os.path.realpath(target))
        try:
            if target.exists() and not target.is_file():
                raise UserError(
                    f"cannot write {given}: it is {'a folder' if target.is_dir() else 'not a regular file'}"
                )
            if target in self._staged:
                raise UserError(f"cannot write {given}: two outputs have this path")
            self._refuse_input(target)
            _refuse_other_kind(target, kind)
            self._make_folders(target.parent)
            if target.parent not in self._leftovers:
                self._leftovers[target.parent] = [name for name in os.listdir(target.parent) if name.endswith(".tmp")]
            _remove_orphans(target, self._leftovers[target.parent])
            temporary = target.with_name(f".{target.name[:150]}.{_HOST}.{os.getpid()}.{uuid.uuid4().hex[:8]}.tmp")
            temporary.touch(exist_ok=False)
            self._staged[target] = temporary
            yield temporary
        except OSError as error:
            raise UserError(f"cannot write {given}: {_cause(error)}") from None

    def rename(self, temporary: Path, name: str) -> None:
        """Give a staged file another name in its folder, for a name that follows from its content."""
        target = next(target for target, own in self._staged.items() if own == temporary)
        self._staged[target.with_name(name)] = self._staged.pop(target)

    def _refuse_input(self, target: Path) -> None:
        # 0 is standard input, which the shell may have opened on the target.
        inputs: list[str | int] = [0, *self.inputs]
        if target.exists() and any(os.path.exists(path) and os.path.samefile(target, path) for path in inputs):
            raise UserError(f"{target} is an input, so it cannot be the output too: choose another -o")

    def _make_folders(self, folder: Path) -> None:
        missing = [path for path in (folder, *folder.parents) if not path.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        self._folders += reversed(missing)

    def _publish(self) -> None:
        if self.record:
            text, stale = self.record.update(self._staged, self.inputs)
            with self.path(self.record.path) as temporary:
                temporary.write_text(text)
        for target in self._staged:
            self._refuse_input(target)
        for target, temporary in self._staged.items():
            temporary.replace(target)
        self._folders.clear()
        if self.record:
            self.record.remove(stale)


def _refuse_other_kind(target: Path, kind: str) -> None:
    if not is_hdf5(target):
        return
    try:
        with open_hdf5(target) as file:
            held = str(file.attrs.get("kind", "another program's data"))
    except OSError, KeyError, RuntimeError, ValueError:
        # A damaged artifact may be made again.
        held = kind or "a damaged artifact"
    if held != kind:
        raise UserError(
            f"{target} holds {held}, which {kind or 'this file'} cannot replace: choose another -o, or remove it"
        )


def _cause(error: OSError) -> str:
    if error.errno in (errno.EEXIST, errno.ENOTDIR):
        return "a file stands where a folder is needed"
    return os.strerror(error.errno) if error.errno else str(error)


def _remove_orphans(target: Path, names: list[str]) -> None:
    """Temporary files of this host's killed processes. Another host's may still be in use."""
    for name in names:
        if owner := re.fullmatch(rf"\.{re.escape(target.name[:150])}\.{_HOST}\.(\d+)\.\w{{8}}\.tmp", name):
            with suppress(PermissionError):
                try:
                    os.kill(int(owner[1]), 0)
                except ProcessLookupError:
                    (target.parent / name).unlink(missing_ok=True)
