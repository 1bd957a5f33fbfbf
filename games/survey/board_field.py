"""The field that holds a user's board, if `cells` only shows it: turned over, or in symbols."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from games.states import State, fields_of, flattened, refilled, replaced


@dataclass(frozen=True)
class BoardField:
    name: str
    places: tuple[int, ...]  # of each square in the flattened field
    values: dict[int, Hashable]  # what it holds for each code that has been seen

    def state_with(self, state: State, codes: Sequence[int]) -> State | None:
        if not self.values.keys() >= set(codes):
            return None
        cells = (self.values[code] for _, code in sorted(zip(self.places, codes, strict=True)))
        return replaced(state, **{self.name: refilled(getattr(state, self.name), cells)})


def find_board_field(
    states: Sequence[State], boards: Sequence[Sequence[int]], rows: int, columns: int
) -> BoardField | None:
    places = np.arange(rows * columns)
    layouts = places.reshape(rows, columns), places.reshape(columns, rows).T
    for name in fields_of(states[0]):
        held = [list(flattened(getattr(state, name))) for state in states]
        if any(len(each) != len(places) for each in held):
            continue
        for layout, down, right in product(layouts, (1, -1), (1, -1)):
            order = layout[::down, ::right].ravel().tolist()
            pairs = {
                (code, cells[place] if isinstance(cells[place], Hashable) else None)
                for cells, codes in zip(held, boards, strict=True)
                for code, place in zip(codes, order, strict=True)
            }
            if len(pairs) == len(values := dict(pairs)) == len(set(values.values())):
                return BoardField(name, tuple(order), values)
    return None
