"""A gene's most likely new functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gopredict.compute.executor import Executor
from gopredict.model.annotations import Annotations
from gopredict.model.arrays import row_of
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores, columns_of
from gopredict.results.gene_lists import find_genes
from gopredict.results.ranked import Ranked, chosen_terms, marked, ranked_table

# A general term gives way when one below it scores at least this share of its score; else it stands for them all.
_AS_GOOD = 0.75


def likely_functions(
    scores: Scores,
    names: Sequence[str],
    top: int = 20,
    aspects: Sequence[str] = (),
    networks: Networks | None = None,
    composite: Composite | None = None,
    executor: Executor | None = None,
    train: Annotations | None = None,
) -> dict[str, Any]:
    """Each gene's most likely new terms, of which none is an ancestor of another.

    Args:
        scores: The whole matrix.
        names: Genes, by any of their names.
        top: Terms for each gene.
        aspects: The only aspects to offer.
        networks: With `composite`, what the scores were made from. Each hit is then explained.
        composite: See `networks`.
        executor: Threads and memory.
        train: The annotations behind learned scores, which their explanations need.

    Returns:
        Columns by name, with a row for each hit.
    """
    bias, places = scores.labels, find_genes(names, scores.genes, scores.labels.aliases)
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
    table = {name: table[name] for name in ("gene", "rank", "term", "term_name", "aspect", "score", "iea", "tied_with")}
    if networks and composite and hits:
        from gopredict.results.explain import explain

        table |= explain(scores, networks, composite, table["term"], table["gene"], executor, train)
    return table
