"""Semantic similarity between a gene's predicted and true terms, neither of them propagated."""

import numpy as np

from gopredict.compute.jit import kernel
from gopredict.compute.panels import unsigned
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


def best_similarities(ordered: Sparse, levels: Array, thresholds: int, questions: GroundTruth, ic: Array) -> Array:
    """Similarities x summaries: the best mean over genes. `ordered` has each gene's best terms first."""
    changes = np.zeros((thresholds, len(SIMILARITIES), len(SUMMARIES)))
    matrices = questions.direct, questions.known, questions.ontology.ancestors
    graph = [part for matrix in matrices for part in map(unsigned, (matrix.indptr, matrix.indices))]
    scope = questions.scope & ~questions.ontology.roots
    _compare(ordered.indptr.astype(np.int64), unsigned(ordered.indices), levels, *graph, scope, ic, changes)
    best = _highest_sums(changes.reshape(thresholds, -1)) / max(1, len(questions.genes))
    return best.reshape(changes.shape[1:])


@kernel
def _highest_sums(changes: Array) -> Array:
    sums, highest = np.zeros(changes.shape[1]), np.full(changes.shape[1], -np.inf)
    for level in range(len(changes)):
        for column in range(len(sums)):
            sums[column] += changes[level, column]
            highest[column] = max(highest[column], sums[column])
    return highest


@kernel
def _compare(
    starts: Array, predicted: Array, levels: Array,
    true_starts: Array, true: Array, known_starts: Array, known: Array, ancestor_starts: Array, ancestors: Array,
    scope: Array, ic: Array, changes: Array,
) -> None:  # fmt: skip
    slots, seen = np.zeros(len(scope), np.uint32), np.full(len(scope), -1, np.int32)
    common = np.empty(len(scope) + 1, np.uint32)
    for gene in range(len(starts) - 1):
        own = true[true_starts[gene] : true_starts[gene + 1]]
        columns, used = len(own), 1
        if columns == 0:
            continue
        # Each ancestor of a true term gets a slot, counting from 1: a row that marks the true terms below it.
        sizes, own_ic = np.empty(columns), np.empty(columns)
        for column, term in enumerate(own):
            sizes[column], own_ic[column] = ancestor_starts[term + 1] - ancestor_starts[term], ic[term]
            for at in range(ancestor_starts[term], ancestor_starts[term + 1]):
                is_new = slots[ancestors[at]] == 0
                slots[ancestors[at]], used = slots[ancestors[at]] + used * is_new, used + is_new
        below = np.zeros((used, columns))
        for column, term in enumerate(own):
            for at in range(ancestor_starts[term], ancestor_starts[term + 1]):
                below[slots[ancestors[at]], column] = 1.0
        for at in range(known_starts[gene], known_starts[gene + 1]):
            seen[known[at]] = gene

        column_best, before = np.zeros((3, columns)), np.zeros((3, 6))
        cells, row_bests, rows = np.zeros(3), np.zeros(3), 0
        for at in range(starts[gene], starts[gene + 1]):
            term, count = predicted[at], 0
            if seen[term] == gene or not scope[term] or levels[at] >= len(changes):
                continue
            seen[term], rows = gene, rows + 1
            for link in range(ancestor_starts[term], ancestor_starts[term + 1]):
                common[count] = ancestors[link]
                count += slots[ancestors[link]] > 0
            size, best = ancestor_starts[term + 1] - ancestor_starts[term], (0.0, 0.0, 0.0)
            column_sums = (0.0, 0.0, 0.0)
            for column in range(columns):
                shared = resnik = 0.0
                for link in range(count):
                    is_above = below[slots[common[link]], column]
                    shared, resnik = shared + is_above, max(resnik, is_above * ic[common[link]])
                both = ic[term] + own_ic[column]
                lin = 2 * resnik / both if both > 0 else 1.0 * (term == own[column])
                row = resnik, lin, shared / (size + sizes[column] - shared)
                for kind in range(3):
                    cells[kind] += row[kind]
                    column_best[kind, column] = max(column_best[kind, column], row[kind])
                best = max(best[0], row[0]), max(best[1], row[1]), max(best[2], row[2])
                column_sums = (
                    column_sums[0] + column_best[0, column],
                    column_sums[1] + column_best[1, column],
                    column_sums[2] + column_best[2, column],
                )
            for kind in range(3):
                row_bests[kind] += best[kind]
                b, c = column_sums[kind] / columns, row_bests[kind] / rows
                all_best = (column_sums[kind] + row_bests[kind]) / (rows + columns)
                now = cells[kind] / (rows * columns), b, c, (b + c) / 2, min(b, c), all_best
                for summary in range(6):
                    changes[levels[at], kind, summary] += now[summary] - before[kind, summary]
                    before[kind, summary] = now[summary]
        for term in own:
            for at in range(ancestor_starts[term], ancestor_starts[term + 1]):
                slots[ancestors[at]] = 0
