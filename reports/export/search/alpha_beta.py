"""The search that all exported players share."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from math import inf
from time import monotonic
from typing import Any

from games.rules import MAX_MOVES, Position, generate_moves
from reports.export.search.deepening import DEEPEST, Deepening, OutOfTime
from search.kernels.scores import INFINITY, final_score

TABLE_SIZE = 300_000  # positions in one table
NO_MOVE = -1
ORDERING_DEPTH = 3  # from here up, it pays to evaluate every move just to sort them
FULL_DEPTH_MOVES = 2  # in timed play, later moves get a shallower look first
REDUCTION = 2


def legal_moves(position: Position) -> list[int]:
    """In the course's order."""
    moves = [0] * MAX_MOVES
    return moves[: generate_moves(position, moves)]


class Lazy(dict):  # type: ignore[type-arg]
    """A table that works out each entry when it is first asked for."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        self[key] = self.function(key)
        return self[key]


class Search:
    """Alpha-beta, in which every score is for the side to move (negamax).

    With a depth limit it finds exactly the minimax move. Without one it looks less far along
    moves that seem bad, and solves the ending. A subclass supplies the game.
    """

    stops_at_a_win = True

    def __init__(self) -> None:
        self.is_timed = False
        self.deadline = inf
        self.nodes = self.evaluations = self.depth = self.value = 0  # of the last search
        self.table: dict[Any, Any] = {}  # transpositions: (depth, lower bound, upper bound, move)
        self.leaves: dict[Any, int] = {}  # evaluations
        self.solved: dict[Any, Any] = {}  # what `solve` has proved
        self.history: dict[int, int] = defaultdict(int)  # how well each move has done so far
        self.killers = [NO_MOVE] * DEEPEST  # the last refutation, by depth

    def moves(self, position: Any) -> list[int]:
        """A new list of the legal moves, in any order."""
        raise NotImplementedError

    def play(self, position: Any, move: int) -> Any:
        raise NotImplementedError

    def evaluate(self, position: Any) -> Any:
        """None if the game is over."""
        raise NotImplementedError

    def is_plainly_legal(self, position: Any, move: int) -> bool:
        """Whether a move is known to be legal without listing them all."""
        return False

    def history_matters(self, position: Any, depth: int) -> bool:
        """Whether the position's value may depend on how it was reached."""
        return False

    def solve(self, position: Any, deadline: float) -> Any:
        """A move that is proved best, or None if none is found in a share of the time."""

    def best_move(self, position: Any, moves: list[int], limit: int | None, deadline: float) -> Any:
        """The first of the best among `moves`. For timed play, `limit` is None."""
        is_timed = limit is None
        for table in (self.table, self.leaves, self.solved):
            if len(table) > TABLE_SIZE // 2 or is_timed != self.is_timed:
                table.clear()
        for move in self.history:
            self.history[move] //= 4
        self.is_timed = is_timed
        self.nodes = self.evaluations = self.depth = 0
        if is_timed and (proved := self.solve(position, deadline)) is not None:
            return proved

        def score(move: int, depth: int, alpha: int, beta: int) -> Any:
            return -self.alpha_beta(self.play(position, move), depth - 1, -beta, -alpha)

        self.deadline, deepening = deadline, Deepening(moves, score)
        move = deepening.run(limit, is_timed or self.stops_at_a_win)
        self.depth, self.value = deepening.depth, deepening.value
        return move

    def leaf(self, position: Any) -> Any:
        self.nodes += 1
        score = self.leaves.get(position)
        if score is None:
            self.evaluations += 1
            score = self.evaluate(position)
            if score is None:
                return final_score(position, DEEPEST)
            if len(self.leaves) < TABLE_SIZE:
                self.leaves[position] = score
        return score

    def ordered_moves(self, position: Any, depth: int, guess: int) -> Iterator[int]:
        """The likeliest first. If the guess refutes the last move, the rest are never sorted."""
        moves = None if self.is_plainly_legal(position, guess) else self.moves(position)
        if moves is None or guess in moves:
            yield guess
            moves = moves or self.moves(position)
            moves.remove(guess)
        if depth >= ORDERING_DEPTH:
            moves.sort(key=lambda move: self.leaf(self.play(position, move)))
        else:
            moves.sort(key=self.history.__getitem__, reverse=True)
        yield from moves

    def alpha_beta(self, position: Any, depth: int, alpha: int, beta: int) -> Any:
        """The position's value if it lies between alpha and beta, and otherwise a bound on it."""
        if depth <= 0:
            return self.leaf(position)
        self.nodes += 1
        if monotonic() > self.deadline:
            raise OutOfTime

        # Step 1. Reuse what is known. Under a depth limit, a deeper result would pass the limit.
        known, guess = self.table.get(position), self.killers[depth]
        if known:
            known_depth, lower, upper, guess = known
            if self.is_timed:
                is_sound = known_depth >= depth
            else:
                is_sound = known_depth == depth and not self.history_matters(position, depth)
            if is_sound and (lower >= beta or lower == upper):
                return lower
            if is_sound and upper <= alpha:
                return upper

        # Step 2. Try moves, until one is so good that the opponent would avoid this position.
        best, floor, play, search = -INFINITY, alpha, self.play, self.alpha_beta
        for tried, move in enumerate(self.ordered_moves(position, depth, guess)):
            child = play(position, move)
            if tried == 0 or depth == 1:
                score = -search(child, depth - 1, -beta, -floor)
            else:
                # Most later moves are worse, and a null window shows that cheaply.
                score = INFINITY
                if self.is_timed and tried >= FULL_DEPTH_MOVES and depth > REDUCTION:
                    score = -search(child, depth - 1 - REDUCTION, -floor - 1, -floor)
                if score > floor:
                    score = -search(child, depth - 1, -floor - 1, -floor)
                if floor < score < beta:
                    score = -search(child, depth - 1, -beta, -floor)
            if score > best:
                best = score
                if best > floor:
                    floor, guess = best, move
                    if best >= beta:
                        self.history[move] += depth * depth
                        self.killers[depth] = move
                        break
        if best == -INFINITY:  # there was no move; with more depth left, the end came sooner
            return final_score(position, DEEPEST - depth)

        # Step 3. Remember the result.
        if known or len(self.table) < TABLE_SIZE:
            lower = best if best > alpha else -INFINITY
            self.table[position] = depth, lower, best if best < beta else INFINITY, guess
        return best
