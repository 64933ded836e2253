"""Terms and their hierarchy."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from gopredict.errors import UserError, examples
from gopredict.model.arrays import (
    Array,
    Sparse,
    column_sizes,
    compact,
    from_pairs,
    in_columns,
    pattern,
    pick,
    positions,
    row_sizes,
    selection,
    without,
)

GO_ASPECTS = {"biological_process": "BP", "molecular_function": "MF", "cellular_component": "CC"}
GO_ROOTS = {"GO:0008150", "GO:0003674", "GO:0005575"}
_ASPECT_SPELLINGS = {
    spelling: aspect
    for namespace, aspect in GO_ASPECTS.items()
    for spelling in (namespace, aspect.lower(), aspect.lower() + "o", namespace.split("_")[1][0])
}


@dataclass(frozen=True, eq=False)
class Ontology:
    """Terms in the order of their ids. Row t of `parents` marks t's parents inside its aspect. `definitions` has a line
    for each term, or is empty: one text, since only pages look at it."""

    ids: list[str]
    names: list[str]
    aspect_names: list[str]
    aspects: Array
    roots: Array
    parents: Sparse
    release: str = ""
    alternatives: dict[str, str] = field(default_factory=dict)
    replacements: dict[str, str] = field(default_factory=dict)
    obsolete: list[str] = field(default_factory=list)
    definitions: str = ""

    @classmethod
    def build(
        cls,
        terms: dict[str, tuple[str, str]],
        links: Iterable[tuple[str, str]] = (),
        release: str = "",
    ) -> Ontology:
        """From {id: (name, aspect)} and (child, parent) links, of which those between terms of one aspect count."""
        ids = sorted(terms)
        names, stated = map(list, zip(*map(terms.__getitem__, ids))) if ids else ([], [])
        aspect_names = sorted(set(stated))
        aspects, pairs = positions(stated, aspect_names), positions(chain.from_iterable(links), ids).reshape(-1, 2)
        pairs = pairs[(pairs >= 0).all(axis=1)]
        pairs = pairs[aspects[pairs[:, 0]] == aspects[pairs[:, 1]]]
        parents = from_pairs(pairs[:, 0], pairs[:, 1], (len(ids), len(ids)))
        # A root is what every term of its aspect descends from; flat gene sets have none.
        top = row_sizes(parents) == 0
        alone = np.bincount(aspects[top], minlength=len(aspect_names))[aspects] == 1
        roots = (top & alone & (column_sizes(parents) > 0)) | np.array([term in GO_ROOTS for term in ids])
        return cls(ids, names, aspect_names, aspects.astype(np.int16), roots, parents, release)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def defined(self) -> list[str]:
        return self.definitions.split("\n") if self.definitions else [""] * len(self)

    def levels(self) -> Iterator[Array]:
        """Terms by their longest path to the top. Those in or below a cycle are in no level."""
        children, waiting = self.parents.T.tocsr(), row_sizes(self.parents)
        level = np.flatnonzero(waiting == 0)
        while len(level):
            yield level
            below, links = np.unique(children[level].indices, return_counts=True)
            waiting[below] -= links
            level = below[waiting[below] == 0]

    @cached_property
    def lineage(self) -> Sparse:
        """Row t marks t and all its ancestors, roots included."""
        return self.trace_lineage(lambda inherited: None)

    def trace_lineage(self, check: Callable[[int], None]) -> Sparse:
        """Before each level, `check` gets the ancestors so far, counted through each parent, which bounds the cost."""
        size, done, inherited = len(self), 0, 0
        # Rows are stored level after level, so that each level only appends.
        rows, starts, columns = np.zeros(size, np.int32), np.zeros(size + 1, np.int32), bytearray()

        def known() -> Sparse:
            indices = np.frombuffer(columns, np.int32)
            return csr_array((np.ones(len(indices), bool), indices, starts[: done + 1]), shape=(done, size))

        for level in self.levels():
            links = self.parents[level]
            above = rows[links.indices]
            check(inherited := inherited + int((starts[above + 1] - starts[above]).sum()))
            block = selection(level, size).astype(bool)
            if done:
                block += csr_array((links.data > 0, above, links.indptr), shape=(len(level), done)) @ known()
            columns += block.indices.astype(np.int32).tobytes()
            rows[level] = np.arange(done, done + len(level))
            starts[done + 1 : done + len(level) + 1] = starts[done] + block.indptr[1:]
            done += len(level)
        return pattern(known()[rows])

    @cached_property
    def ancestors(self) -> Sparse:
        """The lineage without the roots, which carry no information."""
        return in_columns(self.lineage, ~self.roots)

    def propagate(self, direct: Sparse) -> Sparse:
        return pattern(direct @ self.ancestors)

    def leaves(self, labels: Sparse) -> Sparse:
        """Each gene's terms that have no child which the gene also has."""
        return without(labels, pattern(labels @ self.parents))

    def aspect_of(self, terms: Iterable[int]) -> list[str]:
        return [self.aspect_names[self.aspects[term]] for term in terms]

    def in_aspects(self, wanted: Sequence[str]) -> Array:
        """A mask of the terms in the named aspects; no name, or `all`, means every aspect."""
        known = {name.lower(): code for code, name in enumerate(self.aspect_names)}
        asked = [_ASPECT_SPELLINGS.get(name.lower(), name).lower() for name in wanted]
        if not asked or "all" in asked:
            return np.ones(len(self), bool)
        if unknown := [given for given, name in zip(wanted, asked) if name not in known]:
            raise UserError(f"no aspect {unknown[0]!r}: the ontology has {examples(self.aspect_names, 8)}")
        return np.isin(self.aspects, [known[name] for name in asked])

    @cached_property
    def _index(self) -> dict[str, int]:
        index = {term: position for position, term in enumerate(self.ids)}
        renamed = self.replacements | self.alternatives
        return {old: index[new] for old, new in renamed.items() if new in index} | index

    def locate(self, ids: Iterable[str]) -> Array:
        """The position of each id, following alternative ids and replacements; -1 where there is none."""
        index = self._index
        found = [index[id] if id in index else index.get(id.upper().replace("_", ":"), -1) for id in ids]
        return np.array(found, np.int32)

    def find(self, ids_or_names: Sequence[str]) -> Array:
        """Like `locate`, for what a user types: a term's name will do."""
        found = self.locate(ids_or_names)
        if (found < 0).any():
            by_name = {name.casefold(): position for position, name in enumerate(self.names)}
            found = np.where(found < 0, [by_name.get(text.casefold(), -1) for text in ids_or_names], found)
        return found

    def annotated(self, labels: Sparse) -> Array:
        """Aspects x genes: whether the gene has some label there."""
        return np.array([labels @ (self.aspects == code) > 0 for code in range(len(self.aspect_names))])

    def subset(self, kept: Array) -> Ontology:
        """The given terms, in ascending order and with all their ancestors among them."""
        ids = pick(self.ids, kept)
        present = set(ids)
        return replace(
            self,
            ids=ids,
            names=pick(self.names, kept),
            aspects=self.aspects[kept],
            roots=self.roots[kept],
            parents=compact(self.parents[kept][:, kept]),
            alternatives={old: new for old, new in self.alternatives.items() if new in present},
            replacements={old: new for old, new in self.replacements.items() if new in present},
            obsolete=[],
            definitions="",
        )
