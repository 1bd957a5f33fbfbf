"""Bugs that only a program can have: it crashes, wavers, changes the board, or passes up a win."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from experiments.programs.evaluator import shallow
from experiments.programs.program_code import ProgramCode
from experiments.programs.teacher import Teacher
from experiments.review.boards import Boards
from experiments.review.findings import Bug, to_move
from games.rules import Move, Position

FEWEST_SAMPLES = 40
HARMLESS_NOISE = 0.1  # of the spread of its scores; so little only breaks ties


@dataclass(frozen=True)
class Examined:
    score: float = math.nan
    again: float = math.nan  # at a second call
    changes_board: bool = False
    error: str = ""
    is_fatal: bool = False  # it hung, or its process ended, so each such call is dear


def examine(code: ProgramCode, leaf: Position) -> Examined:
    assert code.evaluator
    with code.probing(None, shallow(code.depth)) as probe:
        seen = probe.examine(code.evaluator, leaf)
    if error := seen.get("error") or seen.get("reason"):
        return Examined(error=error, is_fatal="fault" in seen)
    return Examined(seen["score"], seen["again"], seen["changes_board"])


class Examination:
    """The evaluator called twice on each sample, with an eye on its errors and on the board."""

    def __init__(self, boards: Boards, code: ProgramCode, seconds: float) -> None:
        """The boards keep only as many samples as it gets through in `seconds`."""
        self._boards, self._code = boards, code
        self._seen: dict[Position, Examined] = {}
        deadline = time.monotonic() + seconds
        for position in boards.samples:
            self._seen[position] = examine(code, position)
            is_late = len(self._seen) >= FEWEST_SAMPLES and time.monotonic() > deadline
            if self._seen[position].is_fatal or is_late:
                break
        if is_late:
            boards.samples = list(self._seen)
        self._is_noisy = any(map(_noise, self._seen.values()))
        self._is_fatal = self._seen[position].is_fatal
        self.is_steady = not (self._is_noisy or self._is_fatal)

    def bugs(self, notes: list[str]) -> Iterator[Bug]:
        if errors := [each.error for each in self._seen.values() if each.error]:
            error = max(errors, key=errors.count)
            text = (
                f"Its evaluator fails in {len(errors)} of the {len(self._seen)} positions that "
                f"were tried, and a search that meets one loses the game: {error}."
            )
            yield self._bug("crash", text, lambda each: each.error == error)
        if any(each.changes_board for each in self._seen.values()):
            text = (
                "Its evaluator changes the board that it is given, so a search that goes on using "
                "that board sees a position that never arose. Work on a copy, or undo each change."
            )
            yield self._bug("changes_board", text, lambda each: each.changes_board)
        if self._is_noisy:
            yield from self._noise_bug(notes)

    def _noise_bug(self, notes: list[str]) -> Iterator[Bug]:
        scores = np.array([each.score for each in self._seen.values()])
        scores = scores[np.isfinite(scores)]
        spread = np.median(abs(scores - np.median(scores)))
        if (noise := np.median([*map(_noise, self._seen.values())])) <= HARMLESS_NOISE * spread:
            notes.append("Its scores have a little noise, so its symmetries were not checked.")
            return
        text = (
            f"Its evaluator gives another score each time that it sees a position, usually by "
            f"{noise:.3g}, where positions usually differ from the middle one by {spread:.3g}. "
            "Keep any random part small enough to break only ties, and start every total afresh "
            "in each call."
        )
        yield self._bug("noise", text, lambda each: _noise(each) > 0)

    def _bug(self, kind: str, text: str, shows: Callable[[Examined], bool]) -> Bug:
        found = [position for position, each in self._seen.items() if shows(each)]
        smallest = self._boards.smallest(
            found, lambda each: not self._is_fatal and shows(examine(self._code, each))
        )
        game = self._code.game
        return Bug.shown_by(kind, text, game, {smallest: to_move(game, smallest)})


def _noise(examined: Examined) -> float:
    """A sum in another order, as over a shuffled list, is no noise."""
    is_noisy = not np.isclose(examined.score, examined.again, 1e-6, 1e-9, equal_nan=True)
    return float(np.nan_to_num(abs(examined.score - examined.again))) if is_noisy else 0.0


def missed_win_bug(boards: Boards, code: ProgramCode, teacher: Teacher) -> Iterator[Bug]:
    """Whether its own search passes up a win. A slower win is no fault."""
    game = code.game

    def miss(position: Position) -> Move | None:
        if not (wins := boards.winning_moves(position)) or wins == game.legal_moves(position):
            return None
        [move] = code.moves([position], depth=2)
        if move is None or move in wins:
            return None
        return move if teacher.scores([game.play(position, move)])[0] > -np.inf else None

    if found := [each for each in boards.chances if miss(each) is not None]:
        position = boards.smallest(found, lambda each: miss(each) is not None)
        if (move := miss(position)) is not None:  # it may choose at random
            played, win = map(game.format_move, (move, boards.winning_moves(position)[0]))
            text = (
                f"At depth 2 it plays {played}, although {win} wins at once. Have the search or "
                "the evaluator test whether the game is over, and score a win above anything else."
            )
            yield Bug.shown_by("win", text, game, {position: to_move(game, position)})
