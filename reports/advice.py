"""What a write-up lacks, and the commands that supply it. This is for its author's screen."""

from collections.abc import Sequence

from evolve.play.match import MatchResult
from reports.claims import TRAININGS, headline
from reports.commands import Words, command_words, feature_option, repeat_words
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.wording import elo

ENOUGH_GAMES = 2000  # a match that is inconclusive after so many is left so

Advice = list[tuple[str, Words]]


def on_evaluator(evidence: Evidence) -> Advice:
    run, source, weights = evidence.subject, evidence.source, evidence.weights
    player = source.name if source else run.typed["player"]
    phases = len(weights.starts)
    same = {
        "features": feature_option(run, list(weights.weights)),
        "phases": phases if phases > 1 else None,
    }
    advice: Advice = []
    if not source or source.kind not in TRAININGS:
        tune = command_words(run, "tune", **same, start=player)
        advice.append(
            ("For a full tune of these features, report on the run that this makes", tune)
        )
    elif not headline(source)[0].sign and _could_be_longer(source.result.validation):
        sparring = source.typed.get("sparring")
        longer = repeat_words(source, evidence, confirm_games=ENOUGH_GAMES, sparring=sparring)
        advice.append((_lack("a match long enough to settle its strength"), longer))
    if run.kind == "depths":
        return advice + _on_depths(run)
    if not (evidence.selection or evidence.discovery or weights.tables):
        select = command_words(run, "select", features="all")
        advice.append((_lack("a selection from all the features"), select))
    if not evidence.ablation and len(weights.weights) > 1:
        options = {"player": player} if weights.tables else same
        advice.append((_lack("what each feature adds"), command_words(run, "ablate", **options)))
    if not evidence.depths:
        advice.append((_lack("its strength by depth"), command_words(run, "depths", player)))
    return advice


def on_program(runs: Sequence[Logged]) -> Advice:
    run, *related = runs
    if related or run.kind == "depths":
        return []
    if run.kind == "ablate":
        tune = command_words(run, "tune", program=run.typed["program"])
        return [("For a tune of the constants, report on the run that this makes", tune)]
    is_file = "line" in run.read_json("result.json")["parameters"][0]
    ablate = command_words(run, "ablate", program=run.name)
    return [(_lack("what each term adds"), ablate)] * is_file


def _could_be_longer(match: MatchResult) -> bool:
    return match.games < ENOUGH_GAMES and not match.notes  # which say that the openings ran out


def _on_depths(run: Logged) -> Advice:
    is_unclear = any(not elo(row, "gain").sign for row in run.rows[1:])
    if run.rows[1:] and not (is_unclear and run.budget < ENOUGH_GAMES):
        return []
    study = command_words(run, "depths", run.typed["player"], games=ENOUGH_GAMES)
    return [("To tell what a ply gains, report on the run that this makes", study)]


def _lack(what: str) -> str:
    return f"The write-up lacks {what}. Run this, and then report again"
