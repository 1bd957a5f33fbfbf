"""The warning that a player is weaker than `baseline`, which its command prints first."""

from evolve.play.arena import Arena
from evolve.play.league import Estimate
from evolve.play.match import play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.stats.elo import Rating
from plytune_base.errors import WARNING
from search.player import Limit, Player

MORE_FEATURES = "Try more features, as with `tune --features all`, or `tune --start baseline`."
SCREENING_GAMES, DECIDING_GAMES = 100, 2000
PLAINLY_AHEAD = 0.55  # a score in the screening games, after which no more are needed


def weakness(
    against_baseline: Rating | Estimate, limit: Limit, advice: str = MORE_FEATURES
) -> list[str]:
    """The warning as a note, or none if the games do not show the player to be weaker."""
    if against_baseline.elo_high >= 0:
        return []
    return [
        f"{WARNING}This player is weaker than baseline at {limit}: {against_baseline}. {advice}"
    ]


def measured_weakness(arena: Arena, player: Player, limit: Limit) -> list[str]:
    """For a player that comes with no match against `baseline`."""
    baseline = arena.engine.built_in("baseline")
    players = player.with_default(limit), baseline.with_default(limit)
    for games in map(arena.engine.scaled, (SCREENING_GAMES, DECIDING_GAMES)):
        openings = RandomOpenings(arena.engine, Pool.EVIDENCE, derive_seed(0, "weakness", games))
        match = play_match(arena, *players, openings, games)
        if match.score >= PLAINLY_AHEAD or match.identical or match.elo_high < 0:
            break
    return weakness(match, limit)
