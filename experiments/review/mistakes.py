"""The moves that lose most by a teacher's judgement, and the term behind each."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evolve.stats.elo import FloatArray
from experiments.programs.teacher import Teacher
from experiments.review.decisions import Decision
from experiments.review.evaluators import Inspected, TermName
from experiments.review.findings import Mistake
from games.game import Game
from games.rules import Move

ALREADY_LOST, LEAST_LOSS = 0.25, 0.05  # where a lost game stands at 0 and a won one at 1
SUSPECTS = 4  # for each mistake that is wanted; only they get all their moves scored
NEARBY = 6  # plies, within which a game's mistakes are one chance that was missed again
MOST_FOR_A_TERM, MOST_FORCED = 2, 2


@dataclass(frozen=True)
class _Blunder:
    decision: Decision
    better: Move
    loss: float
    is_fatal: bool  # the teacher sees a forced loss after it
    misses_win: bool


class Judge:
    """It takes a quick look at every decision, and then a close one at the worst."""

    def __init__(self, teacher: Teacher) -> None:
        self._teacher, self._game = teacher, teacher.game
        self.decisions: list[Decision] = []
        self._scores: list[FloatArray] = []  # before the move and after it, for the mover

    def glance_at(self, decision: Decision) -> None:
        after = self._game.play(decision.position, decision.move)
        self.decisions.append(decision)
        self._scores.append(self._teacher.scores([decision.position, after]) * (1, -1))

    def mistakes(self, evaluator: Inspected | None, count: int, seconds: float) -> list[Mistake]:
        """After `seconds`, it looks no further if it has found any."""
        blunders, deadline = list[_Blunder](), time.monotonic() + seconds
        for blunder in self._blunders(SUSPECTS * count):
            blunders += filter(None, [blunder])
            if blunders and time.monotonic() > deadline:
                break
        blunders = _distinct(sorted(blunders, key=lambda each: -each.loss))
        explained = [*_explained(self._game, blunders, evaluator)]
        return sorted(_varied(explained)[:count], key=lambda each: -each.loss)

    def _blunders(self, most: int) -> Iterator[_Blunder | None]:
        """For each suspect, the worst first, what a close look finds."""
        scores = np.reshape(self._scores, (-1, 2))
        sizes = abs(scores[np.isfinite(scores) & (scores != 0)])
        usual = float(np.median(sizes)) if len(sizes) else 1.0
        before, after = _standing(scores, usual).T
        suspects = [i for i in np.argsort(after - before, kind="stable") if before[i] > after[i]]
        # A forced result is more often beyond the player's depth than a fault of its terms.
        forced = [index for index in suspects if np.isinf(scores[index]).any()]
        later = set(forced[MOST_FORCED:])
        for index in sorted(suspects, key=later.__contains__)[:most]:
            decision = self.decisions[index]
            moves = self._game.legal_moves(decision.position)
            [values] = self._teacher.move_scores([decision.position])
            best = int(np.argmax(np.nan_to_num(values, nan=-np.inf)))
            pair = values[[best, moves.index(decision.move)]]
            could, does = _standing(pair, usual).tolist()
            is_lesson = could >= ALREADY_LOST and could - does >= LEAST_LOSS
            ends = bool(pair[1] == -np.inf), bool(pair[0] == np.inf)
            yield _Blunder(decision, moves[best], could - does, *ends) if is_lesson else None


def _standing(scores: FloatArray, usual: float) -> FloatArray:
    """From 0 to 1, so that a point matters less as the game is more nearly decided."""
    standing: FloatArray = (1 + np.tanh(scores / (2 * usual))) / 2
    return standing


def _distinct(blunders: Iterable[_Blunder]) -> list[_Blunder]:
    def is_repeat(one: _Blunder, other: _Blunder) -> bool:
        a, b = one.decision, other.decision
        is_nearby = a.game == b.game and abs(a.ply - b.ply) <= NEARBY
        return is_nearby or (a.move, one.better) == (b.move, other.better)

    kept: list[_Blunder] = []
    for blunder in blunders:
        if not any(is_repeat(blunder, each) for each in kept):
            kept.append(blunder)
    return kept


def _varied(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """Each term's worst before any term's second."""
    seen, ranked = Counter[str | None](), []
    for mistake in mistakes:
        if mistake.term is None or seen[mistake.term] < MOST_FOR_A_TERM:
            ranked.append((seen[mistake.term], mistake))
        seen[mistake.term] += 1
    return [mistake for _, mistake in sorted(ranked, key=lambda pair: pair[0])]


def _explained(
    game: Game, blunders: Sequence[_Blunder], evaluator: Inspected | None
) -> Iterator[Mistake]:
    causes = _causes(game, blunders, evaluator) if evaluator else [(None, "")] * len(blunders)
    for blunder, (term, cause) in zip(blunders, causes, strict=True):
        position = blunder.decision.position
        played, better = map(game.format_move, (blunder.decision.move, blunder.better))
        verdict = f"{better} wins by force" if blunder.misses_win else f"{better} is better"
        text = f"It plays {played}{', which loses by force' * blunder.is_fatal}, where {verdict}."
        yield Mistake(
            game.format_position(position),
            played,
            better,
            round(blunder.loss, 3),
            term.name if term else None,
            term.line if term else None,
            f"{text} {cause}".strip(),
        )


def _causes(
    game: Game, blunders: Sequence[_Blunder], evaluator: Inspected
) -> Iterator[tuple[TermName | None, str]]:
    """The term that most favours the end of the line that it played over that of the better one."""
    roots = [each.decision.position for each in blunders]
    pairs = [
        evaluator.leaves(root, [each.decision.move, each.better])
        for root, each in zip(roots, blunders, strict=True)
    ]
    leaves = [leaf for pair in pairs for leaf in pair]
    signs = [
        (-1) ** (leaf.side ^ r.side) for r, pair in zip(roots, pairs, strict=True) for leaf in pair
    ]

    def leads(scores: FloatArray) -> FloatArray:
        with np.errstate(invalid="ignore"):
            return np.array((signs * scores).reshape(-1, 2) @ (1, -1))

    totals = leads(evaluator.scores(leaves))
    by_term = {term: leads(points) for term, points in evaluator.points(leaves).items()}
    for number, blunder in enumerate(blunders):
        played, total = game.format_move(blunder.decision.move), totals[number]
        favours = {term: each[number] for term, each in by_term.items() if each[number] > 0}
        goes_on = all(map(game.legal_moves, pairs[number]))
        if goes_on and np.isclose(total, 0):
            yield None, "Its evaluator scores the two alike: it lacks a term to tell them apart."
        elif not (goes_on and 0 < total < np.inf):
            yield None, ""  # its evaluator did not decide
        elif term := max(favours, key=favours.__getitem__, default=None):
            why = f"{term} misled it most: it favours {played} by {_points(favours[term])}"
            yield term, f"It rates {played} higher by {_points(total)}. The term {why}."
        else:
            yield None, f"It rates {played} higher by {_points(total)}."


def _points(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
