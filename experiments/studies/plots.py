"""The plots of experiments, as PNG."""

import io
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evolve.stats.elo import format_elo

COLOUR, AGAINST, UNDECIDED, BEST = "#1f6fb2", "#c4553b", "#7b8590", "#e8890c"
LONGEST_LABEL = 48
MOST_MARKS = 6  # an axis with more numbers than this gets a scale
MOST_UPRIGHT = 6  # the names of more axes than this are slanted
CENTRED: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}
WIDTH, SCREEN_WIDTH = 7, 10  # inches, for paper and for a wide, low window


def elo_plot(rows: pd.DataFrame, title: str, axis_label: str, width: float = WIDTH) -> bytes:
    """A bar for each row's `elo` and its interval, between its `name` and its figures.

    A row may have a `remark` to follow those, and a `caveat`.
    """
    rated = rows.dropna(subset="elo").to_dict("records")
    pitch = 0.32 if width == WIDTH else min(max(1.9 / max(len(rated), 1), 0.21), 0.55)
    height = 0.7 + 0.5 * bool(title) + pitch * len(rated)
    figure = Figure(figsize=(width, height), layout="constrained")
    axes, places = figure.subplots(), range(len(rated))
    axes.use_sticky_edges = False
    axes.axvline(0, color="0.4", linewidth=0.8)
    for place, row in enumerate(rated):
        colour = COLOUR if row["elo_low"] > 0 else AGAINST if row["elo_high"] < 0 else UNDECIDED
        axes.barh(place, row["elo"], 0.7, color=colour, alpha=0.3, linewidth=0)
        axes.hlines(place, row["elo_low"], row["elo_high"], color=colour, linewidth=2)
        axes.plot(row["elo"], place, "o", color=colour)
        if caveat := row.get("caveat"):
            across = axes.get_yaxis_transform()
            axes.text(0.01, place + 0.12, caveat, size=7, va="top", transform=across)
    axes.set_yticks(places, [shortened(row["name"]) for row in rated], parse_math=False)
    axes.set_ylim(len(rated) - 0.4, -0.6)
    figures = axes.secondary_yaxis("right")
    figures.set_yticks(places, [*map(_figures, rated)], parse_math=False)
    figures.tick_params(length=0)
    figures.spines["right"].set_visible(False)
    figure.supxlabel(f"{axis_label}, with 95% interval", size="medium", parse_math=False)
    tidy(axes, "x")
    if title:
        figure.suptitle(title, parse_math=False)
    return as_png(figure)


def _figures(row: Mapping[str, Any]) -> str:
    rating = format_elo(row["elo"], row["elo_low"], row["elo_high"]).replace(" Elo", "")
    return f"{rating}  {row.get('remark', '')}".strip()


def tidy(axes: Axes, grid: Literal["x", "y", "both"]) -> None:
    axes.grid(axis=grid, color="0.9")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def as_png(figure: Figure) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters in users' names that the font lacks
        figure.savefig(image, format="png", dpi=130)
    return image.getvalue()


def shortened(label: str, longest: int = LONGEST_LABEL) -> str:
    return label if len(label) <= longest else f"{label[: longest - 1]}…"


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


def parallel_coordinates(
    trials: Sequence[Mapping[str, Any]], width: float = WIDTH, winner: int | None = None
) -> bytes:
    """A line for each trial, through its `settings` to its `elo`.

    The best few stand out, and above all the one whose `number` is the `winner`.
    """
    rated = [each for each in trials if each["elo"] is not None]
    rated.sort(key=lambda each: (each["number"] == winner, not each["is_pruned"], each["elo"]))
    settings = pd.DataFrame([each["settings"] for each in rated], dtype=object)
    columns = [*settings.items(), ("Elo", pd.Series([float(each["elo"]) for each in rated]))]
    figure = Figure(figsize=(width, 2.5 if width > WIDTH else 3.4), layout="constrained")
    axes, paths = figure.subplots(), []
    plate = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1}
    for place, (_, values) in enumerate(columns):
        heights, marks = _scale(values.tolist())
        paths.append(heights)
        axes.axvline(place, color="0.35", linewidth=0.8)
        for label, height in marks.items():
            axes.text(place, height, shortened(label, 24), size=9, bbox=plate, **CENTRED)
    lines = axes.plot(paths, color=UNDECIDED, alpha=0.25, linewidth=0.8)
    for line in (leaders := lines[-math.ceil(len(lines) / 10) :]):
        line.set(color=COLOUR, alpha=0.9, linewidth=1.4)
    for line in lines[-1:]:
        line.set(color=BEST, alpha=1, linewidth=2.5)
    first = "the best trial" if winner is None else "the winner"
    names = [first, "among the best", f"all {len(lines)} trials"]
    handles = [*lines[-1:], *leaders[:1], *lines[:1]]
    figure.legend(handles, names, loc="outside right center", frameon=False, fontsize=9)
    labels = [shortened(str(name), 24) for name, _ in columns]
    axes.set_xticks(range(len(columns)), labels, size=9, parse_math=False)
    for text in axes.get_xticklabels() if len(columns) > MOST_UPRIGHT else ():
        text.set(rotation=min(2 * len(columns), 45), ha="right", rotation_mode="anchor")
    axes.set(yticks=[], ylim=(-0.1, 1.1), frame_on=False)
    return as_png(figure)


def _scale(values: list[Any]) -> tuple[list[float], dict[str, float]]:
    """Each value's height on an axis, from 0 to 1, and the heights of the axis's labels."""
    known = {each for each in values if not pd.isna(each)}
    is_numeric = all(type(each) in (int, float) for each in known)
    if is_numeric and len(known) > MOST_MARKS:
        low, high = min(known), max(known)
        is_logarithmic = 0 < 30 * low <= high
        ticks = (np.geomspace if is_logarithmic else np.linspace)(low, high, 3)
        scale = np.log if is_logarithmic else np.asarray
        heights = np.interp(scale(np.array(values, float)), scale(ticks), [0, 0.5, 1])
        labels = (f"{each:.0f}" if high - low >= 10 else f"{each:.2g}" for each in ticks)
        return heights.tolist(), dict(zip(labels, [0, 0.5, 1], strict=True))
    order = sorted(known, key=None if is_numeric else str)
    places = dict(zip(order, np.linspace(0, 1, len(order)).tolist(), strict=True))
    words = {"True": "yes", "False": "no"}
    marks = {words.get(str(each), str(each)): height for each, height in places.items()}
    apart = np.linspace(-0.05, 0.05, len(values))  # or trials that agree would hide each other
    return (apart + [places.get(each, math.nan) for each in values]).tolist(), marks
