"""The page that an experiment's link opens, and its pictures."""

from unittest.mock import patch

import pytest
from matplotlib.figure import Figure
from support import blank_plots

from experiments.studies.findings import RowFinding
from experiments.studies.plots import BEST, parallel_coordinates
from experiments.ui.answer import answer_page
from plytune_base.errors import WARNING


@blank_plots()
def test_the_verdict_and_any_warning_come_first_and_names_stay_text():
    name = "<script>$a$</script>"
    row = {"name": name, "elo": 5, "elo_low": -1, "elo_high": 11}
    notes = [f"{name} is slow.", f"{WARNING}It loses."]
    found = [RowFinding(row, "It came first.", {})]
    page = answer_page(f"`{name}` leads.", found, "Elo", notes, {})
    assert "<script>" not in page and page.count("&lt;script&gt;") == 3
    assert page.index("leads.") < page.index("It loses.") < page.index("<img")


def test_a_trial_s_line_passes_through_its_values_and_the_winner_s_stands_out():
    trials = [
        {
            "number": n,
            "settings": {"with corners": n % 2 == 0, "ridge": 10.0**-n} | ({"a": "x"} if n else {}),
            "elo": 10 * n,
            "is_pruned": False,
        }
        for n in range(9)
    ]
    with patch.object(Figure, "savefig", autospec=True) as save:
        parallel_coordinates(trials, winner=2)
    [axes] = save.call_args.args[0].axes
    [line] = [each for each in axes.lines if each.get_color() == BEST]
    assert list(line.get_ydata()) == pytest.approx([1, 0.75, 0, 0.25], abs=0.051)
    assert {"yes", "no", "0.0001", "x", "80"} <= {text.get_text() for text in axes.texts}
