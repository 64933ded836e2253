"""The reference stage: other species' annotations, joined to their proteins."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gopredict.errors import UserError, examples
from gopredict.evidence.proteome import one_model, vectors_of
from gopredict.genes.annotate import annotate
from gopredict.genes.proteins import BY_ID, BY_NAME, UNKNOWN, Owners, own_species, owners_of
from gopredict.model.aliases import Aliases, Tier
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, pick, positions
from gopredict.model.evidence import REFERENCE_EVIDENCE, Evidence
from gopredict.model.ontology import Ontology
from gopredict.model.proteins import Embeddings, Proteins
from gopredict.model.records import Records
from gopredict.model.reference import DonorVectors, Reference
from gopredict.model.species import species_name, species_of

log = logging.getLogger(__name__)
_COLUMNS = ("gene", "term", "evidence", "date")


@dataclass(frozen=True)
class _Part:
    """One annotation file. `genes` has the columns name, taxon, id and protein; `isoforms` pairs proteins and names."""

    rows: pd.DataFrame
    genes: pd.DataFrame
    isoforms: list[tuple[str, str]]


def build_reference(
    labels: Iterable[Records],
    sequences: Sequence[Records],
    ontology: Ontology,
    ids: Sequence[Records] = (),
    evidence: Evidence | None = None,
    date: int = 0,
    embeddings: Embeddings | Sequence[Embeddings] = (),
) -> Reference:
    """Gather any species' annotations and proteins, to transfer functions from.

    Args:
        labels: Tables from `read_labels`. Read one of several species with the source option `taxon=all`.
        sequences: Tables from `read_sequences`.
        ontology: From `read_ontology`. The reference also serves other releases.
        ids: Tables from `read_aliases`, which link the annotations' names to the proteins'.
        evidence: The codes to keep; by default the experimental ones, TAS and IC.
        date: The last day to keep, as YYYYMMDD.
        embeddings: The proteins' vectors, all of one model. A new genome's embeddings are compared with them.

    Returns:
        `genes`, named TAXON:SYMBOL, with their `annotations`, `taxa`, `proteins` and `sequences`.
    """
    evidence, table = evidence or REFERENCE_EVIDENCE, pd.concat([one.table.astype(object) for one in sequences])
    proteins, letters = Proteins.of(Records("", "sequences", table)), table["sequence"].tolist()
    files = np.repeat(np.arange(len(sequences)), [len(one.table) for one in sequences])
    parts, species, reports = [], {}, [one.report() for one in sequences]
    for number, records in enumerate(labels):
        annotations, taxa = _annotated(records, ontology, ids, evidence)
        # A file that states no species goes with the FASTA file in the same place, or with the only one.
        paired = (files == number) | (len(sequences) == 1)
        parts.append(_joined(records, annotations, taxa, proteins, paired, -1 - number))
        species[-1 - number] = records.name
        reports += annotations.sources
    genes = pd.concat([part.genes for part in parts]).sort_values(["name", "protein"], ascending=[True, False])
    genes = genes.drop_duplicates("name")
    names, rows = genes["name"].tolist(), pd.concat([part.rows for part in parts])
    rows = rows.sort_values(list(_COLUMNS)).drop_duplicates(list(_COLUMNS[:3]))
    codes = sorted(set(rows["evidence"].tolist()))
    merged = Annotations(
        ontology,
        names,
        Aliases.of((protein, gene, Tier.OBJECT_ID) for part in parts for protein, gene in part.isoforms),
        codes,
        positions(rows["gene"].tolist(), names),
        rows["term"].to_numpy(np.int32),
        positions(rows["evidence"].tolist(), codes).astype(np.int16),
        rows["date"].to_numpy(np.int32),
        np.zeros(len(rows), bool),
        evidence,
        reports,
    )
    taxa, places = genes["taxon"].to_numpy(np.int32), genes["protein"].tolist()
    reference = Reference(
        merged,
        taxa,
        {str(taxon): species.get(taxon) or species_name(taxon) for taxon in np.unique(taxa).tolist()},
        genes["id"].tolist(),
        pick([*proteins.names, ""], places),
        pick([*letters, ""], places),
    ).until(date)
    if not len(reference.annotations.gene):
        raise UserError("no annotation is dated, and of that day or before: choose a later `date=`")
    reference = reference.of_annotated_genes()
    for line in reference.species_lines:
        log.info("%s", line)
    if given := one_model(embeddings):
        names = [protein for protein in reference.proteins if protein]
        vectors = vectors_of(given, Aliases.of_names(names), reference.proteins)
        reference = replace(reference, vectors=DonorVectors(vectors, given.model, given.weights))
    return reference


def _annotated(
    labels: Records, ontology: Ontology, ids: Sequence[Records], evidence: Evidence
) -> tuple[Annotations, Array]:
    """With each gene's species. In a file of several, every symbol gets its species as a prefix."""
    labels = labels.copy()
    labels.table = labels.table.drop(columns="with_from", errors="ignore")
    if "taxon" not in labels.table:
        annotations = annotate(labels, ontology, ids, evidence)
        return annotations, np.full(len(annotations.genes), annotations.taxon)
    table = labels.table
    prefixes = labels.each("taxon", lambda taxon: f"{species_of(int(taxon)) if taxon.isdecimal() else 0}/", object)
    if "object_id" not in table:
        table = table.assign(object_id=table["gene"])
    symbols = table.get("gene", table["object_id"]).to_numpy(object)
    symbols = np.where(symbols == "", table["object_id"].to_numpy(object), symbols)
    table = table.assign(gene=pd.Categorical(prefixes + symbols))
    if "synonyms" in table:
        pairs = zip(prefixes.tolist(), table["synonyms"].tolist())
        table = table.assign(synonyms=pd.Categorical([own + cell.replace("|", f"|{own}") for own, cell in pairs]))
    labels.table = table
    annotations = annotate(labels, ontology, ids, evidence)
    found = dict(zip(annotations.aliases.resolve(symbols := table["object_id"].tolist()), prefixes.tolist()))
    own = (gene.partition("/")[0] if "/" in gene else found.get(gene, "0/")[:-1] for gene in annotations.genes)
    return annotations, np.array([int(taxon) if taxon.isdecimal() else 0 for taxon in own])


def _joined(
    labels: Records, annotations: Annotations, taxa: Array, proteins: Proteins, paired: Array, unstated: int
) -> _Part:
    several = "taxon" in labels.table
    prefixes = [f"{taxon}/" for taxon in proteins.taxa.tolist()] if several else None
    stated = np.unique(taxa[taxa > 0])
    candidates = np.flatnonzero(np.isin(proteins.taxa, stated) | (paired & (proteins.taxa == 0)))
    if not several and not np.isin(proteins.taxa, stated).any():
        # No header has the file's taxon, so only accessions can show which proteins are of its species.
        anyone = owners_of(proteins, annotations.aliases)
        strain = own_species(proteins, anyone, annotations.taxon)
        fits = (proteins.taxa == strain) & bool(strain) | (paired & (proteins.taxa == 0))
        if not annotations.taxon:
            by_accession = np.isin(anyone.how, [BY_NAME, BY_ID])
            fits = fits | by_accession if by_accession.any() else paired & (len(set(proteins.taxa[paired])) == 1)
        candidates = np.flatnonzero(fits)
    own = proteins.take(candidates)
    owners = owners_of(own, annotations.aliases, prefixes and [prefixes[at] for at in candidates])
    owners = Owners([gene if how < UNKNOWN else "" for gene, how in zip(owners.genes, owners.how)], owners.how)
    best = owners.representatives(own.lengths)
    places = positions(annotations.genes, [owners.genes[at] for at in best])
    protein = np.append(candidates[best], -1)[places]
    kept = annotations.keeping(annotations.passes_filter & ~annotations.negated)
    if not (protein[kept.gene] >= 0).any():
        raise UserError(
            f"{labels.origin}: no annotated gene has a sequence. Its genes are like {examples(annotations.genes, 3)}, "
            f"of {examples(map(species_name, stated)) or 'no stated species'}; the proteins are like "
            f"{examples(proteins.names, 3)}, of {examples(map(species_name, np.unique(proteins.taxa)))}. Give its "
            "proteome, an alias table (`ids=`) or, for a strain, FILE:species=TAXON"
        )
    of_proteins = np.append(proteins.taxa, 0)[protein]
    usual = np.unique(of_proteins[protein >= 0])
    taxa = np.where(taxa > 0, taxa, np.where(of_proteins > 0, of_proteins, usual[0] if len(usual) == 1 else 0))
    taxa = np.where(taxa > 0, taxa, unstated)
    names = np.array([f"{t}:{gene.removeprefix(f'{t}/')}" for t, gene in zip(taxa.tolist(), annotations.genes)], object)
    codes = np.array(kept.evidence_codes, object)[kept.evidence]
    ids = {gene: name for name, gene, tier in annotations.aliases.entries() if tier == Tier.OBJECT_ID}
    renamed = dict(zip(annotations.genes, names.tolist()))
    return _Part(
        pd.DataFrame(dict(zip(_COLUMNS, (names[kept.gene], kept.term, codes, kept.date)))),
        pd.DataFrame({"name": names, "taxon": taxa, "id": [ids.get(gene, "") for gene in renamed], "protein": protein}),
        [(name, renamed[gene]) for name, gene in zip(own.names, owners.genes) if gene in renamed],
    )
