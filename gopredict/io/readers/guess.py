"""Guess the separator and the header of a table that is in no known format."""

import re
from collections import Counter
from collections.abc import Callable

from gopredict.io.readers.cells import MISSING, SPACES, TERM_ID, Row, is_number, plain, split
from gopredict.io.readers.layout import Layout

TITLE_LINES = 25
_WORDS = (
    "gene|protein|node|source|target|from|interactor|participant|bait|prey|partner|item|yorf|locus|probe|symbol|name"
    "|identifier|entry|entrez|uniprot|ensembl|accession|official|systematic|query|alias|synonym|term|domain|feature"
    "|attribute|pfam|interpro|weight|score|sample|hgnc|ncbi|object|label|pathway|network|date|evidence|column"
)
# These alone also spell genes, such as SETDB1, IDS, SGD1 and TF. They count only beside one of the words above.
_SHORT_WORDS = "id|to|go|set|db|kb|tf|orf|ref|sgd|col|time|path|stable|product"
GENE_HEADING = (
    r"(official|systematic|entrez|ncbi|ensembl|hgnc|db|interacting)?"
    r"(gene|protein|y?orf|symbol|node|interactor|locus|uniprot|entry|entrez|object)+(product|stable)?(name|id|symbol)?s?"
)
_HEADING = re.compile(rf"({_SHORT_WORDS})*({_WORDS})({_WORDS}|{_SHORT_WORDS})*(e?s|a|b|\d)?")
_SHORT_HEADING = re.compile(r"I[Dd]|ids?|IDs|UID|ORF|orf|x|(?i:id.ref|go.?id|id[ _][ab12])|V\d|Time")


def is_heading(cell: str) -> bool:
    return len(cell) < 40 and bool(_HEADING.fullmatch(plain(cell)) or _SHORT_HEADING.fullmatch(cell))


def guess_separator(lines: list[str]) -> str:
    body = lines[min(len(lines) // 2, TITLE_LINES) :]
    tabbed = sum("\t" in line.strip(" ") for line in body)
    if 2 * tabbed >= len(body) and (tabbed == len(body) or len({len(line.split()) for line in body}) > 1):
        return "\t"

    # Yeast has ADE5,7 and Arabidopsis PIP1;2.
    body = [re.sub(r"(?<=[A-Z]\d)[,;](?=\d[ ;][A-Za-z])", "", line) for line in body]

    def merit(separator: str) -> tuple[bool, bool, bool, float]:
        rows = [split(line, separator) for line in body]
        width, regular = Counter(map(len, rows)).most_common(1)[0]
        # A wrong separator leaves the right one inside the first cell, which is a gene's name.
        clean = 2 * sum(not re.search(r"[;,\s]", row[0]) for row in rows if row) > len(rows)
        return width > 1, separator != "|", clean, round(regular / len(rows), 1)

    best = max((";", ",", SPACES, "|"), key=merit)
    return best if merit(best)[0] else "\t"


def guess_header(
    rows: list[Row], separator: str, header: bool | None, genes_in: Callable[[Row], int]
) -> tuple[int | None, int]:
    """The places of the header, if there is one, and of the first data row. `header` is what the user said."""
    body = Layout(separator, None, rows[min(len(rows) // 2, TITLE_LINES) :], 0)
    width, least = Counter(map(len, body.sample)).most_common(1)[0][0], min(2, max(map(_filled, body.sample)))
    numeric = [column for column in range(width) if body.is_numeric(column)]
    termed = [column for column in range(width) if column not in numeric and body.matches(column, f".*{TERM_ID}.*")]
    widest = float("inf") if separator == "\t" or termed else body.width
    fitting = [at for at, row in enumerate(rows) if _filled(row) >= least and len(row) <= widest]

    def is_data(row: Row) -> bool:
        """By the types of its cells. An identifier among numbered genes is no heading."""
        cells = {column: cell for column, cell in enumerate(row) if cell not in MISSING}
        typed = [is_number(cells[c]) or (c < 2 and len(row) < 4 and _is_id(cells[c])) for c in numeric if c in cells]
        whole = any(typed) or not numeric or (len(row) >= width and (_filled(row) > least or all(row)))
        termless = any(not re.search(r"\d", cells[column]) for column in termed if column in cells)
        headed = termless and not any(_is_id(cell) or is_number(cell) for cell in row) and not genes_in(row[:1])
        return whole and not headed and 2 * sum(typed) >= len(typed) + (not all(typed))

    start = next((at for at in fitting if is_data(rows[at])), 0)
    above = start - 1 if start - 1 in fitting else None
    if header is not None:
        return (None, start) if not header else (start, start + 1) if above is None else (above, start)
    for at in fitting[:TITLE_LINES]:
        if (at >= start or len(rows[at]) >= width) and _is_header(rows[at], rows[at + 1 :], at == start, genes_in):
            # A row of units may follow the header; a row with a digit is data, whatever else it holds.
            return at, next((n for n in range(at + 1, start) if re.search(r"\d", "".join(rows[n]))), max(start, at + 1))
        if at > start + 2 or (
            at >= start and (termed or at + 2 >= len(rows) or any(map(_is_id, rows[at])) or genes_in(rows[at]))
        ):
            break
    # A gene's row with a bad cell, as against a header whose first cell is a gene's name, like all its others.
    row = [] if above is None else rows[above]
    if above is not None and len(row) == width and (_is_id(row[0]) or genes_in(row[:1])) and not genes_in(row[2:]):
        return None, above
    return above, start


def _is_header(row: Row, below: list[Row], is_first: bool, genes_in: Callable[[Row], int]) -> bool:
    """For headers that the types of the columns do not give away: over text, or made of numbers."""
    column = next((c for c in range(len(row)) if any(other[c:][:1] > [""] for other in [row, *below[:5]])), 0)
    firsts = [other[column] for other in below if column < len(other) and other != row]
    if not row[column]:
        return is_first and all(firsts)
    if row[column] in firsts or (sum(map(is_number, row)) == 1 and len(row) <= 3):
        return False
    if is_heading(row[column]) or 2 * sum(map(is_heading, row)) >= max(3, _filled(row)):
        # Genes may themselves be called gene1, gene2, ...
        return not any(map(is_heading, firsts[:5]))
    # Words, of which one is a heading or all stand over identifiers.
    others = {cell for other in below for cell in other}
    worded = any(is_heading(cell) and cell not in others for cell in row) and not any(map(_is_id, row))
    over_ids = len(below) > 10 and all(re.search(r"\d\d\d", cell) for other in below for cell in other[:2] if cell)
    return is_first and not re.search(r"\d", "".join(row)) and (worded or (over_ids and not genes_in(row)))


def _is_id(cell: str) -> bool:
    return bool(re.fullmatch(r"\S*[A-Za-z]\S*\d\d\S*", cell)) and not is_heading(cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row))
