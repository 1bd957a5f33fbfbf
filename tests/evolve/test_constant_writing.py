"""A tuned file is the user's own but for its weights: its columns, its Python 2, its notebook."""

import json
from pathlib import Path

import pytest

from classroom.courses import find_course
from classroom.submissions.sources import runnable
from evolve.players.constants.editing import edited
from evolve.players.constants.originals import UserFiles
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import select_constants
from evolve.players.constants.source import Source


def tuned(source, values):
    constants = select_constants(Scoring([source], source.tree.body[-1:]))
    spread = (each.spread(values[each.name]) for each in constants if each.name in values)
    return edited(source, {place: value for each in spread for place, value in each.items()})


def table(*rows):
    lines = "".join(f"    [{row}],\n" for row in rows)
    return f"T = [\n{lines}]\ndef heuristic(board):\n    return T[board][board]\n".encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            [" 1,   2,  3, 4", "10, -20,  5, 6", " 7,   8,  9, 2", " 3,   4, 11, 5"],
            [" 1, 100,    3, 4", "10,   2, -0.5, 6", " 7,   8,    9, 2", " 3,   4,   11, 5"],
        ),
        (
            ["1,  2,   3,  4", "10, -20, 5,  6", "7,  8,   9,  2", "3,  4,   11, 5"],
            ["1,  100, 3,    4", "10, 2,   -0.5, 6", "7,  8,   9,    2", "3,  4,   11,   5"],
        ),
        (
            ["1, 2, 3, 4", "10, -20, 5, 6", "7, 8, 9, 2", "3, 4, 11, 5"],
            ["1, 100, 3, 4", "10, 2, -0.5, 6", "7, 8, 9, 2", "3, 4, 11, 5"],
        ),
    ],
)
def test_a_table_s_columns_stay_aligned_if_they_were(before, after):
    values = {"T[0][1]": 100, "T[1][1]": 2, "T[1][2]": -0.5}
    assert tuned(Source(Path("mine.py"), table(*before)), values) == table(*after)


def handed_back(path, data, edit):
    path.write_bytes(data)
    copy = runnable(find_course("othello"), path).path
    source = Source(copy, copy.read_bytes())
    return UserFiles([source], copy).written({copy: edit(source)})


PYTHON_2 = """\
# -*- coding: latin-1 -*-\r
def heuristic(a):\r
\tprint "Zo\xeb", 2\r
\treturn a.discs + 20L * a.corners + (a.edges + 0) / a.left - a.holes  # Zo\xeb's\r
"""


def test_a_python_2_file_gets_weights_and_lines_in_its_own_spelling(tmp_path):
    def edit(source):
        text = tuned(source, {"corners": -31, "edges": 2.5, "holes": 3})
        return text.replace(b"        return", b"        pass\n        return")

    wanted = PYTHON_2.replace("+ 20L", "- 31").replace("a.holes", "3 * a.holes")
    wanted = wanted.replace("(a.edges + 0) / a.left", "2.5 * ((a.edges + 0) / a.left)")
    wanted = wanted.replace("\treturn", "\tpass\r\n\treturn").encode("latin-1")
    assert handed_back(tmp_path / "old.py", PYTHON_2.encode("latin-1"), edit) == {"old.py": wanted}


@pytest.mark.parametrize("split", [str, lambda text: text.splitlines(keepends=True)])
def test_a_notebook_comes_back_as_itself(tmp_path, split):
    def notebook(score):
        code = f'%time x = "é"\ndef heuristic(board):\n    return {score}'
        cells = [
            {"cell_type": "markdown", "source": split("return 9 * corners + discs - holes")},
            {"cell_type": "code", "metadata": {"source": "x"}, "source": split(code)},
            {"cell_type": "markdown", "source": split("The end")},
        ]
        return json.dumps({"cells": cells}, indent=1, ensure_ascii=False).encode()

    files = handed_back(
        tmp_path / "mine.ipynb",
        notebook("9 * corners + discs - holes"),
        lambda source: tuned(source, {"corners": 12, "holes": 0.5}),
    )
    assert files == {"mine.ipynb": notebook("12 * corners + discs - 0.5 * holes")}
