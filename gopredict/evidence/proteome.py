"""From a proteome's hits and embeddings to evidence about its genes."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gopredict.compute.executor import Executor
from gopredict.compute.job import Job
from gopredict.errors import UserError, examples
from gopredict.evidence.others import other_species
from gopredict.evidence.search.search import search_job
from gopredict.evidence.search.tables import hits_of_tables
from gopredict.genes.proteins import UNKNOWN, Owners, own_proteins, owners_of
from gopredict.model.aliases import Aliases, Tier, require_shared_names
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, mask_of, pick, positions
from gopredict.model.networks import EMBEDDINGS, PARALOGUES
from gopredict.model.proteins import Embeddings, GeneVectors, Hits, Homology, Proteins
from gopredict.model.records import Records, SourceReport
from gopredict.model.reference import Reference
from gopredict.settings import MOST_HITS, SearchSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Proteome:
    """What is known of an organism's proteins, for `build_networks` and `run`. Any part may be missing.

    Args:
        sequences: From `read_sequences`. They are searched, unless there are `hits`.
        reference: Other species, from `build_reference` or `load`.
        hits: From `search` or `load`, or tables from `read_hits`.
        embeddings: From `embed` or `read_embeddings`, all of one model.
        settings: The search engine.
    """

    sequences: Records | None = None
    reference: Reference | None = None
    hits: Hits | Sequence[Records] = ()
    embeddings: Embeddings | Sequence[Embeddings] = ()
    settings: SearchSettings = field(default_factory=SearchSettings)

    def __post_init__(self) -> None:
        if self.reference and not (self.sequences or self.hits):
            raise UserError("`reference=` needs the organism's proteins: give `sequences=` or `hits=`")

    def search_job(self, train: Annotations | None, executor: Executor) -> Job | None:
        """The search that is still to do, if any."""
        if self.hits or not self.sequences:
            return None
        return search_job(self.sequences, self.reference, train, self.settings, executor)

    def found_hits(self, train: Annotations | None, executor: Executor) -> Hits | None:
        if job := self.search_job(train, executor):
            return job.run(executor)
        if isinstance(self.hits, Hits):
            if self.sequences and not set(self.hits.proteins.names) <= set(self.sequences.distinct("gene")):
                raise UserError(f"the hits are of other proteins than those of {self.sequences.origin}: search again")
            return self.hits
        return hits_of_tables(self.hits, self.sequences, self.reference) if self.hits else None


@dataclass(frozen=True)
class ProteinEvidence:
    """`sources` become networks, and `aliases` have gained the proteins' names and descriptions."""

    sources: list[Records]
    homology: Homology | None
    vectors: GeneVectors | None
    reports: list[SourceReport]
    aliases: Aliases


def protein_evidence(
    proteome: Proteome, train: Annotations | None, aliases: Aliases, executor: Executor
) -> ProteinEvidence:
    found = ProteinEvidence([], None, None, [], aliases)
    embeddings = one_model(proteome.embeddings)
    if hits := proteome.found_hits(train, executor):
        name = hits.sources[0].name if hits.sources else "the proteome"
        owners = own_proteins(hits.proteins, train, aliases, name)
        homology = _by_gene(hits, owners, proteome.reference, train)
        if proteome.hits and not len(hits.paralogues.bits):
            log.warning(
                "the hits hold no paralogues. If the proteome was not searched against itself, leave out `hits=`"
            )
        pairs, genes = homology.paralogues, np.array(homology.genes, object)
        edges = pd.DataFrame({"a": genes[pairs.query], "b": genes[pairs.target], "weight": pairs.similarity})
        reports = [_with_match(hits.sources[0], owners, train), *hits.sources[1:]] if hits.sources else []
        sources = [Records(PARALOGUES, "edges", edges)] if len(edges) else []
        found = ProteinEvidence(sources, homology, None, reports, _with_proteins(aliases, hits.proteins, owners))
    if embeddings:
        owners = own_proteins(embeddings.proteins, train, found.aliases, "the embeddings")
        vectors = _vectors_by_gene(embeddings, owners)
        table = pd.DataFrame(vectors.vectors).rename(columns=str).assign(gene=vectors.genes)
        sources = [*found.sources, Records(EMBEDDINGS, "embeddings", table, rows=len(owners.genes))]
        aliases = _with_proteins(found.aliases, embeddings.proteins, owners)
        found = replace(found, sources=sources, vectors=vectors, aliases=aliases)
    return found


def one_model(given: Embeddings | Sequence[Embeddings]) -> Embeddings | None:
    """Several files' vectors as one, if they are known to be of one model."""
    parts = [given] if isinstance(given, Embeddings) else list(given)
    if len(parts) < 2:
        return next(iter(parts), None)
    models = {(part.weights or part.model, part.vectors.shape[1]) for part in parts}
    if len(models) > 1 or not (parts[0].weights or parts[0].model):
        names = examples(f"{part.model or 'an unnamed model'} ({part.vectors.shape[1]} numbers)" for part in parts)
        raise UserError(
            f"vectors of different models cannot mix, and these are of {names}. Give one file or, where files from "
            "elsewhere are of one model, name it for each with FILE:model=NAME"
        )
    proteins = Proteins.joined([part.proteins for part in parts])
    return replace(parts[0], proteins=proteins, vectors=np.concatenate([part.vectors for part in parts]))


def _by_gene(hits: Hits, owners: Owners, reference: Reference | None, train: Annotations | None) -> Homology:
    genes = sorted(set(owners.genes) - {""})
    own, targets = positions(owners.genes, genes), np.full(len(hits.targets), -1, np.int32)
    if reference:
        reference = _searched_part(hits, reference, train)
        targets = positions(hits.targets, reference.genes)
    elif hits.targets:
        log.warning("the hits' homologues play no part without `reference=`")
    paralogues, homologues = hits.paralogues.moved(own, own), hits.homologues.moved(own, targets).best(MOST_HITS)
    paralogues = paralogues.take(paralogues.query != paralogues.target).best(MOST_HITS)
    with_hits = (f"{len(np.unique(pairs.query)):,}" for pairs in (paralogues, homologues))
    log.info("of %s genes with a protein, %s have a paralogue and %s a homologue", f"{len(genes):,}", *with_hits)
    return Homology(genes, paralogues, homologues, hits.engine, reference and reference.without_sequences())


def _searched_part(hits: Hits, reference: Reference, train: Annotations | None) -> Reference:
    if train:
        whole = hits.homologues.target[hits.homologues.similarity == 1]
        places = positions(pick(hits.targets, whole), reference.genes)
        given, own = reference.species.values(), mask_of(places[places >= 0], len(reference.genes))
        # A search leaves out the species that it finds to be the organism's.
        searched = reference.taxa[positions(reference.genes, hits.targets) >= 0]
        own |= ~np.isin(reference.taxa, searched) & bool(len(searched))
        reference = other_species(reference, train, hits.proteins, own)
        if gone := [name for name in given if name not in reference.species.values()]:
            log.info("left out the reference's rows of %s, as the organism's own or not searched", examples(gone))
    require_searched(hits, reference)
    return reference


def require_searched(hits: Hits, reference: Reference) -> None:
    searched = positions(pick(reference.genes, np.flatnonzero(reference.has_sequence)), hits.targets) >= 0
    if searched.mean() < 0.5 if len(searched) else True:
        raise UserError("the hits are not of a search in this reference: search again, with `reference=`")
    if not searched.all():
        log.warning("%s of the reference's proteins were not searched: search again", f"{(~searched).sum():,}")


def _with_match(report: SourceReport, owners: Owners, train: Annotations | None) -> SourceReport:
    if train is None or report.kind != "sequences":
        return report
    covered = len(set(owners.genes).intersection(train.genes))
    by = np.bincount(owners.how, minlength=UNKNOWN + 1)
    log.info(
        "%s: %s proteins found their gene by name, %s by another id, %s by symbol and %s by a synonym, and %s none. "
        "%s of the %s annotated genes have one (%s)",
        report.name,
        *(f"{count:,}" for count in (*by, covered, len(train.genes))),
        f"{covered / len(train.genes):.0%}",
    )
    return replace(report, names=len(owners.genes), matched=int(by[:UNKNOWN].sum()))


def _with_proteins(aliases: Aliases, proteins: Proteins, owners: Owners) -> Aliases:
    """Proteins lend their genes their names and descriptions."""
    new = [(name, gene, Tier.TABLE_ID) for name, gene in zip(proteins.names, owners.genes) if gene and name != gene]
    aliases = aliases.extended_by_names(sorted(set(owners.genes) - {""}))
    aliases = aliases.extended(entry for entry in new if entry[0] not in aliases.exact)
    return aliases.with_notes(
        (gene, "protein", text) for gene, text in zip(owners.genes, proteins.descriptions) if gene
    )


def vectors_of(embeddings: Embeddings, aliases: Aliases, genes: list[str]) -> Array:
    """A row for each gene, of zeros where it has none."""
    owners = owners_of(embeddings.proteins, aliases)
    chosen = owners.representatives(embeddings.proteins.lengths)
    places = positions(genes, pick(owners.genes, chosen))
    found = int((places >= 0).sum())
    require_shared_names("the embeddings", embeddings.proteins.names, "the proteins", genes, found)
    log.info("%s of the %s proteins have an embedding", f"{found:,}", f"{len(genes):,}")
    return embeddings.vectors[chosen[places]].astype(np.float32) * (places >= 0)[:, None]


def _vectors_by_gene(embeddings: Embeddings, owners: Owners) -> GeneVectors:
    chosen = sorted(owners.representatives(embeddings.proteins.lengths).tolist(), key=owners.genes.__getitem__)
    vectors = embeddings.vectors[chosen].astype(np.float32)
    # A language model's vectors all point much the same way, and a few of their dimensions vary far more than the rest.
    vectors = (vectors - vectors.mean(axis=0)) / np.maximum(vectors.std(axis=0), 1e-20)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-20)
    return GeneVectors(pick(owners.genes, chosen), vectors, embeddings.model)
