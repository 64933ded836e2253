"""Real processes meet real faults. Earlier output stays whole, and nothing unfinished looks finished."""

import ctypes
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import h5py
import pytest
from processes import COMMAND, finish, start, wait_until
from worlds import contents

import gopredict as gp


@pytest.fixture
def earlier(files, tmp_path, monkeypatch):
    """A folder with scores.h5 in it, and a check that it is as it was."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(files.scores, "scores.h5")
    before = Path("scores.h5").read_bytes(), os.stat("scores.h5").st_mtime_ns
    return lambda: (Path("scores.h5").read_bytes(), os.stat("scores.h5").st_mtime_ns) == before


def without_root_powers():
    """Lets file permissions bind a process of root too: PR_CAPBSET_DROP of CAP_DAC_OVERRIDE."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(24, 1) == 0


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_signal_during_a_write(samples, earlier, tmp_path, number):
    command = f"solve {samples.out}/composite.h5 {samples.out}/bias.h5 -o scores.h5"
    process = start(f"{command} --solver cg --mu 0.001 --tolerance 1e-10 --threads 1")

    def writing():
        # The empty file that tests the folder is soon gone.
        with suppress(FileNotFoundError):
            return any(file.stat().st_size > 100_000 for file in Path().glob(".*.tmp"))

    wait_until(writing)
    process.send_signal(number)
    status, messages = finish(process)
    assert status in (-number, 128 + number) and earlier()
    if number != signal.SIGKILL:
        assert number.name in messages and os.listdir() == ["scores.h5"]
    assert finish(start(command))[0] == 0
    assert os.listdir() == ["scores.h5"] and contents("scores.h5") == contents(samples.out / "scores.h5")


def test_standard_output_on_a_full_disk(files):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "export", files.scores], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and "No space left" in done.stderr and "Traceback" not in done.stderr


def test_a_read_only_folder(files, earlier, tmp_path):
    tmp_path.chmod(0o555)
    status, messages = finish(
        start(f"solve {files.composite} {files.bias} -o scores.h5", preexec_fn=without_root_powers)
    )
    tmp_path.chmod(0o755)
    assert status == 1 and "cannot write scores.h5: Permission denied" in messages and earlier()


def test_a_read_only_home_and_install_folder(files, tmp_path):
    site = tmp_path / "site"
    shutil.copytree(Path(gp.__file__).parent, site / "gopredict", ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run(["chmod", "-R", "a-w", site], check=True)
    environment = {"HOME": str(site), "PYTHONPATH": str(site), "PATH": os.environ["PATH"]}
    command = f"solve {files.composite} {files.bias} -o {tmp_path}/scores.h5"
    status, messages = finish(start(command, cwd=site, env=environment, preexec_fn=without_root_powers))
    subprocess.run(["chmod", "-R", "u+w", site], check=True)
    assert status == 0 and "compiling" in messages and not list(site.rglob("*.nbi"))
    assert contents(tmp_path / "scores.h5") == contents(files.scores)


def test_a_file_that_another_process_has_locked_is_read(cli, files, tmp_path):
    shutil.copy(files.scores, "scores.h5")
    with open("scores.h5") as file:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)
        assert finish(start("info scores.h5"))[0] == 0


def test_the_thread_budget_is_what_was_granted(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(200))
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4")
    assert gp.Executor().threads == 4
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(3))
    assert gp.Executor().threads == 3


def test_two_jobs_with_one_target(cli, samples, earlier):
    inputs = f"solve {samples.out}/composite.h5 {samples.out}/bias.h5"
    processes = [start(f"{inputs} --mu {mu} -o scores.h5") for mu in (0.2, 0.7)]
    assert [finish(process)[0] for process in processes] == [0, 0] and os.listdir() == ["scores.h5"]
    cli(f"{inputs} --mu {gp.load('scores.h5').settings.mu} -o alone.h5")
    assert contents("scores.h5") == contents("alone.h5")


@pytest.mark.parametrize("output", ["scores.h5", "./folder/../scores.h5", "link.h5"])
def test_an_output_that_is_an_input(cli, earlier, output):
    os.mkdir("folder")
    os.symlink("scores.h5", "link.h5")
    assert "is an input" in cli(f"export scores.h5 -o {output}", fails=True).stderr and earlier()


def test_a_run_that_fails_late_leaves_the_earlier_run_whole(cli, files):
    cli(f"run {files.labels} {files.sources} -o out")
    before = {file: file.read_bytes() for file in Path("out").iterdir()}
    cli(f"run {files.labels} {files.sources} --aspect BP --mu 0.01 --max-iterations 1 -o out", fails=True)
    assert {file: file.read_bytes() for file in Path("out").iterdir()} == before


def test_files_that_are_not_what_was_asked_for(cli, files):
    Path("cut.h5").write_bytes(files.scores.read_bytes()[:20_000])
    Path("text.h5").write_text("gene\tterm\n")
    with h5py.File("foreign.h5", "w") as file:
        file["matrix"] = [1, 2]
    with h5py.File(shutil.copy(files.scores, "newer.h5"), "r+") as file:
        file.attrs["format_version"] = 3
    causes = {
        "cut.h5": "is cut off",
        "text.h5": "is not an HDF5 file",
        "foreign.h5": "not one that gopredict wrote",
        "newer.h5": "format version 3, and this gopredict reads up to version 2",
        files.bias: "holds bias (from `labelbias`), but expected scores",
    }
    for path, cause in causes.items():
        assert cause in cli(f"export {path} -o out.tsv", fails=True).stderr
    assert not Path("out.tsv").exists()


def test_artifacts_of_different_genes_are_refused(cli, files, samples):
    message = cli(f"combine {samples.out}/networks.h5 {files.bias} -o composite.h5", fails=True).stderr
    assert "different gene identifiers" in message and "networks.h5" in message and "bias.h5" in message


def test_a_closed_pipe_ends_quietly(samples):
    process = start(f"export {samples.out}/scores.h5")
    assert process.stdout.readline().startswith("term\t")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(60)) == ("", 128 + signal.SIGPIPE)


def test_pipes_and_process_substitution(files, tmp_path):
    sources = f"--edges /dev/stdin:name=ppi --profiles <(cat {files.folder}/expression.tsv):name=expression"
    line = f"gzip < {files.folder}/ppi.tsv | {' '.join(COMMAND)} build-networks --train {files.train} {sources}"
    subprocess.run(
        ["bash", "-c", f"{line} --attributes {files.folder}/domains.tsv -o {tmp_path}/networks.h5"], check=True
    )
    assert contents(tmp_path / "networks.h5") == contents(files.networks)


def test_threads_and_the_order_of_rows_change_no_data(cli, files, world, tmp_path):
    for name, headers in (("old.gaf", 1), ("ppi.tsv", 0), ("expression.tsv", 1), ("domains.tsv", 0)):
        lines = (files.folder / name).read_text().splitlines(keepends=True)
        (tmp_path / name).write_text("".join([*lines[:headers], *lines[: headers - 1 if headers else None : -1]]))
    shutil.copy(files.folder / "go.obo", tmp_path)
    for threads in (1, 5):
        inputs = f"{files.labels} {files.sources}".replace(str(files.folder), ".")
        cli(f"run {inputs} --method swsn-albias --threads {threads} -o out")
        for name in ("train", "networks", "bias", "composite", "scores"):
            assert contents(f"out/{name}.h5") == contents(files.out / f"{name}.h5")
