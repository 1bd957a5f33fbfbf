"""Evaluators that want the program's own objects get the scores that their authors would."""

import pytest
from object_shapes import LISTED_PIECES, RUNNING_SCORE, SHAPES
from test_readings import assert_scores, load, refusal  # noqa: F401

import classroom  # noqa: F401  # which enters the courses
from evolve.players.evaluators.player import LoneEvaluator
from evolve.players.host.program_files import ProgramFiles
from games import load_game


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_of_object(load, name):  # noqa: F811
    game, member, source, truth = SHAPES[name]
    assert_scores(load, source, member, game, truth)


def test_a_running_score_is_not_taken_for_a_count_of_stones(load):  # noqa: F811
    refused = refusal(load(RUNNING_SCORE), "evaluate", "connect-four")
    assert "self.red_score" in refused.reason


def test_pieces_that_cannot_be_crowned_are_refused(load):  # noqa: F811
    source = LISTED_PIECES.replace("self.king = False", "self.tall = False")
    refused = refusal(load(source.replace("p.king", "p.tall")), "evaluate", "checkers")
    assert "becomes a king" in refused.reason


def test_the_class_of_its_board_is_found_in_another_folder_and_in_a_copy(tmp_path):
    sources = {
        "ai/terms.py": "def evaluate(board):\n    return len(board.choices())",
        "ai/search.py": "from ai.terms import evaluate",
        "rules/board.py": "class Board:\n    def choices(self):\n        return []",
        "rules/sounds.py": "def beep():\n    pass",
    }
    for name, source in sources.items():
        (file := tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source)
    files = ProgramFiles.of(tmp_path / "project/ai/terms.py")
    for each in (files, ProgramFiles.of(files.copy_to(tmp_path / "copy"))):
        assert {file.name for file in each.companions} == {"search.py", "board.py"}
    (tmp_path / "project/ai/search.py").unlink()  # now nothing says that they are one project
    assert not ProgramFiles.of(tmp_path / "project/ai/terms.py").companions


def test_its_own_package_comes_before_the_kits_of_that_name(tmp_path):
    (tmp_path / "checkers").mkdir()
    (tmp_path / "checkers/board.py").write_text(LISTED_PIECES)
    (file := tmp_path / "mine.py").write_text(
        "from checkers.board import worth\n"
        "def judge(board):\n"
        "    return sum(worth(p) * (3 - 2 * p.player) for p in board.pieces)"
    )
    player, notes = LoneEvaluator("mine", path=file, member="judge").settled(load_game("checkers"))
    assert ".board.pieces=roster/1234" in player.member
    assert not any("kit" in each for each in notes)
