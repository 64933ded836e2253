"""The With/From column of a label table: the domains and partners that its rows cite."""

import re

import numpy as np
import pandas as pd

from gopredict.model.arrays import Array
from gopredict.model.citations import Citations

DOMAIN = "InterPro:"
PARTNER_CODES = {"IPI": "physical", "IGI": "genetic"}
_DOMAINS = re.compile(r"IPR\d{6}", re.I)
_ITEMS = re.compile(r"[^|,;\s]+")


def citations_of(table: pd.DataFrame, rows: Array, dates: Array) -> Citations:
    """`rows` gives the annotation that each row of the table became."""
    if "with_from" not in table or "evidence" not in table:
        return Citations()
    cells = table["with_from"].array
    of_partners = table["evidence"].isin(list(PARTNER_CODES)).to_numpy()
    texts, keys = cells.categories.tolist(), 2 * cells.codes.astype(np.int64) + of_partners
    cited = [
        (key, name)
        for key in np.unique(keys[cells.codes >= 0]).tolist()
        for name in (_ITEMS.findall(texts[key // 2]) if key % 2 else _domains(texts[key // 2]))
    ]
    names = sorted({name for _, name in cited})
    number = {name: at for at, name in enumerate(names)}
    items = pd.DataFrame([(key, number[name]) for key, name in cited], columns=["key", "name"], dtype=np.int64)
    found = pd.DataFrame({"key": keys, "row": rows, "date": dates}).merge(items)
    found = found.sort_values(["row", "name", "date"]).drop_duplicates(["row", "name"])
    return Citations(names, *(found[column].to_numpy(np.int32) for column in ("row", "name", "date")))


def _domains(cell: str) -> list[str]:
    return [DOMAIN + entry.upper() for entry in _DOMAINS.findall(cell)]
