"""Round robins: verdicts, tables, the record in MLflow, and resuming."""

import csv
import io
import json
import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from kit_support import write_files
from player_habits import DEPTH, EXCLUDED, FAULTY, HABITS, MEMORY_MB, SCAFFOLD, konane_file

import plytune
from classroom.courses.checkers import COURSE as CHECKERS
from classroom.courses.konane import COURSE as KONANE
from classroom.kit import kit_files
from classroom.submissions.reader import read_download
from classroom.tournament.standings import Meeting, standings_table, winners_stand
from evolve.play.referee.game import Outcome
from evolve.players.host.outcomes import Fault, LoadProblem
from evolve.players.host.program_files import ProgramFiles
from evolve.players.worker.limits import unenforced_limits
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from games import load_game

pytestmark = pytest.mark.usefixtures("workspace")


def games_of(result):
    return json.loads((result.paths[0].parent / "games.json").read_text())


def by_name(table):
    return {row.name: row for row in table.itertuples()}


def test_the_tables_agree_with_the_games_replayed_and_mlflow_has_them():
    players = ["random", "baseline@1", "baseline", "first"]
    result = plytune.tournament("konane", players, size=6, depth=3, time=600, rounds=4)
    game, points, starts = load_game("konane", 6), Counter(), Counter()
    for played in games_of(result):
        position = game.parse_position(played["start"])
        for move in played["moves"]:
            position = game.play(position, game.parse_move(position, move))
        assert not game.legal_moves(position)
        assert played["result"] == ("0-1", "1-0")[position.side]
        by_side = played["first"], played["second"]
        points[by_side[1 - position.side], by_side[position.side]] += 1
        starts[played["start"], by_side] += 1
    assert len(starts) == sum(starts.values()) == 4 * 12

    names = list(result.standings["name"])
    for row, (name, *cells) in zip(
        result.standings.itertuples(), result.cross_table.to_numpy(), strict=True
    ):
        assert [each for each in cells if each == each] == [
            points[name, other] for other in names if other != name
        ]
        assert (row.points, row.games) == (sum(points[name, other] for other in names), 24)
        assert row.elo_low < row.elo < row.elo_high
    assert result.winners == ["baseline"]
    assert result.standings["elo"].idxmax() == 0

    tracked = Tracker(Workspace()).find(result.run_id)
    logged = json.loads(tracked.read_text("result.json"))
    assert [row["name"] for row in logged["standings"]] == names
    assert (logged["winners"], logged["settings"]["rounds"]) == (["baseline"], 4)
    assert json.loads(tracked.read_text("games.json")) == games_of(result)


def test_ties_share_first_place_and_no_opening_is_repeated():
    result = plytune.tournament("konane", ["first", "first"], size=4, rounds=500)
    assert result.winners == ["first", "first (2)"]
    assert list(result.standings["rank"]) == [1, 1]
    starts = Counter(played["start"] for played in games_of(result))
    assert set(starts.values()) == {2}
    assert f"ran out after {len(starts)} of 500" in result.notes[0]


@pytest.mark.slow
def test_a_folder_of_bad_habits_gets_its_verdicts(tmp_path):
    faulty = [HABITS[name] for name in ("illegal_move", "raises_from_depth_3")]
    faulty += [h for h in FAULTY if h.verdict is Fault.OUT_OF_MEMORY and not unenforced_limits()]
    playing = [HABITS[name] for name in ("extended_scaffold", "edits_the_board")]
    playing += [h for h in EXCLUDED if h.verdict is LoadProblem.PYTHON_2]  # once converted
    refused = [h for h in EXCLUDED if h not in playing]
    for habit in (*faulty, *playing, *refused):
        habit.write(tmp_path / "class")
    result = plytune.tournament("konane", "class", size=4, depth=DEPTH, time=60, memory=MEMORY_MB)

    standings, excluded = by_name(result.standings), by_name(result.excluded)
    assert len(standings) == len(faulty + playing) and len(excluded) == len(refused)
    for habit in refused:
        reason = excluded[f"{habit.name}/{habit.name}.py"].reason
        assert habit.says in reason and (habit.line is None or f".py:{habit.line}:" in reason)
    for habit in playing:
        row = standings[f"{habit.name}/{habit.name}.py"]
        assert (row.forfeits, row.points) == (0, len(playing) - 1)  # none for walkovers
    for habit in faulty:
        reasons = [g["reason"] for g in games_of(result) if g["first"].startswith(habit.name)]
        assert all(f"forfeits: {habit.verdict.value}" in each for each in reasons)
        assert all(habit.says in each for each in reasons)
        assert any(habit.says in note and "no one points" in note for note in result.notes)
    listed = [row["name"] for row in csv.DictReader(result.paths[0].open())]
    assert listed == [*standings, *excluded]


def test_every_event_with_a_course_file_names_the_limits_not_enforced(tmp_path, monkeypatch):
    monkeypatch.setattr("evolve.players.worker.limits.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    entry, small = HABITS["edits_the_board"].write(tmp_path), {"size": 4, "depth": 1}
    for result in (
        plytune.tournament("konane", [entry, "first"], **small),
        plytune.match("konane", entry, "first", games=2, **small),
        plytune.play("konane", entry, text=True, output=io.StringIO(), **small),
    ):
        assert sum("are not ended on this system" in note for note in result.notes) == 1


@pytest.mark.thorough
def test_a_late_move_becomes_a_random_one(tmp_path):
    entry = HABITS["loops_for_ever"].write(tmp_path)
    result = plytune.tournament("konane", [entry, "first"], size=4, time=0.05)
    looper, games = by_name(result.standings)[str(entry)], games_of(result)
    turns = [list(range(side, len(games[side]["moves"]), 2)) for side in range(2)]
    assert [played["late"] for played in games] == turns
    assert (looper.timeouts, looper.forfeits) == (len(turns[0] + turns[1]), 0)


@pytest.mark.thorough
def test_only_an_edited_file_plays_again(tmp_path):
    def logging(name, thinking=""):
        return konane_file(f"open({str(tmp_path / name)!r}, 'a').write('.')\n{thinking}")

    def play():
        for log in tmp_path.glob("*.log"):
            log.unlink()
        result = plytune.tournament("konane", ["class", "random"], size=4, time=60, name="cup")
        return result, {log.stem: len(log.read_text()) for log in tmp_path.glob("*.log")}

    write_files(tmp_path / "class", {"=a.py": logging("a.log"), "b.py": logging("b.log")})
    first, asked = play()
    games = games_of(first)
    again, asked_again = play()
    assert asked_again == {"a": 3, "b": 3}  # the rehearsal
    assert again.standings.equals(first.standings) and games_of(again) == games
    assert "'=a.py" in [row["name"] for row in csv.DictReader(first.paths[0].open())]

    write_files(tmp_path / "class", {"b.py": logging("b.log", "return None")})
    edited, asked_after = play()
    assert by_name(edited.standings)["b.py"].forfeits == 4
    assert asked_after["a"] == 4 < asked["a"]  # and its one move before b forfeits as White

    write_files(tmp_path / "class", {"late.py": logging("late.log")})
    joined, asked_last = play()
    assert asked_last["b"] == 3 + 2  # one forfeit with each colour, against the late entry alone
    assert all(played in games_of(joined) for played in games_of(edited))
    assert by_name(joined.standings)["late.py"].games == 4  # those against b give no points


def test_forfeits_that_decide_first_place_leave_no_winner(tmp_path):
    entry = HABITS["gives_up"].write(tmp_path)
    result = plytune.tournament("konane", [entry, "first"], size=4, time=60, name="two")
    assert result.winners == [] and result.outcome.startswith("No verdict")
    assert list(result.standings["caveat"]) == ["rests on 2 forfeits"] * 2
    assert "rests on 2 forfeits" in result.paths[0].read_text()
    text = write_up("two")
    assert "no verdict on first place" in text and "The winner is" not in text
    assert "Elo (" in text and not re.search(r"Elo \([^)]*\)(?! \[rests on 2 forfeits)", text)


def test_walkovers_rate_nobody_and_a_write_up_names_no_folder(tmp_path):
    folder = tmp_path / "private"
    entries = [HABITS[name].write(folder) for name in ("gives_up", "syntax_error")]
    options = {"size": 6, "depth": 2, "time": 60, "rounds": 3}
    alone = plytune.tournament("konane", ["baseline", "first"], **options)
    result = plytune.tournament("konane", [*entries, "baseline", "first"], name="all", **options)
    assert result.winners == alone.winners == ["baseline"]
    assert result.standings.iloc[:2].equals(alone.standings)
    assert result.standings["elo"].isna().tolist() == [False, False, True]
    assert "Winner: baseline" in result._repr_html_()
    text = write_up("all")
    assert "syntax_error.py" in text and "private" not in text and tmp_path.name not in text


def write_up(name):
    plytune.report(name, out=name)
    files = [path for path in Path(name).iterdir() if path.suffix in (".md", ".txt")]
    return " ".join(" ".join(path.read_text() for path in files).replace("\\", "").split())


@pytest.mark.parametrize(("late_in", "stands"), [((0, 1), False), ((1, 2), True), (None, True)])
def test_late_moves_void_first_place_only_if_they_could_change_it(late_in, stands):
    """0 beats 1 and 2 twice each, and 1 and 2 split. The second of `late_in` is late in those."""
    results = []
    for players, points in {(0, 1): (2, 0), (0, 2): (2, 0), (1, 2): (2, 2)}.items():
        pair = [Outcome(half_points=each) for each in points]
        if players == late_in:
            pair[0].late[1].append(5)
            pair[1].late[0].append(4)
        results.append((Meeting(players, 1, None), pair))
    assert winners_stand(results) == stands
    caveats = standings_table("abc", results, results).sort_index()["caveat"]
    expected = "rests on 2 late moves played at random"
    assert [each for each in range(3) if caveats[each] == expected] == list(late_in or ())


def test_players_may_join_a_named_event_but_not_leave_it():
    def hold(*players):
        return plytune.tournament("konane", players, size=4, depth=1, time=60, name="cup")

    hold("first", "random")
    standings = hold("first", "random", "baseline").paths[0]
    before = standings.read_text()
    for players, missing in ((("first", "random"), "baseline"), (("baseline", "first"), "random")):
        with pytest.raises(plytune.InputError, match=f"also has {missing}, whose"):
            hold(*players)
    assert standings.read_text() == before
    assert len(hold("baseline", "random", "first").standings) == 3


def test_an_edited_package_plays_again(tmp_path):
    def forfeits(move):
        write_files(tmp_path, {"a/util/__init__.py": f"GIVES_UP = {move}\n"})
        result = plytune.tournament("konane", ["a/a.py", "first"], size=4, time=60, name="cup")
        return result.standings["forfeits"].sum()

    write_files(tmp_path, {"a/a.py": konane_file("import util\nif util.GIVES_UP: return None")})
    assert (forfeits(True), forfeits(False)) == (2, 0)


@pytest.mark.parametrize(
    "logs",
    [
        "print(1, file=open({!r}, 'a'), flush=True)",
        "import logging; logging.FileHandler({!r}).emit(logging.makeLogRecord(dict()))",
    ],
)
def test_a_file_that_keeps_a_log_has_not_changed(logs, tmp_path):
    log = tmp_path / "moves.log"
    write_files(tmp_path, {"a.py": konane_file(logs.format(str(log)))})
    result = plytune.tournament("konane", ["a.py", "first"], size=4, time=60)
    assert log.read_text() and not result.standings["forfeits"].any()


def test_heuristics_alone_play_under_one_search(tmp_path):
    source = (
        "def heuristic(board):\n    return board.scores()[1] - board.scores()[0]\n"
        "class ComputerPlayer:\n    def __init__(self, *given): pass\n"
        "    def chooseMove(self, board): return None\n"
    )
    write_files(tmp_path, {"discs.py": source})
    for heuristics_only, forfeits in ((False, 2), (True, 0)):
        options = {"depth": 1, "time": 60, "heuristics_only": heuristics_only}
        result = plytune.tournament("othello", ["discs.py", "first"], **options)
        assert by_name(result.standings)["discs.py"].forfeits == forfeits


def test_scaffolds_and_helpers_in_a_folder_are_not_entries(tmp_path):
    files = {"konane.py": SCAFFOLD, "alarm.py": "", "tools.py": "", "table.txt": "1"}
    files |= {"a.py": "import b, tools\nopen('table.txt')", "b.py": konane_file()}
    folder = write_files(tmp_path / "konane", files)
    assert [each.shown for each in read_download(KONANE, str(folder)).submissions] == ["b.py"]
    hashes = [ProgramFiles.of(folder / "a.py").fingerprint()]
    for name in ("unrelated.txt", "tools.py", "table.txt"):
        (folder / name).write_text("2")
        hashes.append(ProgramFiles.of(folder / "a.py").fingerprint())
    assert hashes[0] == hashes[1] and len(set(hashes)) == 3
    project = write_files(tmp_path / "checkers", kit_files("checkers"))
    (found,) = read_download(CHECKERS, str(project)).submissions
    assert found.path == project / CHECKERS.student_file


@pytest.mark.parametrize(
    ("players", "options", "says"),
    [
        (["random"], {}, "needs two players"),
        (["random", "missing.py"], {}, "no player file missing.py"),
        (["random", "workspace"], {}, "holds no player files"),
        (["random", "first"], {"time": 0}, "time must be"),
        (["random", "first"], {"rounds": 0}, "--rounds"),
        (["random", "first"], {"memory": 1}, "--memory"),
        (["random", "first"], {"heuristics_only": True, "depth": 2}, "is for othello"),
    ],
)
def test_bad_input_starts_no_run(players, options, says):
    with pytest.raises(plytune.InputError, match=says):
        plytune.tournament("konane", players, **options)
    assert not Workspace().records()
