"""The labelbias stage: choose the terms, and gather what their priors need."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from gopredict.errors import UserError, examples
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, Sparse, compact, pattern, pick, positions, selection, without
from gopredict.model.bias import Bias
from gopredict.model.ontology import Ontology
from gopredict.settings import BiasSettings, TermChoice

log = logging.getLogger(__name__)
_TERMS_NAMED = 50
_UNKNOWN = "not in the ontology; give a term's id, or its whole name"


def listed_terms(ontology: Ontology, ids_or_names: Sequence[str], cause: str = _UNKNOWN) -> Array:
    found = ontology.find(ids_or_names)
    unknown = examples(pick(ids_or_names, np.flatnonzero(found < 0)), _TERMS_NAMED)
    if (found < 0).all():
        raise UserError(f"cannot give {unknown}: {cause}")
    if unknown:
        log.warning("left out %s: %s", unknown, cause)
    return np.unique(found[found >= 0])


def warn_of_terms(ontology: Ontology, asked: Array, usable: Array, cause: str) -> None:
    """Name the terms that were asked for and are not `usable`. If that is all of them, it is an error."""
    ids, names = (pick(texts, asked[~usable]) for texts in (ontology.ids, ontology.names))
    lost = examples((id if id == name else f"{id} ({name[:45]})" for id, name in zip(ids, names)), _TERMS_NAMED)
    if lost and not usable.any():
        raise UserError(f"cannot give {lost}: {cause}")
    if lost:
        log.warning("left out %s: %s", lost, cause)


def choose_terms(train: Annotations, choice: TermChoice) -> Array:
    """Terms are chosen by their training size, never by any truth."""
    ontology, sizes = train.ontology, train.term_sizes
    in_aspect = ontology.in_aspects(choice.aspects)
    if not choice.terms:
        terms = np.flatnonzero(in_aspect & (sizes >= max(1, choice.min_size)) & (sizes <= choice.max_size))
        if not len(terms):
            raise UserError(
                f"no term has {choice.min_size} to {choice.max_size} genes (the largest has "
                f"{sizes[in_aspect].max(initial=0)}): change --min-size, --max-size or --aspect"
            )
        return terms
    found = listed_terms(ontology, choice.terms)
    usable = in_aspect[found] & (sizes[found] > 0)
    warn_of_terms(ontology, found, usable, "a term needs a known gene, must not be a root, and must be in --aspect")
    return found[usable]


def log_size_limits(train: Annotations, choice: TermChoice) -> None:
    sizes = train.term_sizes[train.ontology.in_aspects(choice.aspects) & (train.term_sizes > 0)]
    small, large = (sizes < choice.min_size).sum(), (sizes > choice.max_size).sum()
    if not choice.terms and small + large:
        log.info(
            "  left out %s terms with fewer than %d genes (--min-size) and %s with more than %d (--max-size)",
            *(f"{small:,}", choice.min_size, f"{large:,}", choice.max_size),
        )


def label_bias(
    train: Annotations,
    choice: TermChoice | None = None,
    settings: BiasSettings | None = None,
    oracle: Annotations | None = None,
) -> Bias:
    """`oracle` is a later truth, which only the negatives of that name may see."""
    terms = choose_terms(train, choice := choice or TermChoice())
    log.info("%s terms to predict, from %s annotated genes", f"{len(terms):,}", f"{train.annotated.sum():,}")
    log_size_limits(train, choice)
    return bias_for_terms(train, terms, settings or BiasSettings(), oracle)


def bias_for_terms(train: Annotations, terms: Array, settings: BiasSettings, oracle: Annotations | None = None) -> Bias:
    if (settings.negatives == "oracle") != (oracle is not None):
        raise UserError("--negatives oracle and --oracle TRUTH go together")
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
    )
