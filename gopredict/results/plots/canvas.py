"""What all figures share."""

from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure


def panels(
    count: int, columns: int, width: float = 3.6, height: float = 3.0, **shared: Any
) -> tuple[Figure, list[Any]]:
    """A grid of axes, each about `width` by `height` inches."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((max(5, width * columns), height * rows + 0.4), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    for one in axes[:count]:
        one.spines[["top", "right"]].set_visible(False)
        one.tick_params(labelsize=8)
    return figure, axes[:count]


def colour(position: int) -> Any:
    return colormaps["tab20"]((2 * position + position // 10) % 20)


def literal(text: object) -> str:
    """A user's text, which matplotlib must neither read as mathematics nor hide from a legend."""
    return str(text).replace("$", r"\$").replace("_", "\u200b_", str(text).startswith("_"))


def legend_below(figure: Figure, axes: Any, columns: int = 3) -> None:
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, frameon=False, fontsize=8
    )
