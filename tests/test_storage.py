"""No lost, stale or damaged file passes for a good one."""

import ctypes
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import file_of
from processes import COMMAND, finish, start
from worlds import contents

import gopredict as gp
from gopredict.io.artifacts.schema import KINDS

EVERY_KIND = [*KINDS, "part"]


def files_below(folder):
    return {str(path.relative_to(folder)) for path in Path(folder).rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_a_quota_at_any_size(cli, making, kind):
    """A limit on file size fails a write as a full disk does, and needs no privileges."""
    cli(making[kind])
    whole = Path("out", file_of(kind)).stat().st_size
    if kind in ("part", "hits", "embeddings"):
        # A finished one would be kept.
        Path(f"out/{kind}.h5").write_text("an earlier file")
    before, limits = (
        {path: path.read_bytes() for path in Path("out").rglob("*.*")},
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    for size in np.linspace(0, whole - 500, 23).astype(int).tolist():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            message = cli(making[kind], fails=True).stderr
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert ("cannot write out" in message and "File too large" in message) or "set TMPDIR" in message
        assert {path: path.read_bytes() for path in Path("out").rglob("*.*")} == before


@pytest.mark.parametrize("share", [0.001, 0.3, 0.8, 0.97])
@pytest.mark.parametrize("command", ["solve {0}/composite.h5 {0}/bias.h5", "export {0}/scores.h5"])
def test_a_quota_on_a_real_process(samples, tmp_path, command, share):
    size = int(share * (samples.out / "scores.h5").stat().st_size)
    process = start(
        f"{command.format(samples.out)} -o {tmp_path}/out",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    status, messages = finish(process)
    assert status == 1 and "out: File too large" in messages and not os.listdir(tmp_path)


@pytest.mark.parametrize("kilobytes", [4, 24, 100, 250, 400])
def test_a_file_system_that_is_really_full(files, tmp_path, kilobytes):
    def private_mounts():
        new_mounts, new_users = 0x20000, 0x10000000
        user, group, libc = os.geteuid(), os.getegid(), ctypes.CDLL(None)
        if libc.unshare(new_mounts | new_users) == 0:
            for name, text in (("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")):
                Path("/proc/self", name).write_text(text)
            libc.mount(b"tmpfs", bytes(tmp_path), b"tmpfs", 0, f"size={kilobytes}k".encode())

    run = f"{' '.join(COMMAND)} run {files.labels} {files.sources} -o {tmp_path}/out"
    script = f"mountpoint -q {tmp_path} || exit 77; {run}; echo $?; ls -A {tmp_path}"
    done = subprocess.run(["sh", "-c", script], preexec_fn=private_mounts, capture_output=True, text=True)
    if done.returncode == 77:
        pytest.skip("this system lets no process mount a small file system of its own")
    assert done.stdout == "1\n" and "No space left on device" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_a_flipped_bit_in_any_dataset_is_noticed(cli, artifacts, kind):
    places = []
    with h5py.File(artifacts[kind]) as file:
        file.visititems(lambda _, item: places.append(item.id.get_offset()) if getattr(item, "size", 0) else None)
    whole = artifacts[kind].read_bytes()
    assert len(places) > 3
    for place in places:
        Path("damaged.h5").write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert "is damaged" in cli("info damaged.h5", fails=True).stderr


def test_damage_anywhere_is_noticed_or_harmless(cli, artifacts):
    whole, draw, noticed = artifacts["scores"].read_bytes(), np.random.default_rng(0), 0
    expected = cli(f"export {artifacts['scores']}").stdout, gp.load(artifacts["scores"]).labels.aliases.table
    for place in draw.integers(8, len(whole), 150).tolist():
        patch = bytes(512) if place % 2 else bytes([whole[place] ^ 16])
        Path(f"{place}.h5").write_bytes(whole[:place] + patch + whole[place + len(patch) :])
        try:
            scores = gp.load(f"{place}.h5").collected()
        except gp.UserError as error:
            noticed += "is damaged" in str(error) or "not one that gopredict wrote" in str(error)
        else:
            assert (cli(f"export {place}.h5").stdout, scores.labels.aliases.table) == expected
    assert noticed > 100


@pytest.mark.parametrize(
    ("old", "new"), [(b"Y017W", b"Y071W"), (b"pcg", b"pcG"), (b"0.5", b"0.4"), (b"solve", b"Solve")]
)
def test_changed_text_is_noticed(cli, artifacts, old, new):
    Path("damaged.h5").write_bytes(artifacts["scores"].read_bytes().replace(old, new))
    assert "is damaged" in cli("export damaged.h5", fails=True).stderr


def test_an_index_out_of_range_is_noticed_in_a_file_with_no_checksums(cli):
    with h5py.File(shutil.copy(Path(__file__).parent / "stored/version-1/annotations.h5", "old.h5"), "r+") as file:
        file["term"][3] = 4096
    assert "is damaged" in cli("labelbias old.h5 -o bias.h5", fails=True).stderr


def test_h5py_and_load_open_the_same_scores_in_either_order(files, tmp_path):
    ours_first, theirs_first = (shutil.copy(files.scores, tmp_path / name) for name in ("a.h5", "b.h5"))
    loaded = gp.load(ours_first)
    with h5py.File(ours_first) as file:
        assert np.array_equal(file["scores"], loaded.scores)
    with h5py.File(theirs_first) as file:
        assert np.array_equal(file["scores"], gp.load(theirs_first).scores)


def test_stored_scores_are_indexed_like_an_array(samples):
    stored, whole = (
        gp.load(samples.out / "scores.h5").scores,
        h5py.File(samples.out / "scores.h5")["scores"][:],
    )
    for index in (
        3,
        -1,
        slice(None),
        slice(5, 400, 3),
        [1, 7],
        (2, 5),
        (slice(None), 9),
        (slice(4, 9), [0, 2]),
        ...,
        (),
    ):
        np.testing.assert_array_equal(stored[index], whole[index])
    np.testing.assert_array_equal(stored, whole)


def test_a_second_run_removes_what_the_first_wrote_and_nothing_else(cli, files):
    run = f"run {files.labels} {files.sources} -o out"
    cli(f"{run} --aspect CC")
    plain = files_below("out")
    cli(f"{run} --truth {files.truth} --report --tune --aspect BP --min-size 30 --dropped out/dropped.tsv")
    cli("report out -o out/mine.html")
    Path("out/metrics/notes.txt").write_text("mine")
    Path("out/dropped.tsv").write_text("with my remarks")
    log = cli(f"{run} --aspect CC --params out/tuning/best.tsv").stderr
    assert files_below("out") == plain | {"mine.html", "metrics/notes.txt", "dropped.tsv", "tuning/best.tsv"}
    assert "removed" in log and "report.html" in log and "kept" in log
    cli(f"{run} --aspect CC")
    assert not Path("out/tuning").exists()


@pytest.mark.parametrize(
    ("command", "more", "fewer"),
    [
        ("evaluate {0.scores} --train {0.train} --truth {0.truth}", "--curves", ""),
        ("split {0.train}", "--folds 5", "--folds 3"),
        ("split {0.train}", "--folds 2", "--date 2012"),
        ("compare {0.networks} {0.train} --aspect CC --bootstrap 0", "--study networks", "--method prior"),
        ("ads {0.train} --levels 2 --repetitions 1 --metrics fmax", "--export-sets", ""),
    ],
)
def test_a_folder_holds_only_the_last_results(cli, files, command, more, fewer):
    for options, folder in ((more, "used"), (fewer, "used"), (fewer, "fresh")):
        cli(f"{command.format(files)} {options} -o {folder}")
    assert sorted(path.name for path in Path("used").rglob("*")) == sorted(p.name for p in Path("fresh").rglob("*"))


def test_a_record_of_outputs_reaches_no_file_outside_its_folder(cli, files):
    cli(f"split {files.train} -o one")
    cli(f"split {files.train} -o other")
    record = Path("one/.gopredict-split.json")
    theirs = json.loads(Path("other/.gopredict-split.json").read_text())
    record.write_text(json.dumps({f"../other/{name}": checksum for name, checksum in theirs.items()}))
    cli(f"split {files.train} -o one")
    assert files_below("other") == {"train.h5", "truth.h5"}


def test_no_output_replaces_an_artifact_of_another_kind(cli, files, making, artifacts):
    os.makedirs("out/genome")
    commands = making | {"text": f"export {files.scores} -o out/text.h5"}
    for kind, command in commands.items():
        other = artifacts["bias" if kind != "bias" else "scores"]
        target = shutil.copy(other, f"out/{file_of(kind)}")
        assert "cannot replace" in cli(command, fails=True).stderr and contents(target) == contents(other)
    with pytest.raises(gp.UserError, match="holds bias"):
        gp.save(gp.load(files.train), "out/text.h5")


def test_no_output_replaces_the_file_on_standard_input(files, tmp_path):
    edges = Path(shutil.copy(files.folder / "ppi.tsv", tmp_path))
    with open(edges) as stdin:
        status, messages = finish(start(f"build-networks --edges - -o {edges}", stdin=stdin))
    assert status == 1 and "is an input" in messages and edges.read_text() == (files.folder / "ppi.tsv").read_text()


def test_standard_output_is_utf_8_in_any_locale(cli):
    Path("edges.tsv").write_text("A\tB\nB\tβTub\n", encoding="utf-8")
    cli("build-networks --edges edges.tsv -o networks.h5")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*COMMAND, "query", "networks.h5", "--gene", "A"], env=ascii_only, capture_output=True)
    assert done.returncode == 0 and "βTub".encode() in done.stdout


def test_a_shard_is_not_finished_if_an_input_played_another_part(cli, files):
    Path("pairs.tsv").write_text("A\tB\nC\tB\nD\tE\nF\tE\n")
    cli("build-networks --edges pairs.tsv --shard 1/1 -o part.h5")
    assert "already finished" not in cli("build-networks --attributes pairs.tsv --shard 1/1 -o part.h5").stderr
    cli(f"split {files.train} --folds 2 -o folds")
    ads = "ads folds/fold-{}/train.h5 --levels 2 --repetitions 1 --metrics fmax --shard {}/2 -o parts/"
    cli(ads.format(1, 1))
    cli(ads.format(1, 2))
    assert "already finished" not in cli(ads.format(2, 1)).stderr
    assert "different jobs" in cli("merge parts -o merged", fails=True).stderr


def test_a_damaged_shard_is_not_finished(cli, making):
    cli(making["part"])
    with h5py.File("out/part.h5", "r+") as file:
        file["units/1/scores"][0, 0] += 1
    assert "is damaged" in cli("merge out/part.h5 -o scores.h5", fails=True).stderr
    assert "already finished" not in cli(making["part"]).stderr


def test_the_report_knows_each_folder_by_its_provenance(cli, files):
    cli(f"run {files.labels} {files.sources} --aspect MF -o out")
    cli("compare out/networks.h5 out/train.h5 --aspect MF --method prior --metrics fmax -o out/cmp")
    cli(f"evaluate out/scores.h5 --truth {files.truth} --train out/train.h5 --metrics smin -o out/few")
    Path("out/mine").mkdir()
    Path("out/mine/provenance.json").write_text("{}")
    cli("report out -o page.html")
    assert "Methods compared" in (page := Path("page.html").read_text()) and "smin" in page
