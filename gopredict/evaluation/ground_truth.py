"""Which genes and terms a truth puts to the test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from gopredict.model.annotations import Annotations
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    in_columns,
    pattern,
    pick,
    positions,
    row_sizes,
    selection,
    without,
)
from gopredict.model.evidence import UNSTATED
from gopredict.model.ontology import Ontology
from gopredict.model.truth import Truth


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """Matrices are genes x the ontology's terms, and hold only terms in `scope`.

    `true` is propagated and `direct` is not. Pairs in `known` count neither way.
    """

    ontology: Ontology
    genes: list[str]
    scope: Array
    true: Sparse
    direct: Sparse
    known: Sparse

    @property
    def terms(self) -> Array:
        """The terms that some gene gained."""
        return np.flatnonzero(column_sizes(self.true))

    def of_genes(self, rows: Array) -> GroundTruth:
        matrices = {name: getattr(self, name)[rows] for name in ("true", "direct", "known")}
        return replace(self, genes=pick(self.genes, rows), **matrices)


def rows_for(matrix: Sparse, own: Annotations, genes: Sequence[str], ontology: Ontology) -> Sparse:
    """One of the annotations' matrices, for other genes and another ontology's terms, joined by name."""
    matrix = selection(positions(genes, own.genes), len(own.genes)) @ matrix
    if own.ontology.ids != ontology.ids:
        matrix = matrix @ selection(ontology.locate(own.ontology.ids), len(ontology))
    return pattern(matrix)


def ground_truth(
    truth: Truth,
    ontology: Ontology,
    scope: Array,
    train: Annotations | None = None,
    among: Sequence[str] | None = None,
    every_gene: bool = False,
) -> GroundTruth:
    """The genes with a true term in scope that `train` does not have, or else the truth's own list of genes.

    `among` limits the genes to those that a method can score. `every_gene` keeps a gene whose true terms are in
    the scope's aspects but not in the scope.
    """
    later = truth.annotations
    genes = truth.scored or later.genes
    genes = genes if among is None else sorted(set(genes).intersection(among))
    direct = rows_for(later.direct, later, genes, ontology)
    whole = pattern(direct @ ontology.lineage)
    known = compact(csr_array(whole.shape))
    if train is not None:
        known = pattern(rows_for(train.direct, train, genes, ontology) @ ontology.lineage)
    gained = without(whole, known)
    questions = GroundTruth(
        ontology, genes, scope, *(in_columns(m, scope) for m in (gained, without(direct, known), known))
    )
    if truth.scored:
        return questions
    counted = in_columns(gained, np.isin(ontology.aspects, ontology.aspects[scope])) if every_gene else questions.true
    # A table that labels a gene 0 says that it was put to the test.
    tested = rows_for(later.matrix(later.negated & later.with_evidence(UNSTATED)), later, genes, ontology)
    return questions.of_genes(np.flatnonzero(row_sizes(counted) + row_sizes(in_columns(tested, scope))))


def over_all_genes(aspects: Sequence[GroundTruth], genes: list[str], train: Annotations | None) -> GroundTruth:
    """The same truth, for all aspects at once, with the genes that gained nothing as negatives too."""
    ontology, scope = aspects[0].ontology, np.any([one.scope for one in aspects], axis=0)
    true = pattern(sum(selection(positions(genes, one.genes), len(one.genes)) @ one.true for one in aspects))
    known = in_columns(rows_for(train.labels, train, genes, ontology), scope) if train else compact(0 * true)
    return GroundTruth(ontology, genes, scope, true, true, known)


def with_gold_standard(
    novel: GroundTruth | None, gold: Annotations, scope: Array, train: Annotations | None, among: Sequence[str] | None
) -> GroundTruth:
    """For each of the gold standard's terms, its positives and negatives join the novel genes."""
    ontology = gold.ontology
    positives, negatives = gold.matrix(~gold.negated), gold.matrix(gold.negated)
    scope = scope & (column_sizes(positives + negatives) > 0)
    genes = sorted(
        set(gold.genes if among is None else set(gold.genes).intersection(among)).union(novel.genes if novel else ())
    )
    positives, negatives = (in_columns(rows_for(m, gold, genes, ontology), scope) for m in (positives, negatives))
    true, is_novel = positives, np.zeros(len(genes), bool)
    if novel is not None:
        rows = positions(genes, novel.genes)
        true, is_novel = pattern(true + without(selection(rows, len(novel.genes)) @ novel.true, negatives)), rows >= 0
    left_out = without(compact(csr_array(~is_novel[:, None]) @ csr_array(scope[None])), pattern(positives + negatives))
    if train is not None:
        left_out = pattern(left_out + in_columns(rows_for(train.labels, train, genes, ontology), scope))
    true = without(in_columns(true, scope), left_out)
    return GroundTruth(ontology, genes, scope, true, true, left_out)
