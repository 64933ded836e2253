"""A shard's results as an artifact, and the check that a set of them is one whole job."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gopredict.compute.job import Assembler, interleave
from gopredict.errors import UserError, examples
from gopredict.io.artifacts.hdf5 import reading
from gopredict.io.artifacts.provenance import Provenance, identity
from gopredict.io.artifacts.schema import PARTS, nodes_of
from gopredict.io.artifacts.store import PART, FilePath, Stored, write_nodes

Shard = tuple[int, int]


def write_part(
    path: Path, assembler: Assembler, results: Iterator[Any], shard: tuple[int, int], provenance: Provenance
) -> None:
    job, unit = PARTS[provenance["command"]]
    units = ((str(number), nodes_of(result, unit)) for number, result in enumerate(results))
    nodes = [("job", nodes_of(assembler, job)), ("units", units)]
    write_nodes(path, PART, provenance, nodes, shard=shard[0], shards=shard[1])


def is_finished(path: Path, shard: Shard | None, provenance: Provenance) -> bool:
    """Whether the file is this very shard or, with no shard, this very result; and whole."""
    try:
        stored = Stored.open(path)
        with stored.file:
            own = shard_of(stored) if stored.kind == PART else None
            if (stored.provenance["fingerprint"], own) != (provenance["fingerprint"], shard):
                return False
            verify_part(stored) if shard else stored.value()
    except UserError, OSError:
        return False
    return True


def verify_part(part: Stored) -> None:
    _assembler(part)
    for _ in _results(part):
        pass


def shard_of(part: Stored) -> tuple[int, int]:
    with reading(part.path):
        return int(part.file.attrs["shard"]), int(part.file.attrs["shards"])


def merge(parts: Sequence[FilePath | Stored]) -> Any:
    """Join the shards of one job into the value that a single run would have given.

    Args:
        parts: All the files that the shards wrote. Scores then stream from them: `save` those, or call `collected()`.
    """
    return _merged([part if isinstance(part, Stored) else Stored.open(part, PART) for part in parts])


def _merged(parts: Sequence[Stored]) -> Any:
    first, count = parts[0], shard_of(parts[0])[1]
    for part in parts:
        if part.provenance["fingerprint"] != first.provenance["fingerprint"]:
            raise UserError(f"{part.path} and {first.path} come from different jobs: {_difference(part, first)}")
        if shard_of(part)[1] != count:
            raise UserError(f"{part.path} is one of {shard_of(part)[1]} parts, and {first.path} one of {count}")
    by_number = {shard_of(part)[0]: part for part in parts}
    if missing := [f"{number}/{count}" for number in range(1, count + 1) if number not in by_number]:
        raise UserError(f"{len(missing)} of {count} parts are missing: run `shard={examples(missing, 50)}`")
    return _assembler(first).assemble(interleave([_results(by_number[number]) for number in sorted(by_number)]))


def _assembler(part: Stored) -> Assembler:
    command = part.provenance["command"]
    return part.decode("job", f"{command} job", PARTS[command][0])


def _results(part: Stored) -> Iterator[Any]:
    command = part.provenance["command"]
    with reading(part.path):
        count = len(part.file["units"])
    for number in range(count):
        yield part.decode(f"units/{number}", f"{command} unit", PARTS[command][1])


def _difference(one: Stored, other: Stored) -> str:
    a, b = one.provenance, other.provenance
    if a["command"] != b["command"]:
        return f"{a['command']} and {b['command']}"
    if changed := [name for name, value in a["parameters"].items() if b["parameters"].get(name) != value]:
        return f"they differ in {', '.join(changed)}"
    others = [entry["path"] for entry in a["inputs"] if identity(entry) not in map(identity, b["inputs"])]
    return f"the first was made from other inputs ({examples(others)})" if others else "their inputs or versions differ"
