"""Lists of genes as terms, so that the stages can serve them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches

import numpy as np

from gopredict.errors import UserError, examples
from gopredict.genes.matching import match, stated_namespace, themselves
from gopredict.model.aliases import AMBIGUOUS, Aliases, looks_like_date
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, positions, row_sizes
from gopredict.model.bias import Bias
from gopredict.model.networks import Networks
from gopredict.model.ontology import Ontology
from gopredict.propagation.label_bias import bias_for_terms
from gopredict.settings import METHODS

log = logging.getLogger(__name__)
_NAMES_EXPLAINED = 10


class GeneLists(Bias):
    """A bias whose terms are users' lists."""


def find_genes(names: Sequence[str], genes: list[str], aliases: Aliases) -> Array:
    """Each name's place among the genes, or -1. Names that find none are reported, with near matches."""
    places = positions(names, genes)
    if (places >= 0).all():
        return places
    aliases = aliases.extended_by_names(genes)
    found = match(aliases, themselves(names), namespace=stated_namespace("the query", names, aliases))
    resolved = [name if place >= 0 else found.get(name) for name, place in zip(names, places)]
    places = positions(resolved, genes)
    lost = np.flatnonzero(places < 0)
    reasons = [_why_unknown(names[at], resolved[at], genes, aliases) for at in lost[:_NAMES_EXPLAINED]]
    more = f"; and {len(lost) - len(reasons):,} more" if len(lost) > len(reasons) else ""
    if len(lost) == len(names):
        raise UserError(
            f"no gene was recognised: {'; '.join(reasons)}{more}. "
            f"Genes here have names like {examples(genes[len(genes) // 2 :])}"
        )
    if len(lost):
        log.warning("%d of %d names were not recognised: %s%s", len(lost), len(names), "; ".join(reasons), more)
    return places


def _why_unknown(name: str, resolved: str | None, genes: list[str], aliases: Aliases) -> str:
    if resolved is not None:
        return f"{name} ({'several genes share this name' if resolved == AMBIGUOUS else 'in none of the networks'})"
    if looks_like_date(name):
        return f"{name} (a spreadsheet has turned a symbol into a date)"
    start = name[:1].upper()
    spellings = {gene.upper(): gene for gene in genes if start in gene[:2].upper()}
    near = [spellings[match] for match in get_close_matches(name.upper()[:50], spellings, cutoff=0.7)]
    if not near:
        others = {
            own.upper(): gene for own, gene, _ in aliases.entries() if gene and own[:2].upper() == name[:2].upper()
        }
        near = [f"{own} ({others[own]})" for own in get_close_matches(name.upper()[:50], others, cutoff=0.8)]
    return f"{name} (did you mean {', '.join(near)}?)" if near else name


def bias_of_lists(lists: Mapping[str, Sequence[str]], networks: Networks) -> Bias:
    """GeneMANIA's labels: a list's genes are positive, and all others negative.

    Args:
        lists: Genes, by any of their names, for each named list.
        networks: The networks to be searched.
    """
    names = sorted({name for members in lists.values() for name in members})
    place = dict(zip(names, find_genes(names, networks.genes, networks.aliases).tolist()))
    ontology = Ontology.build({name: (name, "sets") for name in lists})
    pairs = [(place[name], term) for term, id in enumerate(ontology.ids) for name in lists[id] if place[name] >= 0]
    genes, terms = np.array(pairs, np.int32).T
    labels = Annotations.of_pairs(ontology, networks.genes, networks.aliases, genes, terms)
    if empty := [id for id, size in zip(ontology.ids, labels.term_sizes) if not size]:
        log.warning("%d sets have no recognised gene: %s", len(empty), examples(empty))
    bias = bias_for_terms(labels, np.flatnonzero(labels.term_sizes), METHODS["genemania"].bias)
    linked = bias.positives @ networks.neighbour_counts.sum(axis=0) > 0
    if not linked.any():
        raise UserError("none of the genes has an edge in any network, so there is nothing to go on")
    if len(lists) == 1:
        log.info("%d query genes", row_sizes(bias.positives)[0])
    bias = replace(bias, cited="")
    return GeneLists(**{spec.name: getattr(bias, spec.name) for spec in fields(bias)})
