"""A UCI engine as the referee talks to it."""

from collections.abc import Sequence

import chess.engine

from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import PATIENCE, Conditions, DeclaredParameter
from evolve.players.host.hosted_player import GRACE_SECONDS
from evolve.players.protocols.outside_engine import EngineAdapter, EngineError
from evolve.players.protocols.uci_options import as_parameter, settings_for
from evolve.players.protocols.uci_process import UciProcess
from evolve.tune.space import Point
from games.chess.boards import board_of, chess_move, our_move
from games.records.record import Thought
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.player import Limit

MOST_NODES = 10**15  # so that a game's total fits in 64 bits


class UciAdapter(EngineAdapter):
    _process: UciProcess | None

    def __init__(
        self, command: Sequence[str], options: Point, limit: Limit, conditions: Conditions
    ) -> None:
        super().__init__(command, lambda pipe: (), conditions)
        self.declared: tuple[DeclaredParameter, ...] = ()  # once a game has begun
        self._options, self._limit = options, conditions.in_time(limit)
        self._move_seconds = conditions.late_after(self._limit, GRACE_SECONDS)
        self._patience = conditions.seconds_to_hang
        self._board = chess.Board()

    def begin(self, start: Position, side: int, seed: int) -> None:
        self._board = board_of(start)
        with self._starting():
            self._new_game()

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        for move in moves[len(self._board.move_stack) :]:
            self._board.push(chess_move(move))
        seconds = self.clock.deadline if self.clock else self._move_seconds
        too_slow = Penalty.STALL  # until it is on the clock
        try:
            process = self._process or self._new_game()
            too_slow = Penalty.RANDOM_MOVE if seconds else Penalty.STALL
            search = process.client.play(self._board, self._go(), info=chess.engine.INFO_SCORE)
            found = process.ask("go", search, seconds or self._patience)
            if not found.move:
                raise EngineError("illegal move: it answered that it has none")
        except (EngineError, TimeoutError) as error:
            return self._fault(error, too_slow)
        nodes = min(max(found.info.get("nodes", 0), 0), MOST_NODES)
        return Answer(our_move(found.move), nodes, thought=_thought(found.info))

    def move_scores(self, position: Position) -> dict[Move, float]:
        """In centipawns, for as many moves as MultiPV allows."""
        board, wanted = board_of(position), chess.engine.INFO_SCORE | chess.engine.INFO_PV
        try:
            process = self._process or self._new_game()
            if not (option := process.client.options.get("MultiPV")):
                return {}
            lines = min(board.legal_moves.count(), option.max or 1)
            search = process.client.analyse(board, self._fixed_go(), multipv=lines, info=wanted)
            found = process.ask("go", search, self._move_seconds or self._patience)
        except (EngineError, TimeoutError) as error:
            self.close()
            raise InputError(f"{self._command[0]} gave no scores: {error}") from None
        scored = (each for each in reversed(found) if each.get("pv") and "score" in each)
        return {our_move(each["pv"][0]): _thought(each).worth for each in scored}

    def _go(self) -> chess.engine.Limit:
        if not (own := self.clock):
            return self._fixed_go()
        white, black = (own, own.opponent or own)[:: 1 if self._board.turn else -1]
        return chess.engine.Limit(
            depth=self._limit.depth,
            nodes=self._limit.nodes,
            white_clock=white.left,
            black_clock=black.left,
            white_inc=white.control.increment,
            black_inc=black.control.increment,
        )

    def _fixed_go(self) -> chess.engine.Limit:
        limit = self._limit
        depth = limit.depth if limit.nodes or limit.seconds else limit.max_depth
        return chess.engine.Limit(time=limit.seconds, depth=depth, nodes=limit.nodes)

    def _new_process(self) -> UciProcess:
        return UciProcess(self._command, self._memory_mb)

    def _new_game(self) -> UciProcess:
        process = self._process or self._shake_hands()
        process.ask("isready", process.client.new_game(), PATIENCE)
        return process

    def _shake_hands(self) -> UciProcess:
        process = self._start()
        assert isinstance(process, UciProcess)
        client = process.client
        try:
            process.ask("uci", client.initialize(), PATIENCE)
        except (EngineError, TimeoutError) as error:
            said = f" It last said {process.last_words!r}." if process.last_words else ""
            doubt = "" if client.id or client.options else " Does it speak UCI?"
            raise EngineError(f"{error}.{said}{doubt}") from None
        try:
            settings = settings_for(client.options, self._options)
        except InputError as error:
            raise EngineError(error) from None
        client.target_config.clear()  # of the defaults, which it would check again at every move
        process.ask("setoption", client.configure(settings), PATIENCE)
        process.ask("isready", client.ping(), PATIENCE)  # some set themselves up only now
        declared = (as_parameter(each, settings.get(each.name)) for each in client.options.values())
        self.declared = tuple(filter(None, declared))
        return process


def _thought(info: chess.engine.InfoDict) -> Thought:
    if "score" not in info:
        return Thought(depth=info.get("depth"))
    score = info["score"].relative
    moves = score.mate()
    plies = None if moves is None else 2 * moves - (moves > 0)
    return Thought(score.score(), plies, info.get("depth"))
