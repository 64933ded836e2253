from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare("merge", o.artifact("parts", nargs=-1, required=True), o.output("What a single run would have written."))
def command(w: Workspace) -> None:
    """Join the parts that --shard wrote, or networks that separate jobs built.

    PARTS are files, or folders of them. Missing parts, and parts made from other inputs, are named.

    \b
    Example:
      gopredict merge parts/*.h5 -o scores.h5
    """
    from pathlib import Path

    from gopredict.artifacts.parts import merged
    from gopredict.artifacts.store import PART
    from gopredict.cli.delivery import deliver_dilution, deliver_tuning
    from gopredict.errors import UserError
    from gopredict.networks.joining import united

    paths = [
        file for path in map(Path, w["parts"]) for file in (sorted(path.glob("*.h5")) if path.is_dir() else [path])
    ]
    if not paths:
        raise UserError(f"no .h5 file is in {', '.join(w['parts'])}")
    kind = w.open(paths[0], PART, "networks").kind
    w.inputs.clear()
    parts = [w.open(path, kind) for path in paths]
    if kind != PART:
        w.save(Path(w["output"]), united([part.value() for part in parts]))
        return
    w.origin = parts[0].provenance
    if w.origin["command"] == "tune":
        deliver_tuning(w, w.output(folder=True), merged(parts))
    elif w.origin["command"] == "ads":
        deliver_dilution(w, w.output(folder=True), merged(parts))
    else:
        w.save(Path(w["output"]), merged(parts))
