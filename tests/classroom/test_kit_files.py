import ast

import pytest
from kit_support import run_python, write_kit

from classroom.courses import COURSES
from classroom.kit import author_header, kit_files

AWKWARD_NAMES = [
    'Zoë "Z" O\'Neil',
    "coding: latin-1",
    'x\nraise SystemExit\r"""\\',
    "a\0\u2028\udcff",
]


def python_files(course, **options):
    files = kit_files(course, **options)
    return {path: text for path, text in files.items() if path.endswith(".py")}


@pytest.mark.parametrize("course", COURSES)
def test_names_head_every_file(course):
    for text in kit_files(course, authors=["Ada", "Émile"]).values():
        assert "Authors: Ada, Émile" in "".join(text.splitlines()[:2])


@pytest.mark.parametrize("course", COURSES)
def test_names_stay_inert_and_the_code_is_python_38(course):
    plain = python_files(course)
    for path, text in python_files(course, authors=AWKWARD_NAMES).items():
        signed = ast.parse(text.encode(), feature_version=(3, 8))
        assert ast.dump(signed) == ast.dump(ast.parse(plain[path]))


def test_a_name_cannot_change_the_encoding():
    text = kit_files("konane", authors=["coding: latin-1"], player='WORD = "é"\n')["minimax.py"]
    assert ast.parse(text.encode()).body[0].value.value == "é"


@pytest.mark.parametrize("course", COURSES.values(), ids=COURSES)
def test_a_starter_blanks_the_students_parts_and_nothing_else(course):
    finished, starter = kit_files(course.name), kit_files(course.name, starter=True)
    blanked = starter.pop(course.student_file)
    assert starter.items() < finished.items()
    functions = [n for n in ast.walk(ast.parse(blanked)) if isinstance(n, ast.FunctionDef)]
    blanks = [function for function in functions if isinstance(function.body[-1], ast.Raise)]
    assert len(blanks) == len(course.student_parts)
    assert all(len(function.body) == 2 and ast.get_docstring(function) for function in blanks)


def test_a_starter_says_what_to_write(tmp_path):
    run = run_python(write_kit(tmp_path, "konane", starter=True), "minimax.py")
    assert run.stderr.endswith("NotImplementedError: write MinimaxPlayer.getMove\n")


def test_a_player_replaces_the_students_file_and_is_signed_once():
    signed = author_header(["Ada"]) + "DEPTH = 3\n"
    for player in ("DEPTH = 3\n", signed):
        files = kit_files("checkers-classroom", authors=["Ada"], player=player)
        assert files["minimax/algorithm.py"] == signed


@pytest.mark.parametrize(
    ("course", "options", "cause"),
    [
        ("chess", {}, "no course for 'chess'"),
        ("konane", {"starter": True, "player": ""}, "cannot take a player"),
        ("konane", {"authors": [" \n"]}, "name is blank"),
        ("konane", {"authors": "Ada"}, "list of names"),
    ],
)
def test_bad_options_are_named(course, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        kit_files(course, **options)
