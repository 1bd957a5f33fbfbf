"""Games in a spreadsheet's rows, under a header that names the columns."""

import csv
import re
from collections.abc import Iterator

from games.records.scanner import WrittenGame, spelling

TITLE_LINES = 10  # the most that may stand above the header

_MOVES = re.compile(r"(game[ _]?)?(moves|move[ _]?(list|text)|transcript|sequence)")
_START = re.compile(r"fen|position")
_RESULT = re.compile(r"((final|game)[ _]?)?(result|score|outcome|winner)")


def table_rows(text: str, colours: tuple[str, str]) -> Iterator[tuple[WrittenGame, str]]:
    """Each row's tags and the text of its moves. Nothing, if the text has no header."""
    winners = {colours[0].lower(): "1-0", colours[1].lower(): "0-1", "draw": "1/2-1/2"}
    lines = text.split("\n")
    for number, line in enumerate(lines[:TITLE_LINES], start=1):
        delimiter = max(",;\t", key=line.count)
        names = [spelling(name).strip('"').lower() for name in line.split(delimiter)]
        if len(names) > 1 and line[0] not in "#%" and any(map(_MOVES.fullmatch, names)):
            rows = csv.reader(lines[number:], delimiter=delimiter, skipinitialspace=True)
            try:
                for cells in rows:
                    if "".join(cells).strip():
                        yield _row(names, cells, delimiter, number + rows.line_num, winners)
            except csv.Error as error:
                yield WrittenGame(f"line {number + rows.line_num}", problem=f"{error}."), ""
            return


def _row(
    names: list[str], cells: list[str], delimiter: str, line: int, winners: dict[str, str]
) -> tuple[WrittenGame, str]:
    first = next(column for column, name in enumerate(names) if _MOVES.fullmatch(name))
    last = first + max(len(cells) - len(names), 0)  # moves may hold unquoted commas
    cells[first : last + 1] = [delimiter.join(cells[first : last + 1])]
    row = dict(zip(names, map(spelling, cells), strict=False))
    results = [cell for name, cell in row.items() if _RESULT.fullmatch(name) and cell]
    tags = {name: cell for name, cell in row.items() if name in ("black", "white")}
    tags["result"] = winners.get(results[0].lower(), results[0]) if results else ""
    if starts := [cell for name, cell in row.items() if _START.fullmatch(name) and cell]:
        tags["fen"] = starts[0]
    return WrittenGame(f"line {line}", tags), row.get(names[first], "")
