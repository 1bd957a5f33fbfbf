"""A session in a pygame window."""

import time
from functools import partial

import pygame

from games.geometry import EMPTY
from games.rules import Move
from plytune.interactive import panel
from plytune.interactive.board_view import view_of
from plytune.interactive.canvas import BACKGROUND, GOLD, SIZE, Canvas
from plytune.interactive.clicks import MoveEntry, Path, codes_of, paths_of, route_of
from plytune.interactive.panel import Button
from plytune.interactive.session import SIDES, Session, printable

FRAMES_A_SECOND = 60
HOP_SECONDS = 0.16
PAUSE_SECONDS = 0.5  # before a computer's move, so that the last one can be seen
LONG_THOUGHT = 2.0  # seconds


class Window:
    def __init__(self, session: Session) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.display.set_caption(f"plytune: {session.title}")
        pygame.key.set_repeat(400, 80)
        self.canvas = Canvas(pygame.display.set_mode(SIZE, pygame.RESIZABLE))
        self.session, self.board = session, view_of(session.game)
        self.is_open, self.is_paused = True, session.is_recorded
        self._game, self._is_stepping = session.game, False
        self._scene: object = None  # as last drawn
        self._face_person()
        self._settle()

    def run(self) -> None:
        clock = pygame.Clock()
        try:
            while self.is_open:
                self.frame()
                clock.tick(FRAMES_A_SECOND)
        finally:
            pygame.display.quit()

    def frame(self) -> None:
        """Take the input, let the computer move if it is ready, and draw whatever has changed."""
        events = pygame.event.get()
        for event in events:
            self._handle(event)
        self._let_computer_move()
        # Drawing holds the GIL, which the compiler needs, so an unchanged scene is left alone.
        scene = self.status(), self._sliding_path()
        if events or self._sliding_path() or scene != self._scene:
            self._scene = scene
            self._draw()

    def buttons(self) -> list[Button]:
        session, is_on = self.session, not self.session.ending
        stepping = [
            Button("Back", self._undo, pygame.K_LEFT, session.can_undo),
            Button("Go" if self.is_paused else "Pause", self._toggle_pause, pygame.K_SPACE, is_on),
            Button("Next", self._step, pygame.K_RIGHT, is_on),
        ]
        if session.is_recorded:
            start = Button("Start", self._restart, pygame.K_HOME, session.can_undo)
            return panel.lay_out([stepping, [start, Button("End", self._end, pygame.K_END, is_on)]])
        playing = [
            Button("Undo", self._undo, pygame.K_u, session.can_undo),
            Button("Hint", session.think, pygame.K_h, session.awaits_person),
            Button("Stop here", self._stop_jump, pygame.K_RETURN, self.entry.move is not None),
        ]
        new_game = Button("New game", self._restart, pygame.K_n, bool(session.moves) or not is_on)
        colour_orders = {f"Play {self._game.side_names[side]}": frozenset({side}) for side in SIDES}
        adapters = [
            Button(label, partial(self._seat, sides), is_chosen=sides == session.people)
            for label, sides in (colour_orders | {"Watch": frozenset[int]()}).items()
        ]
        choices = [
            Button(printable(self._game.format_move(move)), partial(self._play, move))
            for move in self.entry.choices
        ]
        first_row = [*(playing if session.people else stepping), new_game]
        return [*panel.lay_out([first_row, adapters]), *panel.lay_out_choices(choices)]

    def status(self) -> tuple[str, list[str]]:
        """A headline, and the lines under it."""
        session, plies = self.session, len(self.session.moves)
        if session.ending:
            verdict, _, reason = session.describe_ending().partition(": ")
            return verdict, [reason]
        mover = self._game.side_names[session.position.side]
        details = [f"{ply + 1}. {session.describe_move(ply)}" for ply in range(plies)[-2:]]
        is_playing_on = not (session.awaits_person or session.is_recorded or self.is_paused)
        if session.is_thinking or is_playing_on:
            waited = time.monotonic() - self._changed_at
            if waited > LONG_THOUGHT and plies < 2:
                details.append("A first search may have to compile.")
            task = "Finding a hint" if session.awaits_person else f"{mover} is thinking"
            return task + "." * (int(3 * waited) % 4), details
        if self.entry.clicked and self.entry.move is not None:
            return "Jump on, or stop here", ["To stop, click the piece again."]
        if self.entry.clicked and self.entry.choices:
            return "Choose the move", ["Several use these squares. Each has a button below."]
        if session.hint is not None:
            details.append(f"Hint: {self._game.format_move(session.hint)}")
        return f"Your move, as {mover}" if session.awaits_person else f"{mover} to move", details

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self.is_open = False
        elif event.type == pygame.VIDEORESIZE and (surface := pygame.display.get_surface()):
            self.canvas = Canvas(surface)
        elif event.type == pygame.KEYDOWN:
            if event.key == pygame.K_ESCAPE:
                self.entry.clicked = ()
            self._press([each for each in self.buttons() if each.key == event.key])
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            point = self.canvas.to_units(event.pos)
            if (square := self.board.square_at(point)) is not None:
                self._play(self.entry.click(square))
            else:
                self._press([each for each in self.buttons() if each.area.collidepoint(point)])

    def _press(self, buttons: list[Button]) -> None:
        for button in buttons:
            if button.is_enabled:
                button.press()

    def _let_computer_move(self) -> None:
        if self.session.awaits_person or (self.is_paused and not self._is_stepping):
            return
        self.session.think()
        is_due = time.monotonic() >= self._changed_at + self._slide_seconds + PAUSE_SECONDS
        plies = len(self.session.moves)
        if (is_due or self._is_stepping) and self.session.advance():
            self._settle(slides=len(self.session.moves) > plies)

    def _settle(self, slides: bool = False) -> None:
        """Start afresh from the session as it now stands."""
        session, game = self.session, self._game
        moves = session.legal_moves if session.awaits_person else []
        self.entry = MoveEntry(game, session.position, moves)
        self._last_path: Path = ()
        self._route: Path = ()
        if session.moves:
            before, move = session.positions[-2], session.moves[-1]
            self._last_path = paths_of(game, before, game.legal_moves(before))[move]
            self._route = route_of(game, before, move, self._last_path) if slides else ()
        self._slide_seconds = HOP_SECONDS * len(self._route[1:])
        self._changed_at, self._is_stepping = time.monotonic(), False

    def _sliding_path(self) -> Path:
        return self._route if time.monotonic() < self._changed_at + self._slide_seconds else ()

    def _play(self, move: Move | None) -> None:
        if move is not None:
            self.session.play(move)
            self._settle()

    def _stop_jump(self) -> None:
        self._play(self.entry.move)

    def _undo(self) -> None:
        self.session.undo()
        self.is_paused = not self.session.people
        self._settle()

    def _restart(self) -> None:
        self.session.rewind(0)
        self.is_paused = self.session.is_recorded
        self._settle()

    def _end(self) -> None:
        while self.session.advance():
            pass
        self._settle()

    def _step(self) -> None:
        self.is_paused = self._is_stepping = True
        self._let_computer_move()

    def _toggle_pause(self) -> None:
        self.is_paused = not self.is_paused

    def _seat(self, sides: frozenset[int]) -> None:
        self.session.seat_people(sides)
        self.is_paused = False
        self._face_person()
        self._settle()

    def _face_person(self) -> None:
        self.board.is_turned = self._game.has_home_rows and self.session.people == {1}

    def _draw(self) -> None:
        canvas, session = self.canvas, self.session
        canvas.surface.fill(BACKGROUND)
        self._draw_board()
        panel.draw_players(canvas, session)
        panel.draw_status(canvas, *self.status(), is_final=session.ending is not None)
        panel.draw_shares(canvas, session)
        panel.draw_buttons(canvas, self.buttons(), canvas.to_units(pygame.mouse.get_pos()))
        pygame.display.flip()

    def _draw_board(self) -> None:
        canvas, board, session, clicked = self.canvas, self.board, self.session, self.entry.clicked
        board.draw_squares(canvas, self._last_path)
        if path := self._sliding_path():
            hops = min((time.monotonic() - self._changed_at) / HOP_SECONDS, len(path) - 1)
            board.draw_pieces(canvas, session.positions[-2], path, hops)
            return
        board.draw_route(canvas, clicked, GOLD)
        is_carried = clicked and codes_of(self._game, session.position)[clicked[0]] != EMPTY
        board.draw_pieces(canvas, session.position, clicked if is_carried else (), len(clicked[1:]))
        board.draw_choices(canvas, session.position, self.entry)
        if session.hint is not None:
            board.draw_hint(canvas, self.entry.paths[session.hint])
