"""What a match makes of repeated games, identical players and an interruption."""

import pytest
from support import ROOT

import plytune
from evolve.play.repeats import Repeats
from games import load_game
from games.records import read_games


def test_copies_of_a_game_are_no_evidence():
    result = plytune.match("othello", "baseline", "piece-count", depth=1, games=400, epsilon=1e-4)
    assert result.verdict == "inconclusive" and "distinct" in result.notes[0]
    assert not result.identical


def test_identical_players_are_noticed():
    assert plytune.match("othello", "baseline", "baseline", depth=1, games=20).identical


def test_a_long_opening_is_saved_with_its_own_moves(tmp_path):
    book, saved = ROOT / "tests/data/notation/long-opening.txt", tmp_path / "out.txt"
    plytune.match("othello", "baseline", "first", depth=1, games=4, openings=book, save=saved)
    assert saved.read_text().count(book.read_text().strip()) == 2


def test_an_interruption_keeps_the_games(tmp_path, monkeypatch):
    adds = [Repeats.add]

    def add_once(*arguments):
        if not adds:
            raise KeyboardInterrupt
        adds.pop()(*arguments)

    monkeypatch.setattr(Repeats, "add", add_once)
    with pytest.raises(KeyboardInterrupt) as stop:
        plytune.match("othello", "baseline", "first", depth=4, games=40, save=tmp_path / "g.pgn")
    assert "After 8 games" in stop.value.__notes__[-1]
    assert len(read_games(load_game("othello"), tmp_path / "g.pgn").games) == 8
