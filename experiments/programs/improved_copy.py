"""A copy of a user's program with some files changed, in their own forms, and its diff."""

from difflib import diff_bytes, unified_diff
from pathlib import Path

from evolve.players.constants.originals import UserFiles
from evolve.players.copies import original_of
from evolve.players.host.program_files import ProgramFiles, contents
from evolve.players.hosted_program import HostedProgram
from experiments.programs.player_file import TUNED_FOLDER
from experiments.programs.program_code import ProgramCode
from experiments.runs.run import Run

DIFF_FILE = "changes.diff"
NO_LINE_END = b"\n\\ No newline at end of file\n"


class ImprovedCopy:
    """Make it before a run moves the code. Files go by their paths in the project.

    `as_it_came` is the whole program, if `code` is only its evaluator.
    """

    def __init__(self, code: ProgramCode, as_it_came: HostedProgram | None = None) -> None:
        self.as_it_came = as_it_came or code.player
        program = ProgramFiles.of(self.as_it_came.path)
        root, self._user_files = program.root, UserFiles(code.sources, code.player.path)
        names = {
            file: file.relative_to(root).with_name(original_of(file).name).as_posix()
            for file in (*program.files, *program.companions)
            if file.is_relative_to(root)
        }
        self.inputs = [*map(original_of, names)]
        self.originals = {name: contents(original_of(file)) for file, name in names.items()}
        self.main = names[program.main]
        self._names = {source: names.get(source.path, self.main) for source in code.sources}

    def changed(self, player: HostedProgram) -> dict[str, bytes]:
        """The files in which an edited player differs."""
        texts = dict(player.edits)
        written = self._user_files.written(texts)
        if len(places := {name for s, name in self._names.items() if s.path in texts}) == 1:
            folder = Path(*places).parent  # one file goes by its bare name
            written = {(folder / name).as_posix(): text for name, text in written.items()}
        return {name: text for name, text in written.items() if text != self.originals.get(name)}

    def diff(self, player: HostedProgram) -> bytes:
        """As `git apply` and `patch -p1` read it."""
        lines: list[bytes] = []
        for name, text in self.changed(player).items():
            old, new = (each.splitlines(True) for each in (self.originals.get(name, b""), text))
            lines += diff_bytes(unified_diff, old, new, f"a/{name}".encode(), f"b/{name}".encode())
        return b"".join(line + NO_LINE_END * (line[-1] not in b"\r\n") for line in lines)

    def keep(self, run: Run, player: HostedProgram) -> Path | None:
        """Put the diff and the changed files in a run's folder, and return the first of those."""
        run.keep(DIFF_FILE, self.diff(player))
        paths = [run.keep(f"{TUNED_FOLDER}/{n}", text) for n, text in self.changed(player).items()]
        return next(iter(paths), None)
