"""Saying what is wrong with a player."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import pandas as pd

from evolve.players.hosted_program import HostedProgram
from experiments.review.findings import Bug, Mistake
from experiments.review.job import MOVES, review_player
from games.records import Records, read_games
from plytune.api.common.context import open_context
from plytune.api.common.players import read_teacher, resolver_for
from plytune.api.common.signatures import takes
from plytune.options.review import ReviewOptions
from plytune.options.tuning import PROGRAM_DEPTH
from plytune_base.errors import InputError
from reports.review_page import review_html, review_text
from search.player import Limit

MOST_MOVES = 100_000
READ = 30  # positions of a file for each move that is judged, so that the seed has a choice


@dataclass(frozen=True)
class ReviewResult:
    """A `loss` is by the teacher's judgement: 1 is all the way from a won game to a lost one."""

    player: str
    teacher: str
    judged: int  # of the player's moves
    bugs: pd.DataFrame  # `kind`, `text`, `positions`, `captions`
    rows: pd.DataFrame  # `position`, `played`, `better`, `loss`, `term`, `line`, `text`
    notes: list[str]

    def __str__(self) -> str:
        return review_text(**vars(self)["_shown"])

    def _repr_html_(self) -> str:
        return review_html(**vars(self)["_shown"])


@takes(ReviewOptions)
def review(options: ReviewOptions) -> ReviewResult:
    """Find a player's bugs, and the moves that lose most by a teacher's judgement.

    Its moves are those of games against itself or `against`, or in the positions of `records`.
    `print` the result, or show it in a notebook, to see the boards.
    """
    if options.records is not None and options.against is not None:
        raise InputError("--records and --against both say where its moves come from. Give one.")
    for name, value in {"count": options.count, "moves": options.moves}.items():
        if value is not None and not 1 <= value <= MOST_MOVES:
            raise InputError(f"--{name} must be from 1 to {MOST_MOVES:,}, not {value}.")
    resolver = resolver_for(options)
    rules = resolver.game_for(options.player, options.against, options.teacher)
    with open_context(options, rules) as context:
        engine, notes = context.engine, resolver.notes
        player = resolver.resolve(options.player, engine)
        usual = min(PROGRAM_DEPTH, engine.usual_depth) if isinstance(player, HostedProgram) else 0
        limit = Limit(options.depth or usual or engine.usual_depth)
        against = teacher = None
        if options.against is not None:
            against = resolver.resolve(options.against, engine).with_default(limit)
        if options.teacher is not None:
            teacher = read_teacher(resolver, options.teacher, engine)
        records, skipped = Records([], [])
        if options.records is not None:
            records, skipped = read_games(
                engine.game, Path(options.records), READ * (options.moves or MOVES)
            )
        found = review_player(
            context.arena,
            player.with_default(limit),
            teacher,
            against=against,
            records=records,
            count=options.count,
            moves=options.moves,
            seed=options.seed,
            progress=context.progress,
        )
    found = replace(found, notes=[*notes, *skipped, *found.notes])
    bugs, rows = _table(Bug, found.bugs), _table(Mistake, found.mistakes)
    result = ReviewResult(found.player, found.teacher, found.judged, bugs, rows, found.notes)
    vars(result)["_shown"] = {"game": engine.game, "review": found}
    return result


def _table(kind: type[Bug | Mistake], findings: Sequence[Bug | Mistake]) -> pd.DataFrame:
    """Of objects, so that a missing term stays None and a line a whole number."""
    columns = [each.name for each in fields(kind)]
    rows = pd.DataFrame([*map(asdict, findings)], columns=columns, dtype=object)
    return rows.astype({"loss": float} if "loss" in columns else {})
