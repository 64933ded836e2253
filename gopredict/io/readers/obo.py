"""OBO ontologies."""

import logging
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.limits import MIB
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.model.arrays import pick, row_of
from gopredict.model.ontology import GO_ASPECTS, Ontology

log = logging.getLogger(__name__)
MAX_MIB, MAX_TERMS, MAX_LINES, MAX_DEPTH, MAX_ANCESTORS = 512, 500_000, 5_000_000, 200, 50_000_000
_WHAT = "an ontology"
# Most lines are synonyms and cross-references, which are never looked at.
_NEEDED_LINE = re.compile(
    r"\n[ \t]*(\[\w+\]|(?:id|name|def|namespace|is_a|alt_id|is_obsolete|replaced_by|data-version|date|ontology"
    r"|default-namespace)(?=:)|relationship(?=:[ \t]*(?:part_of|BFO:0000050)[ \t])):?[ \t]*(.*)"
)
# A value ends at a comment, or at qualifiers in braces that end the line.
_VALUE = re.compile(r'(?:\\.|[^\\!])*?(?=\s*(?:\{[\w:-]+\s*=(?:"[^"]*"|[^"}])*\}\s*)?(?:!|$))')
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_FEW_DANGLING = 5
Stanza = dict[str, list[str]]


def read_ontology(given: Readable, executor: Executor | None = None) -> Ontology:
    """An OBO file. It follows is_a and part_of inside an aspect; alternative ids and replacements lead to their term.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `ids`, `names`, and `parents`, a sparse terms x terms matrix.
    """
    source = as_source(given)
    header, stanzas, ends_in_term = _parse(source, executor)
    live = {term: stanza for term, stanza in stanzas.items() if stanza.get("is_obsolete") != ["true"]}
    if not live:
        raise source.error("holds no [Term] stanzas: it is empty, cut off, or not an OBO file")
    _check_whole(source, stanzas, live, ends_in_term)
    source.require_options_used("OBO")
    default = (header.get("default-namespace") or header.get("ontology") or ["terms"])[0]
    namespaces = {term: stanza.get("namespace", [default])[0] for term, stanza in live.items()}
    terms = {term: (live[term].get("name", [term])[0], GO_ASPECTS.get(own, own)) for term, own in namespaces.items()}
    links = [
        (child, parent)
        for child, stanza in live.items()
        for parent in stanza.get("parent", ())
        if parent in terms and terms[child][1] == terms[parent][1]
    ]
    ontology = Ontology.build(terms, links, (header.get("data-version") or header.get("date") or [""])[0])
    _check_hierarchy(source, ontology, executor)
    renamed = _renamed(stanzas, live)
    obsolete = sorted(
        name
        for term in stanzas.keys() - live.keys() - renamed.keys()
        for name in (term, *stanzas[term].get("alt_id", []))
    )
    declared = {(old, term) for term, stanza in live.items() for old in stanza.get("alt_id", ())}
    alternatives = {old: new for old, new in renamed.items() if (old, new) in declared}
    replacements = {old: new for old, new in renamed.items() if old not in alternatives}
    quoted = (_QUOTED.match(live[term].get("def", [""])[0]) for term in ontology.ids)
    definitions = "\n".join(_unescaped(match[1]) if match else "" for match in quoted)
    ontology = replace(ontology, definitions=definitions if definitions.strip() else "")
    return replace(ontology, alternatives=alternatives, replacements=replacements, obsolete=obsolete)


def _parse(source: Source, executor: Executor | None) -> tuple[Stanza, dict[str, Stanza], bool]:
    """The header, the terms' stanzas, and whether the file ends in one of them."""
    header: Stanza = {}
    terms: list[Stanza] = []
    stanza, size, lines = header, 0, 0
    for _, chunk in source.chunks():
        found = _NEEDED_LINE.findall("\n" + chunk)
        size, lines = size + len(chunk), lines + len(found)
        source.require_at_most(size / MIB, MAX_MIB, "MiB of text", _WHAT)
        source.require_at_most(len(terms) + chunk.count("[Term]"), MAX_TERMS, "terms", _WHAT)
        source.require_at_most(lines, MAX_LINES, "lines of ids, names and links", _WHAT)
        source.require_memory(500 * lines + size, executor)
        for tag, text in found:
            if tag[0] == "[":
                stanza = {}
                terms += [stanza] * (tag == "[Term]")
            elif tag == "def":
                stanza["def"] = [text]
            elif tag not in ("is_a", "relationship"):
                stanza.setdefault(tag, []).append(_value(text))
            # With these qualifiers, a link holds only in some species or stage.
            elif "gci_" not in text and (words := text.replace("!", " ").replace("{", " ").split()[tag != "is_a" :]):
                stanza.setdefault("parent", []).append(words[0])
    stanzas: dict[str, Stanza] = {}
    for one in terms:
        if "id" not in one:
            raise source.error("is cut off or not a valid OBO file (a stanza has no id)")
        if (held := stanzas.setdefault(one["id"][0], one)) is not one:
            held |= {tag: held.get(tag, []) + values for tag, values in one.items()}
    return header, stanzas, bool(terms) and stanza is terms[-1]


def _value(text: str) -> str:
    if "!" not in text and "{" not in text and "\\" not in text:
        return text.rstrip()
    return _unescaped(match[0] if len(text) < 10_000 and (match := _VALUE.match(text)) else text)


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value) if "\\" in value else value


def _check_hierarchy(source: Source, ontology: Ontology, executor: Executor | None) -> None:
    levels = list(islice(ontology.levels(), MAX_DEPTH + 1))
    source.require_at_most(len(levels), MAX_DEPTH, "levels", "an ontology's depth")
    if left := set(range(len(ontology))).difference(*map(np.ndarray.tolist, levels)):
        cycle = " -> ".join(pick(ontology.ids, _cycle(ontology, left)))
        raise source.error(f"the ontology has a cycle, {cycle}: use another release")

    def check(ancestors: int) -> None:
        source.require_at_most(ancestors, MAX_ANCESTORS, "pairs of a term and an ancestor", _WHAT)
        source.require_memory(32 * ancestors, executor)

    ontology.trace_lineage(check)


def _cycle(ontology: Ontology, left: set[int]) -> list[int]:
    """Each term that is in no level has a parent that is in none, so a walk upwards comes round."""
    steps: dict[int, int] = {}
    term = min(left)
    while term not in steps:
        steps[term] = len(steps)
        term = min(left.intersection(row_of(ontology.parents, term).tolist()))
    return [*list(steps)[steps[term] :], term]


def _check_whole(source: Source, stanzas: dict[str, Stanza], live: dict[str, Stanza], ends_in_term: bool) -> None:
    """OBO allows a parent that is not defined, but GO has none, and a release ends with its [Typedef] stanzas."""
    prefixes = {term.partition(":")[0] for term in stanzas}
    parents = {parent for stanza in stanzas.values() for parent in stanza.get("parent", ())}
    missing = sorted(term for term in parents - stanzas.keys() if term.partition(":")[0] in prefixes)
    if missing and ends_in_term and (len(missing) > _FEW_DANGLING or missing[0].startswith("GO:")):
        raise source.error(f"is cut off: it refers to terms that it does not define ({examples(missing)})")
    if missing:
        log.warning("%s: links to terms that it does not define are left out (%s)", source.name, examples(missing))
    if ends_in_term and len(live) > 1 and [term for term in live if "name" not in live[term]] == [*stanzas][-1:]:
        raise source.error(f"is cut off: the stanza of {[*stanzas][-1]} has no name")


def _renamed(stanzas: dict[str, Stanza], live: dict[str, Stanza]) -> dict[str, str]:
    step = {term: s["replaced_by"][0] for term, s in stanzas.items() if len(s.get("replaced_by", ())) == 1}
    step |= {old: term for term, stanza in stanzas.items() for old in stanza.get("alt_id", ())}
    renamed = {}
    for old in sorted(step.keys() - live.keys()):
        new, seen = old, set()
        while new not in live and new in step and new not in seen:
            seen.add(new)
            new = step[new]
        # Each chain of replacements is walked once.
        step |= dict.fromkeys(seen, new)
        if new in live:
            renamed[old] = new
    return renamed
