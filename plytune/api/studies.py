"""Experiments on feature sets and depths."""

from collections.abc import Sequence
from dataclasses import replace

from evolve.players.abilities import Ability
from evolve.players.hosted_program import HostedProgram
from evolve.players.resolver import PlayerSpec
from evolve.tune.config import TuneConfig
from experiments.options import COMPILED, EXPORTED
from experiments.programs.ablation import ablate_program
from experiments.programs.python_program import PythonProgram
from experiments.studies import ablation, comparison, depth_study, selection
from experiments.studies.judging import Terms
from experiments.studies.results import ExperimentResult
from games import load_game
from plytune.api.common.arguments import read_numbers
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.api.programs import open_program, refuse_with_program
from plytune.options.shared import MATCH_GAMES, PathLike
from plytune.options.studies import (
    FILE_ABLATION_GAMES,
    FILE_DEPTH_GAMES,
    PLAYER_ABLATION_GAMES,
    STUDY_GAMES,
    AblateOptions,
    CompareOptions,
    DepthsOptions,
    JudgedStudyOptions,
    SelectOptions,
    StudyOptions,
)
from plytune.options.tuning import PROGRAM_DEPTH
from plytune_base.errors import InputError, unknown
from reports.export.timing import exported_searches
from search.engine import Engine


@takes(CompareOptions)
def compare(options: CompareOptions) -> ExperimentResult:
    """Tune each feature set `repeats` times, on `games` games each, and rate them all together."""
    texts = list(map(str, options.sets))
    with open_context(options) as context:
        config = tune_config(context.engine, ",".join(texts) or "core", options)
        return comparison.compare(
            context, texts, config, options.repeats, options.name, _terms(options)
        )


@takes(AblateOptions)
def ablate(options: AblateOptions) -> ExperimentResult:
    """Retune without each feature, and with each alone. A row's `elo` is what its feature adds.

    With `player` or `program`, nothing is retuned: that evaluator or course file plays itself
    without each of its terms, for `games` games each.
    """
    if options.program is not None:
        return _ablate_program(options, options.program)
    if options.player is not None:
        return _ablate_player(options, options.player)
    with open_context(options) as context:
        config = tune_config(context.engine, options.features, options)
        return ablation.ablate(
            context, config, options.repeats, options.name, terms=_terms(options)
        )


@takes(SelectOptions)
def select(options: SelectOptions) -> ExperimentResult:
    """Find the smallest set shown to lose less than `margin` Elo. It is the last row."""
    with open_context(options) as context:
        config = tune_config(context.engine, options.features, options)
        return selection.select(
            context, config, options.margin, options.name, terms=_terms(options)
        )


@takes(DepthsOptions)
def depths(options: DepthsOptions) -> ExperimentResult:
    """A player's strength at each depth, and a move's nodes and seconds, pruned and unpruned."""
    deepest = load_game(options.game, options.size).default_depth
    usual = range(max(deepest - 2, 1), deepest + 1)
    wanted = list(usual) if options.depths is None else options.depths
    chosen = read_numbers("--depths", wanted, int, "2,3,4")
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(options.player)) as context:
        studied = resolver.resolve(options.player, context.engine, Ability.SCORE)
        games = options.games or (
            FILE_DEPTH_GAMES
            if isinstance(studied, HostedProgram)
            else context.engine.scaled(MATCH_GAMES)
        )
        result = depth_study.study_depths(
            context, studied, chosen, games, options.seed, options.name
        )
    return replace(result, notes=[*resolver.notes, *result.notes])


def tune_config(engine: Engine, features: str | Sequence[str], options: StudyOptions) -> TuneConfig:
    chosen, budget = engine.library.select(features), options.games or engine.scaled(STUDY_GAMES)
    return TuneConfig(
        chosen,
        options.phases,
        _depth(engine, options),
        budget,
        options.sampler,
        options.seed,
        slowdown=engine.slowdown,
    )


def _depth(engine: Engine, options: StudyOptions) -> int:
    return engine.game.learning_depth if options.depth is None else options.depth


def program_depth(options: StudyOptions) -> int:
    return PROGRAM_DEPTH if options.depth is None else options.depth


def _terms(options: JudgedStudyOptions) -> Terms:
    terms = Terms(options.equal_time, options.rating_games)
    if options.speed == COMPILED:
        return terms
    if options.speed != EXPORTED:
        raise unknown("speed", options.speed, (COMPILED, EXPORTED))
    return replace(terms, speed=EXPORTED, searches=exported_searches)


def _ablate_player(options: AblateOptions, spec: PlayerSpec) -> ExperimentResult:
    if options.features != "core" or options.phases > 1:
        raise InputError("--player has its own features and phases. Drop --features and --phases.")
    if options.rating_games:
        raise InputError("--player tunes nothing, so its --games rate it. Drop --rating-games.")
    resolver = resolver_for(options)
    with open_context(options) as context:
        player = resolver.resolve(spec, context.engine, Ability.WEIGHTS)
        games = options.games or context.engine.scaled(PLAYER_ABLATION_GAMES)
        conditions = (_depth(context.engine, options), games, options.seed, options.name)
        result = ablation.ablate_player(context, player, *conditions, _terms(options))
    return replace(result, notes=[*resolver.notes, *result.notes])


def _ablate_program(options: AblateOptions, spec: PathLike) -> ExperimentResult:
    refuse_with_program(
        features=options.features != "core",
        phases=options.phases > 1,
        player=options.player,
        cluster=options.cluster,
        equal_time=options.equal_time,
        speed=options.speed != COMPILED,
        rating_games=options.rating_games,
    )
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(spec)) as context:
        player = resolver.resolve(spec, context.engine, Ability.SOURCE)
        program = open_program(context, player, program_depth(options))
        assert isinstance(program, PythonProgram)
        games = options.games or FILE_ABLATION_GAMES
        result = ablate_program(context, program, games, options.seed, options.name)
    return replace(result, notes=[*resolver.notes, *result.notes])
