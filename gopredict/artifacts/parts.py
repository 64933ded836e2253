"""A shard's results as an artifact, and the check that a set of them is one whole job."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from gopredict.artifacts.codec import read_fields, write_fields
from gopredict.artifacts.provenance import Provenance
from gopredict.artifacts.store import PART, Stored, creating, reading
from gopredict.compute.job import Assembler, interleave
from gopredict.errors import UserError, examples

# For each command: the module, and the classes of its assembler and of one unit's result.
_JOBS = {
    "build-networks": ("gopredict.networks.build", "NetworkAssembler", "Neighbours"),
    "solve": ("gopredict.propagation.scoring", "ScoreAssembler", "ScoredBlock"),
    "tune": ("gopredict.tuning.search", "TuningAssembler", "GridScores"),
    "ads": ("gopredict.ads.series", "SeriesAssembler", "SetScores"),
}


def write_part(
    path: Path, assembler: Assembler, results: Iterator[Any], shard: tuple[int, int], provenance: Provenance
) -> None:
    with creating(path, PART, provenance) as file:
        file.attrs.update(shard=shard[0], shards=shard[1])
        write_fields(file.create_group("job"), assembler)
        units = file.create_group("units")
        for number, result in enumerate(results):
            write_fields(units.create_group(str(number)), result)


def shard_of(part: Stored) -> tuple[int, int]:
    with reading(part.path):
        return int(part.file.attrs["shard"]), int(part.file.attrs["shards"])


def merged(parts: Sequence[Stored]) -> Any:
    """The value that a single run would have given."""
    first, count = parts[0], shard_of(parts[0])[1]
    for part in parts:
        if part.provenance["fingerprint"] != first.provenance["fingerprint"]:
            raise UserError(f"{part.path} and {first.path} come from different jobs: {_difference(part, first)}")
        if shard_of(part)[1] != count:
            raise UserError(f"{part.path} is one of {shard_of(part)[1]} parts, and {first.path} one of {count}")
    by_number = {shard_of(part)[0]: part for part in parts}
    if missing := [f"{number}/{count}" for number in range(1, count + 1) if number not in by_number]:
        raise UserError(f"{len(missing)} of {count} parts are missing: run --shard {examples(missing, 50)}")
    module, *classes = _JOBS[first.provenance["command"]]
    assembler, result = (getattr(import_module(module), name) for name in classes)
    with reading(first.path):
        job = read_fields(first.file["job"], assembler)
    return job.assemble(interleave([_results(by_number[number], result) for number in sorted(by_number)]))


def _results(part: Stored, kind: type) -> Iterator[Any]:
    with reading(part.path):
        for number in range(len(part.file["units"])):
            yield read_fields(part.file["units"][str(number)], kind)


def _difference(one: Stored, other: Stored) -> str:
    a, b = one.provenance, other.provenance
    if a["command"] != b["command"]:
        return f"{a['command']} and {b['command']}"
    if changed := [name for name, value in a["parameters"].items() if b["parameters"].get(name) != value]:
        return f"they differ in {', '.join(changed)}"
    theirs = {entry["sha256"] for entry in b["inputs"]}
    others = [entry["path"] for entry in a["inputs"] if entry["sha256"] not in theirs]
    return f"the first was made from other inputs ({examples(others)})" if others else "their inputs or versions differ"
