from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "export",
    o.artifact("scores"),
    o.top("Genes for each term.  [default: all]"),
    o.aspect,
    o.term_list,
    o.option("--new-only", is_flag=True, help="Leave out the genes that are known to have the term."),
    o.option("--min-score", type=float, help="Leave out lower scores."),
    o.choice(
        "--format",
        ("tsv", "cafa", "kaggle"),
        "tsv",
        "A ranked table, or a submission to CAFA 2-4 or to its rounds on Kaggle.",
    ),
    o.option("--author", default="gopredict", help="The team's name in a CAFA submission."),
    o.output("The file to write.  [default: standard output]", required=False),
)
def command(w: Workspace) -> None:
    """Write scores as a ranked table, or as a CAFA submission.

    The table marks genes that are known to have the term, that have it by IEA evidence only, and that only the
    networks know.

    \b
    Example:
      gopredict export scores.h5 --top 20 --new-only > candidates.tsv
    """
    from gopredict.cli import choices
    from gopredict.exporting import cafa, ranked

    scores = w.load(w["scores"], "scores", "top-scores")
    terms = ranked.chosen_terms(scores.bias, w["aspects"], choices.listed_terms(w))
    blocks = ranked.ranked_genes(scores, terms, w["top"], w["new_only"], w["min_score"])
    if w["format"] == "tsv":
        w.tables(w["output"], (ranked.ranked_table(scores.bias, hits) for hits in blocks))
    else:
        with w.text(w["output"]) as file:
            as_cafa = w["format"] == "cafa"
            file.writelines(
                cafa.cafa_submission(scores, blocks, w["author"]) if as_cafa else cafa.kaggle_submission(scores, blocks)
            )
