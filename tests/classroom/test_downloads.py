"""Reading a class: nobody vanishes, nobody is merged, and nobody's files stop the others."""

import io
import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
from kit_support import write_files
from player_habits import konane_file

from classroom.courses.konane import COURSE as KONANE
from classroom.grading.excerpts import excerpt_at
from classroom.submissions import files as listing
from classroom.submissions.layouts import Person
from classroom.submissions.reader import read_download
from evolve.players.host.hosted_player import HostedPlayer
from evolve.players.host.outcomes import LoadError
from evolve.players.host.program_files import ProgramFiles
from evolve.players.python2.conversion import from_python_2

ALONE = konane_file()
HELPED = "import helpers\n" + ALONE
UUID = "3f2b8c1e-9d4a-4e6b-8a7c-1b2c3d4e5f6a"
MOODLE = "_assignsubmission_file"


def packed(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path):
    """Each test runs on the download as it came, and unpacked."""

    def read(files, name="class"):
        path = tmp_path / f"{name}.zip"
        path.write_bytes(packed(files))
        if request.param == "folder":
            with zipfile.ZipFile(path) as archive:
                archive.extractall(path := tmp_path / name)
        return {each.name: each for each in read_download(KONANE, str(path)).submissions}

    return read


def own_files(submission):
    files = ProgramFiles.of(submission.path).files if submission.path else ()
    return " ".join(file.name for file in files)


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


ONE, TWO = "minimax.py", "minimax.py helpers.py"
# A download, and by student the id and the files of the program.
LAYOUTS = {
    "anonymous": (
        {"anon_aB3xZ_910_minimax.py": HELPED, "anon_aB3xZ_911_helpers.py": "",
         "LATE_anon_12345_920_minimax.py": ALONE, "anon_Qq7Lm_text.html": ""},
        {"anon_aB3xZ": ("aB3xZ", TWO), "anon_12345": ("12345", ONE), "anon_Qq7Lm": ("Qq7Lm", "")},
    ),
    "ninth upload": (
        {"ann_471_901_minimax-7.py": HELPED, "ann_471_902_helpers (1)-7.py": "",
         f"bo_472_903_minimax-{UUID}.py": HELPED, f"bo_472_904_helpers-{UUID}.py": ""},
        {"ann": ("471", TWO), "bo": ("472", TWO)},
    ),
    "numbered data": (
        {"ann_471_901_minimax.py": "open('w-6.h5'), open('w-8.h5')\n" + ALONE,
         "ann_471_902_w-6.h5": "", "ann_471_903_w-8.h5": ""},
        {"ann": ("471", "minimax.py w-6.h5 w-8.h5")},
    ),
    "small ids": (
        {"ann_47_9_minimax.py": HELPED, "ann_47_10_helpers.py": "",
         "bo_LATE_3_11_minimax.py": ALONE},
        {"ann": ("47", TWO), "bo": ("3", ONE)},
    ),
    "numbers in names": (
        {"team_101_4711_90001_minimax.py": HELPED, "team_101_4711_90002_helpers.py": "",
         "bo_47_90003_20261234_hw.py": ALONE, "cy_4713_90004_minimax.py": ALONE},
        {"team_101": ("4711", TWO), "bo": ("47", "20261234_hw.py"), "cy": ("4713", ONE)},
    ),
    "only groups": (
        {"team_1_4711_90001_minimax.py": ALONE, "team_2_4712_90002_minimax.py": ALONE},
        {"team_1": ("4711", ONE), "team_2": ("4712", ONE)},
    ),
    "moodle": (
        {f"Ann Lee_11{MOODLE}_minimax.py": HELPED, f"Ann Lee_11{MOODLE}_helpers.py": "",
         f"Default group{MOODLE}/minimax.py": ALONE, f"Standardgruppe{MOODLE}_minimax.py": ALONE},
        {"Ann Lee": ("11", TWO), "Default group": ("", ONE), "Standardgruppe": ("", ONE)},
    ),
    "course prefix": (
        {"cs_440_2026_ann.py": ALONE, "cs_440_2026_bo.py": ALONE},
        {name: ("", f"{name}.py") for name in ("cs_440_2026_ann", "cs_440_2026_bo")},
    ),
    "prefix and student numbers": (
        {"hw_3_1001_ann.py": ALONE, "hw_3_1002_bo.py": ALONE},
        {name: ("", f"{name}.py") for name in ("hw_3_1001_ann", "hw_3_1002_bo")},
    ),
    "a student's own numbered files": (
        {"ann/minimax.py": ALONE, "ann/logs/game_100_200_x.txt": "", "ann/test_100_200_x.py": "",
         "bo/minimax.py": ALONE, "bo/old/minimax_2026_10_05.py": ALONE},
        {"ann": ("", ONE), "bo": ("", ONE)},
    ),
    "used plytune": (
        {"ann/minimax.py": ALONE, "ann/plytune-runs/mlflow.db": "",
         "bo/mine.py": ALONE, "bo/mlflow.db": "", "bo/runs/a/program/minimax.py": ALONE,
         "cy/minimax.py": ALONE, "cy/marks/gradebook.csv": "", "gradebook.csv": "",
         "plytune-runs/runs/a/program/minimax.py": ALONE, "marks/gradebook.csv": ""},
        {"ann": ("", ONE), "bo": ("", "mine.py"), "cy": ("", ONE)},
    ),
    "environments": (
        {"ann/player.py": ALONE, "ann/env/pyvenv.cfg": "", "ann/env/lib/minimax.py": ALONE,
         "bo/minimax.py": ALONE, "bo/pyvenv.cfg": ""},
        {"ann": ("", "player.py"), "bo": ("", ONE)},
    ),
    "several players": (
        {"ann/minimax.py": ALONE, "bo/minimax.py": ALONE, "late/cy.py": ALONE, "late/di.py": ALONE,
         "ed/greedy.py": ALONE, "ed/mine.py": ALONE, "ed/alarm.py": ""},
        {"ann": ("", ONE), "bo": ("", ONE), "cy": ("", "cy.py"), "di": ("", "di.py"),
         "ed": ("", "mine.py")},
    ),
    "nothing to run": (
        {"ann.py": ALONE, "bo.rar": "", "cy.zip": packed({}), "di/report.pdf": "", "ed.ipynb": "{"},
        {"ann": ("", "ann.py")} | dict.fromkeys(["bo.rar", "cy", "di", "ed"], ("", "")),
    ),
}  # fmt: skip


@pytest.mark.parametrize(("files", "students"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_student_is_found_with_their_own_files(files, students, read):
    assert {name: (s.id, own_files(s)) for name, s in read(files).items()} == students


@pytest.mark.parametrize("bulk", [".venv/lib/big.so", "demo.mp4", "games/all.txt"])
def test_one_student_s_bulk_costs_nobody_their_program(bulk, read, monkeypatch):
    monkeypatch.setattr(listing, "MOST_BYTES", 100_000)
    monkeypatch.setattr(listing, "MAX_FILE_BYTES", 50_000)
    project = {bulk: bytes(60_000 if "mp4" in bulk else 45_000), "minimax.py": ALONE}
    files = {f"{name}_{n}{MOODLE}/hw.zip": packed(project) for n, name in enumerate("abc")}
    files |= {f"d_9{MOODLE}/{name}": content for name, content in project.items()}
    assert {name: own_files(s) for name, s in read(files).items()} == dict.fromkeys("abcd", ONE)


def test_an_archive_unpacks_no_more_than_its_room(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_BYTES", 100_000)
    inner = packed({f"{n}.txt": bytes(5_000) for n in range(30)})
    (tmp_path / "class.zip").write_bytes(packed({f"{n}.zip": inner for n in range(5)}))
    unpacked = [file for file in listing.list_files(tmp_path / "class.zip") if not file.unused]
    assert 0 < sum(file.path.stat().st_size for file in unpacked) <= 100_000


def test_a_link_or_an_odd_name_in_one_student_s_folder_refuses_nobody(tmp_path):
    with tarfile.open(tmp_path / "class.tgz", "w:gz") as archive:
        for name in ("ann/minimax.py", "bo/minimax.py", "bo/" + "x" * 300, "bo/" + "a/" * 30 + "x"):
            member = tarfile.TarInfo(name)
            member.size = len(ALONE.encode())
            archive.addfile(member, io.BytesIO(ALONE.encode()))
        link = tarfile.TarInfo("bo/python")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
        archive.addfile(link)
    download = read_download(KONANE, str(tmp_path / "class.tgz"))
    assert [(s.name, own_files(s)) for s in download.submissions] == [("ann", ONE), ("bo", ONE)]
    assert "is a link" in download.passed_over["bo/python"]


@pytest.mark.parametrize(
    ("students", "write_up", "owner"),
    [
        (["jo", "kim"], "jo_evalDescription.txt", "jo"),
        (["jo", "joanna"], "Eval Description - Joanna.txt", "joanna"),
        (["hw3_jo", "hw3_kim"], "kim_evalDescription.txt", "hw3_kim"),
        (["hw3_jo", "hw3_kim"], "hw3_lee_evalDescription.txt", None),
        (["jo", "kim"], "evalDescription.txt", None),
        (["jo"], "evalDescription.txt", "jo"),
    ],
)
def test_a_write_up_in_a_shared_folder_has_one_owner(students, write_up, owner, read):
    found = read({f"{name}.py": ALONE for name in students} | {write_up: ""})
    assert [name for name, each in found.items() if each.description] == [owner] * bool(owner)


def test_a_file_named_alone_does_not_borrow_a_classmate_s_write_up(tmp_path):
    write_files(tmp_path, {"jo.py": ALONE, "kim.py": ALONE, "jo_evalDescription.txt": ""})
    jo, kim = (read_download(KONANE, str(tmp_path / n)).submissions[0] for n in ("jo.py", "kim.py"))
    assert jo.description and not kim.description


def test_each_partner_is_known(read):
    metadata = """submission_1001:
  :submitters:
  - :name: Pat Quill
    :sid: '70001'
    :email: pat@example.edu
  - :name: Rae Stone
    :sid:
"""
    (pair,) = read({"submission_1001/a.py": ALONE, "submission_metadata.yml": metadata}).values()
    assert pair.people == (Person("Pat Quill", "70001", "pat@example.edu"), Person("Rae Stone"))


@pytest.mark.parametrize(
    ("folder", "names", "students"),
    [
        ("submission", ["minimax.py", "sparring.py"], 1),
        ("submission", ["mine.py", "rival.py"], 1),
        ("homework", ["minimax.py", "random_player.py"], 1),
        ("class", ["minimax.py", "ann.py"], 2),
    ],
)
def test_a_second_player_is_not_always_a_second_student(folder, names, students, read):
    assert len(read(dict.fromkeys(names, ALONE), folder)) == students


@pytest.mark.parametrize("mended", ["util/__init__.py", "evalDescription.txt"])
def test_a_mark_belongs_to_all_of_a_student_s_files(mended, read):
    files = {"minimax.py": "import util\n" + ALONE, "util/__init__.py": "", mended: ""}
    before, again, after = (
        read(each, name)[name].fingerprint()
        for name, each in zip("abc", (files, files, files | {mended: "#"}), strict=True)
    )
    assert before == again != after


@pytest.mark.parametrize(
    "files",
    [
        {"minimax.ipynb": notebook("from google.colab import drive\ndrive.mount('/x')", ALONE)},
        {
            "w.json": "1",
            "minimax.py": "import os\nfrom google.colab import files\n!pip install numpy\n"
            "sent = files.upload()\nfor name in sent:\n    print(name)\n"
            "os.chdir('/content/drive/MyDrive/hw')\nopen('/content/drive/MyDrive/hw/w.json')\n"
            + ALONE,
        },
    ],
)
def test_work_from_colab_loads_with_a_note(files, read):
    (student,) = read(files).values()
    with HostedPlayer("konane", student.path) as player:
        assert player.name and "Colab" in " ".join(student.notes)


def test_an_error_in_a_notebook_names_its_cell(read):
    (student,) = read({"minimax.ipynb": notebook(ALONE, "a = 1\n1 / 0")}).values()
    with pytest.raises(LoadError, match="in line 2 of the notebook's cell 2") as caught:
        HostedPlayer("konane", student.path).open()
    excerpt = excerpt_at(student, "minimax.py", caught.value.line)
    assert excerpt.lines[excerpt.line - excerpt.first_line] == "1 / 0"


@pytest.mark.parametrize(
    "top",
    [
        "print reduce(max, [1, 2])",
        "import os  # first\nclass A:\n    b = reduce(max, xrange(2))",
        "# Authors: Pat Quill\n\ndef f():\n    print intern('a'), reduce(max, [1])",
        "def f((a, b), (c, d)):\n    # sum\n    return a + d\nprint f((1, 2), (3, 4))",
        "\ndef f((a, b)):\n    if a:\n        return b\nprint f((1, 2))",
        "class A:\n    __metaclass__ = type\n    b = 1\nprint {}.has_key(\n    1)",
        "from __future__ import division\nprint '''a\n# b\n''', \\\n  1\nif 1: print 2",
    ],
)
def test_converting_python_2_moves_no_line(top):
    source = f"{top}\nraise KeyError, 'here'\n"
    converted = from_python_2(source)
    with pytest.raises(KeyError, match="here") as caught:
        exec(converted, {})
    assert caught.traceback[-1].lineno + 1 == source.count("\n")
    assert ("# Authors" in converted) == ("# Authors" in source)


def test_python_2_converts_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "file"))
    code = "from evolve.players.python2.conversion import *; print(from_python_2('print 1'))"
    ran = subprocess.run([sys.executable, "-c", code], env=os.environ | homes, capture_output=True)
    assert ran.stdout.strip() == b"print(1)", ran.stderr
