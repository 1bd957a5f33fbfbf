"""Edits to the Python 3 that runs, carried over to the Python 2 file or the notebook behind it."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path

from evolve.players.constants.source import Source
from evolve.players.copies import original_of
from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.protocol import CELL_MARK
from evolve.players.python2.conversion import OLD_DIVISION, from_python_2
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes

_TOKEN = re.compile(rf"(?s){re.escape(OLD_DIVISION)}\(|[\w.]+|.")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_CELL_SOURCE = re.compile(rf'"source"\s*:\s*({_STRING}|\[(?:\s|,|{_STRING})*+\])')


class UserFiles:
    """The files that the user handed in, for a program whose modules may be converted copies."""

    def __init__(self, sources: Sequence[Source], main: Path) -> None:
        root = ProgramFiles.of(main).root
        self._sources = sources
        self.refused: set[str] = set()  # the names of those that edits could not be carried into
        self._originals = {each: original_of(each.path) for each in sources}
        self._data = {path: read_bytes(path) for path in self._originals.values()}
        self._folders = {
            each: each.path.parent.relative_to(root) if each.path.is_relative_to(root) else Path()
            for each in sources
        }

    def names(self, sources: Sequence[Source]) -> dict[Source, str]:
        """One file goes by its name, and several by their paths in the project."""
        paths = {each: self._folders[each] / self._originals[each].name for each in sources}
        is_one = len(set(paths.values())) == 1
        return {each: path.name if is_one else path.as_posix() for each, path in paths.items()}

    def written(self, texts: Mapping[Path, bytes]) -> dict[str, bytes]:
        """By name. A file that the edits cannot be carried into is the Python 3 that it runs as."""
        names = self.names([each for each in self._sources if each.path in texts])
        files: dict[str, bytes] = {}
        for source, name in names.items():
            original, text = self._originals[source], texts[source.path]
            data = files.get(name, self._data[original])  # a notebook may hold several modules
            if data == source.data:
                files[name] = text
            elif carried := _carried_over(source, text, data, original.suffix.lower() == ".ipynb"):
                files[name] = carried
            else:
                self.refused.add(name)
                files[Path(name).with_name(source.path.name).as_posix()] = text
        return files


def _carried_over(source: Source, text: bytes, original: bytes, is_notebook: bool) -> bytes | None:
    """None unless the result is sure to run as `text` does."""
    try:
        if is_notebook:
            return _in_notebook(source.data.decode(), text.decode(), original.decode()).encode()
        # As Latin-1, every byte stays what it is.
        before, after, own = (each.decode("latin-1") for each in (source.data, text, original))
        result = "".join(_merged(_lines(before), _lines(after), _lines(own))).encode("latin-1")
        readable = result.decode("utf-8-sig", errors="replace")
        converted = Source(source.path, (from_python_2(readable) or readable).encode())
        return result if _outline(converted) == _outline(Source(source.path, text)) else None
    except (LookupError, ValueError, InputError):
        return None


def _outline(source: Source) -> list[object]:
    """Its syntax without its strings, which may be in another encoding."""
    values = (node.value if isinstance(node, ast.Constant) else type(node) for node in source.nodes)
    return [value for value in values if not isinstance(value, str)]


def _in_notebook(before: str, after: str, notebook: str) -> str:
    cells = [cell["source"] for cell in json.loads(notebook.removeprefix("\ufeff"))["cells"]]
    found = list(_CELL_SOURCE.finditer(notebook))
    places = []
    for cell in cells:  # metadata may have a "source" too
        while json.loads((place := found.pop(0))[1]) != cell:
            pass
        places.append(place)
    olds, news = _cells_in(before), _cells_in(after)
    for number in sorted(olds, reverse=True):
        if olds[number] != news[number]:
            place, own = places[number - 1], _lines("".join(cells[number - 1]))
            lines = list(_merged(_lines(olds[number]), _lines(news[number]), own))
            raw = _as_json(lines, place[1], notebook.isascii())
            notebook = notebook[: place.start(1)] + raw + notebook[place.end(1) :]
    return notebook


def _cells_in(module: str) -> dict[int, str]:
    """By number, each with the cells of text that follow it as comments."""
    _, *parts = re.split(rf"(?m)^{CELL_MARK}(\d+)\n", module)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def _as_json(lines: Sequence[str], old: str, is_ascii: bool) -> str:
    """In the layout of the old value, whose unchanged lines stay as they were spelt."""
    if old.startswith('"'):
        return json.dumps("".join(lines), ensure_ascii=is_ascii)
    spelt = {json.loads(each): each for each in re.findall(_STRING, old)}
    opening, *commas, closing = re.split(_STRING, old)
    comma = commas[0] if commas else f",{opening[1:]}"
    items = (spelt.get(line) or json.dumps(line, ensure_ascii=is_ascii) for line in lines)
    return opening + comma.join(items) + closing


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def _merged(before: list[str], after: list[str], own: list[str]) -> Iterator[str]:
    """`own`, which matches `before` line for line, with the changes that `after` has."""
    ending = "\r\n" if own[0].endswith("\r\n") else "\n"
    has_tabs = any(line.startswith("\t") for line in own)
    lines: list[str] = []
    for _, start, end, first, last in _differences(before, after):
        if end - start == last - first:
            rows = zip(before[start:end], after[first:last], own[start:end], strict=False)
            lines += (_merged_line(*row) for row in rows)
            continue
        twins = dict(zip(before[start:end], own[start:end], strict=False))
        for line in after[first:last]:
            if close := get_close_matches(line, twins, 1):
                lines.append(_merged_line(close[0], line, twins.pop(close[0])))
                continue
            code = line.lstrip(" ")
            indent = line.removesuffix(code).replace(" " * 8, "\t" if has_tabs else " " * 8)
            lines.append(indent + code.rstrip() + ending)
    lines += own[len(before) :]
    for line in lines[:-1]:
        yield line if line.endswith(("\n", "\r")) else line + ending
    yield from lines[-1:]


def _merged_line(before: str, after: str, own: str) -> str:
    if before == after:
        return own
    old, new, mine = (_TOKEN.findall(each.rstrip("\r\n")) for each in (before, after, own))
    plain = [re.sub(r"^(\d+)[lL]$", r"\1", token) for token in mine]  # 20L is 20
    blocks = SequenceMatcher(None, old, plain, autojunk=False).get_matching_blocks()
    twins = {a + step: b + step for a, b, size in blocks for step in range(size)}
    for kind, start, end, first, last in reversed(_differences(old, new)):
        if kind == "insert":
            at = max((twins[each] + 1 for each in twins if each < start), default=0)
            mine[at:at] = new[first:last]
        elif kind != "equal":
            mine[twins[start] : twins[end - 1] + 1] = new[first:last]
    return "".join(mine) + own[len(own.rstrip("\r\n")) :]


def _differences(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
