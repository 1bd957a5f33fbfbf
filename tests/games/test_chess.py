"""Chess, against published counts and python-chess's own verdicts."""

import random
import subprocess
import sys

import chess
import pytest

from features import LIBRARIES
from games import load_game, rules
from games.chess.boards import board_of, chess_move, position_of
from games.chess.rules import best_capture, is_quiet
from plytune_base.errors import InputError
from reports.export.module.form import module_form
from search.engine import Engine
from search.player import Limit

GAME = load_game("chess")
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -"


@pytest.mark.parametrize(
    ("fen", "depth", "leaves"),
    [  # from the Chess Programming Wiki's Perft Results
        ("start", 3, 8902),
        (KIWIPETE, 2, 2039),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 3, 2812),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3, 9467),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 2, 1486),
    ],
)
def test_perft(fen, depth, leaves):
    assert Engine(GAME).perft(GAME.parse_position(fen), depth) == leaves


def test_games_end_when_and_as_python_chess_says():
    chooser, endings = random.Random(0), set()
    starts = [KIWIPETE, "7k/8/8/8/8/8/8/K1R5 w - - 60 80", "k7/p7/P7/8/8/p7/P7/K7 w - -"]
    for fen in [*starts, "7k/8/5K2/8/8/8/8/6Q1 w - -"] * 6:
        position, board, history = GAME.parse_position(fen), chess.Board(fen), [0] * 1024
        for ply in range(150):
            assert GAME.format_position(position) == board.fen()
            verdicts = {
                "checkmate": board.is_checkmate(),
                "stalemate": board.is_stalemate(),
                "insufficient material": board.is_insufficient_material(),
                "the fifty-move rule": board.is_fifty_moves(),
                "threefold repetition": board.is_repetition(),
            }
            ending = None
            if not (moves := GAME.legal_moves(position)):
                ending = GAME.describe_end(position)
            elif GAME.rule(rules.is_drawn)(position, history, ply):
                ending = GAME.describe_draw(position)
            assert ending == next((name for name, holds in verdicts.items() if holds), None)
            if ending:
                endings.add(ending)
                break
            position = GAME.play(position, move := chooser.choice(moves))
            board.push(chess_move(move))
    assert endings == set(verdicts)


def test_the_board_is_seen_from_the_top_left():
    position = GAME.play(GAME.start(), move := GAME.parse_move(GAME.start(), "e4"))
    assert GAME.rows(position) == str(board_of(position)).replace(" ", "").split()
    assert GAME.path(move) == [8 * 6 + 4, 8 * 4 + 4]
    assert GAME.with_cells(position, GAME.cells(position)) == position


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((each, "e1g1") for each in ("O-O", "0-0", "o-o", "e1g1", "E1G1")),
        *((each, "b2c3") for each in ("bxc3", "bc3", "b2-c3")),
        *((each, "d2c3") for each in ("Bxc3!?", "♗xc3", "Bd2xc3")),
        *((each, "a7a8n") for each in ("a8=N", "a8N", "a7a8n")),
        ("exd6 e.p.", "e5d6"),
        ("rh2", "h1h2"),
    ],
)
def test_moves_as_people_write_them(text, meant):
    position = GAME.parse_position("4k3/P7/8/3pP3/8/2p5/1P1B4/4K2R w K d6")
    assert GAME.format_move(GAME.parse_move(position, text)) == meant


@pytest.mark.parametrize(("text", "cause"), [("Nd2", "either"), ("--", "legal"), ("Qd1", "legal")])
def test_bad_moves(text, cause):
    with pytest.raises(InputError, match=cause):
        GAME.parse_move(GAME.parse_position("4k3/8/8/8/8/8/8/1N2KN2 w"), text)


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("8/8/8/8/8/8/8/K7 w - -", "missing king"),
        ("k7/8/8/8/8/8/R7/K7 w - -", "opposite check"),
        ("k7/8/8/8/8/8/8/K7 w KQ -", "castle"),
        ("k7/8/8/8/8/8/8/K7", "side to move"),
        ("k7/8/8/K7 w", "A position is a FEN"),
        ("", "A position is a FEN"),
    ],
)
def test_bad_positions(fen, cause):
    with pytest.raises(InputError, match=cause):
        GAME.parse_position(fen)


def test_epd_counters():
    position = GAME.parse_position('k7/8/8/8/8/8/8/KR6 b - - bm Ka7; hmvc 12; fmvn 40; id "x 1";')
    assert GAME.format_position(position) == "k7/8/8/8/8/8/8/KR6 b - - 12 40"


@pytest.mark.parametrize(
    ("fen", "gain"),
    [
        ("4k3/8/8/3r4/8/8/8/3QK3 w", 5),
        ("4k3/8/4p3/3r4/8/8/8/3QK3 w", 0),
        ("4k3/8/4p3/3r4/4P3/8/8/3QK3 w", 4),
        ("4k3/8/4p3/3r4/3K4/8/8/8 w", 0),
    ],
)
def test_best_capture(fen, gain):
    position = GAME.parse_position(fen)
    assert best_capture(position) == gain
    assert is_quiet(position) == (gain == 0 and not board_of(position).is_check())


def test_features_and_tables_treat_the_colours_alike():
    library, chooser = LIBRARIES["chess"], random.Random(1)
    swap_sides = GAME.rule(rules.swap_sides)

    def by_tables(position):
        return [
            each.value(range(1, each.length + 1), library.planes(position), position.side, 8)
            for each in library.patterns.values()
        ]

    for position in GAME.random_game(chooser)[::15]:
        mirrored = position_of(board_of(position).mirror())
        for feature in library.features.values():
            assert feature.value(GAME, position) == feature.value(GAME, mirrored)
        assert by_tables(position) == by_tables(mirrored)
        assert by_tables(position) == [-each for each in by_tables(swap_sides(position))]


def test_the_baseline_finds_a_mate_in_two():
    engine = Engine(GAME)
    position = GAME.parse_position("kbK5/pp6/1P6/8/8/8/8/R7 w")  # Morphy's problem
    found = engine.search(position, engine.built_in("baseline").with_default(Limit(3)))
    assert GAME.format_move(found.move) == "a1a6"


def test_without_python_chess_the_error_says_what_to_install():
    code = (
        "import sys; sys.modules['chess'] = None; import features, games; games.load_game('chess')"
    )
    failed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'InputError: chess needs python-chess: pip install "plytune[chess]"' in failed.stderr


def test_no_player_is_exported_that_could_not_run():
    with pytest.raises(InputError, match="--program"):
        module_form(GAME)
