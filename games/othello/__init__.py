"""Othello, with passes."""

import re

from games import grid
from games.game import Game
from games.geometry import Geometry
from games.othello import closing, rules
from games.othello.rules import PASS, Position
from plytune_base.errors import InputError, found_in

START = Position(own=0x0000_0008_1000_0000, enemy=0x0000_0010_0800_0000, side=0)
CENTRE = START.own | START.enemy

_OBF_LINE = re.compile(r"((?:[xo*.-]\s*+){64})([xo*])\s*(;.*)?", re.DOTALL)
_EDAX_FEN = re.compile(r"((?:[pP1-8]{1,8}/){7}[pP1-8]{1,8})\s+([bw])(?:\s[-\s0-9]*)?")
_MOVE = re.compile(r"[a-h][1-8]|pass")


class Othello(Game):
    name = "othello"
    rule_modules = (rules, closing)
    geometry = Geometry(8, 8).fully_symmetric()
    full_length = 60
    opening_plies = 10
    perft_counts_finished_games = True  # as the published counts do
    square_colours = ("#2f8259", "#2b7a53")
    axes = ("12345678", "abcdefgh")

    def start(self) -> Position:
        return START

    def parse_position(self, text: str) -> Position:
        """Read rows and a side, an OBF line, Edax's FEN, or a transcript."""
        if fen := _EDAX_FEN.fullmatch(text.strip()):  # rank 8 comes first, and `p` is Black
            symbols = {"p": "B", "P": "W"} | {str(run): "." * run for run in range(1, 9)}
            ranks = fen[1].translate(str.maketrans(symbols)).split("/")
            text = f"{'/'.join(reversed(ranks))} {fen[2]}"
        text = text.strip().lower()
        if obf := _OBF_LINE.fullmatch(text):
            rows = re.findall(".{8}", "".join(obf[1].split()))
            black, white = grid.squares_marked(rows, "x*"), grid.squares_marked(rows, "o")
            side = int(obf[2] == "o")
        elif "/" in text:
            black, white, side = grid.parse_stones(text, self.size)
        else:
            return self._replay(text)
        if CENTRE & ~(black | white):
            raise InputError("The position is impossible: d4, e4, d5 and e5 are never empty.")
        return Position(*grid.by_turn(black, white, side))

    def format_position(self, position: Position) -> str:
        return grid.format_stones(position, self.size)

    def format_move(self, move: int) -> str:
        return "pass" if move == PASS else f"{'abcdefgh'[move & 7]}{(move >> 3) + 1}"

    def rows(self, position: Position) -> list[str]:
        return grid.stone_rows(position, self.size)

    def describe_end(self, position: Position) -> str:
        fewer, more = sorted(discs.bit_count() for discs in (position.own, position.enemy))
        return f"{more} discs to {fewer}"

    def _replay(self, transcript: str) -> Position:
        if _MOVE.sub("", transcript).strip() or not transcript:
            raise InputError(
                "An Othello position is eight rows joined by '/' and the side to move, "
                "a transcript such as f5d6c3, or an OBF line."
            )
        position = START
        for number, name in enumerate(_MOVE.findall(transcript), start=1):
            if name != "pass" and self.legal_moves(position) == [PASS]:
                position = self.play(position, PASS)
            with found_in(f"Move {number} of the transcript"):
                position = self.play(position, self.parse_move(position, name))
        return position
