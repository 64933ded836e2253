"""Each kind of predictions, lined up with the genes and terms that a truth asks about."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.compute.jit import kernel
from gopredict.errors import UserError, examples
from gopredict.evaluation.ground_truth import GroundTruth
from gopredict.evaluation.metrics.predictions import ScoreMatrix, scored_pairs
from gopredict.genes.matching import gene_names
from gopredict.genes.terms import term_positions
from gopredict.model.aliases import Aliases
from gopredict.model.arrays import Array, Sparse, entry_rows, in_columns, pattern, positions, selection
from gopredict.model.bias import Labels
from gopredict.model.genome import GenomeScores
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records
from gopredict.model.scores import BareScores, Scores, TopScores
from gopredict.settings import CafaSettings

log = logging.getLogger(__name__)
Matrix = Scores | TopScores | BareScores
Predictions = Matrix | Records


@dataclass(frozen=True)
class PredictionTable:
    """Rows of any tool's predictions, with genes named as in the truth and terms placed in the ontology.

    `known` marks the rows that our own export says were trained on. `model` tells apart the models of a submission.
    """

    genes: list[str]
    gene: Array
    term: Array
    score: Array
    known: Array | None = None
    model: Array | None = None

    @classmethod
    def of(
        cls, records: Records, ontology: Ontology, aliases: Aliases, asked: list[str], any_terms: bool
    ) -> PredictionTable:
        """With `any_terms`, most rows may be of terms outside the ontology, as cafaeval allows."""
        records = records.copy()
        names = gene_names(records, ["gene"], aliases)
        term = term_positions(records, ontology, 1 if any_terms else 0.5)
        genes = sorted(set(names.values()))
        index = {gene: position for position, gene in enumerate(genes)}
        records.names, records.matched = len(genes), len(index.keys() & set(asked))
        records.report()
        require_common_genes(records.origin, genes, asked)
        gene = records.each("gene", lambda name: index.get(names.get(name, ""), 0), np.int32)
        known, model = (
            records.table[name].to_numpy() if name in records.table else None for name in ("known", "model")
        )
        return cls(genes, gene, term, records.table["score"].to_numpy(float), known, model)

    def by_model(self, name: str) -> Iterator[tuple[str, PredictionTable]]:
        """A CAFA submission may hold several models, each an entry of its own."""
        if self.model is None:
            yield name, self
        for model in np.unique(self.model if self.model is not None else []):
            yield f"{name} model {model}", self.of_rows(self.model == model)

    def of_rows(self, rows: Array) -> PredictionTable:
        return PredictionTable(self.genes, self.gene[rows], self.term[rows], self.score[rows])

    def sparse(self, questions: GroundTruth, cafa: CafaSettings | None) -> Sparse:
        aspects = questions.ontology.aspects
        gene, in_aspect = np.empty(len(self.gene), np.int32), np.isin(aspects, aspects[questions.scope])
        # Leaving out scores of 0 here spares the copy that `as_cafaeval_reads` would make.
        rows, floor = positions(self.genes, questions.genes), 0.0 if cafa else -np.inf
        _place_rows(self.gene, self.term, self.score, rows, in_aspect, floor, gene)
        predicted = scored_pairs(gene, self.term, self.score, questions.true.shape)
        return as_cafaeval_reads(predicted, cafa) if cafa else predicted


@kernel
def _place_rows(
    gene: Array, term: Array, score: Array, rows: Array, in_aspect: Array, floor: float, out: Array
) -> None:
    for at in range(len(out)):
        row = rows[gene[at]]
        out[at] = row if in_aspect[term[at]] & (score[at] > floor) else -1


def require_common_genes(name: str, genes: list[str], asked: list[str]) -> None:
    if set(genes).isdisjoint(asked):
        raise UserError(
            f"{name} and the truth share no genes: the first has {examples(genes)}; the second has "
            f"{examples(asked)}. Link them with an alias table (`ids=`)"
        )


def as_cafaeval_reads(predicted: Sparse, cafa: CafaSettings) -> Sparse:
    """A score of 0 or less is no prediction. With a maximum of N terms, a gene's first N + 1 in the file count."""
    kept = predicted.data > 0
    if kept.all() and cafa.max_terms is None:
        return predicted
    genes, terms, scores = entry_rows(predicted)[kept], predicted.indices[kept], predicted.data[kept]
    if cafa.max_terms is not None:
        new = np.zeros(len(genes), bool)
        new[np.unique(genes.astype(np.int64) * predicted.shape[1] + terms, return_index=True)[1]] = True
        earlier = np.cumsum(new) - new
        kept = earlier - earlier[np.searchsorted(genes, genes)] <= cafa.max_terms
        genes, terms, scores = genes[kept], terms[kept], scores[kept]
    return scored_pairs(genes, terms, scores, predicted.shape)


def lined_up(scores: Matrix, questions: GroundTruth, executor: Executor) -> ScoreMatrix | Sparse:
    terms = questions.ontology.locate(scores.terms)
    if isinstance(scores, GenomeScores):
        matrix = scores.scores.matrix
        asked = selection(positions(questions.genes, scores.genes), len(scores.genes)) @ matrix
        return in_columns(asked @ selection(terms, len(questions.scope)), questions.scope)
    if not isinstance(scores, TopScores):
        return ScoreMatrix(scores.scores, terms, positions(questions.genes, scores.genes), executor)
    # Genes that tie with the last one kept may have been cut, so that score says nothing certain.
    values, genes = scores.top_scores, positions(scores.genes, questions.genes)[scores.top_genes]
    certain = ~(values <= values[:, -1:]) & (scores.top_genes >= 0)
    rows, ranks = np.nonzero(certain & (genes >= 0) & (terms >= 0)[:, None])
    return scored_pairs(genes[rows, ranks], terms[rows], values[rows, ranks], questions.true.shape)


def true_by_term(bias: Labels, questions: GroundTruth) -> Sparse:
    """The truth as the bias's predicted terms x its genes."""
    by_gene = selection(positions(bias.genes, questions.genes), len(questions.genes)) @ questions.true
    return (selection(questions.ontology.locate(bias.term_ids), len(questions.scope)) @ by_gene.T).tocsr()


def require_untrained(name: str, entry: Labels | PredictionTable | Matrix, questions: GroundTruth) -> None:
    seen = 0
    if isinstance(entry, Labels):
        seen = true_by_term(entry, questions).multiply(entry.positives).nnz
    elif isinstance(entry, PredictionTable) and entry.known is not None:
        seen = (
            pattern(replace(entry.of_rows(entry.known), score=np.ones(entry.known.sum())).sparse(questions, None))
            .multiply(questions.true)
            .nnz
        )
    if seen:
        raise UserError(
            f"{name} was trained on the truth: {seen:,} of the {questions.true.nnz:,} annotations to be scored "
            "were among its labels. Score it against later annotations, with the `train=` that it was made from"
        )
