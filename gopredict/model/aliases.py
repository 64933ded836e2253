"""The names that genes go by, and how a name in a file finds its gene."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from gopredict.errors import NamesDoNotFit, examples
from gopredict.model.gene_notes import Note, merged
from gopredict.model.namespaces import (
    ENTREZ,
    NEVER_GUESSED,
    OF_KEYS,
    PERHAPS_PROBE,
    PREFIXED_NUMBER,
    PROBE,
    is_unstated,
    qualified,
)

AMBIGUOUS = ""
LEAST_MATCH_RATE = 0.1
_TAXON_PREFIX = re.compile(r"(\d+)\.(?=[A-Za-z]|(?<=\d{4}\.)\d+[A-DF-Za-df-z])")
_WRAPPED = re.compile(r"(ENS[A-Z]*\d{6,}|[NXY][MPR]_\d+)\.\d+|(?:sp|tr)\|(\w+)\|\S*|(\d+)\.0")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_SPREADSHEET_DATE = re.compile(
    rf"\d{{1,2}}[-. /]{_MONTH}(?:[-. /]\d{{2,4}})?|{_MONTH}-\d\d"
    rf"|\d{{4}}-\d\d-\d\d(?: [\d:]+)?|\d\d?[/.]\d\d?[/.]\d{{4}}",
    re.IGNORECASE,
)


class Tier(IntEnum):
    """How firmly a name belongs to a gene. Where two genes claim a name, the lower tier wins."""

    NAME = 0
    OBJECT_ID = 1
    TABLE_SYMBOL = 2
    TABLE_ID = 3
    SYNONYM = 4


Entry = tuple[str, str, int]
Hit = tuple[str, int]
_NUMBERED_LINE = re.compile(r"^(?:([^\t\n:]*+):)?(\d++)\t(.*)\t(\d)$", re.M)


@dataclass(frozen=True, eq=False)
class Aliases:
    """Lines of name, gene and tier, and `notes` with lines of gene, type and description. Kept as text, because most
    commands never look a name up. A number is listed with its namespace, where that is known."""

    table: str = ""
    notes: str = ""

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Aliases:
        return cls().extended(entries)

    @classmethod
    def of_names(cls, genes: Iterable[str]) -> Aliases:
        return cls.of((gene, gene, Tier.NAME) for gene in genes)

    @cached_property
    def exact(self) -> dict[str, tuple[str, int]]:
        cells = self.table.replace("\n", "\t").split("\t") if self.table else []
        return dict(zip(cells[0::3], zip(cells[1::3], map(int, cells[2::3]))))

    @cached_property
    def _folded(self) -> dict[str, Hit]:
        # Most names are in upper case already, so only the others can meet another spelling.
        others = [name for name in self.exact if name != name.upper()]
        met = [*others, *self.exact.keys() & map(str.upper, others)]
        return _firmest((name.upper(), *self.exact[name]) for name in met)

    @cached_property
    def _case_matters(self) -> bool:
        """True for organisms such as fly, where `dl` and `Dl` are different genes."""
        names = [name for name, _, tier in self.entries() if tier in (Tier.NAME, Tier.TABLE_SYMBOL)]
        return sum(name != name.upper() for name in names) > len(names) / 4

    def entries(self) -> Iterator[Entry]:
        return ((name, gene, tier) for name, (gene, tier) in self.exact.items())

    def extended(self, entries: Iterable[Entry]) -> Aliases:
        best = _firmest(entries, self.exact)
        exact = {name: best[name] for name in sorted(best)}
        larger = replace(self, table="\n".join([f"{name}\t{gene}\t{tier}" for name, (gene, tier) in exact.items()]))
        vars(larger).update(exact=exact)
        return larger

    @cached_property
    def described(self) -> dict[str, tuple[str, str]]:
        """Each gene's type and description."""
        cells = self.notes.replace("\n", "\t").split("\t") if self.notes else []
        return dict(zip(cells[0::3], zip(cells[1::3], cells[2::3])))

    def each_note(self) -> Iterator[Note]:
        return ((gene, *note) for gene, note in self.described.items())

    def with_notes(self, notes: Iterable[Note]) -> Aliases:
        best = merged([*self.each_note(), *notes])
        noted = replace(
            self, notes="\n".join("\t".join((gene, *best[gene])) for gene in sorted(best) if any(best[gene]))
        )
        vars(noted).update(exact=self.exact)
        return noted

    def extended_by_names(self, genes: Iterable[str]) -> Aliases:
        """With the genes that no table names, each as itself."""
        new = "".join(f"\n{gene}\t{gene}\t{Tier.NAME:d}" for gene in genes if gene not in self.exact)
        return replace(self, table=(self.table + new).removeprefix("\n")) if new else self

    @cached_property
    def _numbers(self) -> dict[str, dict[str, Hit]]:
        """By namespace. That with no name has the numbers whose gene has them in no other."""
        found: dict[str, dict[str, Hit]] = {"": {}}
        for namespace, number, gene, tier in _NUMBERED_LINE.findall(self.table):
            found.setdefault(namespace, {})[number] = (gene, int(tier))
        bare = found.pop("")
        claimed = {n for own in found.values() for n in own.keys() & bare.keys() if own[n][0] == bare[n][0]}
        return found | {"": {number: hit for number, hit in bare.items() if number not in claimed}}

    def namespace_of(self, numbers: Sequence[str], stated: str = "") -> str:
        """The one namespace of a file's bare numbers: the one that it states, or else the one with most of them."""
        if stated and stated in self._numbers:
            return stated

        wanted = set(numbers)

        def merit(namespace: str) -> float:
            hits, of_keys = len(self._numbers[namespace].keys() & wanted), namespace.startswith(OF_KEYS)
            if stated == PROBE:
                return hits * of_keys
            if namespace in ("", ENTREZ):
                return 1.25 * hits * (stated in ("", PERHAPS_PROBE) or not namespace)
            possible = is_unstated(namespace) or (stated in ("", PERHAPS_PROBE) and namespace not in NEVER_GUESSED)
            return hits * (possible and 2 * hits > len(numbers)) * (1.3 if of_keys and stated == PERHAPS_PROBE else 1)

        best = max(self._numbers, key=merit)
        return best if merit(best) else stated * (stated != PERHAPS_PROBE)

    def numbered(self, namespace: str, number: str) -> Hit | None:
        if hit := self._numbers.get(namespace, {}).get(number):
            return hit
        hit = self._numbers[""].get(number)
        if hit is None or namespace in NEVER_GUESSED or is_unstated(namespace):
            return None
        # A gene that is named by a number is no probe. Stored files of version 1 have all their numbers here.
        return hit if namespace in ("", ENTREZ) or hit[1] > Tier.NAME else None

    def resolve(self, names: Sequence[str], weakest: Tier = Tier.SYNONYM, namespace: str = "") -> list[str | None]:
        """The gene for each of one file's distinct names: None if unknown, AMBIGUOUS if genes share it."""
        found = [None if name.isdecimal() else self.exact.get(name) for name in names]
        if None in found:
            bare = bare_names(names)
            spellings = Counter(map(str.casefold, bare))
            if numbers := [name for name in bare if name.isdecimal()]:
                namespace = self.namespace_of(numbers, namespace)
            for position, name in enumerate(bare):
                if name.isdecimal():
                    found[position] = found[position] or self.numbered(namespace, name)
                elif found[position] is None:
                    found[position] = self._loosely(name, spellings[name.casefold()] == 1)
        return [hit[0] if hit and hit[1] <= weakest else None for hit in found]

    def _loosely(self, name: str, only_spelling: bool) -> Hit | None:
        hit = self.exact.get(name)
        if hit is None and (prefixed := PREFIXED_NUMBER.fullmatch(name)):
            hit = self.numbered(*qualified(prefixed[1], prefixed[2]).split(":"))
        elif hit is None:
            hit = self.exact.get(name.partition(":")[2])
        if hit is None and (only_spelling or not self._case_matters):
            return self._folded.get(name.upper()) or self.exact.get(name.upper())
        return hit


def bare_names(names: Sequence[str]) -> list[str]:
    """Names without a STRING taxon prefix, an Ensembl or RefSeq version, a FASTA header's wrapping or an id's .0.

    Prefixes stay where there are several, because dropping them would merge species.
    """
    if "." not in (text := "".join(names)) and "|" not in text:
        return list(names)
    if len(taxon_prefixes(names)) == 1:
        names = [name[prefix.end() :] if (prefix := _TAXON_PREFIX.match(name)) else name for name in names]
    return [match[match.lastindex or 0] if (match := _WRAPPED.fullmatch(n)) else n for n in names]


def taxon_prefixes(names: Iterable[str]) -> set[str]:
    return {prefix[1] for name in names if (prefix := _TAXON_PREFIX.match(name))}


def looks_like_date(name: str) -> bool:
    """Spreadsheets turn SEPT2 into 2-Sep and OCT1 into 1-Oct."""
    return _SPREADSHEET_DATE.fullmatch(name) is not None


def require_shared_names(what: str, names: Sequence[str], other: str, genes: Sequence[str], shared: int) -> None:
    """Lists in different identifier spaces are an error. A small list inside a large one is not."""
    if not _enough(shared, len(names), len(genes)):
        known = set(genes)
        raise NamesDoNotFit(
            f"{what} and {other} use different gene identifiers: {shared:,} of {len(names):,} names match "
            f"({shared / max(1, len(names)):.1%}). The first has {examples(n for n in names if n not in known)}; "
            f"the second has {examples(genes[len(genes) // 2 :])}. Link them with an alias table (`ids=`), "
            "or choose another column"
        )


def require_linked(sources: Sequence[tuple[str, Sequence[str]]], labelled: Sequence[str]) -> None:
    """Each source must share names with the labels or, where those cover few genes, with a source that does."""
    reached, left = set(labelled), list(sources)
    while left:
        fits = [_enough(len(reached.intersection(names)), len(names), len(reached)) for _, names in left]
        reached = reached.union(*(names for (_, names), fit in zip(left, fits) if fit))
        left = [source for source, fit in zip(left, fits) if not fit]
        if left and not (any(fits) and 2 * len(labelled) < len(reached)):
            what, names = left[0]
            require_shared_names(what, names, "the annotations", labelled, len(set(labelled).intersection(names)))


def _enough(shared: int, *sizes: int) -> bool:
    return shared >= max(1, LEAST_MATCH_RATE * min(sizes))


def _firmest(entries: Iterable[Entry], earlier: dict[str, Hit] | None = None) -> dict[str, Hit]:
    best = dict(earlier or {})
    for name, gene, tier in entries:
        held = best.get(name)
        if held is None or tier < held[1]:
            best[name] = (gene, int(tier))
        elif tier == held[1] and gene != held[0]:
            best[name] = (AMBIGUOUS, held[1])
    return best
