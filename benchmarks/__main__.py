import argparse
from compileall import compile_dir
from importlib import import_module
from pathlib import Path

import gopredict
from benchmarks.bench import Bench

SUITES = [
    "pipeline",
    "inputs",
    "evaluation",
    "queries",
    "solvers",
    "libraries",
    "paper",
    "tuning",
    "sequences",
    "learning",
    "genomes",
    "dilution",
    "scale",
    "tenfold",
    "wide",
]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Each suite writes RESULTS/SUITE.md.")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)} (default: all)")
parser.add_argument("--data", type=Path, required=True, help="the folder that docs/benchmarks.md describes")
parser.add_argument("--results", type=Path, default=Path("results"), help="for the tables and the commands' outputs")
parser.add_argument("--protea", type=Path, help="Python of an environment with cafaeval-protea, to time it too")
parser.add_argument("--release", type=Path, help="the `gopredict` of a release, to time it too")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - {*SUITES, "model"}:
    parser.error(f"no suite {unknown.pop()}")
if not (arguments.data / "ontology").is_dir():
    parser.error(f"{arguments.data} has no ontology/ folder: with make, set DATA=FOLDER")
# As pip does on installing, so that no timing includes compiling the source.
compile_dir(Path(gopredict.__file__).parent, quiet=1)
for name in arguments.suites or SUITES:
    bench = Bench(arguments.data.resolve(), arguments.results.resolve(), name, arguments.protea, arguments.release)
    import_module(f"benchmarks.{name}").measure(bench)
