"""Which genes are worth listing as candidates."""

import logging

import numpy as np

from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, mask_of, positions
from gopredict.model.bias import Labels
from gopredict.results.gene_lists import GeneLists, find_genes
from gopredict.settings import CandidateSettings

log = logging.getLogger(__name__)
# A dubious ORF mostly overlaps a real gene, so deleting it gives that gene's phenotype.
DOUBTFUL = ("dubious ORF", "pseudogene")


def uncharacterised(labels: Labels) -> Array:
    """Aspects x genes: whether the gene has no label there."""
    return ~labels.ontology.annotated(labels.leaves)


def eligible(labels: Labels, settings: CandidateSettings | None, train: Annotations | None = None) -> Array:
    """Aspects x genes. Gene lists have no aspect, so there it is the process that `train` must not know."""
    settings, genes = settings or CandidateSettings(), labels.genes
    allowed = np.ones((len(labels.ontology.aspect_names), len(genes)), bool)
    if settings.among:
        places = find_genes(settings.among, genes, labels.aliases)
        allowed &= mask_of(places[places >= 0], len(genes))
    if settings.uncharacterised and isinstance(labels, GeneLists):
        if train is None:
            raise UserError("the annotations say which genes are uncharacterised: give `train=`")
        ontology = train.ontology
        known = train.labels @ ontology.in_aspects(["BP"] if "BP" in ontology.aspect_names else []) > 0
        allowed &= ~np.append(known, False)[positions(genes, train.genes)]
    elif settings.uncharacterised:
        allowed &= uncharacterised(labels)
    doubtful = np.isin(labels.gene_notes[0], DOUBTFUL) & allowed.any(axis=0)
    if doubtful.any() and not settings.dubious:
        log.info("left out %s dubious ORFs and pseudogenes, which `dubious=` keeps", f"{doubtful.sum():,}")
        allowed &= ~doubtful
    if not allowed.any():
        raise UserError("no gene is left as a candidate")
    return allowed
