"""Find the gene and the term of each row of a table."""

import logging
from collections.abc import Sequence

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.model.aliases import AMBIGUOUS, Aliases, bare_names, looks_like_date
from gopredict.model.arrays import Array
from gopredict.model.dates import spelled
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records

log = logging.getLogger(__name__)


def gene_names(records: Records, columns: Sequence[str], aliases: Aliases) -> dict[str, str]:
    """The gene for each name in the columns; an unknown name stands for itself. Drops rows that name no one gene."""
    names = records.distinct(*columns)
    resolved = dict(zip(names, aliases.resolve(names)))
    for column, fallbacks in records.options.get("other_names", {}).items():
        _try_other_names(records, resolved, column, fallbacks, aliases)
    dates = {name for name in names if resolved[name] is None and looks_like_date(name)}
    if dates:
        log.warning("%s: a spreadsheet has turned symbols into dates (%s)", records.name, examples(sorted(dates)))
    unusable = {
        "a symbol that a spreadsheet turned into a date": dates,
        "a name that several genes share": {name for name in names if resolved[name] == AMBIGUOUS},
    }
    for reason, bad in unusable.items():
        if bad:
            records.drop(np.any([records.each(c, bad.__contains__, bool) for c in columns], axis=0), reason)
    return {name: resolved[name] or bare for name, bare in zip(names, bare_names(names))}


def _try_other_names(
    records: Records, resolved: dict[str, str | None], column: str, fallbacks: list[str], aliases: Aliases
) -> None:
    for fallback in fallbacks:
        pairs = records.table[[column, fallback]].drop_duplicates()
        others = records.distinct(fallback)
        genes = dict(zip(others, aliases.resolve(others)))
        for name, other in sorted(zip(pairs[column].tolist(), pairs[fallback].tolist())):
            resolved[name] = resolved[name] or genes[other] or resolved[name]


def term_positions(records: Records, ontology: Ontology, most_lost: float = 0.5) -> Array:
    """Each row's term, after dropping the rows whose term the ontology lacks."""
    cells = records.table["term"].array
    ids = cells.categories.tolist()
    terms = ontology.locate(ids)[cells.codes]
    if (terms >= 0).all():
        return terms
    obsolete = records.each("term", set(ontology.obsolete).__contains__, bool) & (terms < 0)
    unknown = (terms < 0) & ~obsolete
    latest = int(records.table["date"].max()) if "date" in records.table else 0
    dates = f"The ontology's release is {ontology.release or 'not stated'}" + (
        f", and the latest annotation is of {spelled(latest)}" if latest else ""
    )
    lost = examples(dict.fromkeys(records.table["term"][terms < 0][:1000].tolist()))
    if (terms < 0).mean() > most_lost or (terms < 0).all():
        raise UserError(
            f"{records.origin}: {(terms < 0).sum():,} of {len(terms):,} rows have a term that is not in the "
            f"ontology ({lost}). {dates}: use an ontology of the same date and kind"
        )
    if unknown.any():
        log.warning("%s: %s rows have unknown terms (%s). %s", records.name, f"{unknown.sum():,}", lost, dates)
    records.note(obsolete, "an obsolete term")
    records.note(unknown, "a term that is not in the ontology")
    records.table = records.table[terms >= 0]
    return terms[terms >= 0]
