"""The terms that a gene list has more often than chance would give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control, hypergeom

from gopredict.genes.matching import match, themselves
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import compact, pick, positions, row_of, row_sizes

_LEAST_GENES = 2


def enriched_terms(train: Annotations, genes: Sequence[str]) -> dict[str, Any]:
    """Test every term for being over-represented in a gene list, by the hypergeometric distribution.

    The background is the genes with some label in the term's aspect. Benjamini and Hochberg's correction is over all
    terms of two genes or more.

    Args:
        train: The annotations.
        genes: By any of their names.

    Returns:
        Columns by name, with a row for each term that two of the genes have, by rising p-value.
    """
    ontology, sizes = train.ontology, train.term_sizes
    places = match(train.aliases.extended_by_names(train.genes), themselves(genes)).values()
    rows = np.setdiff1d(positions(places, train.genes), -1)
    annotated = ontology.annotated(train.labels)
    tested, members = np.flatnonzero(sizes >= _LEAST_GENES), compact(train.labels[rows].T)
    background, drawn = (own.sum(axis=1)[ontology.aspects[tested]] for own in (annotated, annotated[:, rows]))
    found, p = row_sizes(members)[tested], np.ones(len(tested))
    some = found > 0
    p[some] = hypergeom.sf(found[some] - 1, background[some], sizes[tested][some], drawn[some])
    q = false_discovery_control(p) if len(p) else p
    # Of terms with the same p-value, the deepest says the most.
    order = np.lexsort((-row_sizes(ontology.lineage)[tested], p))
    order = order[found[order] >= _LEAST_GENES]
    terms = tested[order]
    return {
        "term": pick(ontology.ids, terms),
        "term_name": pick(ontology.names, terms),
        "aspect": ontology.aspect_of(terms),
        "in_list": found[order],
        "of_list": drawn[order],
        "in_genome": sizes[terms],
        "of_genome": background[order],
        "p_value": p[order],
        "fdr": q[order],
        "genes": [", ".join(pick(train.genes, rows[row_of(members, term)])) for term in terms],
    }
