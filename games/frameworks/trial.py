"""The random games that show whether a user's class is a game that plytune can play."""

import time
from contextlib import suppress
from random import Random
from typing import Any, NoReturn

from games.frameworks.objects import contents
from games.frameworks.state import REMEMBERED_STATES, FrameworkState
from games.user import LONGEST_GAME, SAMPLE_GAMES
from plytune_base.errors import InputError

FEWEST_GAMES, ENOUGH_MOVES = 2, 150
# A longer game's states do not stay in memory, so it is replayed again and again.
LONG_GAME = REMEMBERED_STATES // SAMPLE_GAMES
MOST_SECONDS, MOST_SECONDS_IF_LONG = 10, 0.3  # of the processor, for a random game


class Unplayable(InputError):
    """`method` is the user's function that is the cause."""

    def __init__(self, reason: str, method: Any) -> None:
        super().__init__(reason)
        self.method = method


def trial_games(start: FrameworkState, fresh_start: FrameworkState) -> list[list[FrameworkState]]:
    """They are the first of the game's sample, so what they work out is not lost."""
    rules, chooser, games = start.rules, Random(0), list[list[FrameworkState]]()
    name, started = rules.theirs.__name__, time.process_time()

    def refuse(reason: str, method: Any = None) -> NoReturn:
        raise Unplayable(reason, method or getattr(rules.theirs, rules.marks[1]))

    if rules.players[1] is None:
        refuse(f"in {name} the second side never gets a move.")
    while len(games) < SAMPLE_GAMES and not _are_enough(games):
        games.append(line := [start])
        while len(line) <= LONGEST_GAME and (moves := line[-1].moves()):
            if (mover := rules.mover(line[-1].native)) not in rules.players:
                refuse(f"{name} has a third player, {mover!r}. plytune plays games for two.")
            line.append(line[-1].play(chooser.choice(moves)))
            seconds = (time.process_time() - started) / len(games)
            plies = sum(map(len, games)) // len(games)
            if seconds > (MOST_SECONDS_IF_LONG if plies > LONG_GAME else MOST_SECONDS):
                refuse(
                    f"the rules of {name} are too slow. {plies} moves of a random game took "
                    f"{seconds:.2g} seconds, and plytune must play many such games. Make the "
                    "rules quicker, or the game shorter, as with a smaller board.",
                    getattr(rules.theirs, rules.marks[0]),
                )
    if not _is_repeated(games[0], fresh_start):
        refuse(
            f"in {name} the same moves led to two different games. It may have no chance, and "
            "must keep all that changes in its state, not in its class or in a global."
        )
    if any(line[-1].is_over() for line in games) and not _has_a_winner(games):
        judge = rules.judge()
        refuse(f"by {judge.__name__}, nobody won any of {len(games)} random games.", judge)
    return games


def asking_changes_nothing(line: list[FrameworkState], fresh_start: FrameworkState) -> bool:
    """Whether the states are the same if nobody lists their moves or asks if the game is over."""
    state = fresh_start
    with suppress(Exception):
        for each in line:
            state = state.followed_by(each) if each.parent else state
            if contents(state.native) != contents(each.native):
                return False
        return True
    return False


def _has_a_winner(games: list[list[FrameworkState]]) -> bool:
    return any(line[-1].is_over() and line[-1].outcome() for line in games)


def _are_enough(games: list[list[FrameworkState]]) -> bool:
    is_varied = len(games) >= FEWEST_GAMES and sum(map(len, games)) >= ENOUGH_MOVES
    return is_varied and _has_a_winner(games)


def _is_repeated(line: list[FrameworkState], again: FrameworkState) -> bool:
    for state in line:
        again = again.play(state.move) if state.parent else again
        if (again.side, again.moves()) != (state.side, state.moves()):
            return False
    return not again.is_over() or again.outcome() == line[-1].outcome()
