"""Attach the groups of an alias table to genes."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gopredict.model.aliases import AMBIGUOUS, Aliases, Tier
from gopredict.model.gene_notes import gene_type
from gopredict.model.namespaces import ENTREZ, OF_COLUMN, OF_KEYS, PROBE, is_unstated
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
    is_note = records.table["role"].isin(["description", "type"]).to_numpy()
    rows = records.table[~is_note].astype(object).drop_duplicates(["group", "name", "role"]).reset_index(drop=True)
    rows = _with_namespaces(rows, records, aliases)
    rows["role"] = rows["role"].replace(_column_roles(rows, records))
    rows = rows.drop_duplicates(["group", "name", "role"])
    strong = rows["role"] != "synonym"
    # Names as numbers are much faster to group by.
    coded = pd.DataFrame({"name": rows["name"].factorize()[0], "group": rows["group"].factorize()[0], "strong": strong})
    rows["shared"] = coded.groupby(["name", "strong"])["group"].transform("nunique") > 1
    rows["shared"] |= ~strong & coded.groupby("name")["strong"].transform("any")

    attached = _attach(rows, records.options.get("two_columns", False))
    records.names, records.matched = (rows["group"].nunique(), len(attached)) if aliases.table else (0, 0)
    owners = _own_names(rows[~rows["group"].isin(attached.keys())], records, aliases) | attached
    # A group whose key is no name, and which joins no gene, stands for none.
    rows = rows[rows["group"].isin(owners.keys())].copy()
    rows["tier"] = rows["role"].map({role: int(tier) for role, tier in _TIERS.items()})
    # A name that groups with different genes share stays in the table, but as ambiguous.
    named = aliases.extended(
        zip(rows["name"].tolist(), map(owners.__getitem__, rows["group"].tolist()), rows["tier"].tolist())
    )
    notes = records.table[is_note]
    return named.with_notes(
        (owners[group], gene_type(text), "") if role == "type" else (owners[group], "", text)
        for group, text, role in zip(*(notes[column].tolist() for column in ("group", "name", "role")))
        if group in owners
    )


def _with_namespaces(rows: pd.DataFrame, records: Records, aliases: Aliases) -> pd.DataFrame:
    """With the known `gene` and `tier` of each name, and each bare number under the namespace of its column."""
    rows = _looked_up(rows, aliases)
    bare = np.array([name.isdecimal() for name in rows["name"].tolist()], bool)
    if not bare.any():
        return rows
    by_name = rows[~bare & (rows["tier"] < Tier.SYNONYM)].drop_duplicates("group").set_index("group")["gene"]
    taken = {name.partition(":")[0] for name in rows["name"][~bare].tolist() if ":" in name}
    # Keys come last: a platform table's probes look like Entrez ids, but another column has the real ones.
    for (is_key, column), own in rows[bare].groupby([rows["role"] == "key", "column"]):
        numbers = own["name"].tolist()
        namespace = aliases.namespace_of(numbers)
        genes = pd.Series([(aliases.numbered(namespace, number) or [None])[0] for number in numbers], own.index)
        others = own["group"].map(by_name)
        agree, compared = (genes == others).sum(), (genes.notna() & others.notna()).sum()
        if column == PROBE or namespace in taken or genes.isna().all() or 2 * agree < compared:
            namespace = f"{OF_KEYS}{records.name}" if is_key else f"{OF_COLUMN}{records.name} ({column})"
        taken.add(namespace)
        prefix = namespace.replace(":", " ") + ":" * bool(namespace)
        rows.loc[own.index, "name"] = [prefix + number for number in numbers]
    rows.loc[bare] = _looked_up(rows[bare], aliases)
    return rows


def _looked_up(rows: pd.DataFrame, aliases: Aliases) -> pd.DataFrame:
    exact = aliases.exact

    def known(name: str) -> tuple[str, int]:
        namespace, _, number = name.rpartition(":")
        hit = exact.get(name) or (aliases.numbered(ENTREZ, number) if namespace == ENTREZ else None)
        return (hit[0], Tier.NAME if hit[0] == number else hit[1]) if hit else (AMBIGUOUS, 9)

    found = [known(name) for name in rows["name"].tolist()]
    return rows.assign(gene=[gene for gene, _ in found], tier=np.array([tier for _, tier in found], np.int8))


def _column_roles(rows: pd.DataFrame, records: Records) -> dict[str, str]:
    """Of columns with no telling heading, the one that holds most known symbols is the symbol column."""
    columns = sorted(role for role in rows["role"].unique() if role.startswith("column"))
    exact = rows[rows["tier"].isin([Tier.NAME, Tier.TABLE_SYMBOL])].groupby("role")["name"].nunique()
    best = max(["key", *columns], key=lambda role: exact.get(role, 0))
    if best == "key" and not exact.get("key", 0) and len(columns) == 1:
        keys, others = (rows.loc[rows["role"] == role, "name"] for role in ("key", columns[0]))
        # Probes and numbers map to genes, not the other way round.
        maps_to_second = others.duplicated().any() or keys.str.fullmatch(r"(.*:)?\d+(_\w+)?").all()
        best = columns[0] if maps_to_second and records.options.get("two_columns") else best
    return {column: "symbol" if column == best else "id" for column in columns}


def _attach(rows: pd.DataFrame, two_columns: bool) -> dict[Any, str]:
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
    pairs = pairs[pairs["firm"] | ~pairs.groupby("gene")["firm"].transform("any")]
    best = pairs[pairs["merit"] == pairs.groupby("group")["merit"].transform("max")]
    return _by_group(best.drop_duplicates("group", keep=False), "gene")


def _by_group(rows: pd.DataFrame, column: str) -> dict[Any, str]:
    return dict(zip(rows["group"].tolist(), rows[column].tolist()))


def _own_names(rows: pd.DataFrame, records: Records, aliases: Aliases) -> dict[Any, str]:
    """For a group that joins no gene: its one symbol, else its key without a taxon prefix."""
    keys = _by_group(rows[rows["role"] == "key"], "name")
    for role in (records.options.get("fallback_role"), "symbol"):
        keys |= _by_group(rows[rows["role"] == role].drop_duplicates("group", keep=False), "name")

    def shown(name: str) -> str:
        """A number needs its namespace only where another gene has that name."""
        namespace, _, number = name.rpartition(":")
        is_plain = namespace == ENTREZ or is_unstated(namespace)
        return number if is_plain and number not in aliases.exact else name

    return {group: shown(name) for group, name in keys.items()}
