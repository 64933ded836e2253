"""An evaluation's main figures as sentences."""

import re

import pandas as pd


def in_words(summary: pd.DataFrame) -> list[str]:
    """For each aspect of one set of predictions: the accuracy among the genes that gained a term, and among all."""
    sentences = []
    for aspect, rows in summary.groupby("aspect", sort=False) if summary["predictions"].nunique() == 1 else ():
        figures = dict(zip(rows["metric"], rows["value"]))
        if "average_precision_all_genes" not in figures:
            continue
        sentence = (
            f"{aspect}: among the {figures['genes_scored']:,.0f} genes that the truth adds a term to, average "
            f"precision is {figures['average_precision']:.3f}. Among all {figures['genes_scored_all_genes']:,.0f}"
            f" genes, as they stand in the lists of candidates, it is {figures['average_precision_all_genes']:.3f}"
        )
        cutoffs = [int(match[1]) for name in figures if (match := re.fullmatch(r"precision_(\d+)_all_genes", name))]
        if cutoffs:
            share = figures[f"precision_{min(cutoffs)}_all_genes"]
            sentence += f", and the truth confirms {share:.1%} of a term's top {min(cutoffs)}"
        sentences.append(sentence + ".")
    return sentences
