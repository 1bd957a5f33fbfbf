"""Bugs that an evaluator's scores show by themselves: all alike, or a win that is worth little."""

from collections.abc import Iterator

import numpy as np

from experiments.review.boards import Boards
from experiments.review.evaluators import Inspected
from experiments.review.findings import Bug, captioned
from games import rules
from games.rules import Position

FEWEST_ENDS = 4  # that must score alike before that is taken for a score for the result
RARE = 0.02  # of ordinary positions may score so too


def constant_bug(boards: Boards, evaluator: Inspected) -> Iterator[Bug]:
    scores, sides = evaluator.scores(boards.samples), [each.side for each in boards.samples]
    if np.isnan(scores).any() or len(set(zip(sides, scores.tolist(), strict=True))) > 2:
        return
    text = (
        f"Its evaluator gives the same score in all {len(scores)} positions that were tried, so it "
        "cannot tell a good move from a bad one until the game is nearly over. Print each of its "
        "terms for one position, and check that it compares the squares with the codes that the "
        "board really holds."
    )
    yield Bug.shown_by("constant", text, boards.game, {})


def win_bug(boards: Boards, evaluator: Inspected) -> Iterator[Bug]:
    """Only one that has a fixed score for the end of a game is judged.

    Any other may well leave finished games to its search.
    """
    game, usual = boards.game, evaluator.scores(boards.samples)
    finished = boards.ends
    if game.is_built_in and not game.geometry.line and (swap := boards.colour_swap):
        twins = filter(None, (boards.twin(each, swap) for each in finished))
        finished = [*finished, *twins]  # in chess, random games have few winners
    for side, sign in ((0, -1), (1, -1), (0, 1), (1, 1)):  # the mover has lost, or has won
        margin = game.rule(rules.final_margin)
        ends = [each for each in finished if each.side == side and sign * margin(each) > 0]
        fixed = set(evaluator.scores(ends).tolist())
        if len(ends) < FEWEST_ENDS or len(fixed) > 1 or not (value := fixed.pop()):
            continue
        if (usual == value).mean() > RARE:
            continue
        pairs = zip(boards.samples, usual, strict=True)
        if better := [p for p, score in pairs if p.side == side and sign * score > sign * value]:
            winner = side if sign > 0 else 1 - side
            yield _win_bug(boards, evaluator, winner, ends, better)
            return


def _win_bug(
    boards: Boards, evaluator: Inspected, winner: int, ends: list[Position], better: list[Position]
) -> Bug:
    game, name = boards.game, boards.game.side_names[winner]

    def for_winner(position: Position) -> float:
        return float(evaluator.scores([position])[0]) * (1 if position.side == winner else -1)

    won = for_winner(ends[0])
    end = boards.smallest(ends, lambda each: for_winner(each) == won)
    quiet = boards.smallest(better, lambda each: for_winner(each) > won)
    advice = (
        "Its score for a win has the wrong sign for that side."
        if won < 0
        else "Make the score for a win larger than all the other terms can add up to."
    )
    text = (
        f"A game that {name} has won scores {won:.6g} for {name}, but one that is still open "
        f"scores {for_winner(quiet):.6g}, so it would rather play on than win. {advice}"
    )
    return Bug.shown_by("win", text, game, captioned(game, [end, quiet], evaluator.scores))
