"""What containers, batch systems and incomplete installations grant."""

import errno
import os
import subprocess
import sys

import pytest
from numba.core import caching

from gopredict.compute import cgroups
from gopredict.compute.budget import granted_memory, granted_threads
from gopredict.compute.jit import kernel

MIB, WHOLE = 2**20, (64, 2**20)
V2 = "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"
V1 = (
    "31 20 0:27 {0} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
    "32 20 0:28 {0} /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """64 CPUs and 1 TiB, outside any job."""
    monkeypatch.setattr(cgroups, "ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "sysconf", lambda name: MIB)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)


def granted():
    return granted_threads(), granted_memory() / MIB


def v1_limits(group, memory, quota):
    return {
        f"memory/{group}/memory.limit_in_bytes": memory,
        f"cpu,cpuacct/{group}/cpu.cfs_quota_us": quota,
        f"cpu,cpuacct/{group}/cpu.cfs_period_us": 100_000,
    }


@pytest.mark.parametrize(
    ("mounts", "own", "limits", "expected"),
    [
        (V2, "0::/", {"memory.max": "max", "cpu.max": "max 100000"}, WHOLE),
        (V2, "0::/", {"memory.max": 300 * MIB, "cpu.max": "50000 100000"}, (1, 300)),
        (
            V2,
            "0::/job/step/task",
            {"job/memory.max": 200 * MIB, "job/step/memory.max": 900 * MIB, "job/step/task/memory.max": "max"}
            | {"job/step/cpu.max": "250000 100000", "other/memory.max": MIB},
            (3, 200),
        ),
        (
            V1.format("/") + V2,
            "4:memory:/job/step\n2:cpu,cpuacct:/job/step\n0::/",
            v1_limits("job", 500 * MIB, 400_000) | v1_limits("job/step", 2**63 - 4096, -1),
            (4, 500),
        ),
        (V1.format("/box/1"), "4:memory:/box/1\n2:cpu,cpuacct:/box/1", v1_limits(".", 100 * MIB, 200_000), (2, 100)),
    ],
    ids=["no limit", "v2 container", "v2 nested", "v1 nested", "v1 container"],
)
def test_control_groups(tmp_path, mounts, own, limits, expected):
    files = {"proc/self/mountinfo": mounts, "proc/self/cgroup": own}
    for name, text in (files | {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(str(text).strip() + "\n")
    assert granted() == expected


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ("", WHOLE),
        ("MEM_PER_CPU=100 NTASKS=16 CPUS_ON_NODE=16 GTIDS=0", (16, 1600)),
        ("MEM_PER_CPU=100 NTASKS=16 CPUS_ON_NODE=4 GTIDS=0", (4, 400)),
        ("MEM_PER_CPU=100 NTASKS=4 CPUS_PER_TASK=2 CPUS_ON_NODE=8 GTIDS=0", (2, 800)),
        ("MEM_PER_CPU=100 STEP_NUM_TASKS=16 CPUS_ON_NODE=4 GTIDS=4,5,6,7", (1, 100)),
        ("MEM_PER_CPU=100 STEP_NUM_TASKS=1 CPUS_PER_TASK=2 CPUS_ON_NODE=8 GTIDS=0", (2, 200)),
        ("MEM_PER_NODE=800 STEP_NUM_TASKS=2 CPUS_ON_NODE=2 GTIDS=0,1", (1, 400)),
        ("MEM_PER_NODE=0 CPUS_PER_TASK=4", (4, WHOLE[1])),
    ],
)
def test_slurm(monkeypatch, variables, expected):
    for variable in variables.split():
        monkeypatch.setenv(*f"SLURM_{variable}".split("="))
    assert granted() == expected


def python(code, **variables):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True)


def test_kernels_cannot_be_interpreted():
    assert "UserError: NUMBA_DISABLE_JIT" in python("import gopredict.compute.panels", NUMBA_DISABLE_JIT="1").stderr


def test_a_missing_openmp_library_is_named(tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise OSError('no OpenMP')")
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import gopredict.ranker.fitting as model; print('in')"
    result = python(code + "; model.require_lightgbm()")
    assert result.stdout == "in\n" and "UserError" in result.stderr and "libgomp1" in result.stderr


@pytest.mark.parametrize("step", ["_save_index", "_save_data"])
@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT])
def test_a_full_cache_folder_stops_nothing(tmp_path, monkeypatch, step, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(caching.IndexDataCacheFile, step, fail)
    assert kernel(lambda number: number + 1)(1) == 2
    assert not list(tmp_path.rglob("*.nbi"))
