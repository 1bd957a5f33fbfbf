"""A checkers `minimax` against plain minimax, on the student's own board and by its own rules.

No king arises in these trees, because the scaffold's count of kings depends on a game's history.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random

from classroom.grading.checks import LEGAL_MOVES, LOADS, Check
from classroom.grading.checks.moves import whole_game_cases
from classroom.grading.program import Faulted, Program, once
from classroom.grading.ranking import Scoring
from classroom.grading.verdicts import Failed, Skipped, Undecided
from evolve.play.trees import Case, Node, is_less, small_cases
from evolve.players.host.outcomes import Fault
from evolve.players.host.protocol import Message
from games.game import Game

TREES = {1: (4, 12), 2: (6, 30), 3: (4, 70), 4: (2, 250)}  # by depth: how many, and most leaves
CANDIDATES = 5000
WHITE_AHEAD, RED_AHEAD = "B:W9,10,11,12:B24", "B:W9:B21,22,23,24"


def legal_moves(program: Program) -> str:
    """The course's computer plays White, and Red's moves are only a part of its search."""
    cases = [case for case in whole_game_cases(program.game) if case.root.side == 1]
    answers = sum("rows" in _good_answer(program, case) for case in cases)
    if not answers:
        raise Undecided("By its own board, White never has a move to make.")
    return f"All {answers} answers were legal, from the first move to the last."


def minimax_value(program: Program) -> str:
    cases, evaluators = _cases(program.game), _evaluators(program)
    _good_answer(program, cases[0])  # a crash would otherwise look like an unknown evaluator
    failures = {}
    for must_capture, is_at_depth_0 in product((False, True), evaluators):
        failure = _first_failure(program, is_at_depth_0, must_capture)
        if failure is None:
            summary = f"By its own evaluator, all {len(cases)} searches were right."
            return summary + " It makes captures compulsory." * must_capture
        failures[is_at_depth_0, must_capture] = failure
    if True not in evaluators and not (evaluators and _uses_board_evaluate(program)):
        raise Undecided("It does not call Board.evaluate, and gives no board's value at depth 0.")
    boards = [WHITE_AHEAD] * 8
    if len({*_scores(program, boards, evaluators[-1])}) > 1:
        raise Undecided("Its evaluator gives one board several values, so no move is surely best.")
    raise failures[evaluators[-1], False]


def board_unchanged(program: Program) -> str:
    cases = _cases(program.game)
    for case in cases:
        if not _answer(program, case)["is_unchanged"]:
            example = program.example(case, "the board as it was", "other pieces or counters")
            raise Failed("It changes the board that it is given.", example)
    return f"The board was as before after all {len(cases)} searches."


def scoring(program: Program, side: int) -> Scoring:
    """A board's value may come from its search at depth 0, and not from `Board.evaluate`."""
    arguments = {"is_at_depth_0": True in _evaluators(program)}
    return Scoring(1 if side else -1, arguments=arguments, asks_next_mover=True)


@once
def _answer(program: Program, case: Case) -> Message:
    return program.ask(program.ready(case), case, "search", root=case.root.rows)


def _good_answer(program: Program, case: Case) -> Message:
    seen = _answer(program, case)
    if "bad_answer" not in seen:
        return seen
    fault = program.fault(case, seen["bad_answer"])
    if not seen["is_unchanged"]:
        raise Skipped("Mend board_unchanged first, which may be why it is wrong.", fault.example)
    if seen["has_own_rules"] and fault.fault is Fault.ILLEGAL_MOVE:
        raise Undecided("Its board has rules of its own, and lists no such move.", fault.example)
    raise fault


@once
def _evaluators(program: Program) -> list[bool]:
    """For each way in which it scores boards, whether that is by its search at depth 0."""
    found = []
    for is_at_depth_0 in (False, True):
        try:
            for_white, for_red = _scores(program, [WHITE_AHEAD, RED_AHEAD], is_at_depth_0)
        except Faulted:
            continue
        if for_white > for_red or not is_at_depth_0:
            found.append(is_at_depth_0)
    return found


def _uses_board_evaluate(program: Program) -> bool:
    case = _cases(program.game)[0]
    seen = program.ask(program.ready(case), case, "uses_board_evaluate", root=case.root.rows)
    return bool(seen["is_found"])


def _first_failure(program: Program, is_at_depth_0: bool, must_capture: bool) -> Failed | None:
    judged = 0
    for case in _cases(program.game):
        seen, sign = _good_answer(program, case), 1 if case.root.side else -1
        how = {"is_at_depth_0": is_at_depth_0, "must_capture": must_capture}
        tree = program.ask(program.ready(case), case, "minimax", root=case.root.rows, **how)
        moves = tree["moves"]
        if "rows" not in seen or any(math.isnan(move["value"]) for move in moves):
            continue  # by its own rules a game ends, and the course does not say what that is worth
        judged += 1
        best = max(moves, key=lambda move: sign * move["value"])
        chosen = next((move for move in moves if move["rows"] == seen["rows"]), None)
        expected = f"the value {best['value'] + 0:g}, as by {best['move']}"
        if chosen is None or not math.isclose(best["value"], seen["value"], abs_tol=1e-9):
            example = program.example(case, expected, f"the value {seen['value']:g}")
            return Failed("It returns the wrong value.", example)
        if is_less(sign * chosen["value"], sign * best["value"]):
            observed = f"{chosen['move']}, which leads to {chosen['value'] + 0:g}"
            example = program.example(case, expected, observed)
            return Failed("The board that it returns does not reach its value.", example)
    if 2 * judged < len(_cases(program.game)):
        raise Undecided("By its own board, most of the games that were tried end at once.")
    return None


def _scores(program: Program, positions: list[str], is_at_depth_0: bool) -> list[float]:
    nodes = [Node(program.game, program.game.parse_position(each)) for each in positions]
    case, boards = Case(nodes[0], 1), [node.rows for node in nodes]
    host = program.ready(case)
    seen = program.ask(host, case, "scores", boards=boards, is_at_depth_0=is_at_depth_0)
    return list(seen["scores"])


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


CHECKS = (
    LOADS,
    Check(legal_moves, LEGAL_MOVES.asks),
    Check(minimax_value, "It returns the minimax value, and a board that reaches it."),
    Check(board_unchanged, "It leaves the board that it is given alone."),
)
