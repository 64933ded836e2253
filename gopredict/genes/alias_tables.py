"""Attach the groups of an alias table to genes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from gopredict.model.aliases import AMBIGUOUS, Aliases, Tier
from gopredict.model.records import Records

_TIERS = {"key": Tier.TABLE_ID, "symbol": Tier.TABLE_SYMBOL, "id": Tier.TABLE_ID, "synonym": Tier.SYNONYM}
# Kinds of evidence that a group is a gene. Each outweighs all weaker kinds together.
_EXACT_SYMBOL, _EXACT_NAME, _SAME_ID, _HINT = 8, 4, 2, 1


def with_alias_tables(aliases: Aliases, tables: Iterable[Records]) -> Aliases:
    """Each group joins the gene that it has the best evidence for, or else stands for a gene of its own."""
    for table in tables:
        aliases = _with_table(aliases, table)
    return aliases


def _with_table(aliases: Aliases, records: Records) -> Aliases:
    rows = records.table[["group", "name", "role"]].astype(object).drop_duplicates()
    names = rows["name"].unique().tolist()
    known = pd.DataFrame([aliases.exact.get(name, (AMBIGUOUS, 9)) for name in names], names, ["gene", "tier"])
    rows = rows.join(known, on="name")
    rows["role"] = rows["role"].replace(_column_roles(rows, records))
    rows = rows.drop_duplicates(["group", "name", "role"])
    strong = rows["role"] != "synonym"
    rows["shared"] = rows.assign(strong=strong).groupby(["name", "strong"])["group"].transform("nunique") > 1
    rows["shared"] |= ~strong & rows["name"].isin(rows.loc[strong, "name"])

    attached = _attach(rows, records.options.get("two_columns", False))
    records.names, records.matched = (rows["group"].nunique(), len(attached)) if aliases.table else (0, 0)
    rows["owner"] = rows["group"].map(attached.combine_first(_own_names(rows, records, aliases)))
    rows["tier"] = rows["role"].map({role: int(tier) for role, tier in _TIERS.items()})
    # A name that groups with different genes share stays in the table, but as ambiguous.
    return aliases.extended(zip(rows["name"].tolist(), rows["owner"].tolist(), rows["tier"].tolist()))


def _column_roles(rows: pd.DataFrame, records: Records) -> dict[str, str]:
    """Of columns with no telling heading, the one that holds most known symbols is the symbol column."""
    columns = sorted(role for role in rows["role"].unique() if role.startswith("column"))
    exact = rows[rows["tier"].isin([Tier.NAME, Tier.TABLE_SYMBOL])].groupby("role")["name"].nunique()
    best = max(["key", *columns], key=lambda role: exact.get(role, 0))
    if best == "key" and not exact.get("key", 0) and len(columns) == 1:
        keys, others = (rows.loc[rows["role"] == role, "name"] for role in ("key", columns[0]))
        # Probes and numbers map to genes, not the other way round.
        maps_to_second = others.duplicated().any() or keys.str.fullmatch(r"\d+(_\w+)?").all()
        best = columns[0] if maps_to_second and records.options.get("two_columns") else best
    return {column: "symbol" if column == best else "id" for column in columns}


def _attach(rows: pd.DataFrame, two_columns: bool) -> pd.Series:
    rows = rows[rows["gene"] != AMBIGUOUS]
    role, tier = rows["role"], rows["tier"]
    alone = ~rows["shared"] | two_columns
    points = np.select(
        [
            (role == "symbol") & (tier == Tier.NAME),
            alone & role.isin(["key", "id"]) & (tier == Tier.NAME),
            (alone | (role == "symbol")) & (role != "synonym") & (tier < Tier.SYNONYM),
            alone & (((role == "synonym") & (tier == Tier.NAME)) | (role == "key") | two_columns),
        ],
        [_EXACT_SYMBOL, _EXACT_NAME, _SAME_ID, _HINT],
    )
    evidence = rows.assign(points=points)[points > 0]
    pairs = evidence.drop_duplicates(["group", "gene", "points"]).groupby(["group", "gene"])["points"].sum()
    votes = evidence.groupby(["group", "gene"]).size()
    pairs = pd.DataFrame({"merit": pairs + votes / (votes + 1), "firm": pairs > _HINT}).reset_index()
    # A hint, such as an old symbol among the synonyms, cannot take a gene that another group has firmly.
    pairs = pairs[pairs["firm"] | ~pairs["gene"].isin(pairs.loc[pairs["firm"], "gene"])]
    best = pairs[pairs["merit"] == pairs.groupby("group")["merit"].transform("max")]
    return best.drop_duplicates("group", keep=False).set_index("group")["gene"].astype(object)


def _own_names(rows: pd.DataFrame, records: Records, aliases: Aliases) -> pd.Series:
    """For a group that joins no gene: its one symbol, else its key without a taxon prefix."""
    keys = rows[rows["role"] == "key"].drop_duplicates("group", keep="last").set_index("group")["name"]
    for role in (records.options.get("fallback_role"), "symbol"):
        single = rows[rows["role"] == role].drop_duplicates("group", keep=False).set_index("group")["name"]
        keys = single.combine_first(keys)
    return keys.astype(object)
