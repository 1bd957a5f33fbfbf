"""A Konane player's moves, judged from outside."""

import math
from collections.abc import Iterator
from functools import cache, partial
from random import Random

from classroom.courses.konane.search_checks import mobility_lead, move_counts
from classroom.grading.program import CHECK_POSITIONS, Faulted, Program
from classroom.grading.verdicts import Failed, Undecided
from evolve.play.trees import Case, Node, random_nodes
from evolve.players.host.outcomes import Fault
from games.game import Game

ENDGAMES, CASES_PER_DEPTH, MOST_LEAVES = 60, 10, 300
CLEAR_LEAD, MOST_PAIRS, TWIN_PAIRS = 8, 40, 4
CLEAR_DEFICIT = 4  # standard deviations of the lead; it is looked at after every pair of games
TIMED_DEPTH, TIMED_POSITIONS = 4, 3


def end_states(program: Program) -> str:
    cases = _decisive_cases(program.game)
    for case in cases:
        outcomes = _outcomes(case)
        chosen = case.root.child(program.move(case)["rows"])
        best = max(outcomes, key=outcomes.__getitem__)
        if outcomes[chosen] < outcomes[best]:
            does = {1: "wins by force", 0: "does not end the game so soon", -1: "loses by force"}
            said = (
                f"{program.spell(each)}, which {does[outcomes[each]]}" for each in (best, chosen)
            )
            summary = "It passes up a win." if outcomes[best] == 1 else "It walks into a loss."
            raise Failed(summary, program.example(case, *said))
    return f"It took the win, or avoided the loss, in all {len(cases)} endings."


def depth_helps(program: Program) -> str:
    """Pairs of games go on until one depth is clearly ahead."""
    chance, lead, twins, games = Random(0), 0, 0, 0
    for _ in range(MOST_PAIRS):
        line = program.game.random_game(chance)
        start = Node(program.game, line[min(program.game.opening_plies, len(line) // 2)])
        ends = [_play_out(program, start, deeper) for deeper in (0, 1)]
        lead += sum(1 if end.side != deeper else -1 for deeper, end in enumerate(ends))
        twins, games = twins + (ends[0].board == ends[1].board), games + 2
        if twins == TWIN_PAIRS == games // 2:
            raise Failed(f"It played the same moves at both depths in {games} games.")
        is_behind = lead <= -CLEAR_DEFICIT * math.sqrt(games)
        if is_behind or lead >= CLEAR_LEAD or 2 * program.positions > CHECK_POSITIONS:
            break
    tally = f"Depth 2 won {(games + lead) // 2} of {games} games against depth 1."
    if is_behind:
        raise Failed(tally)
    if lead <= 0:
        raise Undecided(f"{tally} That is too close to call.")
    return tally


def in_time(program: Program) -> str:
    host, slowest = program.host(TIMED_DEPTH, is_timed=True), 0.0
    for root in _widest_positions(program.game):
        host.new_game(root.side)
        reply = host.choose(root.rows, root.side)
        if reply.fault:
            wanted = f"a move within {program.limits.seconds:g} s"
            case = Case(root, TIMED_DEPTH)
            if reply.fault is Fault.LATE:
                example = program.example(case, wanted, reply.reason)
                raise Failed(f"It is too slow at depth {TIMED_DEPTH}.", example)
            raise program.fault(case, {"fault": reply.fault.value, "reason": reply.reason})
        slowest = max(slowest, reply.seconds)
    return f"Its slowest move in {TIMED_POSITIONS} crowded positions took {slowest:.2f} s."


def _play_out(program: Program, start: Node, deeper_side: int) -> Node:
    cases = [Case(start, 1 + (side == deeper_side)) for side in (0, 1)]
    hosts = [program.host(case.depth) for case in cases]
    for side, host in enumerate(hosts):
        host.new_game(side)
    node = Node(start.game, start.position)
    while node.children:
        case = Case(node, cases[node.side].depth)
        try:
            node = node.child(program.ask(hosts[node.side], case, "move", root=node.rows)["rows"])
        except Faulted as error:
            if error.fault is Fault.LATE or not _looks_lost(case):
                raise
            break  # giving up is a matter for legal_moves, and here it is a loss
    return node


def _looks_lost(case: Case) -> bool:
    """Whether every move may leave the mover without one, whoever's turn it then is."""
    side = case.root.side
    values = case.move_values(lambda leaf: move_counts(leaf)[leaf.side != side])
    return not any(values.values())


def _outcomes(case: Case) -> dict[Node, int]:
    """1 for a move that wins and -1 for one that loses, before the search's last ply.

    A game that ends on the horizon itself is left out: searches fairly differ in seeing that.
    """
    side, inside = case.root.side, Case(case.root, case.depth - 1)
    values = inside.move_values(
        lambda leaf: 0 if leaf.children else (-1 if leaf.side == side else 1)
    )
    return {child: int(value) for child, value in values.items()}


@cache
def _decisive_cases(game: Game) -> list[Case]:
    """Endings in which a search that only counted moves would be most tempted to go wrong."""
    roots = list(_lopsided_endings(game))
    chosen = []
    for depth in (2, 3, 4):
        temptations = {}
        for case in (Case(root, depth) for root in roots):
            if any(len(case.root.level(ply + 1)) > MOST_LEAVES for ply in range(depth)):
                continue
            outcomes, side = _outcomes(case), case.root.side
            best = max(outcomes.values())
            # Nor may a game that ends on the horizon make another move as good.
            further = _outcomes(Case(case.root, depth + 1))
            worse = [child for child in outcomes if outcomes[child] < best]
            if worse and all(further[child] < max(further.values()) for child in worse):
                naive = case.move_values(partial(mobility_lead, side=side))
                right = max(naive[child] for child in outcomes if child not in worse)
                wrong = max(naive[child] for child in worse)
                temptations[case] = (wrong > right, wrong if best == 1 else wrong - right)
        ranked = sorted(temptations, key=temptations.__getitem__, reverse=True)
        for side in (0, 1):
            chosen += [case for case in ranked if case.root.side == side][: CASES_PER_DEPTH // 2]
    return sorted(chosen, key=lambda case: (case.depth, len(case.leaves)))


def _lopsided_endings(game: Game) -> Iterator[Node]:
    """The last positions of games in which one side, half of the time, plays for mobility."""
    chance = Random(0)
    for number in range(ENDGAMES):
        line, greedy = [Node(game, game.start())], number % 4
        while children := line[-1].children:
            leads = {
                child: mobility_lead(child, greedy) for child in children if greedy == line[-1].side
            }
            line.append(max(leads, key=leads.__getitem__) if leads else chance.choice(children))
        yield from (Node(game, node.position) for node in line[-5:-1])


@cache
def _widest_positions(game: Game) -> list[Node]:
    nodes = random_nodes(game, Random(0), games=2)
    return sorted(nodes, key=lambda node: len(node.level(2)))[-TIMED_POSITIONS:]
