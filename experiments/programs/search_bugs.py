"""Whether a file's search picks the moves that its own evaluator deserves.

Only a search that plainly is minimax is judged: one that scores leaves at its depth and nowhere
else, each by one call of its evaluator, with no noise. Any other gets the benefit of the doubt.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random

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
from evolve.players.copies import original_of
from evolve.players.evaluators.player import LoneEvaluator
from evolve.players.evaluators.reading import as_typed
from experiments.programs.evaluator import Evaluator, Probe
from experiments.programs.program_code import ProgramCode
from experiments.review.boards import Boards
from experiments.review.findings import Bug, to_move
from games.game import Game
from games.rules import Position
from plytune_base.errors import WARNING, InputError

DEPTH = 2  # the least at which alpha-beta prunes
SEARCHES, MOST_LEAVES = 24, 40
FIRST_LOOK = 4  # searches; if none can be judged, it may be a slow one that goes by the clock


@dataclass(frozen=True)
class _Mistake:
    root: Node
    chosen: Node
    better: Node
    was_cut_off: bool  # it had stopped searching the move that it chose


@dataclass(frozen=True)
class _Search:
    case: Case
    chosen: Node
    scores: dict[Board, float]  # of every leaf
    visited: set[Board]

    def mistake(self, sign: int) -> _Mistake | None:
        """One that the leaves it scored itself show, since it may know other moves than we do."""

        def seen(leaf: Node) -> Bounds:
            score = sign * self.scores[leaf.board]
            return (score, score) if leaf.board in self.visited else UNKNOWN

        bounds = self.case.move_bounds(seen)
        best = max(bounds, key=lambda move: bounds[move][0])
        (least, most), (surely, _) = bounds[self.chosen], bounds[best]
        truly = self.case.move_values(lambda leaf: sign * self.scores[leaf.board])[self.chosen]
        if is_less(surely, most) or not is_less(truly, surely):
            return None
        return _Mistake(self.case.root, self.chosen, best, was_cut_off=least == -math.inf)


def check_search(code: ProgramCode) -> None:
    """Raise InputError if its search has a bug, since a gain might then be only the bug's."""
    if bug := find_search_bug(code):
        raise _refusal(bug)


def with_sound_search(code: ProgramCode, is_measured: bool = True) -> ProgramCode:
    """The program or, if its search has a bug, its evaluator alone under our search.

    If the evaluator cannot play alone, a program that `is_measured` is refused.
    """
    if not (bug := find_search_bug(code)):
        return code
    assert code.evaluator
    file, name = code.player, code.evaluator.name
    lone = LoneEvaluator(file.name, limit=file.limit, path=code.evaluator.path, member=name)
    try:
        settled, notes = lone.settled(code.game)
    except InputError:
        if is_measured:
            raise _refusal(bug) from None
        code.notes.append(f"{WARNING}{_refusal(bug)}")
        return code
    code.close()
    sound = ProgramCode(code.game, settled)
    remedy = f"Meanwhile {name} plays under plytune's search, and every figure is for that."
    sound.notes.append(f"{WARNING}{replace(bug, text=f'{bug.text} {remedy}')}")
    sound.notes += [f"{file.name}: {as_typed(note, original_of(lone.path))}" for note in notes]
    return sound


def _refusal(bug: Bug) -> InputError:
    return InputError(f"{bug} Mend that first, or any figure would only measure the bug.")


def find_search_bug(code: ProgramCode) -> Bug | None:
    if not (code.has_own_search and (evaluator := code.evaluator)):
        return None
    searches: list[_Search] = []
    with code.probing(None, DEPTH) as probe:
        watch = partial(_watch, probe, evaluator)
        for number, case in enumerate(_cases(code.game)):
            if number == FIRST_LOOK and not searches:
                return None
            searches += filter(None, [watch(case)])
        for side in (0, 1):
            own = [search for search in searches if search.case.root.side == side]
            found = {sign: [m for each in own if (m := each.mistake(sign))] for sign in (1, -1)}
            # It may want scores high or low, so it is judged by whichever is kinder to it.
            sign = min(
                found, key=lambda s: (sum(not m.was_cut_off for m in found[s]), len(found[s]))
            )
            if mistakes := found[sign]:
                smallest = _smallest(code.game, mistakes, sign, watch)
                return _describe(code, smallest, all(each.was_cut_off for each in mistakes))
    return None


def _smallest(
    game: Game, mistakes: list[_Mistake], sign: int, watch: Callable[[Case], _Search | None]
) -> _Mistake:
    known = {each.root.position: each for each in mistakes}

    def shows(position: Position) -> bool:
        case = Case(Node(game, position), DEPTH)
        goes_on = all(game.legal_moves(each.position) for each in case.root.within(DEPTH))
        search = watch(case) if goes_on and _has_no_pass(case) else None
        if search and (mistake := search.mistake(sign)):
            known[position] = mistake
        return position in known

    return known[Boards(game).smallest(list(known), shows)]


def _watch(probe: Probe, evaluator: Evaluator, case: Case) -> _Search | None:
    root, boards = case.root, case.leaf_boards
    probe.host.new_game(root.side)
    seen = probe.host.probe(
        root.side, "leaves", place=evaluator.place, root=root.rows, boards=boards
    )
    if not (seen.get("replayed") and seen["is_whole"]) or any(map(math.isnan, seen["replayed"])):
        return None
    scores = dict(zip(boards, seen["replayed"], strict=True))
    if any(scores.get(tuple(rows)) != score for rows, score in seen["scored"]):
        return None
    visited = {tuple(rows) for rows, _ in seen["scored"]}
    chosen = next((child for child in root.children if child.rows == seen["rows"]), None)
    return _Search(case, chosen, scores, visited) if chosen else None


def _describe(code: ProgramCode, mistake: _Mistake, is_tie_bug: bool) -> Bug:
    game, position = code.game, mistake.root.position
    chosen, better = (game.format_move(each.move or 0) for each in (mistake.chosen, mistake.better))
    cause = (
        "It takes a move that alpha-beta has cut off for as good as the best, although its value "
        "is only a bound. Where it picks a move, compare with > or <, not >= or <=."
        if is_tie_bug
        else "Print the value of each move there, and compare them with a minimax that does not "
        "prune."
    )
    text = (
        f"The search in {code.player.path.name} has a bug. At depth {DEPTH} it plays {chosen}, "
        f"but by its own evaluator {better} is better. {cause}"
    )
    return Bug.shown_by("search", text, game, {position: to_move(game, position)})


def _has_no_pass(case: Case) -> bool:
    return not any(node.must_pass for node in case.root.within(DEPTH))


@cache
def _cases(game: Game) -> list[Case]:
    return small_cases(random_nodes(game, Random(0)), DEPTH, SEARCHES, MOST_LEAVES, _has_no_pass)
