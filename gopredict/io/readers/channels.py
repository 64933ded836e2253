"""Files that hold several networks, which the option `channels` chooses among."""

import re
from dataclasses import replace

from gopredict.io.readers.options import listed
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

# STRING's releases and its site spell these in several ways.
_STEM = re.compile(
    r"^(?:gene_|phylogenetic_|automated_)?(experiment|cooc|neighbo|fusion|database|textmining)[a-z]*"
    r"(?:_determined_interaction|_on_chromosome|_annotated)?"
)


def chosen_channels(table: Table, available: list[str], default: list[str]) -> list[str]:
    asked = listed(table.source, "channels") or default
    if asked == ["all"]:
        return [name for name in available if name != "combined_score"] or available
    by_stem = {_STEM.sub(r"\1", name): name for name in available}
    chosen = [by_stem.get(_STEM.sub(r"\1", name)) for name in asked]
    if None in chosen:
        raise table.source.error(f"has no channel {asked[chosen.index(None)]!r}; it has {', '.join(available)}")
    return [name for name in dict.fromkeys(chosen) if name]


def part(records: Records, label: str) -> Records:
    return replace(records.copy(), name=f"{records.name}.{label}" if label else records.name)


def by_type(table: Table, whole: Records, default: list[str]) -> list[Records]:
    """A network for each chosen value of the column `type`, or with none chosen, one of all the rows."""
    kinds = chosen_channels(table, whole.distinct("type"), default)
    if not kinds:
        return [whole]
    whole.drop(whole.each("type", lambda kind: kind not in kinds, bool), "another channel")
    networks = [part(whole, kind) for kind in kinds]
    for kind, records in zip(kinds, networks):
        records.table = whole.table[whole.table["type"] == kind]
        records.rows -= len(whole.table) - len(records.table)
    return networks
