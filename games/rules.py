"""What the search may ask of a game.

Each function here is a slot. A game fills it by defining a kernel of the same name in one of its
rule modules, and the compiler links calls to the slot straight to that kernel. A slot with a body
is optional, and the body is its default.
"""

from typing import Any, Protocol

MAX_MOVES = 4096  # in any one position; a power of two
MAX_PROGRESS = 64
HISTORY_SIZE = 1024  # words in which `is_drawn` can keep the past
CLOSING_MOVES, NOT_PLAYED = 6, 2**32  # see `play_out`
NO_ENDING = -1

# A NamedTuple of ints, each game's own, that starts with `own`, `enemy` and `side`: the pieces of
# the side to move, the other side's, and 0 or 1 as the first or the second player is to move.
Position = Any
Move = int


class IntBuffer(Protocol):
    """A list in plain Python, an array when compiled."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def generate_moves(position: Position, moves: IntBuffer) -> int:
    """Write the legal moves in the game's own order and return how many; none if it is over."""
    raise NotImplementedError


def generate_sensible_moves(position: Position, moves: IntBuffer) -> int:
    """As `generate_moves`, less any that is surely no better than one that is kept."""
    raise NotImplementedError  # `Game` fills it with `generate_moves`


def play(position: Position, move: Move) -> Position:
    """The position after a legal move, from the point of view of the next player."""
    raise NotImplementedError


def is_over(position: Position) -> bool:
    """Whether `generate_moves` would find nothing, without the cost of listing moves."""
    raise NotImplementedError


def swap_sides(position: Position) -> Position:
    """The same board with the other side to move."""
    raise NotImplementedError


def progress(position: Position) -> int:
    """How far the game has come, from 0 to at most MAX_PROGRESS. It selects the phase."""
    raise NotImplementedError


def pieces(position: Position) -> tuple[int, ...]:
    """Sets of squares: the mover's and the enemy's of each kind of piece, then the neutral ones."""
    return position.own, position.enemy


def pattern_side(position: Position) -> int:
    """Which half of a pattern's table is read, if it has one for each side."""
    return int(position.side)


def move_buffer() -> IntBuffer:
    """Room for a position's moves. Compiled, it lasts until the kernel that asked returns."""
    return [0] * MAX_MOVES


def count_moves(position: Position) -> int:
    """How many moves the side to move has. After `swap_sides`, how many the other would have."""
    raise NotImplementedError  # `Game` fills it, unless the game has a quicker way


def final_margin(position: Position) -> int:
    """By how much the side to move has won a game that is over. By default it has lost."""
    return -1


def is_drawn(position: Position, history: IntBuffer, ply: int) -> bool:
    """Whether a draw rule ends the game. Called once for each ply, so it can keep `history`."""
    return False


def has_recurred(position: Position, history: IntBuffer, ply: int) -> bool:
    """Whether the position that `is_drawn` has just seen has occurred before."""
    return False


def without_counters(position: Position) -> Position:
    """The position with any counter for a draw rule at 0, unless that rule may soon act."""
    return position


def is_tactical(position: Position) -> bool:
    """Whether forced exchanges are so common that a static score says little of a move."""
    return False


def is_unsettled(position: Position) -> bool:
    """Whether the search must go on past its depth before it may evaluate."""
    return False


def history_matters(position: Position, recent: int, depth: int) -> bool:
    """Whether `is_drawn` might, within `depth` plies, turn on the last `recent` positions."""
    return True


def is_plainly_legal(position: Position, move: Move) -> bool:
    """Whether a move from another position is legal here too. If in doubt, say no."""
    return False


def urgency(position: Position, move: Move) -> int:
    """A guess, from 0 to 15, at which moves are best. It changes only the order of search."""
    return 0


def outlook(position: Position) -> int:
    """A quick guess at how well the side to move stands, by which the solver orders moves."""
    return 0


def moves_left(position: Position) -> int:
    """The most moves, passes aside, that can still be played."""
    return MAX_PROGRESS


def likely_moves_left(position: Position) -> int:
    """A guess at the moves that will be played, by which the solver judges the size of a proof."""
    return MAX_PROGRESS


def largest_margin(position: Position) -> int:
    """The most by which either side could win."""
    return 2**31


def margin_ceiling(position: Position, target: int) -> int:
    """A margin that the side to move cannot exceed. It need be tight only if below `target`."""
    return target


def play_out(position: Position, target: int, counter: Any) -> int:
    """With at most CLOSING_MOVES left, a bound on the final margin as the solver gives one.

    It adds the positions that it enters to `counter.nodes`. NOT_PLAYED leaves it to the solver.
    """
    return NOT_PLAYED


def idle_plies(position: Position) -> int:
    """Plies since the last move that cannot be undone."""
    return 0


def idle_limit(position: Position) -> int:
    """The idle plies at which the game is drawn."""
    return 1


def ending_index(position: Position) -> int:
    """The position's place in the game's tablebase, which ignores idle plies; or NO_ENDING."""
    return NO_ENDING


def ending_at(index: int) -> Position:
    """The position at a place in the tablebase, with no idle plies."""
    raise NotImplementedError


def ending_stage(position: Position) -> int:
    """A number below 64 that an idle move keeps, and that any other move lowers."""
    return 0


def generate_idle_moves(position: Position, moves: IntBuffer) -> int:
    """Write the moves that can be undone, legal just now or not, and return how many."""
    return 0


SLOTS = (
    generate_moves,
    generate_sensible_moves,
    play,
    is_over,
    swap_sides,
    progress,
    pieces,
    pattern_side,
    count_moves,
    final_margin,
    is_drawn,
    has_recurred,
    without_counters,
    is_tactical,
    is_unsettled,
    history_matters,
    is_plainly_legal,
    urgency,
    outlook,
    moves_left,
    likely_moves_left,
    largest_margin,
    margin_ceiling,
    play_out,
    idle_plies,
    idle_limit,
    ending_index,
    ending_at,
    ending_stage,
    generate_idle_moves,
)
