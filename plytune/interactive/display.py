"""Finding out whether a window can be shown."""

import os
import sys

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")  # SDL falls back to these without a word
OLDEST_PYGAME = (2, 5, 2)


def why_no_window() -> str | None:
    """The obstacle, or None once pygame's display is ready."""
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        return "there is no display"
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError:
        return "pygame is not installed (pip install pygame-ce)"
    if not getattr(pygame, "IS_CE", False) or tuple(pygame.version.vernum) < OLDEST_PYGAME:
        return "the window needs a recent pygame-ce, in place of the pygame that is installed"
    try:
        pygame.display.init()
    except pygame.error as error:
        return f"there is no display ({error})"
    driver = pygame.display.get_driver()
    if driver in UNSEEN_DRIVERS and driver != os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        return "there is no display"
    return None
