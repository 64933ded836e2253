"""The search and the embeddings: what they cost, beside DIAMOND alone and a plain loop over transformers."""

import gzip
import os
import shutil

from benchmarks import history
from benchmarks.bench import baseline, figures, gopredict

_EMBEDDED_PROTEINS = 300


def measure(bench):
    search(bench)
    embed(bench)
    votes(bench)


def beside_diamond(bench, *command):
    """A script in DIAMOND's place notes how long DIAMOND itself runs."""
    script, seconds = bench.folder / "diamond", bench.folder / "seconds"
    script.write_text(f'#!/bin/sh\nexec /usr/bin/time -a -f %e -o "{seconds}" {shutil.which("diamond")} "$@"\n')
    script.chmod(0o755)
    seconds.write_text("")
    whole = gopredict(*command, env=os.environ | {"PATH": f"{bench.folder}{os.pathsep}{os.environ['PATH']}"})
    return whole, sum(map(float, seconds.read_text().split()))


def search(bench):
    train, reference = history.annotations(bench, "human"), history.reference(bench)
    (hits := bench.results / "shared/human.hits.h5").unlink(missing_ok=True)
    inputs = "--train", train, "--reference", reference
    whole, own = beside_diamond(bench, "search", history.proteins(bench, "human"), *inputs, "-o", hits)
    joining = gopredict("build-networks", *inputs, "--hits", hits, "-o", bench.folder / "networks.h5")
    rows = [("DIAMOND itself", own, None), ("the rest of `search`", whole.seconds - own, whole.gib)]
    rows += [("`build-networks --hits`", joining.seconds, joining.gib)]
    bench.table(
        "Human against itself and seven species",
        [{"part": part, "seconds": time, "share of DIAMOND's": time / own, "GiB": gib} for part, time, gib in rows],
    )


def embed(bench):
    with gzip.open(history.proteins(bench, "yeast"), "rt") as file:
        entries = file.read().split("\n>")[:_EMBEDDED_PROTEINS]
    (fasta := bench.folder / "proteins.fasta").write_text("\n>".join(entries) + "\n")
    (vectors := bench.folder / "embeddings.h5").unlink(missing_ok=True)
    residues = sum(len("".join(entry.split("\n")[1:])) for entry in entries)
    timings = {"a plain float32 loop": baseline("embed", fasta), "`embed`": gopredict("embed", fasta, "-o", vectors)}
    bench.table(
        f"ESM-2 8M on {len(entries)} yeast proteins",
        [
            {"program": name, "seconds": own.seconds, "residues a second": residues / own.seconds, "GiB": own.gib}
            for name, own in timings.items()
        ],
    )


def votes(bench):
    rows = []
    for name in ("yeast", "human"):
        inputs = [*bench.options(name, "obo", "gaf", "ids", "truth"), "--hits", history.hits(bench, name)]
        for aspect in ("BP", "MF"):
            out = bench.folder / "vote"
            gopredict(
                "run",
                *inputs,
                "--reference",
                history.reference(bench),
                "--aspect",
                aspect,
                "--method=homology",
                "-o",
                out,
            )
            rows.append(
                {"task": f"{name} {aspect}", "average precision": figures(out / "metrics")["average_precision"]}
            )
    bench.table("The homologues' vote", rows)
