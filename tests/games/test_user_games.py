"""Games from plugins: the two examples, and what `check` says of broken ones."""

import io
import random
import subprocess

import psutil
import pytest
from support import COMMAND, ROOT, wait_for, wait_until

import plytune
from games import rules
from plytune.api.common.context import open_engine
from search.player import Limit

KALAH, FOUR = (ROOT / "examples" / "games" / name for name in ("kalah.py", "connect_four.py"))
GOMOKU = """
from dataclasses import dataclass, field
from plytune.plugin import feature, game

@game("three-on-nine")
@dataclass
class Board:
    cells: list = field(default_factory=lambda: [["."] * 9 for _ in range(9)])
    side: int = 0

    def winner(self):
        text = "|".join(map("".join, [*self.cells, *zip(*self.cells)]))
        return ("xxx" in text) - ("ooo" in text)

    def moves(self):
        squares = [(r, c) for r in range(9) for c in range(9) if self.cells[r][c] == "."]
        return [] if self.winner() else squares

    def play(self, move):
        cells = [list(row) for row in self.cells]
        cells[move[0]][move[1]] = "xo"[self.side]
        return Board(cells, 1 - self.side)

    outcome = winner

@feature("three-on-nine", minus_opponent=True)
def pairs(board, side):
    return sum("".join(row).count("xo"[side] * 2) for row in board.cells)
"""


def edited(tmp_path, example, old, new):
    text = example.read_text()
    assert old in text
    (path := tmp_path / example.name).write_text(text.replace(old, new))
    return path


@pytest.mark.thorough
def test_connect_four_has_the_right_count_of_move_sequences():
    # At seven plies no game has ended early, and seven sequences would overfill a column.
    assert plytune.perft("connect-four", 7, plugin=FOUR).leaves == 7**7 - 7
    assert plytune.check("connect-four", plugin=FOUR).rows["passed"].all()


def test_kalah_plays_as_open_spiel_s_mancala_does():
    peer, game = pytest.importorskip("pyspiel"), open_engine("kalah", None, KALAH).game
    for line in (game.random_game(random.Random(seed), 500) for seed in range(30)):
        state, theirs = line[0].state, peer.load_game("mancala").new_initial_state()
        for position in line[1:]:
            if position.state != state:
                assert theirs.current_player() == state.side
                assert [action % 7 for action in theirs.legal_actions()] == state.moves()
                [move] = [each for each in state.moves() if state.play(each) == position.state]
                theirs.apply_action(move + 7 * state.side)
                state = position.state
        assert theirs.returns()[0] == (state.outcome() > 0) - (state.outcome() < 0)


def test_a_plain_game_is_searched_to_its_minimax_value():
    engine = open_engine("kalah", None, KALAH)
    game, store = engine.game, engine.library.features["store"]

    def negamax(position, depth, ply=0):
        if game.rule(rules.is_over)(position):
            margin = game.rule(rules.final_margin)(position)
            return margin and (2**54 + (abs(margin) + 1) * 128 - 1 - ply) * (margin // abs(margin))
        if depth == 0:
            return store.value(game, position)
        children = (game.play(position, move) for move in game.legal_moves(position))
        return max(-negamax(child, depth - 1, ply + 1) for child in children)

    for position in game.random_game(random.Random(3))[:-1:3]:
        player = engine.built_in("baseline").with_default(Limit(4))
        assert engine.search(position, player).score == negamax(position, 4)


@pytest.mark.thorough
def test_processes_play_the_games_that_one_thread_does(workspace):
    options = {"plugin": KALAH, "depth": 1, "games": 40}
    alone, shared = (
        plytune.match("kalah", "baseline", {"hoard": 1}, jobs=jobs, save=f"{jobs}.pgn", **options)
        for jobs in (1, 2)
    )
    assert (alone.pentanomial, alone.nodes) == (shared.pentanomial, shared.nodes)
    fitted = plytune.fit("kalah", records="2.pgn", plugin=KALAH, confirm_games=2, jobs=1, depth=1)
    assert fitted.games == 40


@pytest.mark.thorough
def test_no_worker_outlives_a_killed_match(tmp_path):
    words = ["match", "kalah", "baseline", "baseline", "--plugin", KALAH, "--jobs=2"]
    with subprocess.Popen([*COMMAND, *words, "--games=100000"], cwd=tmp_path) as command:
        owner = psutil.Process(command.pid)
        wait_for(lambda: sum(p.cpu_times().user > 2 for p in owner.children()) > 1, command)
        workers = owner.children()
        command.kill()
    wait_until(lambda: not any(p.is_running() and p.status() != "zombie" for p in workers))


@pytest.mark.thorough
def test_a_board_may_be_larger_than_8x8(tmp_path, monkeypatch):
    (plugin := tmp_path / "large.py").write_text(GOMOKU)
    assert plytune.perft("three-on-nine", 2, plugin=plugin).leaves == 81 * 80
    monkeypatch.setattr("sys.stdin", io.StringIO("8,8\n0,0\n8,7\n0,2\n8,6\n"))
    played = plytune.play("three-on-nine", side="both", plugin=plugin, output=io.StringIO())
    assert played.result == "1-0"


@pytest.mark.parametrize(
    ("example", "old", "new", "rule", "cause"),
    [
        (KALAH, "tuple(seeds), 1 - self.side)", "tuple(seeds), 2)", "legal_play", "0 or 1"),
        (
            KALAH,
            "return Kalah(tuple(seeds), 1 - self.side)",
            "pass",
            "legal_play",
            "return a Kalah",
        ),
        (
            KALAH,
            "place = (place + 1) % len(seeds)",
            "place += 1",
            "legal_play",
            "line .*IndexError",
        ),
        (KALAH, "if seeds]", "if seeds] * 2", "legal_play", "print alike"),
        (KALAH, "return sum(self.seeds[: PITS + 1]) -", "return 0.5 -", "outcomes", "whole number"),
        (KALAH, "return sum(position.pits(side))", "return side / 3", "features", "hoard must"),
        (
            FOUR,
            "Stones(position.enemy,",
            "Stones(position.enemy | 1 << move,",
            "legal_play",
            "both",
        ),
        (FOUR, "1 << move, 1 - position.side", "1 << move, 0", "legal_play", "take turns"),
        (FOUR, "0 if is_over(position) else ", "", "legal_play", "is_over must"),
        (FOUR, "def play(", "def make_move(", "legal_play", "needs a function play"),
        (FOUR, "str(move % 8 + 1)", "'drop'", "notation", "a name of its own"),
    ],
)
def test_check_names_the_rule_that_is_broken(tmp_path, example, old, new, rule, cause):
    name, plugin = example.stem.replace("_", "-"), edited(tmp_path, example, old, new)
    *earlier, last = plytune.check(name, plugin=plugin).rows.itertuples()
    assert all(row.passed for row in earlier)
    assert (last.name, last.passed) == (rule, False)
    with pytest.raises(plytune.InputError, match=f"{rule}.*{cause}"):
        plytune.match(name, "baseline", "first", plugin=plugin)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('@game("kalah"', '@game("othello"', "taken by a built-in"),
        ("def outcome", "def result", "needs a method outcome"),
        ("side: int = 0", "turn: int = 0", "needs a field side"),
        ('{"store": 1}', '{"stores": 1}', "'stores', which is no feature"),
        ("def hoard(position, side)", "def hoard(position)", "two arguments"),
    ],
)
def test_a_misdeclared_game_is_refused(tmp_path, old, new, cause):
    with pytest.raises(plytune.InputError, match=cause):
        open_engine("kalah", None, edited(tmp_path, KALAH, old, new))


def test_a_kit_needs_a_course(workspace):
    with pytest.raises(plytune.InputError, match="No course plays kalah"):
        plytune.kit("kalah", "out", plugin=KALAH)


KALAH_MARGIN = "sum(self.seeds[: PITS + 1]) - sum(self.seeds[PITS + 1 :])"
RACE = """
from typing import NamedTuple
from plytune.plugin import feature, game

@game("race")
class Race(NamedTuple):
    made: int = 0
    lead: int = 0
    side: int = 0

    def moves(self):
        return [] if self.made >= LENGTH else [0, 1]

    def play(self, move):
        lead = self.lead + (-move if self.side else move)
        return Race(self.made + 1, lead, (self.made + 1) // TURN % 2)

    def outcome(self):
        return 3 * self.lead or 1

@feature("race")
def lead(position, side):
    return -position.lead if side else position.lead
"""


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        (f"{KALAH_MARGIN} > 0", "whole number.*It was (True|False)"),
        (f"int({KALAH_MARGIN} > 0)", r"only \[0, 1\]. It must be below 0 when North has won"),
        (f"1 if {KALAH_MARGIN} > 0 else 2", r"only \[1, 2\]"),
    ],
)
def test_an_outcome_that_hides_one_side_s_wins_is_refused(tmp_path, outcome, cause):
    with pytest.raises(plytune.InputError, match=f"outcomes.*{cause}"):
        open_engine("kalah", None, edited(tmp_path, KALAH, KALAH_MARGIN, outcome))


@pytest.mark.parametrize(("length", "turn"), [(312, 3), (500, 10)])
def test_extra_turns_count_once_towards_the_longest_game(tmp_path, length, turn):
    (plugin := tmp_path / "race.py").write_text(f"LENGTH, TURN = {length}, {turn}\n{RACE}")
    played = plytune.match("race", "baseline", "random", plugin=plugin, depth=1, games=2, jobs=1)
    assert (played.wins, played.draws) == (2, 0)
