from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare("annotations", o.labels, o.identity, o.output("The annotations, train.h5."))
def command(w: Workspace) -> None:
    """Read an ontology and annotations once, for all later stages.

    Every row keeps its evidence code and date. NOT rows are never positives, and ND rows mean "unknown".

    \b
    Example:
      gopredict annotations --obo go.obo --gaf sgd.gaf.gz --ids aliases.tsv -o train.h5
    """
    from gopredict.cli.reading import Reader

    target, reader = w.output("annotations"), Reader(w)
    annotations = reader.annotations()
    reader.write_dropped(annotations)
    w.save(target, annotations)
