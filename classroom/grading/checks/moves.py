"""The checks of every course: the file loads, and its moves are legal."""

from functools import cache
from random import Random

from classroom.grading.program import Program
from classroom.grading.verdicts import Failed
from evolve.play.trees import Case, Node, random_nodes, small_cases
from games.game import Game

GAMES = 12  # whose ends are tried
MOST_LEAVES = 120


def loads(program: Program) -> str:
    return f"{program.host(1).name} is the player."


def legal_moves(program: Program) -> str:
    cases = whole_game_cases(program.game)
    for case in cases:
        if not program.move(case)["is_unchanged"]:
            example = program.example(case, "the board as it was", "a changed board")
            raise Failed("It changes the board that it is given, which is the game's own.", example)
    return f"All {len(cases)} answers were legal, from the first move to the last."


@cache
def whole_game_cases(game: Game) -> list[Case]:
    """The opening, the last plies of some games, where every move may lose, and what is between."""
    chance, start = Random(0), Node(game, game.start())
    cases = [Case(node, depth) for node in (start, *start.children[:2]) for depth in (1, 2)]
    for number in range(GAMES):
        line = [Node(game, position) for position in game.random_game(chance)]
        passes = [node for node in line if node.must_pass]
        cases += [Case(node, 1 + number % 3) for node in (*line[-3:], *passes[:1])]
        cases.append(Case(chance.choice(line), 1))
    cases = [case for case in cases if len(case.leaves) <= MOST_LEAVES]
    for depth in (2, 3):
        cases += small_cases(random_nodes(game, chance), depth, 2, MOST_LEAVES)
    return sorted(cases, key=lambda case: (case.depth, len(case.leaves)))
