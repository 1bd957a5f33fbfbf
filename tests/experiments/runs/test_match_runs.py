"""A named match, and the events that an engine's author plays."""

import re
from unittest.mock import patch

import pytest
from support import blank_plots

import plytune
from evolve.play.scorebook import Scorebook
from games import load_game
from games.records import read_games

BOARD = {"size": 6, "jobs": 1}
SPRT = {"depth": 2, "sprt": "0,40", "epsilon": 0.2, **BOARD}


def stopped_after(batches):
    add, added = Scorebook.add, []

    def add_then_stop(self, played):
        if len(added) == batches:
            raise KeyboardInterrupt
        added.append(add(self, played))

    return patch.object(Scorebook, "add", add_then_stop)


def figures(result):
    return result.pentanomial, result.wins, result.llr, result.nodes, result.elo_low


@pytest.mark.parametrize("more", [{}, {"resign": "score=1e9"}], ids=["compiled", "refereed"])
def test_a_stopped_match_ends_as_an_unbroken_one(workspace, tmp_path, more):
    players, options = ("konane", "baseline", "baseline@1"), {**SPRT, **more, "games": 40}
    named = {"name": "m", "save": tmp_path / "broken.pgn", "workspace": workspace}
    with patch.dict("evolve.play.arena.PAIRS_PER_BATCH", {2: 1}):
        whole = plytune.match(*players, **options, save=tmp_path / "whole.pgn")
        with stopped_after(3), pytest.raises(KeyboardInterrupt) as stop:
            plytune.match(*players, **options, **named)
        assert re.fullmatch(r"After 6 games.* goes on with m\.", stop.value.__notes__[-1])
        with (workspace / "runs" / "m" / "games.jsonl").open("ab") as file:
            file.write(b'{"seconds": 0.1, "outc')  # as a kill may leave it
        resumed = plytune.match(*players, **options, **named)
    assert figures(resumed) == figures(whole)
    assert "6 of the games were played earlier" in resumed.notes[-1]
    saved = [(tmp_path / name).read_text() for name in ("whole.pgn", "broken.pgn")]
    assert len({re.sub(r"\s+[\d.]+s}|\s", "", each) for each in saved}) == 1
    assert list(resumed.curve["step"]) == list(range(2, resumed.games + 1, 2))
    [row] = plytune.runs(workspace=workspace).rows.itertuples()
    assert (row.kind, row.games, row.elo) == ("match", resumed.games, pytest.approx(resumed.elo))
    with pytest.raises(plytune.InputError, match="depth is 2, not 3"):
        plytune.match(*players, **options | {"depth": 3}, name="m", workspace=workspace)
    named["save"].write_text("My own notes")
    with pytest.raises(plytune.InputError, match="exists already"):
        plytune.match(*players, **options, **named)
    with blank_plots():
        plytune.report("m", out=tmp_path / "out", workspace=workspace)
    text = (tmp_path / "out" / "report.md").read_text()
    assert f"The ratio ended at {resumed.llr:.2f}" in text
    assert "--sprt 0,40" in text


def test_saved_scores_are_those_of_the_search(tmp_path):
    plytune.match("konane", "baseline", "random", depth=2, games=2, save=tmp_path / "g", **BOARD)
    game = load_game("konane", 6)
    record = read_games(game, tmp_path / "g").games[0]
    position = next(each for each in record.positions(game) if each.side == 0)
    best = plytune.analyze(
        "konane", game.format_position(position), player="baseline", depth=2, size=6
    )
    assert re.search(r"{(\S+)/2}", (tmp_path / "g").read_text())[1] == f"{best.score:+.2f}"


def test_a_gauntlet_on_a_clock_from_a_book(workspace, tmp_path):
    (book := tmp_path / "book.txt").write_text("1. 2,2 2,3\n1. 0,0 0,1\n")
    result = plytune.tournament(
        "konane",
        ["baseline", "random@1", "first@1"],
        gauntlet=True,
        clock="0.02+0.001",
        time_margin=60,
        openings=book,
        rounds=2,
        save=tmp_path / "games.pgn",
        name="g",
        workspace=workspace,
        **BOARD,
    )
    games = dict(zip(result.standings["name"], result.standings["games"], strict=True))
    assert games == {"baseline": 8, "random@1": 4, "first@1": 4}
    assert result.endings == {"played to the end": 8}
    assert result.cross_table.isna().sum().sum() == 5
    saved = (tmp_path / "games.pgn").read_text()
    assert saved.count('TimeControl "0.02+0.001"') == 8
    assert re.search(r"{[-+][\d.M]+/\d+\s[\d.]+s}", saved)
    with blank_plots():
        plytune.report("g", out=tmp_path / "out", workspace=workspace)
    text = " ".join((tmp_path / "out" / "report.md").read_text().split())
    assert "met two opponents in a gauntlet" in text
    assert "by more than 60 s lost" in text
