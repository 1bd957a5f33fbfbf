"""Reading and writing files of games, and lists of openings."""

import random
import struct
from collections import Counter
from itertools import pairwise

import pytest
from support import ROOT, random_game

import plytune
from evolve.play.opening_book import read_openings
from games import load_game
from games.records import GameRecord, notation_of, read_games
from games.records.retrace import line_to
from search.engine import Engine

PUBLIC = ROOT.parent / "shared" / "public"
OTHELLO, CHECKERS = load_game("othello"), load_game("checkers")
WIPEOUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"  # the shortest game: Black has all 13 discs


def read(game, text, tmp_path):
    (tmp_path / "games").write_bytes(text if isinstance(text, bytes) else text.encode())
    records, notes = read_games(game, tmp_path / "games")
    return [(" ".join(map(game.format_move, r.moves)), r.result) for r in records], notes


@pytest.mark.parametrize(
    "text",
    [
        "e6f4e3f6g5d6e7f5c5\nF5D6 20-44\n",
        "\ufeffMy games\r\n\r\nE6 F4 E3 F6 G5 D6 E7 F5 C5\r\n# a1\r\nf5, d6, 0-1",
        "Smith 33 - 31 Jones e6f4e3f6g5d6e7f5c5\nRound 1-5 May: f5d6 0-1",
        "1. e6 f4 2. e3 f6\n3. g5 d6 4. e7 f5 5. c5\n1. f5 d6 0-1",
        '[Event "a1 [b]"]\n[Result "0-1"]\n\n1.e6 {or\nf5} f4 (1...d6 (f6)) 2.e3! f6 $1 g5 d6\n\n'
        'e7 f5 c5 ; a1\n[Result "20-44"]\n1. F5 D6',
    ],
)
def test_othello_as_people_write_it(text, tmp_path):
    assert read(OTHELLO, text, tmp_path) == ([(WIPEOUT, 1), ("f5 d6", 0)], [])


def test_a_game_with_tags_alone_does_not_take_the_next_with_it(tmp_path):
    games, [note] = read(OTHELLO, '[Result "0-64"]\n\n[Result "40-24"]\n\n1. f5 d6', tmp_path)
    assert games == [("f5 d6", 1)] and "game 1, at line 1. It has no moves" in note


def test_wthor_by_its_layout(tmp_path):
    header = struct.pack("<4BI8x", 20, 24, 1, 1, 2)
    rows = [(64, [65, 46, 35, 66, 57, 64, 75, 56, 53]), (32, [56, 64])]
    data = header + b"".join(bytes([0] * 6 + [n, n, *row]).ljust(68, b"\0") for n, row in rows)
    assert read(OTHELLO, data, tmp_path) == ([(WIPEOUT, 1), ("f5 d6", 0.5)], [])
    (tmp_path / "cut.wtb").write_bytes(data[:-1])
    games, notes = read_games(OTHELLO, tmp_path / "cut.wtb")
    assert len(games) == 1 and "game 2" in notes[0]


def test_pdn_as_people_write_it(tmp_path):
    text = """[Result "1-0"] 1. 11x15 22\u201318 2. 15-22 {forced} 25x18Black won on time. 1-0
        [FEN "B:W6,15,32:B1"] 1. 1x19 *
        [GameType "20"] 1. 32-28 *
        [FEN "B:W6,7,14,15:B2"] 1. 2x18 *
        [Event "?"] 1. 11-15 15-11 *"""
    games, notes = read(CHECKERS, text, tmp_path)
    assert games == [("11-15 22-18 15x22 25x18", 1), ("1x10x19", None)]
    assert "game 3, at line 3. Its GameType is 20" in notes[0]
    assert "could be" in notes[1] and "game 5, at line 5. Ply 2: '15-11'" in notes[2]


def test_a_pdn_file_may_put_whites_score_first(tmp_path):
    text = '[FEN "B:W6:B1"] 1. 1x10 0-1 [Result "1-0"] 1. 11-15'
    games, notes = read(CHECKERS, text, tmp_path)
    assert games == [("1x10", 1), ("11-15", 0)] and "win for White" in notes[0]


@pytest.mark.parametrize("text", ["", "hello", "f5f5", "f5 d9", '[A "b"] f5 (d6', "f5 {d6"])
def test_a_file_with_no_sound_game_is_bad_input(text, tmp_path):
    with pytest.raises(plytune.InputError, match="no othello game"):
        read(OTHELLO, text, tmp_path)


@pytest.mark.parametrize(
    ("name", "file"),
    [("othello", "g.pgn"), ("othello", "g.txt"), ("othello", "g.wtb"), ("konane", "g.txt"),
     ("checkers", "g.pdn"), ("checkers-classroom", "g.pdn")],
)  # fmt: skip
def test_a_saved_match_reads_back_with_its_score(name, file, tmp_path):
    game, path = load_game(name), tmp_path / file
    result = plytune.match(name, "baseline@1", "random", games=40, save=path)
    games, notes = read_games(game, path)
    scores = Counter(abs(number % 2 - each.result) for number, each in enumerate(games))
    assert [scores[1], scores[0.5], scores[0]] == [result.wins, result.draws, result.losses]
    assert not notes and len(set(games)) == 40
    with pytest.raises(plytune.InputError, match="exists already"):
        plytune.match(name, "first", "random", save=path)


def write_games(game, path, records):
    notes = []
    path.write_bytes(notation_of(game).encode(records, path.suffix, notes))
    return notes


def test_names_stay_text_and_any_start_is_kept(tmp_path):
    start = OTHELLO.parse_position("BW....../" + "......../" * 2 + "...BB.../" * 2 + "." * 8
                                   + "/........" * 2 + " B")  # fmt: skip
    record = GameRecord(start, tuple(OTHELLO.legal_moves(start)), 1.0, ('a "] f5 \\', "{b"))
    assert write_games(OTHELLO, tmp_path / "g.pgn", [record]) == []
    assert read_games(OTHELLO, tmp_path / "g.pgn").games == [record]
    assert "not saved" in write_games(OTHELLO, tmp_path / "g.txt", [record])[0]


def test_the_moves_to_an_opening_are_found_again():
    for seed in range(20):
        goal = random_game(OTHELLO, random.Random(seed), 10)[-1]
        assert OTHELLO.parse_position("".join(map(OTHELLO.format_move, line_to(goal)))) == goal


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("othello", '# XOT\nf5d6c4\n"F5 D6 C3",\n\n1. f5 f6\ne6f4d3\n', 3),
        ("checkers", '[FEN "B:W21,22:B1,2"]\nB:W21,22:B1,2\n11-15 23-19\n1. 9-13 22x18\n', 3),
        ("konane", "3,3 3,4\n", 1),
    ],
)
def test_opening_lists(name, text, count, tmp_path):
    engine, path = Engine(load_game(name)), tmp_path / "openings.txt"
    path.write_text(text)
    assert len(read_openings(engine, path, []).between(0, 100)) == count
    path.write_text(text + "nonsense")
    with pytest.raises(plytune.InputError, match=f"line {text.count(chr(10)) + 1}"):
        read_openings(engine, path, [])


def test_a_slip_in_an_opening_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "list").write_text("f5d6 pass\nf5f6e\n" + "f5f4 parallel\n" * 4)
    notes = plytune.match("othello", "first", "first", games=2, openings=tmp_path / "list").notes
    assert "line 2: ignored 'e'" in notes[0] and "on 2 more" in notes[3]


def test_an_opening_starts_the_draw_rules_afresh(tmp_path):
    games = (random_game(CHECKERS, random.Random(seed)) for seed in range(100))
    line = next(each[:-1] for each in games if each[-2].idle_plies > 1)
    moves = [
        next(move for move in CHECKERS.legal_moves(old) if CHECKERS.play(old, move) == new)
        for old, new in pairwise(line)
    ]
    (tmp_path / "list").write_text(" ".join(map(CHECKERS.format_move, moves)))
    engine = Engine(CHECKERS)
    opening = engine.unpack(read_openings(engine, tmp_path / "list", []).between(0, 1))
    assert opening == [line[-1]._replace(idle_plies=0)]


def loosely(text):
    """As a word processor and a careless typist leave it."""
    spaced = text.replace("-", "  \u2013\t").replace(",", ", ").replace(" ", "\xa0 ")
    return f"\n{spaced.upper()} \n\n".replace("\n", " \r\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    ("name", "line"),
    [("othello", "f5 d6 c3"), ("checkers", "11-15 22-18 15x22"), ("konane", "3,3 3,4 5,3-3,3")],
)
def test_spaces_case_and_encoding_change_no_game_or_opening(name, line, encoding, tmp_path):
    game, notes = load_game(name), []
    text = f'[Event "é"]\n[Result "1-0"]\n1. {line}\n[Event "b"]\n1. {line} 0-1'
    assert read(game, loosely(text).encode(encoding), tmp_path) == ([(line, 1), (line, 0)], [])
    (tmp_path / "list").write_bytes(loosely(line).encode(encoding))
    engine, end = Engine(game), read_games(game, tmp_path / "games").games[0].positions(game)[-1]
    openings = read_openings(engine, tmp_path / "list", notes)
    assert (engine.unpack(openings.between(0, 2)), notes) == ([end], [])


@pytest.mark.parametrize("dash", "\u2010\u2011\u2012\u2013\u2014\u2212")
@pytest.mark.parametrize("space", ["\t ", "\u202f", "\u200b", "\ufeff"])
def test_any_dash_space_and_quote_will_do(dash, space, tmp_path):
    def typeset(text):
        return text.replace("-", f" {dash} ").replace(" ", space)

    text = typeset("[ FEN „B:W21-22:B1-2” ] [Result “½-½”] 1 . 1-5 ; 21-17\n[A “b”] 11-15 0-1")
    assert read(CHECKERS, text, tmp_path) == ([("1-5", 0.5), ("11-15", 0)], [])
    text = typeset("1 . 3, 3 3,4 5,3-3,3\n1 . 3,3 1/2-1/2")
    games = [("3,3 3,4 5,3-3,3", None), ("3,3", 0.5)]
    assert read(load_game("konane"), text, tmp_path) == (games, [])


def test_a_game_with_two_results_is_skipped(tmp_path):
    text = """[Event "a"] [Result "0-1"] [Event "b"] [Result "0-1"] f5
        [Result "1-0"] [Result "0-1"] f5"""
    games, (note,) = read(OTHELLO, text, tmp_path)
    assert games == [("f5", 0)] and "Result is given twice" in note


@pytest.mark.slow
@pytest.mark.skipif(not PUBLIC.exists(), reason="the public game files are not here")
def test_real_files():
    binary, text = (read_games(OTHELLO, PUBLIC / f"WTH_1980.{kind}") for kind in ("wtb", "pgn"))
    assert len(binary.games) == 160
    assert Counter((g.moves, g.result) for g in binary.games) == Counter(
        (g.moves, g.result) for g in text.games
    )
    games, notes = read_games(CHECKERS, PUBLIC / "tinsley.pdn")
    tinsley = Counter(abs(("Tinsley" in each.players[1]) - each.result) for each in games)
    assert (len(games), len(notes)) == (723, 1) and tinsley[1] > 5 * tinsley[0]
