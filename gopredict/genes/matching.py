"""Which gene a name stands for. All matching of identifiers goes through `match`."""

import logging
from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from gopredict.errors import examples
from gopredict.io.readers.cells import PLACEHOLDERS
from gopredict.model.aliases import AMBIGUOUS, Aliases, Tier, bare_names, looks_like_date
from gopredict.model.namespaces import PROBE, is_unstated
from gopredict.model.records import Records

log = logging.getLogger(__name__)


def match[Key](
    aliases: Aliases, *candidates: Iterable[tuple[Key, str]], weakest: Tier = Tier.SYNONYM, namespace: str = ""
) -> dict[Key, str]:
    """The gene of each key. Each of the candidates pairs keys with names that they go by, the most trusted first.

    A key gets the first gene that its names in one of the candidates agree on. It gets AMBIGUOUS if they only lead to
    several genes, and is left out if they lead to none.
    """
    found: dict[Key, str] = {}
    for candidate in candidates:
        pairs = [(key, name) for key, name in candidate if not found.get(key)]
        names = list(dict.fromkeys(name for _, name in pairs))
        resolved = dict(zip(names, aliases.resolve(names, weakest, namespace)))
        conflicts = []
        for key, name in pairs:
            if (gene := resolved[name]) is not None and (held := found.get(key)) != gene:
                found[key] = held or gene
                if held and gene:
                    conflicts.append(key)
        found |= dict.fromkeys(conflicts, AMBIGUOUS)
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
    bare, stated = bare_names(names), records.options.get("namespace", "")
    namespace = stated_namespace(records.name, bare, aliases, stated)
    resolved = match(aliases, themselves(names), *others, namespace=namespace or stated)
    dates = {name for name in names if name not in resolved and looks_like_date(name)}
    if dates:
        log.warning("%s: a spreadsheet has turned symbols into dates (%s)", records.name, examples(sorted(dates)))
    unusable: dict[str, Container[str]] = {
        "a symbol that a spreadsheet turned into a date": dates,
        # R writes NA for a gene that it could not map, which would become the largest hub.
        "a placeholder, not a gene": PLACEHOLDERS.intersection(names) - resolved.keys()
        if "object_id" not in records.table
        else (),
        "a name that several genes share": {name for name, gene in resolved.items() if gene == AMBIGUOUS}.intersection(
            names
        ),
    }
    for reason, bad in unusable.items():
        if bad:
            records.drop(np.any([records.each(c, bad.__contains__, bool) for c in columns], axis=0), reason)
    # An unknown probe 12 must not become the gene that is called 12.
    own = (
        f"{PROBE if is_unstated(namespace) else namespace}:{n}" if n.isdecimal() and n in aliases.exact else n
        for n in bare
    )
    return {name: resolved.get(name) or itself for name, itself in zip(names, own)}


def stated_namespace(what: str, names: Sequence[str], aliases: Aliases, stated: str = "") -> str:
    """The namespace of the bare numbers among the names, which the log then names."""
    numbers = [name for name in names if name.isdecimal()]
    namespace = aliases.namespace_of(numbers, stated) if numbers and aliases.table else ""
    if namespace and 10 * len(numbers) > len(names):
        log.info(
            "%s: numbers are read as %s", what, f"the {namespace}" if is_unstated(namespace) else f"{namespace} ids"
        )
    return namespace
