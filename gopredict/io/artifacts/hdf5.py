"""Trees of arrays, text and JSON as HDF5 files, with a checksum on every dataset and on every group's attributes."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from xxhash import xxh3_64_intdigest

from gopredict.errors import UserError
from gopredict.io.artifacts.disk import CheckedInput, PatientOutput
from gopredict.model.arrays import Array
from gopredict.model.scores import Rows, row_blocks

CHECKSUM = "checksum"
HEADER = ("kind", "format_version", "provenance", "content", "shard", "shards")
Tree = dict[str, Any]
_TEXT = h5py.string_dtype()


@dataclass(frozen=True)
class Attribute:
    """A small value that is stored as a JSON attribute."""

    value: Any


@dataclass(frozen=True)
class ByRows:
    """A float32 matrix that is written, checked and read a few rows at a time."""

    rows: Rows


def is_hdf5(path: str | os.PathLike[str]) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"\x89HDF"


def open_hdf5(path: str | os.PathLike[str]) -> h5py.File:
    """The caller must close it."""
    return h5py.File(CheckedInput(path), "r")


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Whatever goes wrong while a stored file is decoded is damage to that file."""
    try:
        yield
    except (OSError, LookupError, ValueError, TypeError, RuntimeError, AttributeError) as error:
        cause = "is cut off" if "truncated" in str(error) else "is damaged"
        detail = re.sub(r"\s+", " ", str(error))[:160]
        raise UserError(f"{path}: {cause} ({detail}): copy or make it again") from None


def write_tree(path: Path, header: dict[str, Any], nodes: Iterable[tuple[str, Any]]) -> None:
    """A node is an array, a text, a list of texts, an Attribute, a ByRows, or an iterator of further nodes."""
    with PatientOutput(path, "r+") as disk:
        file = h5py.File(disk, "w", libver=("v108", "v110"))
        try:
            file.attrs.update(header)
            file.attrs["content"] = f"{_write_group(file, nodes, disk):016x}"
        except BaseException:
            with suppress(Exception):
                file.close()
            raise
        file.close()
        disk.raise_failure()


def _write_group(group: h5py.Group, nodes: Iterable[tuple[str, Any]], disk: PatientOutput) -> int:
    """Returns a checksum of all that is below the group."""
    attributes: dict[str, Any] = {}
    checksums = []
    for name, node in nodes:
        if isinstance(node, Attribute):
            group.attrs[name] = attributes[name] = json.dumps(node.value, default=np.generic.item)
        elif isinstance(node, np.ndarray) and name == "shape":
            group.attrs[name] = attributes[name] = node
        elif isinstance(node, Iterator):
            checksums.append(_write_group(group.create_group(name), node, disk))
        else:
            checksums.append(_checksum(_write_dataset(group, name, node, disk)))
        disk.raise_failure()
    group.attrs[CHECKSUM] = own = _checksum_of_attributes(attributes)
    return _checksum(np.array([*checksums, own], np.uint64))


def _write_dataset(group: h5py.Group, name: str, node: Any, disk: PatientOutput) -> Array:
    checksum: Any
    if isinstance(node, ByRows):
        dataset, checksum = group.create_dataset(name, node.rows.shape, np.float32), []
        for rows, block in row_blocks(node.rows):
            dataset[rows] = block = np.ascontiguousarray(block, np.float32)
            checksum += map(xxh3_64_intdigest, block)
            disk.raise_failure()
    elif isinstance(node, str):
        dataset, checksum = group.create_dataset(name, (), _TEXT, data=node), _checksum(node)
    elif isinstance(node, list):
        dataset = group.create_dataset(name, (len(node),), _TEXT, data=np.array(node, object))
        checksum = _checksum(node)
    else:
        dataset, checksum = group.create_dataset(name, data=node), _checksum(node)
    dataset.attrs[CHECKSUM] = stored = np.array(checksum, np.uint64)
    return stored


def read_tree(group: h5py.Group, checked: bool, skipped: str = "") -> Tree:
    """The group as nested dicts. The dataset named `skipped` is left out."""
    attributes = {name: value for name, value in group.attrs.items() if name not in (*HEADER, CHECKSUM)}
    if checked:
        _verify(group, _checksum_of_attributes(attributes))
    tree = {name: json.loads(value) if isinstance(value, str) else value for name, value in attributes.items()}
    for name, item in group.items():
        if isinstance(item, h5py.Group):
            tree[name] = read_tree(item, checked)
        elif name != skipped:
            tree[name] = read_dataset(item)
            if checked:
                _verify(item, _checksum(tree[name]))
    return tree


def read_dataset(dataset: h5py.Dataset) -> Any:
    value = dataset[()]
    if not h5py.check_string_dtype(dataset.dtype):
        return value
    return value.decode() if dataset.ndim == 0 else [text.decode() for text in value.tolist()]


class StoredRows:
    """A matrix on disk, indexed like an array. Each row is checked whenever it is read."""

    def __init__(self, path: str, name: str, checked: bool) -> None:
        # Under the default driver, HDF5 would refuse the user's own h5py.File of it, which asks for a lock.
        self._dataset = dataset = h5py.File(path, driver="stdio", locking=False)[name]
        self._path = path
        self._checksums = dataset.attrs[CHECKSUM] if checked else None
        self.shape, self.dtype, self.ndim = dataset.shape, dataset.dtype, dataset.ndim

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self[:], dtype)

    def __getitem__(self, index: Any) -> Any:
        rows, *columns = (index or (slice(None),)) if isinstance(index, tuple) else (index,)
        rows = slice(None) if rows is ... else rows
        numbers = np.arange(len(self))[rows]
        if columns and isinstance(rows, slice) and len(numbers) > 256:
            return np.concatenate([self[part][:, columns[0]] for part in np.array_split(numbers, len(numbers) // 128)])
        with reading(self._path):
            block = self._dataset[rows]
            if self._checksums is not None:
                found = list(map(xxh3_64_intdigest, block.reshape(numbers.size, self.shape[1])))
                if found != self._checksums[numbers].ravel().tolist():
                    raise ValueError(f"the checksum of a row of {self._dataset.name} differs")
        return block[(..., *columns)][()] if columns else block


def _checksum(value: str | list[str] | Array) -> int:
    if isinstance(value, np.ndarray):
        return xxh3_64_intdigest(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
    return xxh3_64_intdigest((value if isinstance(value, str) else "\0".join(value)).encode())


def _checksum_of_attributes(attributes: dict[str, Any]) -> np.uint64:
    return np.uint64(_checksum([f"{name}={np.asarray(value).tolist()}" for name, value in sorted(attributes.items())]))


def _verify(item: h5py.Group | h5py.Dataset, found: int | np.uint64) -> None:
    if int(item.attrs[CHECKSUM]) != int(found):
        raise ValueError(f"the checksum of {item.name} differs")
