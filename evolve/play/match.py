"""A match of colour-swapped pairs, of fixed length or stopped by a sequential test."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import asdict, dataclass

import numpy as np

from evolve.play.arena import Arena, Pairing, Played
from evolve.play.openings import Openings
from evolve.play.selfplay import NODES, OPPONENT_NODES
from evolve.progress import SILENT, Progress
from evolve.seeds import derive_seed
from evolve.stats.elo import Z_95, Rating, anytime_z, rate
from evolve.stats.sprt import SPRT_BOUND, Sprt
from plytune_base.errors import InputError
from search.engine import IntArray
from search.player import Player

PAIRS_PER_ROUND = 1024  # dealt at a time, so that a test that stops early deals few
MAX_GAMES = 10**9
RECORDED_PLIES = 2048  # of each game that is watched


@dataclass(frozen=True)
class MatchResult(Rating):
    """A match from the first player's side. The interval is for 95%."""

    player: str
    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    pentanomial: list[int]
    nodes: int  # of both players
    seconds: float  # wall time of play alone
    verdict: str  # stronger, weaker or inconclusive; from a sequential test H1, H0 or inconclusive
    llr: float | None  # of a sequential test
    notes: list[str]


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {games}.")


def check_epsilon(epsilon: float) -> None:
    if not 0 <= epsilon <= 1:
        raise InputError(f"Epsilon is a probability, from 0 to 1, not {epsilon}.")


def play_match(
    arena: Arena,
    player: Player,
    opponent: Player,
    openings: Openings,
    games: int,
    *,
    seed: int = 0,
    sprt: Sprt | None = None,
    epsilon: float = 0.0,
    progress: Progress = SILENT,
    watch: Callable[[IntArray, Played], None] | None = None,
) -> MatchResult:
    """Play up to `games` games. No opening is played twice unless random moves make it differ.

    `watch` is given each batch of games that counts, with their moves, after their openings.
    """
    check_games(games)
    check_epsilon(epsilon)
    pairs = (games + 1) // 2
    deal = openings.reusing if epsilon else openings.between
    recorded_plies = RECORDED_PLIES if watch else 0

    def batches() -> Generator[tuple[IntArray, Played]]:
        for start in range(0, pairs, PAIRS_PER_ROUND):
            rows = deal(start, min(start + PAIRS_PER_ROUND, pairs))
            if len(rows) == 0:
                return
            round_seed = derive_seed(seed, start)
            pairing = Pairing(player, opponent, rows, round_seed, epsilon, recorded_plies)
            with closing(arena.play_in_order([pairing])) as in_order:
                for _, played in in_order:
                    yield rows[: len(played.outcomes)], played
                    rows = rows[len(played.outcomes) :]
            if len(rows):  # the arena has called the match off
                return

    pentanomial, by_result = np.zeros(5, np.int64), np.zeros(3, np.int64)
    nodes, llr, seconds_before = 0, None, arena.seconds_playing
    description = f"{player.name} v {opponent.name}"
    with progress.task(description, 2 * pairs) as advance, closing(batches()) as results:
        for starts, played in results:
            if watch:
                watch(starts, played)
            pentanomial += played.pentanomial
            by_result += np.bincount(played.half_points.ravel(), minlength=3)
            nodes += int(played.outcomes[:, :, [NODES, OPPONENT_NODES]].sum())
            advance(played.half_points.size)
            if sprt and abs(llr := sprt.llr(pentanomial.tolist())) >= SPRT_BOUND:
                break

    played_pairs = int(pentanomial.sum())
    rating = rate(pentanomial.tolist(), anytime_z(played_pairs) if sprt else Z_95)
    verdict = _verdict(rating, llr)
    notes = []
    is_cut_short = played_pairs < pairs and verdict not in ("H0", "H1")
    if is_cut_short and len(deal(played_pairs, played_pairs + 1)) == 0:
        notes.append(
            f"The openings ran out after {2 * played_pairs} of {2 * pairs} games: there are only "
            f"{played_pairs} distinct ones, and a repeated game is no evidence."
        )
    losses, draws, wins = by_result.tolist()
    return MatchResult(
        **asdict(rating),
        player=player.name,
        opponent=opponent.name,
        games=2 * played_pairs,
        wins=wins,
        draws=draws,
        losses=losses,
        pentanomial=pentanomial.tolist(),
        nodes=nodes,
        seconds=arena.seconds_playing - seconds_before,
        verdict=verdict,
        llr=llr,
        notes=notes,
    )


def _verdict(rating: Rating, llr: float | None) -> str:
    if llr is not None:
        return "H1" if llr >= SPRT_BOUND else "H0" if llr <= -SPRT_BOUND else "inconclusive"
    return "stronger" if rating.elo_low > 0 else "weaker" if rating.elo_high < 0 else "inconclusive"
