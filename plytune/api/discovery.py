"""Finding new features."""

from dataclasses import replace
from pathlib import Path

from evolve.discovery.writing.insertion import NotWritable
from evolve.players.abilities import Ability
from evolve.players.hosted_program import HostedProgram
from evolve.players.resolver import Resolver
from experiments.discovery import job
from experiments.discovery.job import DiscoveryResult, Plan
from experiments.discovery.program_start import ProgramStart
from experiments.discovery.start import NO_FEATURES, Start
from experiments.programs.program_code import ProgramCode
from experiments.programs.search_bugs import check_search
from experiments.runs.run import Context
from features.plugin_code import Plugin, read_plugin
from features.shapes.planes import planes_of
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.plugins import read_plugins
from plytune.api.common.signatures import takes
from plytune.api.programs import refuse_with_program
from plytune.api.studies import program_depth, tune_config
from plytune.options.studies import (
    DISCOVERY_GAMES,
    FILE_DISCOVERY_GAMES,
    MOST_FOUND,
    DiscoverOptions,
)
from plytune_base.errors import InputError, tidy
from plytune_base.output_files import check_writable, is_in_ledger, write_file
from search.player import Limit


@takes(DiscoverOptions)
def discover(options: DiscoverOptions) -> DiscoveryResult:
    """Find up to `count` features that add strength to `features`, or to a `program`.

    A row's `elo` is what its feature adds. The result can stand for a player, with its plugin.
    """
    if not 1 <= options.count <= MOST_FOUND:
        raise InputError(f"--count must be from 1 to {MOST_FOUND}, not {options.count}.")
    _check_out(options)
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(options.program)) as context:
        engine = context.engine
        planes_of(engine.game)  # which refuses a game that has none
        config, start = tune_config(engine, "core", options), _start(context, resolver, options)
        confirmation = options.confirm_games or engine.scaled(DISCOVERY_GAMES)
        has_features = options.program is None
        plan = Plan(config, options.count, max(config.games // 3, 2), confirmation, has_features)
        plan = replace(plan, program_games=options.confirm_games or FILE_DISCOVERY_GAMES)
        result = job.discover(context, start, plan, options.name)
    result = replace(result, notes=[*resolver.notes, *result.notes])
    if not result.path:
        return result
    if options.out is not None:
        _check_out(options)  # minutes have passed
        result = replace(result, path=write_file(Path(options.out), result.path.read_bytes()))
    assert result.path
    vars(result)["_plugins"] = (read_plugin(result.path),)
    return result


def _start(context: Context, resolver: Resolver, options: DiscoverOptions) -> Start:
    engine = context.engine
    if options.program is not None:
        refuse_with_program(features=options.features != "core")
        player = resolver.resolve(options.program, engine, Ability.SOURCE)
        assert isinstance(player, HostedProgram)
        code = ProgramCode(engine.game, player.with_default(Limit(program_depth(options))))
        code.check_plays()
        check_search(code)
        try:
            return ProgramStart(context, code)
        except NotWritable as reason:
            raise InputError(
                f"No feature can be written into {player.name}: {reason}. Use --features."
            ) from None
    if tidy(str(options.features)) == NO_FEATURES:
        return Start(())
    features = engine.library.select(options.features)
    if patterns := engine.library.patterns_among(features):
        raise InputError(f"{patterns[0].name} is a table. Start from features without tables.")
    return Start(features)


def _check_out(options: DiscoverOptions) -> None:
    if options.out is None:
        return
    out = Path(options.out)
    if out.suffix != ".py":
        raise InputError(f"--out names a plugin, so it must end in .py, which {out} does not.")
    given: tuple[Plugin, ...] = read_plugins(options.plugin)
    if any(file.file_name == out.name for plugin in given for file in plugin.files):
        raise InputError(f"{out.name} is the name of a plugin in use. Choose another --out.")
    if options.program is not None and out.resolve() == Path(options.program).resolve():
        raise InputError(f"{out} is the program itself. Choose another --out.")
    check_writable(out, options.force, is_in_ledger)
