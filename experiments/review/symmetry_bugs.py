"""Bugs that show when a position is mirrored or its colours are swapped.

An evaluator is held only to itself. A square is said to count for nothing only if its mirror image
does count, so one that leaves squares out by design is not accused.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, product
from random import Random

import numpy as np

from experiments.review.boards import Boards, Place, View
from experiments.review.evaluators import Inspected
from experiments.review.findings import Bug, captioned
from games.game import Game
from games.geometry import EMPTY
from games.rules import Position

ROUNDING = 1e-5  # of the usual score; some evaluators work in single precision
TRIALS, PROOFS = 48, 3  # changes of a square, and those of them in which its image must count
MOST_NAMED = 6  # squares


class Twins:
    """An evaluator's scores for positions and their twins."""

    def __init__(self, boards: Boards, evaluator: Inspected) -> None:
        self.boards, self.evaluator, self.game = boards, evaluator, boards.game
        scores = evaluator.scores(boards.samples)
        sizes = abs(scores[np.isfinite(scores) & (scores != 0)])
        self._tolerance = ROUNDING * float(np.median(sizes)) if len(sizes) else 0.0

    def differ(self, pairs: Sequence[tuple[Position, Position]]) -> list[bool]:
        """A failure is no difference."""
        first, second = self.evaluator.scores([p for pair in pairs for p in pair]).reshape(-1, 2).T
        alike = np.isclose(first, second, ROUNDING, self._tolerance)
        return [*~(alike | np.isnan(first) | np.isnan(second))]

    def unequal(self, positions: Sequence[Position], view: View) -> list[Position]:
        """Those that score otherwise than their twins."""
        pairs = [(each, twin) for each in positions if (twin := self.boards.twin(each, view))]
        return [pair[0] for pair, differs in zip(pairs, self.differ(pairs), strict=True) if differs]

    def is_unequal(self, view: View, position: Position) -> bool:
        return bool(self.unequal([position], view))


@dataclass(frozen=True)
class _Unequal:
    """The smallest position that was found to score otherwise than its twin, and that twin."""

    view: View
    pair: tuple[Position, Position]

    def places(self, boards: Boards) -> list[Place]:
        return [place for each in self.pair for place in boards.pieces(each)]


def symmetry_bugs(boards: Boards, evaluator: Inspected, notes: list[str]) -> Iterator[Bug]:
    if not boards.can_edit:
        return
    twins, game = Twins(boards, evaluator), boards.game
    rebuilt = [(each, same) for each in boards.samples if (same := boards.edited(each, {}))]
    if any(twins.differ(rebuilt)):
        return  # it reads more than the board, such as the last move, which a twin would lack
    samples = [same for _, same in rebuilt]
    swaps = [boards.colour_swap] if boards.colour_swap and _heeds_turn(twins, samples) else []
    views = boards.mirrors + swaps
    found = _lopsided(twins, samples, boards.mirrors) or _lopsided(twins, samples, swaps)
    # A square that is never read would be among the few that it takes to show this.
    if found and _blind_squares(twins, samples, views, found.places(boards)):
        blind = _blind_squares(twins, samples, views, boards.places)
        yield _squares_bug(twins, blind)
        # Only what those squares do not explain is another bug.
        images = {boards.image(view, place): EMPTY for view in views for place in blind}
        emptied = (boards.edited(each, images | dict.fromkeys(blind, EMPTY)) for each in samples)
        samples = list(filter(None, emptied))
        found = _lopsided(twins, samples, boards.mirrors) or _lopsided(twins, samples, swaps)
    if found and not found.view.swaps_colours:
        yield _mirror_bug(twins, found)
        # A swap that also turns the board would show the same bug again.
        unturned = [each for each in swaps if each.symmetry == game.geometry.identity]
        found = _lopsided(twins, samples, unturned)
    if found and game.geometry.line:  # no game reaches the twin, and who began matters
        notes.append(f"{_colour_bug(twins, found).text} It is no bug if you meant it.")
    elif found:
        yield _colour_bug(twins, found)


def _heeds_turn(twins: Twins, samples: Sequence[Position]) -> bool:
    """One that tells whose move it is by counting stones would take a twin for the other's."""
    built, cells = twins.boards.built, twins.game.cells
    pairs = [(p, other) for p in samples[:TRIALS] if (other := built(cells(p), 1 - p.side))]
    return not (twins.game.geometry.line and pairs) or any(twins.differ(pairs))


def _lopsided(twins: Twins, samples: Sequence[Position], views: Sequence[View]) -> _Unequal | None:
    """Under the first view that changes a score. Several views share the samples."""
    shares = (len(views) + 1) // 2
    for number, view in enumerate(views):
        if found := twins.unequal(samples[number % shares :: shares], view):
            smallest = twins.boards.smallest(found, partial(twins.is_unequal, view))
            return _Unequal(view, (smallest, twins.boards.twin(smallest, view)))
    return None


def _mirror_bug(twins: Twins, found: _Unequal) -> Bug:
    view, (shown, source) = found.view, _shown(twins, found.pair)
    text = (
        f"Its score changes when the board is {_turning(twins.game, view)}, although the game is "
        f"then just the same.{source} Look for a table that is not symmetric, a loop that stops "
        "short, or a row and a column that have changed places."
    )
    return Bug.shown_by("mirror", text, twins.game, shown)


def _colour_bug(twins: Twins, found: _Unequal) -> Bug:
    turning, (shown, source) = _turning(twins.game, found.view), _shown(twins, found.pair)
    change = "the colours are swapped" + (turning and f" and the board is {turning}")
    text = (
        f"Its score changes when {change}, so it judges the two sides by different rules.{source} "
        "To play either colour equally well, give both the same terms and weights."
    )
    return Bug.shown_by("colours", text, twins.game, shown)


def _shown(twins: Twins, pair: Sequence[Position]) -> tuple[dict[Position, str], str]:
    """With their captions, and a sentence on the term in which they differ most."""
    points = twins.evaluator.points(pair)
    gaps = {term: abs(a - b) for term, (a, b) in points.items() if abs(a - b) > 0}
    source = f" The term that differs is {max(gaps, key=gaps.__getitem__)}." if gaps else ""
    return captioned(twins.game, pair, twins.evaluator.scores), source


def _turning(game: Game, view: View) -> str:
    words = {
        (False, False, False): "",
        (False, False, True): "mirrored from left to right",
        (False, True, False): "mirrored from top to bottom",
        (False, True, True): "given a half turn",
        (True, False, False): "mirrored in a diagonal",
        (True, True, True): "mirrored in a diagonal",
    }
    for (transposed, flipped, mirrored), text in words.items():
        rigid = game.geometry.rigid_map(transposed=transposed, flipped=flipped, mirrored=mirrored)
        if rigid == view.symmetry:
            return text
    return "given a quarter turn"


Proof = tuple[Position, int, View]  # another code on the square counts in the twin alone


def _blind_squares(
    twins: Twins, samples: Sequence[Position], views: Sequence[View], places: Sequence[Place]
) -> dict[Place, list[Proof]]:
    boards = twins.boards
    proofs: dict[Place, list[Proof]] = {place: [] for place in places}
    trials = dict.fromkeys(proofs, 0)
    for number, (position, view) in enumerate(zip(samples, cycle(views))):
        changes = {}
        for place in [each for each in proofs if trials[each] < TRIALS]:
            code = _other_code(boards, position, place, Random(number))
            if changed := boards.edited(position, {place: code}):
                changes[place], trials[place] = (code, changed), trials[place] + 1
        counts = twins.differ([(position, changed) for _, changed in changes.values()])
        for (place, (code, changed)), does_count in zip(changes.items(), counts, strict=True):
            if does_count:
                del proofs[place]
            elif len(proofs[place]) < PROOFS and _twins_differ(twins, position, changed, view):
                proofs[place].append((position, code, view))
    return {place: found for place, found in proofs.items() if len(found) == PROOFS}


def _other_code(boards: Boards, position: Position, place: Place, chooser: Random) -> int:
    row, column = place
    present = boards.game.cells(position)[row][column]
    return chooser.choice([c for c in range(len(boards.game.geometry.symbols)) if c != present])


def _twins_differ(twins: Twins, position: Position, changed: Position, view: View) -> bool:
    first, second = (twins.boards.twin(each, view) for each in (position, changed))
    return bool(first and second and twins.differ([(first, second)])[0])


def _squares_bug(twins: Twins, blind: dict[Place, list[Proof]]) -> Bug:
    game, boards = twins.game, twins.boards
    corners = [each for each in _corners(game) if each in blind]
    place = (corners or list(blind))[0]
    position, code, view = blind[place][0]

    def shows(each: Position) -> bool:
        changed = boards.edited(each, {place: code})
        if not changed or twins.differ([(each, changed)])[0]:
            return False
        return _twins_differ(twins, each, changed, view)

    position = boards.smallest([position], shows)
    pair = [position, boards.edited(position, {place: code})]
    subject = _counted(len(blind), "square")
    if corners:
        named = _listed([_square_name(game, each) for each in corners])
        among = f"{_counted(len(corners), 'corner')} for nothing: {named}."
        subject = among if len(corners) == len(blind) else f"{among} In all, {subject.lower()}"
    if len(corners) < len(blind):
        subject += f" for nothing: {_region(game, set(blind))}."
    text = (
        f"{subject} What stands on {_square_name(game, place)} never changes the score, although "
        f"what stands on {_square_name(game, boards.image(view, place))} does. Check where your "
        "loops begin and end, and any list or table of squares: range(a, b) stops before b."
    )
    return Bug.shown_by("squares", text, game, captioned(twins.game, pair, twins.evaluator.scores))


def _counted(count: int, thing: str) -> str:
    number = ("One", "Two", "Three", "Four")[count - 1] if count <= 4 else count
    return f"{number} {thing} counts" if count == 1 else f"{number} {thing}s count"


def _corners(game: Game) -> list[Place]:
    return list(product((0, game.geometry.rows - 1), (0, game.geometry.columns - 1)))


def _region(game: Game, places: set[Place]) -> str:
    """Whole rows and columns by name, and then the other squares."""
    rows, columns = range(game.geometry.rows), range(game.geometry.columns)
    lines = {f"row {_row_name(game, r)}": {(r, c) for c in columns} for r in rows}
    lines |= {f"column {_column_name(game, c)}": {(r, c) for r in rows} for c in columns}
    whole = {name: line for name, line in lines.items() if line <= places}
    others = [_square_name(game, each) for each in sorted(places.difference(*whole.values()))]
    more = [f"{len(others) - MOST_NAMED} more"] if len(others) > MOST_NAMED else []
    return _listed([*whole, *others[:MOST_NAMED], *more])


def _row_name(game: Game, row: int) -> str:
    return (game.axes and game.axes[0][row].strip()) or f"{row + 1} from the top"


def _column_name(game: Game, column: int) -> str:
    return game.axes[1][column] if game.axes else f"{column + 1} from the left"


def _square_name(game: Game, place: Place) -> str:
    if label := game.square_label(game.geometry.square(*place)):
        return f"square {label}"
    row, column = _row_name(game, place[0]), _column_name(game, place[1])
    return f"{column}{row}" if column.isalpha() else f"(row {row}, column {column})"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
