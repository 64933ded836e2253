"""LightGBM's trees, laid out so that a whole panel passes through them without a branch."""

from functools import lru_cache
from typing import Any

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.lanes import load, splat, store, where_at_most
from gopredict.compute.panels import empty_panel
from gopredict.model.arrays import Array, starts_of
from gopredict.model.ranker import Forest

# Genes that pass through a tree together. Their features and the nodes' values then fit the first-level cache.
_TILE = 8


def forest_of(booster: Any, names: list[str]) -> Forest:
    trees = booster.dump_model()["tree_info"]
    leaves = np.zeros((len(trees), max(tree["num_leaves"] for tree in trees)), np.float32)
    nodes: list[list[int]] = []
    thresholds, sizes = [], []

    def place(node: dict[str, Any], tree: int, first: int) -> int:
        if "leaf_value" in node:
            leaves[tree, node.get("leaf_index", 0)] = node["leaf_value"]
            return ~node.get("leaf_index", 0)
        nodes.append(
            [node["split_feature"], *(place(node[side], tree, first) for side in ("left_child", "right_child"))]
        )
        thresholds.append(node["threshold"])
        return len(nodes) - 1 - first

    for number, tree in enumerate(trees):
        first, root = len(nodes), tree["tree_structure"]
        only_leaf = {"split_feature": 0, "threshold": 0.0, "left_child": root, "right_child": root}
        place(only_leaf if "leaf_value" in root else root, number, first)
        sizes.append(len(nodes) - first)
    exact = np.array(thresholds)
    rounded = exact.astype(np.float32)
    rounded = np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    table = np.array(nodes, np.int32)
    return Forest(names, starts_of(np.array(sizes)), table[:, 0], rounded, table[:, 1:], leaves)


@lru_cache(8)
def _nodes(forest: Forest) -> Array:
    """For the kernel: the feature, then each child's first row in the scratch panel and its step by gene. A leaf's
    step is 0, since its one row serves all genes."""
    inner = forest.children >= 0
    rows = np.where(inner, forest.leaves.shape[1] + _TILE * forest.children, ~forest.children)
    return np.column_stack([forest.features, rows[:, 0], inner[:, 0], rows[:, 1], inner[:, 1]]).astype(np.int64)


def margins(forest: Forest, features: Array) -> Array:
    """From features x genes x WIDTH, in float32, to genes x WIDTH."""
    count, genes, _ = features.shape
    tile, scratch = empty_panel(count * _TILE), empty_panel(forest.leaves.shape[1] * (_TILE + 1))
    tile.fill(0)
    out = empty_panel(genes + _TILE)
    out.fill(0)
    flat = np.ascontiguousarray(features).reshape(count * genes, -1)
    _descend(flat, genes, forest.starts, _nodes(forest), forest.thresholds, forest.leaves, tile, scratch, out)
    return out[:genes]


@kernel
def _descend(
    features: Array, genes: int, starts: Array, nodes: Array, thresholds: Array, leaves: Array,
    tile: Array, scratch: Array, out: Array,
) -> None:  # fmt: skip
    for first in range(0, genes, _TILE):
        for feature in range(len(tile) // _TILE):
            for gene in range(min(_TILE, genes - first)):
                store(tile, feature * _TILE + gene, load(features, feature * genes + first + gene))
        for tree in range(len(leaves)):
            for leaf in range(leaves.shape[1]):
                store(scratch, leaf, splat(scratch, leaves[tree, leaf]))
            row = leaves.shape[1]
            for node in range(starts[tree], starts[tree + 1]):
                values, cut = nodes[node, 0] * _TILE, splat(scratch, thresholds[node])
                left, left_step, right, right_step = nodes[node, 1], nodes[node, 2], nodes[node, 3], nodes[node, 4]
                for gene in range(_TILE):
                    low, high = load(scratch, left + left_step * gene), load(scratch, right + right_step * gene)
                    store(scratch, row + gene, where_at_most(load(tile, values + gene), cut, low, high))
                row += _TILE
            for gene in range(_TILE):
                store(out, first + gene, load(out, first + gene) + load(scratch, row - _TILE + gene))
