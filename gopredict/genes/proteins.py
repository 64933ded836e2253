"""Which gene each protein belongs to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.genes.matching import match
from gopredict.model.aliases import Aliases, Entry, Tier, require_shared_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array
from gopredict.model.proteins import Proteins
from gopredict.model.species import species_name

BY_NAME, BY_ID, BY_SYMBOL, BY_SYNONYM, UNKNOWN = range(5)


@dataclass(frozen=True)
class Owners:
    """Each protein's gene, and how it was found. A protein of an unknown gene stands for one of its own."""

    genes: list[str]
    how: Array

    def representatives(self, lengths: Array) -> Array:
        """One protein for each gene, in the proteins' order: the most firmly matched, and of those the longest."""
        best: dict[str, int] = {}
        for protein in np.lexsort((-lengths, self.how)).tolist():
            best.setdefault(self.genes[protein], protein)
        return np.array(sorted(protein for gene, protein in best.items() if gene), np.int32)


def owners_of(proteins: Proteins, aliases: Aliases, prefixes: list[str] | None = None) -> Owners:
    """With `prefixes`, the aliases have each protein's symbol behind its prefix."""

    def ids() -> Iterator[tuple[int, str]]:
        return ((at, id) for at, cell in enumerate(proteins.ids) for id in cell.split())

    def symbols() -> Iterator[tuple[int, str]]:
        return ((at, (prefixes[at] if prefixes else "") + name) for at, name in enumerate(proteins.symbols) if name)

    genes, how = [""] * len(proteins.names), np.full(len(proteins.names), UNKNOWN)
    steps: tuple[tuple[list[Iterable[tuple[int, str]]], Tier], ...] = (
        ([enumerate(proteins.names)], Tier.TABLE_ID),
        ([ids()], Tier.TABLE_ID),
        ([symbols()], Tier.TABLE_ID),
        ([enumerate(proteins.names), ids(), symbols()], Tier.SYNONYM),
    )
    for step, (candidates, weakest) in enumerate(steps):
        # A synonym does not take a gene that has a protein already: it is likelier an old name of another gene.
        taken = set(genes) if step == BY_SYNONYM else {""}
        open_pairs = ([(at, name) for at, name in pairs if not genes[at]] for pairs in candidates)
        for at, gene in match(aliases, *open_pairs, weakest=weakest).items():
            if gene and gene not in taken:
                genes[at], how[at] = gene, step
    for at in np.flatnonzero(how == UNKNOWN).tolist():
        free = (name for name in (proteins.symbols[at], proteins.names[at]) if name and name not in aliases.exact)
        genes[at] = next(free, "")
    return Owners(genes, how)


def aliases_of(proteins: Proteins) -> Aliases:
    """For a genome whose genes are its proteins. Isoforms share their gene's names, which go to the longest."""
    entries = [(name, name, Tier.NAME) for name in proteins.names]
    others: dict[str, Entry] = {}
    for at in np.argsort(-proteins.lengths, kind="stable").tolist():
        name, symbol = proteins.names[at], proteins.symbols[at]
        for other, tier in ((symbol, Tier.TABLE_SYMBOL), *((id, Tier.OBJECT_ID) for id in proteins.ids[at].split())):
            others.setdefault(other, (other, name, tier))
    others.pop("", None)
    notes = zip(proteins.names, repeat("protein"), proteins.descriptions)
    return Aliases.of([*entries, *others.values()]).with_notes(notes)


def own_proteins(proteins: Proteins, train: Annotations | None, aliases: Aliases, origin: str) -> Owners:
    """The same for an organism's own proteome. Proteins of other species get no gene."""
    owners = owners_of(proteins, aliases)
    if train is None:
        return owners
    stated = np.unique(proteins.taxa[proteins.taxa > 0])
    species = own_species(proteins, owners, train.taxon)
    if len(stated) and not species and (train.taxon or len(stated) > 1):
        theirs = f"are of {species_name(train.taxon)}" if train.taxon else "state no species"
        raise UserError(
            f"{origin} holds proteins of {examples(map(species_name, stated))}, and the annotations {theirs}: "
            "give the organism's own proteome. If it is that of a strain, say FILE:species=TAXON"
        )
    if (foreign := ~np.isin(proteins.taxa, [0, species or stated[:1].sum()])).any():
        kept = np.flatnonzero(~foreign)
        own, genes, how = owners_of(proteins.take(kept), aliases), np.full(len(foreign), "", object), owners.how
        genes[kept], how[kept], how[foreign] = own.genes, own.how, UNKNOWN
        owners = Owners(genes.tolist(), how)
    names = [name for name, other in zip(proteins.names, foreign) if not other]
    require_shared_names(
        origin, names, "the annotations", train.genes, len(set(owners.genes).intersection(train.genes))
    )
    return owners


def own_species(proteins: Proteins, owners: Owners, taxon: int) -> int:
    """The taxon of the annotated organism among the proteins' taxa, or 0. Shared accessions show a strain."""
    if taxon and (proteins.taxa == taxon).any():
        return taxon
    taxa, counts = np.unique(proteins.taxa[(owners.how == BY_NAME) & (proteins.taxa > 0)], return_counts=True)
    likeliest = int(taxa[counts.argmax()]) if len(taxa) else 0
    named_by_symbol = any(name.upper() == symbol.upper() for name, symbol in zip(proteins.names[:50], proteins.symbols))
    return likeliest if counts.max(initial=0) > 0.9 * counts.sum() and not (taxon and named_by_symbol) else 0
