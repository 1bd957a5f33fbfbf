"""The same search in chess: on one board of python-chess's, and on through the captures."""

import math
from collections.abc import Hashable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any

import chess

from games.chess.boards import board_of, our_move
from games.chess.rules import FIFTY_MOVES, VALUES
from games.game import Game
from games.rules import Position
from search.plain.alphabeta import AlphaBeta, Evaluate, Found, final_value

FREE_CAPTURES = 4  # plies past the depth, after which only a recapture is followed
FEW_PIECES = 2  # a side with more than these, pawns aside, is taken to have a move at the horizon


class _Scribbled(Exception):
    """The evaluator did not put the board back as it found it."""


class ChessSearch(AlphaBeta):
    """`evaluate` is given a `chess.Board`. A position that comes a second time is a draw."""

    transposing_depth = 1

    def __init__(self, game: Game, evaluate: Evaluate, asks_searcher: bool) -> None:
        super().__init__(game, self._guarded, asks_searcher)
        self._evaluate, self._gives_copies = evaluate, False
        self._past: list[Hashable] = []

    def follow(self, position: Position, ply: int) -> None:
        self._past[ply:] = [self.key(board_of(position))]

    def search(self, root: Position, *limits: Any, **named: Any) -> Found:
        try:
            found = super().search(root, *limits, **named)
        except _Scribbled:
            self._gives_copies = True
            found = super().search(root, *limits, **named)
        found.lines[:] = [(value, list(map(our_move, moves))) for value, moves in found.lines]
        return found

    def enter(self, root: Position) -> chess.Board:
        self._seen = set(self._past[-root.idle_plies - 1 :])
        return board_of(root)

    def moves(self, node: chess.Board) -> list[chess.Move]:
        return list(node.generate_legal_moves())

    def side(self, node: chess.Board) -> int:
        return int(not node.turn)

    def key(self, node: chess.Board) -> Hashable:
        kinds = node.pawns, node.knights, node.bishops, node.rooks, node.queens, node.kings
        return kinds, node.occupied_co[chess.WHITE], node.turn, node.castling_rights, node.ep_square

    def value_after(
        self, node: chess.Board, move: chess.Move, depth: int, ply: int, alpha: float, beta: float
    ) -> float:
        self.visit()
        node.push(move)
        if (key := self.key(node)) in self._seen:
            value = 0.0
        else:
            self._seen.add(key)
            value = -self._value(node, depth, ply + 1, -beta, -alpha)
            self._seen.remove(key)
        node.pop()
        return value

    def likeliest_first(self, node: chess.Board) -> list[chess.Move]:
        return sorted(super().likeliest_first(node), key=partial(_prize, node), reverse=True)

    def _value(self, board: chess.Board, depth: int, ply: int, alpha: float, beta: float) -> float:
        is_check = board.is_check()
        has_few = (board.occupied_co[board.turn] & ~board.pawns).bit_count() <= FEW_PIECES
        if (depth > 0 or is_check or has_few) and not board.legal_moves:
            return final_value(-is_check, ply)
        if board.halfmove_clock >= FIFTY_MOVES or (has_few and board.is_insufficient_material()):
            return 0.0
        if depth > 0 or (is_check and depth > -FREE_CAPTURES):
            return self.best(board, self.ordered(board, depth, ply), depth, ply, alpha, beta)
        if (standing := self.static(board)) >= beta:
            return standing
        captures = _captures(board, are_free=depth > -FREE_CAPTURES)
        value = self.best(board, captures, depth, ply, max(alpha, standing), beta)
        if value <= standing:
            self._chain = None
        return max(value, standing)

    def _guarded(self, board: chess.Board, side: int) -> float:
        if self._gives_copies:
            return self._evaluate(board.copy(stack=1), side)
        before = self.key(board), len(board.move_stack)
        value = self._evaluate(board, side)
        if (self.key(board), len(board.move_stack)) != before:
            raise _Scribbled
        return value


def _captures(board: chess.Board, are_free: bool) -> Iterator[chess.Move]:
    """The captures and promotions that seem to pay, the best first."""
    targets = chess.BB_ALL if are_free else chess.BB_SQUARES[board.peek().to_square]
    moves = list(board.generate_pseudo_legal_captures(chess.BB_ALL, targets))
    seventh = chess.BB_RANK_7 if board.turn else chess.BB_RANK_2
    if are_free and (pawns := board.pawns & board.occupied_co[board.turn] & seventh):
        moves += board.generate_pseudo_legal_moves(pawns, chess.BB_ALL & ~board.occupied)
    prizes = [(prize, move) for move in moves if (prize := _prize(board, move))]
    prizes.sort(key=itemgetter(0), reverse=True)
    return (move for _, move in prizes if not board.is_into_check(move))  # the first may suffice


def _prize(board: chess.Board, move: chess.Move) -> float:
    """By the most valuable victim, then the least valuable piece; 0 if it seems to gain nothing."""
    if move.promotion:
        return math.inf if move.promotion == chess.QUEEN else 0
    if not (victim := board.piece_type_at(move.to_square) or board.is_en_passant(move)):
        return 0
    gain, risk = VALUES[victim], VALUES[board.piece_type_at(move.from_square) or 0]
    is_loss = risk > gain and board.is_attacked_by(not board.turn, move.to_square)
    return 0 if is_loss else gain - risk / VALUES[chess.QUEEN] / 2
