"""What the machine, or the batch job, grants: threads and memory."""

import os
from pathlib import Path

from gopredict.errors import UserError

GIB = 2**30


def granted_threads() -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(visible, _setting("SLURM_CPUS_PER_TASK") or visible)


def granted_memory() -> int:
    limits = [
        os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"),
        _setting("SLURM_MEM_PER_NODE") * 2**20,
        _setting("SLURM_MEM_PER_CPU") * 2**20 * max(1, _setting("SLURM_CPUS_PER_TASK")),
    ]
    container = Path("/sys/fs/cgroup/memory.max")
    if os.access(container, os.R_OK):
        limits.append(_number(container.read_text()))
    return min(limit for limit in limits if limit > 0)


def require_memory(needed: float, budget: int, job: str, remedy: str = "") -> None:
    """Refuse a job at its start rather than let the system kill it later."""
    if needed > budget:
        raise UserError(
            f"{job} needs about {needed / GIB:.2f} GiB, but the memory budget is {budget / GIB:.2f} GiB. "
            f"Ask for more memory (--memory){', or ' + remedy if remedy else ''}."
        )


def _setting(name: str) -> int:
    return _number(os.environ.get(name, ""))


def _number(text: str) -> int:
    return int(text) if text.strip().isdecimal() else 0
