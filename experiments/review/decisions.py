"""The moves that a player makes, in games of its own or in the positions of recorded ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from evolve.play.referee.game import Penalty
from evolve.players.protocols.server import ServedPlayer
from games.records.record import GameRecord
from games.rules import Move, Position
from search.player import Limit

MOST_PLIES = 70  # of a game, after its opening
MOST_GAMES = 1000  # a game may offer hardly any choices


@dataclass(frozen=True)
class Decision:
    """A move that was one of several."""

    game: int
    ply: int
    position: Position
    move: Move


class NoMove(Exception):
    """The player under review failed to give a move."""

    def __init__(self, position: Position, reason: str, is_hung: bool) -> None:
        super().__init__(reason)
        self.position, self.reason, self.is_hung = position, reason, is_hung


def move_of(player: ServedPlayer, positions: Sequence[Position], moves: Sequence[Move]) -> Move:
    answer = player.answer(positions, moves, Limit())
    if answer.penalty:
        raise NoMove(positions[-1], answer.reason, answer.penalty is not Penalty.FORFEIT)
    return answer.move


def in_games(
    player: ServedPlayer, opponent: ServedPlayer | None, chooser: Random
) -> Iterator[Decision]:
    """From random openings, with each colour in turn. With no opponent, it plays both."""
    game = player.game
    for number in range(MOST_GAMES):
        positions, moves = [game.start()], list[Move]()
        opening = game.opening_plies if game.opening_plies < game.usual_plies // 3 else 2
        for ply in range(opening + MOST_PLIES):
            if not (legal := game.legal_moves(position := positions[-1])):
                break
            if ply < opening:
                move = chooser.choice(legal)
            elif opponent and position.side != number % 2:
                move = opponent.choose(positions, moves, Limit()).move
            else:
                move = move_of(player, positions, moves)
                if len(legal) > 1:
                    yield Decision(number, ply, position, move)
            moves.append(move)
            positions.append(game.play(position, move))


def in_records(
    player: ServedPlayer, records: Sequence[GameRecord], chooser: Random
) -> Iterator[Decision]:
    """What it would play in their positions, whoever played them."""
    game = player.game
    for number, record in enumerate(chooser.sample(records, len(records))):
        positions = record.positions(game)
        for ply, position in enumerate(positions):
            if len(game.legal_moves(position)) > 1:
                move = move_of(player, positions[: ply + 1], record.moves[:ply])
                yield Decision(number, ply, position, move)
