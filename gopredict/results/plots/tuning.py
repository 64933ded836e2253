"""The tuning objective over the grid: Figure 5 of Youngs et al., once for each mu."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gopredict.results.plots.canvas import panels


def heat_maps(grid: pd.DataFrame) -> Figure:
    figure, axes = panels(grid["mu"].nunique(), 3, 3.4, 2.9)
    finite = grid["objective"][np.isfinite(grid["objective"])]
    best = grid.loc[grid["objective"].idxmax()]
    for one, (mu, points) in zip(axes, grid.groupby("mu")):
        table = points.pivot(index="pseudocount", columns="growth", values="objective")
        # The worst points would use up the colours.
        image = one.imshow(table, origin="lower", aspect="auto", vmin=finite.quantile(0.3), vmax=finite.max())
        one.set_xticks(range(table.shape[1]), [f"{value:g}" for value in table.columns], rotation=90)
        one.set_yticks(range(table.shape[0]), [f"{value:g}" for value in table.index])
        one.set(title=f"mu = {mu:g}", xlabel="growth", ylabel="pseudocount")
        if mu == best["mu"]:
            place = table.columns.get_loc(best["growth"]), table.index.get_loc(best["pseudocount"])
            one.plot(*place, "*", color="red", markersize=12)
    figure.colorbar(image, ax=axes, label="objective (star: highest)", shrink=0.6, extend="min")
    return figure
