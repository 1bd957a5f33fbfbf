"""Jobs that leave a weights file."""

from dataclasses import replace
from pathlib import Path

from experiments.players import PlayerSpec, resolve_player
from experiments.runs.run import Context
from experiments.training import fitting, tuning
from experiments.training.confirmation import TuneResult
from features.weights import Weights
from plytune.api.common.context import open_context, tune_config
from plytune.api.common.overwriting import is_unedited
from plytune.api.common.signatures import takes
from plytune.options.tuning import FIT_GAMES, REGRESSION, FitOptions, TrainingOptions, TuneOptions
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable, write_file


@takes(TuneOptions)
def tune(options: TuneOptions) -> TuneResult:
    """Tune weights by self-play on a budget of `games`, then confirm them on fresh openings.

    `start` is a player, or `fit` for a quick regression, whose games are on top of the budget.
    The same `name` goes on with an interrupted run, or extends one if `games` is larger.
    """
    _check_out(options)
    with open_context(options) as context:
        notes: list[str] = []
        config = tune_config(context.engine, options.features, options)
        config = replace(config, start=_read_start(context, options.start, notes))
        result = tuning.tune(context, config, options.name, options.confirm_games)
    return _deliver(result, notes, options)


@takes(FitOptions)
def fit(options: FitOptions) -> TuneResult:
    """Fit weights to predict who wins in self-play, then confirm them on fresh openings.

    With `records`, a file of games, they are fitted to all of its games instead.
    With `epsilon`, they are fitted for games in which a move is random with that chance.
    `sparring` is the opponent in a fifth of the games from which tables are learnt.
    """
    if options.records is not None and (options.epsilon, options.sparring) != (None, None):
        raise InputError("--epsilon and --sparring are for self-play, which --records replaces.")
    if options.records is not None and options.games != FIT_GAMES:
        raise InputError("--games counts self-play, which --records replaces. Give just one.")
    _check_out(options)
    with open_context(options) as context:
        notes: list[str] = []
        partner = None
        if options.sparring is not None:
            partner = resolve_player(options.sparring, context.engine, context.workspace, notes)
        result = fitting.fit(
            context,
            context.engine.library.select(options.features),
            phases=options.phases,
            depth=options.depth,
            games=options.games,
            seed=options.seed,
            name=options.name,
            confirmation_games=options.confirm_games,
            records=None if options.records is None else Path(options.records),
            epsilon=options.epsilon,
            sparring=partner,
        )
    return _deliver(result, notes, options)


def _read_start(context: Context, start: PlayerSpec, notes: list[str]) -> Weights | None:
    if start == REGRESSION:
        return None
    player = resolve_player(start, context.engine, context.workspace, notes)
    if not player.weights:
        raise InputError(f"{player.name} has no weights to start from. Try 'baseline' or 'fit'.")
    return player.weights


def _check_out(options: TrainingOptions) -> None:
    if options.out is not None:
        check_writable(Path(options.out), options.force, is_unedited)


def _deliver(result: TuneResult, notes: list[str], options: TrainingOptions) -> TuneResult:
    _check_out(options)  # again, since a file may have been saved there meanwhile
    path = result.weights
    if options.out is not None:
        path = write_file(Path(options.out), path.read_bytes())
    return replace(result, weights=path, notes=[*notes, *result.notes])
