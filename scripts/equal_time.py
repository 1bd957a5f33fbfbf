"""Does a real clock bear out the costs that `--equal-time` measures?

Konane's `mobility` and all its features together search the same positions on a clock, compiled and
exported. Then they play each other, compiled, once on that clock and once on node budgets.
"""

import runpy
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import plytune
from evolve.play.arena import Arena
from evolve.play.match import play_match
from evolve.play.openings import Pool, RandomOpenings
from games import load_game
from search.engine import Engine
from search.player import THINKING_SHARE, Limit, Player

SETS = ["mobility", "all"]
SECONDS = {"compiled": 0.001, "exported": 0.02}
POSITIONS, GAMES = 100, 400
ENGINE = Engine(load_game("konane"))


def middle_games():
    """From the baseline's own play, before the exported player's solver takes over."""
    baseline = ENGINE.built_in("baseline").with_default(Limit(2))
    starts = ENGINE.unpack(RandomOpenings(ENGINE, Pool.EVIDENCE, 0).between(0, POSITIONS))
    for number, position in enumerate(starts):
        for _ in range(number % 16):
            position = ENGINE.game.play(position, ENGINE.search(position, baseline).move)
        yield position


def compiled_move(weights, folder):
    player = Player("timed", weights, limit=Limit(seconds=SECONDS["compiled"]))

    def move(position):
        result = max((ENGINE.search(position, player) for _ in range(3)), key=lambda r: r.nodes)
        return result.nodes, result.depth

    return move


def exported_move(weights, folder):
    path = plytune.export("konane", weights, out=Path(folder, "minimax.py"), force=True).path
    file = runpy.run_path(str(path))
    player = file["MinimaxPlayer"](8)
    player.getMove.__globals__["monotonic"] = time.thread_time  # which other programs do not use up
    player.timeLimit = (SECONDS["exported"] + 0.03) / 0.9  # undoes the player's margin of safety

    def move(position):
        player.initialize("BW"[position.side])
        player.getMove(file["write_board"](position, 8))
        return player.nodes, player.depthReached

    return move


def main(folder):
    positions = list(middle_games())
    for speed, mover in ("exported", exported_move), ("compiled", compiled_move):
        options = {"equal_time": SECONDS[speed], "speed": speed, "workspace": folder}
        study = plytune.compare("konane", SETS, depth=1, games=1000, rating_games=2, **options)
        movers = [mover(study[each].evaluator, folder) for each in SETS]
        searches = zip(*([move(each) for move in movers] for each in positions), strict=True)
        for row, results in zip(study.rows.itertuples(), searches, strict=True):
            nodes, depths = zip(*results, strict=True)
            print(
                f"{speed} {row.name}: a budget of {1e9 * SECONDS[speed] / row.node_nanoseconds:.0f}"
                f" nodes and {row.plies:.2f} plies lost; on the clock, a median of "
                f"{statistics.median(nodes):.0f} nodes and depth {statistics.mean(depths):.2f}"
            )

    timed = [Player(each, study[each].evaluator, limit=Limit(seconds=0.001)) for each in SETS]
    budgets = 1e6 * THINKING_SHARE / study.rows["node_nanoseconds"]
    counted = [replace(p, limit=Limit(nodes=round(n))) for p, n in zip(timed, budgets, strict=True)]
    for name, (few, many) in ("the clock", timed), ("node budgets", counted):
        openings = RandomOpenings(ENGINE, Pool.EVIDENCE, 1)
        print(
            f"On {name}, all stands at {play_match(Arena(ENGINE, 1), many, few, openings, GAMES)}."
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as workspace:
        main(workspace)
