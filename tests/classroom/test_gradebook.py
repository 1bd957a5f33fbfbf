"""`grade`'s results: no row is lost, the teacher decides, and the course systems take the files."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from kit_support import write_files
from player_habits import konane_file

import plytune
from classroom.grading import marking
from classroom.grading.verdicts import Excerpt, Marks, Verdict

pytestmark = pytest.mark.usefixtures("workspace")

ROOT = Path(__file__).parents[2]
PLAYER = konane_file()
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Konane player (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Quill, Pat",4101,70001,pq,A,9.00,,90.00
"Stone, Rae",4102,70002,rs,A,8.00,,80.00
"Muñoz, Zoë",4103,70003,zm,A,7.00,12.00,70.00
"Vale, Lee",4104,70004,lv,A,,EX,
"Student, Test",4105,,x1,A,,,
"""
MOODLE = """\
\ufeffIdentifier,"Full name","Email address",Group,Grade,"Maximum Grade",\
"Last modified (grade)","Feedback comments"
"Participant 11","Pat Quill",pq@example.org,Owls,,100.00,-,
"Participant 12","Rae Stone",rs@example.org,Owls,,100.00,-,
"Participant 13","Zoë Muñoz",zm@example.org,Larks,,100.00,-,
"Participant 14","Lee Vale",lv@example.org,Wrens,,100.00,-,
"""
PAIR = """\
submission_1001:
  :submitters:
  - {":name": Pat Quill, ":sid": '70001'}
  - {":name": Rae Stone, ":sid": '70002'}
"""


@pytest.fixture
def judged(monkeypatch):
    """The names of those judged so far. In place of the checks, a file states its own verdicts."""
    names = []

    def judge(program, checks):
        names.append(program.submission.name)
        said = program.submission.path.read_text().partition("\n")[0].split()[1:]
        if "raises" in said:
            raise KeyError("a fault of ours")
        statuses = dict(word.split("=") for word in said)
        excerpt = Excerpt("minimax.py", 8, 7, ["if a<b:", "    return '</pre>'"])
        return Marks(
            {
                c.name: Verdict(statuses.get(c.name, "pass"), "<Seen> \ud83d.", None, excerpt)
                for c in checks
            }
        )

    monkeypatch.setattr(marking, "judge", judge)
    return names


def hand_in(**files):
    write_files(Path("class"), {f"{k}/minimax.py": f"# {v}\n{PLAYER}" for k, v in files.items()})


def download(files):
    write_files(Path("class"), {name: f"# {said}\n{PLAYER}" for name, said in files.items()})


def grade(source="class", **options):
    return plytune.grade("konane", source, **{"out": "marks", "check": "loads,prunes"} | options)


def table(name):
    with Path("marks", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def totals():
    return {row[0]: row[-1] for row in table("gradebook.csv")[2:]}


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def decide(decision, comment=""):
    """Fill in the last row of overrides.csv, and save it as a German Excel would."""
    rows = table("overrides.csv")
    rows[-1][2:4] = decision, comment
    with Path("marks/overrides.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)


def test_marking_one_student_again_updates_that_row_under_the_same_rubric(judged):
    hand_in(ann="prunes=fail", bob="prunes=fail", cy="")
    grade(rubric=write("rubric.toml", "loads = 1\nprunes = 4"))
    hand_in(ann="", bob="")
    result = grade(student="bob", check=None)
    assert totals() == {"ann": "1", "bob": "5", "cy": "5"}
    assert list(result.rows["name"]) == ["bob"] and judged[3:] == ["bob"]
    assert "New or changed, and not marked yet: ann." in result.notes
    assert all(name in Path("marks/index.html").read_text() for name in ("ann", "cy"))


def test_a_late_hand_in_joins_the_class_and_one_that_is_withdrawn_leaves_it(judged):
    hand_in(ann="", bob="")
    grade()
    write_files(Path("late"), {"cy/minimax.py": f"#\n{PLAYER}"})
    grade("late")
    shutil.rmtree("class/bob")
    grade()
    assert list(totals()) == ["ann", "cy"] and sorted(judged) == ["ann", "bob", "cy"]


def test_marks_stored_in_format_1_open_whole(judged):
    shutil.copytree(ROOT / "tests/data/marks1", "marks")
    hand_in(zm="")
    grade(force=True)  # the sample has no ledger
    assert totals() == {"quillpat": "3.5", "stonerae": "1", "zm": "5"}
    assert [row[-1] for row in table("roster.csv")[3:6]] == ["35", "10", "50"]


def test_marks_that_cannot_be_kept_are_not_replaced(judged):
    hand_in(ann="", bob="")
    grade()
    with pytest.raises(plytune.InputError, match="marked with --check loads,prunes"):
        grade(student="bob", check="names")
    with pytest.raises(plytune.InputError, match="holds marks for konane"):
        plytune.grade("othello", "class", out="marks")
    Path("marks/marks.json").unlink()  # as the first release left its folders
    with pytest.raises(plytune.InputError, match="Mark the whole class once"):
        grade(student="bob")
    assert list(totals()) == ["ann", "bob"]


def test_a_mark_is_made_again_when_a_module_of_a_package_is_mended():
    files = {"minimax.py": f"from util import WIN\n{PLAYER}", "util/__init__.py": "WIN = oops"}
    write_files(Path("class/alice"), files)
    options = {"name": "hw", "out": None, "check": "loads"}
    assert grade(**options).rows["points"].item() == 0
    write("class/alice/util/__init__.py", "WIN = 1")
    assert grade(**options).rows["points"].item() == 1
    write("class/alice/util/__init__.py", "WIN = oops")
    assert grade(**options).rows["points"].item() == 0


def test_a_mark_is_made_again_when_the_checks_change(judged, monkeypatch):
    hand_in(ann="")
    grade(name="hw")
    monkeypatch.setattr(marking, "code_version", lambda: "the next release's")
    grade(name="hw")
    assert judged == ["ann", "ann"]


def test_a_fault_in_our_checks_is_put_to_the_teacher_and_tried_again(judged):
    hand_in(ann="raises", bob="")
    ann, _ = grade(name="hw").rows.itertuples()
    assert ann.review == ["loads", "prunes"] and "KeyError" in ann.feedback["loads"]
    assert totals() == {"ann": "", "bob": "2"}
    grade(name="hw")
    assert judged[2:] == ["ann"]


def test_a_file_with_no_program_earns_nothing_whatever_the_skip_credit():
    rubric = write(
        "r.toml", "skip_credit = 0.5\n[points]\nloads = 1\nminimax_value = 5\nprunes = 3"
    )
    write("minimax.py", "I ran out of time, sorry.")
    for check in (None, "prunes"):
        result = grade("minimax.py", rubric=rubric, check=check, unranked=True)
        assert result.rows["points"].item() == 0


def test_a_program_that_loads_earns_the_skip_credit_and_a_worthless_check_does_not_wait(judged):
    hand_in(ann="prunes=skip names=review")
    grade(
        rubric=write("r.toml", "skip_credit = 0.5\nloads = 1\nprunes = 3"),
        check=None,
        unranked=True,
    )
    assert totals() == {"ann": "2.5"}


def test_the_teacher_decides_what_waits_until_the_files_change(judged):
    download({"=ann/minimax.py": "prunes=review", "bob/minimax.py": ""})
    result = grade()
    assert list(result.rows["review"]) == [["prunes"], []] and totals() == {"'=ann": "", "bob": "2"}
    page = Path("marks/index.html").read_text()
    assert page.index("To review") < page.index("&gt;   8      return &#39;&lt;/pre&gt;")
    assert page.index("&lt;Seen&gt;") < page.index("<h2>Marks")

    decide("0,5", "Only at the root; see line 8")
    assert not grade().again and totals()["'=ann"] == "1.5" and len(judged) == 2
    (feedback,) = Path("marks/students").glob("ann*/feedback.html")
    assert "Only at the root; see line 8" in feedback.read_text()
    assert grade(student="=ann").rows["points"].item() == 1.5

    download({"=ann/minimax.py": "prunes=pass"})
    assert "have changed" in grade().rows["feedback"][0]["prunes"] and totals()["'=ann"] == ""
    _, decided, asked = Path("marks/overrides.csv").read_text().splitlines()
    assert "see line 8" in decided and asked.startswith("'=ann;prunes;;;")


def test_a_skipped_check_waits_if_its_cause_is_undecided_or_overruled(judged):
    hand_in(ann="loads=review prunes=skip", bob="loads=fail prunes=skip")
    assert list(grade().rows["review"]) == [["loads", "prunes"], []]
    decided = write("mine.csv", "student,check,decision\nann,loads,fail\nbob,loads,pass")
    assert list(grade(overrides=decided).rows["review"]) == [[], ["prunes"]]


def test_decisions_typed_by_hand_survive_and_belong_to_the_files_that_they_met(judged):
    download({"ann_4101_901_minimax.py": "", "bob_4102_902_minimax.py": "prunes=review"})
    typed = "Student,Check,Decision,Comment\n4101,Prunes,FAIL,\nBob,prunes,pass,\nbob,,,Well done\n"
    grade(overrides=write("mine.csv", typed))
    grade(student="bob")
    assert totals() == {"ann": "1", "bob": "2"} and table("checks.csv")[2][-1] == "Well done"
    download({"ann_4101_901_minimax.py": "names=pass"})
    grade(overrides="mine.csv")
    assert totals() == {"ann": "", "bob": "2"} and Path("mine.csv").read_text() == typed


@pytest.mark.parametrize(
    ("option", "text", "says"),
    [
        ("overrides", "student,check,decision\nanne,prunes,pass", "line 2: .* mean 'ann'"),
        ("overrides", "student,check,decision\nann,prune,pass", "mean 'prunes'"),
        ("overrides", "student,check,decision\nann,prunes,2", "points from 0 to 1"),
        ("overrides", "student,check,decision\nann,prunes,pass\nann,prunes,0", "line 3: An earl"),
        ("overrides", "student,check,decison,comment\nann,prunes,pass,", "no column named"),
        ("overrides", "student,comment\nann,Good, but late", "more cells"),
        ("roster", "name,id\nann,1", "no header that names Canvas's"),
        ("roster", CANVAS.replace("Konane", "Game"), "Say with --assignment"),
        ("roster", MOODLE.replace("Maximum Grade", "Scale"), "grade type"),
    ],
)
def test_a_bad_table_is_refused_before_any_marking(option, text, says, judged):
    hand_in(ann="")
    with pytest.raises(plytune.InputError, match=says):
        grade(**{option: write("given.csv", text)})
    assert not judged


def test_a_name_is_found_however_its_accents_are_stored(judged):
    download({"Zoe\u0308/minimax.py": "prunes=review", "bob/minimax.py": ""})
    overrides = write("mine.csv", "student\tcheck\tdecision\nzo\u00eb\tprunes\tpass")
    assert list(grade(overrides=overrides).rows["points"]) == [2, 2]


def test_the_gradebook_has_the_columns_of_canvas_s_importer_and_no_others(judged):
    download({"quillpat_4101_90001_minimax.py": "prunes=fail"})
    grade()
    assert table("gradebook.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Konane"],
        ["Points Possible", "", "", "", "", "2"],
        ["quillpat", "4101", "", "", "", "1"],
    ]


def test_each_partner_has_a_row_and_a_student_id_is_not_taken_for_canvas_s_own(judged):
    download({"submission_1001/minimax.py": ""})
    write("class/submission_metadata.yml", PAIR)
    grade(roster=write("export.csv", CANVAS))
    assert table("gradebook.csv")[2:] == [
        ["Pat Quill", "", "70001", "", "", "2"],
        ["Rae Stone", "", "70002", "", "", "2"],
    ]
    assert [row[6] for row in table("roster.csv")[3:]] == ["50", "50", "12.00", "EX", ""]


def test_a_canvas_export_comes_back_with_one_column_changed(judged):
    names = {"quillpat_4101": "prunes=fail", "valelee_4104": "", "stonerae_999": ""}
    download({f"{name}_900_minimax.py": said for name, said in names.items()})
    result = grade(roster=write("export.csv", CANVAS))
    assert Path("marks/roster.csv").read_text("utf-8") == CANVAS.replace("9.00,,", "9.00,25,")
    assert result.missing == ["Stone, Rae", "Muñoz, Zoë"]  # the other Rae Stone has another id
    assert list(result.unmatched["name"]) == ["stonerae"]

    partners = "student,check,decision\nquillpat,partner,Zoë Muñoz"
    assert grade(overrides=write("pairs.csv", partners)).missing == ["Stone, Rae"]
    header, _, _, pat, _, zoe, *_ = table("roster.csv")
    assert header[5:] == ["Konane player (8)"] and pat[5:] == zoe[5:] == ["25"]


def test_a_moodle_worksheet_is_filled_in_by_group_or_participant(judged):
    folders = {"Owls_13": "prunes=fail", "Lee Vale_14": "prunes=review", "Terns_13": ""}
    download({f"{k}_assignsubmission_file_/minimax.py": said for k, said in folders.items()})
    result = grade(roster=write("worksheet.csv", MOODLE))
    header, *rows = table("roster.csv")
    assert header == next(csv.reader(MOODLE[1:].splitlines()))
    assert [row[4] for row in rows] == ["50", "50", "", ""] and result.missing == ["Zoë Muñoz"]
    assert rows[0][6] == "-" and rows[0][7].startswith("prunes: &lt;Seen&gt;")


def test_nobody_gets_the_mark_of_a_namesake_or_one_of_two(judged):
    download({f"{name}/minimax.py": "" for name in ("Pat Quill", "Rae Stone", "rs", "zm")})
    result = grade(roster=write("export.csv", CANVAS.replace("Vale, Lee", "Quill, Pat")))
    assert [row[6] for row in table("roster.csv")[3:7]] == ["", "", "50", "EX"]
    assert list(result.unmatched["name"]) == ["Pat Quill", "Stone, Rae"]


def test_a_submission_with_two_players_is_one_student_with_results_on_top(judged):
    sparring = konane_file(name="SparringPlayer")
    write_files(Path("submission"), {"minimax.py": f"#\n{PLAYER}", "sparring.py": f"#\n{sparring}"})
    assert len(grade("submission").rows) == 1
    assert json.loads(Path("marks/results.json").read_text())["score"] == 2


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs Linux")
@pytest.mark.thorough
def test_the_autograder_leaves_results_even_if_plytune_cannot_run():
    def results():
        subprocess.run([ROOT / "examples/gradescope/run_autograder"], check=True)
        return json.loads(Path("results/results.json").read_text())

    files = {"submission/a/minimax.py": "Sorry.", "submission/b/minimax.py": "Sorry again."}
    write_files(Path(), files | {"source/rubric.toml": "loads = 7"})
    assert "could not be marked" in results()["output"]
    write_files(Path(), {"venv/bin/plytune": f'#!/bin/sh\n"{sys.executable}" -m plytune "$@"'})
    Path("venv/bin/plytune").chmod(0o755)
    loads = results()["tests"][0]
    assert (loads["status"], loads["max_score"]) == ("failed", 7)


def test_nothing_goes_to_the_class_s_server(judged, tmp_path, monkeypatch, empty_database):
    shared = tmp_path / "shared" / "mlflow.db"
    shared.parent.mkdir()
    shared.write_bytes(empty_database)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shared}")
    download({"quillpat_4101_90001_minimax.py": ""})
    grade(name="hw", roster=write("export.csv", CANVAS))
    assert totals() == {"quillpat": "2"}
    assert [path.read_bytes() for path in shared.parent.iterdir()] == [empty_database]
