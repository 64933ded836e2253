"""Keeping species apart."""

import re

import numpy as np

from gopredict.errors import examples
from gopredict.io.readers.options import listed
from gopredict.io.readers.table import Table
from gopredict.model.records import Records

# NCBI's files for one species hold a few genes of its subspecies, such as the Neanderthal mitochondrion's.
_SUBSPECIES = {"9606": {"63221", "741158"}, "10090": {"10091", "10092", "35531", "39442", "57486", "80274"}}
_NEARLY_ALL = 0.99
SPECIES_HEADING = r"(ncbi)?tax(on)?(id)?|organism(id)?"
_BY_NAME = {"homo sapiens": 9606, "mus musculus": 10090, "rattus norvegicus": 10116, "danio rerio": 7955}
_BY_NAME |= {"drosophila melanogaster": 7227, "caenorhabditis elegans": 6239, "arabidopsis thaliana": 3702}
_BY_NAME |= {"saccharomyces cerevisiae": 559292, "schizosaccharomyces pombe": 284812, "escherichia coli": 83333}


def _taxon(cell: str) -> str:
    """An id, or for a species that is only named and has none here, its name. Ids below 0 are no species."""
    if named := re.match(r"[a-z]+ [a-z]+", cell.lower()):
        return str(_BY_NAME.get(named[0], named[0]))
    return match[0] if (match := re.search(r"(?<![-\d])\d+", cell)) else ""


def keep_one_species(table: Table, records: Records, *columns: str, of_ncbi: bool = False) -> None:
    """Apply the `taxon` option to the given columns, then remove them. Several species need that option."""
    for column in columns:
        records.rewrite(column, _taxon)
    present = [taxon for taxon in records.distinct(*columns) if taxon]
    wanted = [_taxon(taxon) or taxon for taxon in listed(table.source, "taxon")] if present else []
    if len(present) > 1 and not wanted:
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
        if set(wanted).isdisjoint(present):
            raise table.source.error(f"has no rows of taxon {', '.join(wanted)}; it has {examples(present, 8)}")
        kept = np.all([records.each(column, [*wanted, ""].__contains__, bool) for column in columns], axis=0)
        records.drop(~kept, "another species")
    records.table = records.table.drop(columns=list(columns))
