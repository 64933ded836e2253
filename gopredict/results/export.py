"""Scores as text, for people and for other tools."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gopredict.errors import UserError
from gopredict.io.tsv import tsv_text
from gopredict.model.arrays import Array, entry_rows, pick
from gopredict.model.genome import GenomeScores
from gopredict.model.scores import Scores, TopScores
from gopredict.results import gene_sets
from gopredict.results.candidates import eligible
from gopredict.results.gene_sets import Called
from gopredict.results.genome import annotation_tables, chosen_entries
from gopredict.results.ranked import Ranked, chosen_terms, ranked_genes, ranked_table
from gopredict.results.submissions import cafa_submission, kaggle_submission
from gopredict.settings import ExportSettings


def export(scores: Scores | TopScores, settings: ExportSettings | None = None) -> Iterator[str]:
    """The text that the command `export` writes, in pieces: `file.writelines(gp.export(scores))`.

    Args:
        scores: From `solve`, `rerank`, `run`, `run_genome` or `load`.
        settings: The format, and which terms and genes to write.
    """
    settings = settings or ExportSettings()
    terms = chosen_terms(scores.labels, settings.aspects, settings.terms)
    if settings.taxon and settings.format != "gaf":
        raise UserError("`taxon=` is for `format=gaf`")
    if settings.format == "tsv" and isinstance(scores, GenomeScores):
        return tsv_text(annotation_tables(scores, _entries(scores, terms, settings)))
    if settings.format == "gaf":
        stated = scores.taxa if isinstance(scores, GenomeScores) else np.zeros(len(scores.genes), int)
        return gene_sets.gaf(
            _called(scores, terms, settings), 0 * stated + settings.taxon if settings.taxon else stated
        )
    if settings.format in ("topgo", "term2gene", "gmt"):
        return getattr(gene_sets, settings.format)(_called(scores, terms, settings))
    blocks = ranked_genes(
        scores, terms, settings.top, settings.new_only, settings.min_score, _allowed(scores, settings)
    )
    if settings.format == "tsv":
        return tsv_text(ranked_table(scores.labels, hits) for hits in blocks)
    if settings.format == "cafa":
        return cafa_submission(scores, blocks, settings.author)
    return kaggle_submission(scores, blocks)


def _allowed(scores: Scores | TopScores, settings: ExportSettings) -> Array:
    """Only a list of candidates loses the dubious ORFs."""
    chooses = (settings.top or settings.new_only) and settings.format not in ("cafa", "kaggle")
    return eligible(scores.labels, settings.candidates if chooses else replace(settings.candidates, dubious=True))


def _entries(scores: GenomeScores, terms: Array, settings: ExportSettings) -> Array:
    genes = _allowed(scores, settings)[0]
    # One who names terms wants their proteins, whether or not these have a term below as well.
    if settings.terms and settings.min_score is None and not settings.top:
        entries = chosen_entries(scores, terms, 0, None, genes)
        return entries[scores.called[entries]]
    return chosen_entries(scores, terms, settings.min_score, settings.top, genes)


def _called(scores: Scores | TopScores, terms: Array, settings: ExportSettings) -> Called:
    labels = scores.labels
    if isinstance(scores, GenomeScores):
        matrix, entries = scores.scores.matrix, np.sort(_entries(scores, terms, settings))
        # These formats have no place to say that only the term's frequency speaks for a pair.
        entries = entries[scores.supported(matrix.data >= np.float64(settings.min_score or 0))[entries]]
        homologues = pick([*scores.grounds.accessions, ""], scores.grounds.homologue[entries].tolist())
        return Called(
            labels, entry_rows(matrix)[entries], labels.terms[matrix.indices[entries]], homologues, scores.symbols
        )
    if settings.min_score is None and not settings.top:
        raise UserError(f"`format={settings.format}` has no scores, so say which pairs count: `min_score=` or `top=`")
    # A known pair is no electronic annotation.
    new_only = settings.new_only or settings.format == "gaf"
    hits = Ranked.joined(
        list(ranked_genes(scores, terms, settings.top, new_only, settings.min_score, _allowed(scores, settings)))
    )
    order = np.lexsort((hits.terms, hits.genes))
    return Called(labels, hits.genes[order], labels.terms[hits.terms[order]], [""] * len(order), labels.genes)
