"""Keeping species apart."""

import re

import numpy as np

from gopredict.errors import examples
from gopredict.io.readers.options import listed
from gopredict.io.readers.source import Source
from gopredict.io.readers.table import Table
from gopredict.model.records import Records
from gopredict.model.species import USUAL_TAXA, species_of

# NCBI's files for one species hold a few genes of its subspecies, such as the Neanderthal mitochondrion's.
_SUBSPECIES = {"9606": {"63221", "741158"}, "10090": {"10091", "10092", "35531", "39442", "57486", "80274"}}
_NEARLY_ALL = 0.99
SPECIES_HEADING = r"(ncbi)?tax(on)?(id)?|organism(id)?"


def taxon_in(cell: str) -> str:
    """An id, or for a species that is only named and has none here, its name. Ids below 0 are no species."""
    if named := re.match(r"[a-z]+ [a-z]+", cell.lower()):
        return str(USUAL_TAXA.get(named[0], named[0]))
    return match[0] if (match := re.search(r"(?<![-\d])\d+", cell)) else ""


def _species(taxon: str) -> str:
    return str(species_of(int(taxon[:9]))) if taxon.isdecimal() else taxon


def keep_one_species(table: Table, records: Records, *columns: str, of_ncbi: bool = False) -> None:
    """Apply the `taxon` option to the given columns, which go unless labels of several species are left."""
    for column in columns:
        records.rewrite(column, taxon_in)
    present = [taxon for taxon in records.distinct(*columns) if taxon]
    wanted = [taxon_in(taxon) or taxon for taxon in listed(table.source, "taxon")] if present else []
    if len({_species(taxon) for taxon in present}) > 1 and not wanted:
        counts = records.table[columns[0]].value_counts().drop("", errors="ignore")
        main = counts.index[0]
        if not of_ncbi or (
            counts.iloc[0] < _NEARLY_ALL * counts.sum() and {*present} - {main, *_SUBSPECIES.get(main, ())}
        ):
            found = examples((f"{taxon} ({count:,} rows)" for taxon, count in counts.items() if count), 6)
            raise table.source.error(
                f"holds several species: {found}. Choose with `taxon=ID`; `taxon=all` keeps them all, "
                "which merges genes that share a name"
            )
        wanted = [main]
    if wanted and wanted != ["all"]:
        wanted = [*wanted, *(taxon for taxon in present if _species(taxon) in map(_species, wanted))]
        if set(wanted).isdisjoint(present):
            raise table.source.error(f"has no rows of taxon {', '.join(wanted)}; it has {examples(present, 8)}")
        kept = np.all([records.each(column, [*wanted, ""].__contains__, bool) for column in columns], axis=0)
        records.drop(~kept, "another species")
    left = {_species(taxon) for taxon in records.distinct(*columns) if taxon}
    records.options["species"] = int(max(left)) if len(left) == 1 and max(left).isdecimal() else 0
    if len(left) < 2 or records.kind != "labels":
        records.table = records.table.drop(columns=list(columns))


def stated_species(source: Source) -> int:
    """The taxon that the option `species` gives to all of a file, or 0."""
    given = source.option("species")
    if given is not None and not re.fullmatch(r"[1-9]\d{0,8}", taxon_in(given)):
        raise source.error(f"the option species={given} must be an NCBI taxon id, such as 9606")
    return species_of(int(taxon_in(given))) if given else 0
