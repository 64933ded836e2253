"""Protein sequences in FASTA format."""

import logging
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.errors import examples
from gopredict.io.readers.options import listed
from gopredict.io.readers.source import Readable, Source, as_source
from gopredict.io.readers.species import stated_species, taxon_in
from gopredict.model.records import Records
from gopredict.model.species import USUAL_TAXA, species_of

log = logging.getLogger(__name__)
MAX_PROTEINS, MAX_RESIDUES = 5_000_000, 100_000
_TITLE_LINES = 20
_LEAST_BASES = 30
_HEADER = re.compile(r'^[ \t"]*>(.*)', re.M)
_COMMENT = re.compile(r"^[ \t]*[;#].*", re.M)
# Gaps, the numbers and spaces of GenBank's layout, and what a spreadsheet puts around a cell.
_NO_RESIDUES = str.maketrans("", "", '-0123456789 \t\n\xa0",')
_NOT_BASES = str.maketrans("", "", "ACGTUN")
_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)\|?(.*)")
_SYMBOL = re.compile(
    r"\bGN=(.+?)(?= [A-Z]{2}=|$)|\bgene_symbol:(\S+)|\[gene=([^\]]+)|\blocus=(\S+)|Symbols: ?([^\s,|]+)"
)
_GENE_IDS = re.compile(r"\b(?:gene|locus_tag|protein_id|parent|SGDID|transcript)[=:]([^\s\],;]+)|(GeneID[=:]\d+)")
_TAXON = re.compile(r"\b(?:OX|TaxID)=(\d+)|(?:\bOS=|\[(?:organism=)?)([A-Z][a-z]+ [a-z]+)")
_DESCRIPTION = re.compile(r"\[protein=([^\]]+)|description:([^\[]+)|^([A-Za-z(][^=:\[|]* [^=:\[|]*?|\w+)(?= OS=| \[|$)")
# An isoform or a version, as UniProt, TAIR, AUGUSTUS, MAKER, FlyBase and MaizeGDB write them.
_ISOFORM = re.compile(r"([A-Z]\d[A-Z\d]{3,7}\d)-\d+|(.+)(?:\.[tp]?\d+|-[RP][A-Z]|-mRNA-\d+|_[PT]\d{2,3})")


def read_sequences(given: Readable, executor: Executor | None = None) -> Records:
    """Proteins in FASTA format, each named by the first word of its header or by the UniProt accession in that word.

    Args:
        given: A path or a `Source`.
        executor: Threads and memory.

    Returns:
        `table`, with the columns `gene` (the name), `ids`, `symbol`, `description`, `taxon`, `sequence` and `length`.
    """
    source, lines, rows, size = as_source(given), [], [], 0
    above: list[int] = []
    for line, header, text in _entries(source, above):
        sequence = _residues(source, line, text)
        lines.append(line)
        rows.append((*_described(header), sequence, len(sequence)))
        size += len(sequence) + len(header)
        if len(rows) % 10_000 == 1:
            source.require_at_most(len(rows), MAX_PROTEINS, "sequences", "a FASTA file")
            source.require_memory(3 * size + 700 * len(rows), executor)
    table = pd.DataFrame(rows, lines, ["gene", "ids", "symbol", "description", "taxon", "sequence", "length"], object)
    table = table.astype({"taxon": np.int32, "length": np.int32})
    records = Records(source.name, "sequences", table, source.path, len(rows) + len(above), reports=source.reports)
    if above:
        records.dropped["a title, or other text above the data"] = np.array(above)
    records.drop(records.each("gene", "".__eq__, bool), "malformed: a header with no name")
    records.drop(records.each("sequence", lambda letters: not letters.strip("X"), bool), "no sequence")
    _refuse_nucleotides(source, records)
    _apply_species(source, records)
    longest_first = records.table.sort_values(["length", "sequence"], ascending=[False, True], kind="stable")
    records.drop(longest_first["gene"].duplicated().sort_index().to_numpy(), "a repeated name: the longest stays")
    # The order of a file's entries must leave no trace in a search.
    records.table = records.table.sort_values("gene")
    source.require_options_used("FASTA")
    return records


def bare_name(word: str) -> str:
    """A protein's name, from the first word of its header."""
    return match[1] if (match := _UNIPROT.fullmatch(word)) else word


def _entries(source: Source, above: list[int]) -> Iterator[tuple[int, str, str]]:
    """Each header's line number and text, and what follows it. `above` gets the lines before the first."""
    start, header, parts, size = 0, "", [], 0
    for line, chunk in source.chunks():
        continued, *rest = _HEADER.split(chunk)
        if not start:
            rows = enumerate(continued.split("\n"), line)
            above += [number for number, row in rows if row.strip(" \t,;") and not _COMMENT.match(row)]
            if len(above) > _TITLE_LINES or (above and not rest) or continued.startswith("@"):
                raise source.error("is not in FASTA format, in which a line that starts with > names each protein")
        parts.append(continued)
        if (size := size + len(continued)) > 100 * MAX_RESIDUES and start:
            _residues(source, start, "".join(parts))
        line += continued.count("\n")
        for next_header, text in zip(rest[::2], rest[1::2]):
            if start:
                yield start, header, "".join(parts)
            start, header, parts, size = line, next_header.strip(' \t",'), [text], len(text)
            line += text.count("\n")
    if not start:
        raise source.error("holds no sequences")
    yield start, header, "".join(parts)


def _residues(source: Source, line: int, text: str) -> str:
    letters = (_COMMENT.sub("", text) if ";" in text or "#" in text else text).translate(_NO_RESIDUES).upper()
    # Gene finders write a stop as * or as a dot.
    letters = letters.rstrip("*.").replace("*", "X").replace(".", "X")
    if letters and not (letters.isascii() and letters.isalpha()):
        strange = examples(map(repr, sorted(set(re.findall("[^A-Z]", letters)))))
        cause = "a header must start a new line" if ">" in letters else "only letters stand for amino acids"
        raise source.error(f"the sequence holds {strange}: {cause}", line)
    if len(letters) > MAX_RESIDUES:
        what = "it looks like DNA" if _is_nucleotide(letters) else f"the limit is {MAX_RESIDUES:,}"
        raise source.error(f"the sequence has {len(letters):,} letters or more, and {what}: give proteins", line)
    return letters


def _described(header: str) -> tuple[str, str, str, str, int]:
    word, rest = [*header.split(None, 1), "", ""][:2]
    name = bare_name(word)
    ids = [word, *word.split("|")] if "|" in word else []
    ids += ["".join(found).replace("=", ":") for found in _GENE_IDS.findall(rest)]
    ids += [match[match.lastindex or 0] for id in [name, *ids] if (match := _ISOFORM.fullmatch(id))]
    # Bare numbers and tags such as `sp` and `ref` name no gene.
    ids = [id for id in dict.fromkeys(ids) if id != name and len(id) > 3 and not id.isdecimal()]
    symbol, description, taxon = (
        match[match.lastindex or 0].strip() if (match := pattern.search(rest)) else ""
        for pattern in (_SYMBOL, _DESCRIPTION, _TAXON)
    )
    number = int(taxon[:9]) if taxon.isdecimal() else USUAL_TAXA.get(taxon.lower(), 0)
    if stated := re.search(r"\bOX=(\d{1,9})", rest):
        number = int(stated[1])
    return name, " ".join(ids), " ".join(symbol.split()), " ".join(description.split()), species_of(number)


def _is_nucleotide(letters: str) -> bool:
    return 20 * len(letters.translate(_NOT_BASES)) <= len(letters)


def _refuse_nucleotides(source: Source, records: Records) -> None:
    bases = records.each("sequence", _is_nucleotide, bool)
    if not len(bases):
        raise source.error("holds headers, but no sequences")
    if 2 * bases.sum() > len(bases):
        raise source.error(
            "holds nucleotides, not proteins: give the proteome, or translate the genes first (gffread -y, Prodigal)"
        )
    records.drop(bases & (records.table["length"].to_numpy() >= _LEAST_BASES), "malformed: nucleotides among proteins")


def _apply_species(source: Source, records: Records) -> None:
    """`taxon` chooses among the species that headers state, and is the species where they state none."""
    taxa, asked = records.table["taxon"].to_numpy(), [taxon_in(cell) for cell in listed(source, "taxon")]
    wanted = [species_of(int(taxon)) for taxon in asked if taxon.isdecimal()]
    if stated := stated_species(source) or (len(wanted) == 1 and not taxa.any() and wanted[0]):
        records.table = records.table.assign(taxon=np.int32(stated))
    elif wanted and taxa.any():
        if not np.isin(taxa, wanted).any():
            raise source.error(f"has no protein of taxon {examples(wanted)}; it has {examples(np.unique(taxa), 8)}")
        records.drop(~np.isin(taxa, [0, *wanted]), "another species")
