import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from processes import finish, start, wait_until
from worlds import contents

JOBS = {
    "solve": "solve {0.composite} {0.bias}",
    "top": "solve {0.composite} {0.bias} --top 7",
    "networks": "build-networks --train {0.train} {0.sources}",
    "tune": "tune {0.networks} {0.train} --pseudocounts 0,8 --growths 0 --mus 0.2,0.5,0.7 --repeats 2",
    "ads": "ads {0.train} --levels 3 --repetitions 21 --sample 40 --metrics fmax,smin,lin_d",
}


def data(path):
    return {file.name: file.read_text() for file in Path(path).glob("*.tsv")} if Path(path).is_dir() else contents(path)


@pytest.mark.parametrize("shards", [2, 7])
@pytest.mark.parametrize("job", JOBS)
def test_merged_shards_equal_a_single_run(cli, files, job, shards):
    command = JOBS[job].format(files)
    cli(f"{command} -o whole")
    for number in range(1, shards + 1):
        cli(f"{command} --shard {number}/{shards} --threads {number} -o parts/")
    cli("merge parts -o merged")
    assert data("merged") == data("whole") != {}


def test_merge_names_missing_and_foreign_parts(cli, files):
    command = JOBS["solve"].format(files)
    cli(f"{command} --shard 2/4 -o two.h5")
    cli(f"{command} --shard 3/4 -o three.h5")
    assert "run --shard 1/4, 4/4" in cli("merge two.h5 three.h5 -o scores.h5", fails=True).stderr
    cli(f"{command} --mu 0.2 --shard 1/4 -o one.h5")
    assert "they differ in mu" in cli("merge one.h5 two.h5 -o scores.h5", fails=True).stderr
    cli(f"labelbias {files.train} --aspect BP -o other.h5")
    cli(f"solve {files.composite} other.h5 --shard 1/4 -o one.h5")
    assert "other inputs (other.h5)" in cli("merge two.h5 one.h5 -o scores.h5", fails=True).stderr
    assert "with `merge` first" in cli("export two.h5", fails=True).stderr


def test_a_finished_shard_is_kept_and_a_stale_or_broken_one_is_redone(cli, files):
    command = JOBS["solve"].format(files) + " --shard 1/2 -o part.h5"
    cli(command)
    first = contents("part.h5")
    assert "already finished" in cli(command).stderr
    assert "already finished" not in cli(f"{command} --mu 0.3").stderr and contents("part.h5") != first
    os.truncate("part.h5", 3000)
    cli(command)
    assert contents("part.h5") == first


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler and two workers on the loopback interface."""
    from distributed import Client

    folder, program = tmp_path_factory.mktemp("dask"), [str(Path(sys.executable).with_name("dask"))]
    shared = [
        "--scheduler-file",
        str(folder / "address"),
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    lines = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [subprocess.Popen([*program, *line, *shared], cwd=folder, stderr=subprocess.DEVNULL) for line in lines]
    try:
        with Client(scheduler_file=str(folder / "address"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("job", JOBS)
def test_dask_equals_a_single_run(cli, files, dask, job):
    cli(f"{JOBS[job].format(files)} -o whole")
    cli(f"{JOBS[job].format(files)} --scheduler {dask[0].scheduler.address} -o remote")
    assert data("remote") == data("whole") != {}


def test_a_worker_that_is_killed_changes_no_result(cli, samples, dask):
    client, workers = dask
    command = f"solve {samples.out}/composite.h5 {samples.out}/bias.h5 --solver cg --mu 0.01 --tolerance 1e-10"
    process = start(f"{command} --scheduler {client.scheduler.address} -o remote.h5")
    wait_until(lambda: all(any(key.startswith("_run") for key in keys) for keys in client.processing().values()))
    workers[0].send_signal(signal.SIGKILL)
    assert process.poll() is None and finish(process)[0] == 0
    cli(f"{command} -o whole.h5")
    assert contents("remote.h5") == contents("whole.h5")
