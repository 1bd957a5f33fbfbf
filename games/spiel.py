"""OpenSpiel's games, as plain classes. A move is OpenSpiel's number for the action."""

import random
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from games import SPIEL
from games.decorator import define
from games.geometry import check_shape
from games.plain import PlainGame
from games.survey.kinds import MOST_VALUES
from games.user import LONGEST_GAME
from plytune_base.errors import InputError, unknown

TRIAL_GAMES = 5  # which show what the planes of an observation are


@cache
def spiel_game(written: str) -> type[PlainGame]:
    """From what follows `spiel:`. Every spelling of the same parameters gives the same game."""
    loaded = _load("".join(written.split()))
    name = str(loaded).removesuffix("()").lower()
    if name != written:
        return spiel_game(name)
    _check_playable(loaded, name)
    start = loaded.new_initial_state()

    class SpielState(NamedTuple):
        state: Any = start
        side: int = start.current_player()

        def moves(self) -> Any:
            return self.state.legal_actions()

        def play(self, move: int) -> "SpielState":
            after = self.state.child(move)
            mover = after.current_player()
            return SpielState(after, mover if mover >= 0 else 1 - self.side)

        def outcome(self) -> int:
            first, second = self.state.returns()
            return int(first > second) - int(first < second)

        def __str__(self) -> str:
            return str(self.state).strip("\n")

    if cells := _cells_from_observation(loaded):
        SpielState.cells = lambda self: cells(self.state)  # type: ignore[attr-defined]
    members = {"name": SPIEL + name, "side_names": ("First", "Second")}
    return define(SpielState, members | {"knows_waiting_moves": False})


def _load(written: str) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise InputError(
            f'{SPIEL}{written} needs OpenSpiel: pip install "plytune[peers]"'
        ) from None
    if (name := written.partition("(")[0]) not in pyspiel.registered_names():
        playable = (each.short_name for each in pyspiel.registered_games() if not _fault_of(each))
        raise unknown("OpenSpiel game", name, playable)
    try:
        return pyspiel.load_game(written)
    except (pyspiel.SpielError, ValueError, IndexError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"OpenSpiel cannot load {written}: {cause}") from None


def _fault_of(kind: Any) -> str:
    faults = {
        "it is not for two players": not kind.min_num_players <= 2 <= kind.max_num_players,
        "its players do not take turns": kind.dynamics.name != "SEQUENTIAL",
        "it has chance": kind.chance_mode.name != "DETERMINISTIC",
        "something is hidden": kind.information.name != "PERFECT_INFORMATION",
        "one side's gain is not the other's loss": kind.utility.name
        in ("GENERAL_SUM", "IDENTICAL"),
    }
    return ", and ".join(fault for fault, holds in faults.items() if holds)


def _check_playable(loaded: Any, name: str) -> None:
    if (players := loaded.num_players()) != 2:
        raise InputError(f"{SPIEL}{name} cannot be played: it is for {players}, not two players.")
    if fault := _fault_of(loaded.get_type()):
        raise InputError(f"{SPIEL}{name} cannot be played: {fault}.")


def _cells_from_observation(loaded: Any) -> Callable[[Any], NDArray[np.int64]] | None:
    """A cell's value says which planes have a 1 there. Planes that are no boards are left out."""
    has_tensor = loaded.get_type().provides_observation_tensor
    if not has_tensor or len(shape := loaded.observation_tensor_shape()) != 3:
        return None
    planes, rows, columns = shape
    check_shape(rows, columns)
    seen = np.reshape(_trial_observations(loaded), (-1, planes, rows * columns))
    is_board = np.isin(seen, (0, 1)).all(axis=(0, 2)) & np.ptp(seen, axis=2).any(axis=0)
    weights = is_board * 2.0 ** np.cumsum(is_board)
    if not 1 < len(np.unique(weights @ seen)) <= MOST_VALUES:
        return None

    def cells(state: Any) -> NDArray[np.int64]:
        observed = np.array(state.observation_tensor(0)).reshape(planes, -1)
        return np.array(1 + weights @ observed, np.int64).reshape(rows, columns)

    return cells


def _trial_observations(loaded: Any) -> list[list[float]]:
    chooser, observations = random.Random(0), []
    for _ in range(TRIAL_GAMES):
        state = loaded.new_initial_state()
        while not state.is_terminal() and state.move_number() < LONGEST_GAME:
            state.apply_action(chooser.choice(state.legal_actions()))
            observations.append(state.observation_tensor(0))
    return observations
