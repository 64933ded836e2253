"""Numbers and dates as people and spreadsheets write them."""

import re
import unicodedata
from datetime import datetime

import numpy as np
import pandas as pd

from gopredict.errors import UserError
from gopredict.io.readers.cells import MISSING
from gopredict.io.readers.options import choice
from gopredict.io.readers.source import Source
from gopredict.model.arrays import Array, mask_of

_GROUPED = r"[-+]?[1-9]\d{0,2}(?:%s\d{3})+"
_DATE_FORMS = (
    *("%Y%m%d", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"),
    *("%m-%d-%Y", "%d/%m/%y", "%m/%d/%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)


def parse_numbers(cells: list[str], codes: Array, lines: pd.Index, source: Source) -> tuple[Array, Array]:
    """The values of `cells[codes]`, with a row for each line, and a mask of those that are neither number nor blank.

    All the cells of a table come together, so that one of them can settle what a comma means in the rest.
    """
    decimal = choice(source, "decimal", {"comma": ",", "point": "."})
    used = mask_of(codes, len(cells))
    text = pd.Series([_usual_spelling(cell) if is_used else "" for cell, is_used in zip(cells, used)], dtype=object)
    blank = text.isin(MISSING).to_numpy()
    text = text.str.replace(r"(?<=\d)[' \xa0\u202f](?=\d{3})", "", regex=True)
    commas = text[text.str.fullmatch(r"[-+]?[\d.]*,[\d.,]+([eE][-+]?\d+)?%?")]
    if len(commas):
        line = int(lines[np.nonzero(codes == commas.index[0])[0][0]])
        decimal = decimal or _decimal_mark(commas, text, source, line)
        grouping = "," if decimal == "." else "."
        grouped = text.str.fullmatch(_GROUPED % re.escape(grouping) + rf"(\{decimal}\d*)?")
        text = text.where(~grouped, text.str.replace(grouping, ""))
        text = text.str.replace(",", ".") if decimal == "," else text
    percent = text.str.endswith("%").to_numpy(bool)
    values = np.array([_number(cell.removesuffix("%")) for cell in text.tolist()])
    values = np.where(percent, values / 100, values)
    return values[codes], (np.isnan(values) & ~blank)[codes]


def _number(cell: str) -> float:
    """Python rounds correctly, where pandas may miss the last bit. It would also read the well 1_2 as 12."""
    try:
        return np.nan if "_" in cell else float(cell)
    except ValueError:
        return np.nan


def _usual_spelling(cell: str) -> str:
    """Plain digits, and a leading minus for a spreadsheet's (1.5) and 1.5-."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return re.sub(r"^\(([\d.,]+)\)$|^([\d.,]*\d)-$", r"-\1\2", cell)


def _decimal_mark(commas: pd.Series, text: pd.Series, source: Source, line: int) -> str:
    if not commas.str.fullmatch(_GROUPED % "," + r"(\.\d*)?").all():
        return ","
    if text.str.fullmatch(r"[-+]?[\d,]*\.\d+|.*,\d{3},\d{3}").any():
        return "."
    raise source.error(
        f"{commas.iloc[0]!r} could have a decimal comma or a thousands separator: "
        "say which with FILE:decimal=comma or FILE:decimal=point",
        line,
    )


def parse_dates(cells: list[str]) -> dict[str, int]:
    """Each cell as YYYYMMDD, and 0 for a blank. The column as a whole must settle the order of day and month."""
    given = {cell: re.sub(r"[T ]\d\d?:\d\d.*|\.0$", "", cell) for cell in cells if cell not in MISSING}
    readings = [r for form in _DATE_FORMS if (r := _read_all(given, form)) is not None]
    if not readings:
        bad = next((cell for cell in given if _read_all({cell: given[cell]}, _DATE_FORMS[0]) is None), "")
        raise UserError(f"{bad!r} is no date, or dates are written in several ways: write them as YYYYMMDD")
    if unclear := [cell for cell in given if len({reading[cell] for reading in readings}) > 1]:
        raise UserError(f"the date {unclear[0]!r} could be day first or month first: write dates as YYYYMMDD")
    return dict.fromkeys(cells, 0) | readings[0]


def _read_all(cells: dict[str, str], form: str) -> dict[str, int] | None:
    try:
        days = {cell: datetime.strptime(text, form) for cell, text in cells.items()}
    except ValueError:
        return None
    if form == _DATE_FORMS[0] and any(len(text) != 8 for text in cells.values()):
        return None
    return {cell: day.year * 10000 + day.month * 100 + day.day for cell, day in days.items()}
