"""Tabular hits, as BLAST, DIAMOND and MMseqs2 write them."""

import re

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.io.readers.cells import Row, is_number, plain
from gopredict.io.readers.fasta import bare_name
from gopredict.io.readers.formats import Format, finish, read_as
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

_HEADINGS = {
    "query": r"q(seqid|acc(ver)?)|query(id|acc(ver)?|seqid)?",
    "target": r"s(seqid|acc(ver)?)|(subject|target)(id|acc(ver)?|seqid)?",
    "identity": r"[pf]ident|identity|percentageofidenticalmatches",
    "start": r"qstart|startofalignmentinquery",
    "end": r"qend|endofalignmentinquery",
    "evalue": r"evalue|expect(ed)?value",
    "bits": r"bitscore|bits",
}
_USUAL_COLUMNS = dict(zip(_HEADINGS, (0, 1, 2, 6, 7, 10, 11)))
_REMEDY = "write the usual 12 columns (outfmt 6), or head them qseqid, sseqid, pident, qstart, qend, evalue, bitscore"


def read_hits(given: Readable, executor: Executor | None = None) -> Records:
    """Protein hits in the 12 columns of BLAST's tabular format, or in any order under their usual headings.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with the columns `query`, `target`, `identity` (from 0 to 1), `start`, `end`, `evalue` and `bits`.
    """
    # DIAMOND writes a row of asterisks for a query with no hit, if asked to.
    table = Table(as_source(given), executor, skip=r"\S+\t\*\t")
    records = read_as(table, [Format("hits", _layout, _read)])
    values = records.table[list(_HEADINGS)[2:]].to_numpy(float)
    records.drop(~(np.isfinite(values) & (values >= 0)).all(axis=1), "malformed: a value is missing or below 0")
    if (records.table[["start", "end"]].to_numpy(float) % 1).any():
        raise table.source.error("has places in the query that are no whole numbers: write them with no separators")
    identity = records.table["identity"].to_numpy(float)
    if not len(identity) or identity.max() > 100:
        raise table.source.error(f"has no column of identities where one is expected: {_REMEDY}")
    records.table = records.table.assign(identity=identity / (100 if identity.max() > 1 else 1))
    for end in ("query", "target"):
        records.rewrite(end, lambda name: bare_name((name.split() or [""])[0]))
    finish(table)
    return records


def _fields(table: Table) -> list[str]:
    """The headings in a comment of BLAST's outfmt 7, or of DIAMOND's --header."""
    lists = (match[1] for line in table.comments if (match := re.match(r"# *Fields: *(.*)", line)))
    return next(lists, "").split(",")


def _is_usual(row: Row) -> bool:
    counts = [cell.removesuffix(".0") for cell in row[3:10]]
    if len(row) < 12 or not all(map(is_number, row[2:12])) or not all(cell.isdecimal() for cell in counts):
        return False
    length, mismatches, gaps, start, end = map(int, counts[:5])
    return max(mismatches, gaps) <= length and abs(end - start) < 3 * length


def _layout(table: Table) -> Layout:
    headed = table.by_header(*_HEADINGS.values())
    layout = headed or table.by_rows(_is_usual) or (len(_fields(table)) > 1 and table.laid_out(None, 0))
    if not layout:
        raise table.source.error(f"is not a table of hits: {_REMEDY}")
    return layout


def _read(table: Table) -> Records:
    layout, fields = table.layout, list(map(plain, _fields(table)))
    headings = fields if len(fields) > 1 else layout.plain_headings
    columns = {
        name: at
        for name, form in _HEADINGS.items()
        for at, heading in enumerate(headings)
        if re.fullmatch(form, heading)
    }
    if columns.keys() != _HEADINGS.keys():
        usual = table.indented(_USUAL_COLUMNS)
        if not _is_usual(layout.sample[0][layout.indent :]) or any(usual[name] != at for name, at in columns.items()):
            raise table.source.error(f"lacks the column {min(_HEADINGS.keys() - columns.keys())}: {_REMEDY}")
        columns = usual
    names = {end: columns.pop(end) for end in ("query", "target")}
    return table.read("hits", names, columns, ragged=layout.separator == "\t")
