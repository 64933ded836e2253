"""The columns of a free-form table that hold terms, and the one that holds their genes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from gopredict.io.readers.cells import PLACEHOLDERS, TERM_ID
from gopredict.io.readers.guess import GENE_HEADING
from gopredict.io.readers.listed_cells import explode
from gopredict.io.readers.table import Table
from gopredict.io.readers.verdicts import shows_labels
from gopredict.model.evidence import CODES
from gopredict.model.records import Records

GO_ID = r"GO:\d{7}"
EVIDENCE = "|".join([*CODES, r"ECO:\d+"])
_USUAL_PREFIXES = ("GO", "HP", "MP", "DOID", "MONDO", "PO", "TO", "FYPO", "APO", "WBPhenotype", "ZP")
_GO_HEADING = (
    r"(interpro)?(go|geneontology)(s|ids?|terms?|termids?|termaccession|go|(bio|mol|cel|blast|pfam|bp|mf|cc).*)?"
)
_TERM_HEADING = r"(go)?(term|go|class)(id|accession)?|(gene)?set|pathway(id|name)?|gsname|module|cluster"
# Ids there say why a row holds, or what the term means.
_NOT_OF_THE_GENE = r"with(or)?from|with|.*(extension|definition|reference|parent|ancestor|slimmed).*"
# KEGG, Reactome, WikiPathways, MSigDB, Pfam and InterPro, or a name in words.
SET_NAME = (
    r"(path:)?(?-i:[a-z]{2,4}\d{5}|K\d{5}|R-[A-Z]{3}-\d+|WP\d+|(HALLMARK|KEGG|REACTOME)_.*|PF\d{5}|IPR\d{6})|\w+ \w.*"
)
_NOT_A_NAME = rf"{EVIDENCE}|\d{{4}}-\d\d-\d\d|[PFC]|[BMC][PFC]O?|-?\d[.,]\d+(e.*)?|0|1|true|false"
_SCORE = r"(?:[|=(]([-+]?\d*\.?\d+(?:e[-+]?\d+)?)(?![^\s,;|)\"]))?"


@dataclass(frozen=True)
class TermColumns:
    """`pattern` finds an id and any score after it. With none, a cell is a term's whole name."""

    columns: list[int]
    pattern: re.Pattern[str] | None
    are_bare: bool = False

    @property
    def ids(self) -> Callable[[str], list[str]]:
        if self.are_bare:
            return bare_go_ids
        if pattern := self.pattern:
            return lambda cell: [found[0] for found in pattern.findall(cell)]
        return _names


def bare_go_ids(cell: str) -> list[str]:
    """A spreadsheet also drops the leading zeros."""
    return [f"GO:{int(number):07}" for number in re.findall(r"(?<![\d.])\d{1,7}(?![\d.])", cell)]


def _names(cell: str) -> list[str]:
    if re.search(rf"{TERM_ID}\s*[;,|]", cell):
        return re.findall(TERM_ID, cell)
    return [] if cell in PLACEHOLDERS else [cell]


def term_columns(table: Table, chosen: list[int]) -> TermColumns:
    """All that hold ids of the ontology; with no such ids, the one that is headed or spelled as terms are."""
    layout, known = table.layout, table.source.known.term_prefixes
    columns = chosen or [c for c in layout.columns if c not in layout.named(_NOT_OF_THE_GENE)]
    headed = [c for c in layout.named(_GO_HEADING) if c in columns and not shows_labels(layout, c)]
    texts = {column: "\n".join(layout.cells(column)) for column in columns}
    for prefixes in [sorted(known)] * bool(known) + [[prefix] for prefix in _USUAL_PREFIXES]:
        pattern = re.compile(rf"(?<![A-Za-z\d])((?:{'|'.join(map(re.escape, prefixes))})[:_]\d+){_SCORE}", re.I)
        if found := [column for column in columns if pattern.search(texts[column])]:
            empty = [column for column in headed if PLACEHOLDERS.issuperset(layout.cells(column))]
            return TermColumns(sorted({*found, *empty}), pattern)
    if bare := [column for column in headed if layout.matches(column, r"\d{1,7}([,; |]+\d+)*")]:
        return TermColumns(bare[:1], None, are_bare=True)
    if empty := [column for column in headed if PLACEHOLDERS.issuperset(layout.cells(column))]:
        return TermColumns(empty, re.compile(f"({GO_ID}){_SCORE}"))
    found = chosen or [column for column in layout.named(_TERM_HEADING) if not shows_labels(layout, column)]
    genes = table.gene_columns(layout.columns)
    found = found or [
        column for column in layout.columns[1:] if layout.matches(column, TERM_ID) and column not in genes
    ]
    return TermColumns(found[:1], None)


def gene_candidates(table: Table, terms: list[int]) -> list[int]:
    """The other columns, the likeliest to hold the genes first."""
    layout = table.layout
    others = [column for column in layout.columns if column not in terms]
    headed, known = layout.named(rf"{GENE_HEADING}|x?query|seq(uence)?(name|id)"), table.gene_columns(others)

    def unlikeliness(column: int) -> tuple[bool, ...]:
        nameless = shows_labels(layout, column) or layout.matches(column, _NOT_A_NAME) or not layout.cells(column)
        return column not in headed, nameless, bool(known) and column not in known, layout.matches(column, r"\w+ \w.*")

    return sorted(others, key=unlikeliness)


def is_wide(table: Table, terms: TermColumns) -> bool:
    """Whether a row holds a gene's terms in several cells, or with a score after each."""
    cells = table.layout.cells(terms.columns[0]) if terms.pattern else []
    scored = terms.pattern and any(score for cell in cells for _, score in terms.pattern.findall(cell))
    return len(terms.columns) > 1 or bool(scored)


def read_wide(table: Table, kind: str, names: dict[str, int], terms: TermColumns) -> Records:
    """Ids count in the term columns, and in any cell past the columns that the first rows have."""
    assert terms.pattern
    width, find = table.layout.width, terms.pattern.findall

    naming = 1 + ("object_id" in names)

    def pairs(row: list[str]) -> list[tuple[str, ...]] | str:
        row = row + [""] * (width - len(row))
        own = [row[column] for column in names.values()]
        found = find("\n".join([*(row[column] for column in terms.columns), *row[width:]]))
        return (
            "malformed: a cell is missing" if not any(own[:naming]) else [(*own, *pair) for pair in found] or "no term"
        )

    records = table.read_rows(kind, [*names, "term", "score"], pairs)
    table.roles = {name: [column] for name, column in names.items()} | {"term": terms.columns}
    scores = records.each("score", lambda cell: float(cell or "nan"), float)
    records.table = (
        records.table.assign(score=scores) if (scores == scores).any() else records.table.drop(columns="score")
    )
    return records


def split_terms(records: Records, terms: TermColumns) -> None:
    explode(records, "term", terms.ids, "no term")
