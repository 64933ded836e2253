from __future__ import annotations

from typing import TYPE_CHECKING

from gopredict.cli import options as o
from gopredict.cli.declare import declare

if TYPE_CHECKING:
    from gopredict.cli.workspace import Workspace


@declare(
    "info", o.artifact("artifact"), o.option("--json", "as_json", is_flag=True, help="All the provenance, as JSON.")
)
def command(w: Workspace) -> None:
    """Show what an artifact holds and where it came from.

    \b
    Example:
      gopredict info scores.h5
    """
    import json

    from gopredict.artifacts.summary import contents, origins

    stored = w.open(w["artifact"])
    with w.text(None) as file:
        if w["as_json"]:
            print(json.dumps({**contents(stored), "provenance": stored.provenance}, indent=1), file=file)
            return
        for label, value in (contents(stored) | origins(stored.provenance)).items():
            lines = value if isinstance(value, list) else [value]
            print(f"{label + ':':<18}" + f"\n{'':<18}".join(map(str, lines)), file=file)
