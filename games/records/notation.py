"""Games as text with tags, after PGN. Konane uses this as it is, and the others refine it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from games import kalah
from games.game import Game
from games.records.record import RESULTS, GameRecord, Thought, final_result, result_of_margin
from games.records.scanner import DASH, GAP, PASSING, WrittenGame, scan
from games.records.table import table_rows
from games.rules import Move, Position
from plytune_base.errors import InputError, found_in
from plytune_base.reading import decode

EVENT = "plytune match"
UNBROKEN = "\N{NO-BREAK SPACE}"

_SCORES = re.compile(r"([0-9./]{1,9})[-:]([0-9./]{1,9})")
_MARGIN = re.compile(r": ?([+-]?[0-9]{1,2}(?:\.[0-9]+)?)(?: [0-9]+)?")


class Notation:
    colours = ("Black", "White")  # the tags that name the first and the second player
    move_pattern = rf"[0-9]{GAP},{GAP}[0-9](?:{GAP}{DASH}{GAP}[0-9]{GAP},{GAP}[0-9])?"
    result_pattern = rf"[012]{GAP}{DASH}{GAP}[012]"
    board_pattern = r"(?:[BW.]{4,19}/){3,18}[BW.]{4,19}[ \t]+[BW]\b"  # one that moves may follow

    def __init__(self, game: Game) -> None:
        self.game = game

    def games_in(self, data: bytes, suffix: str) -> Iterator[WrittenGame]:
        """The games in the contents of a file with that suffix."""
        return self.games_in_text(decode(data))

    def games_in_text(self, text: str) -> Iterator[WrittenGame]:
        rows = list(table_rows(text, self.colours))
        for row, moves in rows:
            for written in self.scan(moves):
                row.moves += written.moves
                row.tags = written.tags | row.tags
                row.result, row.problem = written.result, row.problem or written.problem
            yield row
        for written in () if rows else self.scan(text):
            yield from self._separated(written)

    def scan(self, text: str) -> Iterator[WrittenGame]:
        return scan(text, self.move_pattern, self.result_pattern, self.board_pattern)

    def _separated(self, written: WrittenGame) -> list[WrittenGame]:
        """A numbered list looks like one game, but its lines replay apart and not together."""
        if written.tags or written.problem or len(written.lines) < 2 or self._replays(written):
            return [written]
        lines = [WrittenGame(f"line {n}", moves=each) for n, each in written.lines.items() if each]
        if 2 * sum(map(self._replays, lines)) <= len(lines):
            return [written]
        lines[-1].result = written.result
        return lines

    def _replays(self, written: WrittenGame) -> bool:
        try:
            self.replay(written)
        except InputError:
            return False
        return True

    def replay(self, written: WrittenGame) -> GameRecord:
        """The game with its result as written. Raises InputError if it does not replay."""
        if written.problem:
            raise InputError(written.problem)
        fen = written.tags.get("fen")
        if not (written.moves or fen):
            raise InputError("It has no moves.")
        start = position = self.game.parse_position(fen) if fen else self.game.start()
        moves = []
        for number, text in enumerate(written.moves, start=1):
            with found_in(f"Ply {number}"):
                for move in self.read_ply(position, text):
                    moves.append(move)
                    position = self.game.play(position, move)
        stated = (_read_result(text) for text in (written.tags.get("result", ""), written.result))
        result = next((each for each in stated if each is not None), None)
        first, second = (written.tags.get(colour.lower(), "?") for colour in self.colours)
        return GameRecord(start, tuple(moves), result, (first, second))

    def read_ply(self, position: Position, text: str) -> list[Move]:
        """What is played for one written move or pass."""
        is_pass = re.fullmatch(PASSING, text, re.IGNORECASE)
        return self._passes(position) if is_pass else self.read_move(position, text)

    def _passes(self, position: Position) -> list[Move]:
        """Some programs write a pass where there is none, as at the end of a game."""
        return [m for m in self.game.legal_moves(position) if self.game.format_move(m) == "pass"]

    def read_move(self, position: Position, text: str) -> list[Move]:
        """The move, after a forced pass that was left unwritten."""
        passes = self._passes(position)
        if passes and passes == self.game.legal_moves(position):
            return [*passes, self.game.parse_move(self.game.play(position, *passes), text)]
        return [self.game.parse_move(position, text)]

    def settle_results(self, records: list[GameRecord], notes: list[str]) -> list[GameRecord]:
        """A finished game's own result prevails over the written one."""
        finals = (final_result(self.game, each.positions(self.game)[-1]) for each in records)
        return [
            record if final is None else replace(record, result=final)
            for record, final in zip(records, finals, strict=True)
        ]

    def encode(self, records: Sequence[GameRecord], suffix: str, notes: list[str]) -> bytes:
        """The contents of a file with that suffix."""
        return self.join([self.encode_game(each, suffix) for each in records], suffix, notes)

    def encode_game(self, record: GameRecord, suffix: str) -> bytes:
        """One game's part of such a file, or nothing if the file cannot hold it."""
        return self.format(record).encode(errors="replace")

    def join(self, parts: Sequence[bytes], suffix: str, notes: list[str]) -> bytes:
        return b"\n".join(parts)

    def after(self, opening: GameRecord, record: GameRecord) -> GameRecord:
        """The game as it is saved, given the moves that led to its start."""
        return record

    def format(self, record: GameRecord) -> str:
        result = self.format_result(record)
        players = dict(zip(self.colours, record.players, strict=True))
        tags = {"Event": EVENT, **players, "Result": result, **self.setup_tags(record)}
        tags |= record.tags
        words = ["1..."] if record.start.side else []
        for ply, (move, thought) in enumerate(self.written(record), start=record.start.side):
            words.append(move if ply % 2 else f"{ply // 2 + 1}. {move}")
            if comment := thought.comment():
                words.append(f"{{{comment}}}".replace(" ", UNBROKEN))
        lines = textwrap.wrap(" ".join([*words, result]), 80, break_on_hyphens=False)
        moves = (line.replace(UNBROKEN, " ") for line in lines)
        return "\n".join([*(_format_tag(*tag) for tag in tags.items()), "", *moves, ""])

    def format_result(self, record: GameRecord) -> str:
        return RESULTS[record.result]

    def setup_tags(self, record: GameRecord) -> dict[str, str]:
        return {"FEN": self.game.format_position(record.start)}

    def written(self, record: GameRecord) -> list[tuple[str, Thought]]:
        """The moves that a file shows."""
        moves = map(self.game.format_move, record.moves)
        return list(zip(moves, record.all_thoughts, strict=True))


def _read_result(text: str) -> float | None:
    """For whoever's score comes first, as in `1-0`, `2-0`, `21-43` or the margin `: -22`."""
    if margin := _MARGIN.fullmatch(text):
        return result_of_margin(float(margin[1]))
    if not (scores := _SCORES.fullmatch(text.replace("½", "1/2").replace(" ", ""))):
        return None
    try:
        first, second = map(Fraction, scores.groups())
    except (ValueError, ZeroDivisionError):
        return None
    return result_of_margin(float(first - second)) if first or second else None


def _format_tag(key: str, value: str) -> str:
    escaped = re.sub(r'["\\\]]', r"\\\g<0>", " ".join(value.split()))
    return f'[{key} "{escaped}"]'


class Squares(Notation):
    """A move is a letter and a number, as in gomoku."""

    move_pattern = r"[a-z][0-9][0-9]?(?![0-9])"


class Digits(Notation):
    """A move is one digit, as in Connect Four, and a game is often written as `4453`."""

    move_pattern = rf"(?![0-9]+{GAP}\.)[0-9]"


class KalahNotation(Digits):
    board_pattern = kalah.POSITION


class AnyWords(Notation):
    """For a user's game, in which any word may be a move."""

    move_pattern = r"(?![0-9]+\.)[^\s(){}\[\];]+"
    board_pattern = "(?!)"
