"""Chess files as people and programs save them. python-chess is the judge of those we write."""

import io

import chess.pgn
import pytest

from evolve.play.opening_book import read_openings
from games import load_game
from games.chess.boards import position_of
from games.records import GameRecord, notation_of, read_games
from games.records.positions import parse_position
from games.records.record import Thought
from plytune_base.errors import InputError
from search.engine import Engine

GAME = load_game("chess")
SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -"
PGN = """\
[Event "Club night"]
[White "A \\"B\\" C"]
[Black "D"]
[Result "0-1"]

1.e4 {[%clk 0:05:00] 1-0?} e5 2. Nf3!? (2. f4 exf4 (2... d5) 3. Nf3) 2... Nc6 $1 3. Bc4 Bc5
4. O-O d6 ; a remark on d4
5. b4 Bg4 6. b5 Qd7 7. bxc6 O-O-O 8. cxd7+ Kb8 9. Bxf7 Rc8 10. dxc8=Q+ 0-1

[Event "Set up"]
[Result "1/2-1/2"]
[SetUp "1"]
[FEN "4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 31"]

31. e4 dxe3 32. Ke2 1/2-1/2
"""


def saved(tmp_path, text, name="games.pgn", **how):
    (path := tmp_path / name).write_text(text, **{"encoding": "utf-8", **how})
    return path


def book(path, most=None):
    engine = Engine(GAME)
    rows = read_openings(engine, path, [], most).between(0, 10**6)
    return [GAME.format_position(each) for each in engine.unpack(rows)]


@pytest.mark.parametrize(
    ("text", "how"),
    [
        (PGN, {}),
        (PGN, {"encoding": "utf-16", "newline": "\r\n"}),
        (PGN.replace("O-O-O", "0-0-0").replace("O-O", "0\u20130").replace("\n\n", "\n"), {}),
        (PGN.replace("Nf3", "♘f3").replace("dxe3", "dxe3 e.p."), {"encoding": "utf-8-sig"}),
    ],
)
def test_pgn_is_read_as_python_chess_reads_the_clean_file(tmp_path, text, how):
    records, notes = read_games(GAME, saved(tmp_path, text, **how))
    clean = io.StringIO(PGN)
    ends = [position_of(chess.pgn.read_game(clean).end().board()) for _ in range(2)]
    assert [each.positions(GAME)[-1] for each in records] == ends
    assert [each.result for each in records] == [0, 0.5]
    assert (records[0].players, notes) == (('A "B" C', "D"), [])


def test_games_that_are_not_chess_are_skipped(tmp_path):
    others = '[Variant "Atomic"]\n\n1. e4 1-0\n\n[Event "?"]\n\n1. e4 -- 2. d4 *\n\n'
    records, notes = read_games(GAME, saved(tmp_path, others + PGN))
    assert len(records) == 2
    assert "Atomic" in notes[0] and "'--' is not a legal move" in notes[1]


def test_a_table_names_its_winners_by_colour(tmp_path):
    table = "id,winner,moves\n1,white,e4 e5 Nf3\n2,black,d2d4 d7d5\n3,draw,c4\n"
    records, _ = read_games(GAME, saved(tmp_path, table, "games.csv"))
    assert [(len(each.moves), each.result) for each in records] == [(3, 1), (2, 0), (1, 0.5)]


def test_labelled_positions(tmp_path):
    labels = ['c9 "1-0";', "0 2 [0.5]", "0 2 [0]", "1/2-1/2", "0 2 | 35 | 1.0", "0 1,0-1", "0 1"]
    text = "".join(f"{SICILIAN} {label}\n" for label in labels)
    records, notes = read_games(GAME, saved(tmp_path, text, "quiet.epd"))
    assert [each.result for each in records] == [1, 0.5, 0, 0.5, 1, 0]
    assert "line 7" in notes[0]


def test_an_epd_book(tmp_path):
    lines = [
        "# my book",
        f"{SICILIAN} 0 2",
        f'{SICILIAN} c1 "the same again"; hmvc 4;',
        "",
        '4k3/8/8/8/8/8/8/R3K3  w  Q  - bm Ra8#; id "1-0"; hmvc 7; fmvn 30;',
        f"{SICILIAN} 0 2 moves g1f3 d6",
    ]
    assert book(saved(tmp_path, "\n".join(lines), "book.epd", newline="\r\n")) == [
        f"{SICILIAN} 0 2",
        "4k3/8/8/8/8/8/8/R3K3 w Q - 7 30",
        "rnbqkbnr/pp2pppp/3p4/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3",
    ]


@pytest.mark.parametrize("text", ['[Event "?"]\n\n1. e4 c5 *\n', "1. e4 c5\n", "e2e4 c7c5\n"])
def test_a_book_of_moves(tmp_path, text):
    assert book(saved(tmp_path, text)) == [f"{SICILIAN} 0 2"]


def test_a_bad_line_is_named_unless_it_lies_far_beyond_those_needed(tmp_path, monkeypatch):
    path = saved(tmp_path, f"{SICILIAN}\n{SICILIAN} 3 9\n{chess.STARTING_FEN}\n8/8/8 w\n")
    with pytest.raises(InputError, match="line 4: '8/8/8 w' is no FEN"):
        book(path, most=2)
    monkeypatch.setattr("evolve.play.opening_book.ALWAYS_READ", 1)
    assert len(book(path, most=1)) == 1


def test_a_typed_position_may_have_moves_but_no_illegal_one():
    assert parse_position(GAME, "1. e4 c5") == parse_position(GAME, f"{SICILIAN} 0 2")
    assert parse_position(GAME, f"{SICILIAN} 0 2 Nf3") == parse_position(GAME, "e4 c5 Nf3")
    with pytest.raises(InputError, match="Nf6"):
        parse_position(GAME, f"{SICILIAN} 0 2 Nf6")


def test_python_chess_reads_what_is_saved():
    notation = notation_of(GAME)
    [opening, line] = (
        notation.replay(next(notation.games_in_text(text))) for text in ("f3 e5", "f3 e5 g4 Qh4#")
    )
    thoughts = (Thought(-35, depth=4, seconds=0.25), Thought(mate=1, depth=2))
    start, tags = opening.positions(GAME)[-1], (("TimeControl", "1+0.01"),)
    record = GameRecord(start, line.moves[2:], 0.0, ('uci:"my engine"', "b\\"), thoughts, tags)
    for each, plies in (record, 2), (notation.after(opening, record), 4):
        game = chess.pgn.read_game(io.StringIO(notation.format(each)))
        assert not game.errors and len([*game.mainline()]) == plies
        assert game.end().board().result() == game.headers["Result"] == "0-1"
        assert (game.headers["White"], game.headers["Black"]) == record.players
        assert [n.comments for n in game.mainline()][-2:] == [["-0.35/4 0.250s"], ["+M1/2"]]
