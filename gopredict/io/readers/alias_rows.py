"""From an alias table's columns to a row for each name."""

import re

import pandas as pd

from gopredict.io.readers.cells import PLACEHOLDERS, whole_number
from gopredict.io.readers.species import keep_one_species
from gopredict.io.readers.table import Table
from gopredict.model.aliases import bare_names
from gopredict.model.namespaces import PROBE
from gopredict.model.records import Records

# Starts the group of a row that lacks its key. No cell starts so.
_KEYLESS = " line "


def read_columns(
    table: Table, key: int, roles: dict[int, str], taxon: int | None = None, of_ncbi: bool = False, gaps: bool = False
) -> Records:
    """With each column under its number. Those of a fixed format are counted from its first.

    With `gaps`, a row may lack its key, as BioMart's and R's do, and is then a group of its own.
    """
    columns = {str(column): column for column in roles} | ({} if taxon is None else {"taxon": taxon})
    optional = (*columns, "group") if gaps else tuple(columns)
    records = table.read("aliases", table.indented({"group": key} | columns), optional=optional, ragged=True)
    for column in ("group", *columns):
        records.rewrite(column, whole_number)
    if gaps and (keyless := records.each("group", PLACEHOLDERS.__contains__, bool)).any():
        groups = records.table["group"].astype(object).mask(keyless, _KEYLESS + records.table.index.astype(str))
        records.table = records.table.assign(group=groups.astype("category"))
    if taxon is not None:
        keep_one_species(table, records, "taxon", of_ncbi=of_ncbi)
    return records


def as_rows(records: Records, roles: dict[int, str], databases: dict[object, str]) -> Records:
    """`databases` has those whose numbers a column, or the `group`, holds."""
    parts = [names_in(records.table, str(column), role, databases.get(column, "")) for column, role in roles.items()]
    return with_keys(records, parts, databases.get("group", ""))


def names_in(frame: pd.DataFrame, column: str, role: object, database: str = "") -> pd.DataFrame:
    names = pd.DataFrame(
        {"group": frame["group"], "name": frame[column].astype(object), "role": role, "column": column}
    )
    listed = not (isinstance(role, str) and role in ("description", "type"))
    if listed and re.search(r"\||///|\d; ?\w", "\0".join(frame[column].cat.categories.tolist())):
        lists = [[name.strip() for name in re.split(r"\||///|(?<=\d\d\d);", cell)] for cell in names["name"].tolist()]
        names = names.assign(name=lists).explode("name")
    names = names[~names["name"].isin(PLACEHOLDERS)]
    if database and database != PROBE:
        names = names.assign(
            name=[f"{database}:{name}" if name.isdecimal() else name for name in names["name"].tolist()]
        )
    return names.assign(column=PROBE) if database == PROBE else names


def with_keys(records: Records, parts: list[pd.DataFrame], database: str = "") -> Records:
    groups = records.table[["group"]].drop_duplicates()
    spelled = ["" if group.startswith(_KEYLESS) else group for group in groups["group"].tolist()]
    groups = groups.assign(key=pd.Categorical(spelled), bare=pd.Categorical(bare_names(spelled)))
    unwrapped = groups[groups["bare"].astype(object) != groups["key"].astype(object)]
    keys = [names_in(groups, "key", "key", database), names_in(unwrapped, "bare", "key", database)]
    records.table = pd.concat([*keys, *parts]).astype("category")
    return records
