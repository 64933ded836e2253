"""What the main metrics would be with no evidence at all."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from gopredict.evaluation.metrics.choice import choose_metrics
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.model.arrays import Array, compact, in_columns, mask_of, ratio

_COMMON_TERMS = 150
_RANDOM, _SAME = "genes in random order", "the commonest terms for every gene"


def baselines(
    aspect: str, evaluation: Evaluation, frequencies: Array, per_term: pd.DataFrame, all_genes: int
) -> pd.DataFrame:
    """`frequencies` are the terms', from the training side. `all_genes` is 0 if no ranking was of all genes."""
    gained = per_term[per_term["true_genes"] > 0]
    true, ranked = gained["true_genes"].to_numpy(), gained["ranked_genes"].to_numpy()
    # The expected average precision of a random order. The harmonic number is for a true gene's own place.
    harmonic = np.cumsum(1 / np.arange(1, ranked.max(initial=0) + 1))[ranked - 1]
    others = ratio(true - 1, ranked - 1)
    rows = [
        ("average_precision", np.mean(others + (1 - others) * harmonic / ranked), _RANDOM),
        ("auc_roc", 0.5, _RANDOM),
    ]
    if all_genes:
        shares = per_term["true_genes"] / (all_genes - per_term["known_genes"]).clip(lower=1)
        rows.append(("precision_10_all_genes", shares.mean(), _RANDOM))
    questions = evaluation.questions
    common = np.sort(
        np.argsort(-frequencies * questions.scope, kind="stable")[: min(_COMMON_TERMS, questions.scope.sum())]
    )
    same = csr_array(np.ones((len(questions.genes), 1))) @ compact(
        (frequencies * mask_of(common, len(frequencies)))[None]
    )
    naive = replace(evaluation, predictions=in_columns(same, questions.scope))
    metrics = choose_metrics(("fmax", "smin"), ())
    rows += [(metric.name, metric.score(naive)[0], _SAME) for metric in metrics]
    return pd.DataFrame(rows, columns=["metric", "value", "baseline"]).assign(aspect=aspect)[
        ["aspect", "metric", "value", "baseline"]
    ]
