"""Find terms: those of a table's rows, and those that a user lists."""

import logging
import re
from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.model.arrays import Array, pick
from gopredict.model.dates import spelled
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records

log = logging.getLogger(__name__)

_TERMS_NAMED, _SUGGESTED = 50, 3
_UNKNOWN = "not in the ontology; give a term's id, or its whole name"
NOT_PREDICTED = "not predicted, or not in the chosen aspects; predict them by name with `terms=`"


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
        used, own = ({id.partition(":")[0].upper() for id in found if ":" in id} for found in (ids, ontology.ids))
        cause = f"{dates}: use an ontology of the same date and kind"
        if used.isdisjoint(own):
            cause = f"Its ids are like {ontology.ids[-1]}: use another ontology, or choose with FILE:columns=GENE,TERM"
        raise UserError(
            f"{records.origin}: {(terms < 0).sum():,} of {len(terms):,} rows have a term that is not in the "
            f"ontology ({lost}). {cause}"
        )
    if unknown.any():
        log.warning("%s: %s rows have unknown terms (%s). %s", records.name, f"{unknown.sum():,}", lost, dates)
    records.note(obsolete, "an obsolete term")
    records.note(unknown, "a term that is not in the ontology")
    records.table = records.table[terms >= 0]
    return terms[terms >= 0]


def listed_terms(ontology: Ontology, ids_or_names: Sequence[str], cause: str = _UNKNOWN) -> Array:
    found = ontology.find(ids_or_names)
    lost = pick(ids_or_names, np.flatnonzero(found < 0))
    unknown = examples(lost, _TERMS_NAMED)
    cause += "".join(_suggestions(ontology, text, len(lost) > 1) for text in lost[:_SUGGESTED])
    if (found < 0).all():
        raise UserError(f"cannot give {unknown}: {cause}")
    if unknown:
        log.warning("left out %s: %s", unknown, cause)
    return np.unique(found[found >= 0])


def _suggestions(ontology: Ontology, text: str, named: bool) -> str:
    """The shortest names that hold all its words, after any that are spelled almost alike."""
    typed, names = text.casefold()[:200], {name.casefold(): term for term, name in enumerate(ontology.names)}
    if number := re.fullmatch(r"(?:[a-z]+[:_ ]?)?0*(\d{1,7})", typed):
        near = [term for term, id in enumerate(ontology.ids) if id.partition(":")[2].lstrip("0") == number[1]]
    else:
        stems = [word[:3] for word in typed.split()]
        alike = get_close_matches(typed, [name for name in names if any(stem in name for stem in stems)], cutoff=0.8)
        whole = sorted((name for name in names if all(word in name for word in typed.split())), key=len)
        near = [names[name] for name in dict.fromkeys([*alike[:1], *whole[:2], *alike])]
    meant = " or ".join(f"'{ontology.names[term]}'" if not number else ontology.ids[term] for term in near[:3])
    return f". {f'By {text[:40]}, did' if named else 'Did'} you mean {meant}?" if meant else ""


def warn_of_terms(ontology: Ontology, asked: Array, usable: Array, cause: str) -> None:
    """Name the terms that were asked for and are not `usable`. If that is all of them, it is an error."""
    ids, names = (pick(texts, asked[~usable]) for texts in (ontology.ids, ontology.names))
    lost = examples((id if id == name else f"{id} ({name[:45]})" for id, name in zip(ids, names)), _TERMS_NAMED)
    if lost and not usable.any():
        raise UserError(f"cannot give {lost}: {cause}")
    if lost:
        log.warning("left out %s: %s", lost, cause)
