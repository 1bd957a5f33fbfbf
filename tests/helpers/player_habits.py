"""One small player file for each habit of real ones, with the verdict that it must get.

`habit.write(folder)` puts the files in a folder of their own and returns the entry's path.
The verdicts hold at `DEPTH`, with `MEMORY_MB`, under any time limit.
"""

from dataclasses import dataclass, field

from kit_support import write_files

from classroom.kit import kit_files
from evolve.players.host.outcomes import Fault, LoadProblem

DEPTH = 3
MEMORY_MB = 128
SCAFFOLD = kit_files("konane")["konane.py"]


@dataclass(frozen=True)
class Habit:
    name: str
    source: str
    verdict: Fault | LoadProblem | None = None  # None: it plays legal moves
    says: str = ""  # part of the reason, or of a note when it plays
    line: int | None = None
    course: str = "konane"
    file: str = ""
    beside: dict[str, str] = field(default_factory=dict)

    def write(self, folder):
        file = self.file or f"{self.name}.py"
        return write_files(folder / self.name, {**self.beside, file: self.source}) / file


def player_class(thinking="pass", name="MinimaxPlayer"):
    """A Konane player that runs `thinking`, on its line 12, and then takes the first move."""
    thinking = thinking.replace("\n", "\n        ")
    return f"""
class {name}(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit

    def initialize(self, side):
        self.side, self.name = side, "{name}"

    def getMove(self, board):
        moves = self.generateMoves(board, self.side)
        {thinking}
        return moves[0] if moves else []
"""


def konane_file(thinking="pass", name="MinimaxPlayer", module="konane"):
    """`thinking` starts on line 13."""
    return f"from {module} import *\n" + player_class(thinking, name)


TWENTY_GAMES = "Konane(8).playNGames(20, MinimaxPlayer(8, 9), RandomPlayer(8), False)\n"
MOVABLE_PIECES = """
    def countMovablePieces(self, board, player):
        return len({tuple(move[:2]) for move in self.generateMoves(board, player)})

    def randomMove("""
EXTENDED_SCAFFOLD = SCAFFOLD.replace("\n    def randomMove(", MOVABLE_PIECES) + (
    "Konane(8).playNGames(1, SimplePlayer(8), RandomPlayer(8), True)\n"
)
ONE_PLY_DEEPER = """def leaves(board, side, depth):
    if depth > self.limit:
        return 1
    boards = [self.nextBoard(board, side, move) for move in self.generateMoves(board, side)[:2]]
    return sum(leaves(after, self.opponent(side), depth + 1) for after in boards)
other = self.opponent(self.side)
moves.sort(key=lambda move: leaves(self.nextBoard(board, self.side, move), other, 1))"""
STUBBORN_LOOP = """while True:
    try:
        while True:
            pass
    except:
        pass"""

PLAYING = [
    Habit("plain", konane_file()),
    Habit("top_level_games", konane_file() + TWENTY_GAMES, says="top_level_games.py:15"),
    Habit(
        "top_level_human",
        konane_file()
        + "depth = int(input('Depth? '))\n"
        + "winner = Konane(8).playOneGame(HumanPlayer(), MinimaxPlayer(8, depth), True)\n"
        + "print(winner)\n",
        says="skipped",
    ),
    Habit("top_level_exit", konane_file() + "import sys\nsys.exit()\n", says="skipped"),
    Habit("holds_scaffold", SCAFFOLD + player_class() + TWENTY_GAMES, says="skipped"),
    Habit("named_konane", konane_file(), file="konane.py"),
    Habit("other_name", konane_file(name="Kahuna", module="updatedKonane")),
    Habit("usual_name_and_more", konane_file() + player_class(name="Draft"), says="Draft"),
    Habit("redefines_simple", konane_file(name="Kahuna") + player_class(name="SimplePlayer")),
    Habit(
        "extended_scaffold",
        konane_file("self.countMovablePieces(board, self.side)"),
        says="konane.py",
        beside={"konane.py": EXTENDED_SCAFFOLD},
    ),
    Habit(
        "python_2_scaffold",
        konane_file(),
        says="the kit replaces konane.py",
        beside={"konane.py": "class Konane:\n    print 'B'\n"},
    ),
    Habit(
        "uses_alarm",
        konane_file(module="updatedKonane").replace(
            "def getMove", "@timed_out(3)\n    def getMove"
        ),
    ),
    Habit("prints_at_every_leaf", konane_file("for leaf in range(20000): print('leaf', leaf)")),
    Habit("writes_files", konane_file("open('moves.log', 'a').write(str(moves))")),
    Habit("tabs_and_crlf", konane_file().replace("    ", "\t").replace("\n", "\r\n")),
    Habit("one_ply_deeper", konane_file(ONE_PLY_DEEPER)),
    Habit("edits_the_board", konane_file("for row in board: row[:] = self.side * len(row)")),
    Habit(
        "own_search_module",
        konane_file("import games.rules, search; assert search.MINE and games.rules.MINE"),
        beside={"search.py": "MINE = True\n", "games/rules.py": "MINE = True\n"},
    ),
    Habit(
        "reversed_heuristic",
        "def heuristic(board):\n    black, white = board.scores()\n    return black - white\n",
        says="looks reversed",
        course="othello",
    ),
]

FAULTY = [
    Habit("calls_exit", konane_file("import sys; sys.exit(1)"), Fault.EXITED, "sys.exit(1)"),
    Habit("returns_none", konane_file("return None"), Fault.NO_MOVE, "None"),
    Habit("returns_board", konane_file("return board"), Fault.NOT_A_MOVE, "not a move"),
    Habit("gives_up", konane_file("return []"), Fault.NO_MOVE, "[]"),
    Habit("illegal_move", konane_file("return [0, 2, 0, 2]"), Fault.ILLEGAL_MOVE, "[0, 2, 0, 2]"),
    Habit(
        "raises_from_depth_3",
        konane_file("[0, 0, 0][self.limit]"),
        Fault.CRASHED,
        "IndexError: list index out of range (raises_from_depth_3.py:13)",
    ),
    Habit("loops_for_ever", konane_file(STUBBORN_LOOP), Fault.LATE, "no answer within"),
    Habit(
        "eats_memory",
        konane_file("self.hoard = []\nwhile True: self.hoard.append(bytes(1 << 20))"),
        Fault.OUT_OF_MEMORY,
        "memory",
    ),
]

EXCLUDED = [
    Habit("python_2_print", konane_file("print 'thinking'"), LoadProblem.PYTHON_2, "print", 13),
    Habit("python_2_xrange", konane_file("xrange(3)"), LoadProblem.PYTHON_2, "xrange", 13),
    Habit("syntax_error", konane_file("if moves"), LoadProblem.SYNTAX_ERROR, "':'", 13),
    Habit("missing_import", "\nimport search\n", LoadProblem.CRASHED, "named 'search'", 2),
    Habit("no_player", "from konane import *\n", LoadProblem.NO_PLAYER, "getMove"),
    Habit("scaffold_alone", SCAFFOLD, LoadProblem.NO_PLAYER, "getMove"),
    Habit(
        "several_players",
        konane_file(name="Bold") + player_class("moves.reverse()", name="Timid"),
        LoadProblem.SEVERAL_PLAYERS,
        "Bold, Timid",
    ),
    Habit(
        "never_told_its_colour",
        "class Game: pass\nclass Agent(Game):\n    def getMove(self, board): return []\n",
        LoadProblem.INCOMPATIBLE_SCAFFOLD,
        "no initialize(side)",
    ),
]

HABITS = {habit.name: habit for habit in PLAYING + FAULTY + EXCLUDED}
