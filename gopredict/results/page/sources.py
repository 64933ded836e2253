"""The networks, as pages list them."""

import pandas as pd

from gopredict.model.networks import Composite, Networks


def network_table(networks: Networks, composite: Composite, value: pd.DataFrame | None = None) -> pd.DataFrame:
    counts = networks.neighbour_counts
    table = pd.DataFrame(
        {
            "network": networks.names,
            "genes": (counts > 0).sum(axis=1),
            "edges": counts.sum(axis=1) // 2,
            "weight": composite.weights.mean(axis=0).round(3),
        }
    )
    if networks.weak_edges:
        table["edges left out, as among neither gene's strongest"] = [
            networks.weak_edges.get(name, 0) for name in networks.names
        ]
    for aspect, rows in [] if value is None else value[value["metric"] == "average_precision"].groupby("aspect"):
        losses = {row.network: f"{row.loss:+.4f} ({row.low:+.4f} to {row.high:+.4f})" for row in rows.itertuples()}
        table[f"{aspect} average precision lost without it"] = table["network"].map(losses)
    return table.sort_values("weight", ascending=False)
