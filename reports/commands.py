"""Commands for a run's game: those that made it, and any that would add to it."""

import re
from collections.abc import Iterable, Sequence

from evolve.play.opening_judges import has_level_openings
from experiments.matches.job import book_name
from experiments.options import FLAGS
from features.edition import RANDOM
from features.plugins import own_library
from plytune_base.platforms import join_command
from reports.evidence import Evidence
from reports.logged import Logged

UNKNOWN_START = "start.json"
FOUND_FILE = "found.py"

Words = list[object]  # of a command, without its plugins


def command(run: Logged, verb: str, *arguments: object, **options: object) -> str:
    """A command for the run's game, board and plugins."""
    return spell(command_words(run, verb, *arguments, **options), plugin_files(run))


def command_words(run: Logged, verb: str, *arguments: object, **options: object) -> Words:
    game = run.game
    size = game.size if game.size != (game.default_size or game.sizes[-1]) else None
    return _words([verb, game.name, *arguments], {"size": size, **options})


def feature_option(run: Logged, features: Sequence[str]) -> str:
    groups = own_library(run.game.name).groups
    if set(features) == set(groups["core"]):
        return "core"
    is_all = set(features) == set(groups["all"]) and not run.names("plugins")
    if features == [*groups["all"], *groups["patterns"]] and not is_all:
        return "all,patterns"
    return "all" if is_all else ",".join(features)


def openings_option(run: Logged) -> str | None:
    """What a repeat must ask for, if the run's kind of openings is not the default."""
    return RANDOM if has_level_openings(run.game) and run.kind_of_openings == RANDOM else None


def reproduction(evidence: Evidence) -> list[str]:
    """A pipeline's one command stands for all of its stages. A sweep's write-up has its file."""
    runs = (evidence.pipelines.get(run.run_id, run) for run in evidence.runs if run.kind != "sweep")
    return [*dict.fromkeys(spell(repeat_words(run, evidence), plugin_files(run)) for run in runs)]


def built_in_start(run: Logged) -> str | None:
    players = own_library(run.game.name).players
    return next((name for name, weights in players.items() if weights == run.start), None)


def tournament_command(run: Logged) -> str:
    settings = run.read_json("result.json")["settings"]
    options = {key: settings[key] for key in ("depth", "time", "memory", "rounds", "seed")}
    options |= {key: settings.get(key) for key in ("clock", "time_margin", "resign", "draw")}
    options["openings"] = book_name(settings) or (
        openings_option(run) if settings["rounds"] > 1 else None
    )
    switches = (key for key in ("heuristics_only", "gauntlet", "exact") if settings.get(key))
    flags = [f"--{key.replace('_', '-')}" for key in switches]
    return command(run, "tournament", *settings["players"], *flags, **options, name=run.name)


def repeat_words(run: Logged, evidence: Evidence | None = None, **changes: object) -> Words:
    logged = (name for name, flag in FLAGS.items() if flag.is_logged)
    options: dict[str, object] = {name: run.params.get(name) for name in logged}
    options["minutes"] = run.params.get("minutes")
    options["games"] = None if options["minutes"] else run.params.get("games") or run.budget
    options["openings"] = openings_option(run)
    options |= {name: run.params.get(name) for name in ("sparring", "data")}
    arguments = []
    if run.kind == "depths":
        arguments = [run.params["player"]]
    elif "player" in run.params:
        options["player"] = run.params["player"]
    elif run.kind == "compare":
        for row in run.rows:
            arguments += ["--set", re.sub(r" \(\d+\)$", "", row["name"])]
    elif "program" not in run.params:
        options = {"features": feature_option(run, run.names("features")), **options}
    if run.kind in ("tune", "fit"):
        options["confirm_games"] = run.result.validation.games
    options.setdefault("confirm_games", run.params.get("confirm_games"))
    if run.records:
        options |= {"games": None, "records": run.records}
    if evidence and run.start is not None:
        earlier = evidence.start.name if evidence.start and run is evidence.source else None
        options["start"] = earlier or built_in_start(run) or UNKNOWN_START
    if "adjudicates" in run.params:
        arguments = ["--adjudicate"]
    if run.kind == "discover" and FOUND_FILE not in plugin_files(run):
        options["out"] = FOUND_FILE
    if run.kind == "pipeline":
        options["out"] = "project"
        # With every feature and no table, it is simple anyway, and --simple would add a search.
        is_implied = options["features"] == "all" and "discovers" not in run.params
        arguments = ["--simple"] * (run.params.get("simple") != "False" and not is_implied)
    return command_words(run, run.kind, *arguments, **options | changes, name=run.name)


def plugin_files(run: Logged) -> list[str]:
    return [name.rpartition(":")[0] for name in run.names("plugins")]


def spell(words: Words, plugins: Iterable[object]) -> str:
    options = (word for file in plugins for word in ("--plugin", file))
    return join_command(["plytune", *words, *options])


def _words(arguments: Words, options: dict[str, object]) -> Words:
    given = ((f"--{key.replace('_', '-')}", v) for key, v in options.items() if v is not None)
    return [*arguments, *(word for pair in given for word in pair)]
