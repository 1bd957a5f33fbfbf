"""The window on boards of every shape, with the clicks worked out from the cells."""

import random

import pygame
import pytest
from own_games import game_and_library

from plytune.interactive.clicks import paths_of
from plytune.interactive.session import Session
from plytune.interactive.window import Window
from search.engine import Engine


@pytest.fixture
def open_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def opened(name, position=None, size=None):
        game, library = game_and_library(name, size)
        engine = Engine(game, library.plugins)
        start, player = game.parse_position(position) if position else game.start(), "baseline"
        player = engine.built_in(player)
        return Window(Session(engine, [player, player], player, start, people=(0, 1)))

    yield opened
    pygame.display.quit()


def click(window, *places):
    """Each is a row and a column, or a button's label."""
    for place in places:
        if isinstance(place, str):
            [point] = [each.area.center for each in window.buttons() if each.label == place]
        else:
            point = window.board.centre(window.session.game.geometry.square(*place))
        pixel = window.canvas.to_pixels(point)
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1))
        window.frame()
    return [window.session.game.format_move(move) for move in window.session.moves]


@pytest.mark.parametrize(
    ("name", "size", "places", "moves"),
    [
        ("connect-four", None, [(0, 3), (5, 3), (2, 6)], ["4", "4", "7"]),
        ("gomoku", 19, [(18, 18), (18, 18), (9, 0)], ["s19", "a10"]),
        ("kalah", None, [(0, 1), (1, 1), (0, 1)], ["1", "6"]),
        ("pawn-sets", None, [(1, 0), (1, 2), (2, 3), (4, 4), (3, 4)], ["1,2,2,3", "4,4,3,4"]),
        ("sliders", None, [(3, 1), (2, 1), (1, 0), (2, 1)], ["b3b2", "a1b2"]),
    ],
)
def test_clicks_make_the_moves_that_they_show(open_window, name, size, places, moves):
    assert click(open_window(name, size=size), *places) == moves


def test_moves_on_the_same_squares_are_chosen_by_a_button(open_window):
    window = open_window("crowns", "pp../...P/p.../..../PPP. P")
    assert click(window, (1, 3), (0, 3)) == []
    assert click(window, "d1d0n") == ["d1d0n"]


def test_a_pit_is_found_from_the_seeds_alone():
    game, _ = game_and_library("kalah")
    for position in (each for seed in range(8) for each in game.random_game(random.Random(seed))):
        for move, path in paths_of(game, position, game.legal_moves(position)).items():
            name = game.format_move(move)
            pits = [] if name == "pass" else [(0, 7 - move) if position.side else (1, move)]
            assert list(map(game.geometry.place, path)) == pits
