"""The limits that Linux control groups, of version 1 or 2, put on this process."""

import math
from collections.abc import Iterator
from pathlib import Path

ROOT = Path("/")


def memory_limits() -> list[int]:
    files = ("memory.max", "memory.limit_in_bytes")
    return [limit for group in _groups("memory") for name in files for limit in _numbers(group / name)]


def cpu_limits() -> list[int]:
    """Quotas as whole CPUs, rounded up. A group with no quota gives only its period."""
    files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    quotas = [[number for name in files for number in _numbers(group / name)] for group in _groups("cpu")]
    return [math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2]


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and its ancestors, since a limit on any of them binds."""
    memberships = [line.split(":", 2) for line in _text(ROOT / "proc/self/cgroup").splitlines()]
    paths = {name: Path(path) for _, names, path in memberships for name in names.split(",")}
    for mount in _text(ROOT / "proc/self/mountinfo").splitlines():
        fields = mount.split(" ")
        top, folder, kind, options = fields[3], fields[4], fields[-3], fields[-1].split(",")
        own = paths.get("" if kind == "cgroup2" else controller)
        if own and (kind == "cgroup2" or (kind == "cgroup" and controller in options)):
            # A container sees only the part of the hierarchy below `top`.
            inside = own.relative_to(top) if own.is_relative_to(top) else Path()
            yield from (ROOT / folder.lstrip("/") / group for group in (inside, *inside.parents))


def _numbers(file: Path) -> list[int]:
    """Without `max` and -1, which mean no limit."""
    return [int(word) for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""
