"""Evaluators that want the program's own objects get the scores that their authors would."""


import pytest
from object_shapes import LISTED_PIECES, RUNNING_SCORE, SHAPES
from test_readings import assert_scores, load, refusal  # noqa: F401

from evolve.players.host.program_files import ProgramFiles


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
