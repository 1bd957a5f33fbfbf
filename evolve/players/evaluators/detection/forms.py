"""The layouts to try on a function, the likeliest first."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from evolve.players.evaluators.detection.codes import Codebook
from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.program import Program
from evolve.players.evaluators.detection.specimens import Form, shapes_of, views_of
from evolve.players.evaluators.detection.wiring import Wiring
from evolve.players.evaluators.facts import value_of
from evolve.players.evaluators.layouts import DIGITS
from evolve.players.evaluators.reading import BORDERED, DICTS, OWN, SETS, Reading, spelt
from games.chess import Chess
from games.connect_four import ConnectFour
from games.frameworks.game import FrameworkGame
from games.game import Game
from games.plain import PlainGame

_OWN = Form(Reading("", OWN))
_COUNTS_COLUMNS = re.compile(r"(?i)\b(n_?|num_?)?(col|width)\w* (= |in range\()len\(\w+\)")


class Forms:
    def __init__(self, program: Program, wiring: Wiring, given: Reading, game: Game) -> None:
        self._program, self._wiring, self._given, self._game = program, wiring, given, game
        self.codebook = Codebook(program, wiring.function, game)
        code = wiring.function.__code__
        self.has_usual_parameters = code.co_varnames[: code.co_argcount] == ("board", "side")

    @cached_property
    def usual(self) -> Form:
        """The board of a feature, which always works."""
        game = self._game
        if isinstance(game, PlainGame | Chess):
            return _OWN
        if game.geometry.counts:
            return Form(Reading("", "rows", "lists", sides=("0", "1")))
        cells = tuple(map(spelt, game.geometry.symbols))
        return Form(Reading("", "rows", "lists", "top-left", "rows", cells))

    def shown_by_start(self, plan: Plan) -> list[Form]:
        """Those of the program's own start position."""
        if isinstance(self._game, PlainGame) or not (plan.forms or plan.has("board")):
            return []
        forms = plan.forms or self._wiring.objects.start.forms
        return [each for each in forms if self._given.board in ("", each.reading.board)]

    def families(self, plan: Plan) -> Iterator[list[Form]]:
        """Each is one shape of board, with every set of codes that is worth trying."""
        for family in self._families(plan):
            yield [each for form in family for each in self._with_codes(form)]

    def _families(self, plan: Plan) -> Iterator[list[Form]]:
        game, shape, own = self._game, self._given.board, self.shown_by_start(plan)[:1]
        if self.usual is _OWN or plan.has("text") or shape == OWN:
            yield from ([each] for each in (_OWN, *own, *self._exported()))
            return
        if own:
            yield own if plan.forms else [*own, self.usual]
        if own and plan.forms:
            return
        sets = ["points", "padded-bits" if isinstance(game, ConnectFour) else "bits"]
        shapes = [shape] if shape else [*shapes_of(game) * plan.has("board"), *sets]
        if game.geometry.counts:  # a wrong shape runs as well as the right one
            yield [self.usual, *(self._blank(each, "", "") for each in shapes if each not in SETS)]
            return
        for each in shapes:
            views = views_of(each, game)
            for origin, by in (view for view in views if view[0] == views[0][0]):
                forms = [self._blank(each, origin, by), *[self.usual] * (each == by == "rows")]
                yield forms[::-1] if self.has_usual_parameters else forms

    def _exported(self) -> list[Form]:
        """An exported player of a user's game takes the rows of its cells."""
        game = self._game
        if not isinstance(game, PlainGame) or isinstance(game, FrameworkGame) or not game.has_cells:
            return []
        if game.geometry.counts or len(game.geometry.symbols) >= len(DIGITS):
            return []
        cells = tuple(map(self._program.code_for, game.geometry.values))
        return [Form(Reading("", "rows", "lists", "top-left", "rows", cells, ("0", "1")))]

    def _blank(self, shape: str, origin: str, by: str) -> Form:
        geometry = self._game.geometry
        count = len(geometry.symbols) + (shape in BORDERED)
        cells = [""] * count * (not geometry.counts and shape not in SETS)
        if "sparse" in shape or shape == "stacks":
            cells[0] = "None"
        return Form(Reading("", shape, "", origin, by, tuple(cells)))

    def _with_codes(self, form: Form) -> list[Form]:
        known = form.reading.cells
        if self._given.cells or "" not in known:
            return [form]
        return [form.but(cells=cells) for cells in self.codebook.cells(known)]

    def typed(self, form: Form) -> list[Form]:
        """In each type of container that could hold its codes."""
        reading = form.reading
        if reading.type or self._given.type or reading.board in (OWN, *SETS, *DICTS):
            return [form]
        cells = self._given.cells or reading.cells
        values, types = (
            [value_of(each, self._program.module) for each in cells],
            ["lists", "tuples"],
        )
        if values and all(isinstance(each, str) and len(each) == 1 for each in values):
            types.append("strings")
        if len({*map(type, values)}) < 2 and reading.board not in ("stacks", "sides-dict"):
            uses_numpy = {"np", "numpy", "shape"} & self._wiring.names_read
            types.insert(0 if uses_numpy else len(types), "array")
        return [form.but(type=each) for each in types]

    def turned(self, form: Form, plan: Plan) -> list[Form]:
        """The same codes with the board any way round that its start position allows."""
        reading = form.reading
        if reading.board == OWN or isinstance(self._game, PlainGame):
            return []
        starts = [each.reading for each in self.shown_by_start(plan)]
        views = [(s.board, s.origin, s.by) for s in starts if _fills(reading.cells, s.cells)]
        if (reading.board, reading.origin, reading.by) not in views:
            shapes = [each for each in DICTS if each[:4] == reading.board[:4]] or [reading.board]
            views = [(shape, *view) for shape in shapes for view in views_of(shape, self._game)]
            # A grid of the wrong order would have failed, unless the function measures it.
            if reading.board not in (*DICTS, *SETS) and not self._counts_columns:
                views = [each for each in views if each[2] == reading.by]
        return [form.but(board=shape, origin=origin, by=by) for shape, origin, by in views]

    @cached_property
    def _counts_columns(self) -> bool:
        nodes = map(self._program.node_of, self._program.reached(self._wiring.function))
        return any(_COUNTS_COLUMNS.search(ast.unparse(each)) for each in nodes if each)


def _fills(cells: tuple[str, ...], known: tuple[str, ...]) -> bool:
    return all(each in ("", code) for code, each in zip(cells, known, strict=False))
