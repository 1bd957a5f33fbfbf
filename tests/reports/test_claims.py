"""A write-up says only what happened, on the unlucky paths above all."""

import json
import re
import shlex
from contextlib import chdir, contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from support import BURIED, blank_plots, check_command_line, few_trials, invoke, small_fixed_budgets

import plytune
from experiments.runs.workspace import Workspace
from experiments.studies.findings import Choice
from features.weights import Weights
from games import load_game
from plytune import InputError
from reports import write_up
from reports.document import Document
from reports.logged import Logged
from reports.pages import as_markdown
from reports.plain_text import as_text
from reports.prose import discovery
from search.engine import Engine

SMALL = {"size": 6, "depth": 1, "games": 1000}
POOR = "corners,piece_count,edge_control"  # with no mobility, they lose to the baseline
PROGRAM = """
from konane import Konane, Player

class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)

    def initialize(self, side):
        self.side, self.name = side, "Greedy"

    def getMove(self, board):
        moves = self.generateMoves(board, self.side)
        return max(moves, key=lambda m: self.eval(self.nextBoard(board, self.side, m)), default=[])

    def eval(self, board):
        theirs = len(self.generateMoves(board, self.opponent(self.side)))
        return 2 * len(self.generateMoves(board, self.side)) - 3 * theirs
"""
CRASH = """        if len(moves) == 3:
            raise ValueError(__file__)
        return max("""


@pytest.fixture(scope="module")
def logged_runs(tmp_path_factory, empty_database):
    """Its folder is the working one, and holds the default workspace."""
    folder = tmp_path_factory.mktemp("claims") / "Zoë Secret" / "hw 3"
    (folder / "plytune-runs").mkdir(parents=True)
    (folder / "plytune-runs" / "mlflow.db").write_bytes(empty_database)
    with chdir(folder), pytest.MonkeyPatch.context() as environment:
        environment.setenv("PLYTUNE_WORKSPACE", str(folder / "plytune-runs"))
        with small_fixed_budgets(), blank_plots():
            yield folder


@pytest.fixture(scope="module")
def selection(logged_runs):
    options = ["--size", 6, "--depth", 1, "--games", 1000, "--margin", 1, "--name", "select"]
    return invoke(["select", "konane", "--features", POOR, *options])


@pytest.fixture(scope="module")
def comparison(logged_runs):
    sets = ["mobility", "mobility,corners", "mobility,buried"]
    return plytune.compare("konane", sets, plugin=BURIED, name="compare", **SMALL)


def subject(name):
    return write_up.find_subject(Workspace(), name)


def written(name):
    """The short text and the full report, each on one line."""
    document = write_up.compose(subject(name))
    return tuple(" ".join(form(document).split()) for form in (as_text, as_markdown))


@contextmanager
def stored_as(name, artifact, edit):
    """Stand in for games that went another way, or for what an earlier release kept."""
    read = Logged._read

    def edited(run, wanted):
        text = read(run, wanted)
        if (run.name, wanted) != (name, artifact):
            return text
        edit(data := json.loads(text))
        return json.dumps(data)

    with patch.object(Logged, "_read", edited):
        yield


def interval(value, margin, column="elo"):
    return {column: value, f"{column}_low": value - margin, f"{column}_high": value + margin}


def trial(dropped, verdict, left=()):
    row = {"name": f"2 without {dropped}", "features": list(left), "dropped": dropped.split(",")}
    return row | interval(-20, 30) | {"verdict": verdict, "games": 1000}


def two_unresolved(table):
    everything = {"name": "all 3", "features": POOR.split(","), "dropped": [], "games": 0}
    table["rows"] = [
        trial("edge_control", "inconclusive"),
        trial("corners", "inconclusive"),
        trial("piece_count", "weaker"),
        everything | interval(0, 0) | {"verdict": "chosen"},
    ]


def test_a_feature_is_credited_with_the_gap_between_sets_that_differ_in_it_alone(comparison):
    elos = dict(zip(comparison.rows["name"], comparison.rows["elo"], strict=True))
    gap = round(elos["mobility,buried"] - elos["mobility"])
    said = rf'feature buried [\w ]+: it adds \{gap:+d} Elo \([^)]+\) to "mobility"'
    assert re.search(said, written("compare")[0])

    plytune.tune(
        "konane", features="mobility,corners,buried", plugin=BURIED, confirm_games=2, **SMALL
    )
    text, report = written("konane-tune-1")
    assert re.search(said + r' \(run "compare"\)', text)
    assert "plytune compare konane" in report


def test_a_comparison_of_an_earlier_release_is_read_the_same_way(comparison):
    def third_set_leads(table):
        del table["gaps"]
        gaps = [(-20, 30, "not separated"), (0, 0, "leads"), (-42, 25, "weaker")]
        for row, (gap, margin, verdict) in zip(table["rows"], gaps, strict=True):
            row |= interval(gap, margin, "gap") | {"verdict": verdict}

    with stored_as("compare", "table.json", third_set_leads):
        text, _ = written("compare")
    assert 'buried had no measurable effect: it adds -22 Elo (-77 to +33) to "mobility"' in text


def test_a_feature_that_was_only_compared_in_company_gets_no_figure(comparison):
    def with_another(table):
        table["rows"][2]["features"].append("stability")

    with stored_as("compare", "table.json", with_another):
        assert "settles what the added feature buried adds" in written("compare")[0]


@pytest.fixture(scope="module")
def ablation(logged_runs):
    weights = Weights(game="konane", size=6, weights={"mobility": 9, "buried": 1})
    weights.save(logged_runs / "mine.json")
    options = {"plugin": BURIED, "size": 6, "depth": 1, "games": 20}
    plytune.ablate("konane", player=logged_runs / "mine.json", name="by path", **options)
    return plytune.ablate("konane", features="mobility,buried", name="ablate", **options)


@pytest.mark.parametrize(
    ("value", "verdict", "summary", "body", "cell"),
    [
        (43, "no measurable effect", "is only suggestive", "is only suggestive", "suggestive"),
        (-43, "no measurable effect", "is only suggestive", "is only suggestive", "suggestive"),
        (41, "no measurable effect", "had no measurable effect", "no measurable effect for", None),
        (90, "helps", "helped", "clearly earns its place", None),
        (-90, "hurts", "did harm", "clearly better without", None),
    ],
)
def test_summary_body_and_table_give_one_verdict(ablation, value, verdict, summary, body, cell):
    def measured(table):
        table["rows"] = [row for row in table["rows"] if row["name"] == "buried"]
        table["rows"][0] |= interval(value, 42) | {"verdict": verdict}

    with stored_as("ablate", "table.json", measured):
        text, report = written("ablate")
    opening, rest = text.split("HOW THE FEATURES WERE FOUND")
    assert f"{summary}: it adds {value:+d} Elo" in opening
    assert body in rest
    assert f"| {cell or verdict} |" in report
    assert ("suggestive" in text) == bool(cell)


def test_a_selection_that_settled_little_says_so(selection):
    with stored_as("select", "table.json", two_unresolved):
        text, report = written("select")
    assert '"inconclusive" in two and "weaker" in one' in text
    assert "did not settle whether corners and edge_control are needed" in text
    assert not re.search("outcome was clear|rows? on fresh games|as good|chose from", report)


def test_a_selection_s_write_up_and_terminal_agree(selection):
    rows = subject("select").rows
    needed = [row["dropped"][0] for row in rows if row["verdict"] == "weaker"]
    unresolved = [name for name in rows[-1]["features"] if name not in needed]
    assert f"Inconclusive, so kept: {', '.join(unresolved)}." in selection
    said = re.search(r"settle whether (.*?) (is|are) needed", written("select")[0])[1]
    assert re.split(", | and ", said) == unresolved
    assert "+0 Elo (+0 to +0)" not in selection


def test_a_group_s_loss_is_no_verdict_on_one_of_its_features():
    rows = [trial("a,b", "weaker"), trial("a", "as good"), trial("a", "chosen", left="bc")]
    assert Choice.of(rows) == Choice(["b", "c"], ["a"], needed=[], unresolved=["b", "c"])


def test_the_winner_of_a_comparison_is_not_called_given(selection):
    result = plytune.compare("konane", ["corners", "edge_control"], name="pair", **SMALL)
    assert "weaker than baseline" in result.notes[0]
    with stored_as("select", "table.json", two_unresolved):
        text, _ = written("pair")
    assert "came first in a comparison of two" in text
    assert "did not settle whether corners and edge_control are needed" in text
    assert not re.search("in advance|smallest|No selection or comparison", text)


def test_a_losing_player_is_called_so_first(selection):
    metrics = subject("select").metrics
    figure = "{elo:+.0f} Elo ({elo_low:+.0f} to {elo_high:+.0f})".format(**metrics)
    opening = f"SUMMARY At depth 1 the evaluator is weaker than the baseline, at {figure}"
    assert opening in (text := written("select")[0])
    assert "It is weaker than the baseline" in text[:300]
    exported = invoke(["export", "konane", "select", "--size", 6, "--out", "weak.py"])
    for shown in (selection, exported):
        assert f"weaker than baseline at depth 1: {figure}. Try" in shown.splitlines()[0]


def test_an_experiment_warns_only_of_a_losing_player(comparison):
    poor = plytune.ablate("konane", features="corners,edge_control", **SMALL | {"games": 400})
    assert "weaker than baseline" in poor.notes[0]
    assert not any("weaker than baseline" in note for note in comparison.notes)


@pytest.mark.parametrize(
    ("budget", "sampler", "other", "said", "unsaid"),
    [
        (1000, "cmaes", "mobility", "only one generation", "mean of the later|opposites"),
        (2000, "spsa", "corners", "only two generations", "mean of the later|centre of the search"),
    ],
)
def test_a_short_sweep_is_told_as_it_ran(logged_runs, budget, sampler, other, said, unsaid):
    Path("grid.toml").write_text(
        f'games = "konane"\nsizes = 6\nfeatures = ["parity", "{other}"]\ndepths = 1\n'
        f'samplers = "{sampler}"\nbudget = {budget}\nconfirm_games = 40\n'
    )
    result = plytune.sweep("grid.toml", name=sampler)
    assert any("weaker than baseline" in note for note in result.notes) == (other != "mobility")
    text, _ = written(sampler)
    assert said in text
    assert not re.search(unsaid, text)

    with pytest.raises(InputError, match="is a sweep") as refusal:
        plytune.export("konane", sampler, size=6, out="swept.py")
    [cell] = shlex.split(str(refusal.value).partition("highest rated is")[2].rstrip("."))
    assert cell == f"{sampler}/{result.rows['name'][result.rows['elo'].idxmax()]}"
    assert plytune.export("konane", cell, size=6, out=f"{other}.py").path.exists()


def test_a_tune_of_the_search_is_written_up(logged_runs):
    options = {"size": 6, "nodes": 30, "games": 60, "confirm_games": 10}
    with patch.object(Engine, "selective", property(lambda engine: engine)):  # compiles nothing
        result = plytune.tune("konane", search=True, start="baseline", name="search", **options)
    text, report = written("search")
    assert all(str(each.match) in text for each in result.confirmations)
    assert all(f"{each.name} (" in text for each in result.parameters)
    assert "over 60 games at 30 nodes" in text
    check_command_line(report[report.index("plytune tune") :])


def assert_no_folders(name, *files):
    labels = []
    with patch("matplotlib.text.Text.set_text", lambda _, text: labels.append(str(text))):
        result = plytune.report(name, out=name)
    texts = [path.read_text("utf-8") for path in result.paths if path.suffix != ".png"]
    for text in texts:
        assert all(file in text for file in files)
    assert not re.search("Secret|hw 3|claims", " ".join([*texts, *labels]))
    return result


@few_trials()
def test_a_program_given_by_its_path_is_known_by_its_name(logged_runs):
    (path := logged_runs / "greedy.py").write_text(PROGRAM)
    options = {"size": 6, "depth": 1, "games": 8, "confirm_games": 4, "jobs": 1}
    with patch("experiments.programs.tuning.fit_constants", return_value=None):  # which is slow
        plytune.tune("konane", program=path, name="program", **options)
    assert_no_folders("program", "greedy.py")
    assert written("program")[0].startswith('The program "greedy.py" for Konane')
    assert "forfeit" not in written("program")[0]

    def forfeited(result):
        result["validation"] |= {"caveat": "rests on 3 forfeits", "verdict": "no verdict"}

    def forfeited_in_an_earlier_release(result):
        del result["validation"]["caveat"]
        result["notes"] = [f"{path} was late with 7 of its moves, which became random."]

    for edit in (forfeited, forfeited_in_an_earlier_release):
        with stored_as("program", "result.json", edit):
            text, _ = written("program")
        assert re.search(
            r"Elo \([^)]+\) \[[^]]*forfeits[^]]*\][\w ]+, so there is no verdict", text
        )


@pytest.mark.parametrize("played_program", [True, False])
def test_a_stand_in_s_gain_is_not_credited_to_the_program(played_program):
    match = SimpleNamespace(**interval(798, 100), games=400, verdict="stronger")
    counts = {"tried": 9, "positions": 9, "finalists": 1, "kept": [], "examples": {}}
    notes = ["The search in mine.py has a bug. At depth 2 it plays a1."]
    found = {"name": "shape", "description": "Pairs.", "effect": "good", "verdict": "helps"}
    run = SimpleNamespace(
        name="found",
        game=load_game("konane", 6),
        params={"program": "mine.py", "depth": "2"},
        rows=[found | interval(700, 100)],
        discovery=SimpleNamespace(
            **counts, validation=match, notes=notes, depth=2, played_program=played_program
        ),
    )
    text = " ".join(as_text(Document("Title", [], discovery.sections(run))).split())
    assert "SUMMARY The search in mine.py has a bug. A search found" in text
    assert (
        text.count("[played by a stand-in") == text.count("no verdict") == 2 * (not played_program)
    )
    assert ("added alone to the program" in text) == played_program


def test_a_depth_study_shows_the_forfeits_beside_each_figure(logged_runs):
    (path := logged_runs / "fails.py").write_text(PROGRAM.replace("        return max(", CRASH))
    options = ["--size", 6, "--depths", "1,2", "--games", 8, "--jobs", 1, "--name", "depths"]
    shown = invoke(["depths", "konane", path, *options])
    assert_no_folders("depths", "fails.py")
    for text in (shown, written("depths")[0]):
        figures = re.findall(r"Elo \([^)]+\)( \[rests on \d+ forfeits\])?", text)
        assert figures and all(figures)


def test_a_tournament_with_broken_files_names_no_folder(logged_runs):
    (logged_runs / "broken.py").write_text("def (")
    (logged_runs / "crashes.py").write_text(PROGRAM.replace("        return max(", CRASH))
    players = [logged_runs / "broken.py", logged_runs / "crashes.py", "first", "random"]
    plytune.tournament("konane", players, size=6, depth=1, jobs=1, name="cup")
    assert_no_folders("cup", "broken.py", "crashes.py")


def test_the_advice_keeps_the_path_that_the_write_up_loses(ablation, logged_runs):
    notes = assert_no_folders("by path").notes
    assert "--player mine.json" in written("by path")[1]
    assert any(str(logged_runs / "mine.json") in note for note in notes)
