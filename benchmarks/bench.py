"""Time whole processes, and collect tables."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

import pandas as pd

from benchmarks.datasets import DATASETS

# A child's peak memory starts from its parent's size, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
sys.exit(status)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    gib: float
    output: str


def timed(*command, repeats=1, env=None):
    """The median of the repeats."""
    found = []
    for _ in range(repeats):
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True, env=env
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        *output, figures = done.stdout.splitlines()
        found.append(Timing(*map(float, figures.split()), "\n".join(output)))
    return sorted(found, key=lambda timing: timing.seconds)[repeats // 2]


def gopredict(*arguments, **options):
    return timed(Path(sys.executable).with_name("gopredict"), *arguments, **options)


def baseline(name, *arguments, python=sys.executable, **options):
    return timed(python, Path(__file__).with_name("baselines.py"), name, *arguments, **options)


@cache
def cg_seconds_a_term(folder):
    return float(baseline("cg", folder / "composite.h5", folder / "bias.h5").output)


def read(path):
    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=["NA"])


def figures(folder):
    return read(folder / "summary.tsv").set_index("metric")["value"]


class Bench:
    def __init__(self, data, results, suite, protea=None, release=None):
        self.data, self.results, self.protea, self.release = data, results, protea, release
        self.folder = results / suite
        self.folder.mkdir(parents=True, exist_ok=True)
        self.page = results / f"{suite}.md"
        self.page.write_text("")

    def options(self, dataset, *names):
        return DATASETS[dataset].options(
            self.data, *(names or ("obo", "gaf", "ids", "edges", "profiles", "attributes"))
        )

    def run(self, dataset, aspect):
        """The folder of a run of swsn-albias from the raw files, which suites share."""
        folder = self.results / "runs" / f"{dataset}-{aspect}"
        if not (folder / "scores.h5").exists():
            gopredict(
                "run",
                *self.options(dataset),
                *self.options(dataset, "truth"),
                "--aspect",
                aspect,
                "--method=swsn-albias",
                "-o",
                folder,
            )
        return folder

    def beside_release(self, *command, made_by_release=None, repeats=1):
        """Our median timing, and with a release, its seconds and the ratio. They take turns, each on a new output.

        `made_by_release` has the command that makes each artifact among the arguments, since a release needs its own.
        """
        theirs, ours = [], []
        *arguments, out = command
        own = {path: self.folder / f"released-{path.name}" for path in made_by_release or {}}
        for path in own if self.release else ():
            timed(self.release, *made_by_release[path], "-o", own[path])
        for _ in range(repeats):
            if self.release:
                theirs.append(timed(self.release, *(own.get(one, one) for one in arguments), _removed(out)).seconds)
            ours.append(gopredict(*arguments, _removed(out)))
        timing = sorted(ours, key=lambda timing: timing.seconds)[repeats // 2]
        return timing, {"the release, s": median(theirs), "speed-up": median(theirs) / timing.seconds} if theirs else {}

    def table(self, title, rows):
        frame = pd.DataFrame(rows)
        lines = [
            list(frame),
            ["---"] * frame.shape[1],
            *([_cell(value) for value in row] for row in frame.itertuples(False)),
        ]
        text = f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
        print(text, flush=True)
        with self.page.open("a") as file:
            print(text, file=file)


def _removed(path):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    return path


def _cell(value):
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"
