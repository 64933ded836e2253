"""The genes and terms that are known before a file is read. Guesses at its layout are checked against them."""

from collections.abc import Iterable
from typing import Any

from gopredict.model.aliases import Aliases, Tier, bare_names
from gopredict.model.ontology import Ontology
from gopredict.model.records import Records


class Known:
    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._aliases: list[Aliases] = []
        self._tables: list[Records] = []
        self._names: set[str] = set()
        self._ontologies: list[Ontology] = []
        for value in values:
            self.learn(value)

    def learn(self, value: Any) -> None:
        """From an ontology, an alias table, or anything that has `aliases` or an `ontology`."""
        if isinstance(ontology := getattr(value, "ontology", value), Ontology):
            self._ontologies.append(ontology)
        if hasattr(value, "aliases"):
            self._aliases.append(value.aliases)
            self._names.update(value.genes)
        elif isinstance(value, Records) and value.kind == "aliases":
            self._tables.append(value)

    @property
    def term_prefixes(self) -> set[str]:
        ids = (id for ontology in self._ontologies for id in ontology.ids)
        return {prefix for prefix, _, number in (id.partition(":") for id in ids) if number.isdecimal()}

    def count(self, cells: list[str]) -> int:
        """How many of the cells are genes. Numbers and synonyms prove nothing: too many other things are one."""
        while self._tables:
            table = self._tables.pop().table
            self._names.update(table["name"][~table["role"].isin(["synonym", "description", "type"])].tolist())
        names = bare_names(cells) if self._names else []
        return sum(not name.isdecimal() and (self._has(name) or self._has(name.upper())) for name in names)

    def _has(self, name: str) -> bool:
        tiers = (aliases.exact.get(name, ("", Tier.SYNONYM))[1] for aliases in self._aliases)
        return name in self._names or any(tier < Tier.SYNONYM for tier in tiers)
