"""What the machine, or the batch job, grants: threads and memory."""

import os

from gopredict.compute import cgroups
from gopredict.errors import UserError

GIB = 2**30


def granted_threads() -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _least(visible, _setting("SLURM_CPUS_PER_TASK"), _slurm_cpus(), *cgroups.cpu_limits())


def granted_memory() -> int:
    return _least(
        os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"),
        _setting("SLURM_MEM_PER_NODE") * 2**20 // _slurm_tasks(),
        _setting("SLURM_MEM_PER_CPU") * 2**20 * max(1, _slurm_cpus()),
        *cgroups.memory_limits(),
    )


def require_memory(needed: float, budget: int, job: str, remedy: str = "") -> None:
    """Refuse a job at its start rather than let the system kill it later."""
    if needed > budget:
        raise UserError(
            f"{job} needs about {needed / GIB:.2f} GiB, but the memory budget is {budget / GIB:.2f} GiB. "
            f"Ask for more memory (`memory=`){', or ' + remedy if remedy else ''}."
        )


def _slurm_cpus() -> int:
    """A batch script has all of the job's CPUs on its node, but a task that srun started has only its share."""
    per_task, on_node = _setting("SLURM_CPUS_PER_TASK"), _setting("SLURM_CPUS_ON_NODE")
    if per_task and (_setting("SLURM_STEP_NUM_TASKS") or not on_node):
        return per_task
    return max(1, on_node // _slurm_tasks()) if on_node else 0


def _slurm_tasks() -> int:
    """How many tasks run on this node. A batch script is one, whatever its -n."""
    return os.environ.get("SLURM_GTIDS", "").count(",") + 1


def _least(*limits: int) -> int:
    return min(limit for limit in limits if limit > 0)


def _setting(name: str) -> int:
    text = os.environ.get(name, "")
    return int(text) if text.strip().isdecimal() else 0
