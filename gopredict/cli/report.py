from __future__ import annotations

from typing import TYPE_CHECKING

import click

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "report",
    o.artifact("scores"),
    o.train,
    o.companions,
    o.option(
        "--results",
        type=click.Path(exists=True, file_okay=False),
        multiple=True,
        help="A folder from evaluate, compare, tune or ads.  [default: those beside the scores]",
    ),
    o.top("Candidates for each term.", 10),
    o.output("The page, report.html."),
)
def command(w: Workspace) -> None:
    """Write one HTML page that works offline.

    It has each term's best candidates with their explanations, and the inputs, weights and accuracy. SCORES is a
    scores.h5, or the folder of a run. The other artifacts are looked for beside it.

    \b
    Example:
      gopredict report out/ -o report.html
    """
    import logging
    from pathlib import Path

    from gopredict.artifacts.provenance import made_from
    from gopredict.artifacts.results import ResultFolder
    from gopredict.cli.companions import companion, explainer_for
    from gopredict.errors import UserError
    from gopredict.report.page import render

    target, given = w.output(), Path(w["scores"])
    path = str(given / "scores.h5" if given.is_dir() else given)
    scores = w.load(path, "scores", "top-scores")
    train, origin = companion(w, path, "train"), w.provenance_of(path)
    labels = w.provenance_of(w["train"] or str(Path(path).with_name("train.h5")))
    results = {}
    for folder in w["results"] or sorted(file.parent for file in Path(path).parent.glob("*/provenance.json")):
        try:
            found = ResultFolder.read(Path(folder))
        except UserError as error:
            if w["results"]:
                raise
            logging.getLogger(__name__).info("left out %s", error)
            continue
        alone = found.kind != "evaluate" or found.tables["summary"]["predictions"].nunique() == 1
        if alone and made_from(found.provenance, origin if found.kind == "evaluate" else labels):
            results[found.kind] = found.tables
        elif w["results"]:
            raise UserError(f"{folder} was made from other scores or annotations than {path}")
        else:
            logging.getLogger(__name__).info("left out %s, which was made from other files", folder)
    explainer = explainer_for(w, path, scores)
    with w.text(target) as file:
        file.write(
            render(scores, explainer, train.sources + explainer.networks.sources, origin, results, w["top"], w.executor)
        )
