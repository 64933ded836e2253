from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare("build-networks", o.train, o.sources, o.identity, o.cluster, o.output("The networks, networks.h5."))
def command(w: Workspace) -> None:
    """Turn edge lists, profiles and attributes into networks.

    Each source gives a network named after its file. --train supplies gene names only, never labels.
    Options for one source follow its path, as FILE:key=value. The keys are name, format, columns, header,
    separator, decimal, member, taxon, channels, min-score, log, correlation and top-k.

    \b
    Example:
      gopredict build-networks --train train.h5 --profiles expression.tsv:log=yes \\
        --edges 4932.protein.links.detailed.txt.gz:channels=experimental,coexpression -o networks.h5
    """
    from gopredict.cli.reading import Reader

    target, reader = w.output("networks"), Reader(w)
    train = w.load(w["train"], "annotations") if w["train"] else None
    job = reader.network_job(train, reader.alias_tables())
    reader.write_dropped(job.assembler)
    w.run(job, target, type(w).save)
