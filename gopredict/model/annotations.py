"""Genes, their direct annotations, and the label matrices that follow from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from xxhash import xxh3_64_hexdigest

from gopredict.model import dates
from gopredict.model.aliases import Aliases
from gopredict.model.arrays import Array, Sparse, column_sizes, from_pairs, positions, row_sizes
from gopredict.model.citations import Citations
from gopredict.model.evidence import ELECTRONIC, UNSTATED, Evidence
from gopredict.model.ontology import Ontology
from gopredict.model.records import SourceReport


@dataclass(frozen=True, eq=False)
class Annotations:
    """Direct annotations as parallel arrays. Rows that the evidence filter rejects stay, but are no labels.

    `taxon` is the species', or 0. `cut` is the date that a hold-out cut them at, which then cuts a reference too.
    """

    ontology: Ontology
    genes: list[str]
    aliases: Aliases
    evidence_codes: list[str]
    gene: Array
    term: Array
    evidence: Array
    date: Array
    negated: Array
    accepted: Evidence = field(default_factory=Evidence)
    sources: list[SourceReport] = field(default_factory=list)
    citations: Citations = field(default_factory=Citations)
    taxon: int = 0
    cut: int = 0

    @classmethod
    def of_pairs(
        cls, ontology: Ontology, genes: list[str], aliases: Aliases, gene: Array, term: Array, date: int = 0
    ) -> Annotations:
        """With no evidence codes, and one date for all."""
        zeros = np.zeros(len(gene), np.int32)
        return cls(ontology, genes, aliases, [UNSTATED], gene, term, zeros, zeros + date, zeros > 0)

    @cached_property
    def passes_filter(self) -> Array:
        """A mask of the rows that pass the evidence filter."""
        return np.array([self.accepted.accepts(code) for code in self.evidence_codes], bool)[self.evidence]

    @cached_property
    def direct(self) -> Sparse:
        """Genes x terms, before propagation."""
        return self.matrix(self.passes_filter & ~self.negated)

    @cached_property
    def labels(self) -> Sparse:
        """Genes x terms, propagated, without roots."""
        return self.ontology.propagate(self.direct)

    @cached_property
    def leaves(self) -> Sparse:
        return self.ontology.leaves(self.labels)

    @cached_property
    def electronic(self) -> Sparse:
        """Genes x terms, propagated, from IEA rows."""
        return self.ontology.propagate(self.matrix(self.with_evidence(ELECTRONIC) & ~self.negated))

    @cached_property
    def latest_date(self) -> int:
        """When the file was made, going by all its rows; 0 if they have no dates."""
        return dates.latest(self.date)

    @cached_property
    def latest_label_date(self) -> int:
        return dates.latest(self.date[self.passes_filter & (self.date <= self.latest_date)])

    @cached_property
    def has_history(self) -> bool:
        """Whether the labels' dates spread over years, as those of curation do."""
        return len(np.unique(np.minimum(self.date[self.passes_filter], self.latest_label_date) // 10000)) > 3

    @cached_property
    def cited(self) -> str:
        """A checksum of what the rows cite, by which networks that were built from that know their annotations."""
        rows = self.citations.row
        return xxh3_64_hexdigest(np.concatenate([self.gene[rows], self.citations.name]).astype(np.int32).tobytes())

    def with_evidence(self, *codes: str) -> Array:
        """A mask of the rows."""
        return np.array([code in codes for code in self.evidence_codes], bool)[self.evidence]

    @property
    def denied(self) -> Sparse:
        """Genes x terms, from NOT rows, before they pass down to descendants."""
        return self.matrix(self.passes_filter & self.negated & ~self.ontology.roots[self.term])

    @property
    def annotated(self) -> Array:
        return row_sizes(self.labels) > 0

    @cached_property
    def term_sizes(self) -> Array:
        return column_sizes(self.labels)

    def matrix(self, rows: Array) -> Sparse:
        return from_pairs(self.gene[rows], self.term[rows], (len(self.genes), len(self.ontology)))

    def over(self, genes: list[str], also: Array | None = None) -> Annotations:
        """The same rows over another list of genes, and only their terms, those in `also`, and the ancestors."""
        places = positions(self.genes, genes)[self.gene]
        kept = self.keeping(places >= 0)
        used = np.unique(
            self.ontology.lineage[np.unique(kept.term) if also is None else np.union1d(kept.term, also)].indices
        )
        term = np.searchsorted(used, kept.term).astype(np.int32)
        return replace(kept, ontology=self.ontology.subset(used), genes=genes, gene=places[places >= 0], term=term)

    def keeping(self, rows: Array) -> Annotations:
        """The same genes, with only the masked rows."""
        columns = ("gene", "term", "evidence", "date", "negated")
        kept = {column: getattr(self, column)[rows] for column in columns}
        return replace(self, citations=self.citations.of_rows(rows), **kept)
