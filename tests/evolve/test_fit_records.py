"""`fit --records`, on games whose lesson is known."""

import random
from functools import cache
from itertools import pairwise

import pytest
from support import random_game, sampled

import plytune
from features.weights import Weights
from games import load_game
from games.bitboard import CORNERS, count
from games.grid import by_colour
from games.records import GameRecord, notation_of
from plytune_base.errors import InputError

OTHELLO = load_game("othello")
QUICK = {"depth": 1, "confirm_games": 10}


@cache
def unfinished_game(seed):
    """A random game cut short, and Black's lead in corners."""
    line = random_game(OTHELLO, random.Random(seed), 50)
    moves = tuple(
        next(move for move in OTHELLO.legal_moves(here) if OTHELLO.play(here, move) == there)
        for here, there in pairwise(line)
    )
    black, white = (count(discs & CORNERS) for discs in by_colour(line[-1]))
    return moves, black - white


def write_unfinished_games(path, games, corners_win=True):
    """They are awarded to the side with more corners, or with fewer."""
    records = [
        GameRecord(OTHELLO.start(), moves, float((lead > 0) == corners_win) if lead else 0.5)
        for moves, lead in map(unfinished_game, range(games))
    ]
    path.write_bytes(notation_of(OTHELLO).encode(records, path.suffix, []))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("features", ["corners,piece_count", "corners,diagonal_4"])
@pytest.mark.parametrize("corners_win", sampled([False, True], 2))
def test_the_weights_follow_the_files_results(features, corners_win, workspace, tmp_path):
    path = write_unfinished_games(tmp_path / "games.pgn", 60, corners_win)
    result = plytune.fit("othello", features=features, records=path, **QUICK)
    weights = Weights.load(result.weights)
    assert result.games == 60
    assert (weights.weights["corners"] > 0) == corners_win
    assert all(any(tables[0]) for tables in weights.tables.values())
    assert str(tmp_path) not in result.weights.read_text()


@pytest.mark.slow
def test_games_that_are_left_out_are_named_and_a_changed_file_is_another_run(workspace, tmp_path):
    path = write_unfinished_games(tmp_path / "games.pgn", 5)
    path.write_text(path.read_text() + '\n[Result "1-0"]\n1. f5 a1\n\n[Result "*"]\n1. f5 d6\n')
    result = plytune.fit("othello", records=path, name="mine", **QUICK)
    assert result.games == 5
    assert "skipped game 6" in result.notes[0]
    assert "left out 1 of 6" in result.notes[1]
    plytune.report("mine", out=tmp_path / "report")
    text = " ".join((tmp_path / "report" / "report.md").read_text().split())
    assert "recorded games" in text
    assert "--records games.pgn" in text
    write_unfinished_games(path, 5, corners_win=False)
    with pytest.raises(InputError, match="other settings: records"):
        plytune.fit("othello", records=path, name="mine", **QUICK)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [("f5d6c3\n", {}, "moves and a result"), ("f5d6c3\n", {"games": 100}, "Give just one")],
)
def test_bad_input_leaves_no_run(text, options, message, workspace, tmp_path):
    (tmp_path / "games.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        plytune.fit("othello", records=tmp_path / "games.txt", **options)
    assert not list(workspace.glob("runs/*"))
