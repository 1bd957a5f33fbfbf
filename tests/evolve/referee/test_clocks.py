"""Game clocks and adjudication, on a clock that the test itself moves."""

import math
import threading

import pytest

from evolve.play.referee import game as referee
from evolve.play.referee.adjudication import AGREED, RESIGNED, Adjudication, Draw, Resign
from evolve.play.referee.game import ON_TIME, Adapter, Answer, referee_game
from evolve.players.resolver import read_clock, split_limit
from games import load_game
from games.records.record import Thought
from plytune_base.errors import InputError
from search.clock import Clock, TimeControl

OTHELLO = load_game("othello")


class Scripted(Adapter):
    now = 0.0

    def __init__(self, seconds=0.0, scores=(), clock=None):
        self.seconds, self.scores, self.seen = seconds, iter(scores), []
        self.clock = clock and Clock(OTHELLO, clock, margin=0.1)

    def choose(self, positions, moves):
        if self.clock:
            self.seen.append(self.clock.left)
        is_thrifty = self.seconds is None
        Scripted.now += self.clock.share(positions[-1]) if is_thrifty else self.seconds
        thought = Thought(next(self.scores, None))
        return Answer(OTHELLO.legal_moves(positions[-1])[0], thought=thought)


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setattr(referee, "time", type("time", (), {"perf_counter": lambda: Scripted.now}))

    def play(black, white, **rules):
        start, stop = OTHELLO.start(), threading.Event()
        return referee_game(OTHELLO, [black, white], start, 0, 0, stop, Adjudication(**rules))

    return play


def test_a_clock_runs_down_and_its_loss_is_no_forfeit(play):
    white = Scripted(0.5, clock=TimeControl(1, 0.18))
    for _ in range(2):  # each game begins with a full clock
        white.seen.clear()
        outcome = play(Scripted(), white)
        assert white.seen == pytest.approx([1, 0.68, 0.36])
    assert (outcome.half_points, outcome.ending) == (2, ON_TIME)
    assert not outcome.is_at_fault(1)


def test_an_overrun_within_the_margin_leaves_only_the_increment(play):
    white = Scripted(0.28, clock=TimeControl(0.2, 0.2))
    assert play(Scripted(), white).ending == "played to the end"
    assert white.seen == pytest.approx([0.2] * len(white.seen))


@pytest.mark.parametrize("control", [TimeControl(1), TimeControl(10, 0.1), TimeControl(0.1, 1)])
def test_our_share_spends_most_of_a_clock_and_never_all(play, control):
    black = Scripted(None, clock=control)
    outcome = play(black, Scripted())
    spent = sum(each.seconds for each in outcome.thoughts)
    assert outcome.ending == "played to the end"
    assert 0.7 < spent / (control.seconds + len(black.seen) * control.increment) < 1


@pytest.mark.parametrize(
    ("rule", "black", "white", "plies", "half_points"),
    [
        ("movecount=2,score=50", [-60, -49, -50, -70], [], 7, 0),
        ("movecount=2 score=50", [], [-60, None, -60, -60], 8, 2),
        ("movecount=2 score=50 twosided=true", [-60] * 9, [0, 60, 60], 7, 0),
        ("movecount=1 score=50 twosided=true", [-60] * 9, [60] * 9, 3, 0),
    ],
)
def test_resigning(play, rule, black, white, plies, half_points):
    outcome = play(Scripted(scores=black), Scripted(scores=white), resign=Resign.read(rule))
    assert (len(outcome.moves), outcome.half_points) == (plies, half_points)
    assert outcome.ending == RESIGNED


@pytest.mark.parametrize(("movenumber", "plies"), [(0, 7), (6, 12)])
def test_a_draw_needs_a_run_of_level_scores_from_both(play, movenumber, plies):
    rule = Draw.read(f"MoveNumber = {movenumber}, movecount=2, score=10")
    outcome = play(Scripted(scores=[0, 11, *[10] * 9]), Scripted(scores=[-10] * 9), draw=rule)
    assert (len(outcome.moves), outcome.half_points, outcome.ending) == (plies, 1, AGREED)


def test_a_capture_begins_a_draws_run_again_and_a_mate_is_not_level():
    rule = Draw(movecount=2, score=10)
    assert [rule.holds([0] * 9, 40, quiet) for quiet in (2, 3)] == [False, True]
    assert not rule.holds([0, 0, 0, Thought(mate=3).worth], 40, 40)
    assert Thought(mate=-2).worth == -math.inf


@pytest.mark.parametrize("text", ["", "score", "movecount=0", "moves=3", "score=nan"])
def test_a_bad_rule_is_refused(text):
    with pytest.raises(InputError, match=r"--resign .* movecount, score, twosided"):
        Resign.read(text)


def test_clocks_as_people_type_them():
    for text in ("10+0.1", "10 + .1", "10s+0.1s"):
        assert split_limit(f"uci:a@b@{text}")[1].clock == read_clock(text) == TimeControl(10, 0.1)
    assert read_clock("60") == TimeControl(60)
    assert split_limit("champion@5+0x2")[1].threads == 2
    assert split_limit("champion@5000n")[1].nodes == 5000
    for text in ("40/60+0.6", "0+1", "1+-1"):
        with pytest.raises(InputError, match=r"as in 10\+0.1"):
            read_clock(text)
