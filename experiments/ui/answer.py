"""The page that an experiment's link opens: its verdict, and the pictures behind it.

MLflow's own charts show no interval and no sentence, so this is an artifact. MLflow gives it about
800 by 500 pixels of a laptop's screen, and the answer must fit there.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from experiments.studies.findings import VERDICT, Row, RowFinding
from experiments.studies.plots import SCREEN_WIDTH, elo_plot, parallel_coordinates
from plytune_base.errors import WARNING

MOST_EFFECTS = 8  # above a search's trials; all of them follow further down
INTERACTING = {"helps": "more than their sum", "hurts": "less than their sum"}


def answer_page(
    summary: str,
    found: Sequence[RowFinding],
    axis_label: str,
    notes: Sequence[str],
    evidence: Mapping[str, Any],
) -> str:
    """A sweep's `evidence` has its `effects` and `interactions`, and a search's its `trials`."""
    effects = [{**each, "remark": each["verdict"]} for each in evidence.get("effects", ())]
    for each in evidence.get("interactions", ()):
        effects.append({**each, "remark": INTERACTING.get(each["verdict"], each["verdict"])})
    effects.sort(key=lambda each: -max(each["elo_low"], -each["elo_high"]))  # the clearest first
    trials = [each for each in evidence.get("trials", ()) if each["elo"] is not None]
    rows = [{**each.row, "remark": each.tags.get(VERDICT, "")} for each in found]

    pictures, shown = {}, effects[:MOST_EFFECTS] if trials else effects
    if shown:
        which = "" if shown == effects else f": the clearest {len(shown)} of {len(effects)}"
        pictures[f"What each setting adds{which}"] = _bars(shown, "Elo added")
    if trials:
        title = f"Each line is a trial: its settings, then its Elo against {evidence['against']}"
        pictures[title] = parallel_coordinates(trials, SCREEN_WIDTH, rows[0]["trial"])
    if shown != effects:
        pictures["The other settings"] = _bars(effects[len(shown) :], "Elo added")
    if rows:
        pictures["The finalists" if trials else "The results"] = _bars(rows, axis_label)

    environment = Environment(
        loader=PackageLoader("experiments.ui"), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("answer.html").render(
        summary=summary,
        pictures={title: base64.b64encode(png).decode() for title, png in pictures.items()},
        found=found,
        warning=WARNING,
        notes=notes,
    )


def _bars(rows: Sequence[Row], axis_label: str) -> bytes:
    return elo_plot(pd.DataFrame(rows), "", axis_label, SCREEN_WIDTH)
