"""A Konane search, watched through its own evaluator.

No game ends in these trees, so all their leaves have one side to move and one depth. Whatever
view the evaluator takes, one sign then turns its values into those of the side at the root.
"""

import math
import statistics
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from classroom import HostedPlayer
from experiments.grading.program import Program, once, while_in_time
from experiments.grading.trees import (
    UNKNOWN,
    Board,
    Bounds,
    Case,
    Node,
    is_less,
    random_nodes,
    small_cases,
)
from experiments.grading.verdicts import Failed, Undecided
from games.game import Game

TREES = {1: (8, 12), 2: (12, 50), 3: (16, 160), 4: (8, 400)}  # by depth: how many, and most leaves
SPARE_ROUNDS = 4  # of trees, for a search that seems to leave out moves that it needs
PRUNING_DEPTH = 3
DECISIVE = 5  # times any ordinary score


@dataclass(frozen=True)
class Search:
    case: Case
    chosen: Node
    scored: dict[Board, list[float]]
    replayed: dict[Board, float]  # empty unless that gives what the search itself got
    lost_score: float  # of a board on which the leaves' side to move has lost
    is_whole: bool
    is_callable: bool  # on other boards, though perhaps with noise

    def bounds(self, sign: int, use_replayed: bool = True) -> dict[Node, Bounds]:
        def leaf_bounds(leaf: Node) -> Bounds:
            replayed = [self.replayed.get(leaf.board, math.nan)] if use_replayed else []
            values = [sign * v for v in self.scored.get(leaf.board, replayed) if not math.isnan(v)]
            return (min(values), max(values)) if values else UNKNOWN

        return self.case.move_bounds(leaf_bounds)

    def better_move(self, sign: int) -> Node | None:
        bounds = self.bounds(sign)
        best = max(bounds, key=lambda child: bounds[child][0])
        return best if is_less(bounds[self.chosen][1], bounds[best][0]) else None

    def is_proven(self, sign: int) -> bool:
        """Whether the leaves that it scored are enough to show that its move is the best."""
        bounds = self.bounds(sign, use_replayed=False)
        least = bounds.pop(self.chosen)[0]
        return not any(is_less(least, most) for _, most in bounds.values())

    @property
    def horizon(self) -> int:
        """The deepest ply of which it scored any board, up to one beyond the depth."""
        depth, root = self.case.depth, self.case.root
        unexplained = set(self.scored)
        for ply in range(depth + 1):
            unexplained -= {node.board for node in root.level(ply)}
            if not unexplained:
                return ply
        return depth + 1


def minimax_value(program: Program) -> str:
    searches = [search for depth in TREES for search in _checked_searches(program, depth)]
    if not any(each.replayed or each.is_proven(1) or each.is_proven(-1) for each in searches):
        raise Undecided("Its evaluator gives one board several values, so no move is surely best.")
    return f"It chose a best move in all {len(searches)} searches, at depths 1 to {max(TREES)}."


def prunes(program: Program) -> str:
    searches = _searches(program, PRUNING_DEPTH, 0)
    if not searches:
        raise Undecided("This board is too small to show pruning.")
    scored = needed = 0
    for search in searches:
        boards = Case(search.case.root, search.horizon).leaf_boards
        scored, needed = scored + len(search.scored.keys() & boards), needed + len(boards)
    if scored == needed:
        smallest = searches[0]
        observed = f"it scored all {len(smallest.scored)}"
        example = program.example(smallest.case, "some leaves left unscored", observed)
        raise Failed(f"It scored every leaf in all {len(searches)} searches.", example)
    return f"At depth {PRUNING_DEPTH} it scored {scored:,} of {needed:,} leaves."


@once
def evaluator_place(program: Program) -> list[Any]:
    """Where the function that scores the leaves is."""
    cases = _cases(program.game, 2, 0)[:2] or _cases(program.game, 1, 0)[:2]
    for case in cases:
        found = program.ask(_ready(program, case), case, "find", boards=[case.root.rows])
        if found:
            return list(found["place"])
    raise Undecided("No function was seen to score the boards at the end of its search.")


def ready_for_scores(program: Program, side: int) -> tuple[Search, int]:
    """Get a player ready at depth 1. Returns a search of its for `side`, and that search's sign."""
    group = [search for search in _searches(program, 1, 0) if search.case.root.side == side]
    if not (group and all(search.is_callable and search.is_whole for search in group)):
        raise Undecided("Its evaluator cannot be called apart from its search.")
    _ready(program, group[0].case)
    return group[0], sign_of(group)


def sign_of(group: list[Search]) -> int:
    """The sign that makes the evaluator's values good for the root's side, in like searches.

    It is certain if a lost game and the count of moves agree on it. Otherwise the search gets the
    benefit of the doubt.
    """
    side, leaves = group[0].case.root.side, [(s, leaf) for s in group for leaf in s.case.leaves]
    known = [(s.scored[leaf.board][0], leaf) for s, leaf in leaves if leaf.board in s.scored]
    values = [value for value, _ in known]
    leads = [mobility_lead(leaf, side) for _, leaf in known]
    if len({*values}) > 1 and len({*leads}) > 1 and all(map(math.isfinite, values)):
        by_mobility = 1 if statistics.correlation(values, leads) > 0 else -1
        lost_for_root = group[0].lost_score * (1 if known[0][1].side == side else -1)
        if by_mobility * lost_for_root < -DECISIVE * max(map(abs, values)):
            return by_mobility

    def mistakes(sign: int) -> tuple[int, int]:
        wrong = sum(search.better_move(sign) is not None for search in group)
        return wrong, sum(not search.is_proven(sign) for search in group)

    return min((1, -1), key=mistakes)


def move_counts(node: Node) -> tuple[int, int]:
    """Of the side to move, and of the other if it were its turn."""
    game, position = node.game, node.position
    passed = position._replace(own=position.enemy, enemy=position.own, side=1 - position.side)
    return len(game.legal_moves(position)), len(game.legal_moves(passed))


def mobility_lead(node: Node, side: int) -> int:
    own, other = move_counts(node)
    return own - other if node.side == side else other - own


def _checked_searches(program: Program, depth: int) -> list[Search]:
    """A search that skips leaves which it needs will soon go wrong, so it is given more trees."""
    searches: list[Search] = []
    for round_number in while_in_time(range(1 + SPARE_ROUNDS)):
        searches += _searches(program, depth, round_number)
        if not all(search.is_whole for search in searches):
            raise Undecided("It scores a leaf in several parts, so the whole cannot be seen.")
        _check_horizon(program, searches)
        is_suspect = False
        for side in (0, 1):
            group = [search for search in searches if search.case.root.side == side]
            sign = sign_of(group) if group else 0
            for search in group:
                if best := search.better_move(sign):
                    raise _wrong_move(program, search, best, sign)
                is_suspect |= bool(search.replayed) and not search.is_proven(sign)
        if not is_suspect:
            break
    return searches


@once
def _searches(program: Program, depth: int, round_number: int) -> list[Search]:
    cases = _cases(program.game, depth, round_number)
    return [_watch(program, case) for case in while_in_time(cases)]


def _ready(program: Program, case: Case) -> HostedPlayer:
    host = program.ready(case)
    program.ask(host, case, "override_evaluator")
    return host


def _watch(program: Program, case: Case) -> Search:
    place, lost = evaluator_place(program), _lost_board(program.game, case.leaves[0].side)
    boards = [*case.leaf_boards, lost]
    host = _ready(program, case)
    seen = program.ask(host, case, "leaves", place=place, root=case.root.rows, boards=boards)
    scored: dict[Board, list[float]] = {}
    for rows, value in seen["scored"]:
        scored.setdefault(tuple(rows), []).append(value)
    replayed = dict(zip(boards, seen["replayed"], strict=False))
    both = [(scored[board], replayed[board]) for board in replayed.keys() & scored.keys()]
    is_exact = all({*values} == {again} for values, again in both)
    is_callable = bool(both) and (is_exact or len({again for _, again in both}) > 1)
    replayed = replayed if is_exact else {}
    chosen, lost_score = case.root.child(seen["rows"]), replayed.get(lost, math.nan)
    return Search(case, chosen, scored, replayed, lost_score, seen["is_whole"], is_callable)


def _check_horizon(program: Program, searches: list[Search]) -> None:
    """A few boards beyond the horizon may be extensions, but not every search's."""
    if searches and all(search.horizon != search.case.depth for search in searches):
        case, horizon = searches[0].case, searches[0].horizon
        is_deeper = horizon > case.depth
        example = program.example(
            case,
            f"boards scored at ply {case.depth}, where its own move is ply 1",
            f"boards scored at ply {horizon}{' or beyond' * is_deeper}",
        )
        raise Failed(f"It searches {'deeper' if is_deeper else 'less deep'} than asked.", example)


def _wrong_move(program: Program, search: Search, best: Node, sign: int) -> Failed:
    bounds = search.bounds(sign)

    def worth(child: Node, end: int) -> str:
        hedge = "" if bounds[child][0] == bounds[child][1] else ("at least ", "at most ")[end]
        return f"{program.spell(child)}, worth {hedge}{bounds[child][end] + 0:g} to the mover"

    example = program.example(search.case, worth(best, 0), worth(search.chosen, 1))
    return Failed("By its own evaluator, another move has a better minimax value.", example)


@cache
def _cases(game: Game, depth: int, round_number: int) -> list[Case]:
    def is_plain(case: Case) -> bool:
        """Some evaluators take a side without moves for lost, whoever's turn it is."""
        return all(all(move_counts(node)) for node in case.root.within(depth))

    roots = random_nodes(game, Random(f"{depth} {round_number}"))
    return small_cases(roots, depth, *TREES[depth], is_plain)


@cache
def _lost_board(game: Game, loser: int) -> Board:
    chance = Random(0)
    ends = (game.random_game(chance)[-1] for _ in range(1000))
    return next(tuple(game.rows(end)) for end in ends if end.side == loser)
