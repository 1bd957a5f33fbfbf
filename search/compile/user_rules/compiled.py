"""One game's compiled rules, and its positions as rows."""

import hashlib
from collections import namedtuple
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from games import plain_board, rules
from games.geometry import Geometry
from games.plain import PlainGame, Position, by_code, moves_of, must_pass
from games.plain_board import PlainBoardGame
from games.rules import MAX_MOVES, IntBuffer
from games.states import State, fields_of, replaced
from games.user import MARGIN_LIMIT, RESULT_RULE, checked_margin
from plytune_base.errors import InputError
from search.compile.linker import Kernel, Linker
from search.compile.positions import compiled_type, length_of
from search.compile.user_rules import calls, intrinsics
from search.compile.user_rules.calls import LIST, PLAY, PLAYING, RULES_A_GAME, Facts, no_room
from search.compile.user_rules.cells import cells_reader, pieces_finder
from search.compile.user_rules.intrinsics import ADDRESSES
from search.compile.user_rules.layout import Group, field_for
from search.compile.user_rules.moves import move_kernels
from search.compile.user_rules.translation import Translator

NO_BOARD = Geometry(1, 1, kinds=(), counts=True)
BAD_RESULT = f"{RESULT_RULE} In a position that no random game reached, outcome gave another."

_owners: dict[int, str] = {}  # the fingerprint of the rules at each place in ADDRESSES


class CompiledRules:
    """Making one raises UncompilableError, or whatever numba does, if that cannot be done."""

    def __init__(self, game: PlainGame) -> None:
        self.game, self._start = game, game.start().state
        self._geometry = geometry = game.geometry if game.has_cells else NO_BOARD
        positions = [position for line in game.sample_games for position in line]
        names = tuple(fields_of(self._start))
        samples = ([getattr(each.state, name) for each in positions] for name in names)
        self._fields = fields = Group(tuple(map(field_for, names, samples)))
        state_type = types.BaseTuple.from_types(list(fields.kind), _state_class(names))
        self._load = intrinsics.state_loader(fields, state_type)
        self._store = intrinsics.state_storer(fields, state_type)
        self._translator = Translator(self._start, intrinsics.converter(state_type))
        self._try(_use_rules)

        sets, self._side_at = len(geometry.symbols) - 1, 2 * geometry.words
        self.position_type = calls.packed_position(geometry.words, sets, fields.words)
        self.incidentals = [self._side_at + 1 + Facts._fields.index(n) for n in ("passes", "rules")]
        self._exchange = intrinsics.picker(geometry.by_mover(range(sets), 1))
        filled = calls.slots(self.position_type, self._exchange, game.knows_waiting_moves)
        # Features close over the game's own Python functions, which must be linked likewise.
        self.slots = filled | {game.rule(slot): kernel for slot, kernel in filled.items()}
        self.slots[plain_board.pieces] = filled[rules.pieces]

        turns = (each for each in positions if not must_pass(each))
        moves = {code: move for each in turns for code, move in by_code(each).items()}.values()
        self._install(*move_kernels(moves, self._translator.function(game.state_class.play)))

    def measure_of(self, function: Callable[[Any, int], int]) -> Kernel:
        """A user's feature of a state and a side, as a kernel for `linker`."""
        self._try(lambda state: function(state, state.side))
        load, translated = self._load, self._translator.function(function)

        def measure(position: rules.Position) -> Any:
            return translated(load(position.words), position.side)

        return measure

    def _try(self, use: Callable[[State], object]) -> None:
        states = (each.state for line in self.game.sample_games for each in line)
        self._translator.trials += [partial(use, state) for state in states]

    def pack(self, positions: Sequence[Position]) -> NDArray[np.int64]:
        rows = np.zeros((len(positions), length_of(compiled_type(self.position_type))), np.int64)
        for position, row in zip(positions, rows, strict=True):
            words = [word % 2**64 for word in self._head(position)]
            row.view(np.uint64)[: len(words)] = words
            self._fields.write(fields_of(position.state).values(), row[len(words) :])
        return rows

    def _head(self, position: Position) -> list[int]:
        """The words before the state's own."""
        state, game, shifts = position.state, self.game, range(0, 64 * self._geometry.words, 64)
        pieces = () if self._geometry.counts else game.pieces(position)
        sides = (position.own, position.enemy) if pieces else (0, 0)
        outcome = PLAYING if moves_of(position) else checked_margin(state.outcome())
        progress = game.rule(rules.progress)(position)
        facts = Facts(
            int(state.side), position.ply, position.passes, progress, outcome, self._place
        )
        before, after = ([each >> by for each in sets for by in shifts] for sets in (sides, pieces))
        return [*before, int(position.side), *facts, *after]

    def unpack(self, rows: NDArray[np.int64]) -> list[Position]:
        names, positions = fields_of(self._start), []
        for row in np.ascontiguousarray(rows):
            values = self._fields.read(row[-self._fields.words :])
            state = replaced(self._start, **dict(zip(names, values, strict=True)))
            side, *rest = row[self._side_at :].tolist()
            facts = Facts(*rest[: len(Facts._fields)])
            positions.append(Position(state, side, facts.ply, facts.passes))
        return positions

    def _install(self, code_of: Kernel, play_code: Kernel) -> None:
        """Compile the two rules, and put them where the search will look."""
        kind, write_moves = compiled_type(self.position_type), self._translator.move_writer(code_of)
        play, list_moves = self._play_rule(write_moves, play_code), self._list_rule(write_moves)
        slots = self.slots | self._seed_slots()
        del slots[self.game.rule(rules.progress)]  # here it is worked out, not looked up
        self.linker = Linker(slots, self.position_type, allocates=True, is_checked=True)
        addresses = {
            PLAY: self.linker.address_of(play, kind, types.int64),
            LIST: self.linker.address_of(list_moves, kind, types.int64[::1]),
        }
        self.fingerprint = self.linker.fingerprint(play)
        number = int(hashlib.sha256(self.fingerprint.encode()).hexdigest(), 16)
        self._place = number % (len(ADDRESSES) // RULES_A_GAME) * RULES_A_GAME
        if _owners.setdefault(self._place, self.fingerprint) != self.fingerprint:
            raise RuntimeError("Two games' rules have the same place in the table of addresses.")
        for rule, address in addresses.items():
            ADDRESSES[self._place + rule] = address

    def _seed_slots(self) -> dict[Kernel, Kernel]:
        if not isinstance(game := self.game, PlainBoardGame) or not self._geometry.counts:
            return {}
        load, cells = self._load, cells_reader(game, self._translator)

        def seeds(position: rules.Position) -> Any:
            return cells(load(position.words)).ravel().astype(np.int64)

        return {game.seeds: seeds}

    def _list_rule(self, write_moves: Kernel) -> Kernel:
        load, with_side = self._load, self._translator.side_setter()

        def list_moves(position: rules.Position, moves: IntBuffer) -> Any:
            """Those of `position.side`, whether or not it is that side's turn."""
            state = with_side(load(position.words), position.side)
            return write_moves(state, moves, MAX_MOVES + 1)

        return list_moves

    def _play_rule(self, write_moves: Kernel, play_code: Kernel) -> Kernel:
        game, geometry, load, store = self.game, self._geometry, self._load, self._store
        outcome_of = _checked(self._translator.function(game.state_class.outcome))
        find_pieces, exchange = pieces_finder(game, self._translator), self._exchange
        owned = range(2 * len(geometry.kinds))
        own, enemy = (intrinsics.joiner(owned[first::2], geometry.words) for first in (0, 1))
        make, progress = (
            intrinsics.converter(compiled_type(self.position_type)),
            game.rule(rules.progress),
        )

        def play(position: rules.Position, move: int) -> Any:
            state, passes = load(position.words), position.passes + 1
            if position.mover == position.side:
                state, passes = play_code(state, move), position.passes
            pieces, words, side = find_pieces(state), store(state), 1 - position.side
            # Last, since stopping at the first move may leave one that was tried on the board.
            outcome = PLAYING if write_moves(state, no_room(), 1) else outcome_of(state)
            pieces = exchange(pieces) if side else pieces
            head = own(pieces), enemy(pieces), side, state.side, position.ply + 1, passes
            tail = outcome, position.rules, pieces, words
            return make((*head, progress(make((*head, 0, *tail))), *tail))

        return play


def _checked(outcome: Kernel) -> Kernel:
    """As `checked_margin`, for the endings that no random game has reached."""
    not_none = intrinsics.UNWRAPPERS["_index"]

    def margin_of(state: State) -> int:
        margin = not_none(outcome(state))
        if margin != int(margin) or abs(margin) >= MARGIN_LIMIT:
            raise InputError(BAD_RESULT)
        return int(margin)

    return margin_of


def _use_rules(state: State) -> object:
    moves = list(state.moves())
    return state.play(moves[0]) if moves else state.outcome()


@cache
def _state_class(names: tuple[str, ...]) -> type:
    return namedtuple("State", names)
