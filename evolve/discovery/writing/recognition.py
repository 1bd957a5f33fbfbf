"""A program's dialect: its board, its sides, and those of its functions that a term could use."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from evolve.discovery.writing.boards import find_board
from evolve.discovery.writing.dialect import Dialect
from evolve.discovery.writing.insertion import NotWritable
from evolve.discovery.writing.pits import find_pits
from evolve.discovery.writing.sight import SIDE, Sight, has, last_name
from evolve.discovery.writing.terms import rising_side
from features.shapes.planes import planes_of
from games.game import Game

# What a function's name must have in it to be tried.
OPPONENT = "opp|other|enemy|rival"
MOVES = "^(?!.*(make|do_|play_|apply|print|draw|show|order|sort|best)).*(moves|actions|jumps)"


class Recognition:
    """`board`, `own` and `enemy` are code that is valid where the evaluator was watched.

    The last two are None if it has no variable for the side whose score it gives, or for the other.
    """

    def __init__(self, game: Game, sight: Sight) -> None:
        if not (found := find_pits(sight) if game.geometry.counts else find_board(game, sight)):
            raise NotWritable("its board could not be read as rows and columns of pieces")
        self._game, self._sight, self._found, self.board = game, sight, found, found.argument
        seen = [*zip(found.sides, sight.sightings, strict=True)]
        self._own_pieces = [sides[each.side] for sides, each in seen]
        self.enemy_pieces = [sides[1 - each.side] for sides, each in seen]
        self.own, self.enemy = self._holder(self._own_pieces), self._holder(self.enemy_pieces)

    @property
    def own_code(self) -> str:
        """For where `own` is None."""
        sight = self._sight
        for path, values in sight.telling(self._own_pieces):
            piece, other = sorted(values, key=lambda each: values[each] != "True")
            value = sight.style.quoted(values[piece])
            test = path if value == "True" else f"{path} == {value}"
            return f"{sight.piece(piece)} if {test} else {sight.piece(other)}"
        raise NotWritable(f"nothing in {sight.text.function.name} tells whose score it gives")

    def opponents(self) -> Iterator[str]:
        """The program's own ways to the other side, which have yet to be tried."""
        yield from (f"{path}($side)" for path, needed in self._functions(OPPONENT) if needed == 1)
        for path in self._sight.paths():
            if path.rpartition(".")[0] == self.own and has(OPPONENT, last_name(path)):
                yield f"$side.{last_name(path)}"
        if {*self._found.sides[0]} == {"1", "-1"}:
            yield "-$side"

    def move_generators(self) -> Iterator[str]:
        """Likewise for a list of one side's moves."""
        for path, needed in self._functions(MOVES):
            for arguments in permutations(("$board", "$side"), needed):
                if "$side" in arguments and (self.board or needed == 1):
                    yield f"{path}({', '.join(arguments)})"

    def dialect(self, helpers: dict[str, str]) -> Dialect:
        """`helpers` are the words for those of the program's own functions that have passed."""
        sight, found = self._sight, self._found
        names = {getattr(node, "id", "") for node in sight.text.source.nodes}
        words = {"r": "row", "c": "col"} if {"row", "col"} <= names else {}
        side = last_name(self.own or "")
        words["side"] = side if side.islower() and has(f"^({SIDE})$", side) else "side"
        words["board"] = self.board if self.board.isidentifier() else "board"
        rising, falling = found.sides[0][:: -1 if rising_side(planes_of(self._game)) else 1]
        words |= {"RISING": sight.piece(rising), "FALLING": sight.piece(falling)}
        words, taken = words | found.words | helpers, frozenset({*sight.first["names"], *names})
        return Dialect(words, sight.style, sight.text.owner, taken, flips=found.flips)

    def _holder(self, pieces: Sequence[str]) -> str | None:
        """A variable that always held these pieces, or a constant."""
        sight = self._sight
        holders = [path for path in sight.paths() if sight.values(path) == pieces]
        if len({*pieces}) == 1:  # any number may hold that by chance
            named = (path for path in holders if not sight.is_shared(path) and has(SIDE, path))
            return next(named, None) or sight.piece(pieces[0])
        return holders[0] if holders else None

    def _functions(self, pattern: str) -> Iterator[tuple[str, int]]:
        """Those that a new function could call, with the number of arguments that each needs."""
        sight = self._sight
        for path in sight.paths("functions"):
            holder, _, name = path.rpartition(".")
            if has(pattern, name) and holder and holder == self.board:
                yield f"$board.{name}", sight.first["functions"][path]
            elif has(pattern, name) and sight.is_shared(path) and "." not in holder:
                yield path, sight.first["functions"][path]
