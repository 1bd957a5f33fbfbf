"""Othello games as PGN, as a transcript on each line, and as WTHOR. None of them writes a pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games import grid
from games.othello import START
from games.othello.rules import PASS
from games.records import ggf, wthor
from games.records.notation import Notation
from games.records.record import GameRecord, Thought, final_result
from games.records.retrace import line_to
from games.records.scanner import DASH, GAP, PASSING, WrittenGame

TRANSCRIPTS_SUFFIX = ".txt"


class OthelloNotation(Notation):
    move_pattern = r"[a-h][1-8](?![0-9])"
    result_pattern = (
        rf"(?<![0-9][0-9]{DASH})[0-9][0-9]?{GAP}{DASH}{GAP}[0-9][0-9]?(?!{DASH}[0-9])"  # no date
        r"|:[ ][+-][0-9][0-9](?:[ ][0-9]+)?(?=\s*?$)"  # Logistello's margin
    )
    # What follows an OBF board's semicolon is a comment, unless it is nothing but moves.
    board_pattern = (
        rf"(?:(?=(?:[-.*]{GAP}){{0,63}}[xo])(?:[xo*.-]{GAP}){{64}}[xo*]"
        rf"(?:;(?!(?:{GAP}(?:[a-h][1-8]|{PASSING})){{2,}}+{GAP}$)[^\n]*)?)|{Notation.board_pattern}"
    )

    def games_in(self, data: bytes, suffix: str) -> Iterator[WrittenGame]:
        if suffix == wthor.SUFFIX or wthor.is_wthor(data):
            return wthor.decode(data)
        return super().games_in(data, suffix)

    def games_in_text(self, text: str) -> Iterator[WrittenGame]:
        return ggf.decode(text) if ggf.BEGINNING.search(text) else super().games_in_text(text)

    def after(self, opening: GameRecord, record: GameRecord) -> GameRecord:
        if opening.start != START:
            return record
        return replace(record, start=START, moves=opening.moves + record.moves)

    def encode_game(self, record: GameRecord, suffix: str) -> bytes:
        record = _from_the_start(record)
        if suffix not in (wthor.SUFFIX, TRANSCRIPTS_SUFFIX):
            return super().encode_game(record, suffix)
        if record.start != START:
            return b""
        if suffix == wthor.SUFFIX:
            return wthor.encode_game(self._squares(record), self._score(record))
        return f"{self._transcript(record)}\n".encode()

    def join(self, parts: Sequence[bytes], suffix: str, notes: list[str]) -> bytes:
        if suffix not in (wthor.SUFFIX, TRANSCRIPTS_SUFFIX):
            return super().join(parts, suffix, notes)
        if left_out := parts.count(b""):
            notes.append(
                f"{left_out} games are not saved: no moves were found that reach their openings. "
                "A .pgn file can hold them."
            )
        header = wthor.header(len(parts) - left_out) if suffix == wthor.SUFFIX else b""
        return header + b"".join(parts)

    def format_result(self, record: GameRecord) -> str:
        if not self._is_finished(record):
            return super().format_result(record)
        return f"{(score := self._score(record))}-{64 - score}"

    def setup_tags(self, record: GameRecord) -> dict[str, str]:
        return {} if record.start == START else super().setup_tags(record)

    def written(self, record: GameRecord) -> list[tuple[str, Thought]]:
        return [each for each in super().written(record) if each[0] != self.game.format_move(PASS)]

    def _squares(self, record: GameRecord) -> list[str]:
        return [move for move, _ in self.written(record)]

    def _transcript(self, record: GameRecord) -> str:
        result = "" if self._is_finished(record) else f" {self.format_result(record)}"
        return "".join(self._squares(record)) + result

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
