import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare(
    "report",
    o.artifact("scores"),
    o.companions,
    o.option(
        "--results",
        type=click.Path(exists=True, file_okay=False),
        multiple=True,
        help="A folder from evaluate, compare, tune or ads.  [default: those beside the scores]",
    ),
    o.top("Candidates for each term.", 10),
    o.candidates,
    o.output("The page, report.html."),
)
def command(
    read: o.Reader,
    write: o.Outputs,
    executor: o.Executor,
    scores: o.File,
    files: o.Companions,
    results: Sequence[str],
    top: int,
    only: o.Candidates,
    output: str,
) -> None:
    """Write one HTML page that works offline.

    It has each term's best candidates and each gene's likely functions, with the reasons, and the inputs and accuracy.
    SCORES is a scores.h5, or the folder of a run. The other artifacts are looked for beside it.

    \b
    Example:
      gopredict report out/ -o report.html
    """
    from gopredict.io.result_folders import results_of

    write.check(output)
    file = replace(scores, path=os.path.join(scores.path, "scores.h5")) if os.path.isdir(scores.path) else scores
    stored = read.open(file, "scores", "top-scores", "genome-scores")
    found, train = (
        read.learned(stored.value()),
        None if stored.kind == "genome-scores" else read.train_behind(stored, files),
    )
    behind: tuple[Any, Any, Any] = (train.value(), *read.behind(stored, files)) if train else (None, None, None)
    studies = results_of(stored, train, results)
    write.text(output, [gp.report(found, *behind, studies, top, stored.provenance, executor, read.candidates(only))])
