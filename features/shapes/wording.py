"""A shape for people: its name, a sentence and a diagram."""

from collections.abc import Container, Sequence
from itertools import count
from string import ascii_uppercase

from features.shapes.planes import Planes
from features.shapes.shape import (
    BOARD,
    EVERY_TURN,
    MIRRORED,
    SUBJECT,
    UNTURNED,
    Condition,
    Offset,
    Shape,
)

# By the longer and the shorter leg of the offset: the words in a name, and those in a sentence.
RELATIONS = {
    (1, 0): ("beside", "beside"),
    (1, 1): ("diagonal_to", "diagonally next to"),
    (2, 0): ("two_from", "two steps along a row or column from"),
    (2, 1): ("knight_from", "a knight's move from"),
    (2, 2): ("two_diagonal_from", "two diagonal steps from"),
}
WAYS = {EVERY_TURN: "rotation or reflection", (UNTURNED, MIRRORED): "mirror image"}
STEPS = {1: "one", 2: "two"}
LONGEST_NAME = 44


def name_of(shape: Shape, planes: Planes, taken: Container[str] = ()) -> str:
    subject, *others = (cell_name(tests, planes) for tests in shape.cells.values())
    if not others:
        name = f"{subject}_count"
    elif relation := _relation(shape, planes):
        name = f"{subject}_{relation[0]}_{others[0]}"
    else:
        name = f"{subject}_by_{others[0]}"
        for other in dict.fromkeys(other for other in others if other != others[0]):
            name += f"_and_{other}" * (len(name) + len(other) < LONGEST_NAME)
    numbered = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if each not in taken)


def cell_name(tests: Sequence[Condition], planes: Planes) -> str:
    if is_off_board(tests):
        return "outside"
    words = "_".join("not_" * (not t.holds) + t.plane for t in planes.in_order(tests)).split("_")
    side = words[0] if words[0] in ("own", "enemy") else None
    is_kept = [at == 0 or word != side for at, word in enumerate(words)]
    return "_".join(word for word, kept in zip(words, is_kept, strict=True) if kept)


def is_off_board(tests: Sequence[Condition]) -> bool:
    return tests[0].plane == BOARD


def sentence(shape: Shape, planes: Planes) -> str:
    cells = shape.cells
    subject = _phrase(cells.pop(SUBJECT), planes, is_plural=True)
    subject = subject[0].upper() + subject[1:]
    others = {offset: _with_article(_phrase(tests, planes)) for offset, tests in cells.items()}
    if not others:
        return f"{subject}."
    if relation := _relation(shape, planes):
        [other] = others.values()
        return f"{subject}{',' * (' that ' in subject)} {relation[1]} {other}" + (
            ", counted once for each." if shape.counts_each else "."
        )
    placed = [f"{other} {_direction(offset)}" for offset, other in others.items()]
    listed = f"{', '.join(placed[:-1])}, and {placed[-1]}" if placed[1:] else placed[0]
    text = f"{subject}{',' * (' that ' in subject)} with {listed}."
    if len(shape.orientations(planes.turns)) == 1:
        return text
    ways = WAYS.get(planes.turns, "image under a symmetry of the board")
    return f"{text} {'Each' if shape.counts_each else 'Any'} {ways} counts" + (
        " separately." if shape.counts_each else "."
    )


def diagram(shape: Shape, planes: Planes) -> list[str]:
    """Lines of text, with a letter on each square and the key beside them. Ahead is up."""
    letters = dict(zip(shape.cells, ascii_uppercase, strict=False))
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*letters, strict=True))
    board = [" ".join(letters.get((row, column), ".") for column in columns) for row in rows]
    key = [f"{letters[at]}: {_phrase(tests, planes)}" for at, tests in shape.cells.items()]
    height = max(len(board), len(key))
    board += [" " * len(board[0])] * (height - len(board))
    key += [""] * (height - len(key))
    return [f"{left}    {right}".rstrip() for left, right in zip(board, key, strict=True)]


def _relation(shape: Shape, planes: Planes) -> tuple[str, str] | None:
    """Where there is one other square and no direction matters, how it lies to the subject."""
    _, *others = shape.cells
    if len(others) != 1 or planes.turns != EVERY_TURN:
        return None
    shorter, longer = sorted(map(abs, others[0]))
    return RELATIONS[longer, shorter]


def _direction(offset: Offset) -> str:
    legs = zip(offset, (("ahead", "behind"), ("left", "right")), strict=True)
    return " and ".join(f"{STEPS[abs(steps)]} {ways[steps > 0]}" for steps, ways in legs if steps)


def _phrase(tests: Sequence[Condition], planes: Planes, is_plural: bool = False) -> str:
    if is_off_board(tests):
        return "square off the board"
    first, *further = planes.in_order(tests)
    noun = planes.by_name[first.plane].noun
    qualities = ["not " * (not t.holds) + planes.by_name[t.plane].quality for t in further]
    places = [each for each in qualities if each.startswith(("in ", "on "))]
    rest = " and ".join(each for each in qualities if each not in places)
    phrase = " ".join([_plural(noun) if is_plural else noun, *places])
    return f"{phrase} that {'are' if is_plural else 'is'} {rest}" if rest else phrase


def _plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    return (head.replace(" man", " men") if head.endswith(" man") else f"{head}s") + of + rest


def _with_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"
