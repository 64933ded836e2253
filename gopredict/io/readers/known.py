"""The genes and terms that are known before a file is read. Guesses at its layout are checked against them."""

from collections.abc import Iterable
from typing import Any

from gopredict.model.aliases import Tier, bare_names
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records


class Known:
    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._unread: list[Any] = []
        self._genes: set[str] = set()
        self._ontologies: list[Ontology] = []
        for value in values:
            self.learn(value)

    def learn(self, value: Any) -> None:
        """From an ontology, an alias table, or anything that has `aliases` or an `ontology`."""
        if isinstance(ontology := getattr(value, "ontology", value), Ontology):
            self._ontologies.append(ontology)
        if hasattr(value, "aliases") or (isinstance(value, Records) and value.kind == "aliases"):
            self._unread.append(value)

    @property
    def term_prefixes(self) -> set[str]:
        ids = (id for ontology in self._ontologies for id in ontology.ids)
        return {prefix for prefix, _, number in (id.partition(":") for id in ids) if number.isdecimal()}

    def count(self, cells: list[str]) -> int:
        """How many of the cells are genes. Numbers and synonyms prove nothing: too many other things are one."""
        while self._unread:
            self._genes.update(name.casefold() for name in _names(self._unread.pop()) if not name.isdecimal())
        return sum(name.casefold() in self._genes for name in bare_names(cells)) if self._genes else 0


def _names(value: Any) -> list[str]:
    if isinstance(value, Records):
        return value.table["name"][~value.table["role"].isin(["synonym", "description", "type"])].unique().tolist()
    return [*(name for name, _, tier in value.aliases.entries() if tier < Tier.SYNONYM), *value.genes]
