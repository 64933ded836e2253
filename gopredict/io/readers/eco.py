"""GO evidence codes for the classes of the Evidence and Conclusion Ontology."""

from functools import cache
from importlib.resources import files


@cache
def go_codes() -> dict[str, str]:
    lines = files(__package__).joinpath("eco.tsv").read_text().splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {f"ECO:{int(number):07}": code for code, numbers in rows for number in numbers.split()}
