from pathlib import Path

import gopredict as gp
from gopredict.cli import options as o
from gopredict.cli.declare import declare


@declare("merge", o.artifact("parts", nargs=-1, required=True), o.output("What a single run would have written."))
def command(read: o.Reader, write: o.Outputs, parts: o.Files, output: str) -> None:
    """Join the parts that --shard wrote, or networks that separate jobs built.

    PARTS are files, or folders of them. Missing parts, and parts made from other inputs, are named.

    \b
    Example:
      gopredict merge parts/*.h5 -o scores.h5
    """
    files = [file for part in parts for file in part.inside("*.h5").values()]
    first = read.open(files[0], "part", "networks")
    if first.kind == "networks":
        write.history.inputs.clear()
        write.save(output, read.networks(files))
        return
    merged = gp.merge([first, *(read.open(file, "part") for file in files[1:])])
    write.history.adopt(first.provenance)
    write.result(write.into(output).folder if hasattr(merged, "tables") else Path(output), merged)
