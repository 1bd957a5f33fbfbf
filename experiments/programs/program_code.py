"""A user's program, be it a course file or a lone evaluator: its source, its scores, its moves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from evolve.play.referee.game import CannotPlay
from evolve.players.constants.selection import MARK
from evolve.players.constants.source import Function, Source
from evolve.players.constants.weights import searches_in
from evolve.players.copies import original_of
from evolve.players.external import PATIENCE
from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.protocol import EVALUATOR_NAME
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import (
    PROBE_SECONDS,
    Evaluator,
    Probe,
    Signs,
    functions_in,
    movers_signs,
    shallow,
    typical_positions,
)
from experiments.programs.lone_probe import LoneProbe
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes
from plytune_base.syntax import first_line
from search.plain.alphabeta import Found, Line


class ProgramCode:
    """`source` is the file that holds the evaluator: the player's own, or a module beside it.

    A method's `player` is one that `edited` made, and its `depth` is by default the program's.
    Any thread may call them. Their processes are kept, so other text costs only its loading.
    """

    def __init__(self, game: Game, player: HostedProgram) -> None:
        self.game, self.player, self.has_own_search = game, player, player.has_own_search
        self.depth = player.limit.max_depth if player.limit else 2
        self._signs: dict[int, Signs] = {}  # by shallow depth
        with self.probing(player, 2) as probe:  # at depth 1, a search looks like an evaluator
            self.evaluator = probe.find_evaluator()
            self._failure = probe.failure
            notes = probe.host.notes if self.has_own_search else ()  # or they came with its Reading
            self.notes = [f"{player.name}: {note}" for note in notes]
        self.source = self._read(player.path.resolve())
        home = self.evaluator.path if self.evaluator else self.source.path
        is_marked = any(map(MARK.search, self.source.comments().values()))
        kit = player.scaffold(game).kit_folder.resolve()
        if home != self.source.path and not is_marked and not home.is_relative_to(kit):
            self.source = self._read(home)
            self.notes.append(
                f"The evaluator is in {original_of(home)}, so the constants are that file's."
            )

    @property
    def can_score(self) -> bool:
        return bool(self.evaluator and self.evaluator.is_callable)

    @cached_property
    def sources(self) -> list[Source]:
        """All of its own modules that can be read, with `source` first."""
        files, sources = ProgramFiles.of(self.player.path), [self.source]
        for path in files.modules:
            if (
                path != self.source.path
                and path.suffix == ".py"
                and path.is_relative_to(files.root)
            ):
                with suppress(InputError):
                    sources.append(self._read(path))
        return sources

    @property
    def functions(self) -> list[Function]:
        """The evaluator or, if it could not be told by watching, whatever may be it."""
        if self.evaluator:
            return [*filter(None, [self.evaluator.definition_in(self.source)])]
        defined = functions_in(self.source)
        named: list[Function] = [each for each in defined if re.search(EVALUATOR_NAME, each.name)]
        return named or searches_in(self.source)

    def edited(self, texts: Mapping[Path, bytes]) -> HostedProgram:
        """The player, with other text in some of its files."""
        return replace(self.player, edits=tuple((dict(self.player.edits) | dict(texts)).items()))

    def scores(
        self,
        positions: Sequence[Position],
        player: HostedProgram | None = None,
        depth: int | None = None,
    ) -> FloatArray:
        """For each one's mover, as a leaf of a search so deep. NaN is for a failure."""
        depth = shallow(depth or self.depth)
        signs = movers_signs(self.signs(depth), depth, positions)
        try:
            with self.probing(player, depth) as probe:
                return signs * probe.scores(self._evaluator_in(player), positions)
        except CannotPlay:
            return np.full(len(positions), np.nan)

    def slopes(
        self, positions: Sequence[Position], player: HostedProgram, count: int
    ) -> FloatArray:
        """Those of `scores`, where so many constants carry them. They are 0 if that fails."""
        depth, slopes = shallow(self.depth), np.zeros((len(positions), count))
        signs = movers_signs(self.signs(depth), depth, positions)
        with suppress(CannotPlay), self.probing(player, depth) as probe:
            probe.scores(self._evaluator_in(player), positions, slopes)
        slopes *= signs[:, None]
        return slopes

    def moves(
        self,
        positions: Sequence[Position],
        player: HostedProgram | None = None,
        depth: int | None = None,
    ) -> Iterator[Move | None]:
        """The move that it plays in each, or None where it fails."""
        try:
            with self.probing(player, depth or self.depth, PATIENCE) as probe:
                yield from map(probe.choose, positions)
        except CannotPlay:
            yield from [None] * len(positions)

    def search(
        self, root: Position, player: HostedProgram | None = None, depth: int | None = None
    ) -> Found:
        """Every move's line, by our search over its evaluator. Raises InputError if that fails."""
        depth, evaluator = depth or self.depth, self._evaluator_in(player)
        sign = self.signs(shallow(depth))[root.side]
        with self.probing(player, shallow(depth), 10 * PATIENCE) as probe:
            try:
                return probe.search(evaluator, root, depth, sign)
            except InputError as error:
                raise InputError(f"{evaluator.name} of {self.player.name} fails: {error}") from None

    def lines(
        self, root: Position, player: HostedProgram | None = None, depth: int | None = None
    ) -> dict[Move, Line]:
        return {line[1][0]: line for line in self.search(root, player, depth).lines}

    def signs(self, depth: int) -> Signs:
        if depth not in self._signs:
            with self.probing(self.player, depth) as probe:
                self._signs[depth] = probe.signs(self._evaluator_in(None))
        return self._signs[depth]

    def failure(self, player: HostedProgram | None = None) -> str | None:
        """What goes wrong, and on which line, when it is asked for a few ordinary moves."""
        roots = [each for side in (0, 1) for each in typical_positions(self.game, side)[:2]]
        try:
            with self.probing(player, shallow(self.depth), PATIENCE) as probe:
                return next((probe.failure for each in roots if probe.choose(each) is None), None)
        except CannotPlay as error:
            return str(error)

    def check_plays(self) -> None:
        """Raise InputError if it cannot make an ordinary move: nothing measured would be true."""
        if failure := self._failure or self.failure():
            raise InputError(f"{self.player.name} fails when it is asked to move: {failure}")

    @contextmanager
    def probing(
        self, player: HostedProgram | None, depth: int, seconds: float = PROBE_SECONDS
    ) -> Iterator[Probe]:
        """Raises CannotPlay if the player does not load."""
        kind, own_depth = (Probe, depth) if self.has_own_search else (LoneProbe, None)
        conditions = {"depth": own_depth, "seconds": seconds, "memory_mb": MEMORY_MB}
        with (player or self.player).running(self.game, **conditions) as host:
            yield kind(self.game, host, depth)

    def close(self) -> None:
        """End its processes now. Otherwise they end with the last reference to its player."""
        self.player.kept.close()

    def move_to(self, folder: Path) -> None:
        """Copy all of its files, and run that copy from now on, whatever becomes of them."""
        files, folder = ProgramFiles.of(self.player.path.resolve()), folder.resolve()

        def moved(path: Path) -> Path:
            return files.place_in(folder, path) if path.is_relative_to(files.root) else path

        edits = tuple((moved(path), text) for path, text in self.player.edits)
        self.player = replace(self.player, path=files.copy_to(folder), edits=edits)
        self.close()
        for source in vars(self).get("sources", [self.source]):
            source.path = moved(source.path)
        if self.evaluator and self.evaluator.path in files.files:  # and not in the kit
            self.evaluator = replace(self.evaluator, path=moved(self.evaluator.path))

    def _evaluator_in(self, player: HostedProgram | None) -> Evaluator:
        """It is known by its line, which moves if an edit adds lines above it."""
        evaluator = self.evaluator
        assert evaluator
        text = dict(player.edits).get(evaluator.path) if player and self.has_own_search else None
        old = text and next(each for each in self.sources if each.path == evaluator.path)
        if not (text and old) or text.count(b"\n") == old.data.count(b"\n"):
            return evaluator
        with suppress(InputError, LookupError):
            lines = (_first_lines(each, evaluator.name) for each in (old, Source(old.path, text)))
            return replace(evaluator, line=dict(zip(*lines, strict=False))[evaluator.line])
        return evaluator

    def _read(self, path: Path) -> Source:
        return Source(path, dict(self.player.edits).get(path) or read_bytes(path))


def _first_lines(source: Source, name: str) -> list[int]:
    return sorted(first_line(each) for each in functions_in(source) if each.name == name)
