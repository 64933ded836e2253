"""The folders of tables that evaluate, compare, tune and ads write, read back."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gopredict.artifacts.hdf5 import reading
from gopredict.artifacts.provenance import Provenance
from gopredict.artifacts.tsv import ESCAPED
from gopredict.errors import UserError

# For each kind of folder: the tables that it always has, and those that it may have.
_TABLES = {
    "compare": (("summary",), ("network_value",)),
    "tune": (("grid", "best", "winners"), ()),
    "ads": (("summary",), ()),
    "evaluate": (("summary", "per_term"), ()),
}
_TEXT = dict.fromkeys(("term", "name", "network", "method", "aspect", "predictions", "split"), str)


@dataclass(frozen=True)
class ResultFolder:
    kind: str
    provenance: Provenance
    tables: dict[str, pd.DataFrame]

    @classmethod
    def read(cls, folder: Path) -> "ResultFolder":
        """The provenance says which command wrote the folder."""
        if not (folder / "provenance.json").is_file():
            raise UserError(f"{folder}: holds no results of {', '.join(_TABLES)}")
        with reading(str(folder)):
            provenance = json.loads((folder / "provenance.json").read_text(encoding="utf-8"))
            kind = provenance["command"]
            if kind == "run":
                kind = "tune" if (folder / "grid.tsv").is_file() else "evaluate"
            always, optional = _TABLES[kind]
            names = [*always, *(name for name in optional if (folder / f"{name}.tsv").is_file())]
            return cls(kind, provenance, {name: _table(folder / f"{name}.tsv") for name in names})


def _table(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", dtype=_TEXT, quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=["NA"])
    for name in _TEXT.keys() & set(table):
        table[name] = table[name].fillna("NA").str.replace(f"^'(?={ESCAPED.pattern})", "", regex=True)
    return table
