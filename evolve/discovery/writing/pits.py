"""Where among the things that an evaluator sees are Kalah's pits and stores."""

from collections.abc import Sequence

from evolve.discovery.writing.sight import Grid, SeenBoard, Sight
from games.grid import by_colour
from games.kalah import rules

Places = list[tuple[int, ...]]  # the indices of a side's pits, in the order of sowing


def find_pits(sight: Sight) -> SeenBoard | None:
    """They may lie by colour, or always with the side whose score it is in the same place."""
    favoured = [each.side for each in sight.sightings]
    seeds = [[*map(rules.unpacked, by_colour(each.position))] for each in sight.sightings]
    _, names = next(sight.telling(favoured), ("", {0: "0", 1: "1"}))
    for path, grids in sight.grids():
        for turns in ([0] * len(favoured), favoured):
            rows = [each[:: -1 if turn else 1] for each, turn in zip(seeds, turns, strict=True)]
            south, north = (_places(grids, [each[side] for each in rows]) for side in (0, 1))
            if not (south and north):
                continue
            argument, grid = sight.split(path)
            first, second = ("0", "1") if any(turns) else (names[0], names[1])
            words = {
                "RISING": sight.piece(first),
                "FALLING": sight.piece(second),
                **_words("SOUTH", grid, south, len(grids[0])),
                **_words("NORTH", grid, north, len(grids[0])),
            }
            sides = [(second, first) if turn else (first, second) for turn in turns]
            return SeenBoard(argument, sides, words)
    return None


def _places(grids: Sequence[Grid], seeds: Sequence[Sequence[int]]) -> Places | None:
    """With the store last, if it is there."""
    columns = {tuple(str(grid.get(index)) for grid in grids): index for index in grids[0]}
    found = [columns.get(tuple(map(str, pit))) for pit in zip(*seeds, strict=True)]
    return [each for each in found if each] if all(found[: rules.PITS]) else None


def _words(side: str, grid: str, places: Places, cells: int) -> dict[str, str]:
    pits, stores = places[: rules.PITS], places[rules.PITS :]
    row, low, high = grid + _indexed(pits[0][:-1]), min(pits)[-1], max(pits)[-1]
    part = "" if cells == 2 * rules.PITS and pits[0][1:] else f"[{low or ''}:{high + 1}]"
    words = {f"{side}_PITS": f"{row}{part}{'[::-1]' * (pits[0] > pits[-1])}"}
    return words | {f"{side}_STORE": grid + _indexed(each) for each in stores}


def _indexed(index: Sequence[int]) -> str:
    return "".join(f"[{each}]" for each in index)
