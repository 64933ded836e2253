from dataclasses import replace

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
        min_score="Write every pair with at least this score, ancestors included.",
        format="A table; annotations for other tools; or a submission to CAFA 2-4 or to its rounds on Kaggle.",
        author="The team's name in a CAFA submission.",
        taxon="The NCBI taxon in a GAF.  [default: what a new genome's proteins state]",
    ),
    o.candidates,
    o.standard_output,
)
def command(
    read: o.Reader,
    write: o.Outputs,
    scores: o.File,
    settings: ExportSettings,
    only: o.Candidates,
    output: str | None,
) -> None:
    """Write scores as a table, as annotations for other tools, or as a CAFA submission.

    The table marks genes that are known to have the term, that have it by IEA evidence only, and that only the
    networks know. A new genome gives each protein's most specific terms at the reference's cut-off, with their
    reasons, unless there is --min-score or --top.

    \b
    Examples:
      gopredict export scores.h5 --top 20 --new-only > candidates.tsv
      gopredict export scores.h5 --format gaf --taxon 7227 -o new.gaf
    """
    found = read.load(scores, "scores", "top-scores", "genome-scores")
    write.text(output, gp.export(found, replace(settings, candidates=read.candidates(only))))
