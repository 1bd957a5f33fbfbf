"""Write-ups of every kind of run, checked against what MLflow itself returns."""

import csv
import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from unittest.mock import patch

import pytest
from manual import on_a_small_budget
from mlflow import MlflowClient
from support import (
    BURIED,
    COURSE_GAMES,
    blank_plots,
    check_command_line,
    invoke,
    small_fixed_budgets,
)

import plytune
import plytune.api.reporting  # which adds the write-up of a tournament
from experiments.runs.workspace import Workspace
from features import LIBRARIES
from features.evaluator import Evaluator
from features.plugins import library_with
from features.weights import Weights
from games import load_game
from plytune import InputError
from reports import boards, write_up
from reports.document import Aside, Commands, Detail, Document, Paragraph, Section
from reports.pattern_pictures import sightings
from reports.plain_text import as_text

SMALL = {"size": 6, "depth": 1, "games": 1000, "features": "mobility,corners"}
ODD_NAME = "=1+1 <script>alert('Zoë')</script>\n\"two\""
ODD_AUTHOR = 'Zoë <script>alert("a")</script>\nO\'Neil [x](y)'
# Its kernel is the example's, which is compiled already.
PLUGIN = f'''{BURIED.read_text()}
open("ran", "w").close()
buried.__doc__ = """Counts <script>alert("é")</script> and 'quotes'
on a second line."""
'''
ELO = r"([-+]\d+) Elo \(([-+]\d+) to ([-+]\d+)\)"


@pytest.fixture(scope="module")
@small_fixed_budgets()
@blank_plots()
def logged_runs(tmp_path_factory, empty_database):
    """A workspace with one small run of each kind."""
    folder = tmp_path_factory.mktemp("reports")
    (folder / "mlflow.db").write_bytes(empty_database)
    (folder / "grid.toml").write_text(
        'games = "konane"\nsizes = 5\nfeatures = "mobility"\ndepths = 1\n'
        "budget = 1\nconfirm_games = 10\n"
    )
    here = {"workspace": folder}
    plytune.select("konane", **SMALL, name="select", **here)
    plytune.tune("konane", **SMALL, confirm_games=200, name="tune", **here)
    plytune.ablate("konane", **SMALL, name="ablate", **here)
    plytune.depths("konane", "tune", size=6, depths="1,2,3", games=100, name="depths", **here)
    plytune.depths("konane", "baseline", size=5, depths="1", games=2, name="one depth", **here)
    plytune.compare(
        "konane", ["mobility", "corners"], size=5, depth=1, games=200, name="compare", **here
    )
    plytune.sweep(folder / "grid.toml", name="sweep", **here)
    plytune.tournament("konane", ["first", "random"], size=4, depth=1, name="cup", **here)
    brief = {"depth": 1, "games": 40, "confirm_games": 2, **here}
    plytune.fit("konane", size=5, features="mobility", name=ODD_NAME, **brief)
    for game in COURSE_GAMES:
        plytune.fit(game, features="all", phases=12, name=game, **brief)
    return folder


def compose(logged_runs, name, *authors):
    return write_up.compose(write_up.find_subject(Workspace(logged_runs), name), authors)


def prose(logged_runs, name):
    return " ".join(as_text(compose(logged_runs, name)).split())


def commands_in(advice):
    return [note[note.index("plytune ") :] for note in advice if ": plytune " in note]


def mlflow_run(logged_runs, name):
    client = MlflowClient(f"sqlite:///{logged_runs}/mlflow.db")
    experiments = [each.experiment_id for each in client.search_experiments()]
    [run] = [each for each in client.search_runs(experiments) if each.info.run_name == name]
    return client, run


def artifact(logged_runs, name, file):
    client, run = mlflow_run(logged_runs, name)
    return json.loads(Path(client.download_artifacts(run.info.run_id, file)).read_text())


def intervals_in(data):
    """Every Elo with its interval in some JSON, rounded."""
    if isinstance(data, dict):
        for key, low in data.items():
            if key.endswith("_low") and low is not None:
                yield tuple(round(data[key[:-4] + end]) for end in ("", "_low", "_high"))
        data = list(data.values())
    for item in data if isinstance(data, list) else []:
        yield from intervals_in(item)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "name",
    [
        "select",
        "tune",
        "ablate",
        "depths",
        "one depth",
        "compare",
        "sweep",
        "cup",
        ODD_NAME,
        *COURSE_GAMES,
    ],
)
def test_every_text_fills_one_or_two_pages_and_names_real_commands(logged_runs, name):
    document = compose(logged_runs, name, "First Partner", "Second Partner")
    text = as_text(document)
    assert text.startswith("Authors: First Partner, Second Partner\n")
    assert len(text.split()) <= 1000
    assert len(text.partition("\n")[2].split()) >= 450  # even with no authors
    assert max(map(len, text.splitlines())) <= 80
    assert not re.search(r"MISSING|plytune \w+ (konane|othello|checkers)| --\w", text)
    assert "generated by plytune" in " ".join(text.split())
    assert mlflow_run(logged_runs, name)[1].info.run_id in text

    blocks = [b for each in document.sections for b in each.blocks if isinstance(b, Commands)]
    lines = [line for block in blocks for line in block.lines if line.startswith("plytune ")]
    assert lines
    for line in [*lines, *commands_in(document.advice)]:
        check_command_line(line)


def test_the_numbers_are_those_in_mlflow(logged_runs):
    text, metrics = prose(logged_runs, "tune"), mlflow_run(logged_runs, "tune")[1].data.metrics
    result, profile = (
        artifact(logged_runs, "tune", f"{file}.json") for file in ("result", "profile")
    )
    tables = [artifact(logged_runs, name, "table.json") for name in ("select", "ablate", "depths")]
    stated = [tuple(map(int, each)) for each in re.findall(ELO, text)]
    assert stated[0] == tuple(round(metrics[key]) for key in ("elo", "elo_low", "elo_high"))
    assert len(set(stated)) >= 6
    assert set(stated) <= set(intervals_in([result, tables]))

    match = result["validation"]
    assert f"won {match['wins']} and lost {match['losses']} of {match['games']} games" in text
    assert f"over {metrics['games']:,.0f} games at depth 1" in text
    assert [stage["name"] for stage in result["stages"]] == ["Choosing a start", "Tuning by games"]
    for stage in result["stages"]:
        gain = stage["gain"] and f"added {round(stage['gain']['elo']):+d} Elo"
        assert f"{stage['name']} {gain or 'found nothing better'}" in text
    assert f"{profile['positions']:,} positions" in text
    for stage, share in profile["accuracy"].items():
        assert f"{100 * share:.0f}% of {stage}" in text
    nanoseconds = float(re.search(r"takes ([\d.]+) nanoseconds", text)[1])
    assert nanoseconds == pytest.approx(metrics["evaluation_ns"], abs=0.5)
    for name, weight in artifact(logged_runs, "tune", "weights.json")["weights"].items():
        assert float(re.search(rf"{name} \((\S+)\):", text)[1]) == pytest.approx(weight, rel=0.005)


@pytest.mark.parametrize("name", ["select", "ablate", "compare", "depths", "sweep", "cup"])
def test_an_experiments_ratings_are_those_in_mlflow(logged_runs, name):
    related = ["select", "ablate", "depths"] if name in ("select", "ablate") else []
    file = "result.json" if name == "cup" else "table.json"
    logged = [artifact(logged_runs, each, file) for each in (name, *related)]
    stated = {tuple(map(int, each)) for each in re.findall(ELO, prose(logged_runs, name))}
    assert stated
    assert stated <= set(intervals_in([logged, mlflow_run(logged_runs, name)[1].data.metrics]))


def test_related_runs_are_cited_and_missing_ones_are_asked_for(logged_runs):
    assert 'run "ablate"' in prose(logged_runs, "tune")
    assert 'run "depths"' in prose(logged_runs, "tune")
    other_board = prose(logged_runs, "konane")
    assert 'run "ablate"' not in other_board
    assert 'run "depths"' not in other_board
    assert commands_in(compose(logged_runs, "konane").advice)[-2:] == [
        "plytune ablate konane --features all --phases 12",
        "plytune depths konane konane",
    ]


@pytest.mark.thorough
@pytest.mark.parametrize("features", ["mobility,corners", "mobility,corner_13"])
def test_the_advice_works(workspace, small_budgets, features):
    place = {"workspace": workspace.rename("elsewhere")}
    brief = {"size": 5, "depth": 1, "games": 40, "confirm_games": 2, **place}
    plytune.tune("konane", features=features, start="baseline", name="mine", **brief)
    notes = plytune.report("mine", out="out", **place).notes
    assert len(notes) >= 3
    with patch.object(plytune, "select", on_a_small_budget("select")):
        for line in commands_in(notes):
            invoke([*shlex.split(line)[1:], *["--games", 40] * ("--games" not in line)])
    assert plytune.report("mine", out="out", **place).notes == []
    text = " ".join(Path("out/evalDescription.txt").read_text().split())
    ending = r"\. " if "did not win a race" in text else f": .*?{ELO}"
    assert re.search(rf'SUMMARY Tuning [\w ]+ its start, [\w -]+"baseline"{ending}', text)


def test_a_run_too_short_to_show_anything_says_so(logged_runs):
    text = prose(logged_runs, ODD_NAME)
    assert "inconclusive: the run is too short to show anything" in text
    assert "stronger" not in text
    assert "--confirm-games 2000" in compose(logged_runs, ODD_NAME).advice[0]


def test_negative_weights_and_duplicates_are_explained(logged_runs):
    text = prose(logged_runs, "othello")
    assert re.search(r"The negative weights? of \w+", text)
    first, second = re.search(r"features (\w+) and (\w+) duplicate each other", text).groups()
    profiles = {
        each["name"]: each for each in artifact(logged_runs, "othello", "profile.json")["features"]
    }
    assert second in profiles[first]["duplicates"]


def test_the_least_needed_sentences_go_first():
    def sentence(word):
        return f"{word} " * 400

    text = Paragraph(Detail(sentence("detail")), sentence("main"), Aside(sentence("aside")))
    words = set(as_text(Document("Title", [], [Section("Section", text)])).split())
    assert words == {"Title", "SECTION", "main", "aside"}


def test_a_table_s_best_and_worst_are_those_that_it_was_given():
    game, pattern = load_game("othello"), LIBRARIES["othello"].patterns["diagonal_4"]
    table = [0] * pattern.length
    table[abs(pattern.numbers[1 + 3 + 9 + 27]) - 1] = 50  # four of the mover's discs
    table[abs(pattern.numbers[2 * (1 + 3 + 9 + 27)]) - 1] = -50
    weights = Weights(game="othello", weights={pattern.name: 2}, tables={pattern.name: [table]})
    evaluator = Evaluator.of(weights, game, LIBRARIES["othello"])
    best, _, worst = sightings(evaluator, pattern, boards.sample_positions(game))
    assert best.points - worst.points == pytest.approx(200)
    assert all(best.planes[0] >> square & 1 for square in best.squares)
    assert all(worst.planes[1] >> square & 1 for square in worst.squares)


def test_the_files_are_whole_attached_and_keep_names_as_text(logged_runs, tmp_path):
    result = plytune.report(ODD_NAME, out=tmp_path, author=ODD_AUTHOR, workspace=logged_runs)
    page, markdown = Page(tmp_path / "report.html"), (tmp_path / "report.md").read_text("utf-8")
    assert "script" not in page.tags
    assert ODD_NAME.replace("\n", " ") in page.text
    assert ODD_AUTHOR.replace("\n", " ") in page.text
    assert "<script>" not in re.sub(r"(?m)^    .*", "", markdown)  # indented lines are code
    assert "[x](y)" not in markdown

    pictures = re.findall(r"!\[\w+\]\((.+)\)", markdown)
    assert len(pictures) == len(page.links) == 5
    assert all(link.startswith("data:image/png;base64,") for link in page.links)
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in pictures)
    client, run = mlflow_run(logged_runs, ODD_NAME)
    attached = {each.path for each in client.list_artifacts(run.info.run_id, "report")}
    assert attached == {f"report/{path.name}" for path in result.paths}


def test_names_stay_text_in_a_csv(logged_runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Weights(game="konane", weights={"mobility": 1}).save(Path("=1+1"))
    event = plytune.tournament("konane", ["=1+1", "first"], size=4, depth=1, workspace=logged_runs)
    tables = [path for path in event.paths if path.suffix == ".csv"]
    cells = [c for path in tables for row in csv.reader(path.read_text().splitlines()) for c in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.usefixtures("small_budgets")
def test_a_plugin_runs_only_if_it_is_given(logged_runs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plugin, mark = tmp_path / "mine.py", tmp_path / "ran"
    plugin.write_text(PLUGIN, "utf-8")
    brief = {"size": 4, "depth": 1, "games": 40, "confirm_games": 2, "workspace": logged_runs}
    plytune.fit("konane", features="mobility,buried", plugin=plugin, name="mine", **brief)

    mark.unlink()
    library_with.cache_clear()
    notes = plytune.report("mine", out=tmp_path, workspace=logged_runs).notes
    page = Page(tmp_path / "report.html")
    assert not mark.exists()
    assert any("--plugin" in note for note in notes)
    assert "script" not in page.tags
    assert "Counts <script>alert(\"é\")</script> and 'quotes' on a second line." in page.text

    paths = plytune.report("mine", out=tmp_path, plugin=plugin, workspace=logged_runs).paths
    assert tmp_path / "example.png" in paths
    plugin.write_text(plugin.read_text("utf-8") + "# edited\n", "utf-8")
    with pytest.raises(InputError, match="did not use this version"):
        plytune.report("mine", out=tmp_path, plugin=plugin, workspace=logged_runs)


@blank_plots()
def test_an_edited_text_is_not_overwritten_unasked(logged_runs, tmp_path):
    text = tmp_path / "evalDescription.txt"
    plytune.report("cup", out=tmp_path, workspace=logged_runs)
    plytune.report("sweep", out=tmp_path, workspace=logged_runs)
    text.write_text("my own words")
    with pytest.raises(InputError, match="--force"):
        plytune.report("cup", out=tmp_path, workspace=logged_runs)
    assert text.read_text() == "my own words"
    assert "sweep" in (tmp_path / "report.md").read_text()
    plytune.report("cup", out=tmp_path, force=True, workspace=logged_runs)
    assert "round robin" in text.read_text()


def test_a_report_needs_mlflow_alone(logged_runs, tmp_path, monkeypatch):
    expected = prose(logged_runs, "tune")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{logged_runs}/mlflow.db")
    assert prose(tmp_path / "empty", "tune") == expected


def test_an_unknown_run_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="run"):
        plytune.report("nothing", out=tmp_path / "out", workspace=tmp_path / "runs")
    assert not list(tmp_path.iterdir())
