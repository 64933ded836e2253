"""A gene's most likely new functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gopredict.exporting.ranked import Ranked, chosen_terms, marked, ranked_table
from gopredict.model.arrays import row_of
from gopredict.model.scores import Scores, columns_of
from gopredict.querying.lists import find_genes

# A general term gives way when one below it scores at least this share of its score; else it stands for them all.
_AS_GOOD = 0.75


def likely_functions(
    scores: Scores, names: Sequence[str], top: int = 20, aspects: Sequence[str] = ()
) -> tuple[Ranked, dict[str, Any]]:
    """The hits, gene by gene, and their table. No hit is an ancestor of another."""
    bias, places = scores.bias, find_genes(names, scores.genes, scores.bias.aliases)
    genes = np.array(list(dict.fromkeys(places[places >= 0].tolist())))
    columns = columns_of(scores.scores, genes)
    allowed = chosen_terms(bias, aspects)
    below = bias.ontology.lineage[bias.terms][:, bias.terms].T.tocsr()
    hits = []
    for gene, values in zip(genes, columns.T):
        new = allowed[~marked(bias.positives, allowed, np.full(len(allowed), gene)) & (values[allowed] > 0)]
        offered = np.zeros_like(values)
        offered[new] = values[new]
        kept: list[int] = []
        for term in new[np.argsort(-values[new], kind="stable")]:
            if len(kept) >= top:
                break
            others = np.setdiff1d(row_of(below, term), term)
            if offered[term] and offered[others].max(initial=0) < _AS_GOOD * values[term]:
                kept.append(term)
                offered[others] = 0
        found = values[kept].tolist()
        hits += [(t, found.index(v) + 1, gene, v, np.count_nonzero(values[new] == v) - 1) for t, v in zip(kept, found)]
    terms, ranks, owners, best, tied = np.array(hits, float).reshape(-1, 5).T
    ranked = Ranked(terms.astype(int), ranks.astype(int), owners.astype(int), best.astype(np.float32), tied.astype(int))
    table = ranked_table(bias, ranked)
    return ranked, {
        name: table[name] for name in ("gene", "rank", "term", "term_name", "aspect", "score", "iea", "tied_with")
    }
