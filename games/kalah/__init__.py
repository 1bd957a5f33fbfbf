"""Kalah with six pits a side and four seeds in each."""

import re

from games import grid
from games.game import Game
from games.geometry import Cells, Geometry
from games.kalah import rules
from games.kalah.rules import PASS, PITS, SEEDS, STORE, Position
from plytune_base.errors import InputError

_ROW = "[ ]*,[ ]*".join(["([0-9]{1,3})"] * STORE)
POSITION = rf"{_ROW}[ ]*/[ ]*{_ROW}[ \t]+([sn])([ ]+pass)?\b"


class Kalah(Game):
    name = "kalah"
    rule_modules = (rules,)
    rules_version = 2  # a plugin's game of the same name has 1
    sizes = (PITS,)
    geometry = Geometry(2, PITS + 2, kinds=(), counts=True)
    full_length = 42  # the other seeds are usually still in one side's pits
    usual_plies = 50
    opening_plies = 8
    side_names = ("South", "North")
    axes = None

    def start(self) -> Position:
        row = rules.packed([SEEDS // (2 * PITS)] * PITS)
        return Position(row, row, 0, 0)

    def parse_position(self, text: str) -> Position:
        if not (found := re.fullmatch(POSITION, text.strip().lower())):
            raise InputError(
                "A position is South's six pits and store, North's, and the side to sow, as in "
                "4,4,4,4,4,4,0/4,4,4,4,4,4,0 S."
            )
        *numbers, letter, passing = found.groups()
        seeds, sower = [*map(int, numbers)], "sn".index(letter)
        if sum(seeds) != SEEDS:
            raise InputError(f"The position has {sum(seeds)} seeds, but the game has {SEEDS}.")
        south, north = rules.packed(seeds[:STORE]), rules.packed(seeds[STORE:])
        return Position(*grid.by_turn(south, north, sower ^ bool(passing)), sower)

    def format_position(self, position: Position) -> str:
        rows = (",".join(map(str, rules.unpacked(row))) for row in grid.by_colour(position))
        passing = " pass" * (position.side != position.sower)
        return f"{'/'.join(rows)} {'SN'[position.sower]}{passing}"

    def format_move(self, move: int) -> str:
        return "pass" if move == PASS else str(move)

    def cells(self, position: Position) -> Cells:
        return rules.cells(position)

    def with_cells(self, position: Position, cells: Cells) -> Position:
        return rules.from_cells(cells, position.side, position.sower)

    def rows(self, position: Position) -> list[str]:
        north, south = ([f"{seeds:2}" for seeds in row] for row in self.cells(position))
        return [" ".join(north[:-1]), " ".join(["  ", *south[1:]])]

    def draw(self, position: Position) -> str:
        north, south = self.rows(position)
        pits = [f"{pit:2}" for pit in range(1, PITS + 1)]
        lines = [f"pit       {' '.join(reversed(pits))}", f"North  {north}", f"South  {south}"]
        return "\n".join([*lines, f"pit       {' '.join(pits)}"])

    def describe_end(self, position: Position) -> str:
        fewer, more = sorted(map(rules.total_of, (position.own, position.enemy)))
        return f"{more} seeds to {fewer}"
