"""A move entered square by square. Where a game does not name the squares, its cells show them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from games.game import Game
from games.geometry import EMPTY, Geometry
from games.rules import Move, Position

Path = tuple[int, ...]  # the squares to click, in order


def codes_of(game: Game, position: Position) -> dict[int, int]:
    """What each square holds."""
    codes = (code for row in game.cells(position) for code in row)
    return dict(zip(game.geometry.squares, codes, strict=True))


def paths_of(game: Game, position: Position, moves: Iterable[Move]) -> dict[Move, Path]:
    if type(game).path is not Game.path:
        return {move: tuple(game.path(move)) for move in moves}
    if game.geometry.counts:
        return _pits_sown(game, position, moves)
    geometry, before = game.geometry, codes_of(game, position)
    after = {move: codes_of(game, game.play(position, move)) for move in moves}
    return {move: _path_between(geometry, position.side, before, after[move]) for move in after}


def route_of(game: Game, position: Position, move: Move, path: Path) -> Path:
    """The squares along which a piece travels, if one does."""
    geometry, after = game.geometry, codes_of(game, game.play(position, move))
    if geometry.counts or not path:
        return ()
    if drops_pieces(game):
        return geometry.square(0, geometry.place(path[0])[1]), path[0]
    if geometry.owner(codes_of(game, position)[path[0]]) != position.side:
        return ()
    ends = (n for n, square in enumerate(path) if geometry.owner(after[square]) == position.side)
    return path[: max(ends, default=-1) + 1]


def drops_pieces(game: Game) -> bool:
    """Whether the game begins with a move for each column, which fills its lowest square."""
    start, geometry = game.start(), game.geometry
    if len(moves := game.legal_moves(start)) != geometry.columns or geometry.counts:
        return False
    bottom = {(square,) for square in geometry.squares[-geometry.columns :]}
    return set(paths_of(game, start, moves).values()) == bottom


def _path_between(
    geometry: Geometry, side: int, before: Mapping[int, int], after: Mapping[int, int]
) -> Path:
    """The square that a piece leaves, where it lands, and any that the move blocks."""
    changed = [square for square in before if before[square] != after[square]]
    gained = [square for square in changed if geometry.owner(after[square]) == side]
    left = [s for s in changed if geometry.owner(before[s]) == side and s not in gained]
    landed = [square for square in gained if before[square] == EMPTY] or gained  # not the flipped
    blocked = [s for s in changed if after[s] != EMPTY and geometry.owner(after[s]) is None]
    blocked = [square for square in blocked if square not in left]
    return (*left[:1], *landed[:2], *blocked[:1]) or tuple(changed[:1])


def _pits_sown(game: Game, position: Position, moves: Iterable[Move]) -> dict[Move, Path]:
    """A capture empties a pit too. The opening moves show which pits are the first mover's."""

    def emptied(position: Position, move: Move) -> list[int]:
        before, after = codes_of(game, position), codes_of(game, game.play(position, move))
        return [pit for pit in before if after[pit] < before[pit]]

    def is_opponents(pit: int) -> bool:
        return bool((pit in first_pits) != (position.side == start.side))

    start = game.start()
    first_pits = {pit for move in game.legal_moves(start) for pit in emptied(start, move)}
    return {move: tuple(sorted(emptied(position, move), key=is_opponents)[:1]) for move in moves}


class MoveEntry:
    def __init__(self, game: Game, position: Position, moves: Iterable[Move]) -> None:
        self.paths = paths_of(game, position, moves)
        self.clicked: Path = ()
        self._moves = defaultdict[Path, list[Move]](list)
        for move, path in self.paths.items():
            self._moves[path].append(move)
        self._geometry, self._drops = game.geometry, drops_pieces(game)

    @property
    def targets(self) -> set[int]:
        """The squares that may be clicked next."""
        done = len(self.clicked)
        return {path[done] for path in self._moves if path[done:] and path[:done] == self.clicked}

    @property
    def move(self) -> Move | None:
        """The move that the clicks so far make, if it may stop here."""
        moves = self._moves.get(self.clicked, [])
        return moves[0] if self.clicked and len(moves) == 1 else None

    @property
    def choices(self) -> list[Move]:
        """The moves that no click can tell apart, such as promotions, or that need no square."""
        return self._moves.get(self.clicked, []) if self.move is None else []

    def click(self, square: int) -> Move | None:
        """The move, once it cannot go on or its last square is clicked again.

        A click anywhere else starts afresh. Where pieces are dropped, a whole column is one square.
        """
        if self._drops and square not in self.targets:
            column = self._geometry.place(square)[1]
            square = next((t for t in self.targets if self._geometry.place(t)[1] == column), square)
        if self.clicked[-1:] == (square,):
            move, self.clicked = self.move, ()
            return move
        if square not in self.targets:
            self.clicked = ()
        if square in self.targets:
            self.clicked += (square,)
            return None if self.targets else self.move
        return None
