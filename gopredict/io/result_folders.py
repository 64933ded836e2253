"""The folders of tables that evaluate, compare, tune and ads write, read back."""

import csv
import json
import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from gopredict.errors import UserError
from gopredict.io.artifacts.hdf5 import reading
from gopredict.io.artifacts.provenance import Provenance, made_from, raw_files
from gopredict.io.artifacts.store import Stored
from gopredict.io.tsv import ESCAPED

log = logging.getLogger(__name__)

# For each kind of folder: the tables that it always has, and those that it may have.
_TABLES = {
    "compare": (("summary",), ("network_value",)),
    "tune": (("grid", "best", "winners"), ()),
    "ads": (("summary",), ()),
    "evaluate": (("summary", "per_term"), ("baselines",)),
}
_TEXT = dict.fromkeys(("term", "name", "network", "method", "aspect", "predictions", "split"), str)


def results_of(scores: Stored, train: Stored | None, folders: Sequence[str]) -> dict[str, dict[str, pd.DataFrame]]:
    """The tables of each kind of study of these scores or annotations: in the folders, or else beside the scores."""
    found = {}
    for folder in (
        map(Path, folders)
        if folders
        else sorted(file.parent for file in Path(scores.path).parent.glob("*/provenance.json"))
    ):
        try:
            kind, provenance, tables = _read(folder)
            alone = kind != "evaluate" or tables["summary"]["predictions"].nunique() == 1
            alone = alone and "fold" not in tables.get("summary", ())
            if not (alone and made_from(provenance, (train if train and kind != "evaluate" else scores).provenance)):
                raise UserError(f"{folder} was made from other scores or annotations than {scores.path}")
            found[kind] = tables
        except UserError as error:
            if folders:
                raise
            log.info("left out of the report: %s", error)
    return found


def _read(folder: Path) -> tuple[str, Provenance, dict[str, pd.DataFrame]]:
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
        files = pd.DataFrame(raw_files(provenance), columns=["role", "path", "sha256"])
        return kind, provenance, {name: _table(folder / f"{name}.tsv") for name in names} | {"files": files}


def _table(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, sep="\t", dtype=_TEXT, quoting=csv.QUOTE_NONE, keep_default_na=False, na_values=["NA"])
    for name in _TEXT.keys() & set(table):
        table[name] = table[name].fillna("NA").str.replace(f"^'(?={ESCAPED.pattern})", "", regex=True)
    return table
