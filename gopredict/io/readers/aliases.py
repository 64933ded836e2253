"""Tables of names that belong together: the known formats, and free-form tables."""

import re
from functools import partial

from gopredict.compute.executor import Executor
from gopredict.io.readers.alias_formats import ALIAS_FORMATS
from gopredict.io.readers.alias_rows import as_rows, read_columns
from gopredict.io.readers.formats import Format, finish, guessed, read_as
from gopredict.io.readers.options import choice
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.species import SPECIES_HEADING
from gopredict.io.readers.table import Table
from gopredict.model.namespaces import NAMESPACES, PROBE, database_named
from gopredict.model.records import Records

_SYMBOL_HEADING = r"(official|approved|hgnc|mgi|standard)?(gene)?symbol"
_SYMBOL_HEADING += r"|(standard|external)?genename(s|sprimary)?|standardname|preferredname|geneassignment"
_SYNONYM_HEADING = r".*(alias|synonym|previous|other).*"
_NO_NAMES_HEADING = (
    r".*(chromosome|strand|start|stop|date|annotation|size|length|sequence|ontology|species|status).*|end"
)
_NOTES = {"description": r".*(description|title)|approvedname|proteinnames", "type": r".*(type|qualifier)|locusgroup"}


def read_aliases(given: Readable, executor: Executor | None = None) -> Records:
    """Names that belong to one gene, in any [format for ids](inputs.md#formats).

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with a row for each `name`, its `group`, and its `role`: key, symbol, id, synonym, description or type.
        The role `column N` leaves it to the known genes to show which column holds symbols.
    """
    table = Table(as_source(given), executor)
    records = read_as(table, FORMATS)
    finish(table)
    return records


def _free_form(table: Table) -> Records:
    layout = table.layout
    chosen = table.chosen_columns()
    taxon = layout.named(SPECIES_HEADING)[:1]
    notes = {
        column: role for role, heading in _NOTES.items() for column in layout.named(heading) if column not in chosen
    }
    ignored = {*taxon, *notes, *layout.named(_NO_NAMES_HEADING)}
    columns = chosen or [c for c in layout.columns if c not in ignored or (c == layout.columns[0] and not taxon)]
    if len(columns) < 2 and not (columns and notes):
        raise table.source.error("an alias table needs at least two columns of names")
    symbols = sorted(layout.named(_SYMBOL_HEADING), key=layout.named("genenames|geneassignment").__contains__)[:1]
    synonyms = layout.named(f"{_SYNONYM_HEADING}|genenames")

    def role(column: int) -> str:
        if column in symbols:
            return "symbol"
        if column in synonyms or (not layout.heading(column) and any("|" in cell for cell in layout.cells(column))):
            return "synonym"
        return "id" if symbols else f"column {column}"

    roles = notes | {column: role(column) for column in columns}
    if roles[columns[0]] != "symbol":
        del roles[columns[0]]
    records = read_columns(table, columns[0], roles, taxon=taxon[0] if taxon else None, gaps=True)
    for column in roles.keys() - notes.keys():
        records.rewrite(str(column), partial(_as_list, layout.plain_headings[column]))
    if symbols and symbols[0] in roles and layout.plain_headings[symbols[0]] == "genenames":
        # UniProt lists a gene's names, the symbol first.
        records.rewrite(str(symbols[0]), lambda cell: cell.partition("|")[2], into=str(layout.width))
        records.rewrite(str(symbols[0]), lambda cell: cell.partition("|")[0])
        roles[layout.width] = "synonym"
    records.options["two_columns"] = len(columns) == 2
    table.roles = {"group": columns[:1], "other names": columns[1:]} | {
        role: [column] for column, role in notes.items()
    }
    databases: dict[object, str] = {column: database_named(layout.heading(column)) for column in columns}
    # GEO's platform tables head their probes so.
    usual = PROBE if layout.heading(columns[0]) == "ID" else databases[columns[0]]
    return as_rows(records, roles, databases | {"group": choice(table.source, "namespace", NAMESPACES) or usual})


def _as_list(heading: str, cell: str) -> str:
    """With `|` between the names. ADE5,7 and PIP1;2 are single names."""
    if heading == "geneassignment":
        # Affymetrix gives each transcript, its symbol and more.
        return "|".join(dict.fromkeys(re.findall(r"(?:^|/// )[^/]* // (\S+)", cell)))
    return re.sub(
        r"[\s;]+" if heading.startswith("genenames") else r"[,;](\s+|$|(?=[A-Za-z]))|(?<=\d{3})[,;](?=\d{4})", "|", cell
    )


FORMATS = (*ALIAS_FORMATS, Format("table", guessed, _free_form))
