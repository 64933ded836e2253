"""An evaluation's figures, each with its meaning, its direction and its baseline."""

from collections.abc import Mapping

import pandas as pd

from gopredict.evaluation.metrics.choice import all_metrics

# The metric, its title, and its meaning.
_MAIN = (
    (
        "precision_10_all_genes",
        "Top 10 confirmed",
        "The share of a term's ten best candidates that the truth confirms. Most of the rest were never tested.",
    ),
    (
        "average_precision",
        "Average precision",
        "Among the genes that gained some term, how near the top a term's true genes are. 1 is perfect.",
    ),
    ("auc_roc", "AUC", "The chance that a term's true gene is ranked above another of those genes. 1 is perfect."),
    ("fmax", "Fmax", "The best balance of right and found terms, gene by gene. 1 is perfect."),
    ("smin", "Smin", "The information that a gene's predicted terms miss or get wrong, in bits. 0 is perfect."),
)
_COUNTS = {
    "terms_scored": "terms that some gene gained",
    "genes_scored": "genes that gained some term",
    "terms_scored_all_genes": "terms that were ranked among all genes",
    "genes_scored_all_genes": "all genes",
    "negatives_chosen": "pairs that were assumed to be false",
    "negatives_turned_positive": "those of them that came true",
}


def accuracy_tables(tables: Mapping[str, pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The main metrics beside their baselines, and all metrics."""
    summary = tables["summary"]
    values = summary.pivot_table("value", "metric", "aspect", sort=False)
    baselines = tables.get("baselines", pd.DataFrame(columns=["aspect", "metric", "value", "baseline"]))
    known = {(row.metric, row.aspect): row for row in baselines.itertuples()}
    cutoffs = sorted({int(part) for name in values.index for part in name.split("_") if part.isdecimal()})
    catalogue = {entry.name: entry for entry in all_metrics(tuple(cutoffs))}
    main, every = [], []
    for name, title, meaning in (entry for entry in _MAIN if entry[0] in values.index):
        own = [known.get((name, aspect)) for aspect in values]
        form = ".2%" if name.startswith("precision") else "#.3g"
        figures = {
            aspect: f"{value:{form}}" + (f"\N{NO-BREAK SPACE}({row.value:{form}})" if row else "")
            for (aspect, value), row in zip(values.loc[name].items(), own)
        }
        about = {"better": "lower" if name == "smin" else "higher", "baseline": own[0].baseline if own[0] else ""}
        main.append({"measure": title} | figures | about | {"meaning": meaning})
    for name, figures in values.iterrows():
        entry, scope = catalogue.get(name.removesuffix("_all_genes")), ", among all genes" * name.endswith("_all_genes")
        about = (
            {"better": entry.direction, "meaning": entry.help + scope}
            if entry
            else {"better": "", "meaning": _COUNTS.get(name, "")}
        )
        every.append({"metric": name} | figures.to_dict() | about)
    return pd.DataFrame(main), pd.DataFrame(every)
