"""Save and load artifacts: HDF5 files that say what they are and where they came from."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

from gopredict.artifacts.codec import read_fields, write_fields
from gopredict.artifacts.provenance import Provenance, describe
from gopredict.artifacts.staging import Staging
from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.bias import Bias
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import BareScores, Scores, TopScores
from gopredict.model.truth import Truth

FORMAT_VERSION = 1
KINDS: dict[str, type] = {
    "annotations": Annotations,
    "truth": Truth,
    "networks": Networks,
    "bias": Bias,
    "composite": Composite,
    "scores": Scores,
    "top-scores": TopScores,
}
PART, BARE = "part", "bare-scores"
_MADE_BY = {
    "annotations": "annotations",
    "truth": "split",
    "networks": "build-networks",
    "bias": "labelbias",
    "composite": "combine",
    "scores": "solve",
    "top-scores": "solve --top",
    PART: "--shard",
}
FilePath = str | os.PathLike[str]


def save(value: Any, path: FilePath) -> None:
    """Write an artifact. The file appears whole or not at all."""
    with Staging() as staging, staging.path(path) as temporary:
        write(value, temporary, describe("python", {}, []))


def load(path: FilePath, *kinds: str) -> Any:
    """The value in an artifact, which must be of one of the kinds if any are given. Scores stay on disk."""
    return Stored.open(path, *kinds).value()


def is_hdf5(path: FilePath) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"\x89HDF"


def write(value: Any, path: Path, provenance: Provenance) -> None:
    kind = next(name for name, known in KINDS.items() if isinstance(value, known))
    labels = getattr(value, "bias", None) or getattr(value, "annotations", value)
    release = {"ontology_release": labels.ontology.release} if hasattr(labels, "ontology") else {}
    with creating(path, kind, provenance | release) as file:
        write_fields(file, value)


@contextmanager
def creating(path: Path, kind: str, provenance: Provenance) -> Iterator[h5py.File]:
    with _FailsOnce(path, "r+") as raw:
        file = h5py.File(raw, "w", libver=("v108", "v110"))
        try:
            file.attrs.update(kind=kind, format_version=FORMAT_VERSION, provenance=json.dumps(provenance, default=str))
            yield file
        except BaseException:
            raw.abandoned = True
            with suppress(Exception):
                file.close()
            raise
        finally:
            try:
                file.close()
            finally:
                if raw.failure:
                    raise raw.failure


class _FailsOnce(io.FileIO):
    """HDF5 cannot close a file after a failed write, and may crash trying. So it never learns of the failure.

    Going through a Python file also means that HDF5 takes no lock, which NFS and Lustre may refuse.
    """

    failure: OSError | None = None
    abandoned = False

    def write(self, data: Any) -> int:
        view = memoryview(data).cast("B")
        size = len(view)
        try:
            while view and not (self.failure or self.abandoned):
                view = view[super().write(view) :]
        except OSError as error:
            self.failure = error
        return size

    def truncate(self, size: int | None = None) -> int:
        try:
            return 0 if self.failure or self.abandoned else super().truncate(size)
        except OSError as error:
            self.failure = error
            return 0


@dataclass(frozen=True)
class Stored:
    """An open artifact."""

    path: str
    kind: str
    provenance: Provenance
    file: h5py.File

    @classmethod
    def open(cls, path: FilePath, *kinds: str) -> "Stored":
        path = os.fspath(path)
        wanted = " or ".join(f"{kind} (from `{_MADE_BY[kind]}`)" for kind in kinds if kind != BARE) or "an artifact"
        if not is_hdf5(path):
            os.stat(path)
            raise UserError(f"{path}: is not an HDF5 file; expected {wanted}")
        with reading(path):
            file = h5py.File(path, "r", locking=False)
            bare = BARE in kinds and {"genes", "terms", "scores"} <= file.keys() and "kind" not in file.attrs
            if bare:
                return cls(path, BARE, {"fingerprint": ""}, file)
            if not {"kind", "format_version", "provenance"} <= file.attrs.keys():
                raise UserError(f"{path}: is an HDF5 file, but not one that gopredict wrote; expected {wanted}")
            kind, version = str(file.attrs["kind"]), int(file.attrs["format_version"])
            if version > FORMAT_VERSION or kind not in _MADE_BY:
                raise UserError(
                    f"{path}: holds {kind} in format version {version}, and this gopredict reads up to version "
                    f"{FORMAT_VERSION}: upgrade gopredict"
                )
            if kinds and kind not in kinds:
                remedy = ": join the parts with `merge` first" if kind == PART else ""
                raise UserError(f"{path}: holds {kind} (from `{_MADE_BY[kind]}`), but expected {wanted}{remedy}")
            return cls(path, kind, json.loads(file.attrs["provenance"]), file)

    def value(self) -> Any:
        if self.kind == PART:
            raise UserError(f"{self.path}: is one part of a job: join the parts with `merge` first")
        with reading(self.path):
            value = read_fields(self.file, KINDS.get(self.kind, BareScores))
            if isinstance(value, Scores | BareScores) and value.scores.shape != (len(value.terms), len(value.genes)):
                raise ValueError(f"/scores is {value.scores.shape}, not terms x genes")
            return value


@contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, AttributeError) as error:
        cause = "is cut off" if "truncated" in str(error) else "is damaged"
        detail = re.sub(r"\s+", " ", str(error))[:160]
        raise UserError(f"{path}: {cause} ({detail}): copy or make it again") from None
