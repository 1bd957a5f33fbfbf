import json
import random

import pyspiel
import pytest
from support import DATA, EVERY_BOARD, read_lines

import plytune
from evolve.conformance import check_game
from games import grid, load_game, rules
from games.checkers import notation
from games.checkers.board import Position
from plytune_base.errors import InputError

# Othello by Aart Bik; English draughts by Bik and Fierz; the course's rules from its scaffold.
PERFT = {
    "othello": [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800],
    "checkers": [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128],
    "checkers-classroom": [7, 49, 379, 2872, 23582],
}


def move_names(game, position):
    return [game.format_move(move) for move in game.legal_moves(position)]


def after(game, position, *names):
    for name in names:
        position = game.play(position, game.parse_move(position, name))
    return position


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_conformance(game):
    findings = check_game(game, (), 12)
    assert all(each.passed for each in findings), findings[-1]


@pytest.mark.parametrize("name", PERFT)
@pytest.mark.slow
def test_published_perft(name):
    counts = [plytune.perft(name, depth).leaves for depth in range(len(PERFT[name]) + 1)]
    assert counts == [1, *PERFT[name]]


def test_konane_perft():
    for size, leaves in json.loads((DATA / "konane_perft.json").read_text())["leaves"].items():
        for depth, expected in leaves.items():
            assert plytune.perft("konane", int(depth), size=int(size)).leaves == expected


def test_konane_agrees_with_the_course():
    def name(r1, c1, r2, c2):
        return f"{r1},{c1}" if (r1, c1) == (r2, c2) else f"{r1},{c1}-{r2},{c2}"

    for line in read_lines("konane_moves.jsonl"):
        game, text = load_game("konane", line["size"]), f"{'/'.join(line['board'])} {line['side']}"
        if "out_of_turn" in line["tags"]:
            with pytest.raises(InputError, match="opening"):
                game.parse_position(text)
            continue
        assert plytune.moves("konane", text).moves == [name(*move) for move in line["moves"]]
        if "played" in line:
            position = after(game, game.parse_position(text), name(*line["played"]))
            assert game.rows(position) == line["after"]


def test_othello_agrees_with_the_course():
    def name(row, column):
        return f"{'abcdefgh'[column - 1]}{row}"

    game = load_game("othello")
    for line in read_lines("othello_moves.jsonl"):
        position = game.parse_position(f"{'/'.join(line['board'])} {'BW'[line['color'] == 1]}")
        expected = ["pass"] if "forced_pass" in line["tags"] else [name(*m) for m in line["moves"]]
        assert move_names(game, position) == expected
        if "played" in line:
            assert game.rows(after(game, position, name(*line["played"]))) == line["after"]


def test_english_draughts_agrees_with_other_engines():
    for line in read_lines("english_moves.jsonl"):
        names = plytune.moves("checkers", line["fen"]).moves
        paths = [[int(number) for number in name.replace("x", "-").split("-")] for name in names]
        assert sorted(paths) == sorted(line["moves"])


def test_classroom_checkers_agrees_with_the_course():
    game = load_game("checkers-classroom")
    for line in read_lines("checkers_classroom_moves.jsonl"):
        red, white, kings = (
            grid.squares_marked(line["board"], each) for each in ("rR", "wW", "RW")
        )
        position = Position(*grid.by_turn(red, white, int(line["side"] == "white")), kings, 0)
        moves = game.legal_moves(position)
        assert len(moves) == len(line["moves"])
        for move, (start, end, captured) in zip(moves, line["moves"], strict=True):
            path = [list(divmod(square, 8)) for square in notation.path_of(move)]
            assert (path[0], path[-1]) == (start, end)
            taken = position.enemy ^ game.play(position, move).own
            assert taken == sum(1 << 8 * row + column for row, column in captured)
        if "played" in line:
            assert game.rows(game.play(position, moves[line["played"]])) == line["after"]


def test_othello_agrees_with_openspiel():
    game, chooser = load_game("othello"), random.Random(2)
    for _ in range(60):
        position, state = game.start(), pyspiel.load_game("othello").new_initial_state()
        while not state.is_terminal():
            actions = {state.action_to_string(action): action for action in state.legal_actions()}
            assert move_names(game, position) == list(actions)
            name = chooser.choice(list(actions))
            position = after(game, position, name)
            state.apply_action(actions[name])
        margin = game.rule(rules.final_margin)(position)
        assert not game.legal_moves(position)
        assert (margin > 0) - (margin < 0) == state.returns()[position.side]


def openspiel_paths(state):
    """Each whole move as its squares, with the state after it. OpenSpiel plays hop by hop."""
    paths = {}
    for action in state.legal_actions():
        name, child = state.action_to_string(action), state.child(action)
        hop = tuple(8 * (8 - int(name[at + 1])) + "abcdefgh".index(name[at]) for at in (0, 2))
        if child.current_player() == state.current_player():
            paths |= {hop[:1] + path: end for path, end in openspiel_paths(child).items()}
        else:
            paths[hop] = child
    return paths


def test_english_draughts_agrees_with_openspiel():
    game, chooser = load_game("checkers"), random.Random(3)
    for _ in range(60):
        position, state = game.start(), pyspiel.load_game("checkers").new_initial_state()
        while not state.is_terminal():
            ours = {tuple(notation.path_of(move)): move for move in game.legal_moves(position)}
            theirs = openspiel_paths(state)
            assert ours.keys() == theirs.keys()
            path = chooser.choice(sorted(ours))
            position, state = game.play(position, ours[path]), theirs[path]
        if any(state.returns()):
            assert not game.legal_moves(position)
            assert state.returns()[position.side] == -1


@pytest.mark.parametrize("name", ["checkers", "checkers-classroom"])
def test_checkers_draws_agree_with_counting_positions(name):
    game, chooser, reasons = load_game(name), random.Random(4), set()
    is_drawn, has_recurred = game.rule(rules.is_drawn), game.rule(rules.has_recurred)
    for fen in ["B:WK32:BK1", "B:WK32,K29:BK1,K4", "B:WK32,21:BK4,12"] * 100:
        position, history = game.parse_position(fen), [0] * rules.HISTORY_SIZE
        line, idle = [], 0
        while moves := game.legal_moves(position):
            line.append(game.format_position(position))
            reason = "repetition" if line.count(line[-1]) == 3 else "idle" if idle == 80 else None
            assert is_drawn(position, history, len(line) - 1) == bool(reason)
            assert has_recurred(position, history, len(line) - 1) == (line[-1] in line[:-1])
            if reason:
                reasons.add(reason)
                break
            move = chooser.choice(moves)
            is_king = position.kings >> notation.path_of(move)[0] & 1
            idle = idle + 1 if is_king and "-" in game.format_move(move) else 0
            position = game.play(position, move)
    assert reasons == {"repetition", "idle"}


def test_othello_reads_transcripts_and_obf():
    game = load_game("othello")
    position = after(game, game.start(), "f5", "d6", "c3")
    obf = "".join(game.rows(position)).translate(str.maketrans("BW.", "XO-"))
    for text in ("f5d6c3", " F5 D6 C3 ", f"{obf} O; d3:+0;"):
        assert game.parse_position(text) == position
    with_a_pass = "d3c3b3b2f5a3a1c1"
    assert move_names(game, game.parse_position(with_a_pass)) == ["pass"]
    assert game.parse_position(f"{with_a_pass}e3") == game.parse_position(f"{with_a_pass}passe3")


@pytest.mark.parametrize(
    ("game", "position", "cause"),
    [
        ("konane", "BWBW/WBWB/BWBW/WBWB", "side to move"),
        ("konane", "BWBW/WBWB/BWBW/WBW B", "'WBW' must be 4 squares"),
        ("konane", "..BW/WBWB/BWBW/WBWW B", "3,3 is on the other colour"),
        ("othello", "f5f5", "Ply 2"),
        ("othello", "hello", "transcript"),
        ("othello", "/".join(["B" + "." * 7] * 8) + " B", "never empty"),
        ("checkers", "B:W33:B1", "1 to 32"),
        ("checkers", "B:W5:B5", "given twice"),
        ("checkers", "B:W1:B9", "crowned"),
        ("checkers", "B:W20-32:B1", "12 pieces"),
        ("chekers", None, "Did you mean 'checkers'"),
    ],
)
def test_bad_positions_name_their_cause(game, position, cause):
    with pytest.raises(InputError, match=cause):
        plytune.moves(game, position)


def test_letter_case_and_stray_spaces_change_no_position():
    for game in EVERY_BOARD:
        clean = game.format_position(game.start())
        sloppy = f" {clean.lower().replace('/', ' / ').replace(',', ', ')}\t\n"
        assert game.parse_position(sloppy) == game.start()
