"""The warning that a player is weaker than `baseline`, which its command prints first."""

import re

from evolve.play.arena import Arena
from evolve.play.league import Estimate
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from evolve.stats.elo import Rating
from evolve.stats.faults import NO_VERDICT
from features.weights import Weights
from games import load_game
from plytune_base.errors import WARNING
from search.player import Limit, Player

MORE_FEATURES = "Try more features, as with `tune --features all`, or `tune --start baseline`."
SCREENING_GAMES, DECIDING_GAMES = 100, 2000
PLAINLY_AHEAD = 0.55  # a score in the screening games, after which no more are needed

_RECORDED = re.compile(r"(.* to ([+-]\d+)\)) over .* games at (.+)")


def weakness(
    against_baseline: Rating | Estimate, limit: Limit | str, advice: str = MORE_FEATURES
) -> list[str]:
    """The warning as a note, or none if the games do not show the player to be weaker."""
    is_void = isinstance(against_baseline, MatchResult) and against_baseline.verdict == NO_VERDICT
    is_weaker = against_baseline.elo_high < 0 and not is_void
    return [_warning(against_baseline, limit, advice)] if is_weaker else []


def weakness_of(weights: Weights, arena: Arena) -> list[str]:
    """By the figure that the weights record, if it is about them and this game, or else by play."""
    engine, facts = arena.engine, weights.provenance
    recorded = _RECORDED.fullmatch(str(facts.get("against_baseline")))
    is_this_game = str(load_game(weights.game, weights.size)) == str(engine.game)
    if recorded and is_this_game and facts.get("checksum") == weights.checksum:
        figure, high, at = recorded.groups()
        return [_warning(figure, at, MORE_FEATURES)] if int(high) < 0 else []
    limit = Limit(engine.usual_depth)
    players = Player("it", weights, limit=limit), engine.built_in("baseline").with_default(limit)
    for games in map(engine.scaled, (SCREENING_GAMES, DECIDING_GAMES)):
        openings = match_openings(engine, Pool.EVIDENCE, derive_seed(0, "weakness", games))
        match = play_match(arena, *players, openings, games)
        if match.score >= PLAINLY_AHEAD or match.identical or match.verdict == "weaker":
            break
    return weakness(match, limit)


def _warning(figure: object, limit: object, advice: str) -> str:
    return f"{WARNING}This player is weaker than baseline at {limit}: {figure}. {advice}"
