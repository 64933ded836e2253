"""The folders of tables that evaluate, compare, tune and ads write, read back."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gopredict.artifacts.provenance import Provenance
from gopredict.artifacts.store import reading
from gopredict.errors import UserError

# A folder is of the first kind whose first table it holds.
_TABLES = {
    "compare": ("by_size", "summary", "network_value"),
    "tune": ("grid", "best", "winners"),
    "ads": ("false_positives", "summary"),
    "evaluate": ("per_term", "summary"),
}
_TEXT = dict.fromkeys(("term", "name", "network", "method", "aspect", "predictions", "split"), str)


@dataclass(frozen=True)
class ResultFolder:
    kind: str
    provenance: Provenance
    tables: dict[str, pd.DataFrame]

    @classmethod
    def read(cls, folder: Path) -> "ResultFolder":
        kind = next((kind for kind, names in _TABLES.items() if (folder / f"{names[0]}.tsv").is_file()), None)
        if kind is None:
            raise UserError(f"{folder}: holds no results of {', '.join(_TABLES)}")
        with reading(str(folder)):
            tables = {
                name: pd.read_csv(
                    path, sep="\t", dtype=_TEXT, quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=["NA"]
                )
                for name in _TABLES[kind]
                if (path := folder / f"{name}.tsv").is_file()
            }
            return cls(kind, json.loads((folder / "provenance.json").read_text()), tables)
