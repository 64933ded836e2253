import json

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare("info", o.artifact("artifact"), o.flag("--json as_json", "All the provenance, as JSON."))
def command(write: o.Outputs, artifact: o.File, as_json: bool) -> None:
    """Show what an artifact holds and where it came from.

    \b
    Example:
      gopredict info scores.h5
    """
    from gopredict.io.artifacts.summary import origins

    facts = gp.info(artifact.path)
    if as_json:
        write.text(None, [json.dumps(facts, indent=1), "\n"])
        return
    provenance = facts.pop("provenance")
    for label, value in (facts | origins(provenance)).items():
        lines = value if isinstance(value, list) else [value]
        write.text(None, [f"{label + ':':<18}", f"\n{'':<18}".join(map(str, lines)), "\n"])
