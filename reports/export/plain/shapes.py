"""A discovered feature as one short function on the user's own board."""

from types import ModuleType

from features.shapes import wording
from features.shapes.planes import Planes, planes_of
from features.shapes.shape import BOARD, SUBJECT, Condition, Shape
from games.game import Game
from reports.export.definitions import Scope
from reports.export.plain.function import INDENT, plain_module, self_contained


def board_function(game: Game, name: str, shape: Shape) -> str:
    """It measures one side. The feature is that less the same measure of the other side."""
    module, planes = plain_module(game), planes_of(game)

    def squares(tests: tuple[Condition, ...]) -> str:
        if wording.is_off_board(tests):
            return str(module.PLANES[BOARD])
        first, *further = planes.in_order(tests)
        code: str = module.PLANES[first.plane]
        for test in further:
            operation = "intersection" if test.holds else "difference"
            code += f".{operation}({module.PLANES[test.plane]})"
        return code

    cells = shape.cells
    variables = {at: _variable(tests, planes) for at, tests in cells.items()}
    lines = [f'"""{wording.sentence(shape, planes)}"""']
    lines += {f"{variables[at]} = {squares(tests)}": 0 for at, tests in cells.items()}
    lines += (
        _counting(shape, planes, variables, module)
        if len(cells) > 1
        else [f"return len({variables[SUBJECT]})"]
    )
    source = f"def {name}(board, side):\n" + "".join(f"{INDENT}{line}\n" for line in lines)
    return self_contained(source, Scope.of(module))


def _variable(tests: tuple[Condition, ...], planes: Planes) -> str:
    return "on_board" if wording.is_off_board(tests) else f"{wording.cell_name(tests, planes)}_at"


def _counting(
    shape: Shape, planes: Planes, variables: dict[tuple[int, int], str], module: ModuleType
) -> list[str]:
    others = [at for at in shape.cells if at != SUBJECT]
    turns = shape.orientations(planes.turns).values()
    ways = [tuple(step for at in others for step in turn.of(at)) for turn in turns]
    way = "ahead * " if planes.viewpoint else ""
    tests = [
        f"(r + {way}r{n}, c + {way}c{n}) "
        f"{'not ' * wording.is_off_board(shape.cells[at])}in {variables[at]}"
        for n, at in enumerate(others, 1)
    ]
    steps = ", ".join(f"r{n}, c{n}" for n in range(1, len(others) + 1))
    return [
        *([module.AHEAD] if way else []),
        "ways = [",
        *(f"{INDENT}{', '.join(map(str, ways[at : at + 4]))}," for at in range(0, len(ways), 4)),
        "]",
        "return sum(",
        f"{INDENT}{'sum' if shape.counts_each else 'any'}(",
        *(f"{2 * INDENT}{'and ' * (n > 0)}{test}" for n, test in enumerate(tests)),
        f"{2 * INDENT}for {steps} in ways",
        f"{INDENT})",
        f"{INDENT}for r, c in {variables[SUBJECT]}",
        ")",
    ]
