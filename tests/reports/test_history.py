"""A write-up tells the studies that came before its evaluator, and credits no others."""

import re

import pytest
from support import BURIED, blank_plots, check_command_line, small_fixed_budgets

import plytune
from experiments.runs.history import find_run
from experiments.runs.run import open_job
from experiments.runs.tracking import BUILT_IN_TAG, TrackedRun
from experiments.runs.workspace import Workspace
from experiments.studies.results import publish
from experiments.ui.views import answer_link
from plytune.api.common.plugins import read_plugins
from reports import write_up
from reports.document import Commands
from reports.pages import as_markdown
from reports.plain_text import as_text

CHOSEN = "mobility,corners"


def rating(value, column="elo"):
    return {column: value, f"{column}_low": value - 10, f"{column}_high": value + 10}


def study(workspace, kind, name, rows, *, game="konane", size=6, plugins=(), budget=1, **evidence):
    """One whose results are given, so that it plays no games."""
    settings = {"size": size, "depth": 1, "repeats": 3, "phases": 1}
    with open_job(workspace, game, plugins, kind, name, settings, budget) as run:
        run.tracked.log_metrics({"rating_games": 1000})
        publish(run, rows, [], title="", axis_label="", summary="Done.", **evidence)
    return run.tracked


def compare(workspace, name, elos, **options):
    best = max(elos.values())
    rows = [
        {"name": each, "features": each.split(","), "settled": True}
        | {"verdict": "leads" if elo == best else "weaker"}
        | rating(elo)
        | rating(elo - best, "gap")
        for each, elo in elos.items()
    ]
    gaps = {
        a: {b: rating(x - y) | {"verdict": "helps" if x > y else "hurts"} for b, y in elos.items()}
        for a, x in elos.items()
    }
    return study(workspace, "compare", name, rows, gaps=gaps, **options)


@pytest.fixture(scope="module")
@small_fixed_budgets()
@blank_plots()
def logged_runs(tmp_path_factory, empty_database):
    folder = tmp_path_factory.mktemp("history")
    (folder / "mlflow.db").write_bytes(empty_database)
    workspace, mine = Workspace(folder), read_plugins([BURIED])
    winning = {"mobility": 0, CHOSEN: 70}
    compare(workspace, "my idea", {"mobility": 0, "mobility,buried": -33}, plugins=mine)
    compare(workspace, "in company", {"mobility": 0, "centre,parity": -200})
    compare(workspace, "repeated", {"mobility": 0, "mobility,stability": 44})
    compare(workspace, "other game", winning, game="othello")
    compare(workspace, "other board", winning, size=5)
    compare(workspace, "other rules", winning, plugins=mine).set_tag(BUILT_IN_TAG, "False")
    compare(workspace, "extended", {"mobility": 0, CHOSEN: -20})
    effect = {"against": "without it", "value": "safe_moves", "name": "with safe_moves"}
    study(
        workspace,
        "sweep",
        "searched",
        [{"name": "best", "trial": 1, "features": ["mobility", "edge_control"]} | rating(15)],
        effects=[effect | rating(-27) | {"verdict": "hurts"}],
        against="the first",
        trials=[{"number": n, "settings": {}, "elo": n, "is_pruned": False} for n in range(12)],
    )
    brief = {"size": 6, "depth": 1, "games": 40, "confirm_games": 2, "workspace": folder}
    plytune.fit("konane", features=CHOSEN, name="mine", **brief)
    compare(workspace, "repeated", {"mobility": 0, "mobility,stability": 44})
    compare(workspace, "extended", winning, budget=2)
    compare(workspace, "later", {"mobility": 0, "mobility,multi_jumps": -50})
    compare(workspace, "with a plugin", {CHOSEN: 0, f"{CHOSEN},buried": -30}, plugins=mine)
    plytune.fit("konane", features=CHOSEN, name="second", **brief)
    return workspace


@pytest.fixture(scope="module")
def document(logged_runs):
    return write_up.compose(write_up.find_subject(logged_runs, "mine"))


def one_line(text):
    return " ".join(text.split())


def test_the_earlier_studies_are_told_in_order_and_no_others(document):
    told = one_line(as_text(document)).partition("HOW THE FEATURES WERE FOUND")[2]
    before, _, after = told.partition("Afterwards")
    assert "Three comparisons and one sweep came before" in before
    cited = [*dict.fromkeys(re.findall(r'run "([^"]+)"', before))]
    assert cited == ["my idea", "in company", "repeated", "searched"]
    assert after.startswith(f', as a check, a comparison (run "extended") put "{CHOSEN}" first')
    assert not re.search('"other |"later"|came first in', told)
    assert "No selection or comparison made beforehand arrived at this set" in before


def test_the_ideas_that_were_left_out_come_with_their_figures(document):
    text = one_line(as_text(document))
    assert 'buried did harm: it adds -33 Elo (-43 to -23) to "mobility" (run "my idea")' in text
    assert "safe_moves did harm: it adds -27 Elo (-37 to -17)" in text
    assert "stability helped: it adds +44 Elo" in text
    assert "centre, parity and edge_control were tried and left out" in text
    assert "| buried | -33 (-43 to -23) |" in as_markdown(document)


def test_it_opens_with_the_evaluator_and_ends_with_real_commands(document):
    text = as_text(document)
    opening = one_line(text.split("\n\n")[1])
    assert re.match(r"WHAT THE EVALUATOR COMPUTES [^.]+ is (- )?[\d.]+ \* \w+ [-+] ", opening)
    assert len(text.split()) <= 1000
    [lines] = [each.lines for each in document.sections[-1].blocks if isinstance(each, Commands)]
    assert len(lines) == 5
    for line in lines:
        check_command_line(line)


def test_a_long_history_fits_two_pages_and_credits_the_study_that_chose(logged_runs):
    document = write_up.compose(write_up.find_subject(logged_runs, "second"))
    text, report = as_text(document), as_markdown(document)
    assert len(text.split()) <= 1000 and len(text.splitlines()) <= 120
    assert 'A comparison (run "with a plugin") tried two sets' in one_line(text)
    assert "came first in a comparison of two" in one_line(text)
    assert "buried did harm: it adds -30 Elo" in one_line(text)
    assert "| my idea | comparison |" in report and "Afterwards" not in report


def test_an_experiment_s_link_opens_its_answer_and_a_fit_s_its_curves(logged_runs):
    tracker, run = find_run(logged_runs, "searched")
    page = answer_link(tracker, run).partition("?")[0]
    assert page.endswith(f"{run.info.run_id}/artifacts/answer.html")
    assert "Done." in TrackedRun(tracker, run.info.run_id).read_text("answer.html")
    assert answer_link(*find_run(logged_runs, "mine")) is None
