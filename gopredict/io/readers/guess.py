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
_ID = r"\S*[A-Za-z]\S*\d\d\S*|\d\d+_\w+"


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
    rows: list[Row], tabbed: bool, said: bool | None, genes_in: Callable[[Row], int]
) -> tuple[int | None, int]:
    """The places of the header, if there is one, and of the first data row. Whatever is above both is a title."""
    body = Layout("", None, rows[min(len(rows) // 2, TITLE_LINES) :], 0)
    least = min(2, max(sum(map(bool, row)) for row in body.sample))
    typed = [c for c in range(min(body.width, 50)) if body.is_numeric(c) or body.matches(c, f".*{TERM_ID}.*")]

    def is_full(row: Row) -> bool:
        return sum(map(bool, row)) >= least

    def is_gene_row(row: Row) -> bool:
        """The header of a matrix of genes starts with a gene too, but goes on with more."""
        named = re.fullmatch(_ID, row[0]) or genes_in(row[:1])
        return bool(named) and not is_heading(row[0]) and not (typed[1:] and any(map(_is_word, row[2:5])))

    def is_data(row: Row) -> bool:
        """Its cells are numbers and terms where those of the body are."""
        cells = [row[column] for column in typed if column < len(row) and row[column] not in MISSING]
        fits = 2 * sum(map(_is_word, cells)) < len(cells) if cells else not typed or len(row) == body.width
        return is_full(row) and ((fits and bool(tabbed or typed or len(row) <= body.width)) or is_gene_row(row))

    start = next((at for at, row in enumerate(rows) if is_data(row)), 0)
    above = start - 1 if start and is_full(rows[start - 1]) and typed else None
    if said is not None:
        return (None, start) if not said else (start, start + 1) if above is None else (above, start)
    for at, row in enumerate(rows[: start + 3]):
        if at >= start and ((at > start and (typed or at + 1 == len(rows))) or is_gene_row(row)):
            break
        if (at >= start or len(row) == body.width) and is_full(row) and _is_header(row, rows[at + 1 :]):
            # A row of units may follow the header, but it has no digit.
            return at, at + 1 + (start == at + 2 and not re.search(r"\d", "".join(rows[at + 1])))
    return above, start


def _is_header(row: Row, below: list[Row]) -> bool:
    """For headers that the types of the columns do not give away: over text, or made of numbers."""
    column = next((c for c in range(len(row)) if any(any(other[c : c + 1]) for other in [row, *below[:5]])), 0)
    under = [other[column] for other in below if column < len(other) and other != row]
    if not row[column] or row[column] in under or (sum(map(is_number, row)) == 1 and len(row) <= 3):
        return not row[column] and all(under)
    over_ids = len(below) > 10 and all(re.search(r"\d\d\d", cell) for other in below for cell in other[:2] if cell)
    worded = (over_ids or any(map(is_heading, {*row}.difference(*below)))) and not re.search(r"\d", "".join(row))
    # Genes may themselves be called gene1, gene2, ...
    return (worded or is_heading(row[column])) and not any(map(is_heading, under[:5]))


def _is_word(cell: str) -> bool:
    return not (is_number(cell) or cell in MISSING or re.search(TERM_ID, cell))
