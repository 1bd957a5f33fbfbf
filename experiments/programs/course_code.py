"""A course file's player, its evaluator, and the source that holds that evaluator."""

import ast
import re
from dataclasses import replace
from pathlib import Path

from evolve.players.constants.selection import MARK
from evolve.players.constants.source import Function, Source
from evolve.players.constants.weights import searches_in
from evolve.players.copies import original_of
from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.protocol import EVALUATOR_NAME
from evolve.players.host.scaffold import find_scaffold
from evolve.players.hosted_program import HostedProgram
from experiments.programs.evaluator import Evaluator, failure_of, probing
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes


class CourseCode:
    """A player's evaluator, and the file that holds it: the player's own, or a module beside it."""

    def __init__(self, game: Game, player: HostedProgram) -> None:
        self.game, self.player = game, player
        self.depth = player.limit.max_depth if player.limit else 2
        with probing(game, player, 2) as probe:  # at depth 1, a search looks like an evaluator
            self.evaluator = probe.find_evaluator()
            self._failure = probe.failure
            self.notes = [f"{player.name}: {note}" for note in probe.host.notes]
        self.source = self._read(player.path.resolve())
        home = self.evaluator.path if self.evaluator else self.source.path
        is_marked = any(map(MARK.search, self.source.comments().values()))
        kit = find_scaffold(game.name).kit_folder.resolve()
        if home != self.source.path and not is_marked and not home.is_relative_to(kit):
            self.source = self._read(home)
            self.notes.append(
                f"The evaluator is in {original_of(home)}, so the constants are that file's."
            )

    @property
    def functions(self) -> list[Function]:
        """The evaluator or, if it could not be told by watching, whatever may be it."""
        defined = [node for node in self.source.nodes if isinstance(node, ast.FunctionDef)]
        if self.evaluator:
            return [each for each in defined if _is_defined_by(self.evaluator, each, self.source)]
        named: list[Function] = [each for each in defined if re.search(EVALUATOR_NAME, each.name)]
        return named or searches_in(self.source)

    def check_plays(self) -> None:
        """Raise InputError if it cannot make an ordinary move: nothing measured would be true."""
        if failure := self._failure or failure_of(self.game, self.player, self.depth):
            raise InputError(f"{self.player.name} fails when it is asked to move: {failure}")

    def with_text(self, text: bytes) -> HostedProgram:
        """The player, with other text in the file that holds its evaluator."""
        edits = dict(self.player.edits) | {self.source.path: text}
        return replace(self.player, edits=tuple(edits.items()))

    def move_to(self, folder: Path) -> None:
        """Copy all of its files, and run that copy from now on, whatever becomes of them."""
        files, folder = ProgramFiles.of(self.player.path.resolve()), folder.resolve()

        def moved(path: Path) -> Path:
            return files.place_in(folder, path) if path.is_relative_to(files.root) else path

        edits = tuple((moved(path), text) for path, text in self.player.edits)
        self.player = replace(self.player, path=files.copy_to(folder), edits=edits)
        self.source.path = moved(self.source.path)
        if self.evaluator and self.evaluator.path in files.files:  # and not in the kit
            self.evaluator = replace(self.evaluator, path=moved(self.evaluator.path))

    def _read(self, path: Path) -> Source:
        return Source(path, dict(self.player.edits).get(path) or read_bytes(path))


def _is_defined_by(evaluator: Evaluator, function: ast.FunctionDef, source: Source) -> bool:
    first_line = min([function.lineno, *(each.lineno for each in function.decorator_list)])
    return (evaluator.path, evaluator.line) == (source.path, first_line)
