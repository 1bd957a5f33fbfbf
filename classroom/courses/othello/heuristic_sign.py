"""Whose side an Othello heuristic is on, judged by what all sensible ones agree about."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evolve.players.host.protocol import Rows

PROBES, CLEAR_MAJORITY = 12, 8
CORNERS = (0, 7, 56, 63)
CENTRE = (27, 28, 35, 36)  # never empty, since a report shows these boards as positions
NEGATIVE = str.maketrans("BW", "WB")


@dataclass(frozen=True)
class SignEvidence:
    """A board that is better for White than a twin of it, and the heuristic's value for each."""

    advantage: str
    rows: Rows
    for_white: float
    for_black: float


def sign_evidence(heuristic: Callable[[Rows], float]) -> SignEvidence | None:
    """A typical case of the first advantage about which the heuristic has a clear opinion."""
    advantages = {"the corners": _corners, "the moves": _moves, "most discs": _discs}
    for advantage, twins in advantages.items():
        cases = [
            SignEvidence(advantage, _rows(white), heuristic(_rows(white)), heuristic(_rows(black)))
            for white, black in twins(random.Random(0))
        ]
        liked = [case for case in cases if case.for_white > case.for_black]
        disliked = [case for case in cases if case.for_white < case.for_black]
        if abs(len(liked) - len(disliked)) >= CLEAR_MAJORITY:
            return max(liked, disliked, key=len)[0]
    return None


def _corners(chance: random.Random) -> Iterator[tuple[str, str]]:
    """Only the corners differ. Their neighbours are filled, so that they are no frontier."""
    others = [s for s in range(64) if {s // 8, s % 8} - {0, 1, 6, 7} and s not in CENTRE]
    for _ in range(PROBES):
        cells = chance.choices("BW", k=64)
        for square in chance.sample(others, 16):
            cells[square] = "."
        white, black = (
            "".join(owner if square in CORNERS else cell for square, cell in enumerate(cells))
            for owner in "WB"
        )
        yield white, black


def _moves(chance: random.Random) -> Iterator[tuple[str, str]]:
    """A wall of Black's encloses White, who then has nearly all the moves."""
    for _ in range(PROBES):
        cells = ["."] * 64
        for row in range(1, 7):
            for column in range(1, 7):
                cells[8 * row + column] = "B" if {row, column} & {1, 6} else "W"
        for square in (9, 14, 49, 54):
            cells[square] = "."
        for square in chance.sample((19, 29, 34, 44), 2):
            cells[square] = chance.choice("W.")
        yield (white := "".join(cells)), white.translate(NEGATIVE)


def _discs(chance: random.Random) -> Iterator[tuple[str, str]]:
    """A finished game that White has won, with the rim shared evenly."""
    for _ in range(PROBES):
        white = "".join(
            chance.choice("WWWWWB") if {s // 8, s % 8} - {0, 1, 6, 7} else "BW"[s < 32]
            for s in range(64)
        )
        yield white, white.translate(NEGATIVE)


def _rows(cells: str) -> Rows:
    return [cells[start : start + 8] for start in range(0, 64, 8)]
