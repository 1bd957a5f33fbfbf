"""Othello games as PGN, as a transcript on each line, and as WTHOR. None of them writes a pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games import grid
from games.othello import START
from games.othello.rules import PASS
from games.records import wthor
from games.records.notation import Notation
from games.records.record import GameRecord, final_result
from games.records.retrace import line_to
from games.records.scanner import DASH, GAP, WrittenGame
from games.rules import Move, Position

TRANSCRIPTS_SUFFIX = ".txt"


class OthelloNotation(Notation):
    move_pattern = r"[a-h][1-8](?![0-9])"
    result_pattern = rf"[0-9][0-9]?{GAP}{DASH}{GAP}[0-9][0-9]?"

    def games_in(self, data: bytes, suffix: str) -> Iterator[WrittenGame]:
        if suffix == wthor.SUFFIX or wthor.is_wthor(data):
            return wthor.decode(data)
        return super().games_in(data, suffix)

    def read_move(self, position: Position, text: str) -> list[Move]:
        if self.game.legal_moves(position) == [PASS]:
            return [PASS, *super().read_move(self.game.play(position, PASS), text)]
        return super().read_move(position, text)

    def encode(self, records: Sequence[GameRecord], suffix: str, notes: list[str]) -> bytes:
        records = [_from_the_start(record) for record in records]
        if suffix not in (wthor.SUFFIX, TRANSCRIPTS_SUFFIX):
            return super().encode(records, suffix, notes)
        whole = [record for record in records if record.start == START]
        if left_out := len(records) - len(whole):
            notes.append(
                f"{left_out} games are not saved: no moves were found that reach their openings. "
                "A .pgn file can hold them."
            )
        if suffix == wthor.SUFFIX:
            return wthor.encode([(self.written_moves(each), self._score(each)) for each in whole])
        return "".join(f"{self._transcript(record)}\n" for record in whole).encode()

    def format_result(self, record: GameRecord) -> str:
        if not self._is_finished(record):
            return super().format_result(record)
        return f"{(score := self._score(record))}-{64 - score}"

    def setup_tags(self, record: GameRecord) -> dict[str, str]:
        return {} if record.start == START else super().setup_tags(record)

    def written_moves(self, record: GameRecord) -> list[str]:
        return [self.game.format_move(move) for move in record.moves if move != PASS]

    def _transcript(self, record: GameRecord) -> str:
        result = "" if self._is_finished(record) else f" {self.format_result(record)}"
        return "".join(self.written_moves(record)) + result

    def _is_finished(self, record: GameRecord) -> bool:
        return final_result(self.game, record.positions(self.game)[-1]) is not None

    def _score(self, record: GameRecord) -> int:
        """Black's discs. The winner gets the empty squares, and all 64 after a forfeit."""
        share = 0.5 if record.result is None else record.result
        if not self._is_finished(record):
            return round(64 * share)
        black, white = map(int.bit_count, grid.by_colour(record.positions(self.game)[-1]))
        return black + round((64 - black - white) * share)


def _from_the_start(record: GameRecord) -> GameRecord:
    line = line_to(record.start)
    return record if line is None else replace(record, start=START, moves=line + record.moves)
