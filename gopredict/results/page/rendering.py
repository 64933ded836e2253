"""Fill a template. Everything that a user named passes through its escaping, or through the packed data."""

import base64
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from gopredict.io.artifacts.provenance import History, Provenance, raw_files
from gopredict.io.artifacts.summary import origins


def rendered(template: str, provenance: Provenance | None, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("gopredict.results.page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"cell": _cell, "sentence": lambda text: text[:1].upper() + text[1:]}
    provenance = provenance or History("python").provenance
    about = {label: lines for label, lines in origins(provenance).items() if label != "input files"}
    return environment.get_template(template).render({"origins": about, "files": raw_files(provenance)} | values)


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else f"{value:,.0f}" if value == round(value, 0) or value >= 100 else f"{value:.3g}"
