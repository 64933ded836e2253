"""Save and load artifacts: HDF5 files that say what they are and where they came from."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

from gopredict.errors import UserError
from gopredict.io.artifacts.hdf5 import StoredRows, is_hdf5, open_hdf5, read_dataset, read_tree, reading, write_tree
from gopredict.io.artifacts.migrations import migrated
from gopredict.io.artifacts.provenance import History, Provenance, sealed, unsealed
from gopredict.io.artifacts.schema import FORMAT_VERSION, KINDS, Record, nodes_of, value_of
from gopredict.io.staging import Staging
from gopredict.model.scores import BareScores, Scores

PART, BARE = "part", "bare-scores"
_FIRST_VERSION_WITH_CHECKSUMS = 2
_MADE_BY = {
    "annotations": "annotations",
    "truth": "split",
    "reference": "reference",
    "hits": "search",
    "embeddings": "embed",
    "networks": "build-networks",
    "bias": "labelbias",
    "composite": "combine",
    "scores": "solve",
    "top-scores": "solve --top",
    "genome-scores": "run --sequences",
    "ranker": "train-ranker",
    PART: "--shard",
}
FilePath = str | os.PathLike[str]


def save(value: Any, path: FilePath) -> None:
    """Write an artifact. The file appears whole or not at all.

    Args:
        value: Annotations, a truth, a reference, hits, embeddings, networks, a bias, a composite, scores or a ranker.
        path: The HDF5 file. It may not be one that holds another kind.
    """
    with Staging() as staging, staging.path(path, kind_of(value)) as temporary:
        write(value, temporary, History("python").provenance)


def load(path: FilePath, *kinds: str) -> Any:
    """The value in an artifact of any released format. Scores stay on disk, to be sliced like a terms x genes array.

    Args:
        path: The HDF5 file.
        kinds: If any are given, it must be one of these: `"scores"`, `"networks"` and so on.
    """
    stored = Stored.open(path, *kinds)
    with stored.file:
        return stored.value()


def kind_of(value: Any) -> str:
    for kind, record in KINDS.items():
        if record.describes(value):
            return kind
    raise UserError(f"a {type(value).__name__} is no artifact: there are {', '.join(KINDS)}")


def write(value: Any, path: Path, provenance: Provenance) -> None:
    kind = kind_of(value)
    labels = value.labels if "scores" in kind else getattr(value, "annotations", value)
    release = {"ontology_release": labels.ontology.release} if hasattr(labels, "ontology") else {}
    write_nodes(path, kind, provenance | release, nodes_of(value, KINDS[kind]))


def write_nodes(path: Path, kind: str, provenance: Provenance, nodes: Iterable[tuple[str, Any]], **more: int) -> None:
    write_tree(path, {"kind": kind, "format_version": FORMAT_VERSION, "provenance": sealed(provenance), **more}, nodes)


@dataclass(frozen=True)
class Stored:
    """An open artifact."""

    path: str
    kind: str
    version: int
    provenance: Provenance
    file: h5py.File

    @classmethod
    def open(cls, path: FilePath, *kinds: str) -> Stored:
        path = os.fspath(path)
        wanted = " or ".join(f"{kind} (from `{_MADE_BY[kind]}`)" for kind in kinds if kind != BARE) or "an artifact"
        if not is_hdf5(path):
            os.stat(path)
            raise UserError(f"{path}: is not an HDF5 file; expected {wanted}")
        with reading(path):
            file = open_hdf5(path)
        try:
            return cls._identified(path, file, kinds, wanted)
        except BaseException:
            file.close()
            raise

    @classmethod
    def _identified(cls, path: str, file: h5py.File, kinds: tuple[str, ...], wanted: str) -> Stored:
        with reading(path):
            if BARE in kinds and {"genes", "terms", "scores"} <= file.keys() and "kind" not in file.attrs:
                return cls(path, BARE, 0, {"fingerprint": ""}, file)
            if not {"kind", "format_version", "provenance"} <= file.attrs.keys():
                raise UserError(f"{path}: is an HDF5 file, but not one that gopredict wrote; expected {wanted}")
            kind, version = str(file.attrs["kind"]), int(file.attrs["format_version"])
            if version > FORMAT_VERSION:
                raise UserError(
                    f"{path}: holds {kind} in format version {version}, and this gopredict reads up to version "
                    f"{FORMAT_VERSION}: upgrade gopredict"
                )
            text = file.attrs["provenance"]
            provenance = unsealed(text) if version >= _FIRST_VERSION_WITH_CHECKSUMS else json.loads(text)
            if kind not in _MADE_BY:
                raise ValueError(f"its kind reads {kind!r}")
            if kinds and kind not in kinds:
                remedy = ": join the parts with `merge` first" if kind == PART else ""
                raise UserError(f"{path}: holds {kind} (from `{_MADE_BY[kind]}`), but expected {wanted}{remedy}")
            return cls(path, kind, version, provenance, file)

    @property
    def content(self) -> str:
        """Tells apart the artifacts that one command wrote, such as the folds of a split."""
        with reading(self.path):
            if self.version >= _FIRST_VERSION_WITH_CHECKSUMS:
                return str(self.file.attrs["content"])
        with open(self.path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def value(self) -> Any:
        if self.kind == PART:
            raise UserError(f"{self.path}: is one part of a job: join the parts with `merge` first")
        with reading(self.path):
            if self.kind == BARE:
                genes, terms = read_dataset(self.file["genes"]), read_dataset(self.file["terms"])
                value = BareScores(genes, terms, StoredRows(self.path, "scores", checked=False))
            else:
                value = self.decode("/", self.kind, KINDS[self.kind])
            if isinstance(value, Scores | BareScores) and value.scores.shape != (len(value.terms), len(value.genes)):
                raise ValueError(f"/scores is {value.scores.shape}, not terms x genes")
            return value

    def decode(self, group: str, kind: str, record: Record) -> Any:
        """A group's value, checked and brought to today's format."""
        checked = self.version >= _FIRST_VERSION_WITH_CHECKSUMS
        with reading(self.path):
            tree = read_tree(self.file[group], checked, "scores" if kind == "scores" else "")
            if kind == "scores":
                tree["scores"] = StoredRows(self.path, "scores", checked)
            return value_of(migrated(tree, kind, self.version), record)
