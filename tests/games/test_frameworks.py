"""Classes in the style of aima-python, easyAI and Isolation, each taken as a game."""

import json
import random
import sys
from copy import deepcopy
from enum import Enum
from itertools import count
from types import ModuleType, SimpleNamespace

import numpy as np
import pytest

import plytune
from evolve.play.openings import canonical_keys
from features.evaluator import Evaluator
from games import load_game, rules
from games.frameworks import trial
from games.frameworks.objects import contents, copied
from plytune.api.common.plugins import read_game_file, read_plugins
from plytune_base.errors import InputError
from reports.export.file import player_source
from search.engine import Engine

AIMA_BASE = """
from collections import namedtuple
from utils import opposite

GameState = namedtuple("GameState", "to_move, utility, board, moves")

class Game:
    def actions(self, state):
        raise NotImplementedError
    def result(self, state, move):
        raise NotImplementedError
    def utility(self, state, player):
        raise NotImplementedError
    def terminal_test(self, state):
        return not self.actions(state)
    def to_move(self, state):
        return state.to_move
"""
AIMA_LINES = """
from games import *

class Lines(Game):
    def __init__(self, columns=3, rows=3):
        squares = [(x, y) for x in range(1, columns + 1) for y in range(1, rows + 1)]
        self.initial = GameState("X", 0, {}, squares)
    def actions(self, state):
        return state.moves
    def result(self, state, move):
        board, who = {**state.board, move: state.to_move}, state.to_move
        won = any(
            all(board.get((x + n * dx, y + n * dy)) == who for n in range(3))
            for x, y in board for dx, dy in ((0, 1), (1, 0), (1, 1), (1, -1))
        )
        left = [each for each in state.moves if each != move]
        return GameState(opposite(who), won * (1 if who == "X" else -1), board, left)
    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility
    def terminal_test(self, state):
        return state.utility != 0 or not state.moves

class DropThree(Lines):
    def actions(self, state):
        return {(x, y) for x, y in state.moves if y == 1 or (x, y - 1) in state.board}

while input("Again? ") != "no":
    pass
"""
AIMA = {
    "lines.py": AIMA_LINES,
    "games.py": AIMA_BASE,
    "utils.py": "def opposite(who):\n    return 'O' if who == 'X' else 'X'\n",
}
# A state of its own class, changed in place. Taking two earns another turn, and a loser gets 0.
AIMA_PILES = """
class Take:
    def __init__(self, pile, count):
        self.pile, self.count = pile, count

class State:
    __hash__ = None
    def __init__(self, size):
        self.piles, self.to_move, self.last = [size, size + 1], "ann", None

class Piles:
    def __init__(self, size):
        self.initial = State(size)
    def actions(self, state):
        return [Take(p, n) for p in (0, 1) for n in (1, 2) if n <= state.piles[p]]
    def result(self, state, move):
        state.piles[move.pile] -= move.count
        state.last = state.to_move
        if move.count == 1:
            state.to_move = "bob" if state.to_move == "ann" else "ann"
        return state
    def is_terminal(self, state):
        return state.piles == [0, 0]
    def utility(self, state, player):
        return int(state.last == player)

SIZE = 4
if __name__ == "__main__":
    Piles(SIZE)
"""
OLD_EASYAI = """
from easyAI import TwoPlayersGame, AI_Player, Negamax, id_solve

class Noughts(TwoPlayersGame):
    def __init__(self, players):
        self.players, self.nplayer, self.board = players, 1, [0] * 9
    def possible_moves(self):
        return [n + 1 for n in range(9) if not self.board[n]]
    def make_move(self, move):
        self.board[move - 1] = self.nplayer
    def unmake_move(self, move):
        self.board[move - 1] = 0
    def lose(self):
        lines = "012 345 678 036 147 258 048 246".split()
        return any(all(self.board[int(n)] == self.nopponent for n in line) for line in lines)
    def is_over(self):
        print "thinking"
        return self.possible_moves() == [] or self.lose()
    def scoring(self):
        return -100 if self.lose() else 7

Noughts([AI_Player(Negamax(9)), AI_Player(Negamax(9))]).play()
"""
# The players hold the score, which alone tells the result. A side with no move passes.
NEW_EASYAI = """
from easyAI import TwoPlayerGame

class Othello(TwoPlayerGame):
    WORTH = 1
    def __init__(self, players):
        self.players, self.current_player, self.left = players, 1, [1, 2, 3, 5, 7, 9]
        for each in players:
            each.points = 0
    def possible_moves(self):
        return ["take %d" % n for n in self.left if self.current_player == 1 or n > 4]
    def make_move(self, move):
        self.left.remove(int(move[5:]))
        self.player.points += int(move[5:])
    def is_over(self):
        return not self.left
    def show(self):
        for each in self.players:
            print(each.name, each.points, sep=" has ")
    def scoring(self):
        return self.WORTH * (self.player.points - self.opponent.points)
"""
ISOLATION = {
    "agent.py": "def custom_score(game, player):\n    return len(game.get_legal_moves(player))\n",
    "isolation/__init__.py": "from .isolation import Board\n",
    "isolation/isolation.py": """
import copy, random

class Board:
    def __init__(self, player_1, player_2, width=4, height=3):
        self.width, self.height, self._used = width, height, set()
        self._active, self._inactive = player_1, player_2
        self._at = {player_1: None, player_2: None}
    active_player = property(lambda self: self._active)
    inactive_player = property(lambda self: self._inactive)
    def get_player_location(self, player):
        return self._at[player]
    def get_blank_spaces(self):
        squares = ((r, c) for r in range(self.height) for c in range(self.width))
        return [each for each in squares if each not in self._used]
    def get_legal_moves(self, player=None):
        at, moves = self._at[player or self._active], self.get_blank_spaces()
        moves = [m for m in moves if not at or abs((m[0] - at[0]) * (m[1] - at[1])) == 2]
        random.shuffle(moves)
        return moves
    def apply_move(self, move):
        self._used.add(move)
        self._at[self._active] = move
        self._active, self._inactive = self._inactive, self._active
    def forecast_move(self, move):
        board = copy.deepcopy(self)
        board.apply_move(move)
        return board
    def is_winner(self, player):
        return player == self._inactive and not self.get_legal_moves()
""",
}


@pytest.fixture
def game_of(tmp_path):
    def load(files, written=""):
        files = files if isinstance(files, dict) else {"mine.py": files}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        name, load.plugins = read_game_file(f"{tmp_path / next(iter(files))}{written}")
        return load_game(name)

    yield load
    read_plugins(())


def results(game, position=None, counted=None):
    """Of every game that can be played: the first side's wins, the draws and its losses."""
    position, counted = position or game.start(), counted or [0, 0, 0]
    if game.rule(rules.is_over)(position):
        counted[1 - position.state.outcome()] += 1
    for move in game.legal_moves(position):
        results(game, game.play(position, move), counted)
    return counted


def reads_back(game):
    for position in (each for line in game.sample_games for each in line):
        again = game.parse_position(game.format_position(position))
        if (again, game.legal_moves(again)) != (position, game.legal_moves(position)):
            return False
    return True


@pytest.mark.parametrize(
    ("files", "written", "moves"),
    [(AIMA, ":Lines", "1,1 2,2 3,3 1,2"), (OLD_EASYAI, "", "1 5 9 2")],
    ids=["aima", "old easyAI"],
)
def test_noughts_and_crosses_ends_as_it_should(game_of, files, written, moves, capsys):
    ours = sys.modules["games"]
    game = game_of(files, written)
    position = game.parse_position(moves)

    def ends(own, enemy, sign):
        if any(
            {*map(int, line)} <= enemy
            for line in ["123", "456", "789", "147", "258", "369", "159", "357"]
        ):
            return [-sign]
        free = set(range(1, 10)) - own - enemy
        return [end for n in free for end in ends(enemy, own | {n}, -sign)] or [0]

    assert results(game, position) == [ends({1, 9}, {5, 2}, 1).count(n) for n in (1, 0, -1)]
    assert game.rows(position) == ["XO.", ".O.", "..X"]
    assert (game.geometry.line, len(game.geometry.symmetries)) == (3, 8)
    assert sys.modules["games"] is ours
    assert capsys.readouterr().out == ""


def test_the_last_heir_is_the_game_and_its_pieces_drop(game_of):
    assert game_of(AIMA).name == "drop-three"
    game = game_of(AIMA, ":DropThree(4, rows=3)")
    assert game.name == "drop-three-columns-4"
    assert game.rows(game.parse_position("2,1 2,2 4,1")) == ["....", ".O..", ".X.X"]
    assert reads_back(game)


def test_extra_turns_on_a_state_that_is_changed_in_place(game_of):
    game = game_of(AIMA_PILES)
    assert (game.name, game.has_cells) == ("piles-size-4", False)
    again = game.play(game.start(), game.parse_move(game.start(), "1,2"))
    assert game.format_position(again) == "1,2 pass"
    assert game.start().state.native.piles == [4, 5]
    assert game.parse_position("0,2 0,2 1,2 1,2 1,1").state.outcome() == 1
    assert game.parse_position("1,1 0,2 0,2 1,2 1,2").state.outcome() == -1
    assert reads_back(game)
    engine = Engine(game, tuple(game_of.plugins))
    lines = ("0,1 1,1 0,1", "1,1 0,1 0,1", "0,1 1,1 1,1")
    first, second, third = canonical_keys(engine, engine.pack([*map(game.parse_position, lines)]))
    assert first == second != third


def test_passes_and_a_result_that_only_scoring_knows(game_of):
    cells = [{"cell_type": "code", "source": each} for each in ("!pip install easyAI", NEW_EASYAI)]
    game = game_of({"mine.ipynb": json.dumps({"cells": cells})})
    assert game.name == "my-othello"
    blocked = game.parse_position("take5 take7 take9")
    assert [*map(game.format_move, game.legal_moves(blocked))] == ["pass"]
    assert game.draw(blocked) == "Player 1 has 14\nPlayer 2 has 7"
    assert (
        game.parse_position("take5 take7 take9 pass take1 pass take2 pass take3").state.outcome()
        == 1
    )
    assert game.parse_position("take1 take9 take2 take7 take3 take5").state.outcome() == -1
    assert reads_back(game)


NOTING = NEW_EASYAI.replace("return not", "self.asked = len(self.left)\n        return not")


@pytest.mark.parametrize("source", [NEW_EASYAI, NOTING], ids=["pure", "noting"])
def test_an_evaluator_gets_states_of_its_own_edited_class(game_of, source):
    game, asked = game_of(source), 4 if source is NOTING else None
    earlier, module = game.parse_position("take5 take7"), ModuleType("edited")
    source = source.replace("from easyAI", "from plytune_base.loading.easyai")
    exec(source.replace("WORTH = 1", "WORTH = 10"), vars(module))
    adopted = game.adopt(module)
    for position in earlier, game.parse_position("take5 take7"):
        adopted.native(position).left.clear()
        native = adopted.native(position)
        assert isinstance(native, module.Othello)
        assert (native.scoring(), native.left) == (-20, [1, 2, 3, 9])
        assert getattr(native, "asked", None) == asked


def test_isolation_is_found_beside_the_agent(game_of):
    game = game_of(ISOLATION)
    assert [each.module_name for each in game_of.plugins[0].files] == [
        "isolation.isolation",
        "isolation",
    ]
    assert [len(game.legal_moves(game.parse_position(each))) for each in ("start", "0,0")] == [
        12,
        11,
    ]
    position = game.parse_position("0,0 2,2 1,2")
    assert (game.name, game.rows(position)) == ("isolation", ["#...", "..1.", "..2."])
    assert [*map(game.format_move, game.legal_moves(position))] == ["0,1", "0,3", "1,0"]
    assert game.rule(rules.count_moves)(game.rule(rules.swap_sides)(position)) == 1
    adopted = game.adopt(ModuleType("agent"))
    assert adopted.native(position).active_player is adopted.players[1]
    end = game.random_game(random.Random(3))[-1]
    assert end.state.outcome() == (1 if end.side else -1)


def test_an_isolation_evaluator_finds_what_its_own_player_keeps(game_of):
    game, module = game_of(ISOLATION), ModuleType("agent")
    source = "class Mine:\n    def __init__(self): self.reach = [7]\n    def get_move(self): pass"
    exec(source, vars(module))
    before = game.identity(game.start())
    player = game.adopt(module).native(game.start()).active_player
    assert (player.reach, hasattr(player, "other")) == ([7], False)
    assert game.identity(game.start()) == before


def test_rules_that_are_too_slow_are_refused(game_of, monkeypatch):
    monkeypatch.setattr(trial, "time", SimpleNamespace(process_time=count(0, 4).__next__))
    with pytest.raises(InputError, match=r"rules of Board are too slow.* took .* seconds"):
        game_of({name: f"{text}# slow\n" for name, text in ISOLATION.items()})


def test_an_exported_player_takes_the_program_s_own_board(game_of):
    game = game_of(ISOLATION)
    engine, theirs, player = Engine(game, tuple(game_of.plugins)), {}, {}
    weights = engine.built_in("baseline").weights
    exec(player_source(game, engine.library, weights, name="baseline"), player)
    exec(ISOLATION["isolation/isolation.py"], theirs)
    board = theirs["Board"](*(type("Agent", (), {})() for _ in range(2)))
    for move in (0, 0), (2, 2), (1, 2):
        board.apply_move(move)
    assert player["legal_moves"](board, 1) == ["0,1", "0,3", "1,0"]
    position = game.parse_position("0,0 2,2 1,2")
    assert player["evaluate"](board, 1) == Evaluator.of(weights, game, engine.library).score(
        position
    )


def test_a_run_goes_on_until_the_rules_are_edited(tmp_path):
    (file := tmp_path / "piles.py").write_text(AIMA_PILES.replace("SIZE = 4", "SIZE = 9"))
    options = {"name": "mine", "games": 8, "depth": 1, "jobs": 1, "workspace": tmp_path / "runs"}
    first = plytune.match(file, "baseline", "random", **options)
    again = plytune.match("piles-size-9", "baseline", "random", plugin=file, **options)
    assert first.run_id == again.run_id
    file.write_text(file.read_text().replace("(1, 2)", "(1, 2, 3)"))
    with pytest.raises(InputError, match="or a file that it loads, has changed"):
        plytune.match(file, "baseline", "random", **options)


@pytest.mark.parametrize(
    ("source", "written", "reason"),
    [
        ("x = 1", "", "mine.py has no class with the rules of a game"),
        ("def actions(:\n  print x", "", "mine.py, line 1: "),
        (AIMA_PILES.replace("State(size)", "input()"), "", "line 13: it waits for keyboard input"),
        (AIMA_PILES, ":Pile", "no class Pile that is a game"),
        (AIMA_PILES, ":Piles(", "After the colon comes a class"),
        (AIMA_PILES, ":Piles(depth=2)", "line 12: Piles cannot be made: missing .* 'size'"),
        (AIMA_PILES.replace("move.count == 1", "False"), "", "line 16: .* never gets a move"),
        (AIMA_PILES.replace("state.last == player", "1"), "", "line 24: by utility, nobody won"),
        (AIMA_PILES.replace("move.pile]", "move.heap]"), "", "line 17: AttributeError"),
        (
            AIMA_PILES + "class More(Piles): pass\nclass Most(Piles): pass\nMore(1), Most(1)",
            "",
            "Choose one",
        ),
        (
            "import itertools\nroll = itertools.count(1)\n"
            + AIMA_PILES.replace("move.count == 1", "move.count == 1 and next(roll) != 9"),
            ":Piles(30)",
            "the same moves led to two different games",
        ),
    ],
    ids=lambda value: "" if "\n" in value else value[:20],
)
def test_what_cannot_be_played_is_refused_with_the_reason(game_of, source, written, reason):
    with pytest.raises(InputError, match=reason):
        game_of(source, written)


def test_a_copy_is_as_true_as_deepcopy():
    class Piece:
        colour = Enum("Colour", "RED").RED

    game, piece = Piece(), Piece()
    piece.path, piece.game = [(1, 2)], game
    game.board, game.by_square, game.last = [[piece, 0]], {(0, 0): piece}, (piece, np.zeros(2))
    copy = copied(game, {})
    assert contents(copy) == contents(deepcopy(game))
    assert copy.board[0][0] is copy.by_square[0, 0] is copy.last[0] is not piece
    assert copy.board[0][0].game is copy
    copy.last[0].path.append(3)
    copy.last[1][0] = 5
    assert (piece.path, game.last[1][0]) == ([(1, 2)], 0)


def test_an_evaluator_plays_from_a_folder_that_has_a_games_py(tmp_path, monkeypatch):
    (tmp_path / "games.py").write_text(AIMA_PILES.replace("SIZE = 4", "SIZE = 9"))
    (tmp_path / "mine.py").write_text(
        "from games import State\n"
        "def lead(state, player):\n"
        "    return isinstance(state, State) and state.piles == [8, 8]\n"
    )
    monkeypatch.chdir(tmp_path)
    found = plytune.analyze("mine.py", "0,1", player="mine.py:lead,score=side", depth=1)
    assert found.move == "1,2"


def test_an_evaluator_shares_a_module_of_enums_with_rules_that_it_never_imports(
    tmp_path, monkeypatch
):
    (tmp_path / "people.py").write_text(
        "from enum import Enum\nclass Who(Enum):\n    ANN, BOB = 1, 2\n"
    )
    rules = AIMA_PILES.replace('"ann"', "Who.ANN").replace('"bob"', "Who.BOB")
    (tmp_path / "piles.py").write_text(f"from people import Who\n{rules}")
    (tmp_path / "mine.py").write_text(
        "from people import Who\n"
        "def lead(state, player):\n"
        "    return (state.last is Who.BOB) * (state.piles == [3, 3])\n"
    )
    monkeypatch.chdir(tmp_path)
    found = plytune.analyze("piles.py", "0,1", player="mine.py:lead,score=side", depth=1)
    assert (found.move, found.score) == ("1,2", 1)
