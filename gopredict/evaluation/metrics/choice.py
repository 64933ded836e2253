"""How a list of names finds metrics."""

import copyreg
import importlib
import logging
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from gopredict.errors import UserError
from gopredict.evaluation.metrics.catalogue import METRICS
from gopredict.evaluation.metrics.evaluation import Evaluation
from gopredict.evaluation.metrics.metric import HIGHER, LOWER, Metric
from gopredict.evaluation.metrics.ranking import Ranking

log = logging.getLogger(__name__)


def top_metric(cutoff: int) -> Metric:
    help = f"true genes among a term's best {cutoff}, as a share of the most there could be"
    return Metric(f"top_{cutoff}", HIGHER, help, "ranking", lambda ranking: Ranking.top(ranking, cutoff), cutoff)


def within_reach(metrics: Sequence[Metric], genes: int) -> list[Metric]:
    """A cut-off that all the ranked genes pass says nothing, so it is not reported."""
    if beyond := [entry.name for entry in metrics if entry.cutoff >= genes]:
        log.info("not reported, since only %s genes are ranked: %s", f"{genes:,}", ", ".join(beyond))
    return [entry for entry in metrics if entry.cutoff < genes]


def for_all_genes(metrics: Sequence[Metric]) -> list[Metric]:
    """The companions of the ranking metrics, for rankings of every gene. A top list is judged by its precision."""
    found = []
    for entry in metrics:
        if entry.cutoff:
            precision = partial(Ranking.precision, cutoff=entry.cutoff)
            found.append(replace(entry, name=f"precision_{entry.cutoff}_all_genes", function=precision))
        elif entry.over == "ranking":
            found.append(replace(entry, name=f"{entry.name}_all_genes"))
    return found


def as_bounds(metrics: Sequence[Metric]) -> list[Metric]:
    """For rankings of which only the top is known."""

    def bound(entry: Metric, side: str, extreme: Callable[[Ranking], Ranking]) -> Metric:
        return replace(entry, name=f"{entry.name}_{side}", function=lambda ranking: entry.function(extreme(ranking)))

    sides = {"at_least": Ranking.at_worst, "at_most": Ranking.at_best}
    return [bound(entry, *side) for entry in metrics for side in sides.items()]


def all_metrics(cutoffs: Sequence[int]) -> list[Metric]:
    draft = [entry for entry in METRICS.values() if entry.over == "ranking"]
    return [*draft, *map(top_metric, cutoffs), *(entry for entry in METRICS.values() if entry.over != "ranking")]


def find_metric(name: str) -> Metric:
    """By its name, as top_N, or as module:function."""
    known = {entry.name: entry for entry in all_metrics(())}
    if cutoff := re.fullmatch(r"top_([1-9]\d*)", name):
        return top_metric(int(cutoff[1]))
    if ":" in name:
        return _imported(name)
    if name not in known:
        near = get_close_matches(name, known)
        raise UserError(
            f"unknown metric {name!r}{'; near are ' + ', '.join(near) if near else ''}: see `list_metrics=`"
        )
    return known[name]


def choose_metrics(names: Sequence[str], cutoffs: Sequence[int], cafa: bool = False) -> list[Metric]:
    """Names may be the groups `all`, `draft`, `cafa` and `standard`, which is the default."""
    every = all_metrics(cutoffs)
    draft = [entry.name for entry in every if entry.over == "ranking"]
    shared = ["fmax", "weighted_fmax", "smin", "coverage"]
    groups = {
        "all": [entry.name for entry in every],
        "draft": draft,
        "cafa": [*shared, "smin_unweighted", "weighted_coverage"],
        "standard": draft + shared,
    }
    wanted = (one for name in names or ["cafa" if cafa else "standard"] for one in groups.get(name, [name]))
    return [find_metric(name) for name in dict.fromkeys(wanted)]


# Workers find a metric by its name, since its function may be a lambda.
copyreg.pickle(Metric, lambda entry: (find_metric, (entry.name,)))


def _imported(name: str) -> Metric:
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")
    try:
        function = getattr(importlib.import_module(module), attribute)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot load the metric {name}: {error}") from None

    def guarded(evaluation: Evaluation) -> float:
        try:
            return float(function(evaluation))
        except Exception as error:
            raise UserError(f"the metric {name} failed: {type(error).__name__}: {error}") from error

    direction = LOWER if getattr(function, "lower_is_better", False) else HIGHER
    return Metric(name, direction, (function.__doc__ or "").strip().partition("\n")[0], "genes", guarded)
