"""A plain class that shows its board as `cells`, from which it gets a geometry."""

import statistics
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from random import Random
from typing import Any, ClassVar

from games import rules
from games.bitboard import count
from games.game import Game
from games.geometry import Cells, Geometry
from games.plain import PlainGame, Position, by_code, moves_of, must_pass
from games.rules import MAX_PROGRESS
from games.states import State, fields_of, replaced, rows_of
from games.survey import survey
from games.survey.board_field import BoardField, find_board_field
from games.survey.kinds import Board, Unseen
from games.survey.symmetries import Turn, with_symmetries
from games.user import LONGEST_GAME, SAMPLE_GAMES, checked_margin
from plytune_base.errors import InputError

DEPTHS = ((40, 4), (400, 2))  # the default for a game with up to so many moves; beyond them, 1
SLOWDOWNS = (1, 2, 5)
USUAL_WORK = 5000  # plies times leaves under perfect pruning, in a game of Konane at depth 4
FEWEST_GAMES, ENOUGH_MOVES = 6, 100_000  # in the sample
FIELD_SAMPLES = 7  # one position in so many is enough to find the board's field


class PlainBoardGame(PlainGame):
    has_cells = True
    shape: ClassVar[tuple[int, int]]
    named_pieces: ClassVar[Sequence[Sequence[Hashable]]] = ()
    cells_of: ClassVar[Any]  # the class's own `cells`, as a static method

    @cached_property
    def sample_games(self) -> list[list[Position]]:
        """Fewer than usual, if they have very many moves."""
        chooser, games, moves = Random(0), list[list[Position]](), 0
        while len(games) < (SAMPLE_GAMES if moves < ENOUGH_MOVES else FEWEST_GAMES):
            games.append(self.random_game(chooser, LONGEST_GAME))
            moves += sum(len(moves_of(each)) for each in games[-1])
        return games

    @cached_property
    def geometry(self) -> Geometry:  # type: ignore[override]
        return with_symmetries(self._surveyed, self._sample_turns, self)

    @cached_property
    def _surveyed(self) -> Geometry:
        lines = [[self._board(state) for state, _ in line] for line in self._sample_turns]
        for line, positions in zip(lines, self.sample_games, strict=True):
            if not moves_of(end := positions[-1]):
                line[-1] = line[-1]._replace(outcome=checked_margin(end.state.outcome()))
        return survey(lines, self.shape, self.named_pieces)

    def _board(self, state: State) -> Board:
        return Board(tuple(self.values_of(state)), state.side, 0)

    @cached_property
    def _sample_turns(self) -> list[list[Turn]]:
        """The sample games without their passes: each state, and the move that led to it."""
        return [
            [(line[0].state, None)]
            + [
                (after.state, by_code(before)[after.last_move])
                for before, after in pairwise(line)
                if not must_pass(before)
            ]
            for line in self.sample_games
        ]

    @cached_property
    def board_field(self) -> BoardField | None:
        states = [state for line in self._sample_turns for state, _ in line[::-FIELD_SAMPLES]]
        every = [state for line in self._sample_turns for state, _ in line]
        if not self._surveyed.counts:  # a rare piece must be among them
            states += {code: each for each in every for code in set(self.codes_of(each))}.values()
        return find_board_field(states, list(map(self.codes_of, states)), *self.shape)

    def values_of(self, state: State) -> list[Any]:
        rows = rows_of(self.cells_of(state))
        values = list(chain.from_iterable(rows))
        if (len(rows), len(values)) != (self.shape[0], self.shape[0] * self.shape[1]):
            raise InputError("cells must always give {} rows of {}.".format(*self.shape))
        return values

    def codes_of(self, state: State) -> Sequence[int]:
        """Its board, row after row."""
        if self._surveyed.counts:
            return list(map(int, self.values_of(state)))
        try:
            return bytes(map(self._code_of.__getitem__, self.values_of(state)))
        except KeyError as unseen:
            raise unseen_piece(repr(unseen.args[0])) from None

    @cached_property
    def _code_of(self) -> dict[Hashable, int]:
        return {value: code for code, value in enumerate(self._surveyed.values)}

    def name_of_piece(self, code: int) -> str:
        """Its symbol, and what `cells` has for it if that is something else."""
        symbol, value = self._surveyed.symbols[code], self._surveyed.values[code]
        return symbol if value == symbol or type(value) is Unseen else f"{symbol} for {value!r}"

    def state_with(self, state: State, codes: Sequence[int]) -> State | None:
        return self.board_field.state_with(state, codes) if self.board_field else None

    def cells(self, position: Position) -> Cells:
        codes, columns = self.codes_of(position.state), self.shape[1]
        return [list(codes[start : start + columns]) for start in range(0, len(codes), columns)]

    def with_cells(self, position: Position, cells: Cells) -> Position | None:
        state = self.state_with(position.state, list(chain.from_iterable(cells)))
        return None if state is None else Position(state, position.side)

    @cached_property
    def _own_rules(self) -> dict[Callable[..., Any], Callable[..., Any]]:
        """Progress is read off the board, which is all that an exported evaluator is given."""
        geometry, full_length = self._surveyed, self.full_length
        pieces = _pieces_rule(geometry, self.codes_of)
        changes = self._seeds_moved() if geometry.counts else self._squares_changed(pieces)
        usual = max(round(statistics.median(changes(line[-1]) for line in self.sample_games)), 1)

        def progress(position: Position) -> int:
            return min(changes(position) * full_length // usual, MAX_PROGRESS)

        return super()._own_rules | {rules.pieces: pieces, rules.progress: progress}

    def _squares_changed(self, pieces: Callable[[Position], Any]) -> Callable[[Position], int]:
        at_start = sum(pieces(self.start()))

        def squares_changed(position: Position) -> int:
            """Those that have been filled or emptied since the start."""
            changed = at_start
            for squares in pieces(position):
                changed ^= squares
            return count(changed)

        return squares_changed

    def _seeds_moved(self) -> Callable[[Position], int]:
        seeds, at_start = self.seeds, tuple(self.seeds(self.start()))

        def seeds_moved(position: Position) -> int:
            now, moved = seeds(position), 0
            for pit in range(len(at_start)):
                moved += abs(now[pit] - at_start[pit])
            return moved

        return seeds_moved

    @cached_property
    def seeds(self) -> Callable[[Position], Sequence[int]]:
        """Gives a position's counts, pit after pit."""
        codes_of = self.codes_of
        return lambda position: codes_of(position.state)

    @cached_property
    def _usual_moves(self) -> float:
        return statistics.mean(len(moves_of(each)) for line in self.sample_games for each in line)

    @cached_property
    def default_depth(self) -> int:  # type: ignore[override]
        return next((depth for moves, depth in DEPTHS if self._usual_moves <= moves), 1)

    @cached_property
    def slowdown(self) -> int:  # type: ignore[override]
        work = self.usual_plies * self._usual_moves ** max(self.default_depth // 2, 1)
        return max(each for each in SLOWDOWNS if each == 1 or each * USUAL_WORK <= work)

    @cached_property
    def axes(self) -> tuple[Sequence[str], Sequence[str]]:  # type: ignore[override]
        """From 0, as the class's own moves are likely to count."""
        rows, columns = (tuple(map(str, range(length))) for length in self.shape)
        return rows, columns

    def rows(self, position: Position) -> list[str]:
        if self._surveyed.counts:
            return ["".join(f"{seeds:3}" for seeds in row) for row in self.cells(position)]
        symbols = self._surveyed.symbols
        return ["".join(symbols[code] for code in row) for row in self.cells(position)]

    def draw(self, position: Position) -> str:
        if self.state_class.__str__ is not object.__str__:
            return str(position.state)
        return self.drawn_cells(position)

    def drawn_cells(self, position: Position) -> str:
        return (
            "\n".join(self.rows(position)) if self._surveyed.counts else Game.draw(self, position)
        )

    @cached_property
    def _is_only_a_board(self) -> bool:
        field = None if self._surveyed.counts else self.board_field
        return bool(field and fields_of(self.start().state).keys() == {field.name, "side"})

    @property
    def position_form(self) -> str:
        rows = "its rows joined by '/', a space, and the piece of the side to move"
        return rows if self._is_only_a_board else super().position_form

    def write(self, position: Position) -> str:
        if not self._is_only_a_board:
            return super().write(position)
        return f"{'/'.join(self.rows(position))} {self._surveyed.kinds[0][position.state.side]}"

    def read(self, text: str) -> Position:
        if not self._is_only_a_board or text.startswith("("):
            return super().read(text)
        geometry = self._surveyed
        symbols = geometry.symbols
        if len(set(symbols.upper())) == len(symbols):  # then letter case does not matter
            symbols, text = symbols.upper(), text.upper()
        *rows, mover = text.replace("/", " ").split()
        if [len(row) for row in rows] != [geometry.columns] * geometry.rows:
            raise InputError("The board has another shape.")
        state = self.state_with(self.start().state, list(map(symbols.index, "".join(rows))))
        side = list(symbols[1:3]).index(mover)
        return Position(replaced(state, side=side), side)


def pieces(position: Position) -> tuple[int, ...]:
    """The mover's and the enemy's squares for each kind of piece, then those of neutral ones."""
    return position.game.pieces(position)  # type: ignore[no-any-return]


def unseen_piece(value: str) -> InputError:
    return InputError(
        f"cells gave {value}, which no random game had shown. Name each kind of piece for both "
        'sides in the decorator, as in pieces=["bw", "BW"] or pieces=[(1, -1), (2, -2)].'
    )


def _pieces_rule(
    geometry: Geometry, codes_of: Callable[[State], Any]
) -> Callable[[Position], tuple[int, ...]]:
    codes = range(1, len(geometry.symbols))  # none, if cells are counts
    binary = [bytes(b"01"[each == code] for each in range(256)) for code in codes]
    orders = [geometry.by_mover(range(len(codes)), side) for side in (0, 1)]

    def pieces(position: Position) -> tuple[int, ...]:
        if position.pieces is None:
            backwards = codes_of(position.state)[::-1]
            position.pieces = tuple(int(backwards.translate(table), 2) for table in binary)
        return tuple([position.pieces[index] for index in orders[position.side]])

    return pieces
