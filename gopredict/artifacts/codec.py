"""Dataclasses as HDF5 groups. A field's type decides how it is stored, so each layout is written down once."""

import json
from dataclasses import asdict, fields, is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

import h5py
import numpy as np
from scipy.sparse import csr_array

from gopredict.model.arrays import Array
from gopredict.model.scores import Rows, row_blocks

_TEXT = h5py.string_dtype()


def write_fields(group: h5py.Group, value: Any) -> None:
    types = get_type_hints(type(value))
    for field in fields(value):
        _write(group, field.name, types[field.name], getattr(value, field.name))


def read_fields(group: h5py.Group, kind: Any) -> Any:
    types = get_type_hints(kind)
    return kind(**{field.name: _read(group, field.name, types[field.name]) for field in fields(kind)})


def _write(group: h5py.Group, name: str, kind: Any, value: Any) -> None:
    if kind is Rows:
        dataset = group.create_dataset(name, value.shape, np.float32)
        for rows, block in row_blocks(value):
            dataset[rows] = block
    elif kind == Array:
        group[name] = value
    elif kind is csr_array:
        matrix = group.create_group(name)
        matrix.update(data=value.data, indices=value.indices, indptr=value.indptr)
        matrix.attrs["shape"] = value.shape
    elif kind == list[str]:
        group.create_dataset(name, (len(value),), _TEXT, data=np.array(value, object))
    elif is_dataclass(kind):
        write_fields(group.create_group(name), value)
    elif kind is str:
        group.create_dataset(name, (), _TEXT, data=value)
    else:
        group.attrs[name] = json.dumps(value, default=_plain)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else asdict(value)


def _read(group: h5py.Group, name: str, kind: Any) -> Any:
    if kind is Rows:
        return group[name]
    if kind == Array:
        return group[name][()]
    if kind is csr_array:
        stored = group[name]
        matrix = csr_array(
            tuple(stored[part][()] for part in ("data", "indices", "indptr")), tuple(stored.attrs["shape"])
        )
        # Kernels trust these indices.
        matrix.check_format()
        return matrix
    if kind == list[str]:
        return [text.decode() for text in group[name][()].tolist()]
    if is_dataclass(kind):
        return read_fields(group[name], kind)
    if kind is str:
        return group[name][()].decode()
    value = json.loads(group.attrs[name])
    if get_origin(kind) is list and is_dataclass(item := get_args(kind)[0]):
        return [item(**entry) for entry in value]  # type: ignore[operator]
    return tuple(value) if get_origin(kind) is tuple else value
