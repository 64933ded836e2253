"""The metrics written out over sets, one gene and one threshold at a time, with none of the package's code."""

from math import hypot, inf, log2, nan

import numpy as np


def mean(values):
    values = [value for value in values if value == value]
    return sum(values) / len(values) if values else nan


def share(top, bottom):
    return top / bottom if bottom else 0.0


def auc_roc(items):
    """`items` are (score, is true)."""
    true, false = (np.array([score for score, hit in items if hit == kind]) for kind in (True, False))
    return ((true[:, None] > false) + (true[:, None] == false) / 2).mean() if len(true) and len(false) else nan


def precisions(items):
    cuts = sorted((score for score, hit in items if hit), reverse=True)
    return [mean([hit for score, hit in items if score >= cut]) for cut in cuts]


def auc_pr(items):
    found = precisions(items)
    return mean([(before + now) / 2 for before, now in zip(found[:1] + found, found)])


def top(items, cutoff):
    expected = 0.0
    for score in {score for score, _ in items}:
        block, above = [hit for other, hit in items if other == score], sum(other > score for other, _ in items)
        expected += mean(block) * min(len(block), max(0, cutoff - above))
    return expected / min(cutoff, sum(hit for _, hit in items))


def information(world, labels):
    """Information content and information accretion."""
    annotated, ic, ia = [terms for terms in labels.values() if terms], {}, {}
    for term, parents in world.parents.items():
        size = sum(term in terms for terms in annotated)
        with_parents = sum(all(p in terms or not world.parents[p] for p in parents) for terms in annotated)
        ic[term], ia[term] = (-log2((size + 1) / (total + 1)) for total in (len(annotated), with_parents))
    return ic, ia


def every_metric(world, scope, direct, known, predicted, ic, ia):
    """`direct` and `known` are sets by gene, and `predicted` is {gene: {term: score}}."""
    true = {g: set().union(*map(world.ancestors, terms)) & scope - known[g] for g, terms in direct.items()}
    genes = [gene for gene in true if true[gene]]
    asked = {gene: scope - known[gene] for gene in genes}
    given = {gene: predicted.get(gene, {}) for gene in genes}
    children = {term: [child for child in world.parents if term in world.parents[child]] for term in world.parents}

    def best_below(gene, term):
        return max([given[gene].get(term, -inf), *(best_below(gene, child) for child in children[term])])

    def filled(gene, term):
        return given[gene].get(term, max([-inf, *(filled(gene, child) for child in children[term])]))

    score = {gene: {term: best_below(gene, term) for term in asked[gene]} for gene in genes}
    gained = sorted(set().union(*true.values()))
    own = [[(filled(gene, term), term in true[gene]) for gene in genes if term in asked[gene]] for term in gained]
    found = {
        "auc_roc": mean(map(auc_roc, own)),
        "auc_pr": mean(map(auc_pr, own)),
        "average_precision": mean(mean(precisions(items)) for items in own),
        "top_3": mean(top(items, 3) for items in own),
        "coverage": mean(any(s > -inf for s in score[gene].values()) for gene in genes),
        "weighted_coverage": mean(any(s > -inf and ia[t] > 0 for t, s in score[gene].items()) for gene in genes),
    }
    by_gene = [[(s, term in true[gene]) for term, s in score[gene].items()] for gene in genes]
    by_term = [[(score[gene][term], term in true[gene]) for gene in genes if term in asked[gene]] for term in gained]
    groups = {"pooled": [[item for items in by_gene for item in items]], "gene": by_gene, "term": by_term}
    cuts = sorted({s for gene in genes for s in score[gene].values()} - {-inf}) or [inf]
    for form, lists in groups.items():
        mixed = [items for items in lists if not all(hit for _, hit in items)]
        found[f"auc_roc_{form}"], found[f"auc_pr_{form}"] = mean(map(auc_roc, mixed)), mean(map(auc_pr, mixed))
        found[f"jaccard_{form}"] = max(
            mean(
                share(sum(hit and s >= cut for s, hit in items), sum(hit or s >= cut for s, hit in items))
                for items in (mixed if form == "term" else lists)
            )
            for cut in cuts
        )
    for name, weights in (("plain", dict.fromkeys(ic, 1)), ("ic", ic), ("ia", ia)):
        sweep = [
            [_counts({t for t, s in score[g].items() if s >= cut}, true[g], weights) for g in genes] for cut in cuts
        ]
        found |= _thresholded(name, sweep)
    return found | _similarities(world, genes, asked, direct, given, ic)


def _counts(called, true, weights):
    return [sum(weights[term] for term in terms) for terms in (called & true, called - true, true - called)]


def _thresholded(name, sweep):
    def f(rows):
        precision = mean([tp / (tp + fp) for tp, fp, _ in rows if tp + fp > 0] or [0])
        recall = mean(share(tp, tp + fn) for tp, _, fn in rows)
        return share(2 * precision * recall, precision + recall)

    smin = min(hypot(mean(row[1] for row in rows), mean(row[2] for row in rows)) for rows in sweep)
    if name == "plain":
        return {"fmax": max(map(f, sweep)), "smin_unweighted": smin}
    return ({"weighted_fmax": max(map(f, sweep)), "smin": smin} if name == "ia" else {"smin_ic": smin}) | {
        f"smin_sum_{name}": min(mean(fp + fn for _, fp, fn in rows) for rows in sweep),
        f"smin_gene_{name}": min(mean(hypot(fp, fn) for _, fp, fn in rows) for rows in sweep),
        f"simgic_{name}": max(mean(share(row[0], sum(row)) for row in rows) for rows in sweep),
        f"simgic2_{name}": max(share(sum(row[0] for row in rows), sum(map(sum, rows))) for rows in sweep),
    }


def _similarities(world, genes, asked, direct, given, ic):
    def resnik(a, b):
        return max((ic[term] for term in world.ancestors(a) & world.ancestors(b)), default=0)

    def lin(a, b):
        return 2 * resnik(a, b) / (ic[a] + ic[b]) if ic[a] + ic[b] else float(a == b)

    def ancestor_jaccard(a, b):
        return len(world.ancestors(a) & world.ancestors(b)) / len(world.ancestors(a) | world.ancestors(b))

    def summaries(cells):
        if not np.size(cells):
            return [0] * 6
        columns, rows = np.max(cells, axis=0), np.max(cells, axis=1)
        b, c = columns.mean(), rows.mean()
        return np.mean(cells), b, c, (b + c) / 2, min(b, c), np.mean([*columns, *rows])

    found = {}
    for similarity in (resnik, lin, ancestor_jaccard):
        rows = {
            g: [
                (s, [similarity(term, own) for own in direct[g] & asked[g]])
                for term, s in given[g].items()
                if term in asked[g]
            ]
            for g in genes
        }
        cuts = {s for gene in genes for s in given[gene].values()} or {inf}
        curves = [np.mean([summaries([row for s, row in rows[g] if s >= cut]) for g in genes], axis=0) for cut in cuts]
        found |= {f"{similarity.__name__}_{letter}": best for letter, best in zip("abcdef", np.max(curves, axis=0))}
    return found
