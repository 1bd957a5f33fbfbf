"""Jobs that leave a weights file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evolve.tune.config import TuneConfig
from experiments.players import PlayerSpec, resolve_player
from experiments.runs.run import Context
from experiments.training import fitting, tuning
from experiments.training.confirmation import TuneResult
from features.weights import Weights, load_weights
from plytune import defaults
from plytune.api.arguments import PathLike, Plugins, check_writable
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_context
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from plytune_base.writing import write_text


@checks_numbers
def tune(
    game: str,
    *,
    features: str | Sequence[str] = defaults.FEATURES,
    phases: int = 1,
    depth: int = defaults.TUNE_DEPTH,
    games: int = defaults.TUNE_GAMES,
    sampler: str = defaults.SAMPLER,
    start: PlayerSpec = defaults.START,
    confirm_games: int = defaults.CONFIRMATION_GAMES,
    name: str | None = None,
    out: PathLike | None = None,
    force: bool = False,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> TuneResult:
    """Tune weights by self-play on a budget of `games`, then confirm them on fresh openings.

    `start` is a player, or `fit` for a quick regression, whose games are on top of the budget.
    The same `name` goes on with an interrupted run, or extends one if `games` is larger.
    """
    _check_out(out, force)
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        chosen = context.engine.library.select(features)
        notes: list[str] = []
        config = TuneConfig(
            chosen, phases, depth, games, sampler, seed, _read_start(context, start, notes)
        )
        result = tuning.tune(context, config, name, confirm_games)
    return _deliver(replace(result, notes=[*notes, *result.notes]), out, force)


@checks_numbers
def fit(
    game: str,
    *,
    features: str | Sequence[str] = defaults.FEATURES,
    phases: int = 1,
    depth: int = defaults.FIT_DEPTH,
    games: int = defaults.FIT_GAMES,
    records: PathLike | None = None,
    epsilon: float | None = None,
    sparring: PlayerSpec | None = None,
    confirm_games: int = defaults.CONFIRMATION_GAMES,
    name: str | None = None,
    out: PathLike | None = None,
    force: bool = False,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> TuneResult:
    """Fit weights to predict who wins in self-play, then confirm them on fresh openings.

    With `records`, a file of games, they are fitted to all of its games instead.
    With `epsilon`, they are fitted for games in which a move is random with that chance.
    `sparring` is the opponent in a fifth of the games from which tables are learnt.
    """
    if records is not None and (epsilon, sparring) != (None, None):
        raise InputError("--epsilon and --sparring are for self-play, which --records replaces.")
    if records is not None and games != defaults.FIT_GAMES:
        raise InputError("--games counts self-play, which --records replaces. Give just one.")
    _check_out(out, force)
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        notes: list[str] = []
        partner = (
            None
            if sparring is None
            else resolve_player(sparring, context.engine, context.workspace, notes)
        )
        result = fitting.fit(
            context,
            context.engine.library.select(features),
            phases=phases,
            depth=depth,
            games=games,
            seed=seed,
            name=name,
            confirmation_games=confirm_games,
            records=None if records is None else Path(records),
            epsilon=epsilon,
            sparring=partner,
        )
    return _deliver(replace(result, notes=[*notes, *result.notes]), out, force)


def _read_start(context: Context, start: PlayerSpec, notes: list[str]) -> Weights | None:
    if start == defaults.START:
        return None
    player = resolve_player(start, context.engine, context.workspace, notes)
    if not player.weights:
        raise InputError(f"{player.name} has no weights to start from. Try 'baseline' or 'fit'.")
    return player.weights


def _check_out(out: PathLike | None, force: bool) -> None:
    if out is not None:
        check_writable(Path(out), _is_copy_of_a_run, force)


def _is_copy_of_a_run(path: Path) -> bool:
    """Whether the file is as a run wrote it, so that nothing is lost by replacing it."""
    try:
        weights = load_weights(path)
    except InputError:
        return False
    return weights.provenance.get("checksum") == weights.checksum


def _deliver(result: TuneResult, out: PathLike | None, force: bool) -> TuneResult:
    if out is None:
        return result
    _check_out(out, force)  # again, since a file may have been saved there meanwhile
    write_text(Path(out), read_text(result.weights))
    return replace(result, weights=Path(out).absolute())
