"""Which gene a name stands for. All matching of identifiers goes through `match`."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from gopredict.errors import examples
from gopredict.model.aliases import AMBIGUOUS, Aliases, Tier, bare_names, looks_like_date
from gopredict.model.records import Records

log = logging.getLogger(__name__)
Key = TypeVar("Key")


def match(aliases: Aliases, *candidates: Iterable[tuple[Key, str]], weakest: Tier = Tier.SYNONYM) -> dict[Key, str]:
    """The gene of each key. Each of the candidates pairs keys with names that they go by, the most trusted first.

    A key gets the first gene that its names in one of the candidates agree on. It gets AMBIGUOUS if they only lead to
    several genes, and is left out if they lead to none.
    """
    found: dict[Key, str] = {}
    for candidate in candidates:
        pairs = [(key, name) for key, name in candidate if not found.get(key)]
        names = list({name for _, name in pairs})
        resolved, genes = dict(zip(names, aliases.resolve(names, weakest))), defaultdict(set)
        for key, name in pairs:
            if resolved[name] is not None:
                genes[key].add(resolved[name])
        for key, hits in genes.items():
            hits.discard(AMBIGUOUS)
            found[key] = str(hits.pop()) if len(hits) == 1 else AMBIGUOUS
    return found


def themselves(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((name, name) for name in names)


def renamed(genes: Sequence[str], own: Aliases, aliases: Aliases, ids: Tier, weakest: Tier) -> list[str]:
    """Genes named with `own`, under the names of `aliases`: by their ids, since symbols change, or else by name."""
    by_id = ((gene, name) for name, gene, tier in own.entries() if Tier.NAME < tier <= ids)
    found = match(aliases, by_id, themselves(genes), weakest=weakest)
    return [found.get(gene) or gene for gene in genes]


def gene_names(records: Records, columns: Sequence[str], aliases: Aliases) -> dict[str, str]:
    """The gene for each name in the columns; an unknown name stands for itself. Drops rows that name no one gene."""
    names = records.distinct(*columns)
    others = [
        records.table[[column, other]].drop_duplicates().itertuples(index=False)
        for column, fallbacks in records.options.get("other_names", {}).items()
        for other in fallbacks
    ]
    resolved = match(aliases, themselves(names), *others)
    dates = {name for name in names if name not in resolved and looks_like_date(name)}
    if dates:
        log.warning("%s: a spreadsheet has turned symbols into dates (%s)", records.name, examples(sorted(dates)))
    unusable = {
        "a symbol that a spreadsheet turned into a date": dates,
        "a name that several genes share": {name for name in names if resolved.get(name) == AMBIGUOUS},
    }
    for reason, bad in unusable.items():
        if bad:
            records.drop(np.any([records.each(c, bad.__contains__, bool) for c in columns], axis=0), reason)
    return {name: resolved.get(name) or bare for name, bare in zip(names, bare_names(names))}
