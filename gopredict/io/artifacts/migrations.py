"""From each released format version to the next. A step works on the file's plain tree, and knows no class."""

from collections.abc import Callable

import numpy as np

from gopredict.io.artifacts.hdf5 import Tree
from gopredict.io.artifacts.schema import FORMAT_VERSION


def migrated(tree: Tree, kind: str, version: int) -> Tree:
    """`kind` is an artifact's, or for the pieces of a shard `COMMAND job` and `COMMAND unit`."""
    for step in range(version, FORMAT_VERSION):
        MIGRATIONS[step](tree, kind)
    return tree


def _from_version_1(tree: Tree, kind: str) -> None:
    for holder in _groups(tree):
        if "aliases" in holder:
            holder["aliases"]["notes"] = ""
        if "evidence_codes" in holder:
            holder |= {"citations": {"names": [], "row": [], "name": [], "date": []}, "taxon": 0, "cut": 0}
        if "aspect_names" in holder:
            holder["definitions"] = ""
        if "stack" in holder:
            holder["weak_edges"] = {}
        if "scorer" in holder:
            holder["reference_date"] = 0
    if kind == "build-networks unit":
        tree["offered"] = 0
    if kind in ("bias", "scores", "top-scores", "solve job"):
        (tree if kind == "bias" else tree["bias"]).update(latest_date=0, cited="")
    if kind == "top-scores":
        tree["ties_cut"] = np.zeros(len(tree["terms"]), np.int32)
    if kind == "solve unit":
        tree["ties_cut"] = np.zeros(len(tree["scores"]), np.int32)


def _groups(tree: Tree) -> list[Tree]:
    return [tree, *(group for item in tree.values() if isinstance(item, dict) for group in _groups(item))]


MIGRATIONS: dict[int, Callable[[Tree, str], None]] = {1: _from_version_1}
