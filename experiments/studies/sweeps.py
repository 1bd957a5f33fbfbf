"""The `sweep` job on a grid: a tune for each cell, each rated against `baseline`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import Any

from evolve.play.arena import Pairing
from evolve.play.league import Estimate
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings, match_openings
from evolve.seeds import derive_seed, stream
from evolve.stats.effects import Levels, Observation, balanced_design, tunes_needed
from evolve.tune.config import FIT_DEPTH, FIT_GAMES
from experiments.runs.edition import own_edition
from experiments.runs.run import Context, Run, open_job
from experiments.studies.feature_sets import SETTLING_GAMES, Tuned, log_set, tune_and_check
from experiments.studies.findings import FINDINGS
from experiments.studies.results import publish
from experiments.studies.sweep_effects import Answer, SweepResult
from experiments.studies.sweep_file import Cell, SweepFile
from experiments.training.confirmation import elo_metrics
from experiments.training.weakness import MORE_FEATURES, weakness
from features.plugin_code import Plugin
from features.weights import Weights
from search.engine import Engine
from search.player import Limit, Player

MIXED_GAMES = "mixed"  # the MLflow experiment of a sweep over several games
TIMED_PAIRS = {1: 400, 2: 256, 3: 64, 4: 16}
CELL_OVERHEAD = 1.0  # seconds, for regression, Optuna and MLflow
SHARED_SEEDS = (
    "An earlier release began this sweep, and its cells share their luck, so they cannot show "
    "the settings' effects. Run it under another --name for those."
)


@dataclass(frozen=True)
class Outcome:
    tuned: Tuned
    match: MatchResult


def sweep(
    context: Context,
    grid: SweepFile,
    cells: list[Cell],
    plugins: Sequence[Plugin],
    name: str | None,
) -> SweepResult:
    game, *other_games = {cell.engine.game.name for cell in cells}
    settings = grid.model_dump(exclude={"format_version", "name", "budget"})
    experiment = MIXED_GAMES if other_games else game
    job = (experiment, plugins, "sweep", name, settings, grid.budget)
    with (
        open_job(context.workspace, *job, context.engine.edition.openings) as run,
        own_edition(context.engine, context.workspace, run.record),
    ):
        # Cells with one seed would share the luck of their regression and of their openings.
        is_new = run.remember("own-seeds", bool, lambda: not _has_begun(run))
        cells = [_reseeded(cell, cell.name) for cell in cells] if is_new else cells
        rows, matches = [], {}
        with context.progress.task(f"Sweeping {run.name}", len(cells)) as advance:
            for number, cell in enumerate(cells, start=1):
                context.progress.status(cell.name)
                row, matches[cell.name] = _run_cell(context, run, number, cell, grid.confirm_games)
                rows.append(row)
                advance(1)
        notes = [f"{row['name']} failed: {row['error']}" for row in rows if row["error"]]
        answer = _answer(context, run, cells, matches, grid.confirm_games) if is_new else Answer()
        depths = {cell.name: _rating_depth(cell) for cell in cells}
        rated_at = " or ".join(map(str, sorted({*depths.values()})))
        result = publish(
            run,
            rows,
            [*_warnings(rows, depths), *notes, *[SHARED_SEEDS] * (not is_new)],
            title=f"The sweep {run.name}",
            axis_label=f"Elo against baseline at depth {rated_at}",
            rated_at=rated_at,
            slowdowns=sorted({cell.config.slowdown for cell in cells}),
            summary=answer.summary(FINDINGS["sweep"](rows)[0]),
            **vars(answer),
        )
        return answer.added_to(result)


def estimate_seconds(context: Context, grid: SweepFile, cells: list[Cell]) -> float:
    """From a short burst of self-play for each game, feature set and depth in the grid."""

    @cache
    def seconds_per_game(engine: Engine, features: tuple[str, ...], depth: int) -> float:
        arena = context.arena.with_engine(engine)
        weights = Weights.from_rows(engine.game, features, [[1] * len(features)])
        player = Player("timed", weights, limit=Limit(depth))
        rows = RandomOpenings(engine, Pool.TUNING, 0).reusing(0, TIMED_PAIRS.get(depth, arena.jobs))
        before = arena.seconds_playing
        arena.play([Pairing(player, player, rows)])
        return (arena.seconds_playing - before) / (2 * len(rows))

    tunes = [*cells, *(each for board in _boards(cells) for each in _repeats(board))]
    return CELL_OVERHEAD * len(tunes) + sum(
        games * seconds_per_game(cell.engine, cell.config.features, depth)
        for cell in tunes
        for games, depth in (
            (FIT_GAMES, min(cell.config.depth, FIT_DEPTH)),
            (grid.budget + SETTLING_GAMES, cell.config.depth),
            (grid.confirm_games, _rating_depth(cell)),
        )
    )


def describe_cell(cell: Cell) -> dict[str, Any]:
    game, config = cell.engine.game, cell.config
    return {
        "features": list(config.features),
        "game": game.name,
        "size": game.size,
        **{key: getattr(config, key) for key in ("depth", "phases", "sampler")},
        "seed": cell.seed,
    }


def _rating_depth(cell: Cell) -> int:
    return cell.engine.game.default_depth


def _has_begun(run: Run) -> bool:
    return bool(run.children) or any(run.folder.glob("steps/*"))


def _reseeded(cell: Cell, *purpose: object) -> Cell:
    seed = derive_seed(cell.config.seed, *purpose)
    return replace(cell, config=replace(cell.config, seed=seed))


def _boards(cells: list[Cell]) -> list[list[Cell]]:
    """Each has its own baseline, and so its own effects."""
    return [list(group) for _, group in groupby(cells, key=lambda cell: cell.engine)]


def _levels(cells: list[Cell]) -> Levels:
    return {key: [*dict.fromkeys(c.settings[key] for c in cells)] for key in cells[0].settings}


def _repeats(cells: list[Cell]) -> list[Cell]:
    """The cells to tune once more, where a board has too few to show the luck of tuning."""
    levels = _levels(cells)
    if (lacking := tunes_needed(levels) - len(cells)) <= 0:
        return []
    design = balanced_design(levels, lacking, stream(0, "repeats"))
    again = (next(cell for cell in cells if cell.settings == each) for each in design)
    return [_reseeded(cell, "repeat", number) for number, cell in enumerate(again)]


def _answer(
    context: Context,
    run: Run,
    cells: list[Cell],
    matches: Mapping[str, MatchResult | None],
    confirm_games: int,
) -> Answer:
    """A board with a failed cell has no effects yet."""
    answer, boards = Answer(), _boards(cells)
    for board in boards:
        rated = [(cell, match) for cell in board if (match := matches[cell.name])]
        if len(rated) < len(board):
            continue
        if repeats := _repeats(board):
            with context.progress.task("Measuring the luck of tuning", len(repeats)) as advance:
                for cell in repeats:
                    step = f"repeat-{cell.config.seed}-{cell.config.games}"
                    tune = partial(_tune_and_rate, context, cell, confirm_games)
                    rated.append((cell, run.remember(step, Outcome, tune).match))
                    advance(1)
        observations = [Observation.of(cell.settings, match.pentanomial) for cell, match in rated]
        answer.measure(_levels(board), observations, str(board[0].engine.game), len(boards))
    return answer


def _warnings(rows: list[dict[str, Any]], depths: Mapping[str, int]) -> list[str]:
    """For each board on which even the best cell is weaker than `baseline`."""
    rated = sorted((row for row in rows if not row["error"]), key=lambda row: row["elo"])
    warnings = []
    for best in {(row["game"], row["size"]): row for row in rated}.values():
        rating = Estimate(best["elo"], best["elo_low"], best["elo_high"], p_value=0)
        advice = f"It is the best cell, {best['name']!r}. {MORE_FEATURES}"
        warnings += weakness(rating, Limit(depths[best["name"]]), advice)
    return warnings


def _run_cell(
    context: Context, run: Run, number: int, cell: Cell, confirm_games: int
) -> tuple[dict[str, Any], MatchResult | None]:
    row = {"name": cell.name, **describe_cell(cell), "elo": None, "elo_low": None, "elo_high": None}
    step = f"cell-{number}-{cell.config.games}"
    try:
        with run.child(cell.name, describe_cell(cell)) as child:
            tune = partial(_tune_and_rate, context, cell, confirm_games)
            outcome = run.remember(step, Outcome, tune)
            elo = elo_metrics(outcome.match)
            log_set(run, child, cell.name, cell.config, elo, [outcome.tuned])
    except Exception as error:  # the other cells go on, and the same command tries this one again
        cause = f"{type(error).__name__}: {error}"
        return {**row, "settled": False, "file": None, "error": cause}, None
    run.keep(file := f"cells/{number}.json", outcome.tuned.weights.to_json())
    row |= {**elo, "settled": outcome.tuned.is_settled, "file": file, "error": None}
    return row, outcome.match


def _tune_and_rate(context: Context, cell: Cell, confirm_games: int) -> Outcome:
    cell.engine.edition = context.engine.edition
    context = replace(context, arena=context.arena.with_engine(cell.engine))
    tuned, limit = tune_and_check(context, cell.config), Limit(_rating_depth(cell))
    player = Player(cell.name, tuned.weights, limit=limit)
    baseline = context.engine.built_in("baseline").with_default(limit)
    openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(cell.config.seed, "sweep"))
    return Outcome(tuned, play_match(context.arena, player, baseline, openings, confirm_games))
