"""Seeded mutations of good input. A parser may refuse one, or else must give something usable."""

import io
import json
import random
import re
from contextlib import suppress
from itertools import pairwise

import pytest
from support import DATA, EVERY_BOARD, random_game

from evolve.conformance import check_position, plain_perft
from evolve.play.opening_book import read_openings
from evolve.players.protocols.gtp import LONGEST_LINE, replies
from experiments.studies.sweep_file import plan_cells, read_sweep
from features.evaluator import Evaluator
from features.weights import Weights
from games import load_game
from games.records import GameRecord, notation_of, read_games
from plytune.api.common.players import resolver_for
from plytune.api.matches import read_sprt
from plytune.options.shared import WithPlayers
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player

ROUNDS = 100  # for each sample; raise it for a longer hunt
SPLINTERS = [
    *"[]{}()\"',.:;=@#*/\\-+xXkKbBwWoO0189 \t\n\r\0é²½\u0663\u2013\u201c\ufeff\u0130",
    *["nan", "inf", "1e999", "-1", "9" * 30, "9" * 5000, "null", "true", "[]", "{}", '""', "1.0"],
    *["pass", "1-0", "1/0", "1.", "\\ud800", '[FEN "', '[Result "1e999-0"]', "1979-05-27"],
]
OTHELLO = load_game("othello")


def mutated(sample, chooser):
    """With a few letters or words replaced, dropped, repeated or moved."""
    pieces = re.findall(chooser.choice([r"(?s).", r"(?s)[\w.]+|."]), sample)
    for _ in range(chooser.choice([1, 1, 2, 5])):
        start = chooser.randrange(len(pieces) + 1)
        span = slice(start, start + chooser.choice([0, 1, 1, 1, 4, 30]))
        elsewhere = chooser.sample(pieces, min(len(pieces), 1))
        pieces[span] = chooser.choice(
            [[], pieces[span] * 2, elsewhere, [chooser.choice(SPLINTERS)]]
        )
    return "".join(pieces)


def accepted(parse, samples):
    """What `parse` makes of the mutations that it does not refuse."""
    chooser, results = random.Random(0), []
    for sample in samples * ROUNDS:
        with suppress(InputError):
            results.append(parse(mutated(sample, chooser)))
    assert results
    return results


@pytest.fixture
def saved(tmp_path):
    def save(text, suffix="", encoding="utf-8"):
        path = tmp_path / f"file{suffix}"
        path.write_bytes(text.encode(encoding, "replace"))
        return path

    return save


def short_game(game):
    positions = random_game(game, random.Random(0), 6)
    moves = [
        next(move for move in game.legal_moves(before) if game.play(before, move) == after)
        for before, after in pairwise(positions)
    ]
    return GameRecord(game.start(), tuple(moves), 1.0)


def check_playable(engine, positions):
    """Plain kernels raise where compiled ones would overrun a buffer, and the two must agree."""
    for position in set(positions):
        check_position(engine.game, position)
        assert engine.perft(position, 2) == plain_perft(engine.game, position, 2)


def test_positions_and_moves(engine):
    game = engine.game
    line = random_game(game, random.Random(0), 40)
    samples = [game.format_position(position) for position in (line[1], line[-1])]
    if game.name == "othello":
        samples += ["d3c3b3b2f5a3a1c1 pass e3", f"{'-' * 27}OX------XO{'-' * 27} X; d3:+0;"]
    check_playable(engine, accepted(game.parse_position, samples))
    legal = game.legal_moves(line[9])
    moves = accepted(lambda text: game.parse_move(line[9], text), [game.format_move(legal[0])])
    assert set(moves) <= set(legal)


def scattered(game, chooser):
    """The text of a board that no game would reach, from all but empty to all but full."""
    if "checkers" in game.name:
        crown = chooser.choice(["K", "K", ""])
        pieces = [f"{crown}{square}" for square in chooser.sample(range(1, 33), 24)]
        white, black = (",".join(pieces[at : at + chooser.randint(0, 12)]) for at in (0, 12))
        return f"{chooser.choice('BW')}:W{white}:B{black}"
    chances = {"B": chooser.random(), "W": chooser.random()}

    def stone(row, column):
        colour = "BW"[(row + column) % 2] if game.name == "konane" else chooser.choice("BW")
        is_centre = game.name == "othello" and {row, column} <= {3, 4}
        return colour if is_centre or chooser.random() < chances[colour] else "."

    rows = ("".join(stone(row, column) for column in range(game.size)) for row in range(game.size))
    return f"{'/'.join(rows)} {chooser.choice('BW')}"


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_artificial_boards(game):
    chooser, engine, positions = random.Random(0), Engine(game), []
    for _ in range(ROUNDS // 10):
        with suppress(InputError):
            positions.append(game.parse_position(scattered(game, chooser)))
    assert positions
    check_playable(engine, positions)
    player = engine.built_in("baseline").with_default(Limit(2))
    for position in positions:
        assert engine.search(position, player).move in (game.legal_moves(position) or [None])


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("othello", ".pgn"), ("othello", ".txt"), ("othello", ".wtb"), ("konane", ".pgn"),
     ("checkers", ".pdn"), ("checkers-classroom", ".pdn")],
)  # fmt: skip
def test_game_records(name, suffix, saved):
    game, encoding = load_game(name), "latin-1" if suffix == ".wtb" else "utf-8"
    sample = notation_of(game).encode([short_game(game)] * 2, suffix, []).decode(encoding)
    files = accepted(lambda text: read_games(game, saved(text, suffix, encoding)), [sample])
    for record in {record for file in files for record in file.games}:
        assert record.result in (0, 0.5, 1, None)
        for position, move in zip(record.positions(game), record.moves, strict=False):
            assert move in game.legal_moves(position)


@pytest.mark.slow
def test_opening_lists(engine, saved):
    game, record = engine.game, short_game(engine.game)
    moves = " ".join(map(game.format_move, record.moves))
    sample = f'# mine\n1. {moves}\n[FEN "{game.format_position(record.positions(game)[3])}"]\n'
    lists = accepted(lambda text: read_openings(engine, saved(text), []), [sample])
    check_playable(engine, [each for one in lists for each in engine.unpack(one.between(0, 9))])


def test_weights_files(saved):
    engine = Engine(load_game("konane", 6))
    pattern = min(engine.library.patterns.values(), key=lambda each: each.length)
    tables = {pattern.name: [[7] * pattern.length]}
    with_tables = {"game": "konane", "weights": {pattern.name: 1}, "tables": tables}

    def read(text):
        weights = Weights.load(saved(text))
        weights.check_fits(engine.game, engine.library)
        return weights

    samples = [(DATA / "format1" / "weights.json").read_text(), json.dumps(with_tables)]
    position = short_game(engine.game).positions(engine.game)[-1]
    for weights in accepted(read, samples):
        score = Evaluator.of(weights, engine.game, engine.library).score(position)
        assert engine.evaluate(engine.pack([position]), Player("", weights)).tolist() == [score]
        assert Weights.load(saved(weights.to_json())).checksum == weights.checksum


def test_sweep_files(saved):
    sample = (DATA / "format1" / "sweep.toml").read_text()
    for cells in accepted(lambda text: plan_cells(read_sweep(saved(text)), ()), [sample]):
        assert cells and all(min(each.config.games, each.config.depth) > 0 for each in cells)


def test_options(tmp_path):
    engine, resolver = Engine(OTHELLO), resolver_for(WithPlayers("othello", workspace=tmp_path))
    specs = ["baseline@3", "piece-count@0.5s"]
    for player in accepted(lambda text: resolver.resolve(text, engine), specs):
        assert engine.pack_player(player)["depth"] > 0
    for test in accepted(read_sprt, ["-5,20.5"]):
        assert test.elo0 < test.elo1
    for names in accepted(engine.library.select, ["core, frontier,patterns"]):
        assert names and set(names) <= set(engine.library.names)


def test_gtp_replies():
    def moves_in(text):
        heard = replies(io.BytesIO(text.encode()))
        return [OTHELLO.parse_move(OTHELLO.start(), reply[1:]) for reply in heard]

    sample = f"=== banner ===\n{'-' * LONGEST_LINE}= no reply\n= F5\r\n\r\n"
    assert moves_in(sample) == [OTHELLO.parse_move(OTHELLO.start(), "f5")]
    for moves in accepted(moves_in, [sample]):
        assert set(moves) <= set(OTHELLO.legal_moves(OTHELLO.start()))


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("unit", "times"),
    [
        *[(unit, 200_000) for unit in ['[a "', "{", "(", "1-", "a.", "[", " \n", "1,1 "]],
        *[(unit, 1_000_000) for unit in ["1", '"\\', "\xa0"]],
    ],
)
def test_long_repetitions_are_refused(unit, times, saved):
    """Work that grew with the square of these, 2e10 steps or more, would meet the timeout."""
    path = saved(unit * times)
    readers = [Weights.load, read_sweep]
    for game in map(load_game, ["othello", "checkers"]):
        readers += [
            lambda path, game=game: read_games(game, path),
            lambda path, game=game: read_openings(Engine(game), path, []),
            lambda path, game=game: game.parse_position(path.read_text("utf-8")),
        ]
    for read in readers:
        with pytest.raises(InputError):
            read(path)
