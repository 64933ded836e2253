"""Scores as text, for people and for other tools."""

from collections.abc import Iterator

from gopredict.io.tsv import tsv_text
from gopredict.model.scores import Scores, TopScores
from gopredict.results.ranked import chosen_terms, ranked_genes, ranked_table
from gopredict.results.submissions import cafa_submission, kaggle_submission
from gopredict.settings import ExportSettings


def export(scores: Scores | TopScores, settings: ExportSettings | None = None) -> Iterator[str]:
    """The text that the command `export` writes, in pieces: `file.writelines(gp.export(scores))`.

    Args:
        scores: From `solve`, `rerank`, `run` or `load`.
        settings: The format, and which terms and genes to write.
    """
    settings = settings or ExportSettings()
    terms = chosen_terms(scores.labels, settings.aspects, settings.terms)
    blocks = ranked_genes(scores, terms, settings.top, settings.new_only, settings.min_score)
    if settings.format == "tsv":
        return tsv_text(ranked_table(scores.labels, hits) for hits in blocks)
    return (
        cafa_submission(scores, blocks, settings.author)
        if settings.format == "cafa"
        else kaggle_submission(scores, blocks)
    )
