"""Chess, by the rules of python-chess, which is imported only when a game is made."""

from games.chess import position as fields
from games.chess.position import KINDS, NO_SQUARE, Position
from games.game import Game
from games.geometry import Cells, Geometry
from games.rules import Move


class Chess(Game):
    name = "chess"
    geometry = Geometry(
        8,
        8,
        kinds=KINDS,
        second_view=Geometry(8, 8).rigid_map(flipped=True),
        forward=((-1, 0), (1, 0)),
    )
    may_compile = False
    rules_version = 2  # a plugin's game of the same name has 1
    full_length = 62  # see `rules.progress`
    default_depth = 2
    learning_depth = 1
    slowdown = 5
    opening_plies = 6
    opening_margin = 50  # in hundredths of a pawn
    side_names = ("White", "Black")
    square_colours = ("#ecd9b4", "#96684a")
    piece_colours = Game.piece_colours[::-1]
    axes = ("87654321", "abcdefgh")
    has_home_rows = True

    def __init__(self, size: int | None = None) -> None:
        super().__init__(size)
        from games.chess import boards, notation, rules  # `boards` says what to install

        self.rule_modules = (rules, fields)
        self.boards = boards  # for a player's process, where plytune cannot be imported
        self._notation, self._rules = notation, rules

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Chess, ()  # modules cannot be pickled

    def start(self) -> Position:
        return self.parse_position("start")

    def parse_position(self, text: str) -> Position:
        return self._notation.parse_fen(text)

    def format_position(self, position: Position) -> str:
        return self.boards.shared_board(position).fen()

    def format_move(self, move: Move) -> str:
        """As UCI writes it, which needs no position."""
        return self.boards.chess_move(move).uci()

    def parse_move(self, position: Position, text: str) -> Move:
        """In SAN or in UCI's notation."""
        return self._notation.read_move(position, text) or super().parse_move(position, text)

    def rows(self, position: Position) -> list[str]:
        """White's pieces are capitals."""
        symbols = self.geometry.symbols
        return ["".join(symbols[code] for code in row) for row in self.cells(position)]

    def with_cells(self, position: Position, cells: Cells) -> Position:
        sets = self.geometry.pieces_of(cells, position.side)
        own, enemy = sets[::2], sets[1::2]
        kinds = map(int.__or__, own, enemy)
        rest = (position.castling, NO_SQUARE, position.idle_plies, position.move_number)
        return Position._make((sum(own), sum(enemy), position.side, *kinds, *rest))

    def path(self, move: Move) -> list[int]:
        made = self.boards.chess_move(move)
        return [square ^ self.boards.OTHER_RANK for square in (made.from_square, made.to_square)]

    def describe_end(self, position: Position) -> str:
        return "checkmate" if self._rules.final_margin(position) else "stalemate"

    def describe_draw(self, position: Position) -> str:
        if self._rules.lacks_material(position):
            return "insufficient material"
        is_idle = position.idle_plies >= self._rules.FIFTY_MOVES
        return "the fifty-move rule" if is_idle else "threefold repetition"

    def ending(self, position: Position) -> str:
        return self.describe_end(position)

    def counters(self, position: Position, plies: int) -> tuple[int, int]:
        return position.move_number - 1, position.idle_plies
