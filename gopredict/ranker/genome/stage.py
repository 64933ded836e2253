"""A new genome's scores, from its proteins, a reference and whatever else there is."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from gopredict.compute.executor import Executor
from gopredict.errors import UserError, examples
from gopredict.evaluation.entries import PredictionTable
from gopredict.evidence.networks import build_networks, distinct_names
from gopredict.evidence.proteome import Proteome, one_model, require_searched, vectors_of
from gopredict.genes.alias_tables import with_alias_tables
from gopredict.genes.proteins import aliases_of
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, entry_rows, mask_of, pick, positions, positions_of
from gopredict.model.bias import Labels
from gopredict.model.genome import GenomeScores, Grounds, SparseRows
from gopredict.model.ontology import Ontology
from gopredict.model.proteins import Embeddings, Hits, Proteins
from gopredict.model.records import Records
from gopredict.model.reference import Reference
from gopredict.ranker.genome.descriptors import composition
from gopredict.ranker.genome.donors import Donors
from gopredict.ranker.genome.features import Queries
from gopredict.ranker.genome.nearest import Nearest
from gopredict.ranker.genome.own_evidence import OwnEvidence, with_own_evidence
from gopredict.ranker.genome.training import fit_genome_ranker
from gopredict.ranker.genome.transfer import Transferred, transferred
from gopredict.settings import METHODS, MOST_HITS, NetworkSettings, SearchSettings

log = logging.getLogger(__name__)
GENOME_METHODS = ("learned", "homology", "naive")


class NewGenome:
    """Reads and checks everything but the hits, so that a fault shows before the search."""

    def __init__(
        self,
        proteome: Proteome,
        sources: Iterable[Records],
        predictions: Sequence[Records],
        ids: Sequence[Records],
        ontology: Ontology | None,
        settings: NetworkSettings | None,
        executor: Executor,
    ) -> None:
        if not (proteome.sequences and proteome.reference):
            raise UserError("give annotations (`gaf=`) or, for a new genome, `sequences=` and `reference=`")
        self.reference, self.executor = proteome.reference, executor
        self.proteins, self.letters = Proteins.of(proteome.sequences), proteome.sequences.table["sequence"].tolist()
        self.ontology, names = ontology or self.reference.annotations.ontology, self.proteins.names
        self.aliases = with_alias_tables(aliases_of(self.proteins), ids)
        self.vectors, embeddings, sources = None, one_model(proteome.embeddings), list(sources)
        if embeddings and (theirs := self.reference.vectors):
            one_model([embeddings, Embeddings(Proteins.named([]), theirs.vectors[:0], theirs.model, theirs.weights)])
            self.vectors = vectors_of(embeddings, self.aliases, names)
        elif embeddings:
            log.info("the reference has no embeddings, so these serve only as a network")
        as_network = Proteome(embeddings=embeddings if embeddings and self.vectors is None else ())
        networks, empty = None, np.zeros(0, np.int32)
        if sources or as_network.embeddings:
            blank = Annotations.of_pairs(self.ontology, names, self.aliases, empty, empty)
            networks = build_networks(sources, blank, (), names, settings, executor, as_network)
        self.own = OwnEvidence(
            networks, dict(zip(distinct_names([one.name for one in predictions]), map(self._predicted, predictions)))
        )

    def _predicted(self, records: Records) -> Sparse:
        """A term has the best score of those below it."""
        table = PredictionTable.of(records, self.ontology, self.aliases, self.proteins.names, False)
        genes, shape = positions(table.genes, self.proteins.names)[table.gene], (len(self.letters), len(self.ontology))
        kept = (genes >= 0) & (table.score > 0)
        above, scores = self.ontology.ancestors[table.term[kept]], table.score[kept] / max(1, table.score.max())
        rows = entry_rows(above)
        best = Transferred.of(genes[kept][rows], above.indices, scores[rows])
        return Transferred.joined([best.take(np.argsort(-best.scores, kind="stable"))]).matrix(shape)

    def scores(
        self, hits: Hits, method: str, aspects: Sequence[str], settings: SearchSettings, seed: int
    ) -> GenomeScores:
        reference, executor, count = self.reference, self.executor, len(self.letters)
        require_searched(hits, reference)
        if missing := sorted(set(self.proteins.names).difference(hits.proteins.names)):
            raise UserError(
                f"{len(missing):,} proteins were not searched ({examples(missing)}): search again, without `train=`"
            )
        if method == "learned" and not reference.ranker:
            log.info("the reference has no ranker; `reference` fits one once and for all")
            reference = fit_genome_ranker(reference, settings, seed, executor)
        ends = positions(hits.proteins.names, self.proteins.names), positions(hits.targets, reference.genes)
        homologues = hits.homologues.moved(*ends).best(MOST_HITS)
        found_one = len(np.unique(homologues.query))
        log.info("%s of the %s proteins have a homologue in the reference", f"{found_one:,}", f"{count:,}")
        queries = Queries(self.proteins.lengths, composition(self.letters), homologues)
        if self.vectors is not None and reference.vectors:
            everyone = np.ones(len(reference.genes), bool)
            near = Nearest(reference.vectors.vectors).of(self.vectors, everyone, np.full(count, -1), executor)
            queries = replace(queries, vectors=self.vectors, near=near)
        donors, wanted = Donors(reference, self.ontology), self.ontology.in_aspects(aspects)
        donors.aspects = [one for one in donors.aspects if wanted[one.held.indices].any()]
        if not donors.aspects:
            raise UserError("the reference has no annotated protein in the aspects that are to be predicted")
        found = transferred(donors, queries, self.proteins.taxa, method, executor)
        if self.own.networks or self.own.predictions:
            found = with_own_evidence(found, count, self.ontology, self.own, seed, executor)
        return self._stored(found, reference, method)

    def _stored(self, found: Transferred, reference: Reference, method: str) -> GenomeScores:
        names, ontology, fitted = self.proteins.names, self.ontology, reference.ranker if method == "learned" else None
        terms = np.flatnonzero(mask_of(found.terms, len(ontology))).astype(np.int32)
        grounds = self._grounds(found, reference)
        matrix = replace(found, terms=positions_of(terms, len(ontology))[found.terms])

        def nothing(*shape: int) -> Sparse:
            return compact(csr_array(shape))

        sizes, unlabelled = (len(ontology), len(names)), nothing(len(terms), len(names))
        labels = Labels(
            names, self.aliases, np.ones(len(names), bool), ontology, nothing(*sizes), nothing(*sizes[::-1]), terms,
            unlabelled, unlabelled, 0, "",
        )  # fmt: skip
        note = f"the probability that the term is found {fitted.ranker.event}" if fitted else METHODS[method].help
        log.info("a score is %s", note)
        return GenomeScores(
            SparseRows(matrix.matrix((len(names), len(terms)))),
            grounds,
            self.proteins.taxa,
            self.proteins.symbols,
            [one for one in fitted.cutoffs if one.aspect in ontology.aspect_of(terms)] if fitted else [],
            genes=names,
            terms=labels.term_ids,
            labels=labels,
            scorer=method,
            note=note,
        )

    def _grounds(self, found: Transferred, reference: Reference) -> Grounds:
        size = len(reference.genes)
        identity = np.round(100 * found.identity).astype(np.uint8)
        others, witness = _renumbered(np.where(found.witness >= 0, size + found.witness, found.nearest))
        donors, homologue = _renumbered(found.homologue)
        return Grounds(
            homologue,
            identity,
            witness,
            pick(reference.proteins, donors),
            [reference.genes[donor].partition(":")[2] for donor in donors],
            [reference.species[str(taxon)] for taxon in reference.taxa[donors]],
            [
                self.own.witness(number - size)
                if number >= size
                else f"a language model puts it near {reference.label(number)}, which has this term"
                for number in others.tolist()
            ],
        )


def _renumbered(numbers: Array) -> tuple[Array, Array]:
    """Those in use, and each one's place among them. -1 stays."""
    used = np.flatnonzero(mask_of(numbers, numbers.max(initial=0) + 2)[:-1])
    return used, np.append(positions_of(used, numbers.max(initial=0) + 1), -1).astype(np.int32)[numbers]
