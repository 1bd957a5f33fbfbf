"""An Othello search under a stand-in heuristic, and the student's heuristic on its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

from classroom.courses.othello.stand_in import stand_in_value
from classroom.grading.checks import LEGAL_MOVES, LOADS, Check
from classroom.grading.checks.pruning import PRUNES, PRUNING_DEPTH, Work, judge_pruning
from classroom.grading.excerpts import CUT_OFF, ENTRY, HEURISTIC
from classroom.grading.program import Faulted, Program, once
from classroom.grading.verdicts import Example, Failed, Skipped, Undecided
from evolve.play.trees import Case, Node, random_nodes, small_cases
from evolve.players.host.protocol import Message
from games.game import Game

SPREAD = 60  # some searches take 64 for infinity
TREES = {1: (4, 12), 2: (8, 50), 3: (14, 150), 4: (6, 400)}  # by depth: how many, and most leaves
PASS_TREES, TIE_TREES, COUNTED_MOVES = 4, 4, 4
PASS_GAMES = 300  # of random moves, in which passes are looked for
PASS_RULES = ("takes a ply", "is free", "ends the search")


@dataclass(frozen=True)
class Search:
    case: Case
    seen: Message

    @property
    def chosen(self) -> Node:
        return self.case.root.child(self.seen["rows"])

    @property
    def horizon(self) -> int:
        """The most plies ahead that it scored a board. Each ply adds a disc."""
        discs = [
            64 - "".join(rows).count(".") for rows in (self.case.root.rows, *self.seen["scored"])
        ]
        return max(discs) - discs[0]

    @property
    def work(self) -> Work:
        sign = _sign(self.case.root)
        scored = {
            tuple(rows): [sign * stand_in_value(rows, SPREAD)] for rows in self.seen["scored"]
        }
        return Work(self.case, self.chosen, scored, self.horizon)


def uses_heuristic(program: Program) -> str:
    searches = _searches(program, None)
    is_ever_used = any(search.seen["calls"] for search in searches)  # all its games may end
    for search in searches:
        direct = search.seen["direct_calls"]
        if not search.seen["calls"] and (direct or not is_ever_used):
            observed = f"{direct} calls to the file's own heuristic instead" if direct else "none"
            example = program.example(search.case, "calls to self.heuristic", observed)
            raise Failed("It does not use the heuristic that it is given.", example)
    if len({search.horizon for search in searches}) == 1:
        search = next(each for each in searches if each.horizon != each.case.depth)
        raise Failed(
            "It looks equally far whatever self.plies is.", _horizon_example(program, search)
        )
    return "It used the heuristic and the plies that it was given."


def minimax_value(program: Program) -> str:
    searches = _watched_searches(program, None)
    if mistake := _mistake(program, searches):
        horizons = {search.horizon for search in searches}
        if (
            len(horizons) == 1
            and not _mistake(program, _as_deep_as_asked(searches))
            and 1 not in horizons
        ):
            raise Skipped("Mend uses_heuristic first: it is right at one depth, and keeps to it.")
        raise mistake
    passes = [_search(program, case, SPREAD) for case in _pass_cases(program.game)]
    if mistake := _mistake(program, passes):
        summary = "It is right until a side must pass, which it treats in a way of its own."
        raise Undecided(summary, mistake.verdict.example)
    count, deepest = len(searches + passes), searches[-1].case.depth
    summary = f"It found a minimax move in all {count} searches, at 1 to {deepest} plies."
    return summary + " It takes high values as good for Black." * (_own_sign(program) < 0)


def tie_break(program: Program) -> str:
    if all(len(search.seen["scored"]) < 2 for search in _watched_searches(program, None)):
        raise Failed("It never scores two moves, so it has no ties to break.")
    ties = 0
    for case, spread in _tie_cases(program.game):
        for member in _members(program):
            # A wrong search may choose among equal moves by chance, unless all are equal.
            if spread and _mistake(program, _searches(program, member)):
                continue
            chosen = _search(program, case, spread, member).chosen
            best = _best_moves(case, spread)
            ties += chosen in best
            if chosen in best[1:]:
                expected = f"{program.spell(best[0])}, the first of {len(best)} equal moves"
                example = program.example(case, expected, program.spell(chosen))
                raise Failed("Among equal moves it does not take the first.", example)
    return f"It took the first of the equal moves in all {ties} ties."


def prunes(program: Program) -> str:
    member = program.pruning_member
    searches = _watched_searches(program, member)
    work = [search.work for search in searches if search.case.depth == PRUNING_DEPTH]
    is_alone_wrong = member is not None and not _mistake(program, _searches(program, None))
    return judge_pruning(program, work, _mistake(program, searches), is_alone_wrong)


def call_count(program: Program) -> str:
    _watched_searches(program, None)
    cases = _cases(program.game, 2, "count")
    for case, earlier in zip(cases[:COUNTED_MOVES], cases[COUNTED_MOVES:], strict=True):
        before = next(n for n in (earlier.root, *earlier.root.children) if n.side == case.root.side)
        for member in _members(program):
            seen = _search(program, case, SPREAD, member, before).seen
            true = {seen["calls"] + seen["direct_calls"], seen["calls"] or seen["direct_calls"]}
            if "count" in seen:  # the scaffold prints it
                is_true, observed = seen["count"] in true, f"it returned the count {seen['count']}"
            else:
                is_true = bool(true.intersection(seen["numbers"]))
                observed = f"it printed {seen['printed']!r}" if seen["printed"] else "no output"
            if not is_true:
                example = program.example(case, f"the count {max(true)}", observed)
                raise Failed("Its second move in a game has no true count of calls.", example)
    return f"The count was true for all {COUNTED_MOVES} moves."


def heuristic_sign(program: Program) -> str:
    if not (seen := _sign_evidence(program)):
        raise Undecided("It has no clear view of corners, of moves or of discs.")
    summary = f"With {seen['advantage']} White's, it scores {seen['for_white']:g}"
    summary += f", and with them Black's, {seen['for_black']:g}."
    if seen["for_white"] < seen["for_black"]:
        root = Node(program.game, program.game.parse_position("/".join(seen["rows"]) + " W"))
        expected = f"more than {seen['for_black']:g}, its value when Black has {seen['advantage']}"
        example = program.example(
            Case(root, 1), expected, f"{seen['for_white']:g}", has_depth=False
        )
        raise Failed(f"Its sign is reversed. {summary}", example)
    return summary


def no_search(program: Program) -> str:
    cases = _cases(program.game, 1, "heuristic")
    for case in cases:
        if program.ask(program.ready(case), case, "looks_ahead", root=case.root.rows)["is_found"]:
            observed = "it makes a move, and looks at the board that results"
            example = program.example(
                case, "a value from this board alone", observed, has_depth=False
            )
            raise Failed("The heuristic looks ahead.", example)
    return f"It scored {len(cases)} boards without looking ahead."


@once
def _sign_evidence(program: Program) -> Message:
    case = Case(Node(program.game, program.game.start()), 1)
    return program.ask(program.ready(case), case, "sign")


@once
def _own_sign(program: Program) -> int:
    """-1 if its heuristic and its search agree that high is good for Black, which is one slip."""
    try:
        seen = _sign_evidence(program)
    except Faulted:
        return 1
    if not seen or seen["for_white"] > seen["for_black"]:
        return 1
    searches = [_search(program, case, SPREAD, sign=-1) for case in _cases(program.game, 1, "sign")]
    return 1 if _mistake(program, searches) else -1


@once
def _searches(program: Program, member: str | None) -> list[Search]:
    cases = [case for depth in TREES for case in _cases(program.game, depth, "value")]
    if not program.ask(program.ready(cases[0]), cases[0], "has_search")["is_own"]:
        raise Failed("The file has no ComputerPlayer with a chooseMove.")
    searches: list[Search] = []
    for case in cases:
        # One that looks too far would be stopped here, and leave every check undecided.
        if case.depth > PRUNING_DEPTH and any(s.horizon > s.case.depth for s in searches):
            break
        searches.append(_search(program, case, SPREAD, member))
    return searches


def _watched_searches(program: Program, member: str | None) -> list[Search]:
    searches = _searches(program, member)
    if not any(search.seen["scored"] for search in searches):
        raise Skipped("Mend uses_heuristic first: it never calls a heuristic that can be swapped.")
    return searches


def _as_deep_as_asked(searches: list[Search]) -> list[Search]:
    return [search for search in searches if search.horizon == search.case.depth]


def _mistake(program: Program, searches: list[Search]) -> Failed | None:
    for search in searches:
        by_rule = [_move_values(search.case, SPREAD, rule) for rule in PASS_RULES]
        if any(values[search.chosen] == max(values.values()) for values in by_rule):
            continue
        if search.horizon != search.case.depth and not _has_pass(search.case):
            return Failed("It does not search self.plies deep.", _horizon_example(program, search))
        values, sign = by_rule[0], _sign(search.case.root)
        said = (
            f"{program.spell(child)}, with the value {sign * values[child] + 0:g}"
            for child in (max(values, key=values.__getitem__), search.chosen)
        )
        return Failed(
            "Under a stand-in heuristic, which gives each board an arbitrary number for White, "
            "it misses the minimax move.",
            program.example(search.case, *said),
        )
    return None


def _members(program: Program) -> list[str | None]:
    return list(dict.fromkeys([None, program.pruning_member]))


def _search(
    program: Program,
    case: Case,
    spread: int,
    member: str | None = None,
    earlier: Node | None = None,
    sign: int | None = None,
) -> Search:
    arguments = {"root": case.root.rows, "spread": spread, "earlier": earlier and earlier.rows}
    sign = sign or _own_sign(program)
    host = program.ready(case, member)
    return Search(case, program.ask(host, case, "swapped", sign=sign, **arguments))


def _horizon_example(program: Program, search: Search) -> Example:
    expected = f"boards scored at ply {search.case.depth}, where its own move is ply 1"
    return program.example(search.case, expected, f"boards scored at ply {search.horizon}")


def _sign(root: Node) -> int:
    return 1 if root.side else -1


@cache
def _move_values(case: Case, spread: int, pass_rule: str = PASS_RULES[0]) -> dict[Node, float]:
    """For the side that moves."""

    def minimax(node: Node, depth: int) -> float:
        if depth == 0 or not node.children or (node.must_pass and pass_rule == "ends the search"):
            return _sign(case.root) * stand_in_value(node.rows, spread)
        left = depth if node.must_pass and pass_rule == "is free" else depth - 1
        best = max if node.side == case.root.side else min
        return best(minimax(child, left) for child in node.children)

    return {child: minimax(child, case.depth - 1) for child in case.root.children}


def _best_moves(case: Case, spread: int) -> list[Node]:
    """By row, and then by column."""
    values = _move_values(case, spread)
    best = [child for child, value in values.items() if value == max(values.values())]
    return sorted(best, key=lambda child: child.move or 0)


def _has_pass(case: Case) -> bool:
    return any(node.must_pass for node in case.root.within(case.depth))


@cache
def _cases(game: Game, depth: int, purpose: str) -> list[Case]:
    """Each purpose has its own boards, since a search may remember their values."""
    roots = random_nodes(game, Random(f"{depth} {purpose}"))
    return small_cases(roots, depth, *TREES[depth], lambda case: not _has_pass(case))


@cache
def _pass_cases(game: Game) -> list[Case]:
    def is_wanted(case: Case) -> bool:
        return all(node.children for node in case.root.within(case.depth + 1))

    lines = map(game.random_game, [Random(0)] * PASS_GAMES)
    roots = (
        Node(game, before)
        for line in lines
        for before, passing, after in zip(line, line[1:], line[2:], strict=False)
        if passing.own == after.enemy
    )
    return small_cases(roots, 2, PASS_TREES, TREES[2][1], is_wanted)


@cache
def _tie_cases(game: Game) -> list[tuple[Case, int]]:
    def tied(depth: int, spread: int) -> Iterator[tuple[Case, int]]:
        def is_wanted(case: Case) -> bool:
            return not _has_pass(case) and len(_best_moves(case, spread)) > 1

        roots = random_nodes(game, Random(f"{depth} {spread}"))
        return (
            (c, spread) for c in small_cases(roots, depth, TIE_TREES, TREES[depth][1], is_wanted)
        )

    return [each for depth in (1, 2, 3) for spread in (0, 2) for each in tied(depth, spread)]


CHECKS = (
    LOADS,
    LEGAL_MOVES,
    Check(uses_heuristic, "The search uses self.heuristic and self.plies."),
    Check(minimax_value, "It finds the minimax move for either colour."),
    Check(
        tie_break,
        "Ties go to the lowest row, and then the lowest column.",
        rests_on=("minimax_value",),
    ),
    Check(prunes, PRUNES, looks_at=CUT_OFF),
    Check(call_count, "It prints the number of heuristic calls for this move.", looks_at=ENTRY),
    Check(heuristic_sign, "The heuristic is positive for White.", looks_at=HEURISTIC),
    Check(no_search, "The heuristic does not search.", looks_at=HEURISTIC),
)
