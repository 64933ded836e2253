"""GMT gene sets: a set's name, a description, then its genes."""

import re

import pandas as pd

from gopredict.io.readers.formats import has_suffix
from gopredict.io.readers.layout import split
from gopredict.io.readers.limits import GMT
from gopredict.io.readers.table import Table
from gopredict.model.records import Records


def is_gmt(table: Table) -> bool:
    """By its suffix or, from a pipe, by ragged rows of names after a link or a blank."""
    layout = table.layout
    lengths = {sum(map(bool, row)) for row in layout.sample}
    described = not layout.cells(1) or layout.matches(1, r"https?://.*|na")
    return has_suffix(table, "gmt") or (len(lengths) > 2 and described and layout.header is None)


def read_gmt(table: Table, kind: str, set_column: str) -> Records:
    table.source.require_within(GMT, table.executor)
    lines, sets, genes = [], [], []
    for first, chunk in table.source.chunks():
        for number, line in enumerate(chunk.split("\n"), first):
            cells = [] if line.startswith(("#", "!")) else split(line, table.layout.separator)
            # Enrichr appends a weight to each gene.
            members = [re.sub(r",\d\.\d+$", "", cell) for cell in cells[2:] if cell and cells[0]]
            lines += [number] * len(members)
            sets += cells[:1] * len(members)
            genes += members
    if not genes:
        raise table.source.error("holds no gene sets: a GMT row is a name, a description and then genes")
    frame = pd.DataFrame({"gene": genes, set_column: sets}, lines)
    return Records(table.source.name, kind, frame, table.source.path, reports=table.source.reports)
