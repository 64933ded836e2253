"""GMT gene sets: a set's name, a description, then its genes."""

import re

from gopredict.io.readers.cells import TERM_ID, Row, is_number
from gopredict.io.readers.formats import has_suffix, is_named
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.limits import GMT
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

_DESCRIPTION = re.compile(r"|https?://.*|na|n/a|R-[A-Z]{3}-[\d.]+|.* .*", re.I)
_MEMBER = re.compile(rf"(?!.*(GO|HP):\d)(?!{TERM_ID}\|)\S+")


def gmt_layout(table: Table) -> Layout | None:
    """By its suffix, or by rows of unequal length: a name of their own, a description, and then only names."""
    if has_suffix(table, "gmt") or is_named(table, "gmt"):
        return table.by_rows(lambda row: len(row) > 2 and any(row[2:]), share=0, headed=False)
    rows = [row for row in table.rows if any(row[2:])]
    members = [[cell for cell in row[2:] if cell] for row in rows]
    links = all(row[1].startswith("http") for row in rows)
    described = 2 * sum(bool(_DESCRIPTION.fullmatch(row[1]) or row[1] == row[0]) for row in rows) > len(rows)
    described |= all(re.fullmatch(TERM_ID, row[0]) or re.fullmatch(TERM_ID, row[1]) for row in rows)
    ragged = len(set(map(len, members))) > 1 and all(all(row[2 : 2 + len(own)]) for row, own in zip(rows, members))
    if not rows or not (links or (described and ragged)) or len({row[0] for row in rows}) < len(rows):
        return None
    if not all(
        _MEMBER.fullmatch(cell) and not (is_number(cell) and "." in cell) for own in members for cell in own[:50]
    ):
        return None
    return table.by_rows(lambda row: any(row[2:]), share=0.5, headed=False)


def read_gmt(table: Table, kind: str, set_column: str) -> Records:
    table.source.require_within(GMT, table.executor)

    def members(row: Row) -> list[tuple[str, ...]] | str:
        name, cells = row[table.layout.indent], row[table.layout.indent + 2 :]
        # Enrichr appends a weight to each gene.
        genes = [re.sub(r",\d\.\d+$", "", cell) if "," in cell else cell for cell in cells if cell and name]
        return [(gene, name) for gene in genes] or "a set with no name or no gene"

    return table.read_rows(kind, ["gene", set_column], members)
