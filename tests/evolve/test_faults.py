"""A figure names the forfeits and late moves that it rests on, and they never decide a verdict."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

import pytest

from evolve.play.league import play_league
from evolve.play.match import play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.referee.arena import RefereedArena
from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import CompiledAdapter, Conditions, ExternalPlayer
from evolve.stats.sprt import Sprt
from games import load_game
from search.engine import Engine
from search.kernels.structs import RANDOM
from search.player import Limit, Player

ENGINE = Engine(load_game("konane", 6))
WEAK = Player("weak", policy=RANDOM)
STRONG = ENGINE.built_in("baseline").with_default(Limit(3))


@dataclass(frozen=True, kw_only=True)
class Flaky(ExternalPlayer):
    """It plays as `inner` does, but fails at its first move of every so many games."""

    inner: Player
    penalty: Penalty
    every: int
    games: count

    def connect(self, game, conditions):
        flaky = self

        class Failing(CompiledAdapter):
            def begin(self, start, side, seed):
                super().begin(start, side, seed)
                self.fails = next(flaky.games) % flaky.every == 0

            def choose(self, positions, moves):
                fails, self.fails = self.fails, False
                return Answer(penalty=flaky.penalty) if fails else super().choose(positions, moves)

        return Failing(ENGINE, self.inner, conditions)


def flaky(inner, penalty, every):
    return Flaky("flaky", inner=inner, penalty=penalty, every=every, games=count())


def match(first, second, games=60, sprt=None):
    arena, openings = (
        RefereedArena(ENGINE, 1, Conditions()),
        RandomOpenings(ENGINE, Pool.EVIDENCE, 0),
    )
    return play_match(arena, first, second, openings, games, sprt=sprt)


@pytest.mark.parametrize("games", [20, 2])
def test_a_strong_player_that_always_forfeits_is_not_called_weaker(games):
    result = match(flaky(STRONG, Penalty.FORFEIT, 1), WEAK, games)
    assert (result.losses, result.forfeits, result.verdict) == (games, games, "no verdict")
    assert str(result).endswith(f") [rests on {games} forfeits]")
    assert result.judge(lambda rating: "no effect") == "no verdict"
    assert result.judge(lambda rating: "up" if rating.elo > 0 else "down") == "no verdict"


def test_a_win_over_a_player_that_is_late_in_every_game_is_no_verdict():
    result = match(STRONG, flaky(WEAK, Penalty.RANDOM_MOVE, 1), 20)
    assert result.elo_low > 0 and result.verdict == "no verdict"
    assert result.caveat == "rests on 20 late moves played at random"


@pytest.mark.parametrize("penalty", [Penalty.FORFEIT, Penalty.RANDOM_MOVE])
def test_a_few_faults_are_named_and_leave_a_clear_verdict(penalty):
    result = match(flaky(WEAK, penalty, 20), STRONG)
    assert (result.verdict, result.forfeits + result.late_moves) == ("weaker", 3)
    assert "[rests on 3 " in str(result)


@pytest.mark.parametrize(("every", "verdict"), [(1, "no verdict"), (30, "stronger")])
def test_a_league_follows_the_same_rule(every, verdict):
    arena = RefereedArena(ENGINE, 1, Conditions())
    groups = [[STRONG], [flaky(WEAK, Penalty.FORFEIT, every)]]
    openings = RandomOpenings(ENGINE, Pool.EVIDENCE, 0)
    gap = play_league(arena, groups, openings, 60, lambda games: None).difference(0, 1)
    assert (gap.verdict, gap.is_clear(1)) == (verdict, every > 1)
    assert str(gap).endswith(f"[rests on {60 // every} forfeits]")


def test_a_tiny_league_of_forfeits_has_no_verdict_even_between_two_that_forfeit():
    arena = RefereedArena(ENGINE, 1, Conditions())
    groups = [[flaky(STRONG, Penalty.FORFEIT, 1)], [flaky(WEAK, Penalty.FORFEIT, 1)], [WEAK]]
    openings = RandomOpenings(ENGINE, Pool.EVIDENCE, 0)
    league = play_league(arena, groups, openings, 2, lambda games: None)
    assert [league.difference(0, other).verdict for other in (1, 2)] == ["no verdict"] * 2


def test_a_sequential_test_ends_without_accepting_what_forfeits_show():
    void = match(STRONG, flaky(STRONG, Penalty.FORFEIT, 1), 400, Sprt(0, 100))
    assert void.verdict == "no verdict" and void.games < 100 and not void.notes
    sound = match(STRONG, flaky(WEAK, Penalty.FORFEIT, 10), 400, Sprt(0, 100))
    assert sound.verdict == "H1" and sound.forfeits


@pytest.mark.parametrize(("every", "games", "hangs"), [(16, 60, 4), (14, 16, 2), (1, 2, 2)])
def test_a_hang_loses_one_game_and_only_a_second_soon_after_stops_the_match(every, games, hangs):
    result = match(flaky(WEAK, Penalty.STALL, every), STRONG)
    assert (result.games, result.forfeits) == (games, hangs)
    assert result.endings == +Counter({"forfeit": hangs, "played to the end": games - hangs})
