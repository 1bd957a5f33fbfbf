"""Finding the runs that bear on one evaluator."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import TypeAdapter

from evolve.profile import FeatureProfile
from experiments.discovery.job import PLUGIN_TAG
from experiments.discovery.screening import Finalist
from experiments.pipeline.stages import STAGE_TAG, STAGES, STAGES_FILE
from experiments.runs.ownership import runs_beside
from experiments.runs.tracking import KIND_TAG
from experiments.studies.findings import Choice, leader_of
from experiments.training.confirmation import Stage
from features.plugins import own_library
from features.weights import Weights
from games.game import Game
from plytune_base.errors import InputError
from reports.claims import Worth, worths
from reports.logged import Logged

MAKERS = ("tune", "fit", "select", "ablate", "compare")  # the kinds of run that make weights
STUDIES = ("compare", "select", "ablate", "sweep")


@dataclass(frozen=True)
class Evidence:
    subject: Logged  # the run that was asked for
    weights: Weights
    source: Logged | None  # the run that made the weights
    start: Logged | None = None  # the run whose weights that one started from
    selection: Logged | None = None
    comparison: Logged | None = None  # one that these features came first in
    ablation: Logged | None = None
    depths: Logged | None = None
    discovery: Logged | None = None  # the search that found some of the features
    experiments: tuple[Logged, ...] = ()  # every ablation and comparison, of whatever features
    earlier: tuple[Logged, ...] = ()  # the studies that ended before the source began, in order
    pipelines: dict[str, Logged] = field(default_factory=dict)  # by the run id of each stage

    @property
    def game(self) -> Game:
        return self.subject.game

    @property
    def runs(self) -> list[Logged]:
        """Each once, in an order in which they could be made."""
        tests = [each.run for name in self.own_features if (each := self.worth(name))]
        runs = {run.run_id: run for run in (*self.earlier, *self._main_runs, *tests)}
        return sorted(runs.values(), key=lambda run: run.began)

    @property
    def _main_runs(self) -> list[Logged]:
        before = (self.start, self.selection, self.comparison, self.discovery)
        return [run for run in (*before, self.source, self.ablation, self.depths) if run]

    @cached_property
    def profiles(self) -> dict[str, FeatureProfile]:
        return {each.name: each for each in self.source.profile.features} if self.source else {}

    @property
    def features(self) -> list[str]:
        """The most influential first, if that is known."""
        return sorted(self.weights.weights, key=lambda name: -self.influence(name))

    @property
    def pipeline(self) -> Logged | None:
        """The one that made the weights."""
        return self.pipelines.get(self.source.run_id) if self.source else None

    @property
    def stages(self) -> list[Stage]:
        """Those of the job that made the weights, if it measured what each added."""
        if self.pipeline and self.pipeline.tracked.has(STAGES_FILE):
            return TypeAdapter(list[Stage]).validate_python(self.pipeline.read_json(STAGES_FILE))
        return self.source.result.stages if self.source and self.source.kind == "tune" else []

    def led_to_it(self, run: Logged | None) -> bool:
        """Whether a study's result was known when the features were settled."""
        return bool(run and (run in (self.source, self.start, *self.earlier)))

    @property
    def is_selected(self) -> bool:
        """Whether the selection led to these features. If not, it is only a second opinion."""
        if not (run := self.selection):
            return False
        if self.pipeline and self.pipelines.get(run.run_id) is self.pipeline:
            return True
        return self.led_to_it(run) and {*Choice.of(run.rows).kept} == {*self.features}

    @property
    def found(self) -> list[Finalist]:
        """The features in use that were found by search."""
        kept = self.discovery.discovery.kept if self.discovery else []
        return [each for each in kept if each.name in self.weights.weights]

    @property
    def plugins(self) -> list[str]:
        """A pipeline's tune may have one more than the pipeline began with."""
        return (self.source or self.subject).names("plugins")

    @property
    def own_features(self) -> list[str]:
        """Those that the user added to a built-in game, whether or not they were kept."""
        tried = (*self.features, *(n for run in self._main_runs for n in run.names("features")))
        known = own_library(self.game.name).names if self.game.is_built_in else tried
        found = {each.name for each in self.discovery.discovery.kept} if self.discovery else ()
        return [name for name in dict.fromkeys(tried) if name not in (*known, *found)]

    def worth(self, name: str) -> Worth | None:
        """The one measurement of a feature that the write-up goes by."""
        runs = filter(None, (self.ablation, self.comparison, *self.experiments))
        for run in sorted(runs, key=lambda run: run is not self.subject):
            found = [each for each in worths(run) if each.name == name]
            if found:
                return min(found, key=lambda each: each.rating.high - each.rating.low)
        return None

    def by_phase(self, name: str) -> list[float]:
        return [self.weights.in_phase(phase)[name] for phase in range(len(self.weights.starts))]

    def influence(self, name: str) -> float:
        """How far a feature typically moves the score: its weight times its spread."""
        weights = self.by_phase(name)
        spread = self.profiles[name].spread if self.source else 0
        return spread * sum(map(abs, weights)) / len(weights)

    def description(self, name: str) -> str:
        library = own_library(self.game.name)
        known = self.profiles.get(name) or library.features.get(name) or library.patterns.get(name)
        return (known and known.description) or "A plugin's feature."


def makes_weights(run: Logged) -> bool:
    return run.kind in MAKERS and "player" not in run.params


def runs_around(subject: Logged) -> list[Logged]:
    """Its owner's runs in the same game, the latest first."""
    tracker = subject.tracked.tracker
    found = tracker.jobs(f"params.game = '{subject.game.name}' and tags.`{KIND_TAG}` != 'set'")
    stages = {subject.tags.get(STAGE_TAG.format(stage)) for stage in STAGES}
    related = stages | {
        run.info.run_id for run in runs_beside(tracker.workspace, subject.tags, found)
    }
    runs = [Logged(tracker, run) for run in reversed(found) if run.info.run_id in related]
    return [subject if run.run_id == subject.run_id else run for run in runs]


def gather(subject: Logged) -> Evidence:
    """A run counts only with the same owner, game, board, plugins, and features or weights."""
    runs = [
        run
        for run in runs_around(subject)
        if "search" not in run.typed and ("program" not in run.typed or run.kind == "discover")
    ]
    pipelines = {
        run.tags[tag]: run
        for run in runs
        for tag in map(STAGE_TAG.format, STAGES)
        if tag in run.tags
    }
    # A pipeline's own stages come before other runs, and otherwise the latest does.
    family = pipelines.get(subject.run_id, subject).run_id

    def is_in_family(run: Logged) -> bool:
        return pipelines.get(run.run_id, run).run_id == family

    runs.sort(key=lambda run: not is_in_family(run))

    earlier: tuple[Logged, ...] = ()

    def is_alike(run: Logged) -> bool:
        """An earlier study may have had more plugins, with ideas that were then given up."""
        had_more = run in earlier and {*subject.names("plugins")} <= {*run.names("plugins")}
        return had_more or run.setting == subject.setting or is_in_family(run)

    def find_all(kinds: tuple[str, ...], is_related: Callable[[Logged], bool]) -> Iterator[Logged]:
        for run in [subject, *runs]:
            if run.kind in kinds and run.is_finished:
                with suppress(InputError):  # one whose artifacts are lost is no evidence
                    if is_alike(run) and is_related(run):
                        yield run

    def find(kinds: tuple[str, ...], is_related: Callable[[Logged], bool]) -> Logged | None:
        return next(find_all(kinds, is_related), None)

    weights = subject.weights
    features, maker = set(weights.weights), weights.provenance.get("run_id")

    def made_them(run: Logged) -> bool:
        return run.run_id == maker and run.weights.checksum == weights.checksum

    source = subject if makes_weights(subject) else find(MAKERS, made_them)
    if subject.kind == "pipeline" and not source:
        raise InputError(
            f"The tune of the pipeline {subject.name!r} was deleted or changed afterwards. "
            "Report on the tune by its own name."
        )
    if source and source.run_id in pipelines:  # then no other pipeline played a part
        before = [run for run in runs if is_in_family(run) or run.run_id not in pipelines]
    else:
        before = runs
    earlier = _studies_before(source, before) if source else ()
    # A pipeline's own stages still come first, and then what led to the weights.
    runs.sort(key=lambda run: (not is_in_family(run), run.kind != "ablate" and run not in earlier))

    def began_them(run: Logged) -> bool:
        assert source
        is_before = run.began < source.began and "player" not in run.params
        return is_before and run.weights.weights == source.start

    start = find((*MAKERS, "sweep"), began_them) if source and source.start else None

    def chose_them(run: Logged) -> bool:
        return {*Choice.of(run.rows).kept} == features

    def led_to_them(run: Logged) -> bool:
        """In a pipeline, tables are learnt beside the features that its selection chose."""
        pipeline = pipelines.get(run.run_id)
        return bool(source and pipeline and pipeline is pipelines.get(source.run_id))

    def ablates_them(run: Logged) -> bool:
        is_of_the_weights = run.params.get("checksum") == weights.checksum
        return is_of_the_weights or set(run.names("features")) == features

    digests = {each.rpartition(":")[2] for each in (source or subject).names("plugins")}
    discoveries = (
        run
        for run in runs
        if run.tags.get(PLUGIN_TAG) in digests
        and run.is_finished
        and features & {each.name for each in run.discovery.kept}
    )
    began_with_selection = start and start.kind == "select" and chose_them(start)
    selection = (
        (start if began_with_selection else None)
        or find(("select",), lambda run: chose_them(run) or led_to_them(run))
        or find(("select",), lambda run: features <= set(run.names("features")) and bool(run.rows))
    )
    return Evidence(
        subject,
        weights,
        source,
        start,
        selection=selection,
        comparison=find(("compare",), lambda run: {*leader_of(run.rows)["features"]} == features),
        ablation=find(("ablate",), ablates_them),
        depths=find(("depths",), lambda run: run.params["checksum"] == weights.checksum),
        discovery=next(discoveries, None),
        experiments=tuple(find_all(("ablate", "compare"), lambda run: bool(run.rows))),
        earlier=earlier,
        pipelines=pipelines,
    )


def _studies_before(source: Logged, runs: list[Logged]) -> tuple[Logged, ...]:
    """The studies of its game and board that had reached their result when it began.

    Their plugins may differ from its own, since an idea that fails is edited or thrown away. But
    where a plugin holds the rules, another plugin may be another game.
    """
    found = []
    for run in runs:
        if run.kind in STUDIES and run.is_finished and run.concluded <= source.began:
            has_same_rules = run.names("plugins") == source.names("plugins") or (
                run.has_built_in_rules and source.has_built_in_rules
            )
            with suppress(InputError):
                if has_same_rules and run.rows and run.size == source.size:
                    found.append(run)
    return tuple(sorted(found, key=lambda run: run.concluded))
