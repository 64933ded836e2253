"""Build the shipped ranker again, from the raw files: `make model DATA=...`."""

import gopredict as gp
from benchmarks.bench import gopredict
from benchmarks.datasets import RELEASES
from benchmarks.history import release_pair
from gopredict.ranker.shipped import PATH


def measure(bench):
    releases = [word for name in RELEASES for word in ("--releases", *release_pair(bench, name))]
    timing = gopredict("train-ranker", *releases, "-o", bench.folder / "ranker.h5")
    # Saved afresh, so that its provenance names no folder of the builder's.
    gp.save(gp.load(bench.folder / "ranker.h5"), PATH)
    bench.table("`train-ranker`", [{"seconds": timing.seconds, "GiB": timing.gib, "MB": PATH.stat().st_size / 1e6}])
