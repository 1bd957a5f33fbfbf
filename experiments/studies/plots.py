"""Plots of Elo with error bars, as PNG."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

COLOUR = "#1f6fb2"
LONGEST_LABEL = 48


def elo_plot(rows: pd.DataFrame, title: str, axis_label: str) -> bytes:
    """A bar for each row's `elo_low` to `elo_high`, beside its `name`."""
    rows = rows.dropna(subset="elo")
    figure = Figure(figsize=(7, 1.3 + 0.32 * len(rows)), layout="constrained")
    axes, places = figure.subplots(), range(len(rows))
    axes.axvline(0, color="0.4", linewidth=0.8)
    axes.hlines(places, rows["elo_low"], rows["elo_high"], color=COLOUR, linewidth=2)
    axes.plot(rows["elo"], places, "o", color=COLOUR)
    axes.set_yticks(places, [*map(_shortened, rows["name"])], parse_math=False)
    for place, row in enumerate(rows.to_dict("records")):
        if caveat := row.get("caveat"):
            across = axes.get_yaxis_transform()
            axes.text(0.01, place + 0.12, caveat, size=7, va="top", transform=across)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(f"{axis_label}, with 95% interval", parse_math=False)
    tidy(axes, "x")
    figure.suptitle(title, parse_math=False)
    return as_png(figure)


def tidy(axes: Axes, grid: Literal["x", "y", "both"]) -> None:
    axes.grid(axis=grid, color="0.9")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def as_png(figure: Figure) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters in users' names that the font lacks
        figure.savefig(image, format="png", dpi=130)
    return image.getvalue()


def _shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"


def learning_curve(points: Mapping[int, Sequence[float]], step_name: str) -> bytes:
    """Each step has an Elo, and the two ends of its interval."""
    figure = Figure(figsize=(7, 3), layout="constrained")
    axes, steps = figure.subplots(), list(points)
    elos, lows, highs = np.array(list(points.values())).T
    axes.axhline(0, color="0.4", linewidth=0.8)
    axes.fill_between(steps, lows, highs, color=COLOUR, alpha=0.18, linewidth=0)
    axes.plot(steps, elos, ".-", color=COLOUR)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=step_name, ylabel="Elo against baseline", title="The learning curve")
    tidy(axes, "y")
    return as_png(figure)
