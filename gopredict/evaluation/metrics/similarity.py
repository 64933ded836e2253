"""Semantic similarity between a gene's predicted and true terms, neither of them propagated."""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.model.arrays import Array, Sparse

SIMILARITIES = {
    "resnik": "Resnik similarity",
    "lin": "Lin similarity",
    "ancestor_jaccard": "Jaccard index of ancestor sets",
}
SUMMARIES = {
    "a": "mean of all predicted-true pairs",
    "b": "mean of each true term's best match",
    "c": "mean of each predicted term's best match",
    "d": "mean of summaries B and C",
    "e": "lower of summaries B and C",
    "f": "mean of all best matches, in both directions",
}
BYTES_PER_THRESHOLD = 8 * len(SIMILARITIES) * len(SUMMARIES)


def similarity_curves(ordered: Sparse, levels: Array, thresholds: int, questions: GroundTruth, ic: Array) -> Array:
    """Thresholds x similarities x summaries, as means over genes. `ordered` has each gene's best terms first."""
    changes = np.zeros((thresholds, len(SIMILARITIES), len(SUMMARIES)))
    matrices = questions.direct, questions.known, questions.ontology.ancestors
    graph = [part for matrix in matrices for part in (matrix.indptr, matrix.indices)]
    scope = questions.scope & ~questions.ontology.roots
    _compare(ordered.indptr.astype(np.int64), ordered.indices, levels, *graph, scope, ic, changes)
    np.cumsum(changes, axis=0, out=changes)
    return np.divide(changes, max(1, len(questions.genes)), out=changes)


@kernel
def _compare(
    starts: Array, predicted: Array, levels: Array,
    true_starts: Array, true: Array, known_starts: Array, known: Array, ancestor_starts: Array, ancestors: Array,
    scope: Array, ic: Array, changes: Array,
) -> None:  # fmt: skip
    slots, seen = np.full(len(scope), -1, np.int32), np.full(len(scope), -1, np.int32)
    for gene in range(len(starts) - 1):
        own = true[true_starts[gene] : true_starts[gene + 1]]
        columns, used = len(own), 0
        if columns == 0:
            continue
        # Each ancestor of a true term gets a slot: a row that marks the true terms below it.
        sizes, own_ic = np.empty(columns), np.empty(columns)
        for column in range(columns):
            sizes[column], own_ic[column] = (
                ancestor_starts[own[column] + 1] - ancestor_starts[own[column]],
                ic[own[column]],
            )
            for at in range(ancestor_starts[own[column]], ancestor_starts[own[column] + 1]):
                if slots[ancestors[at]] < 0:
                    slots[ancestors[at]], used = used, used + 1
        below = np.zeros((used, columns))
        for column in range(columns):
            for at in range(ancestor_starts[own[column]], ancestor_starts[own[column] + 1]):
                below[slots[ancestors[at]], column] = 1.0
        for at in range(known_starts[gene], known_starts[gene + 1]):
            seen[known[at]] = gene

        row, column_best, shared = np.zeros((3, columns)), np.zeros((3, columns)), np.zeros(columns)
        cells, row_bests, before, rows = np.zeros(3), np.zeros(3), np.zeros((3, 6)), 0
        for at in range(starts[gene], starts[gene + 1]):
            term = predicted[at]
            if seen[term] == gene or not scope[term] or levels[at] >= len(changes):
                continue
            seen[term], rows = gene, rows + 1
            for column in range(columns):
                row[0, column] = shared[column] = 0.0
            for link in range(ancestor_starts[term], ancestor_starts[term + 1]):
                slot, information = slots[ancestors[link]], ic[ancestors[link]]
                if slot >= 0:
                    for column in range(columns):
                        shared[column] += below[slot, column]
                        row[0, column] = max(row[0, column], below[slot, column] * information)
            size = ancestor_starts[term + 1] - ancestor_starts[term]
            for column in range(columns):
                both = ic[term] + own_ic[column]
                row[1, column] = 2 * row[0, column] / both if both > 0 else 1.0 * (term == own[column])
                row[2, column] = shared[column] / (size + sizes[column] - shared[column])
            for kind in range(3):
                best = column_sum = 0.0
                for column in range(columns):
                    cells[kind] += row[kind, column]
                    best = max(best, row[kind, column])
                    column_best[kind, column] = max(column_best[kind, column], row[kind, column])
                    column_sum += column_best[kind, column]
                row_bests[kind] += best
                b, c = column_sum / columns, row_bests[kind] / rows
                all_best = (column_sum + row_bests[kind]) / (rows + columns)
                now = cells[kind] / (rows * columns), b, c, (b + c) / 2, min(b, c), all_best
                for summary in range(6):
                    changes[levels[at], kind, summary] += now[summary] - before[kind, summary]
                    before[kind, summary] = now[summary]
        for column in range(columns):
            for at in range(ancestor_starts[own[column]], ancestor_starts[own[column] + 1]):
                slots[ancestors[at]] = -1
