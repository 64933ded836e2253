"""The labelbias stage: choose the terms, and gather what their priors need."""

import logging
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from gopredict.errors import UserError
from gopredict.evidence.others import cut_like
from gopredict.genes.terms import listed_terms, warn_of_terms
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, column_sizes, compact, pattern, pick, positions, selection, without
from gopredict.model.bias import Bias
from gopredict.model.reference import Reference
from gopredict.model.truth import Truth
from gopredict.settings import BiasSettings, TermChoice

if TYPE_CHECKING:
    from gopredict.genes.annotate import Later

log = logging.getLogger(__name__)


def choose_terms(train: Annotations, choice: TermChoice, reference: Reference | None = None) -> Array:
    """Terms are chosen by their training size, never by any truth."""
    ontology, sizes = train.ontology, train.term_sizes
    in_aspect = ontology.in_aspects(choice.aspects)
    known = sizes > 0
    if reference and (choice.terms or not choice.min_size):
        known |= column_sizes(cut_like(reference, train).labels(ontology)) > 0
    elif not choice.min_size:
        log.info("with no reference, a term needs a known gene, whatever `min_size=` says")
    if not choice.terms:
        terms = np.flatnonzero(in_aspect & known & (sizes >= choice.min_size) & (sizes <= choice.largest))
        if not len(terms):
            raise UserError(
                f"no term has {choice.min_size} to {choice.largest} genes (the largest has "
                f"{sizes[in_aspect].max(initial=0)}): change `min_size=`, `max_size=` or `aspects=`"
            )
        return terms
    found = listed_terms(ontology, choice.terms)
    usable = in_aspect[found] & known[found]
    warn_of_terms(ontology, found, usable, "a term needs a known gene, must not be a root, and must be in `aspects=`")
    return found[usable]


def log_size_limits(train: Annotations, choice: TermChoice) -> None:
    sizes = train.term_sizes[train.ontology.in_aspects(choice.aspects) & (train.term_sizes > 0)]
    small, large = (sizes < choice.min_size).sum(), (sizes > choice.largest).sum()
    limits = [f"{small:,} terms with fewer than {choice.min_size} genes (`min_size=`)"] * bool(small)
    limits += [f"{large:,} terms with more than {choice.largest} genes (`max_size=`)"] * bool(large)
    if not choice.terms and limits:
        log.info("  left out %s", " and ".join(limits))


def label_bias(
    train: Annotations,
    choice: TermChoice | None = None,
    settings: BiasSettings | None = None,
    oracle: "Later | None" = None,  # noqa: UP037 (so that `inspect.signature` works)
    reference: Reference | None = None,
) -> Bias:
    """Choose the terms to predict, and the rules for their priors and negatives.

    Args:
        train: The annotations.
        choice: The terms; by default all of 3 to 300 genes.
        settings: The rules.
        oracle: Later annotations, which only the negatives of that name may see.
        reference: That of the networks, for terms that the organism lacks.
    """
    seen = None
    if oracle:
        from gopredict.genes.annotate import as_truth

        seen = (oracle if isinstance(oracle, Truth) else as_truth(oracle, train.ontology, train.aliases)).annotations
    terms = choose_terms(train, choice := choice or TermChoice(), reference)
    log.info("%s terms to predict, from %s annotated genes", f"{len(terms):,}", f"{train.annotated.sum():,}")
    log_size_limits(train, choice)
    return bias_for_terms(train, terms, settings or BiasSettings(), seen)


def bias_for_terms(train: Annotations, terms: Array, settings: BiasSettings, oracle: Annotations | None = None) -> Bias:
    if (settings.negatives == "oracle") != (oracle is not None):
        raise UserError("`negatives=oracle` and `oracle=` go together")
    ontology = train.ontology
    in_use = train.term_sizes > 0
    in_use[terms] = True
    used = np.unique(ontology.lineage[np.flatnonzero(in_use)].indices)

    def of_terms(genes_by_terms: Sparse) -> Sparse:
        return compact(genes_by_terms.T.tocsr()[terms])

    nothing = compact(csr_array((len(terms), len(train.genes))))
    spared = nothing
    if oracle is not None:
        later = selection(positions(train.genes, oracle.genes), len(oracle.genes)) @ oracle.labels
        spared = compact(selection(oracle.ontology.locate(pick(ontology.ids, terms)), len(oracle.ontology)) @ later.T)
    return Bias(
        genes=train.genes,
        aliases=train.aliases,
        listed=np.ones(len(train.genes), bool),
        ontology=ontology.subset(used),
        members=compact(train.labels.T.tocsr()[used]),
        leaves=compact(train.leaves[:, used]),
        terms=np.searchsorted(used, terms).astype(np.int32),
        denied=without(pattern(ontology.ancestors[terms] @ train.denied.T), spared)
        if settings.not_negatives
        else nothing,
        spared=spared,
        electronic=of_terms(train.electronic),
        settings=settings,
        latest_date=train.latest_date,
        cited=train.cited,
    )
