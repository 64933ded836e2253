"""What the inputs say a gene is: its type, and its description."""

import re
from collections.abc import Iterable
from functools import lru_cache

Note = tuple[str, str, str]
# From the most telling type to the least.
_TYPES = {
    "dubious ORF": "dubious",
    "pseudogene": "pseudo",
    "transposon": "transpos",
    "RNA": r"(?<!m)(?<!messenger )rna(?![a-z])",
    "protein": r"protein|orf|mrna|verified|uncharacteri[sz]ed",
}
_RANKS = {name: rank for rank, name in enumerate([*_TYPES, ""])}
_LONGEST = 120


@lru_cache(1024)
def gene_type(text: str) -> str:
    """One of a few types, from any database's word for it."""
    return next((name for name, words in _TYPES.items() if re.search(words, text, re.I)), "")


def merged(notes: Iterable[Note]) -> dict[str, tuple[str, str]]:
    """For each gene, the most telling type and the first description."""
    found: dict[str, tuple[str, str]] = {}
    for gene, kind, description in notes:
        kind = "dubious ORF" if description.startswith("Dubious open reading frame") else kind
        held_kind, held = found.get(gene, ("", ""))
        short = held or description.partition("; ")[0][:_LONGEST]
        found[gene] = (kind if _RANKS[kind] < _RANKS[held_kind] else held_kind, short)
    return found
