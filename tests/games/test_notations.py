"""Records, openings and positions share one reader."""

import random
from pathlib import Path

import pytest

from games import load_game
from games.records import GameRecord, notation_of, read_games
from games.records.positions import parse_openings, parse_position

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
    assert len(parse_openings(load_game(name), (CASES / file).read_text())) == count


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
