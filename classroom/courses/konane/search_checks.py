"""A Konane search, judged by the values that it gives its own leaves.

No game ends in these trees, so all their leaves have one side to move and one depth. Whatever
view the evaluator takes, one sign then turns its values into those of the side at the root.
"""

import math
import statistics
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from random import Random

from classroom.grading.checks.pruning import PRUNING_DEPTH, Work, judge_pruning
from classroom.grading.program import Program, once
from classroom.grading.ranking import Scoring
from classroom.grading.verdicts import Failed, Undecided
from evolve.play.trees import (
    UNKNOWN,
    Board,
    Bounds,
    Case,
    Node,
    is_less,
    random_nodes,
    small_cases,
)
from evolve.players.host.hosted_player import HostedPlayer
from games.game import Game

TREES = {1: (8, 12), 2: (12, 50), 3: (16, 160), 4: (8, 400)}  # by depth: how many, and most leaves
SPARE_ROUNDS = 4  # of trees, for a search that seems to leave out moves that it needs
DECISIVE = 5  # times any ordinary score


@dataclass(frozen=True)
class View:
    """Where the values of a player's leaves are seen."""

    member: str | None
    places: tuple[tuple[str, int], ...]  # of its evaluator, or of its search's own functions
    is_evaluator: bool


@dataclass(frozen=True)
class Search:
    case: Case
    chosen: Node
    scored: dict[Board, list[float]]
    replayed: dict[Board, float]  # empty unless that gives what the search itself got
    lost_score: float  # of a board on which the leaves' side to move has lost
    is_whole: bool
    is_callable: bool  # on other boards, though perhaps with noise

    def bounds(self, sign: int) -> dict[Node, Bounds]:
        def leaf_bounds(leaf: Node) -> Bounds:
            replayed = [self.replayed.get(leaf.board, math.nan)]
            values = [sign * v for v in self.scored.get(leaf.board, replayed) if not math.isnan(v)]
            return (min(values), max(values)) if values else UNKNOWN

        return self.case.move_bounds(leaf_bounds)

    def better_move(self, sign: int) -> Node | None:
        bounds = self.bounds(sign)
        best = max(bounds, key=lambda child: bounds[child][0])
        return best if is_less(bounds[self.chosen][1], bounds[best][0]) else None

    def work(self, sign: int) -> Work:
        scored = {board: [sign * v for v in values] for board, values in self.scored.items()}
        return Work(self.case, self.chosen, scored, self.horizon)

    def is_proven(self, sign: int) -> bool:
        return self.work(sign).is_proof

    @cached_property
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
    count = _right_searches(program, _best_view(program, None))
    return f"It chose a best move in all {count} searches, at depths 1 to {max(TREES)}."


def prunes(program: Program) -> str:
    view = _best_view(program, program.pruning_member)
    work: list[Work] = []
    for group in _by_side(_searches(program, view, PRUNING_DEPTH, 0)):
        sign = _sign_of(group)
        work += [search.work(sign) for search in group]
    is_alone_wrong = view.member is not None and not _mistake(program, _best_view(program, None))
    return judge_pruning(program, work, _mistake(program, view), is_alone_wrong)


@once
def _evaluator_view(program: Program, member: str | None) -> View:
    for case in _cases(program.game, 2, 0)[:2] or _cases(program.game, 1, 0)[:2]:
        found = program.ask(_ready(program, case, member), case, "find", boards=[case.root.rows])
        if "place" in found:
            return View(member, (tuple(found["place"]),), is_evaluator=True)
    raise Undecided("No function was seen to score the boards at the end of its search.")


def scoring(program: Program, side: int) -> Scoring:
    """Get a player ready at depth 1, to score boards as it did in a search for `side`."""
    view = _evaluator_view(program, None)
    searches = _searches(program, view, 1, 0)
    group = [search for search in searches if search.case.root.side == side]
    if not (group and all(search.is_callable and search.is_whole for search in group)):
        raise Undecided("Its evaluator cannot be called apart from its search.")
    _ready(program, group[0].case, None)
    arguments = {"place": view.places[0], "root": group[0].case.root.rows}
    return Scoring(_sign_of(group), "evaluate", arguments)


def _sign_of(group: list[Search]) -> int:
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


@lru_cache(maxsize=2**15)
def move_counts(node: Node) -> tuple[int, int]:
    """Of the side to move, and of the other if it were its turn."""
    game, position = node.game, node.position
    passed = position._replace(own=position.enemy, enemy=position.own, side=1 - position.side)
    return len(game.legal_moves(position)), len(game.legal_moves(passed))


def mobility_lead(node: Node, side: int) -> int:
    own, other = move_counts(node)
    return own - other if node.side == side else other - own


@once
def _best_view(program: Program, member: str | None) -> View:
    """What the search returns for a leaf holds all its parts, however the evaluator is split."""
    for case in (_cases(program.game, max(TREES), 0) or _cases(program.game, 3, 0))[:1]:
        found = program.ask(_ready(program, case, member), case, "find_search", root=case.root.rows)
        view = View(member, tuple(map(tuple, found["places"])), is_evaluator=False)
        trials = _cases(program.game, 2, 0)[:2] if view.places else []
        if trials and all(_watch(program, view, each).horizon >= each.depth for each in trials):
            return view
    return _evaluator_view(program, member)


def _mistake(program: Program, view: View) -> Failed | None:
    try:
        _right_searches(program, view)
    except Failed as error:
        return error
    return None


@once
def _right_searches(program: Program, view: View) -> int:
    """How many searches were tried, if all were right."""
    searches = [search for depth in TREES for search in _checked_searches(program, view, depth)]
    if not any(each.replayed or each.is_proven(1) or each.is_proven(-1) for each in searches):
        raise Undecided("Its evaluator gives one board several values, so no move is surely best.")
    return len(searches)


def _checked_searches(program: Program, view: View, depth: int) -> list[Search]:
    """A search that skips leaves which it needs will soon go wrong, so it is given more trees."""
    searches: list[Search] = []
    for round_number in range(1 + SPARE_ROUNDS):
        searches += _searches(program, view, depth, round_number)
        if not all(search.is_whole for search in searches):
            raise Undecided("It scores a leaf in several parts, so the whole cannot be seen.")
        _check_horizon(program, searches)
        is_suspect = False
        for group in _by_side(searches):
            sign = _sign_of(group)
            for search in group:
                if best := search.better_move(sign):
                    raise _wrong_move(program, search, best, sign)
                is_suspect |= bool(search.replayed) and not search.is_proven(sign)
        if not is_suspect:
            break
    return searches


def _by_side(searches: list[Search]) -> list[list[Search]]:
    groups = ([each for each in searches if each.case.root.side == side] for side in (0, 1))
    return [group for group in groups if group]


def _searches(program: Program, view: View, depth: int, round_number: int) -> list[Search]:
    return [_watch(program, view, case) for case in _cases(program.game, depth, round_number)]


def _ready(program: Program, case: Case, member: str | None) -> HostedPlayer:
    host = program.ready(case, member)
    program.ask(host, case, "override_evaluator")
    return host


@once
def _watch(program: Program, view: View, case: Case) -> Search:
    lost = _lost_board(program.game, case.leaves[0].side)
    boards, (place, *others) = [*case.leaf_boards, lost], view.places
    host = _ready(program, case, view.member)
    seen = program.ask(
        host, case, "leaves", place=place, others=others, root=case.root.rows, boards=boards
    )
    scored: dict[Board, list[float]] = {}
    for rows, value in seen["scored"]:
        scored.setdefault(tuple(rows), []).append(value)
    replayed = dict(zip(boards, seen["replayed"], strict=False))
    both = [(scored[board], replayed[board]) for board in replayed.keys() & scored.keys()]
    is_exact = all({*values} == {again} for values, again in both)
    is_callable = bool(both) and (is_exact or len({again for _, again in both}) > 1)
    replayed = replayed if is_exact else {}
    chosen, lost_score = case.root.child(seen["rows"]), replayed.get(lost, math.nan)
    is_whole = seen["is_whole"] or not view.is_evaluator
    return Search(case, chosen, scored, replayed, lost_score, is_whole, is_callable)


def _check_horizon(program: Program, searches: list[Search]) -> None:
    """A few boards beyond the horizon may be extensions, but not every search's."""
    if searches and all(search.horizon != search.case.depth for search in searches):
        case, horizon = searches[0].case, searches[0].horizon
        expected = f"boards scored at ply {case.depth}, where its own move is ply 1"
        if horizon < case.depth:
            example = program.example(case, expected, f"boards scored at ply {horizon}")
            raise Failed("It searches less deep than asked.", example)
        example = program.example(case, expected, "boards that no game reaches so soon")
        raise Failed("It searches deeper than asked, or moves a side out of turn.", example)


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
