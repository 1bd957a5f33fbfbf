"""NBoard's protocol, from both ends."""

import io
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from support import ROOT

import plytune
from games import load_game

pytestmark = pytest.mark.usefixtures("workspace")

OTHELLO = load_game("othello")
START = "BO[8 ---------------------------O*------*O--------------------------- *]"
BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"


def stand_in(vice):
    script = ROOT / "tests" / "helpers" / "nboard_stand_in.py"
    return "nboard:" + shlex.join([sys.executable, "-BS", str(script), vice])


def served(*lines, player="baseline"):
    output = io.StringIO()
    plytune.engine(
        "othello", player, nboard=True, input=io.StringIO("\n".join(lines)), output=output
    )
    return output.getvalue().splitlines()


def game(transcript, clock="15:00"):
    plies = (
        f"{'BW'[n % 2]}[{transcript[2 * n :][:2].upper()}//1]" for n in range(len(transcript) // 2)
    )
    return f"set game (;GM[Othello]PC[NBoard]RE[?]TI[{clock}]TY[8]{START}{''.join(plies)};)"


@pytest.mark.parametrize("vice", ["none", "spaces"])
def test_an_engine_plays_as_the_built_in_that_it_imitates(vice):
    result = plytune.match("othello", stand_in(vice), "first", games=4, jobs=1, save="g.pgn")
    assert result.identical and result.nodes
    assert "{-1.50/7 " in Path("g.pgn").read_text()


def test_an_illegal_move_loses_and_another_protocol_is_refused():
    result = plytune.match("othello", stand_in("illegal"), "first", games=2, jobs=1)
    assert (result.losses, result.endings) == (2, {"forfeit, illegal move": 2})
    with (
        patch("evolve.players.protocols.outside_engine.IDLE_SECONDS", 0.05),
        pytest.raises(plytune.InputError, match="Does it speak NBoard"),
    ):
        plytune.match("othello", stand_in("deaf"), "first", games=2)


def test_a_served_player_moves_and_hints_as_analysis_does():
    best = plytune.analyze("othello", "f5f6e6", player="baseline", depth=3)
    talk = ["nboard 2", "set depth 3", "set contempt 0", game("f5f6"), "move E6/0.5/2", "ping 7"]
    heard = served(*talk, "go", "hint 3", "learn")
    search = f"search {best.move.upper()} {best.score:.2f} 0 3"
    assert heard[:2] == ["set myname plytune", "pong 7"]
    assert (heard[3], heard[6], heard[-1]) == (search, search, "learned")
    assert heard[4].startswith(f"=== {best.move.upper()}/{best.score:.2f}/")


def test_a_served_player_passes_and_says_what_it_refuses():
    heard = served(game(BLACK_MUST_PASS), "go", "move PA", "go", "move A1", "go", player="first")
    answers = [line[4:6] for line in heard if line.startswith("===")]
    after_pass = OTHELLO.parse_position(BLACK_MUST_PASS)
    after_pass = OTHELLO.play(after_pass, *OTHELLO.legal_moves(after_pass))
    assert answers == ["PA", OTHELLO.format_move(OTHELLO.legal_moves(after_pass)[0]).upper()]
    assert "not a legal move" in heard[-2] and "no position" in heard[-1]
