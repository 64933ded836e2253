"""Building networks from large files, against just reading them."""

import numpy as np
import pandas as pd

from benchmarks.bench import baseline, gopredict

PROTEINS, LINKS = 19_500, 14_000_000


def measure(bench):
    links, out = bench.folder / "9606.protein.links.txt", bench.folder / "networks.h5"
    write_links(links)
    profiles = bench.options("human", "profiles")[1]
    start_up = baseline("imports", repeats=3).seconds
    of_profiles = gopredict("build-networks", "--profiles", profiles, "-o", out, repeats=3)
    of_links = gopredict("build-networks", "--edges", links, "-o", out, repeats=5)
    rows = [("21,293 GTEx profiles", of_profiles), *[("14 million STRING rows", of_links)] * 2]
    # The product's baseline pays for pandas itself, and gets the rest of our start-up added.
    others = start_up - baseline("read_links", empty(bench), repeats=3).seconds
    bare = [baseline("product", profiles, repeats=3).seconds + others]
    bare += [baseline("read_links", links, strings, repeats=5).seconds for strings in ("python", "arrow")]
    names = ["start-up, reading and the float32 product", "pandas reading it", "the same, with PyArrow installed"]
    bench.table(
        "build-networks",
        [
            {
                "input": name,
                "seconds": ours.seconds,
                "GiB": ours.gib,
                "baseline": what,
                "its seconds": theirs,
                "ratio": ours.seconds / theirs,
            }
            for (name, ours), theirs, what in zip(rows, bare, names)
        ],
    )
    links.unlink()


def empty(bench):
    (bench.folder / "empty.txt").write_text("a b\n")
    return bench.folder / "empty.txt"


def write_links(path):
    """As STRING writes them: both ways round, sorted by the first protein."""
    draw = np.random.default_rng(0)
    a, b = draw.integers(PROTEINS, size=(2, LINKS // 2))
    names = [f"9606.ENSP{number:011}" for number in range(PROTEINS)]
    ends = {"protein1": np.append(a, b), "protein2": np.append(b, a)}
    frame = pd.DataFrame({name: pd.Categorical.from_codes(codes, names) for name, codes in ends.items()})
    frame["combined_score"] = np.tile(150 + (850 * draw.random(len(a)) ** 4).astype(int), 2)
    frame.sort_values("protein1", kind="stable").to_csv(path, sep=" ", index=False)
