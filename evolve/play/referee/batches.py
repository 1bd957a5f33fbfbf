"""Refereed games in the arrays that compiled ones come in."""

import numpy as np

from evolve.play.arena import Played, RefereedGames
from evolve.play.referee.game import Pair
from evolve.play.selfplay import HALF_POINTS, MARKED_PLIES, NODES, OPPONENT_NODES, PLIES, UNSEARCHED


def as_played(pairs: list[Pair], recorded_plies: int) -> RefereedGames:
    blank = Played.blank(len(pairs), recorded_plies)
    forfeits, late_moves = np.zeros((2, len(pairs), 2, 2), np.int64)
    games = np.array(pairs, object)
    played = RefereedGames(**vars(blank), forfeits=forfeits, late_moves=late_moves, games=games)
    for number, pair in enumerate(pairs):
        for side, outcome in enumerate(pair):
            row, moves = played.outcomes[number, side], outcome.moves[:recorded_plies]
            row[HALF_POINTS], row[PLIES] = outcome.half_points_of(side), len(outcome.moves)
            row[NODES], row[OPPONENT_NODES] = outcome.nodes[side], outcome.nodes[1 - side]
            marks = np.isin(range(MARKED_PLIES), outcome.unsearched)
            row[UNSEARCHED:] = np.packbits(marks, bitorder="little").view("<i8")
            played.transcripts[number, side, : len(moves)] = moves
            for player, its_side in enumerate((side, 1 - side)):
                forfeits[number, side, player] = outcome.forfeited_by == its_side
                late_moves[number, side, player] = len(outcome.late[its_side])
    return played
