"""Positions made from others: mirrored, with the colours swapped, or with fewer pieces."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, islice
from random import Random

from experiments.programs.evaluator import random_games
from games import rules
from games.game import Game
from games.geometry import EMPTY, Cells, Symmetry
from games.records.record import final_result
from games.rules import Move, Position

Place = tuple[int, int]  # a row and a column

GAMES, SAMPLES, CHANCES = 40, 200, 8
FIRST_PLY, LAST_PLIES = 2, 40  # of a game; Konane's first two moves have rules of their own
MOST_PAIRS = 120
TRIED = 20  # positions, to tell whether the rules have a symmetry
MOSTLY = 0.9  # of them must agree; the course's checkers has a quirk on one row


@dataclass(frozen=True)
class View:
    """A way to turn a position into its twin, which the rules treat alike."""

    symmetry: Symmetry
    swaps_colours: bool


class Boards:
    """The same random positions every time: `samples` have a choice, and `ends` a winner."""

    def __init__(self, game: Game) -> None:
        self.game, lines = game, random_games(game, GAMES)
        middles = [position for line in lines for position in line[FIRST_PLY:]]
        Random(0).shuffle(middles)
        choices = (each for each in dict.fromkeys(middles) if len(game.legal_moves(each)) > 1)
        self.samples = list(islice(choices, SAMPLES))
        self._latest = {int(each.side): each for each in sorted(self.samples, key=self._progress)}

    @cached_property
    def chances(self) -> list[Position]:
        """Positions in which a move wins at once. A side's are all from different games."""
        found = list[Position]()
        for side in (0, 1):
            latest = (line[::-1][:LAST_PLIES] for line in random_games(self.game, GAMES))
            wins = (
                (p for p in line if p.side == side and self.winning_moves(p)) for line in latest
            )
            found += islice(filter(None, (next(each, None) for each in wins)), CHANCES)
        return found

    @cached_property
    def ends(self) -> list[Position]:
        won = (self.game.play(each, self.winning_moves(each)[0]) for each in self.chances)
        return list(dict.fromkeys(won))

    def winning_moves(self, position: Position) -> list[Move]:
        game, moves = self.game, self.game.legal_moves(position)
        return [m for m in moves if final_result(game, game.play(position, m)) == 1 - position.side]

    def built(self, cells: Cells, side: int) -> Position | None:
        """The position with this board, if the game allows it and a user could type it."""
        game = self.game
        with suppress(Exception):  # a user's rules may not expect such a board
            if position := game.with_cells(self._latest[side], cells):
                read = game.parse_position(game.format_position(position))
                game.legal_moves(read)
                return read
        return None

    @cached_property
    def can_edit(self) -> bool:
        """Whether a board and a side are all there is to a position, as a rule."""
        return self.game.has_cells and self._is_true(View(self.game.geometry.identity, False))

    def edited(self, position: Position, changes: Mapping[Place, int]) -> Position | None:
        """With other codes on some squares, unless that ends the game or changes how it ended."""
        cells = [list(row) for row in self.game.cells(position)]
        for (row, column), code in changes.items():
            cells[row][column] = code
        edited = self.built(cells, position.side)
        result = partial(final_result, self.game)
        return edited if edited and result(edited) == result(position) else None

    @cached_property
    def mirrors(self) -> list[View]:
        views = (View(each, False) for each in self.game.symmetries[1:] if self.can_edit)
        return list(filter(self._is_true, views))

    @cached_property
    def colour_swap(self) -> View | None:
        if not self.can_edit:
            return None
        geometry = self.game.geometry
        views = (View(each, True) for each in (geometry.second_view, *geometry.rigid_maps()))
        return next(filter(self._is_true, views), None)

    def twin(self, position: Position, view: View) -> Position | None:
        """None unless each side has as many moves as it had, or the game ends as it did."""
        geometry, cells = self.game.geometry, self.game.cells(position)
        codes = [EMPTY, *geometry.by_mover(range(1, len(geometry.symbols)), view.swaps_colours)]
        image = [list(row) for row in cells]
        for row, column in self.places:
            new_row, new_column = self.image(view, (row, column))
            code = cells[row][column]
            image[new_row][new_column] = code if geometry.counts else codes[code]
        twin = self.built(image, position.side ^ view.swaps_colours)
        return twin if twin and self._prospects(twin) == self._prospects(position) else None

    def image(self, view: View, place: Place) -> Place:
        geometry = self.game.geometry
        return geometry.place(view.symmetry[geometry.square(*place)])

    @cached_property
    def places(self) -> list[Place]:
        return list(map(self.game.geometry.place, self.game.geometry.squares))

    def smallest(self, found: Iterable[Position], shows: Callable[[Position], bool]) -> Position:
        """Of positions that show something, one from which no piece can go without hiding it."""
        position = min(found, key=lambda each: (len(self.pieces(each)), self._progress(each)))
        for simplifications in (self._singly, self._singly_and_in_pairs):
            before = None
            while position != before:
                before = position
                for changes in simplifications(position):
                    cells = self.game.cells(position)
                    if all(cells[row][column] != EMPTY for row, column in changes):
                        simpler = self.edited(position, changes)
                        position = simpler if simpler and shows(simpler) else position
        return position

    def _singly(self, position: Position) -> Iterator[dict[Place, int]]:
        """A piece goes, or else becomes the one that began there, as Othello's centre must."""
        for row, column in self.pieces(position):
            yield {(row, column): EMPTY}
            first = self.game.cells(self.game.start())[row][column]
            if first not in (EMPTY, self.game.cells(position)[row][column]):
                yield {(row, column): first}

    def _singly_and_in_pairs(self, position: Position) -> Iterator[dict[Place, int]]:
        """A piece may only balance another, or be its prey."""
        pairs = islice(combinations(self.pieces(position), 2), MOST_PAIRS)
        yield from (dict.fromkeys(pair, EMPTY) for pair in pairs)
        yield from self._singly(position)

    def pieces(self, position: Position) -> list[Place]:
        """The places of those that could be taken off the board."""
        if not self.can_edit or self.game.geometry.counts:
            return []
        cells = self.game.cells(position)
        return [(row, column) for row, column in self.places if cells[row][column] != EMPTY]

    def _is_true(self, view: View) -> bool:
        samples = self.samples[:TRIED]
        twins = sum(self.twin(each, view) is not None for each in samples)
        return twins >= MOSTLY * len(samples) and all(self.twin(e, view) for e in self.ends[:TRIED])

    def _prospects(self, position: Position) -> tuple[int, int]:
        rule = self.game.rule
        if not (moves := self.game.legal_moves(position)):
            return 0, rule(rules.final_margin)(position)
        return len(moves), rule(rules.count_moves)(rule(rules.swap_sides)(position))

    def _progress(self, position: Position) -> int:
        return self.game.rule(rules.progress)(position)
