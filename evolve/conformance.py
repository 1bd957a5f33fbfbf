"""What every game must satisfy, checked over random games."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from evolve.play.openings import Pool, RandomOpenings
from evolve.plugin_check import check_plugins, compiling
from features.plugin_code import Plugin, blaming
from games import rules
from games.bitboard import squares_of
from games.game import Game
from games.geometry import Symmetry
from games.move_codes import code_of, name_of
from games.plain import PlainGame
from games.plain_board import PlainBoardGame
from games.records.record import final_result
from games.rules import HISTORY_SIZE, MAX_MOVES, MAX_PROGRESS, Move, Position
from games.states import rows_of
from games.user import LONGEST_GAME, checked_margin
from games.wide import field_words
from plytune_base.errors import InputError, found_in
from search.engine import Engine

OPENINGS_A_GAME = 5  # that are looked for, for each random game that is played
REQUIRED = (rules.generate_moves, rules.play, rules.is_over)
DOUBTED_GAMES = 200  # random ones, of which the second side should win at least one
LONGEST_SHOWN = 1500  # characters of a position, in a message
FEW_MOVES = 40
COMPARED_EVERY = 7  # plies, for the checks that take longer


@dataclass(frozen=True)
class Finding:
    name: str
    passed: bool
    detail: str


class Subject:
    """A game under test. Its engine is made only once its rules are known to hold."""

    def __init__(self, game: Game, plugins: tuple[Plugin, ...], games: int) -> None:
        self.game, self._plugins, self.games = game, plugins, games

    @cached_property
    def lines(self) -> list[list[Position]]:
        chooser = random.Random(1)
        return [list(_random_game(self.game, chooser)) for _ in range(self.games)]

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.game, self._plugins)


def check_game(game: Game, plugins: tuple[Plugin, ...], games: int) -> list[Finding]:
    """The rules in order, up to the first that is broken: each relies on those before it."""
    findings, subject = list[Finding](), Subject(game, plugins, games)
    for rule in RULES:
        name = rule.__name__.strip("_")
        try:
            with blaming(plugins):
                if detail := rule(subject):
                    findings.append(Finding(name, True, detail))
        except InputError as error:
            return [*findings, Finding(name, False, str(error))]
    return findings


def require(game: Game, holds: object, rule: str, position: Position) -> None:
    if not holds:
        raise InputError(f"{rule} The position is {_shown(game, position)}")


@contextmanager
def _at(game: Game, position: Position, move: Move | None = None) -> Iterator[None]:
    """Add the position to an error that the game's own code raises."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, InputError):
            doing = "" if move is None else f"The move is {game.format_move(move)}. "
            error.add_note(f"{doing}The position is {_shown(game, position)}")
        raise


def _shown(game: Game, position: Position) -> str:
    """A plain game's notation may rest on rules that have not yet been tested."""
    if not isinstance(game, PlainGame):
        return game.format_position(position)
    return f"{game.encode(position):.{LONGEST_SHOWN}}"


def _random_game(game: Game, chooser: random.Random) -> Iterator[Position]:
    if missing := [slot.__name__ for slot in REQUIRED if game.rule(slot) is slot]:
        raise InputError(f"The game's file needs a function {missing[0]}.")
    position, history = game.start(), [0] * HISTORY_SIZE
    has_passes = isinstance(game, PlainGame)  # between the moves of an extra turn
    for ply in range(LONGEST_GAME * (1 + has_passes) + 1):
        yield position
        with _at(game, position):
            check_position(game, position)
            moves = game.legal_moves(position)
        if not moves or game.rule(rules.is_drawn)(position, history, ply):
            return
        before, shown, move = (
            _contents(game, position),
            _shown(game, position),
            chooser.choice(moves),
        )
        with _at(game, position, move):
            after = game.play(position, move)
        if _contents(game, position) != before:
            raise InputError(
                "play must return a new position, and change none: copy the board first. "
                f"The position was {shown}"
            )
        if isinstance(game, PlainGame):
            is_state = isinstance(after.state, game.state_class)
            rule = f"play must return a {game.state_class.__name__}, not {after.state!r:.60}."
            require(game, is_state, rule, position)
        with _at(game, after):
            is_repeated = _contents(game, game.play(position, move)) == _contents(game, after)
        require(game, is_repeated, "The same move must always have the same result.", position)
        require(game, after.side == 1 - position.side, "The sides must take turns.", position)
        position = after
    raise InputError(f"A random game lasted over {LONGEST_GAME} plies. Add a rule, is_drawn.")


def _contents(game: Game, position: Position) -> object:
    """What can be told of a position, whatever objects it holds."""
    if not isinstance(game, PlainGame):
        return position
    if game.has_literal_fields:
        return game.encode(position)
    return position.state.side, [*map(name_of, position.state.moves())]


def check_position(game: Game, position: Position) -> None:
    if isinstance(game, PlainGame):
        _check_state(game, position)
    else:
        _check_bitboards(game, position)


def _check_state(game: PlainGame, position: Position) -> None:
    state = position.state
    require(game, state.side in (0, 1), "side must be 0 or 1.", position)
    moves = state.moves()
    require(game, moves is not None, "moves must return a list, empty at the end.", position)
    codes = [*map(code_of, moves)]
    require(game, len(set(codes)) == len(codes), "No two moves may print alike.", position)
    require(game, len(codes) <= MAX_MOVES, f"The limit is {MAX_MOVES:,} moves.", position)
    if isinstance(game, PlainBoardGame):
        lengths = [len(row) for row in rows_of(game.cells_of(state))]
        rows, columns = game.shape
        rule = f"cells must always give {rows} rows of {columns}."
        require(game, lengths == [columns] * rows, rule, position)


def _check_bitboards(game: Game, position: Position) -> None:
    if getattr(position, "_fields", ())[:3] != ("own", "enemy", "side"):
        raise InputError("A position is a NamedTuple that begins with own, enemy and side.")
    are_apart = game.geometry.counts or position.own & position.enemy == 0
    require(game, are_apart, "No square may have both sides.", position)
    lengths = field_words(type(position))
    fits = all(
        0 <= field < 2 ** (64 * words) for field, words in zip(position, lengths, strict=True)
    )
    require(game, fits, "Every field must fit in 64 bits. Mask after a shift or a ~.", position)
    found = game.rule(rules.generate_moves)(position, rules.move_buffer())
    is_count = isinstance(found, int) and found <= MAX_MOVES
    require(game, is_count, f"generate_moves must return a count, up to {MAX_MOVES}.", position)
    is_over = game.rule(rules.is_over)(position)
    require(game, is_over == (not found), "is_over must hold just when there is no move.", position)
    progress = game.rule(rules.progress)(position)
    require(game, 0 <= progress <= MAX_PROGRESS, f"progress is 0 to {MAX_PROGRESS}.", position)
    swap_sides = game.rule(rules.swap_sides)
    swapped = swap_sides(position)
    is_swap = swapped[:3] == (position.enemy, position.own, 1 - position.side)
    is_undone = swap_sides(swapped) == position
    require(game, is_swap and is_undone, "swap_sides must change the mover alone.", position)


def _legal_play(subject: Subject) -> str:
    lines = subject.lines
    return f"{len(lines)} random games, of {sum(map(len, lines)) / len(lines) - 1:.0f} plies each"


def _outcomes(subject: Subject) -> str:
    game, lines = subject.game, subject.lines
    ends = [line[-1] for line in lines if not game.legal_moves(line[-1])]
    if not ends and not game.is_built_in:
        raise InputError(f"No random game came to an end within {LONGEST_GAME} plies.")
    for end in ends:
        with found_in(f"In the position {_shown(game, end)}"), _at(game, end):
            checked_margin(game.rule(rules.final_margin)(end))
    if isinstance(game, PlainGame):
        _check_both_can_win(game)
    results = Counter(final_result(game, end) for end in ends)
    first, second = game.side_names
    unfinished = 0 if game.is_built_in else len(lines) - len(ends)
    drawn = f"; {unfinished} did not end, and count as draws" if unfinished else ""
    return f"{first} won {results[1]} and {second} {results[0]}{drawn}"


def _check_both_can_win(game: PlainGame) -> None:
    """An outcome that is the winner's number, or 1 and 0 for won and lost, is never below 0."""
    chooser, seen = random.Random(2), set()
    for _ in range(DOUBTED_GAMES):
        end = game.random_game(chooser, LONGEST_GAME)[-1]
        if not game.legal_moves(end):
            seen.add(end.state.outcome())
        if not seen <= {0, 1, 2}:
            return
    if len(seen) > 1:
        first, second = game.side_names
        raise InputError(
            f"In {DOUBTED_GAMES} random games, outcome gave only {sorted(seen)}. It must be below "
            f"0 when {second} has won. If {second} never can, give 10 for a win by {first}."
        )


def _cells(subject: Subject) -> str:
    """What has been worked out, so that its author can see whether that is right."""
    if not isinstance(game := subject.game, PlainBoardGame):
        return ""
    geometry = game.geometry
    for line in subject.lines:
        for position in line:
            game.cells(position)
    facts = [f"{geometry.rows}x{geometry.columns}", *["counts of seeds"] * geometry.counts]
    for owner, name in (*enumerate(game.side_names), (None, "neither")):
        codes = range(1, len(geometry.symbols))
        if symbols := [game.name_of_piece(each) for each in codes if geometry.owner(each) == owner]:
            facts.append(f"{name} has {', '.join(symbols)}")
    facts += ["pieces advance"] * bool(geometry.forward)
    facts += [f"{geometry.line} in a row wins"] * bool(geometry.line)
    return "; ".join(facts)


def _notation(subject: Subject) -> str:
    game, lines = subject.game, subject.lines
    for position in (position for line in lines for position in line):
        text, moves = game.format_position(position), game.legal_moves(position)
        try:
            again = game.parse_position(text)
        except InputError:
            again = None
        is_same = again and game.format_position(again) == text and game.legal_moves(again) == moves
        advice = " Its fields may hold numbers, strings, tuples, lists and arrays."
        rule = "A position must read back from its text." + advice * isinstance(game, PlainGame)
        require(game, is_same, rule, position)
        for move in moves[:3]:
            rule = "Each move needs a name of its own, in lower case and without spaces."
            named = [m for m in moves if game.format_move(m) == game.format_move(move)]
            word = "".join(game.format_move(move).lower().split())
            require(game, len(named) == 1 and word == game.format_move(move), rule, position)
    return "positions and moves read back"


def _symmetries(subject: Subject) -> str:
    game, lines = subject.game, subject.lines

    def image(of: Position, symmetry: Symmetry) -> Position:
        own, enemy = (sum(1 << symmetry[square] for square in squares_of(b)) for b in of[:2])
        return of._replace(own=own, enemy=enemy)

    def children(of: Position) -> list[Position]:
        return [game.play(of, move) for move in game.legal_moves(of)]

    # Konane offers only some of its first two moves.
    for position in (each for line in lines for each in line[2::COMPARED_EVERY]):
        for symmetry in game.symmetries[1:]:
            expected = sorted(image(child, symmetry) for child in children(position))
            is_same = sorted(children(image(position, symmetry))) == expected
            require(game, is_same, "A symmetry must leave the moves as they are.", position)
    symmetries = game.geometry.symmetries if game.has_cells else game.symmetries
    return f"{len(symmetries) - 1} besides the identity"


def _features(subject: Subject) -> str:
    check_plugins(subject.engine)
    return ", ".join(subject.engine.library.features)


def _search(subject: Subject) -> str:
    game, lines = subject.game, subject.lines
    engine = subject.engine
    for line in lines:
        require(game, engine.unpack(engine.pack(line)) == line, "It must be storable.", line[-1])
        for position in line[::COMPARED_EVERY]:
            depth = 2 if len(game.legal_moves(position)) <= FEW_MOVES else 1
            with compiling(engine):
                agrees = engine.perft(position, depth) == plain_perft(game, position, depth)
            rule = "The rules must give the same moves when compiled. Mask after a shift or a ~."
            require(game, agrees, rule, position)
    if not engine.is_interpreted:
        return "compiled, it sees the same moves as plain Python"
    return f"it runs as plain Python. {engine.obstacle}".strip(". ")


def _openings(subject: Subject) -> str:
    wanted = OPENINGS_A_GAME * subject.games
    with compiling(engine := subject.engine):
        found = min(len(RandomOpenings(engine, p, 0).between(0, wanted)) for p in Pool)
    if not found:
        raise InputError("The game is too small: it has no undecided openings to play from.")
    amount = f"{'at least ' * (found == wanted)}{found}"
    return f"{amount} distinct ones, of {engine.game.opening_plies} random plies"


def plain_perft(game: Game, position: Position, depth: int) -> int:
    if depth == 0:
        return 1
    if not (moves := game.legal_moves(position)):
        return int(game.perft_counts_finished_games)
    if depth == 1:
        return len(moves)
    return sum(plain_perft(game, game.play(position, move), depth - 1) for move in moves)


RULES: tuple[Callable[[Subject], str], ...] = (
    _legal_play, _outcomes, _cells, _notation, _symmetries, _features, _search, _openings,
)  # fmt: skip
