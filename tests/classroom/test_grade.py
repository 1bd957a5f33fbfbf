"""`grade`: each mistake fails its check, each right style passes, and a class gets its marks."""

import csv
import json
import shlex

import pytest
from assignments import AUTHORS, CORRECT, DESCRIPTION, MUTANTS
from kit_support import write_files
from player_habits import HABITS, MEMORY_MB, konane_file
from support import sampled

import plytune
from classroom.courses import find_course
from classroom.grading import marking

pytestmark = pytest.mark.usefixtures("workspace")
BY_NAME = {str(each): each for each in MUTANTS + CORRECT}


def only_row(result):
    (row,) = result.rows.itertuples()
    return row


@pytest.mark.slow
@pytest.mark.parametrize("mutant", sampled(MUTANTS, 6), ids=str)
def test_a_mistake_fails_its_check(mutant, tmp_path):
    seconds = 0.5 if mutant.fails == "in_time" else 60
    row = only_row(
        plytune.grade(mutant.course, mutant.write(tmp_path), check=mutant.fails, time=seconds)
    )
    assert row.checks == {mutant.fails: "fail"}, row.feedback


@pytest.mark.slow
@pytest.mark.parametrize("solution", sampled(CORRECT, 6), ids=str)
def test_a_right_program_passes_in_any_style(solution, tmp_path):
    row = only_row(plytune.grade(solution.course, solution.write(tmp_path), games=2, time=60))
    assert set(row.checks.values()) == {"pass"}, row.feedback
    assert row.rank == 1


@pytest.mark.thorough
@pytest.mark.parametrize("game", ["konane", "othello", "checkers-classroom"])
def test_an_export_passes(game, tmp_path):
    file = tmp_path / "mine" / find_course(game).student_file
    plytune.export(game, "champion", out=file, author=AUTHORS)
    write_files(tmp_path / "mine", {"evalDescription.txt": DESCRIPTION})
    row = only_row(plytune.grade(game, file, games=2, time=60))
    assert set(row.checks.values()) == {"pass"}, row.feedback
    assert row.rank == 1


def test_a_failure_shows_a_position_that_plytune_reads_and_the_command_that_replays_it(tmp_path):
    for name in ("othello-last_tie", "othello-fail_hard"):
        BY_NAME[name].write(tmp_path / "my class")
    result = plytune.grade("othello", "my class", check="tie_break", out="marks")
    row = result.rows.set_index("name").loc["last_tie"]
    lines = dict(line.split(": ", 1) for line in row.feedback["tie_break"].splitlines()[-3:])
    squares = [
        (int(m[1]), ord(m[0]) - 96) for m in plytune.moves("othello", lines["Position"]).moves
    ]
    assert lines["Expected"].startswith(str(min(squares))) and lines["Observed"] == str(
        max(squares)
    )
    assert shlex.split(row.replay)[2:] == ["othello", "my class", "--student=last_tie"]
    again = only_row(plytune.grade("othello", "my class", check="tie_break", student="last_tie"))
    assert again.feedback == row.feedback
    page = (tmp_path / "marks/students/last_tie/feedback.html").read_text()
    assert lines["Position"] in page and "--student=last_tie --check tie_break" in page


@pytest.mark.slow
def test_everyone_has_a_row_names_stay_text_and_an_interruption_is_no_mark(tmp_path, monkeypatch):
    students = {
        "=1+1": konane_file(),
        "<b>": HABITS["eats_memory"].source,
        "Looper": HABITS["loops_for_ever"].source,
        "Misspelt": konane_file().replace("getMove", "getmove"),
    }
    files = {
        f"{name}_{n}_assignsubmission_file_/minimax.py": text
        for n, (name, text) in enumerate(students.items())
    }
    write_files(tmp_path / "class", files | {"Empty_9_assignsubmission_file_/notes.pdf": ""})
    (tmp_path / "rubric.toml").write_text(
        "skip_credit = 0.5\n[points]\nloads = 1\nlegal_moves = 4\n"
    )
    options = {
        "check": "loads,legal_moves,names",
        "rubric": "rubric.toml",
        "out": "marks",
        "jobs": 1,
    }
    options |= {"time": 0.25, "memory": MEMORY_MB}
    marked, mark = [], marking._Marker._mark

    def interrupted(self, program):
        marked.append(program.submission.name)
        if len(marked) == 3:
            raise KeyboardInterrupt
        return mark(self, program)

    monkeypatch.setattr(marking._Marker, "_mark", interrupted)
    with pytest.raises(KeyboardInterrupt):
        plytune.grade("konane", "class", **options)
    result = plytune.grade("konane", "class", **options)
    assert [marked.count(name) for name in marked[:3]] == [1, 1, 2]

    points = {"=1+1": 5, "<b>": 1, "Misspelt": 0, "Empty": 0}
    assert result.rows.set_index("name")["points"].dropna().to_dict() == points
    assert result.rows.set_index("name").loc["Looper"].checks["legal_moves"] == "review"
    assert "but it has getmove" in result.excluded.set_index("name").loc["Misspelt"].reason
    with (tmp_path / "marks/checks.csv").open() as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert len(rows) == 5 and (rows["'=1+1"]["points"], rows["'=1+1"]["out_of"]) == ("5.0", "5.0")
    pages = [path.read_text() for path in result.paths if path.suffix == ".html"]
    assert len(pages) == 6 and not any("<b>" in page for page in pages) and "&lt;b&gt;" in pages[0]
    for path in (tmp_path / "marks/students").glob("*/results.json"):
        given = json.loads(path.read_text())
        assert given["score"] == sum(test["score"] for test in given["tests"])


@pytest.mark.parametrize(
    ("options", "rubric", "says"),
    [
        ({"check": "prune"}, None, "Did you mean 'prunes'"),
        ({"student": "nobody"}, None, "Unknown student"),
        ({"time": 0}, None, "time must be"),
        ({"out": "."}, None, "index.html exists already"),
        ({}, "lods = 1", "Did you mean 'loads'"),
        ({}, "loads = -1", "0 or more"),
        ({}, 'loads = "five"', "must be a number"),
        ({}, "", "gives no points"),
    ],
)
def test_bad_input_is_refused_before_any_work(options, rubric, says, tmp_path):
    write_files(
        tmp_path, {"minimax.py": konane_file(), "index.html": "mine", "r.toml": rubric or ""}
    )
    with pytest.raises(plytune.InputError, match=says):
        plytune.grade(
            "konane", "minimax.py", rubric=None if rubric is None else "r.toml", **options
        )
    assert not (tmp_path / "workspace" / "runs").exists()
