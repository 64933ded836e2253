"""Annotations as the next tool wants them: a GAF, topGO's mapping, clusterProfiler's TERM2GENE, or a GMT."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

import gopredict
from gopredict.errors import UserError
from gopredict.io.tsv import as_text, tsv_text
from gopredict.model.arrays import Array, Sparse, compact, entry_rows, from_pairs, pick, row_of, row_sizes
from gopredict.model.bias import Labels
from gopredict.model.namespaces import UNIPROT_ACCESSION

_RELATIONS = {"BP": ("involved_in", "P"), "MF": ("enables", "F"), "CC": ("located_in", "C")}
_COMPLEX, _DATABASE = "GO:0032991", "gopredict"
# GO's rules forbid an electronic annotation to protein binding, or to binding, since it says nothing.
_TOO_VAGUE = ("GO:0005515", "GO:0005488")
_REFERENCE = f"{_DATABASE}:{gopredict.__version__}"


@dataclass(frozen=True)
class Called:
    """Parallel arrays, by gene and term. `terms` index the ontology. A homologue is an accession, or empty.
    `symbols` has one for each of the labels' genes, or nothing."""

    labels: Labels
    genes: Array
    terms: Array
    homologues: list[str]
    symbols: list[str]

    @property
    def matrix(self) -> Sparse:
        return from_pairs(self.genes, self.terms, (len(self.labels.genes), len(self.labels.ontology)))


def gaf(called: Called, taxa: Array) -> Iterator[str]:
    """GAF 2.2. `taxa` has each gene's."""
    labels, ontology, today = called.labels, called.labels.ontology, datetime.now(UTC)
    if not set(ontology.aspect_names) <= _RELATIONS.keys():
        raise UserError("a GAF is for the Gene Ontology only: choose `format=gmt` or `format=term2gene`")
    if not taxa[called.genes].all():
        raise UserError("a GAF names each gene's species: give its NCBI taxon with `taxon=`")
    yield f"!gaf-version: 2.2\n!generated-by: {_DATABASE}\n!date-generated: {today:%Y-%m-%d}\n"
    yield f"!go-version: {_cell(ontology.release)}\n" * bool(ontology.release)
    place = ontology.locate([_COMPLEX])[0]
    complexes = ontology.lineage @ (np.arange(len(ontology)) == place) > 0
    genes = [
        (
            "UniProtKB" if UNIPROT_ACCESSION.fullmatch(name) else _DATABASE,
            _cell(name),
            _cell(symbol or name),
            _cell(text),
            "protein" if kind == "protein" else "gene",
        )
        for name, symbol, kind, text in zip(labels.genes, called.symbols, *labels.gene_notes)
    ]
    for gene, term, homologue in zip(called.genes.tolist(), called.terms.tolist(), called.homologues):
        if ontology.ids[term] not in _TOO_VAGUE:
            *names, text, kind = genes[gene]
            relation, aspect = _RELATIONS[ontology.aspect_of([term])[0]]
            relation = "part_of" if complexes[term] else relation
            cited = (
                homologue
                and f"{'UniProtKB' if UNIPROT_ACCESSION.fullmatch(homologue) else _DATABASE}:{_cell(homologue)}"
            )
            cells = *names, relation, ontology.ids[term], _REFERENCE, "IEA", cited, aspect, text, "", kind
            yield "\t".join([*cells, f"taxon:{taxa[gene]}", f"{today:%Y%m%d}", _DATABASE, "", ""]) + "\n"


def topgo(called: Called) -> Iterator[str]:
    """For `readMappings`, which adds the ancestors itself."""
    matrix, ids = called.matrix, called.labels.ontology.ids
    for gene in np.unique(called.genes).tolist():
        yield f"{as_text(called.labels.genes[gene])}\t{', '.join(pick(ids, row_of(matrix, gene)))}\n"


def term2gene(called: Called) -> Iterator[str]:
    """With the ancestors, which `enricher` does not add. It reads the first two columns; the third is TERM2NAME's."""
    ontology = called.labels.ontology
    members = compact(ontology.propagate(called.matrix).T)
    terms = entry_rows(members).tolist()
    genes = pick(called.labels.genes, members.indices.tolist())
    return tsv_text([{"term": pick(ontology.ids, terms), "gene": genes, "name": pick(ontology.names, terms)}])


def gmt(called: Called) -> Iterator[str]:
    ontology, genes = called.labels.ontology, list(map(as_text, called.labels.genes))
    members = compact(ontology.propagate(called.matrix).T)
    for term in np.flatnonzero(row_sizes(members)).tolist():
        about = as_text(ontology.ids[term]), as_text(ontology.names[term])
        yield "\t".join([*about, *pick(genes, row_of(members, term).tolist())]) + "\n"


def _cell(text: str) -> str:
    """In a GAF, a bar divides the items of a list."""
    return as_text(text.replace("|", "_"))
