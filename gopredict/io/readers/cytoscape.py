"""Cytoscape's SIF, Pathway Commons' extended SIF, and Cytoscape's table of edges."""

import re
from dataclasses import replace

from gopredict.io.readers.cells import SPACES, Row, is_number, split
from gopredict.io.readers.channels import by_type
from gopredict.io.readers.formats import Format, has_suffix, is_named
from gopredict.io.readers.guess import is_heading
from gopredict.io.readers.layout import Layout
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

RELATION = r"p[pdrmi]|rc|cr|gl|mp|interacts.*|physical|genetic|activat[a-z]+|inhibit[a-z]+"
RELATION += r"|[a-z]+(-[a-z]+)*-(of|with|by|precedes|affects)"
_EDGE_NAME = r"(\S+) \((.+)\) (\S+)"


def _sif_layout(table: Table) -> Layout | None:
    """A node, a relation and any number of targets; or a node alone. Tabs separate if the file has any."""
    texts = [line for _, line in table.first_lines]
    separator = "\t" if any("\t" in line for line in texts) else SPACES if table.separator == "\t" else table.separator
    separator = table.separator if "separator" in table.source.options else separator
    rows = [list(filter(None, split(line, separator))) for line in texts]
    edges = [row for row in rows if len(row) > 2]
    if not edges or all(map(is_heading, edges[0][:3:2])) or 4 * sum(len(row) == 2 for row in rows) > len(rows):
        return None
    relations, targets = {row[1] for row in edges}, {cell for row in edges for cell in row[2:]}
    usual = [bool(re.fullmatch(RELATION, row[1], re.I)) for row in edges]
    worded = all(re.fullmatch("[a-z_ -]+", word) for word in relations) and len(relations) < len(targets) / 2
    named = has_suffix(table, "sif") or is_named(table, "sif")
    if 2 * sum(usual) <= len(usual) and not (worded and not table.source.known.count([*relations])) and not named:
        return None
    if not relations.isdisjoint(row[0] for row in rows) or any(is_number(cell) and "." in cell for cell in targets):
        return None
    titles = usual.index(True) if 2 * sum(usual) > len(usual) and " " in separator else 0
    start = rows.index(edges[titles]) if titles and edges[0][1] not in {row[1] for row in edges[1:]} else 0
    return replace(table.laid_out(None, start), separator=separator)


def _has_three_columns(table: Table) -> bool:
    """As most large files have, which are then read much faster."""
    odd_line = re.compile(r"\n(?![^\t\n]++\t[^\t\n]++\t[^\t\n]++$|$)", re.M)
    return table.layout.separator == "\t" and not any(odd_line.search("\n" + text) for _, text in table.source.chunks())


def _sif(table: Table) -> list[Records]:
    if _has_three_columns(table):
        records = table.read("edges", {"a": 0, "type": 1, "b": 2})
        records.rewrite("type", str.lower)
        return _networks(table, records)

    def edges(row: Row) -> list[tuple[str, ...]] | str:
        node, *rest = filter(None, row)
        fault = "malformed: a relation with no target" if rest else "a node with no edge"
        return [(node, target, rest[0].lower()) for target in rest[1:]] or fault

    return _networks(table, table.read_rows("edges", ["a", "b", "type"], edges))


def _extended_sif(table: Table) -> list[Records]:
    a, kind, b = (table.layout.named(heading)[0] for heading in _EXTENDED)

    def edge(row: Row) -> list[tuple[str, ...]] | str:
        # A table of the nodes follows that of the edges.
        is_edge = len(row) > max(a, kind, b) and not re.fullmatch(".*Reference|PARTICIPANT_TYPE", row[kind])
        return [(row[a], row[b], row[kind].lower())] if is_edge else "a node with no edge"

    return _networks(table, table.read_rows("edges", ["a", "b", "type"], edge))


def _edge_table_layout(table: Table) -> Layout | None:
    layout = table.by_header("(shared)?name", "suid|(shared)?interaction")
    return layout if layout and layout.matches(layout.named("(shared)?name")[0], _EDGE_NAME) else None


def _edge_table(table: Table) -> list[Records]:
    layout = table.layout
    weights = [column for column in layout.named("weight|(stringdb|combined)?score") if layout.is_numeric(column)]
    records = table.read("edges", {"edge": layout.named("(shared)?name")[0]}, dict(zip(["weight"], weights)))
    records.drop(records.each("edge", lambda name: not re.fullmatch(_EDGE_NAME, name), bool), "malformed: no two nodes")
    for column, group in (("a", r"\1"), ("type", r"\2"), ("b", r"\3")):
        records.rewrite("edge", lambda name, group=group: re.sub(_EDGE_NAME, group, name), into=column)
    return _networks(table, records)


def _networks(table: Table, records: Records) -> list[Records]:
    for end in "ab":
        records.drop(records.each(end, lambda name: name.upper().startswith("CHEBI:"), bool), "not a gene")
    return by_type(table, records, [])


_EXTENDED = ("participanta", "interactiontype", "participantb")
CYTOSCAPE_FORMATS = (
    Format("extended-sif", lambda table: table.by_header(*_EXTENDED), _extended_sif),
    Format("cytoscape", _edge_table_layout, _edge_table),
    Format("sif", _sif_layout, _sif),
)
