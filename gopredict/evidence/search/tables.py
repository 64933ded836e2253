"""Users' own tables of hits, in place of a search."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.model.arrays import Array, positions
from gopredict.model.proteins import Alignments, Hits, Proteins
from gopredict.model.records import Records
from gopredict.model.reference import Reference
from gopredict.settings import MOST_EVALUE


def hits_of_tables(
    tables: Sequence[Records], sequences: Records | None = None, reference: Reference | None = None
) -> Hits:
    """Hits from BLAST, DIAMOND or MMseqs2. A target is one of the proteome's own proteins, or one of the reference's.

    Args:
        tables: From `read_hits`, with the organism's proteins as the queries.
        sequences: The proteome, from `read_sequences`. It gives the proteins' lengths and their other names.
        reference: From `build_reference` or `load`.
    """
    tables = [table.copy() for table in tables]
    queries = sorted({name for table in tables for name in table.distinct("query")})
    proteins = Proteins.of(sequences) if sequences else Proteins.named(queries)
    lengths, own = proteins.lengths.copy(), {name: at for at, name in enumerate(proteins.names)}
    theirs = np.fromiter(map(len, reference.sequences if reference else []), int)
    paralogues: list[Alignments] = []
    homologues: list[Alignments] = []
    for records in tables:
        records.drop(records.table["evalue"].to_numpy() > MOST_EVALUE, f"an e-value above {MOST_EVALUE}")
        query, inside = (records.each(end, lambda name: own.get(name, -1), np.int32) for end in ("query", "target"))
        outside = np.where(inside < 0, _in_reference(records, reference), -1)
        if len(query) and not ((query >= 0) & ((inside >= 0) | (outside >= 0))).any():
            raise UserError(
                f"{records.origin}: no hit is of one of the organism's proteins, to another or to one of "
                f"`reference=`. The queries are like {examples(records.distinct('query'), 3)}, the targets like "
                f"{examples(records.distinct('target'), 3)}, and the proteins like {examples(proteins.names, 3)}"
            )
        records.note(query < 0, "a query that is not in the proteome")
        records.note((query >= 0) & (inside < 0) & (outside < 0), "a target that is no annotated gene of the reference")
        bits, identity, start, end = (
            records.table[name].to_numpy(float) for name in ("bits", "identity", "start", "end")
        )
        # With no sequences, the last aligned residue stands in for a protein's length.
        np.maximum.at(lengths, query[query >= 0], np.maximum(start, end)[query >= 0].astype(np.int32) * (not sequences))
        for found, target in ((paralogues, np.where(inside == query, -1, inside)), (homologues, outside)):
            rows = np.column_stack([query, target, bits, identity, np.abs(end - start) + 1])
            found.append(Alignments.of(rows[(query >= 0) & (target >= 0)]))
    return Hits(
        replace(proteins, lengths=lengths),
        reference.genes if reference else [],
        _covered(Alignments.joined(paralogues), lengths, lengths),
        _covered(Alignments.joined(homologues), lengths, theirs),
        f"the tables {', '.join(table.name for table in tables)}",
        "",
        [records.report() for records in [*[sequences] * bool(sequences), *tables] if records],
    )


def _in_reference(records: Records, reference: Reference | None) -> Array:
    cells = records.table["target"].array
    if reference is None:
        return np.full(len(cells), -1)
    genes = reference.annotations.aliases.exact
    return positions((genes.get(name, ("",))[0] for name in cells.categories.tolist()), reference.genes)[cells.codes]


def _covered(hits: Alignments, queries: Array, targets: Array) -> Alignments:
    """From aligned residues to shares of the longer protein."""
    longer = np.maximum(np.maximum(queries[hits.query], targets[hits.target]), 1)
    hits = replace(hits, coverage=np.minimum(hits.coverage / longer, 1).astype(np.float32))
    return hits.moved(*(np.arange(len(ends), dtype=np.int32) for ends in (queries, targets)))
