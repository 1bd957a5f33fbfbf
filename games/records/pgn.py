"""Chess games in PGN, and positions in EPD with or without their games' results."""

import re
from collections.abc import Iterator
from dataclasses import replace

from games.records.notation import EVENT, Notation
from games.records.record import GameRecord
from games.records.scanner import DASH, GAP, WrittenGame, spelling
from games.records.table import TITLE_LINES, table_rows
from games.rules import Move, Position
from plytune_base.errors import InputError

CENTIPAWNS = 100
STANDARD = ("", "standard", "chess", "normal", "from position")  # as the tag Variant

_LINE = re.compile(
    r"(?:position )?(?:fen )?\"?(?P<fen>(?:\w+/){7}\w+ [wb]\b(?: [-\w]+ (?:-|[a-h][36]))?"
    r"(?:(?: [0-9]+(?![-./0-9])){1,2})?)(?P<rest>.*)"
)
_COUNTER = re.compile(r" (?:hmvc|fmvn) [0-9]+;")
_LABEL = re.compile(r"(?<![\w.-])(?:1-0|0-1|1/2-1/2|1\.0|0\.[05]|(?<=\[)[01])(?=[\]\";]* *$|\";)")
_RESULTS = {"1.0": "1-0", "1": "1-0", "0.5": "1/2-1/2", "0.0": "0-1", "0": "0-1"}


class Pgn(Notation):
    colours = ("White", "Black")
    move_pattern = (
        rf"(?:[O0](?:{DASH}[O0]){{1,2}} | --"
        rf" | [KQRBN\u2654-\u265f]?[a-h]?[1-8]?(?:x|{DASH})?[a-h][1-8](?:=?[QRBN])?)"
        rf"(?!\w)[+\#]*(?:{GAP}e\.p\.)?"
    )
    result_pattern = rf"1{GAP}{DASH}{GAP}0|0{GAP}{DASH}{GAP}1"
    board_pattern = "(?!)"

    def games_in_text(self, text: str) -> Iterator[WrittenGame]:
        head = text.split("\n", TITLE_LINES)[:TITLE_LINES]
        is_epd = any(_LINE.match(spelling(line)) for line in head)
        if not is_epd or any(table_rows("\n".join(head), self.colours)):
            yield from super().games_in_text(text)
            return
        for number, line in enumerate(map(spelling, text.split("\n")), start=1):
            if line and line[0] not in "#%;":
                yield replace(self._position_on(line), place=f"line {number}")

    def _position_on(self, line: str) -> WrittenGame:
        """It may be followed by EPD's operations, by a result, or by moves."""
        if not (found := _LINE.match(line)):
            problem = f"{line[:80]!r} is no FEN or EPD. Begin a title or a comment with #."
            return WrittenGame("", {"result": ""}, problem=problem)
        fen, rest = found["fen"], found["rest"].removeprefix(" moves")
        written = WrittenGame("")
        if re.match(rf"[ .0-9]*(?:{self.move_pattern})[^;\"]*$", rest, re.VERBOSE):
            written = next(self.scan(rest))
        label = _LABEL.search(rest)
        result = _RESULTS.get(label[0], label[0]) if label else ""
        return replace(
            written, tags={"fen": fen + "".join(_COUNTER.findall(rest)), "result": result}
        )

    def replay(self, written: WrittenGame) -> GameRecord:
        if (variant := written.tags.get("variant", "")).lower() not in STANDARD:
            raise InputError(f"Its Variant is {variant}, not standard chess.")
        return super().replay(written)

    def read_move(self, position: Position, text: str) -> list[Move]:
        return [self.game.parse_move(position, text)]

    def after(self, opening: GameRecord, record: GameRecord) -> GameRecord:
        return replace(record, start=opening.start, moves=opening.moves + record.moves)

    def format(self, record: GameRecord) -> str:
        import chess.pgn  # only now is it sure to be installed

        from games.chess.boards import board_of, chess_move

        game = chess.pgn.Game()
        game.headers.update(zip(self.colours, record.players, strict=True))
        game.headers.update(record.tags, Event=EVENT, Result=self.format_result(record))
        game.setup(board_of(record.start))
        node: chess.pgn.GameNode = game
        for move, thought in zip(record.moves, record.all_thoughts, strict=True):
            node = node.add_variation(chess_move(move), comment=thought.comment(CENTIPAWNS))
        return game.accept(chess.pgn.StringExporter()) + "\n"
