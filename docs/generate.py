"""Write the pages that follow from the code: python docs/generate.py. A test checks that they are current."""

from pathlib import Path

import click
import h5py
import numpy as np

from gopredict.cli import COMMANDS, main
from gopredict.metrics.registry import all_metrics
from gopredict.readers.specs import OPTIONS

DOCS = Path(__file__).parent
STORED = DOCS.parent / "tests" / "stored" / "version-1"
MARK = "<!-- The rest of this page is written by docs/generate.py. -->\n"
KINDS = ("annotations", "truth", "networks", "bias", "composite", "scores", "top-scores")
# Groups that have a section of their own.
NESTED = {"annotations", "networks", "bias"}


def commands():
    parent = click.Context(main, info_name="gopredict", terminal_width=110, help_option_names=["-h", "--help"])
    for name in COMMANDS:
        command = main.get_command(parent, name)
        yield f"## {name}\n\n```text\n{command.get_help(click.Context(command, parent, name))}\n```\n"
    yield "## Source options\n\nThey follow a text file's path, as `FILE:key=value:key=value`.\n"
    yield "| Key | Value |\n|---|---|\n" + "".join(f"| `{key}` | {meaning} |\n" for key, meaning in OPTIONS.items())


def metrics():
    rows = [f"| `{entry.name}` | {entry.direction} | {entry.help} |\n" for entry in all_metrics((10, 100, 1000))]
    yield "| Metric | Better | Meaning |\n|---|---|---|\n" + "".join(rows)


def layout(group, prefix=""):
    for name in group.attrs:
        if prefix or name not in ("kind", "format_version", "provenance"):
            yield prefix + name, "JSON attribute"
    for name, item in group.items():
        if isinstance(item, h5py.Dataset):
            kind = "text" if item.dtype.kind == "O" else np.dtype(item.dtype).name
            yield prefix + name, kind + ["", " vector", " matrix"][item.ndim]
        elif "indptr" in item:
            yield prefix + name, "sparse matrix"
        elif name in NESTED:
            yield prefix + name, f"group, as in [{name}](#{name})"
        else:
            yield from layout(item, f"{prefix}{name}/")


def schema(folder=STORED):
    for kind in KINDS:
        with h5py.File(folder / f"{kind}.h5") as file:
            rows = [f"| `{name}` | {form} |\n" for name, form in sorted(layout(file))]
        yield f"### {kind}\n\n| Path | Stored as |\n|---|---|\n" + "".join(rows)


def page(name, parts):
    return (DOCS / name).read_text().partition(MARK)[0] + MARK + "".join("\n" + part for part in parts)


PAGES = {"commands.md": commands, "metrics.md": metrics, "artifacts.md": schema}

if __name__ == "__main__":
    for name, parts in PAGES.items():
        (DOCS / name).write_text(page(name, parts()))
