"""A handed-in file as Python 3 that can be run: itself if possible, and otherwise a copy."""

import re
from dataclasses import dataclass
from pathlib import Path

from classroom.submissions.files import CODE_SUFFIXES
from classroom.submissions.notebooks import notebook_modules, outside_colab
from evolve.players.copies import ORIGINALS, scratch_folder
from evolve.players.host.program_files import MODULE_SUFFIXES, ProgramFiles
from evolve.players.host.scaffold import Scaffold, project_folder
from evolve.players.python2.conversion import from_python_2, parse
from plytune_base.errors import InputError
from plytune_base.reading import decode, read_bytes

_CODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class Runnable:
    path: Path
    notes: tuple[str, ...] = ()  # how it differs from what was handed in


def code_stem(name: str) -> str | None:
    """A file's name without its suffix, if that is one of code."""
    suffix = next((each for each in CODE_SUFFIXES if name.lower().endswith(each)), None)
    return name[: -len(suffix)] if suffix else None


def source_of(file: Path) -> str:
    """All the code in a file, to be searched. A file that cannot be read has none."""
    try:
        data = read_bytes(file)
        return "\n".join(_modules_in(file, data).values())
    except InputError:
        return ""


def program_files(file: Path) -> ProgramFiles:
    """The files of a program as it was handed in, of which some may be notebooks."""
    return ProgramFiles.of(file, source_of, tuple(dict.fromkeys(MODULE_SUFFIXES + CODE_SUFFIXES)))


def runnable(course: Scaffold, file: Path) -> Runnable:
    """The file, or a converted copy with the modules and data that it needs. Nothing is run."""
    program = program_files(file)
    code = [m for m in program.modules if code_stem(m.name) and m.is_relative_to(program.root)]
    converted = {module: _as_python_3(module) for module in code}
    # The host replaces a scaffold that does not load, so that alone calls for no copy.
    scaffold = {project_folder(program.main) / name for name in course.scaffold_files}
    if not any(converted[m][1] for m in code if m == program.main or m not in scaffold):
        return Runnable(file.absolute())
    folder = scratch_folder()
    main = program.copy_to(folder)
    for module, (texts, _) in reversed(converted.items()):  # the player's own cells come last
        for name, data in texts.items():
            copy = program.place_in(folder, module).with_name(name)
            copy.write_bytes(data)
            ORIGINALS[copy] = module
    notes = tuple(note for _, notes in converted.values() for note in notes)
    return Runnable(main.with_name(_player_module(course, program.main)), notes)


def _player_module(course: Scaffold, file: Path) -> str:
    """The file's own code, unless a notebook has a cell write the player to another file."""
    modules = _modules_in(file, read_bytes(file))
    return max(modules, key=lambda name: course.defines_player(modules[name]))


def _as_python_3(file: Path) -> tuple[dict[str, bytes], list[str]]:
    """The modules that a file stands for, by name, and notes on what had to be changed."""
    data, notes = read_bytes(file), []
    modules = _modules_in(file, data)
    if file.suffix.lower() == ".ipynb":
        notes.append(f"the code cells of {file.name} were run as one file")
    elif file.suffix.lower() != ".py":
        notes.append(f"{file.name} was run as {next(iter(modules))}")
    for name, source in modules.items():
        if (local := outside_colab(source)) != source:
            modules[name] = source = local
            notes.append(f"the lines of {file.name} that need Colab or Jupyter were left out")
        if converted := from_python_2(source):
            modules[name] = converted
            notes.append(f"{file.name} is not Python 3, so a copy was converted from Python 2")
        elif not notes and not parse(data) and parse(source):
            notes.append(f"{file.name} is not UTF-8, so a copy was saved as UTF-8")
    if not notes:
        return {file.name: data}, []
    return {name: _CODING.sub(r"\1utf-8", text).encode() for name, text in modules.items()}, notes


def _modules_in(file: Path, data: bytes) -> dict[str, str]:
    name, text = f"{code_stem(file.name)}.py", decode(data, file.name)
    return (
        notebook_modules(file.name, name, text) if file.suffix.lower() == ".ipynb" else {name: text}
    )
