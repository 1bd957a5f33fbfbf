"""A checkers `minimax` against plain minimax.

No king arises in these trees, because the scaffold's count of kings depends on a game's history.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random

from classroom.protocol import Message
from experiments.grading.program import Faulted, Program, once, while_in_time
from experiments.grading.trees import Case, Node, is_less, small_cases
from experiments.grading.verdicts import Failed, Undecided
from games.game import Game

TREES = {1: (4, 12), 2: (6, 30), 3: (4, 70), 4: (2, 250)}  # by depth: how many, and most leaves
CANDIDATES = 5000


def minimax_value(program: Program) -> str:
    cases = _cases(program.game)
    if (failure := _first_failure(program, "scores")) is None:
        return f"The value and the board were right in all {len(cases)} searches."
    if _has_own_evaluator(program):
        if own_failure := _first_failure(program, "scores_at_depth_0"):
            raise own_failure
        return f"By its own evaluator, all {len(cases)} searches were right."
    host, root = program.ready(cases[0]), cases[0].root.rows
    if program.ask(host, cases[0], "uses_board_evaluate", root=root)["is_found"]:
        raise failure
    raise Undecided("It does not call Board.evaluate, and gives no board's value at depth 0.")


def board_unchanged(program: Program) -> str:
    cases = _cases(program.game)
    for case in while_in_time(cases):
        if not _answer(program, case)["is_unchanged"]:
            example = program.example(case, "the board as it was", "other pieces or counters")
            raise Failed("It changes the board that it is given.", example)
    return f"The board was as before after all {len(cases)} searches."


def evaluator_method(program: Program) -> str:
    """The probe that gives this program's value of a board for White."""
    return "scores_at_depth_0" if _has_own_evaluator(program) else "scores"


@once
def _answer(program: Program, case: Case) -> Message:
    return program.move(case)


@once
def _has_own_evaluator(program: Program) -> bool:
    """Whether depth 0 scores a board without searching, and prefers White to have more men."""
    boards = ["B:W9,10,11,12:B24", "B:W9:B21,22,23,24"]
    nodes = [Node(program.game, program.game.parse_position(each)) for each in boards]
    try:
        for_white, for_red = _scores(program, nodes, "scores_at_depth_0")
    except Faulted:
        return False
    return for_white > for_red


def _first_failure(program: Program, method: str) -> Failed | None:
    for case in while_in_time(_cases(program.game)):
        seen, sign = _answer(program, case), 1 if case.root.side else -1
        scores = dict(zip(case.leaves, _scores(program, case.leaves, method), strict=True))
        values = case.move_values(lambda leaf: sign * scores[leaf])  # noqa: B023
        best, chosen = max(values, key=values.__getitem__), case.root.child(seen["rows"])
        value, claimed = sign * values[best] + 0, seen["value"]
        expected = f"the value {value:g}, as by {program.spell(best)}"
        if not math.isclose(value, claimed, abs_tol=1e-9):
            example = program.example(case, expected, f"the value {claimed:g}")
            return Failed("It returns the wrong value.", example)
        if is_less(values[chosen], values[best]):
            observed = f"{program.spell(chosen)}, which leads to {sign * values[chosen] + 0:g}"
            example = program.example(case, expected, observed)
            return Failed("The board that it returns does not reach its value.", example)
    return None


def _scores(program: Program, nodes: Sequence[Node], method: str) -> list[float]:
    """The nodes all have one side to move."""
    case, boards = Case(nodes[0], 1), [node.rows for node in nodes]
    return list(program.ask(program.ready(case), case, method, boards=boards)["scores"])


@cache
def _cases(game: Game) -> list[Case]:
    return [
        case
        for depth, sizes in TREES.items()
        for case in small_cases(_skirmishes(game, Random(depth)), depth, *sizes, _is_telling)
    ]


def _skirmishes(game: Game, chance: Random) -> Iterator[Node]:
    for _ in range(CANDIDATES):
        red = chance.sample(range(9, 17), chance.randint(2, 3))
        white = chance.sample(range(17, 25), chance.randint(2, 3))
        men = (",".join(map(str, each)) for each in (white, red))
        yield Node(game, game.parse_position("{}:W{}:B{}".format(chance.choice("BW"), *men)))


def _is_telling(case: Case) -> bool:
    """By material, the moves differ, and one ply less would give another value."""
    if any(case.root.game.kings(node.position) for node in case.root.within(case.depth)):
        return False
    own, other = "rw" if case.root.side == 0 else "wr"

    def material(node: Node) -> float:
        return (cells := "".join(node.rows)).count(own) - cells.count(other)

    values = case.move_values(material).values()
    sooner = Case(case.root, case.depth - 1).move_values(material) if case.depth > 1 else {}
    return min(values) < max(values) != max(sooner.values(), default=material(case.root))
