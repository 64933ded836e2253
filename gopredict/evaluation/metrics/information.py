"""How informative each term is. Both measures are smoothed, since any one organism lacks most terms."""

from dataclasses import dataclass

import numpy as np

from gopredict.model.annotations import Annotations
from gopredict.model.arrays import Array, in_columns, row_sizes


@dataclass(frozen=True)
class Information:
    """Information content and information accretion, in bits, for every term of an ontology."""

    ic: Array
    ia: Array

    @classmethod
    def of(cls, annotations: Annotations) -> Information:
        ontology, genes = annotations.ontology, annotations.annotated.sum()
        sizes = np.where(ontology.roots, genes, annotations.term_sizes)
        parents = in_columns(ontology.parents, ~ontology.roots)
        needed = row_sizes(parents)
        with_parents = np.where(needed == 1, parents @ sizes, genes).astype(float)
        several = np.flatnonzero(needed > 1)
        # In pieces, because genes x terms with a parent that they have can be large.
        for start in range(0, len(annotations.genes), 4096):
            held = annotations.labels[start : start + 4096] @ parents[several].T
            whole = np.bincount(held.indices[held.data == needed[several][held.indices]], minlength=len(several))
            with_parents[several] = whole + (with_parents[several] if start else 0)
        return cls(np.log2((genes + 1) / (sizes + 1)), np.log2((with_parents + 1) / (sizes + 1)))
