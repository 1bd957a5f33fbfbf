"""A handed-in file as Python 3 that can be run: itself if possible, and otherwise a copy."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from classroom import Course
from classroom.program_files import MODULE_SUFFIXES, ProgramFiles, project_folder
from experiments.submissions.files import scratch_folder
from experiments.submissions.python2 import from_python_2, parse
from plytune_base.errors import InputError
from plytune_base.reading import decode, read_bytes

CODE_SUFFIXES = (".py.txt", ".py", ".ipynb")

_WRITE_FILE = re.compile(r"\s*%%(?:write)?file +(?:-a +)?([\w-]+\.py) *\n")
_MAGIC = re.compile(r"(?m)^([ \t]*)([%!]+[A-Za-z].*|[\w.]+\?+)$")
_CODING = re.compile(r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")

_originals: dict[Path, Path] = {}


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


def runnable(course: Course, file: Path) -> Runnable:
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
            _originals[copy] = module
    notes = tuple(note for _, notes in converted.values() for note in notes)
    return Runnable(main.with_name(_player_module(course, file)), notes)


def original_of(file: Path) -> Path:
    """The file that `runnable` made a module from. Any other file is its own original."""
    return _originals.get(file, file)


def _player_module(course: Course, file: Path) -> str:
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
        if converted := from_python_2(source):
            modules[name] = converted
            notes.append(f"{file.name} is not Python 3, so a copy was converted from Python 2")
        elif not notes and not parse(data) and parse(source):
            notes.append(f"{file.name} is not UTF-8, so a copy was saved as UTF-8")
    if not notes:
        return {file.name: data}, []
    return {name: _CODING.sub(r"\1utf-8", text).encode() for name, text in modules.items()}, notes


def _modules_in(file: Path, data: bytes) -> dict[str, str]:
    name = f"{code_stem(file.name)}.py"
    text = decode(data, file.name)
    if file.suffix.lower() != ".ipynb":
        return {name: text}
    modules = {name: ""}
    try:
        for cell in json.loads(text)["cells"]:
            source = "".join(cell["source"]).encode(errors="replace").decode()
            if cell["cell_type"] != "code":
                modules[name] += re.sub("(?m)^", "# ", source.replace("\r", "")) + "\n"
            elif written := _WRITE_FILE.match(source):
                modules[written[1]] = source[written.end() :] + "\n"
            else:
                modules[name] += _without_magics(source) + "\n"
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(
            f"{file.name} is not a notebook that Jupyter could open. Save it again, or as .py."
        ) from None
    return modules


def _without_magics(cell: str) -> str:
    """Lines such as `%time` and `!pip` are for Jupyter, and so is a whole `%%bash` cell."""
    if re.match(r"\s*%%(?!time|capture|prun)", cell):
        return re.sub("(?m)^", "# ", cell)
    return cell if parse(cell) else _MAGIC.sub(r"\1pass  # \2", cell)
