"""Patterns for any board, laid out from its geometry."""

from collections.abc import Callable, Iterator

from features.patterns.pattern import Parts, Pattern, everywhere, marked
from games.geometry import Geometry

SMALL_BOARD = 100  # squares; on a larger one, each place is met too seldom to have its own table
MOST_BY_PLACE, MOST_SHARED = 1000, 20_000  # arrangements
BLOCKS = ((3, 3), (2, 3), (2, 2), (1, 2))  # the first that is small enough is used
BY_PLACE = Parts.PLACE | Parts.SIDE

Shape = tuple[str, str, str]  # its name, what it lies on, and its picture


def patterns_for(board: Callable[[int], Geometry], full_size: int) -> dict[str, Pattern]:
    """`board` gives the geometry of each size. Tables by place are for `full_size` alone."""
    geometry = board(full_size)
    base, is_small = len(geometry.symbols), len(geometry.squares) <= SMALL_BOARD
    # Sides that go different ways need a part each, though the one's entries are the other's.
    shared = Parts.NONE if geometry.second_view == geometry.identity else Parts.SIDE
    layout = [(("square_table", "each square", "x"), Parts.PLACE | shared)]
    if geometry.line:
        length = _most_squares(base, MOST_BY_PLACE if is_small else MOST_SHARED)
        lines = _lines(min(length, geometry.line if is_small else geometry.line + 1))
        layout += [(shape, BY_PLACE if is_small else shared) for shape in lines]
    if is_small:
        layout += [(shape, BY_PLACE) for shape in _blocks(geometry, MOST_BY_PLACE, "local")]
    if not geometry.line:
        layout += [(shape, shared) for shape in _blocks(geometry, MOST_SHARED, "block")]

    patterns: dict[str, Pattern] = {}
    seen = set()
    for (name, squares, picture), parts in layout:
        images = _images(picture, geometry)
        if images and (images, parts) not in seen:
            seen.add((images, parts))
            scores = "by place" if Parts.PLACE in parts else "alike in every place"
            patterns[name] = Pattern(
                name,
                f"A table of the pieces on {squares}, scored {scores}.",
                picture,
                digits=tuple(range(1, base)),
                offsets=everywhere,
                parts=parts,
                board=board,
                full_size=full_size,
            )
    return patterns


def _most_squares(base: int, arrangements: int) -> int:
    return max(squares for squares in range(17) if base**squares <= arrangements)


def _lines(length: int) -> Iterator[Shape]:
    steps = ["." * row + "x" for row in range(length)]
    pictures = {
        "row": "x" * length,
        "column": "/".join("x" * length),
        "diagonal": "/".join(steps),
        "antidiagonal": "/".join(reversed(steps)),
    }
    for direction, picture in pictures.items():
        yield f"{direction}_{length}", f"{length} squares running along each {direction}", picture


def _blocks(geometry: Geometry, arrangements: int, prefix: str) -> Iterator[Shape]:
    most = _most_squares(len(geometry.symbols), arrangements)
    short, long = sorted((geometry.rows, geometry.columns))
    fitting = [(a, b) for a, b in BLOCKS if a * b <= most and a <= short and b <= long]
    for block in fitting[:1]:
        for rows, columns in (block, block[::-1]):
            picture = "/".join(["x" * columns] * rows)
            yield f"{prefix}_{rows}x{columns}", f"each {rows} by {columns} block", picture


def _images(picture: str, geometry: Geometry) -> frozenset[int]:
    """A shape's images, each slid up to the first square. There are none if it does not fit."""
    if not all(geometry.contains(*cell) for cell in marked(picture)):
        return frozenset()
    squares = [geometry.square(*cell) for cell in marked(picture)]
    images = ([symmetry[square] for square in squares] for symmetry in geometry.symmetries)
    return frozenset(geometry.mask(image) >> min(image) for image in images)
