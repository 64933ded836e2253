"""OBO ontologies."""

import io
import re
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import obonet

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.limits import MIB
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.model.arrays import pick, row_of
from gopredict.model.ontology import GO_ASPECTS, Ontology

MAX_MIB, MAX_TERMS, MAX_LINES, MAX_DEPTH, MAX_ANCESTORS = 512, 500_000, 5_000_000, 200, 50_000_000
_WHAT = "an ontology"
# obonet's time goes by the line, and most lines are definitions, synonyms and cross-references.
_NEEDED_LINE = re.compile(
    r"\n[ \t]*(\[\w+\]|(?:is_a:|relationship: *part_of) *\S+"
    r"|(?:id|name|namespace|alt_id|is_obsolete|replaced_by|data-version|date|ontology|default-namespace):.*)"
)


def read_ontology(given: Readable, executor: Executor | None = None) -> Ontology:
    """Follows is_a and part_of inside an aspect. Alternative ids and single replacements lead to their term."""
    source = as_source(given)
    graph = _parse(source, executor)
    stanzas = {term: stanza for term, stanza in graph.nodes(data=True) if stanza}
    live = {term: stanza for term, stanza in stanzas.items() if stanza.get("is_obsolete") != "true"}
    if not live:
        raise source.error("holds no [Term] stanzas: it is empty, cut off, or not an OBO file")
    _check_whole(source, graph, stanzas)
    default = graph.graph.get("default-namespace", [graph.name or "terms"])[0]
    terms = {term: (stanza.get("name", term), _aspect(stanza, default)) for term, stanza in live.items()}
    links = [
        (child, parent)
        for child, parent in graph.edges()
        if child in terms and parent in terms and terms[child][1] == terms[parent][1]
    ]
    release = str(graph.graph.get("data-version") or graph.graph.get("date") or "")
    ontology = Ontology.build(terms, links, release)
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
    return replace(ontology, alternatives=alternatives, replacements=replacements, obsolete=obsolete)


def _parse(source: Source, executor: Executor | None) -> Any:
    lines: list[str] = []
    size = terms = needed = 0
    for _, chunk in source.chunks():
        lines += (found := _NEEDED_LINE.findall("\n" + chunk))
        size, terms, needed = size + len(chunk), terms + found.count("[Term]"), needed + sum(map(len, found))
        source.require_at_most(size / MIB, MAX_MIB, "MiB of text", _WHAT)
        source.require_at_most(terms, MAX_TERMS, "terms", _WHAT)
        source.require_at_most(len(lines), MAX_LINES, "lines of ids, names and links", _WHAT)
        source.require_memory(500 * len(lines) + 8 * needed, executor)
    # Naming the ontology spares a warning from obonet; the file's own name, if it has one, comes later and wins.
    text = "\n".join(["ontology: terms", *lines]).replace("\n[", "\n\n[")
    try:
        return obonet.read_obo(io.StringIO(text), ignore_obsolete=False)
    except (ValueError, KeyError) as error:
        cause = "a stanza has no id" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise source.error(f"is cut off or not a valid OBO file ({cause})") from None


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


def _check_whole(source: Source, graph: Any, stanzas: dict[str, Any]) -> None:
    # Parents from another ontology are imports; missing ones from this ontology mean that the file is not whole.
    prefixes = {term.partition(":")[0] for term in stanzas}
    missing = sorted(term for term in graph if term not in stanzas and term.partition(":")[0] in prefixes)
    if missing:
        raise source.error(f"is cut off: it refers to terms that it does not define ({examples(missing)})")
    nameless = [term for term in graph if "name" not in graph.nodes[term] and term.split(":")[0] in prefixes]
    if len(nameless) == 1 < len(stanzas):
        raise source.error(f"is cut off: the stanza of {nameless[0]} has no name")


def _aspect(stanza: dict[str, Any], default: str) -> str:
    namespace = stanza.get("namespace", default)
    return GO_ASPECTS.get(namespace, namespace)


def _renamed(stanzas: dict[str, Any], live: dict[str, Any]) -> dict[str, str]:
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
