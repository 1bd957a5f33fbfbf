"""The `tune` job: generations of self-play, a learning curve, and confirmation."""

import time
from dataclasses import dataclass

from optuna.storages import JournalStorage

from evolve.journal import Journal
from evolve.match import check_games, play_match
from evolve.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.space import WeightSpace
from evolve.tuner import GAMES_PER_GENERATION, SAMPLERS, Tuner
from experiments.confirmation import TuneResult, confirm, elo_metrics
from experiments.run import Lab, Run, open_run
from experiments.tables import to_csv
from games.errors import InputError, unknown
from search.player import Limit, Player

CURVE_GAMES = 200  # for each generation's point on the learning curve


@dataclass(frozen=True)
class TuneSettings:
    features: tuple[str, ...]
    phases: int
    depth: int
    games: int
    sampler: str
    seed: int

    def __post_init__(self) -> None:
        Limit(self.depth)
        check_games(self.games)
        if self.sampler not in SAMPLERS:
            raise unknown("sampler", self.sampler, SAMPLERS)

    @property
    def generations(self) -> int:
        return max(self.games // GAMES_PER_GENERATION, 1)


def tune(
    lab: Lab,
    settings: TuneSettings,
    start: Player,
    name: str | None,
    confirmation_games: int,
) -> TuneResult:
    if not start.weights:
        raise InputError(f"{start.name} has no weights to start from. Try 'baseline'.")
    check_games(confirmation_games)
    space = WeightSpace(lab.engine, settings.features, settings.phases)
    start_point = space.nearest(start)
    recorded = {key: value for key, value in vars(settings).items() if key != "games"}
    recorded["start"] = start.weights.weights
    with open_run(lab, "tune", name, recorded, settings.games) as run:
        storage = JournalStorage(Journal(run.folder / "study.log"))
        tuner = Tuner(
            lab.arena,
            space,
            start_point,
            depth=settings.depth,
            sampler=settings.sampler,
            seed=settings.seed,
            storage=storage,
            name=run.name,
        )
        _play_generations(lab, run, tuner, settings)
        run.keep("trials.csv", to_csv(tuner.trials()))

        games = tuner.generations * GAMES_PER_GENERATION
        notes = []
        if games != settings.games:
            notes.append(
                f"Tuning played {games:,} games, in generations of {GAMES_PER_GENERATION:,}."
            )
        if labels := tuner.on_bounds():
            notes.append(
                f"At the edge of the search: {', '.join(labels)}. "
                "Tune again with this run as --start to let them go further."
            )
        if set(start.weights.weights) - set(space.features):
            start = Player("start", space.weights(start_point))
        return confirm(
            lab,
            run,
            tuner.weights(),
            start=start,
            depth=settings.depth,
            seed=settings.seed,
            games=games,
            confirmation_games=confirmation_games,
            notes=notes,
        )


def _play_generations(lab: Lab, run: Run, tuner: Tuner, settings: TuneSettings) -> None:
    """Play what remains, and log each generation that MLflow lacks."""
    limit = Limit(settings.depth)
    baseline = lab.engine.built_in("baseline").with_default(limit)
    # The same openings for every point, so that the curve moves only when the weights do.
    openings = RandomOpenings(lab.engine, Pool.EVIDENCE, derive_seed(settings.seed, "curve"))
    openings.between(0, 1)
    lab.arena.warm_up()
    logged = run.tracked.history("curve/elo")
    done_before = tuner.generations
    started, playing_before = time.perf_counter(), lab.arena.seconds_playing

    total, done = (count * GAMES_PER_GENERATION for count in (settings.generations, done_before))
    with lab.progress.task(f"Tuning {run.name}", total, done) as advance:
        for generation in range(settings.generations + 1):
            if generation > tuner.generations:
                tuner.play_generation()
                advance(GAMES_PER_GENERATION)
            if generation in logged:
                continue
            weights = tuner.weights(generation)
            player = Player("tuned", weights, limit=limit)
            match = play_match(lab.arena, player, baseline, openings, CURVE_GAMES)
            metrics = {f"weight/{label}": value for label, value in weights.by_label().items()}
            run.tracked.log_metrics(metrics | elo_metrics(match, "curve/"), step=generation)
            lab.progress.status(f"{match} v baseline")

    if tuner.generations > done_before:
        seconds = time.perf_counter() - started
        share = (lab.arena.seconds_playing - playing_before) / seconds
        run.tracked.log_metrics({"tuning_seconds": seconds, "share_playing": share}, step=total)
