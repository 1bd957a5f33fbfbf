"""How strong an evaluator proved, beyond the figures that the summary gives."""

from collections.abc import Sequence
from functools import cache

from evolve.play.match import MatchResult
from experiments.pipeline.stages import OTHER_KIND
from experiments.training.confirmation import Confirmation
from games.game import Game
from games.konane import Konane
from games.rules import Position
from reports.claims import TRAININGS
from reports.document import Aside, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.wording import elo

QUICKLY_SOLVED = 5  # the largest Konane board that plain Python solves at once
TITLE = "Measured strength"
OPPONENTS = {"baseline": "the baseline", "start": "its starting weights"}


def strength(evidence: Evidence, source: Logged) -> Section:
    if source.kind not in TRAININGS:
        text = Paragraph(
            "The rating in the summary comes from openings that played no part in tuning.",
            Aside("It may not hold at another depth."),
            "As the leader was picked by these same games, its rating is flattered."
            if source.kind == "compare"
            else None,
        )
        return Section(TITLE, text)
    confirmations = [  # weights that were kept as they started tell nothing against themselves
        c for c in source.result.confirmations if not (source.kept_start and c.against == "start")
    ]
    first, *others = confirmations
    return Section(
        TITLE,
        Paragraph(
            Aside("These matches used openings that played no part in tuning, with both colours."),
            f"Against the baseline at depth {first.depth} the evaluator {tally(first.match)}.",
            *(_at_another_depth(each) for each in others if each.depth != first.depth),
            *map(Aside, first.match.notes),
        ),
        Paragraph(_against_other_kind(evidence), _best_play(evidence.game)),
        confirmation_table(confirmations),
    )


def tally(match: MatchResult) -> str:
    draws = f", drew {match.draws:,}" if match.draws else ""
    return (
        f"won {match.wins:,}{draws} and lost {match.losses:,} of {match.games:,} games, a score "
        f"of {match.score:.1%}"
    )


def confirmation_table(confirmations: Sequence[Confirmation]) -> Table:
    return Table(
        "The confirmation matches, with 95% intervals.",
        ["Against", "Depth", "Games", "Score", "Elo", "Verdict"],
        [
            [
                c.against,
                str(c.depth or "-"),
                f"{m.games:,}",
                f"{m.score:.1%}",
                elo(m).cell,
                m.verdict,
            ]
            for c in confirmations
            for m in [c.match]
        ],
    )


def _at_another_depth(confirmation: Confirmation) -> str:
    """A loss is never left out for want of room."""
    rating = elo(confirmation.match)
    sentence = (
        f"At depth {confirmation.depth} it stood at {rating} against "
        f"{OPPONENTS[confirmation.against]}{rating.caveat}."
    )
    return sentence if rating.sign < 0 else Aside(sentence)


def _against_other_kind(evidence: Evidence) -> str | None:
    if not (run := evidence.pipeline) or f"{OTHER_KIND}elo" not in run.metrics:
        return None
    rating = elo(run.metrics, f"{OTHER_KIND}elo")
    other = "plytune's champion, which has learnt tables,"
    if run.params.get("simple") == "False":
        other = "the short evaluator of its first stage, which has no tables,"
    return f"Against {other} it stood at {rating}{rating.caveat}."


def _best_play(game: Game) -> str | None:
    if not isinstance(game, Konane) or game.size > QUICKLY_SOLVED:
        return None

    @cache
    def mover_wins(position: Position) -> bool:
        children = (game.play(position, move) for move in game.legal_moves(position))
        return not all(map(mover_wins, sorted(children, key=lambda c: len(game.legal_moves(c)))))

    winner = game.side_names[not mover_wins(game.start())]
    return f"This board is small enough to solve: {winner} wins with best play."
