"""Options that choose terms, methods and networks, as the library's values."""

from typing import Any

from gopredict.cli.workspace import Workspace
from gopredict.errors import UserError
from gopredict.model.annotations import Annotations
from gopredict.model.networks import Networks
from gopredict.networks.joining import united
from gopredict.readers.lists import read_named_numbers, read_names, read_weights
from gopredict.settings import TermChoice

_TUNED = {"pseudocount", "growth", "mu"}


def networks(workspace: Workspace) -> Networks:
    return united([workspace.load(path, "networks") for path in workspace["networks"]])


def listed_terms(workspace: Workspace) -> tuple[str, ...]:
    file = workspace["terms_file"]
    return (
        *workspace["term"],
        *(read_names(workspace.source(file), spaces_separate=False, executor=workspace.executor) if file else ()),
    )


def term_choice(workspace: Workspace) -> TermChoice:
    return workspace.settings(TermChoice(), terms=listed_terms(workspace))


def tuned_parameters(workspace: Workspace) -> dict[str, float]:
    if not workspace["params"]:
        return {}
    found = read_named_numbers(workspace.source(workspace["params"]), executor=workspace.executor)
    if not found.keys() <= _TUNED:
        raise UserError(f"{workspace['params']}: expected rows for {', '.join(sorted(_TUNED))}, as `tune` writes them")
    return found


def weighting(workspace: Workspace, usual: str = "swsn") -> Any:
    if workspace["weights"] and workspace.typed("weighting"):
        raise UserError("give --weighting or --weights, not both")
    chosen = "given" if workspace["weights"] else workspace["weighting"] if workspace.typed("weighting") else usual
    workspace.in_effect(weighting=chosen)
    return read_weights(workspace.source(workspace["weights"]), workspace.executor) if workspace["weights"] else chosen


def oracle(workspace: Workspace, train: Annotations) -> Annotations | None:
    if not workspace["oracle"]:
        return None
    from gopredict.cli.reading import Reader

    return Reader(workspace).truth(workspace["oracle"], train.ontology, train.aliases).annotations
