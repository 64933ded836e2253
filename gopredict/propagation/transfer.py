"""The field's two baselines: the vote of a gene's homologues, and the terms' frequencies."""

from functools import partial

import numpy as np

from gopredict.compute.job import Job
from gopredict.compute.lanes import WIDTH
from gopredict.compute.panels import as_panel, times_panel
from gopredict.errors import UserError
from gopredict.evidence.joining import joined
from gopredict.evidence.others import cut_like, reference_date
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, ratio
from gopredict.model.bias import Bias
from gopredict.model.networks import Networks
from gopredict.model.scores import Effort
from gopredict.propagation.scoring import ScoreAssembler
from gopredict.propagation.term_panel import TermPanel
from gopredict.settings import METHODS


def homology_job(train: Annotations, networks: Networks, bias: Bias) -> Job:
    """Of the bit scores of a gene's homologues with some term of the aspect, the share of those with the term."""
    networks, bias = joined(networks, bias)
    if not (networks.homology and networks.homology.reference):
        raise UserError("the method homology needs other species: give `sequences=` and `reference=`")
    reference, ontology = cut_like(networks.homology.reference, train), train.ontology
    labels, hits = reference.labels(ontology), networks.homology.over(bias.genes)[1]
    bits, terms = hits.matrix(hits.bits, (len(bias.genes), len(reference.genes))), ontology.locate(bias.term_ids)
    totals = np.column_stack([bits @ speaks for speaks in ontology.annotated(labels)])
    vote = partial(_vote, bits, compact(labels.T.tocsr()[terms]), totals, ontology.aspects[terms], bias)
    assembler = ScoreAssembler(
        bias, "homology", METHODS["homology"].help, reference_date=reference_date(reference, train)
    )
    return assembler.job(vote)


def _vote(
    bits: Sparse, members: Sparse, totals: Array, aspects: Array, bias: Bias, block: slice
) -> tuple[Array, Effort]:
    votes = times_panel(bits, TermPanel(bias, block).spread(members[block]))
    return as_panel(ratio(votes[:, : block.stop - block.start], totals[:, aspects[block]])), Effort()


def naive_job(networks: Networks, bias: Bias) -> Job:
    """Each term's share of the genes that have some term of its aspect."""
    bias = joined(networks, bias)[1]
    aspects = bias.ontology.aspects
    annotated = np.array([np.count_nonzero(bias.leaves @ (aspects == code)) for code in range(aspects.max() + 1)])
    shares = ratio(bias.sizes[bias.terms], annotated[aspects[bias.terms]])
    return ScoreAssembler(bias, "naive", METHODS["naive"].help).job(partial(_shares, shares, len(bias.genes)))


def _shares(shares: Array, genes: int, block: slice) -> tuple[Array, Effort]:
    return as_panel(np.broadcast_to(shares[block], (genes, min(WIDTH, block.stop - block.start)))), Effort()
