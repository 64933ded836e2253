"""STRING's links, BioGRID's tab files and PSI-MITAB."""

import re

import numpy as np

from gopredict.io.readers.cells import PLACEHOLDERS, Row
from gopredict.io.readers.channels import by_type, chosen_channels, part
from gopredict.io.readers.formats import Format, cell_is
from gopredict.io.readers.species import keep_one_species
from gopredict.io.readers.table import Table
from gopredict.model.aliases import taxon_prefixes
from gopredict.model.namespaces import ENTREZ, database_named, qualified
from gopredict.model.records import Records

_FIELD = re.compile(r'(?:^|\|)([^:|]+):("[^"]+"|[^|(]+)(?:\(([^|]*)\))?')
_NOT_A_GENE = re.compile(r"-$|.*(chebi|chembl|pubchem|drugbank|complex ?portal)[^:|]*:", re.I)
_MOLECULE_TYPES = re.compile(r"MI:(0314|0315|0328|1302|1304)")
_GENETIC_TYPES = re.compile(r"genetic|MI:(0208|079[4-9]|080[0-2]|093[0-7]|23[67]\d|2402)")


def _string(table: Table) -> list[Records]:
    """The download, with scores up to 1000, or the site's export, with symbols and scores up to 1."""
    layout = table.layout
    ends = {"a": layout.named("protein1|node1")[0], "b": layout.named("protein2|node2")[0]}
    numeric = [column for column in layout.columns if column not in layout.named(r"(protein|node)[12].*")]
    scores = {layout.heading(column).lower().replace(" ", "_"): column for column in numeric}
    channels = chosen_channels(table, list(scores), ["combined_score"])
    ids = dict(zip(("id_a", "id_b"), layout.named("node[12](string|external)id")))
    whole = table.read("edges", ends | ids, {channel: scores[channel] for channel in channels})
    whole.options["full_score"] = 1 if layout.named("node1") else 1000
    prefixed = list(ids or ends)
    if ids:
        whole.options["other_names"] = {"a": ["id_a"], "b": ["id_b"]}
    if "taxon" in table.source.options or len(taxon_prefixes(whole.distinct(*prefixed))) > 1:
        for column, end in zip(prefixed, ends):
            whole.rewrite(column, lambda name: "".join(taxon_prefixes([name])), into=f"taxon_{end}")
        keep_one_species(table, whole, "taxon_a", "taxon_b")
    networks = []
    for channel in channels:
        records = part(whole, "" if channels == ["combined_score"] else channel)
        records.table = whole.table[[*ends, *ids, channel]].rename(columns={channel: "weight"})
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
    columns = {name: columns[0] for name, columns in found.items()}
    whole = table.read("edges", columns, optional=tuple(columns)[1:])
    keep_one_species(table, whole, "taxon_a", "taxon_b")
    for end in "ab":
        for other in (f"systematic_{end}", f"entrez_{end}"):
            if (nameless := whole.each(end, PLACEHOLDERS.__contains__, bool)).any():
                names = np.where(nameless, whole.table[other], whole.table[end])
                whole.table = whole.table.assign(**{end: names}).astype({end: "category"})
        whole.drop(whole.each(end, PLACEHOLDERS.__contains__, bool), "a gene with no name and no id")
    whole.options |= {"namespace": ENTREZ, "other_names": {end: [f"systematic_{end}", f"entrez_{end}"] for end in "ab"}}
    whole.rewrite("type", str.lower)
    return by_type(table, whole, ["all"])


def _mitab(table: Table) -> list[Records]:
    columns = {"a": 0, "b": 1, "other_a": 2, "other_b": 3, "alias_a": 4, "alias_b": 5, "taxon_a": 9, "taxon_b": 10}
    columns |= {"type": 11, "confidence": 14, "molecule_a": 20, "molecule_b": 21, "negative": 35}
    records = table.read("edges", table.indented(columns), optional=tuple(columns)[2:], ragged=True)
    records.drop(records.each("negative", lambda cell: cell.lower() == "true", bool), "a negative result")
    for end in "ab":
        other = records.each(end, lambda cell: bool(_NOT_A_GENE.match(cell)), bool)
        other |= records.each(f"molecule_{end}", lambda cell: bool(_MOLECULE_TYPES.search(cell)), bool)
        # The taxon -2 means chemical synthesis.
        records.drop(other | records.each(f"taxon_{end}", lambda cell: cell.startswith("taxid:-2"), bool), "not a gene")
        records.rewrite(end, lambda cell: next(iter(_mitab_names(cell)), cell))
        records.rewrite(f"other_{end}", lambda cell: min(_mitab_names(cell), key=_is_internal, default=""))
        records.rewrite(f"alias_{end}", lambda cell: next(iter(_mitab_names(cell, "gene name")), ""))
    keep_one_species(table, records, "taxon_a", "taxon_b")
    records.options |= {"namespace": ENTREZ, "other_names": {end: [f"other_{end}", f"alias_{end}"] for end in "ab"}}
    scores = records.each("confidence", lambda cell: (re.findall(r"miscore:(\d*\.?\d+)", cell) or ["nan"])[0], float)
    # Other confidence values are on each paper's own scale.
    if len(scores) and (not np.isnan(scores).any() or ("min-score" in table.source.options and (scores > 0).any())):
        records.table = records.table.assign(weight=np.nan_to_num(scores))
    records.rewrite("type", lambda cell: "genetic" if _GENETIC_TYPES.search(cell) else "physical")
    return by_type(table, records, [])


def _mitab_names(cell: str, description: str = "") -> list[str]:
    """The values of a `database:value(description)|...` cell. An isoform or chain stands for its protein."""
    names = []
    for database, value, described in _FIELD.findall(cell):
        name = value.strip('"')
        name = re.sub(r"-(\d+|PRO_\d+)$", "", name) if database.lower() == "uniprotkb" and not description else name
        if description in ("", described):
            names.append(name if database_named(database) == ENTREZ else qualified(database, name))
    return names


def _is_internal(name: str) -> bool:
    return ":" in name or name.startswith(("EBI-", "DIP-"))


def _is_mitab(row: Row) -> bool:
    named = all(cell_is(row, column, "-|[^:]+:.+") for column in (0, 1, 6, 11))
    return len(row) >= 12 and named and cell_is(row, 9, "-|taxid:.*") and ":" in row[0] + row[1]


DATABASE_FORMATS = (
    Format("string", lambda table: table.by_header("protein1|node1", "protein2|node2", "combinedscore"), _string),
    Format("biogrid", lambda table: table.by_header("experimentalsystemtype"), _biogrid),
    Format("mitab", lambda table: table.by_rows(_is_mitab), _mitab),
)
