"""How many won openings does a Connect Four player win, moving first against perfect play?

The opponent is bitbully (`pip install bitbully`). It loses as slowly as it can, and draws lots
among equal moves. An opening is so many random moves, after which bitbully calls the game won.
"""

import argparse
import random
from pathlib import Path

from bitbully import BitBully, Board

from features.weights import Weights
from games import load_game
from games.records.record import final_result
from search.engine import Engine
from search.player import Limit, Player

FEWEST_PLIES_TO_WIN = 9  # or the opening would test nothing


def won_opening(perfect: BitBully, plies: int, chooser: random.Random) -> list[int]:
    while True:
        board, columns = Board(), chooser.choices(range(7), k=plies)
        if all(board.play(column) and not board.has_win() for column in columns):
            score = perfect.mtdf(board)
            if score > 0 and perfect.score_to_moves_left(score, board) >= FEWEST_PLIES_TO_WIN:
                return columns


def first_slip(
    engine: Engine, player: Player, perfect: BitBully, columns: list[int], chooser: random.Random
) -> str | None:
    """The game up to the move that threw the win away, or None if the player won."""
    game, threads = engine.game, engine.threads_for(player)
    position, line = game.start(), []
    while game.legal_moves(position):
        if len(line) < len(columns):
            column = columns[len(line)]
        elif position.side == 0:
            move = engine.search(position, player, threads=threads).move
            column = int(game.format_move(move)) - 1
        else:
            scores = perfect.score_all_moves(Board(line))
            if (best := max(scores.values())) >= 0:
                break
            column = chooser.choice([each for each in sorted(scores) if scores[each] == best])
        position = game.play(position, game.parse_move(position, str(column + 1)))
        line.append(column)
    return None if final_result(game, position) == 1 else "".join(str(c + 1) for c in line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", nargs="?", type=Path, help="by default the champion")
    parser.add_argument("--time", type=float, default=0.1, help="seconds a move")
    parser.add_argument("--nodes", type=int, help="nodes a move, in place of a time")
    parser.add_argument("--plies", type=int, nargs="+", default=[0, 2, 4, 6, 8], help="even")
    parser.add_argument("--games", type=int, default=20, help="for each length of opening")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    engine, perfect = Engine(load_game("connect-four")), BitBully()
    player = engine.built_in("champion")
    if arguments.weights:
        player = Player("given", Weights.load(arguments.weights))
    limit = Limit(nodes=arguments.nodes) if arguments.nodes else Limit(seconds=arguments.time)
    player = player.with_default(limit)
    engine.compile_search(player)

    total = 0
    for plies in arguments.plies:
        dealer, chooser = (random.Random(f"{arguments.seed} {plies} {use}") for use in "ab")
        openings = [won_opening(perfect, plies, dealer) for _ in range(arguments.games)]
        slips = [
            s for each in openings if (s := first_slip(engine, player, perfect, each, chooser))
        ]
        total += (won := len(openings) - len(slips))
        print(f"After {plies} plies: won {won} of {len(openings)}.", *slips, flush=True)
    print(f"In all: won {total} of {arguments.games * len(arguments.plies)} at {limit}.")


if __name__ == "__main__":
    main()
