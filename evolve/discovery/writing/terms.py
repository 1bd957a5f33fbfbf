"""A term that can be written plainly: a shape, or a feature that has a plain function."""

import inspect
import re
import textwrap
from collections.abc import Container, Iterable
from dataclasses import dataclass

from evolve.discovery.beam import CONTENTS
from evolve.discovery.plain import grid, module_for
from evolve.discovery.writing.dialect import Dialect, Translation, numbered
from features.shapes import wording
from features.shapes.planes import UP, Planes, planes_of
from features.shapes.shape import BOARD, EVERY_TURN, SUBJECT, Condition, Offset, Shape
from games.game import Game

LONGEST_SENTENCE = 84  # for a docstring of one line
LONGEST_ASSIGNMENT, WAYS_A_LINE = 72, 4
PLAINER_NAMES = {
    "not_movable": "stuck",
    "not_threatened": "safe",
    "enemy_threatened": "prey",
    "_count$": "",
    "(?<![a-z])man(?![a-z])": "men",
    "king(?![a-z])": "kings",
    "_edge": "_on_edge",
    "(?<!empty)_(corner|middle|centre)": r"_in_\1",
    "_home": "_on_home_row",
    "_far": "_in_far_half",
    "^own_(?=movable|stuck|threatened|safe|landing|playable|winning|kings|men)": "",
}
BETWEEN = r"(.*) with (.*?) one \w+( and one \w+)?, and (.*?) one "
MIRROR_IMAGES = r"(?:left|right)\. (?:Any|(Each)) mirror image counts(?: separately)?"
# By the offset of a shape's other square: if pieces advance, and if they do not.
PLACES = {
    (-1, 0): ("behind", "below"),
    (1, 0): ("ahead_of", "above"),
    (0, 1): ("beside", "beside"),
    (-1, 1): ("behind", "diagonally_below"),
    (1, 1): ("ahead_of", "diagonally_above"),
}


@dataclass(frozen=True)
class Term:
    """Its value is its count for one side, less that for the other."""

    name: str
    description: str
    shape: Shape | None = None  # without one, it is the game's feature of this name

    @property
    def function_name(self) -> str:
        return f"count_{self.name.replace('piece_count', 'pieces').removesuffix('_count')}"


def plain_features(game: Game, features: Iterable[str]) -> list[Term]:
    """Those of a game's features that have a plain function."""
    functions = {name: getattr(module_for(game), f"count_{name}", None) for name in features}
    return [Term(name, each.__doc__ or "") for name, each in functions.items() if each]


def can_be_written(game: Game, shape: Shape) -> bool:
    return all(test.plane in module_for(game).PLANES for test in shape.tests)


def is_easily_read(game: Game, planes: Planes, shape: Shape) -> bool:
    """Whether its function would be a few lines, and its meaning a short sentence."""
    steps = sorted(map(abs, [*shape.cells][-1]))
    negated = [test.plane for test in shape.tests if not test.holds and test.plane != BOARD]
    is_between = _is_between(shape, planes)
    return (
        (is_between or len(shape.cells) <= 2)
        and len(shape.tests) <= 3
        and len(negated) <= 1
        and all(map(planes.holding, negated))  # "not in a corner" says too little
        and (is_between or all(test.plane != BOARD for test in shape.tests))
        and steps != [1, 2]
        and (steps[1] < 2 or all(test.plane in CONTENTS for test in shape.tests))
        and can_be_written(game, shape)
        and len(_sentence(shape, planes)) <= LONGEST_SENTENCE
    )


def with_own_subject(shape: Shape) -> Shape:
    """The shape with the sides exchanged, if its subject is the enemy's."""
    if not any(test.plane.startswith("enemy") for test in shape.cells[SUBJECT] if test.holds):
        return shape
    other = {"own": "enemy", "enemy": "own"}
    planes = (re.sub("^(own|enemy)", lambda side: other[side[0]], t.plane) for t in shape.tests)
    tests = (test._replace(plane=plane) for test, plane in zip(shape.tests, planes, strict=True))
    return Shape(tuple(tests), shape.counts_each)


def term_of(game: Game, shape: Shape, taken: Container[str]) -> Term:
    """It is named as a person would name its function."""
    planes = planes_of(game)
    name, sentence = _plainer(wording.name_of(shape, planes)), _sentence(shape, planes)
    advances = rising_side(planes) is not None
    rows, columns = [*shape.cells][-1]
    if _is_between(shape, planes):
        name = name.replace("_by_", "_between_").replace("outside", "edge")
    name = name.replace("_by_", f"_{PLACES.get((rows, abs(columns)), ['near'] * 2)[not advances]}_")
    name += "_pairs" * shape.counts_each
    return Term(next(each for each in numbered(name) if each not in taken), sentence, shape)


def call_of(game: Game, term: Term, translation: Translation, board: str, side: str) -> str:
    """The code that counts a term for one side. The translation gains what that needs."""
    module = module_for(game)
    if not term.shape:
        function = getattr(module, term.function_name)
        return translation.call(inspect.getsource(function), function.__globals__, [board, side])
    lines = [
        *textwrap.wrap(f'"""{term.description}"""', LONGEST_SENTENCE + 6),
        *_counting(game, term.shape, translation.dialect),
    ]
    source = f"def {term.function_name}(board, side):\n" + "".join(
        f"    {line}\n" for line in lines
    )
    return translation.call(source, vars(grid) | vars(module), [board, side])


def function_lines(game: Game, term: Term, dialect: Dialect) -> list[str]:
    """A term's function of a board and a side, and then its helpers."""
    translation = Translation(dialect)
    call_of(game, term, translation, "board", "side")
    definitions = reversed(translation.definitions.values())
    return [line for each in definitions for line in ["", *each.lines]][1:]


def _is_between(shape: Shape, planes: Planes) -> bool:
    """Whether the subject lies between two squares next to it, in any direction."""
    others = [at for at in shape.cells if at != SUBJECT]
    is_next_to = planes.turns == EVERY_TURN and len(others) == 2 and max(map(abs, others[0])) == 1
    return is_next_to and others[1] == (-others[0][0], -others[0][1])


def _plainer(name: str) -> str:
    for clumsy, plain in PLAINER_NAMES.items():
        name = re.sub(clumsy, plain, name)
    return name


def _sentence(shape: Shape, planes: Planes) -> str:
    text = wording.sentence(shape, planes)
    if _is_between(shape, planes) and (found := re.match(BETWEEN, text)):
        text = f"{found[1]} {'diagonally ' * bool(found[3])}between {found[2]} and {found[4]}"
        text = text.replace("a square off the board", "the edge")
        return f"{text}{', once for each' * shape.counts_each}."
    if len(shape.cells) > 2:
        return text
    text = re.sub(MIRROR_IMAGES, lambda found: "across" + ", once for each" * bool(found[1]), text)
    text = re.sub(r"one (ahead|behind) and one across", r"diagonally \1", text)
    text = re.sub(r"one (ahead|behind)(?! and)", r"just \1", text).replace("one across", "beside")
    upright = text.replace(" ahead", " above").replace(" behind", " below")
    return upright if rising_side(planes) is None else text


def _counting(game: Game, shape: Shape, dialect: Dialect) -> list[str]:
    planes, codes = planes_of(game), module_for(game).PLANES

    def squares(tests: tuple[Condition, ...]) -> str:
        first, *further = planes.in_order(tests)
        parts = [f"{'&' if test.holds else '-'} {codes[test.plane]}" for test in further]
        return " ".join([codes[first.plane], *parts])

    def assigned(name: str, tests: tuple[Condition, ...]) -> list[str]:
        first, *further = planes.in_order(tests)
        if len(line := f"{name} = {squares(tests)}") <= LONGEST_ASSIGNMENT:
            return [line]
        parts = (f"{name} {'&' if t.holds else '-'}= {codes[t.plane]}" for t in further)
        return [f"{name} = {codes[first.plane]}", *parts]

    cells = shape.cells
    names = {
        at: "on_board"
        if wording.is_off_board(tests)
        else _plainer(wording.cell_name(tests, planes))
        for at, tests in cells.items()
    }
    if len(cells) == 1 and len(shape.tests) <= 2:
        return [f"return len({squares(shape.tests)})"]
    by_name = {names[at]: tests for at, tests in cells.items()}
    lines = [line for name, tests in by_name.items() for line in assigned(name, tests)]
    if not (others := [at for at in cells if at != SUBJECT]):
        return [*lines, f"return len({names[SUBJECT]})"]

    ways, is_by_side = _ways(shape, planes, others, dialect)
    steps = [f"dr{n}, dc{n}" for n in ([""] if len(others) == 1 else range(1, len(others) + 1))]
    tests = [
        f"(r + {'forward * ' * is_by_side}{step.replace(', ', ', c + ')}) "
        f"{'not ' * wording.is_off_board(cells[at])}in {names[at]}"
        for step, at in zip(steps, others, strict=True)
    ]
    if _is_between(shape, planes):
        ways, steps = [way[:2] for way in ways], ["dr, dc"]
        tests = [re.sub(r"\+ (d[rc])2", r"- \1", each) for each in tests]
        tests = [re.sub(r"(d[rc])1", r"\1", each) for each in tests]
    listed = [
        ", ".join(map(str, ways[first : first + WAYS_A_LINE]))
        for first in range(0, len(ways), WAYS_A_LINE)
    ]
    is_short = len(listed) == len(steps) == 1
    return [
        *lines,
        *["forward = get_forward(side)"] * is_by_side,
        *([] if is_short else ["steps = [", *(f"    {each}," for each in listed), "]"]),
        "count = 0",
        f"for r, c in {names[SUBJECT]}:",
        f"    for {', '.join(steps)} in {f'[{listed[0]}]' if is_short else 'steps'}:",
        f"        if {' and '.join(tests)}:",
        "            count += 1",
        *["            break"] * (len(ways) > 1 and not shape.counts_each),
        "return count",
    ]


def _ways(
    shape: Shape, planes: Planes, others: list[Offset], dialect: Dialect
) -> tuple[list[tuple[int, ...]], bool]:
    """The steps to the other squares in each orientation, and whether rows count forward."""
    rising = rising_side(planes)
    view, turns = planes.views[rising or 0], shape.orientations(planes.turns).values()
    ways = [[view.of(turn.of(at)) for at in others] for turn in turns]
    upside_down = [[(-rows, columns) for rows, columns in way] for way in ways]
    is_by_side = rising is not None and sorted(ways) != sorted(upside_down)
    down, right = -1 if is_by_side else dialect.flips[0], dialect.flips[1]
    steps = ((step for r, c in way for step in (down * r, right * c)) for way in ways)
    return sorted(map(tuple, steps)), is_by_side


def rising_side(planes: Planes) -> int | None:
    """The side whose pieces advance up the board, if the sides face each other."""
    if planes.viewpoint:
        return 0
    first, second = (view.of(UP) for view in planes.views)
    return None if first == second else int(second == UP)
