"""The reference that users' searches are held to: whole game trees, and plain minimax."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

from games.game import Game
from games.rules import Move, Position

Board = tuple[str, ...]  # the rows, as a key
Bounds = tuple[float, float]  # the least and the most that a value may be
UNKNOWN: Bounds = (-math.inf, math.inf)


@dataclass(eq=False)
class Node:
    game: Game
    position: Position
    move: Move | None = None  # that led here

    @property
    def side(self) -> int:
        return int(self.position.side)

    @cached_property
    def rows(self) -> list[str]:
        return self.game.rows(self.position)

    @cached_property
    def board(self) -> Board:
        return tuple(self.rows)

    @cached_property
    def children(self) -> list["Node"]:
        """A side that must pass has one child, with the same board."""
        game, position = self.game, self.position
        return [Node(game, game.play(position, move), move) for move in game.legal_moves(position)]

    @property
    def must_pass(self) -> bool:
        return len(self.children) == 1 and self.children[0].board == self.board

    def child(self, rows: list[str]) -> "Node":
        return next(each for each in self.children if each.rows == rows)

    def level(self, depth: int) -> list["Node"]:
        """The nodes exactly this many plies ahead."""
        nodes = [self]
        for _ in range(depth):
            nodes = [child for node in nodes for child in node.children]
        return nodes

    def within(self, depth: int) -> Iterator["Node"]:
        yield self
        for child in self.children if depth else ():
            yield from child.within(depth - 1)


@dataclass(frozen=True)
class Case:
    """A search that a player is asked for."""

    root: Node
    depth: int

    @cached_property
    def leaves(self) -> list[Node]:
        return self.root.level(self.depth)

    @cached_property
    def leaf_boards(self) -> list[Board]:
        return list(dict.fromkeys(leaf.board for leaf in self.leaves))

    def move_bounds(self, leaf_bounds: Callable[[Node], Bounds]) -> dict[Node, Bounds]:
        """What each move is worth to the side that makes it, as `leaf_bounds` are too."""

        def minimax(node: Node, depth: int) -> Bounds:
            if depth == 0 or not node.children:
                return leaf_bounds(node)
            best = max if node.side == self.root.side else min
            lows, highs = zip(*(minimax(child, depth - 1) for child in node.children), strict=True)
            return best(lows), best(highs)

        return {child: minimax(child, self.depth - 1) for child in self.root.children}

    def move_values(self, leaf_value: Callable[[Node], float]) -> dict[Node, float]:
        bounds = self.move_bounds(lambda leaf: (value := leaf_value(leaf), value))
        return {child: low for child, (low, _) in bounds.items()}


def random_nodes(game: Game, chance: Random, games: int = 60) -> Iterator[Node]:
    """The positions of some random games, each game's in a random order and only a few of them."""
    for _ in range(games):
        line = game.random_game(chance)
        yield from (Node(game, each) for each in chance.sample(line, len(line) // 2))


def small_cases(
    roots: Iterator[Node],
    depth: int,
    count: int,
    most_leaves: int,
    is_wanted: Callable[[Case], bool] = lambda case: True,
) -> list[Case]:
    """Searches with a real choice, for each side in turn, in which no game ends. Smallest first."""
    found: dict[Board, Case] = {}
    for root in roots:
        if len(found) == count:
            break
        case = Case(root, depth)
        if (
            root.side == len(found) % 2
            and 2 < len(root.game.legal_moves(root.position)) <= 1.5 * most_leaves ** (1 / depth)
            and all(len(root.level(ply + 1)) <= most_leaves for ply in range(depth))
            and all(node.game.legal_moves(node.position) for node in root.within(depth))
            and is_wanted(case)
        ):
            found.setdefault(root.board, case)
    return sorted(found.values(), key=lambda case: len(case.leaves))


def is_less(value: float, other: float) -> bool:
    """Beyond what the order of a sum's terms could explain."""
    return value < other and not math.isclose(value, other, rel_tol=1e-9, abs_tol=1e-9)
