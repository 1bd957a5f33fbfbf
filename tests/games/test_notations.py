"""Records, openings and positions share one reader."""

import random
from pathlib import Path

import pytest
from support import invoke

from games import load_game
from games.records import GameRecord, notation_of, read_games
from games.records.positions import parse_openings, parse_position
from plytune_base.errors import InputError

CASES = Path(__file__).parents[1] / "data" / "notation"
OTHELLO = load_game("othello")


@pytest.mark.parametrize(
    ("file", "count"),
    [("date-as-score.csv", 6), ("digit-name.csv", 3), ("numbered-records.txt", 3),
     ("ggf.ggf", 1), ("edax-fen.pgn", 1), ("board-then-moves.txt", 1)],
)  # fmt: skip
def test_records(file, count):
    games, notes = read_games(OTHELLO, CASES / file)
    assert (len(games), notes) == (count, [])
    assert {each.result is None for each in games} == {file == "date-as-score.csv"}


@pytest.mark.parametrize(
    ("name", "file", "count"),
    [("checkers", "fen-star.pdn", 2), ("checkers", "pdn-openings.pdn", 2),
     ("checkers", "numbered-openings.txt", 3), ("othello", "prefixed-openings.txt", 2)],
)  # fmt: skip
def test_openings(name, file, count):
    assert len([*parse_openings(load_game(name), (CASES / file).read_text())]) == count


def test_positions():
    pasted, passed = ((CASES / f"{n}.txt").read_text() for n in ("pasted-position", "pass-as-pa"))
    assert parse_position(OTHELLO, pasted) == OTHELLO.parse_position("f5d6c3d3")
    assert parse_position(OTHELLO, passed) == OTHELLO.parse_position(passed.replace("PA", "pass"))


def spellings(game, record):
    moves = [game.format_move(move) for move in record.moves]
    middle, rest = game.format_position(record.positions(game)[3]), " ".join(moves[3:])
    yield notation_of(game).format(record)
    yield from (f"{name}{' '.join(moves)}" for name in ("", "Tiger: ", "7. ", "7: "))
    yield "\n".join(f"{n // 2 + 1}. {' '.join(moves[n : n + 2])}" for n in range(0, len(moves), 2))
    yield from (f"{middle} {rest}", f'[FEN "{middle}"] {rest} *')
    yield f'date,moves\n2025-03-10,"{" ".join(moves)}"'
    if game.name == "othello":
        yield "".join("+-"[ply % 2] + move for ply, move in enumerate(moves)) + ": +12 10"
        yield f"(;GM[Othello]{''.join(f'B[{move}//1]' for move in moves)};)"


@pytest.mark.parametrize("name", ["othello", "checkers", "konane"])
@pytest.mark.parametrize("seed", range(4))
def test_any_notation_reads_back_in_all_three_ways(name, seed, tmp_path):
    game, chooser, moves = load_game(name), random.Random(seed), []
    end = game.start()
    for _ in range(chooser.randrange(9, 24)):
        moves.append(chooser.choice(game.legal_moves(end)))
        end = game.play(end, moves[-1])
    for text in spellings(game, GameRecord(game.start(), tuple(moves))):
        (tmp_path / "game").write_text(text)
        [record], [opening] = read_games(game, tmp_path / "game").games, parse_openings(game, text)
        read = (record.positions(game)[-1], opening.position(game), parse_position(game, text))
        assert set(map(game.format_position, read)) == {game.format_position(end)}, text


BOARD = "-------- -------- -------- ---OX--- ---XXX-- -------- -------- -------- O"


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        BOARD.replace(" ", "", 7),
        BOARD.replace(" ", "", 7) + "; D6:+0;",
        BOARD.lower().replace(" ", "\n"),
        " ".join(BOARD.replace(" ", "")),
    ],
)
def test_a_board_may_begin_with_an_empty_square_and_hold_spaces(text):
    assert invoke(["moves", "othello", text]).splitlines()[0] == "f4 d6 f6"
    assert parse_position(OTHELLO, text) == OTHELLO.parse_position("f5")


def test_a_spaced_board_may_have_moves_after_it():
    assert parse_position(OTHELLO, f"{BOARD} d6 c3") == OTHELLO.parse_position("f5d6c3")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("othello", "2\nF5d6   Sideways\nF5f6   Slanting\n"),
        ("checkers", "# ballots\n\n 2;\n11-15 23-19 ballot1\n9-14 22-18 ballot2\n"),
    ],
)
def test_a_list_of_openings_may_begin_with_its_count(name, text):
    openings = parse_openings(load_game(name), text)
    assert [len(each.record.moves) for each in openings] == [2, 2]
    with pytest.raises(InputError, match="Begin a title"):  # a list that was cut short
        parse_openings(load_game(name), text.replace("2", "3", 1))


@pytest.mark.parametrize("label", ["match1", "heat2 ", "Game12 # the last", "round 3"])
def test_a_label_after_the_moves_is_no_move(label, tmp_path):
    (path := tmp_path / "games.txt").write_text(f"e6f6g6e7c4g5e8h6g7d8g4h8g8f8 {label}\n" * 2)
    games, notes = read_games(OTHELLO, path)
    assert ([len(each.moves) for each in games], notes) == ([14, 14], [])


def test_a_mistyped_last_move_is_no_label(tmp_path):
    (path := tmp_path / "games.txt").write_text("f5 d6 c9\n")
    with pytest.raises(InputError, match="'c9' is not a move"):
        read_games(OTHELLO, path)
