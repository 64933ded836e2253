"""OBO ontologies."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.limits import MIB
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.model.arrays import Array, pick, row_of
from gopredict.model.ontology import GO_ASPECTS, Ontology

log = logging.getLogger(__name__)
MAX_MIB, MAX_TERMS, MAX_LINES, MAX_DEPTH, MAX_ANCESTORS = 512, 500_000, 5_000_000, 200, 50_000_000
_WHAT = "an ontology"
# Most lines are synonyms and cross-references, which are never looked at.
_TAGS = (
    *("id", "name", "def", "namespace", "is_a", "relationship", "alt_id", "is_obsolete", "replaced_by"),
    *("data-version", "date", "ontology", "default-namespace"),
)
# The numbers of the lines that open a stanza, after those of the tags.
_TERM, _OTHER_STANZA = len(_TAGS), len(_TAGS) + 1
_PARENT = {"is_a": r"^(?P<id>[^\s!{]+)", "relationship": r"^(?:part_of|BFO:0000050)[ \t]+(?P<id>[^\s!{]+)"}
# A value ends at a comment, or at qualifiers in braces that end the line.
_VALUE = re.compile(r'(?:\\.|[^\\!])*?(?=\s*(?:\{[\w:-]+\s*=(?:"[^"]*"|[^"}])*\}\s*)?(?:!|$))')
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_ESCAPES = {"n": " ", "t": " ", "W": " "}
_FEW_DANGLING = 5


@dataclass(frozen=True)
class _Terms:
    """The [Term] stanzas by tag: `lines` has the term and the text of each of a tag's lines.

    `last` is the term that the file ends in, if it ends in one.
    """

    header: dict[str, str]
    lines: dict[str, tuple[Array, pa.Array]]
    last: str | None

    def each(self, tag: str) -> list[tuple[str, str]]:
        terms, texts = self.lines[tag]
        return list(zip(terms.tolist(), _values(texts)))

    def first(self, tag: str, read: Callable[[pa.Array], list[str]] | None = None) -> dict[str, str]:
        terms, texts = self.lines[tag]
        return dict(zip(terms[::-1].tolist(), (read or _values)(texts)[::-1]))

    @cached_property
    def ids(self) -> dict[str, None]:
        return dict.fromkeys(self.lines["id"][0].tolist())

    @cached_property
    def links(self) -> tuple[list[str], list[str]]:
        """Children and their parents."""
        children, parents = [], []
        for tag, pattern in _PARENT.items():
            terms, texts = self.lines[tag]
            found = pc.extract_regex(texts, pattern)
            # With these qualifiers, a link holds only in some species or stage.
            holds = pc.and_not(found.is_valid(), pc.match_substring_regex(texts, r"^[^!]*\{.*gci_"))
            children += terms[np.asarray(holds)].tolist()
            parents += _strings(found.field("id").filter(holds))
        return children, parents


def read_ontology(given: Readable, executor: Executor | None = None) -> Ontology:
    """An OBO file. It follows is_a and part_of inside an aspect; alternative ids and replacements lead to their term.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `ids`, `names`, and `parents`, a sparse terms x terms matrix.
    """
    source, executor = as_source(given), executor or Executor()
    parsed = _parse(source, executor)
    dead = {term for term, value in parsed.first("is_obsolete").items() if value == "true"}
    if len(dead) == len(parsed.ids):
        raise source.error("holds no [Term] stanzas: it is empty, cut off, or not an OBO file")
    header, names, namespaces = parsed.header, parsed.first("name"), parsed.first("namespace")
    default = header.get("default-namespace") or header.get("ontology") or "terms"
    aspects = {own: GO_ASPECTS.get(own, own) for own in {default, *namespaces.values()}}
    live = {
        term: (names.get(term, term), aspects[namespaces.get(term, default)]) for term in parsed.ids if term not in dead
    }
    _check_whole(source, parsed, live.keys() - names.keys())
    source.require_options_used("OBO")
    ontology = Ontology.build(live, zip(*parsed.links), header.get("data-version") or header.get("date") or "")
    declared = parsed.each("alt_id")
    renamed = _renamed(declared, parsed.each("replaced_by"), live)
    gone = dead - renamed.keys()
    alternatives = {old: term for term, old in sorted(declared, key=itemgetter(1)) if renamed.get(old) == term}
    defined = parsed.first("def", lambda texts: list(map(_definition, _strings(texts))))
    definitions = "\n".join(defined.get(term, "") for term in ontology.ids)
    ontology = replace(
        ontology,
        definitions=definitions if definitions.strip() else "",
        alternatives=alternatives,
        replacements={old: new for old, new in renamed.items() if old not in alternatives},
        obsolete=sorted([*gone, *(old for term, old in declared if term in gone)]),
    )
    _check_hierarchy(source, ontology, executor)
    return ontology


def _parse(source: Source, executor: Executor) -> _Terms:
    parts, size, terms, lines = [(np.zeros(0, int), pa.array([], pa.string()))], 0, 0, 0
    for length, tags, texts in executor.local.map(_needed_lines, source.chunks()):
        parts.append((tags, texts))
        size, terms, lines = size + length, terms + int((tags == _TERM).sum()), lines + len(tags)
        source.require_at_most(size / MIB, MAX_MIB, "MiB of text", _WHAT)
        source.require_at_most(terms, MAX_TERMS, "terms", _WHAT)
        source.require_at_most(lines, MAX_LINES, "lines of ids, names and links", _WHAT)
        source.require_memory(500 * lines + size, executor)
    tags, texts = np.concatenate([own for own, _ in parts]), pa.concat_arrays([own for _, own in parts])
    # The header is stanza 0.
    stanzas, is_term = np.cumsum(tags >= _TERM), np.append(False, tags[tags >= _TERM] == _TERM)
    rows = {tag: np.flatnonzero(tags == number) for number, tag in enumerate(_TAGS)}
    header = {tag: _value(texts[own[0]].as_py()) for tag, own in rows.items() if len(own) and stanzas[own[0]] == 0}
    rows = {tag: own[is_term[stanzas[own]]] for tag, own in rows.items()}
    ids = np.full(len(is_term), None)
    ids[stanzas[rows["id"]][::-1]] = _values(texts.take(rows["id"]))[::-1]
    if None in ids[is_term]:
        raise source.error("is cut off or not a valid OBO file (a stanza has no id)")
    return _Terms(header, {tag: (ids[stanzas[own]], texts.take(own)) for tag, own in rows.items()}, ids[-1])


def _needed_lines(chunk: tuple[int, str]) -> tuple[int, Array, pa.Array]:
    """The chunk's length, and the tags' numbers and the texts of its lines that are needed."""
    lines = pc.utf8_ltrim_whitespace(pc.split_pattern(pa.array(chunk[1:], pa.string()), "\n").values)
    halves = pc.split_pattern(lines, ":", max_splits=1)
    starts, stops = halves.offsets.to_numpy()[:-1], halves.offsets.to_numpy()[1:]
    spelled = pc.ascii_rtrim_whitespace(halves.values.take(starts))
    tags = np.where(stops - starts == 2, pc.index_in(spelled, pa.array(_TAGS)).fill_null(-1), -1)
    opening = np.flatnonzero(pc.starts_with(lines, "["))
    for number, pattern in ((_OTHER_STANZA, r"^\[\w+\]"), (_TERM, r"^\[Term\]")):
        tags[opening[np.asarray(pc.match_substring_regex(lines.take(opening), pattern))]] = number
    return len(chunk[1]), tags[tags >= 0], pc.utf8_trim_whitespace(halves.values.take(stops[tags >= 0] - 1))


def _strings(texts: pa.Array) -> list[str]:
    return texts.to_numpy(zero_copy_only=False).tolist()


def _values(texts: pa.Array) -> list[str]:
    values = _strings(texts)
    for at in np.flatnonzero(pc.match_substring_regex(texts, r"[!{\\]")).tolist():
        values[at] = _value(values[at])
    return values


def _definition(text: str) -> str:
    if text[:1] == '"' and "\\" not in text:
        return text[1 : max(1, text.find('"', 1))]
    return _unescaped(match[1]) if (match := _QUOTED.match(text)) else ""


def _value(text: str) -> str:
    return _unescaped(match[0] if len(text) < 10_000 and (match := _VALUE.match(text)) else text)


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value) if "\\" in value else value


def _check_hierarchy(source: Source, ontology: Ontology, executor: Executor) -> None:
    levels = list(islice(ontology.levels(), MAX_DEPTH + 1))
    source.require_at_most(len(levels), MAX_DEPTH, "levels", "an ontology's depth")
    if left := set(range(len(ontology))).difference(*map(np.ndarray.tolist, levels)):
        cycle = " -> ".join(pick(ontology.ids, _cycle(ontology, left)))
        raise source.error(f"the ontology has a cycle, {cycle}: use another release")

    def check(ancestors: int) -> None:
        source.require_at_most(ancestors, MAX_ANCESTORS, "pairs of a term and an ancestor", _WHAT)
        source.require_memory(32 * ancestors, executor)

    vars(ontology).update(lineage=ontology.trace_lineage(check))


def _cycle(ontology: Ontology, left: set[int]) -> list[int]:
    """Each term that is in no level has a parent that is in none, so a walk upwards comes round."""
    steps: dict[int, int] = {}
    term = min(left)
    while term not in steps:
        steps[term] = len(steps)
        term = min(left.intersection(row_of(ontology.parents, term).tolist()))
    return [*list(steps)[steps[term] :], term]


def _check_whole(source: Source, parsed: _Terms, nameless: set[str]) -> None:
    """OBO allows a parent that is not defined, but GO has none, and a release ends with its [Typedef] stanzas."""
    if missing := sorted(set(parsed.links[1]) - parsed.ids.keys()):
        prefixes = {term.partition(":")[0] for term in parsed.ids}
        missing = [term for term in missing if term.partition(":")[0] in prefixes]
    if missing and parsed.last and (len(missing) > _FEW_DANGLING or missing[0].startswith("GO:")):
        raise source.error(f"is cut off: it refers to terms that it does not define ({examples(missing)})")
    if missing:
        log.warning("%s: links to terms that it does not define are left out (%s)", source.name, examples(missing))
    if len(parsed.ids) > 1 and nameless == {parsed.last}:
        raise source.error(f"is cut off: the stanza of {parsed.last} has no name")


def _renamed(declared: list[tuple[str, str]], replaced: list[tuple[str, str]], live: Container[str]) -> dict[str, str]:
    """From pairs of a term and its alternative id, and of a term and its replacement."""
    replacements = Counter(term for term, _ in replaced)
    step = {term: new for term, new in replaced if replacements[term] == 1} | {old: term for term, old in declared}
    renamed = {}
    for old in sorted(term for term in step if term not in live):
        new, seen = old, set()
        while new not in live and new in step and new not in seen:
            seen.add(new)
            new = step[new]
        # Each chain of replacements is walked once.
        step |= dict.fromkeys(seen, new)
        if new in live:
            renamed[old] = new
    return renamed
