"""The artifacts that scores were made from: given by option, or else found beside the scores."""

from pathlib import Path
from typing import Any

from gopredict.artifacts.provenance import made_from
from gopredict.cli.workspace import Workspace
from gopredict.errors import UserError
from gopredict.model.scores import Scores, TopScores
from gopredict.networks.joining import united
from gopredict.querying.explain import Explainer

_KINDS = {"train": "annotations", "networks": "networks", "composite": "composite"}


def companion(w: Workspace, scores_path: str, name: str) -> Any:
    """`name` is train, networks or composite."""
    beside = Path(scores_path).with_name(f"{name}.h5")
    if not w[name] and not beside.is_file():
        raise UserError(f"{beside} is not there: give the file that the scores were made from with --{name}")
    paths = w[name] if isinstance(w[name], tuple) and w[name] else [w[name] or beside]
    stored = [w.open(path, _KINDS[name]) for path in paths]
    origin = w.provenance_of(scores_path)
    for one in stored:
        if origin["inputs"] and not made_from(origin, one.provenance):
            raise UserError(f"{scores_path} was not made from {one.path}: give the right file with --{name}")
    values = [one.value() for one in stored]
    return united(values) if name == "networks" else values[0]


def explainer_for(w: Workspace, scores_path: str, scores: Scores | TopScores) -> Explainer:
    networks, composite = (companion(w, scores_path, name) for name in ("networks", "composite"))
    return Explainer.of(networks, composite, scores.bias, scores.settings)
