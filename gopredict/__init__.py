"""Predict gene function by propagating ontology labels over combined networks.

The names below are the Python API. Each is imported on first use, which keeps the command line quick to start.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_API = {
    "readers.obo": ["read_ontology"],
    "readers.labels": ["read_labels"],
    "readers.aliases": ["read_aliases"],
    "readers.edges": ["read_edges"],
    "readers.profiles": ["read_profiles"],
    "readers.attributes": ["read_attributes"],
    "readers.predictions": ["read_predictions"],
    "readers.source": ["Source"],
    "annotating.annotate": ["annotate", "annotate_later"],
    "networks.build": ["build_networks"],
    "bias.choose": ["label_bias"],
    "weighting.combine": ["combine"],
    "propagation.solve": ["solve"],
    "learning.rerank": ["rerank"],
    "holdout.splits": ["split"],
    "evaluating.evaluate": ["evaluate"],
    "comparing.compare": ["compare"],
    "tuning.search": ["tune"],
    "ads.series": ["dilution_series"],
    "querying.lists": ["bias_of_lists"],
    "querying.query": ["query"],
    "artifacts.store": ["save", "load"],
    "model.evidence": ["Evidence"],
    "model.truth": ["Truth"],
    "compute.executor": ["Executor"],
    "errors": ["UserError"],
    "settings": [
        *("METHODS", "AdsSettings", "BiasSettings", "CafaSettings", "EvaluationSettings", "LearningSettings"),
        *("NetworkSettings", "SolveSettings", "SplitSettings", "TermChoice", "TuningSettings"),
    ],
}
_MODULES = {name: module for module, names in _API.items() for name in names}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'gopredict' has no attribute {name!r}")
    return getattr(import_module(f"gopredict.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
