"""Features of any board. Each is a kernel that closes over sets of the geometry's squares.

They work on whole sets at once, so the same few operations serve compiled and as plain Python.
"""

from collections.abc import Callable, Iterable, Iterator

from features.geometric.captures import Captures, regions
from games.bitboard import count
from games.geometry import Geometry, Step
from games.rules import Position

Measure = Callable[[Position], int]
Numbers = tuple[int, ...]
Pieces = Callable[[Position], Numbers]  # a game's `rules.pieces`

DIRECTIONS = ((0, 1), (1, -1), (1, 0), (1, 1))
LONGEST_LINE = 7  # that the three bits of `open_lines` can count


def total_worth(squares: int, digits: Numbers) -> int:
    """`digits` has the squares whose worth has each binary digit, from the lowest."""
    total = 0
    for place in range(len(digits)):
        total += count(squares & digits[place]) << place
    return total


def highest_worth(squares: int, digits: Numbers) -> int:
    highest = 0
    for place in range(len(digits) - 1, -1, -1):
        if squares & digits[place]:
            squares, highest = squares & digits[place], highest + (1 << place)
    return highest


def within_reach(takers: int, steps: Numbers, targets: Numbers) -> int:
    """Those of each step's `targets` that have a taker so many squares further on."""
    reached = 0
    for index in range(len(steps)):
        step = steps[index]
        reached |= (takers >> step if step > 0 else takers << -step) & targets[index]
    return reached


def open_lines(own: int, blocked: int, step: int, starts: int, length: int, filled: int) -> int:
    """The lines from `starts` that have nothing `blocked`, and exactly `filled` own pieces."""
    ones = twos = fours = 0  # each line's pieces, in binary
    for _ in range(length):
        carry = ones & own
        ones, twos, fours = ones ^ own, twos ^ carry, fours | twos & carry
        starts &= ~blocked
        own, blocked = own >> step, blocked >> step
    starts &= ones if filled & 1 else ~ones
    starts &= twos if filled & 2 else ~twos
    return count(starts & (fours if filled & 4 else ~fours))


def mobility_measure(count_moves: Measure) -> Measure:
    def mobility(position: Position) -> int:
        """Legal moves."""
        return count_moves(position)

    return mobility


def place_measures(geometry: Geometry) -> Iterator[Measure]:
    corner_squares, edge_squares, _ = regions(geometry)
    last_row, last_column = geometry.rows - 1, geometry.columns - 1
    centrality = _digits(geometry, lambda r, c: min(r, last_row - r) + min(c, last_column - c))

    def corners(position: Position) -> int:
        """Pieces in the corners."""
        return count(position.own & corner_squares)

    def piece_count(position: Position) -> int:
        """Pieces on the board."""
        return count(position.own)

    def edge_control(position: Position) -> int:
        """Pieces on the edge, apart from the corners."""
        return count(position.own & edge_squares)

    def centre(position: Position) -> int:
        """Each piece's rows and columns from the nearest corner, added up."""
        return total_worth(position.own, centrality)

    yield from (corners, piece_count, edge_control, centre)


def stability_measure(geometry: Geometry, captures: Captures) -> Measure:
    board, by_placing = geometry.board, captures.by_placing
    (first_steps, first_targets), (second_steps, second_targets) = _reaches(geometry, captures)

    def stability(position: Position) -> int:
        """Pieces that are out of the reach of a taker."""
        takers = board & ~(position.own | position.enemy) if by_placing else position.enemy
        if position.side:
            return count(position.own & ~within_reach(takers, second_steps, second_targets))
        return count(position.own & ~within_reach(takers, first_steps, first_targets))

    where = "empty square from which" if by_placing else "enemy where one stood when"
    if any(captures.takers_at):
        return _named(stability, f"Pieces with no {where} a piece was taken in random games.")
    return _named(stability, "Pieces that cannot be taken: all, as far as random games show.")


def free_captures_measure(geometry: Geometry, captures: Captures) -> Measure:
    """It is for the side to move alone, which would take first."""
    (first_steps, first_targets), (second_steps, second_targets) = _reaches(geometry, captures)

    def free_captures(position: Position) -> int:
        """Enemy pieces within the mover's reach, on squares where no enemy could take back."""
        first, second = position.own, position.enemy
        if position.side:
            first, second = second, first
        second_reaches = within_reach(second, first_steps, first_targets)
        first_reaches = within_reach(first, second_steps, second_targets)
        if position.side:
            return count(first & second_reaches & ~first_reaches)
        return count(second & first_reaches & ~second_reaches)

    return free_captures


def race_measures(geometry: Geometry, forward: tuple[Step, Step]) -> Iterator[Measure]:
    first_rows, second_rows = (_rows_from_home(geometry, step) for step in forward)
    first_digits, second_digits = (_digits(geometry, rows) for rows in (first_rows, second_rows))
    homes = tuple(_where(geometry, rows, 0) for rows in (first_rows, second_rows))

    def advance(position: Position) -> int:
        """Each piece's rows from its own end of the board, added up."""
        if position.side:
            return total_worth(position.own, second_digits)
        return total_worth(position.own, first_digits)

    def front_runner(position: Position) -> int:
        """The rows from its own end of the piece that has gone furthest."""
        if position.side:
            return highest_worth(position.own, second_digits)
        return highest_worth(position.own, first_digits)

    def home_row(position: Position) -> int:
        """Pieces at their own end of the board."""
        return count(position.own & homes[position.side])

    yield from (advance, front_runner, home_row)


def line_measure(geometry: Geometry, filled: int, pieces: Pieces) -> Measure:
    """For a game that is won by a line."""
    length, owned = geometry.line, 2 * len(geometry.kinds)
    (steps, starts), planes = _lines(geometry, length), owned + len(geometry.neutral)

    def lines(position: Position) -> int:
        own, blocked, total = position.own, position.enemy, 0
        for neutral in range(owned, planes):
            blocked |= pieces(position)[neutral]
        for index in range(len(steps)):
            total += open_lines(own, blocked, steps[index], starts[index], length, filled)
        return total

    text = f"Lines of {length} squares that have {filled} own pieces, and are otherwise empty."
    return _named(lines, text, f"lines_of_{filled}")


def run_measure(geometry: Geometry, length: int) -> Measure:
    steps, starts = _lines(geometry, length)

    def runs(position: Position) -> int:
        own, total = position.own, 0
        for index in range(len(steps)):
            firsts = own & starts[index]
            for further in range(1, length):
                firsts &= own >> further * steps[index]
            total += count(firsts)
        return total

    text = f"Runs of {length} pieces along a row, a column or a diagonal."
    return _named(runs, text, f"lines_of_{length}")


def kind_measure(geometry: Geometry, kind: int, pieces: Pieces) -> Measure:
    plane = 2 * kind

    def pieces_of_a_kind(position: Position) -> int:
        return count(pieces(position)[plane])

    text = f"Pieces that are drawn as {' or '.join(geometry.kinds[kind])}."
    return _named(pieces_of_a_kind, text, f"kind_{kind + 1}")


def _named(measure: Measure, description: str, name: str = "") -> Measure:
    measure.__name__, measure.__doc__ = name or measure.__name__, description
    return measure


def _where(geometry: Geometry, worth: Callable[[int, int], int], wanted: int) -> int:
    return geometry.mask(
        each for each in geometry.squares if worth(*geometry.place(each)) == wanted
    )


def _digits(geometry: Geometry, worth: Callable[[int, int], int]) -> Numbers:
    """The worth of each row and column, as `total_worth` takes it."""
    worths = {square: worth(*geometry.place(square)) for square in geometry.squares}
    places = range(max(max(worths.values()).bit_length(), 1))
    return tuple(geometry.mask(k for k in worths if worths[k] >> place & 1) for place in places)


def _rows_from_home(geometry: Geometry, forward: Step) -> Callable[[int, int], int]:
    down, right = forward
    home = min(down * (geometry.rows - 1), 0) + min(right * (geometry.columns - 1), 0)
    return lambda row, column: down * row + right * column - home


def _reaches(geometry: Geometry, captures: Captures) -> list[tuple[Numbers, Numbers]]:
    """By the victim's side, what `within_reach` needs."""
    return [_steps(geometry, sorted(offsets), captures.exposed) for offsets in captures.takers_at]


def _lines(geometry: Geometry, length: int) -> tuple[Numbers, Numbers]:
    """The step in each direction, and the squares from which a line fits in it."""
    ends = [(down * (length - 1), right * (length - 1)) for down, right in DIRECTIONS]
    steps = tuple(geometry.square(*direction) for direction in DIRECTIONS)
    return steps, _steps(geometry, ends, geometry.board)[1]


def _steps(geometry: Geometry, offsets: Iterable[Step], among: int) -> tuple[Numbers, Numbers]:
    """Each offset as a difference of squares, and the squares from which it stays on the board."""
    steps, squares = [], []
    for down, right in offsets:
        places = map(geometry.place, geometry.squares)
        fitting = [(r, c) for r, c in places if geometry.contains(r + down, c + right)]
        steps.append(geometry.square(down, right))
        squares.append(among & geometry.mask(geometry.square(*each) for each in fitting))
    return tuple(steps or [0]), tuple(squares or [0])  # an empty tuple cannot be compiled
