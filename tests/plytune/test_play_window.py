"""The window under SDL's dummy driver, worked through mouse events."""

import random
import threading
import time

import pygame
import pytest
from support import EVERY_BOARD, random_positions

import plytune
from games import load_game
from plytune.interactive import window as window_module
from plytune.interactive.clicks import MoveEntry
from plytune.interactive.replay import KeptGame, Replay
from plytune.interactive.session import Session
from plytune.interactive.window import Window
from search.engine import Engine
from search.kernels.structs import FIRST
from search.player import Limit, Player

TWO_HOPS = "BWBWBW/WBWBWB/BW.W.W/WBWBWB/BWBWBW/WBWBWB B"


@pytest.fixture(autouse=True)
def dummy_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(window_module, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(window_module, "HOP_SECONDS", 0.002)
    yield
    pygame.display.quit()


@pytest.fixture
def open_window():
    sessions = []

    def opened(name, position=None, size=None, people=(0,), opponent=None):
        engine = Engine(load_game(name, size))
        start = engine.game.parse_position(position) if position else engine.game.start()
        players = [opponent or Player("first", policy=FIRST)] * 2
        sessions.append(Session(engine, players, engine.built_in("baseline"), start, people))
        return Window(sessions[-1])

    yield opened
    for session in sessions:
        session.close()


def click_at(window, *points):
    for point in points:
        pixel = window.canvas.to_pixels(point)
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1))
    window.frame()


def click(window, *squares):
    click_at(window, *map(window.board.centre, squares))


def press(window, label):
    click_at(window, next(each.area.center for each in window.buttons() if each.label == label))


def run_until(window, is_done):
    deadline = time.monotonic() + 300
    while not is_done():
        assert time.monotonic() < deadline
        window.frame()
        time.sleep(0.001)


def played(window):
    return [window.session.game.format_move(move) for move in window.session.moves]


def numbered(game, *numbers):
    squares = {game.square_label(square): square for square in range(64)}
    return [squares[str(number)] for number in numbers]


@pytest.mark.parametrize(
    ("name", "size", "side"),
    [
        ("konane", 5, "second"),
        ("konane", 8, "first"),
        ("othello", None, "first"),
        ("checkers", None, "second"),
        ("checkers-classroom", None, "first"),
    ],
)
def test_a_whole_game_is_played_with_the_mouse(name, size, side, monkeypatch, tmp_path):
    game, chooser, meant, headlines = load_game(name, size), random.Random(1), [], []

    def play_at_random(window):
        session = window.session
        while True:
            run_until(window, lambda: session.awaits_person or session.ending)
            if session.ending:
                return headlines.append(window.status()[0])
            move, plies = chooser.choice(game.legal_moves(session.position)), len(session.moves)
            meant.append((plies, game.format_move(move)))
            click(window, *game.path(move))
            if len(session.moves) == plies:
                press(window, "Stop here")

    monkeypatch.setattr(Window, "run", play_at_random)
    result = plytune.play(name, "baseline@2", size=size, side=side, workspace=tmp_path)

    assert len(meant) > 3
    assert all(result.moves[ply] == move for ply, move in meant)
    position = game.start()
    for move in result.moves:
        position = game.play(position, game.parse_move(position, move))
    assert not game.legal_moves(position)
    lead = position.own.bit_count() - position.enemy.bit_count() if name == "othello" else -1
    winner = position.side if lead > 0 else 1 - position.side
    assert result.result == ("1-0", "0-1")[winner]
    assert headlines == [f"{game.side_names[winner]} wins"]


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_every_legal_move_can_be_clicked_and_makes_itself(game):
    for position in random_positions(game, 150):
        moves = game.legal_moves(position)
        for move in filter(game.path, moves):
            entry = MoveEntry(game, position, moves)
            *early, made = map(entry.click, game.path(move))
            assert early == [None] * len(early)
            assert (entry.click(game.path(move)[-1]) if made is None else made) == move


@pytest.mark.parametrize(
    ("squares", "move"),
    [((16, 18, 20), "2,0-2,4"), ((16, 18, 18), "2,0-2,2"), ((16, 18, 1, 2, 18), "0,2-2,2")],
)
def test_a_konane_jump_goes_on_or_stops_or_is_given_up(open_window, squares, move):
    window = open_window("konane", TWO_HOPS, size=6, people=(0, 1))
    click(window, *squares[:-1])
    assert played(window) == []
    click(window, squares[-1])
    assert played(window) == [move]


@pytest.mark.parametrize("route", [(2, 9, 18), (2, 11, 18)])
def test_two_routes_with_the_same_ends_are_told_apart(open_window, route):
    window = open_window("checkers", "B:W6,7,14,15,32:B2", people=(0, 1))
    start, middle, end = numbered(window.session.game, *route)
    click(window, start, middle)
    press(window, "Stop here")  # English draughts does not allow it
    assert played(window) == []
    click(window, end)
    assert played(window) == ["x".join(map(str, route))]


def test_a_king_may_jump_round_to_where_it_began(open_window):
    window = open_window("checkers", "B:W6,7,14,15,32:BK2", people=(0, 1))
    click(window, *numbered(window.session.game, 2, 9, 18, 11, 2))
    assert played(window) == ["2x9x18x11x2"]


def test_hint_undo_sides_and_watching(open_window):
    window = open_window("konane", size=4)
    session = window.session
    press(window, "Hint")
    run_until(window, lambda: session.hint is not None)
    assert session.hint == session.engine.search(session.position, session.adviser).move
    click(window, *session.game.path(session.hint))
    run_until(window, lambda: len(session.moves) == 2)
    assert session.hint is None
    press(window, "Undo")
    assert played(window) == []
    press(window, "Play White")
    run_until(window, lambda: session.awaits_person)
    assert played(window) == ["0,0"]
    press(window, "Watch")
    run_until(window, lambda: session.ending)
    length = len(session.moves)
    press(window, "Back")
    window.frame()
    assert (len(session.moves), session.ending) == (length - 1, None)


def test_the_window_answers_while_the_computer_thinks_and_undo_stops_it(open_window):
    baseline = Engine(load_game("othello")).built_in("baseline")
    threads = set(threading.enumerate())
    window = open_window("othello", opponent=baseline.with_default(Limit(depth=50)))
    click(window, 37)
    assert window.status()[0].startswith("White is thinking")
    click(window, 43)  # one of White's moves
    assert played(window) == ["f5"]
    press(window, "Undo")
    assert (played(window), window.session.awaits_person) == ([], True)
    pygame.event.post(pygame.Event(pygame.QUIT))
    window.run()
    for thread in set(threading.enumerate()) - threads:
        thread.join(300)
    assert set(threading.enumerate()) <= threads


def test_a_recorded_game_is_stepped_through():
    engine, moves = Engine(load_game("othello")), ["f5", "d6", "c3"]
    start = engine.game.format_position(engine.game.start())
    kept = KeptGame(
        first="a\0\n", second="b", start=start, moves=moves, result="1-0", reason="b forfeits: died"
    )
    window = Window(Replay(engine, engine.built_in("baseline"), kept, "cup"))
    for label, plies in [("Next", 1), ("Next", 2), ("Back", 1), ("End", 3), ("Start", 0)]:
        press(window, label)
        assert played(window) == moves[:plies]
    press(window, "Go")
    run_until(window, lambda: window.session.ending)
    assert window.status() == ("Black wins", ["b forfeits: died."])
