"""Which files an organism needs, and their addresses."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gopredict.errors import UserError
from gopredict.io.artifacts.store import FilePath
from gopredict.model.dates import spelled
from gopredict.model.species import species_of

REFERENCE = "reference"


@dataclass(frozen=True)
class Wanted:
    """A file of a manifest's `kind`, at the first of the `addresses` that has one.

    With an `index_taxon`, the address is that of a table which names the file, and the file lies beside it.
    """

    kind: str
    name: str
    addresses: tuple[str, ...]
    licence: str
    release: str = ""
    optional: bool = False
    index_taxon: int = 0


class Catalogue:
    def __init__(self, changes: FilePath | None = None) -> None:
        self.entries = tomllib.loads(Path(__file__).with_name("addresses.toml").read_text())
        try:
            given = tomllib.loads(Path(changes).read_text(encoding="utf-8-sig")) if changes else {}
        except (tomllib.TOMLDecodeError, UnicodeError) as error:
            raise UserError(f"{changes}: is not TOML ({error})") from None
        _merge(self.entries, given, f"{changes}: ")

    def files_of(self, organism: str, date: int = 0) -> list[Wanted]:
        """`date` is that of a release of the Gene Ontology, as YYYYMMDD."""
        try:
            return self._files_of(organism.strip(), spelled(date) if date else "")
        except (KeyError, IndexError, ValueError) as error:
            raise UserError(f"the addresses lack an entry, or have a wrong one: {error}") from None

    def _files_of(self, organism: str, date: str) -> list[Wanted]:
        ontology = self._of_go("obo", self.entries["go"]["ontology"], date)
        if organism.lower() == REFERENCE:
            # By accession, annotations find their proteins for certain.
            species = [self._model(name) | {"ids": "uniprot"} for name in self.entries[REFERENCE]]
            return [
                ontology,
                *(file for own in species for file in (self._annotations(own, date), self._proteome(own))),
            ]
        if organism.isdecimal() and _plain(organism) not in self._names:
            if date:
                raise UserError(f"dated releases are known only for {', '.join(self.entries['organisms'])}")
            return [ontology, *self._of_any_taxon(int(organism))]
        own = self._model(organism)
        # STRING draws on curated functions, so today's would give away what followed an old release.
        networks = [] if date else self._string(own.get("string_taxon", own["taxon"]), False)
        return [ontology, self._annotations(own, date), self._proteome(own), *networks]

    @property
    def _names(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, own in self.entries["organisms"].items():
            shortened = [
                f"{words[0][0]} {words[1]}" for words in map(str.split, own.get("names", [])) if len(words) == 2
            ]
            taxa = own["taxon"], species_of(own["taxon"]), own.get("string_taxon", own["taxon"])
            found |= {_plain(str(other)): name for other in (name, *own.get("names", []), *shortened, *taxa)}
        return found

    def _model(self, organism: str) -> dict[str, Any]:
        if name := self._names.get(_plain(organism)):
            return {"division": "Eukaryota"} | self.entries["organisms"][name]
        near = get_close_matches(_plain(organism)[:60], self._names, 1)
        raise UserError(
            f"no organism is called {organism[:60]!r}{f' (did you mean {self._names[near[0]]}?)' if near else ''}: "
            f"give an NCBI taxon id, `{REFERENCE}`, or one of {', '.join(self.entries['organisms'])}"
        )

    def _of_go(self, kind: str, path: str, date: str) -> Wanted:
        go, name = self.entries["go"], path.rpartition("/")[2]
        address = f"{go['archive']}/{date}/{path}" if date else f"{go['current']}/{path}"
        return Wanted(kind, name.replace(".", f".{date}.", 1) if date else name, (address,), go["licence"], date)

    def _annotations(self, organism: dict[str, Any], date: str) -> Wanted:
        go = self.entries["go"]
        return self._of_go(
            "gaf", go["older_annotations" if "" < date < go["renamed"] else "annotations"].format(**organism), date
        )

    def _proteome(self, organism: dict[str, Any]) -> Wanted:
        uniprot = self.entries["uniprot"]
        path = uniprot["proteome"].format(**organism)
        return Wanted("sequences", path.rpartition("/")[2], (f"{uniprot['base']}/{path}",), uniprot["licence"])

    def _string(self, taxon: int, optional: bool) -> list[Wanted]:
        string = self.entries["string"]
        paths = {
            kind: string[key].format(string_taxon=taxon, **string)
            for kind, key in (("edges", "links"), ("ids", "aliases"))
        }
        return [
            Wanted(
                kind,
                path.rpartition("/")[2],
                (f"{string['base']}/{path}",),
                string["licence"],
                string["version"],
                optional,
            )
            for kind, path in paths.items()
        ]

    def _of_any_taxon(self, taxon: int) -> list[Wanted]:
        goa, uniprot = self.entries["goa"], self.entries["uniprot"]
        queries = tuple(uniprot["search"] + query.format(taxon=taxon) for query in uniprot["queries"])
        return [
            Wanted("gaf", f"{taxon}.gaf", (f"{goa['base']}/{goa['index']}",), goa["licence"], "", True, taxon),
            Wanted("sequences", f"{taxon}.fasta.gz", queries, uniprot["licence"], "", True),
            *self._string(taxon, True),
        ]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).lstrip("0")


def _merge(entries: dict[str, Any], changes: dict[str, Any], where: str, open_ended: bool = False) -> None:
    for key, value in changes.items():
        if key not in entries and not open_ended:
            raise UserError(f"{where}{key} is unknown; there are {', '.join(entries)}")
        if key in entries and type(value) is not type(entries[key]):
            raise UserError(f"{where}{key} must be a {type(entries[key]).__name__}")
        if isinstance(entries.get(key), dict):
            _merge(entries[key], value, f"{where}{key}.", open_ended or key == "organisms")
        else:
            entries[key] = value
