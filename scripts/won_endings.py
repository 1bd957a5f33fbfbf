"""How many random won four-piece endings does the champion win against perfect defence?"""

import argparse
import random

from games import load_game, rules
from games.checkers import endings
from games.records.record import final_result
from games.rules import HISTORY_SIZE, Position
from search.compile.primitives import byte_at
from search.engine import Engine
from search.player import Limit, Player


def value(engine: Engine, position: Position) -> int:
    return byte_at(engine.tablebase_address + endings.ending_index(position))


def defence(engine: Engine, position: Position) -> Position:
    """Escape if that is possible, and otherwise lose as slowly as the draw rule counts."""

    def worth(child: Position) -> int:
        found = value(engine, child)
        return 1000 - found if found <= 0 else found + child.idle_plies

    children = (engine.game.play(position, move) for move in engine.game.legal_moves(position))
    return max(children, key=worth)


def converts(engine: Engine, player: Player, start: Position) -> bool:
    game, line, history = engine.game, [start], [0] * HISTORY_SIZE
    while game.legal_moves(position := line[-1]):
        if game.rule(rules.is_drawn)(position, history, len(line) - 1):
            return False
        if position.side != start.side:
            line.append(defence(engine, position))
        else:
            move = engine.search(position, player, line[:-1]).move
            assert move is not None
            line.append(game.play(position, move))
    return final_result(game, position) == 1 - start.side


def won_endings(engine: Engine, count: int, seed: int) -> list[Position]:
    """Four pieces, no man on the row where it would have been crowned, and a win for the mover."""
    chooser, found = random.Random(seed), list[Position]()
    while len(found) < count:
        position = endings.ending_at(chooser.randrange(*endings.STARTS[-2:]))
        first, second = (position.own, position.enemy)[:: 1 - 2 * position.side]
        uncrowned = (first & 0xFF | second & 0xFF << 56) & ~position.kings
        if position.enemy and not uncrowned and value(engine, position) > 0:
            found.append(position)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", default="champion")
    parser.add_argument("--time", type=float, default=0.1, help="seconds a move")
    arguments = parser.parse_args()
    engine = Engine(load_game("checkers"))
    player = engine.built_in(arguments.player).with_default(Limit(seconds=arguments.time))
    won = sum(converts(engine, player, start) for start in won_endings(engine, 100, seed=0))
    print(f"{arguments.player} won {won} of 100")


if __name__ == "__main__":
    main()
