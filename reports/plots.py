"""A write-up's charts, as PNG."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from evolve.profile import Profile
from evolve.stats.sprt import SPRT_BOUND
from experiments.studies.plots import AGAINST, COLOUR, as_png, elo_plot, tidy
from reports.document import one_line
from reports.evidence import Evidence
from reports.logged import Row


def elo_bars(rows: Sequence[Row], title: str, axis_label: str) -> bytes:
    table = pd.DataFrame({**row, "name": one_line(row["name"])} for row in rows)
    return elo_plot(table, title, axis_label)


def phase_labels(starts: Sequence[float]) -> list[str]:
    return [f"{start:.0f}-{end:.0f}%" for start, end in pairwise([*starts, 100])]


def weights_by_phase(evidence: Evidence) -> bytes:
    names, labels = evidence.features, phase_labels(evidence.weights.starts)
    spreads = [evidence.profiles[name].spread if evidence.source else 1 for name in names]
    sizes = np.array([evidence.by_phase(name) for name in names]).T * spreads
    height = 1.4 + len(names) * (0.2 + 0.07 * len(labels))
    figure = Figure(figsize=(7, max(height, 0.8 + 0.25 * len(labels))), layout="constrained")
    axes, thickness = figure.subplots(), 0.8 / len(labels)
    colours = colormaps["Blues"](np.linspace(0.4, 0.95, len(labels))) if labels[1:] else [COLOUR]
    for phase, label in enumerate(labels):
        places = np.arange(len(names)) - 0.4 + (phase + 0.5) * thickness
        axes.barh(places, sizes[phase], thickness, color=colours[phase], label=label)
    axes.axvline(0, color="0.4", linewidth=0.8)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.set_xlabel("Weight times the feature's spread" if evidence.source else "Weight")
    if labels[1:]:
        figure.legend(title="Part of the game", loc="outside right center", frameon=False)
    figure.suptitle("Weights by phase" if labels[1:] else "Weights")
    tidy(axes, "x")
    return as_png(figure)


def calibration(profile: Profile) -> bytes:
    figure = Figure(figsize=(7, 3.3), layout="constrained")
    curve, stages = figure.subplots(1, 2, width_ratios=(1.3, 1))
    bins = profile.calibration
    curve.plot([0, 1], [0, 1], color="0.6", linewidth=0.8)
    areas = [10 + 300 * each.positions / profile.positions for each in bins]
    curve.scatter([b.predicted for b in bins], [b.actual for b in bins], areas, COLOUR, zorder=2)
    curve.set(xlabel="Predicted score", ylabel="Actual score", title="Predicted against actual")
    bars = stages.bar(list(profile.accuracy), list(profile.accuracy.values()), 0.6, color=COLOUR)
    stages.bar_label(bars, fmt="{:.0%}", padding=2)
    stages.axhline(0.5, color="0.3", linewidth=0.8, linestyle="--")
    stages.set(ylim=(0, 1.08), xlabel="Stage (dashed: chance)", title="Winner picked")
    for axis in (curve.xaxis, curve.yaxis, stages.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    tidy(curve, "both")
    tidy(stages, "y")
    return as_png(figure)


def match_path(path: Mapping[str, Mapping[int, float]]) -> bytes:
    """Each of a match's figures, by the number of games. Only a sequential test has an `llr`."""
    table = pd.DataFrame({key: each for key, each in path.items() if each}).sort_index()
    figure = Figure(figsize=(7, 3.1), layout="constrained")
    rating, *tests = figure.subplots(1, 1 + ("llr" in table), squeeze=False)[0]
    rating.fill_between(table.index, table["elo_low"], table["elo_high"], color=COLOUR, alpha=0.2)
    rating.plot(table["elo"], color=COLOUR, marker="o", markevery=[-1])
    low, value, high = table[["elo_low", "elo", "elo_high"]].iloc[-1]
    reach = 1.5 * (high - low)  # the first few intervals would dwarf the rest
    rating.set(title="Elo", ylim=(min(value - reach, -reach / 9), max(value + reach, reach / 9)))
    for test in tests:
        test.plot(table["llr"], color=COLOUR, marker="o", markevery=[-1])
        test.hlines([-SPRT_BOUND, SPRT_BOUND], 0, table.index[-1], AGAINST, "dashed")
        test.set(title="Log-likelihood ratio")
    for axes in (rating, *tests):
        axes.axhline(0, color="0.4", linewidth=0.8)
        axes.set_xlabel("Games")
        tidy(axes, "y")
    return as_png(figure)


def by_depth(rows: Sequence[Row]) -> bytes:
    table = pd.DataFrame(rows).astype({"nodes_unpruned": float})
    figure = Figure(figsize=(7, 3.1), layout="constrained")
    strength, cost = figure.subplots(1, 2)
    errors = [table["elo"] - table["elo_low"], table["elo_high"] - table["elo"]]
    strength.axhline(0, color="0.4", linewidth=0.8)
    strength.errorbar(table["depth"], table["elo"], errors, fmt="o-", color=COLOUR, capsize=3)
    strength.set(title="Strength", ylabel=f"Elo against baseline at depth {rows[0]['depth']}")
    cost.plot(table["depth"], table["nodes_unpruned"], "s--", color=AGAINST, label="minimax")
    cost.plot(table["depth"], table["nodes"], "o-", color=COLOUR, label="alpha-beta")
    cost.set(title="Cost", ylabel="Nodes a move", yscale="log")
    cost.set_ylim(bottom=10 ** np.floor(np.log10(table["nodes"].min())))
    cost.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    cost.yaxis.set_minor_formatter(NullFormatter())
    cost.legend(frameon=False)
    for axes in (strength, cost):
        axes.set(xlabel="Depth", xticks=table["depth"])
        tidy(axes, "y")
    return as_png(figure)
