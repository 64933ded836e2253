"""What the readers of each kind share: choosing a format, and keeping species apart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from gopredict.errors import examples
from gopredict.io.readers.options import choice, listed
from gopredict.io.readers.table import Table, rewrite
from gopredict.model.records import Records

Result = TypeVar("Result")
GENE_HEADING = (
    r"(official|systematic|entrez|ncbi|ensembl|hgnc|db|interacting)?"
    r"(gene|protein|y?orf|symbol|node|interactor|locus|uniprot|entry|entrez|object)+(name|id|symbol)?"
)


@dataclass(frozen=True)
class Format(Generic[Result]):
    name: str
    recognise: Callable[[Table], object]
    read: Callable[[Table], Result]


def read_as(table: Table, formats: Sequence[Format[Result]]) -> Result:
    """Read in the format that the source names, else the first that is recognised. The last takes the rest."""
    chosen = choice(table.source, "format", {format.name: format for format in formats})
    if chosen is None and "columns" not in table.source.options:
        chosen = next((format for format in formats if format.recognise(table)), None)
    return (chosen or formats[-1]).read(table)


def has_suffix(table: Table, suffix: str) -> bool:
    return re.search(rf"\.{suffix}(\.txt|\.gz|\.zip)*$", table.source.path, re.I) is not None


def keep_one_species(table: Table, records: Records, *columns: str) -> None:
    """Apply the `taxon` option to the given columns, then remove them. Several species need that option."""
    for column in columns:
        rewrite(records, column, lambda cell: match[0] if (match := re.search(r"\d+", cell)) else "")
    wanted = [taxon.removeprefix("taxon:") for taxon in listed(table.source, "taxon")]
    present = [taxon for taxon in records.distinct(*columns) if taxon]
    if wanted and wanted != ["all"] and present:
        kept = np.all([records.each(column, wanted.__contains__, bool) for column in columns], axis=0)
        if not kept.any():
            raise table.source.error(f"has no rows of taxon {', '.join(wanted)}; it has {examples(present, 8)}")
        records.drop(~kept, "another species")
    elif len(present) > 1 and not wanted:
        counts = records.table[columns[0]].value_counts()
        found = examples((f"{taxon} ({count:,} rows)" for taxon, count in counts.items() if count and taxon), 6)
        raise table.source.error(
            f"holds several species: {found}. Choose with `taxon=ID`; `taxon=all` keeps them all, "
            "which merges genes that share a name"
        )
    records.table = records.table.drop(columns=list(columns))
