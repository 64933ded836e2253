"""Interaction files: STRING, BioGRID tab3, PSI-MITAB, GeneMANIA's networks and generic edge lists."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.formats import GENE_HEADING, Format, has_suffix, keep_one_species, read_as
from gopredict.io.readers.layout import plain
from gopredict.io.readers.options import listed, network_options, number
from gopredict.io.readers.source import Readable, as_source
from gopredict.io.readers.table import Table, rewrite
from gopredict.model.aliases import taxon_prefixes
from gopredict.model.records import Records

_END = rf"{GENE_HEADING}[ab12]?|source|target|from|to|bait|prey|itemid[ab]"
_WEIGHT = r".*(weight|score|confidence|correlation|similarity|strength).*|pcc|r|w|value"
_NOT_A_WEIGHT = r".*(pubmed|pmid|year|date|tax|organism).*|.*id|(row|index|no|number)"
_SMALLER_IS_STRONGER = r"(adj|adjusted)?[pqe](val|value|adj)?|fdr|distance|rank"


def read_edges(given: Readable, executor: Executor | None = None) -> list[Records]:
    """One edge table for each network in the file."""
    source = as_source(given)
    options = network_options(source, "edges")
    table = Table(source, executor)
    networks = read_as(table, FORMATS)
    for records in networks:
        records.options |= options
        unreadable = records.options.pop("unreadable", {}).get("weight", [])
        if len(unreadable):
            records.drop(records.table.index.isin(unreadable), "malformed: the weight is not a number")
        cut = number(table.source, "min-score")
        if cut is not None and "weight" not in records.table:
            raise table.source.error("has no weights for min-score to apply to")
        if cut is not None:
            # STRING's site shows as 0.4 what its files hold as 400.
            cut *= 1000 if _is_string(table) and cut < 1 else 1
            records.drop(records.table["weight"].to_numpy() < cut, "below min-score")
    return networks


def _part(records: Records, label: str, alone: bool) -> Records:
    name = records.name if alone else f"{records.name}.{label}"
    return replace(records, name=name, dropped=dict(records.dropped), options=dict(records.options))


def _channels(table: Table, available: list[str], default: list[str]) -> list[str]:
    asked = listed(table.source, "channels") or default
    # STRING's releases spell these in more than one way.
    by_stem = {re.sub(r"^(experiment|cooc)[a-z]*", r"\1", name): name for name in available}
    chosen = [by_stem.get(re.sub(r"^(experiment|cooc)[a-z]*", r"\1", name)) for name in asked]
    if asked == ["all"]:
        return [name for name in available if name != "combined_score"] or available
    if None in chosen:
        raise table.source.error(f"has no channel {asked[chosen.index(None)]!r}; it has {', '.join(available)}")
    return [name for name in dict.fromkeys(chosen) if name]


def _is_string(table: Table) -> bool:
    return bool(table.layout.named("protein1") and table.layout.named("combinedscore"))


def _string(table: Table) -> list[Records]:
    layout = table.layout
    if len(layout.columns) < 3 or not layout.header:
        raise table.source.error("is not a STRING links file: it needs protein1, protein2 and a score")
    scores = {layout.heading(column).lower().replace(" ", "_"): column for column in layout.columns[2:]}
    channels = _channels(table, list(scores), ["combined_score"])
    ends = dict(zip("ab", layout.columns))
    whole = table.read("edges", ends, {channel: scores[channel] for channel in channels})
    if listed(table.source, "taxon") or len(taxon_prefixes(whole.distinct("a", "b"))) > 1:
        for end in ends:
            rewrite(whole, end, lambda name: "".join(taxon_prefixes([name])), into=f"taxon_{end}")
        keep_one_species(table, whole, "taxon_a", "taxon_b")
    networks = []
    for channel in channels:
        records = _part(whole, channel, channels == ["combined_score"])
        records.table = whole.table[["a", "b", channel]].rename(columns={channel: "weight"})
        records.options["unreadable"] = {"weight": whole.options["unreadable"].get(channel, [])}
        records.drop(records.table["weight"].to_numpy() == 0, "no score in this channel")
        networks.append(records)
    return networks


def _biogrid(table: Table) -> list[Records]:
    headings = {"type": "experimentalsystemtype"}
    for end in "ab":
        headings |= {
            end: f"officialsymbolinteractor{end}",
            f"entrez_{end}": f"entrezgeneinteractor{end}",
            f"systematic_{end}": f"systematicnameinteractor{end}",
            f"taxon_{end}": f"organism(id)?interactor{end}",
        }
    found = {name: table.layout.named(heading) for name, heading in headings.items()}
    if not all(found.values()):
        raise table.source.error("lacks the header of a BioGRID tab3 file")
    whole = table.read("edges", {name: columns[0] for name, columns in found.items()})
    keep_one_species(table, whole, "taxon_a", "taxon_b")
    whole.options["other_names"] = {end: [f"systematic_{end}", f"entrez_{end}"] for end in "ab"}
    rewrite(whole, "type", str.lower)
    networks = []
    for kind in _channels(table, whole.distinct("type"), ["all"]):
        records = _part(whole, kind, alone=False)
        records.table = whole.table[whole.table["type"] == kind]
        records.rows -= len(whole.table) - len(records.table)
        networks.append(records)
    return networks


def _mitab(table: Table) -> list[Records]:
    columns = {"a": 0, "b": 1, "other_a": 2, "other_b": 3, "alias_a": 4, "alias_b": 5, "taxon_a": 9, "taxon_b": 10}
    optional = (*list(columns)[2:], "negative")
    records = table.read("edges", columns | {"negative": 35}, optional=optional, ragged=True)
    records.drop(records.each("negative", lambda cell: cell.lower() == "true", bool), "a negative result")
    for end in "ab":
        records.drop(records.each(end, lambda cell: cell == "-" or "chebi:" in cell.lower(), bool), "not a gene")
    keep_one_species(table, records, "taxon_a", "taxon_b")
    for end in "ab":
        rewrite(records, end, _mitab_name)
        rewrite(records, f"other_{end}", _mitab_name)
        rewrite(records, f"alias_{end}", lambda cell: _mitab_name(cell, r"\(gene name\)"))
    records.options["other_names"] = {end: [f"other_{end}", f"alias_{end}"] for end in "ab"}
    return [records]


def _mitab_name(cell: str, description: str = "") -> str:
    """The first value of a `database:value(description)|...` cell. An isoform or chain stands for its protein."""
    match = re.search(rf'(?:^|\|)([^:|]+):("[^"]+"|[^|(]+){description}', cell)
    if match is None:
        return "" if description else cell
    value = match[2].strip('"')
    return re.sub(r"-(\d+|PRO_\d+)$", "", value) if match[1].lower() == "uniprotkb" and not description else value


def _generic(table: Table) -> list[Records]:
    columns = table.chosen_columns() or _likely_columns(table)
    if len(columns) not in (2, 3):
        raise table.source.error(
            f"an edge list needs two gene columns and may have a weight; the file has {table.describe_columns()}"
        )
    weight = {"weight": columns[2]} if len(columns) == 3 else {}
    return [table.read("edges", dict(zip("ab", columns)), weight)]


def _likely_columns(table: Table) -> list[int]:
    layout = table.layout
    ends = layout.named(_END)
    if len(ends) > 2 or _is_sif(table):
        ends = _matching_pair(table, ends) if len(ends) > 2 else layout.columns[0:3:2]
    elif len(ends) < 2 or plain(layout.heading(ends[1])) == "source" != plain(layout.heading(ends[0])):
        ends = [column for column in layout.columns if not layout.matches(column, r"-?\d*[.,]\d+(e.*)?")][:2]
    numeric = [column for column in layout.columns if column not in ends and layout.is_numeric(column)]
    weights = sorted(set(numeric) & set(layout.named(_WEIGHT))) or sorted(
        set(numeric) - set(layout.named(_NOT_A_WEIGHT))
    )
    if len(ends) == 2 and (len(weights) > 1 or set(weights) & set(layout.named(_SMALLER_IS_STRONGER))):
        raise table.source.error(
            f"it is unclear which column, if any, is a weight that grows with the evidence: choose with "
            f"FILE:columns={ends[0] + 1},{ends[1] + 1}[,WEIGHT] from {table.describe_columns()}"
        )
    return ends + weights if len(ends) == 2 else []


def _matching_pair(table: Table, candidates: list[int]) -> list[int]:
    """Among several gene-like headings, the first two that differ only in A and B, or 1 and 2."""
    stems = [
        re.sub(r"[ab12]$|^(source|target|from|to|bait|prey)$", "", plain(table.layout.heading(c))) for c in candidates
    ]
    for stem, count in Counter(stems).items():
        if count == 2:
            return [column for column, other in zip(candidates, stems) if other == stem]
    headings = examples((table.layout.heading(column) for column in candidates), 8)
    raise table.source.error(f"several columns could hold the genes ({headings}): choose with FILE:columns=A,B")


def _is_sif(table: Table) -> bool:
    """Cytoscape's order: gene, relation, gene."""
    layout = table.layout
    if len(layout.columns) != 3 or len(layout.named(_END)) == 2:
        return False
    relation = r"p[pdrmi]|rc|cr|gl|mp|interacts.*|physical|genetic|in-complex-with|controls-.*"
    return (has_suffix(table, "sif") or layout.matches(layout.columns[1], relation)) and bool(
        np.all([len(row) == layout.width for row in layout.sample])
    )


FORMATS = (
    Format("string", _is_string, _string),
    Format("biogrid", lambda table: table.layout.named("experimentalsystemtype"), _biogrid),
    Format("mitab", lambda table: table.layout.width >= 15 and table.layout.matches(9, "taxid:.*"), _mitab),
    Format("table", lambda table: True, _generic),
)
