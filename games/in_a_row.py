"""The notation of games in which the sides add stones in turn, to be the first with a row."""

from abc import abstractmethod

from games import grid, rules
from games.game import Game
from games.geometry import Cells
from games.rules import Position
from plytune_base.errors import InputError


class InARow(Game):
    rules_version = 2  # a plugin's game of the same name has 1

    @abstractmethod
    def set_up(self, own: int, enemy: int, side: int) -> Position: ...

    def start(self) -> Position:
        return self.set_up(0, 0, 0)

    def parse_position(self, text: str) -> Position:
        geometry = self.geometry
        stones = grid.parse_stones(text, geometry.rows, geometry.columns, geometry.stride)
        position = self.set_up(*grid.by_turn(*stones))
        if self._has_lost(self.rule(rules.swap_sides)(position)):
            raise InputError(
                f"The position is impossible: {self.side_names[position.side]} has "
                f"{geometry.line} in a row, so it cannot be that side's move."
            )
        return position

    def format_position(self, position: Position) -> str:
        return f"{'/'.join(self.rows(position))} {'BW'[position.side]}"

    def rows(self, position: Position) -> list[str]:
        symbols = self.geometry.symbols
        return ["".join(symbols[code] for code in row) for row in self.cells(position)]

    def with_cells(self, position: Position, cells: Cells) -> Position:
        own, enemy = self.geometry.pieces_of(cells, position.side)
        return self.set_up(own, enemy, position.side)

    def path(self, move: int) -> list[int]:
        return [move]

    def describe_end(self, position: Position) -> str:
        return f"{self.geometry.line} in a row" if self._has_lost(position) else "the board is full"

    def _has_lost(self, position: Position) -> bool:
        return self.rule(rules.final_margin)(position) < 0
