import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare
from gopredict.settings import ExportSettings


@declare(
    "export",
    o.artifact("scores"),
    o.top("Genes for each term.  [default: all]"),
    o.aspect,
    o.term_list,
    o.settings(
        ExportSettings,
        new_only="Leave out the genes that are known to have the term.",
        min_score="Leave out lower scores.",
        format="A ranked table, or a submission to CAFA 2-4 or to its rounds on Kaggle.",
        author="The team's name in a CAFA submission.",
    ),
    o.standard_output,
)
def command(read: "o.Reader", write: "o.Outputs", scores: o.File, settings: ExportSettings, output: str | None) -> None:
    """Write scores as a ranked table, or as a CAFA submission.

    The table marks genes that are known to have the term, that have it by IEA evidence only, and that only the
    networks know.

    \b
    Example:
      gopredict export scores.h5 --top 20 --new-only > candidates.tsv
    """
    write.text(output, gp.export(read.load(scores, "scores", "top-scores"), settings))
