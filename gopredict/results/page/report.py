"""Fill the template. Everything that a user named passes through its escaping, or through JSON."""

import base64
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from gopredict.compute.executor import Executor
from gopredict.evaluation.words import in_words
from gopredict.io.artifacts.provenance import History, Provenance
from gopredict.io.artifacts.summary import origins
from gopredict.model.annotations import Annotations
from gopredict.model.networks import Composite, Networks
from gopredict.model.scores import Scores, TopScores
from gopredict.results.page.candidates import page_data
from gopredict.results.plots.comparison import metric_bars
from gopredict.results.plots.dilution import rc_against_fps
from gopredict.results.plots.evaluation import accuracy_by_term
from gopredict.results.plots.tuning import heat_maps
from gopredict.settings import POSITIVE

Tables = Mapping[str, pd.DataFrame]


def report(
    scores: Scores | TopScores,
    train: Annotations,
    networks: Networks,
    composite: Composite,
    results: Mapping[str, Tables] | None = None,
    top: int = 10,
    provenance: Provenance | None = None,
    executor: Executor | None = None,
) -> str:
    """One HTML page that works offline, with each term's best candidates and the reasons for them.

    Args:
        scores: From `solve`, `rerank`, `run` or `load`.
        train: The annotations that they were made from.
        networks: The same.
        composite: The same.
        results: The `tables` of studies, under the keys `evaluate`, `compare`, `tune` and `ads`.
        top: Candidates for each term.
        provenance: That of the scores, as `info` gives it.
        executor: Threads and memory.
    """
    POSITIVE.require(top, "top")
    results = results or {}
    per_term = results.get("evaluate", {}).get("per_term")
    per_term = per_term if per_term is not None and "average_precision" in per_term else None
    environment = Environment(
        loader=PackageLoader("gopredict.results.page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["cell"] = _cell
    return environment.get_template("report.html").render(
        scores=scores,
        data=page_data(scores, train, networks, composite, top, per_term, executor or Executor()),
        sources=train.sources + networks.sources,
        weights=_weights(networks, composite, results.get("compare", {}).get("network_value")),
        results=results,
        accuracy=in_words(results["evaluate"]["summary"]) if "evaluate" in results else [],
        learned_here=any(
            one.taxon == train.taxon != 0 and one.end > train.latest_date
            for one in (scores.learned.ranker.history if scores.learned else [])
        ),
        pictures={name: _embedded(figure) for name, figure in _figures(results, per_term).items()},
        origins=origins(provenance or History("python").provenance),
    )


def _weights(networks: Networks, composite: Composite, value: pd.DataFrame | None) -> pd.DataFrame:
    counts = networks.neighbour_counts
    table = pd.DataFrame(
        {
            "network": networks.names,
            "genes": (counts > 0).sum(axis=1),
            "edges": counts.sum(axis=1) // 2,
            "weight": composite.weights.mean(axis=0),
        }
    )
    for aspect, rows in [] if value is None else value[value["metric"] == "average_precision"].groupby("aspect"):
        losses = {row.network: f"{row.loss:+.4f} ({row.low:+.4f} to {row.high:+.4f})" for row in rows.itertuples()}
        table[f"{aspect} average precision lost without it"] = table["network"].map(losses)
    return table.sort_values("weight", ascending=False)


def _figures(results: Mapping[str, Tables], per_term: pd.DataFrame | None) -> dict[str, Figure]:
    figures = {}
    if per_term is not None:
        shown = [name for name in per_term if name in ("auc_roc", "average_precision") or name.startswith("top_")]
        figures["evaluate"] = accuracy_by_term(per_term, shown[:3])
    if "compare" in results:
        summary = results["compare"]["summary"]
        figures["compare"] = metric_bars(summary, list(summary["method"].unique()))
    if "tune" in results:
        figures["tune"] = heat_maps(results["tune"]["grid"])
    if "ads" in results:
        figures["ads"] = rc_against_fps(results["ads"]["summary"])
    return figures


def _embedded(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if pd.isna(value) else f"{value:,.0f}" if value == round(value, 0) else f"{value:.4f}"
