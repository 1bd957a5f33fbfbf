"""Play checkers in a window: you are Red, with the mouse, and the computer is White."""

from __future__ import annotations

import argparse

import pygame

from checkers.constants import COLS, HEIGHT, RED, ROWS, SQUARE_SIZE, WHITE, WIDTH, Color
from checkers.game import Game
from minimax.algorithm import minimax

FPS = 60
DEFAULT_DEPTH = 2


def get_row_col_from_mouse(position: tuple[int, int]) -> tuple[int, int]:
    x, y = position
    return min(y // SQUARE_SIZE, ROWS - 1), min(x // SQUARE_SIZE, COLS - 1)


def play(game: Game, depth: int) -> Color | None:
    """Play to the end and return the winner, or None if the window is closed first."""
    clock = pygame.time.Clock()
    while True:
        game.update()
        if game.winner() is not None:
            return game.winner()
        if game.turn == WHITE:
            _, board = minimax(game.get_board(), depth, True, game)
            game.ai_move(board)
            continue
        event = pygame.event.poll()
        if event.type == pygame.QUIT:
            return None
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            game.select(*get_row_col_from_mouse(event.pos))
        elif event.type == pygame.NOEVENT:
            clock.tick(FPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=DEFAULT_DEPTH, help="moves to look ahead")
    depth = parser.parse_args().depth
    if depth < 1:
        parser.error(f"--depth must be at least 1, not {depth}")
    pygame.display.init()
    pygame.display.set_caption("Checkers")
    winner = play(Game(pygame.display.set_mode((WIDTH, HEIGHT))), depth)
    if winner is not None:
        print("Red wins" if winner == RED else "White wins")
    pygame.quit()


if __name__ == "__main__":
    main()
