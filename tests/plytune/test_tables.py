"""What a command prints: tables within 100 columns, and JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import invoke

import plytune
from plytune.cli.call import Call
from plytune.cli.output import print_table
from plytune.options.history import RunsOptions

NAMES = [f"a_long_name_of_a_feature_{number}" for number in range(8)]
PHASES = range(12)


@pytest.mark.parametrize("game", ["konane", "othello", "checkers"])
def test_the_features_fit_with_every_word_whole(game):
    printed, rows = invoke(["features", game]), plytune.features(game).rows
    assert max(map(len, printed.splitlines())) <= 100
    assert set(" ".join([*rows["name"], *rows["description"]]).split()) <= set(printed.split())


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        (["Set", "Elo", "Verdict"], [",".join(NAMES), "+1200 Elo (-1200 to +1200)", "leads"]),
        (["Feature", *(f"From {n}%" for n in PHASES)], [NAMES[0], *(-100.25 - n for n in PHASES)]),
        (["Student", "Failed", "Skipped"], ["名" * 35, ", ".join(NAMES[:4]), ", ".join(NAMES[4:])]),
    ],
)
def test_a_wide_table_fits_and_cuts_no_name_or_figure(headings, row, capsys):
    print_table(headings, [row])
    printed = capsys.readouterr().out
    assert max(len(line) + line.count("名") for line in printed.splitlines()) <= 100
    words = " ".join(map(str, [*headings, *row])).replace(",", " ").split()
    assert set(words) == set(printed.replace(",", " ").split())


def test_a_name_that_is_wider_than_the_page_is_still_whole(capsys):
    print_table(["Name", "Points"], [["n" * 120, 7]])
    assert capsys.readouterr().out.split() == ["Name", "Points", "n" * 120, "7"]


def test_a_result_becomes_plain_json(capsys):
    @dataclass
    class Result:
        path: Path
        figures: tuple
        rows: pd.DataFrame

    rows = pd.DataFrame({"name": ["é", "b"], "elo": [1.5, math.nan], "games": [2, None]})
    result = Result(Path("a"), (np.float64(0.5), math.inf), rows.astype({"games": "Int64"}))
    Call(RunsOptions(), as_json=True).report(result, lambda: print("a table") or ["runs"])
    assert json.loads(capsys.readouterr().out) == {
        "path": "a",
        "figures": [0.5, None],
        "rows": [{"name": "é", "elo": 1.5, "games": 2}, {"name": "b", "elo": None, "games": None}],
    }
