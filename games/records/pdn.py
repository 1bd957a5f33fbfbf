"""Checkers games in PDN."""

import re
from dataclasses import replace

from games import grid
from games.checkers.notation import NUMBERS, path_of
from games.records.notation import Notation
from games.records.record import GameRecord, final_result
from games.records.scanner import DASH, GAP, WrittenGame
from games.rules import Move, Position
from plytune_base.errors import InputError

ENGLISH_DRAUGHTS = "21"
CONVINCING = 3  # the evidence, in games, that a file writes White's score first


class Pdn(Notation):
    move_pattern = rf"[0-9]+(?:{GAP}(?:{DASH}|[x:\u00d7]){GAP}[0-9]+)+"
    board_pattern = r"\b[BW](?::[BW](?:K?[0-9]{1,2}(?:-[0-9]{1,2})?,?){0,32}+){2}(?![\w:,])"

    def replay(self, written: WrittenGame) -> GameRecord:
        game_type = written.tags.get("gametype", "").partition(",")[0].strip()
        if game_type.isdigit() and game_type != ENGLISH_DRAUGHTS:
            raise InputError(f"Its GameType is {game_type}, not {ENGLISH_DRAUGHTS} (English).")
        return super().replay(written)

    def read_move(self, position: Position, text: str) -> list[Move]:
        """People mix up `x` and `-`, and leave out the squares that a jump passes through."""
        squares = [int(number) for number in re.findall("[0-9]{1,9}", text)]
        legal = self.game.legal_moves(position)
        paths = {move: [NUMBERS[square] for square in path_of(move)] for move in legal}
        fitting = [move for move in legal if paths[move] == squares]
        fitting = fitting or [move for move in legal if _abbreviates(squares, paths[move])]
        if len(fitting) > 1:
            options = " or ".join(map(self.game.format_move, fitting))
            raise InputError(f"{text!r} could be {options}.")
        return fitting or super().read_move(position, text)

    def settle_results(self, records: list[GameRecord], notes: list[str]) -> list[GameRecord]:
        """Programs disagree on whose win `1-0` is. It is Black's, unless the games say not."""
        decisive = [record for record in records if record.result in (0, 1)]
        evidence = sum(self._lead(each) * (1 if each.result else -1) for each in decisive)
        if evidence <= -CONVINCING:
            records = [r if r.result is None else replace(r, result=1 - r.result) for r in records]
            notes.append("The last positions show that 1-0 is a win for White in this file.")
        return super().settle_results(records, notes)

    def setup_tags(self, record: GameRecord) -> dict[str, str]:
        fen = {} if record.start == self.game.start() else super().setup_tags(record)
        return {"GameType": ENGLISH_DRAUGHTS, **fen}

    def _lead(self, record: GameRecord) -> int:
        """How much the last position suggests that Black won: from -CONVINCING to CONVINCING."""
        position = record.positions(self.game)[-1]
        if (result := final_result(self.game, position)) is not None:
            return CONVINCING if result else -CONVINCING
        black, white = (pieces.bit_count() for pieces in grid.by_colour(position))
        return (black > white) - (black < white)


def _abbreviates(squares: list[int], path: list[int]) -> bool:
    between = iter(path[1:-1])
    has_same_ends = (squares[0], squares[-1]) == (path[0], path[-1])
    return has_same_ends and all(square in between for square in squares[1:-1])
