"""Ending the command promptly, whatever it is in the middle of.

Python cannot interrupt foreign code such as LLVM's, and it drops an interruption that lands in a
callback. So a command has a moment to clear up, and is then ended outright. That is safe: every
file is written to survive a kill, and every child process ends when its parent does.
"""

import atexit
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

GRACE_SECONDS = 1.5
STOPPED = 130  # the exit status, as shells give it for Ctrl-C
SHOW_CURSOR = "\x1b[?25h"  # which a progress bar hides


@contextmanager
def stopping_promptly() -> Iterator[None]:
    """For the whole of a process's main function: it keeps the signal handlers."""
    stop = _Stop()
    stop.listen()
    try:
        yield
    except BaseException as error:
        has_succeeded = isinstance(error, SystemExit) and not error.code
        if has_succeeded:
            stop.status = 0
            _abandon_threads()
        elif stop.is_asked:  # whatever the error: libraries turn interruptions into their own
            stop.announce()
            raise SystemExit(STOPPED) from None
        raise


class _Stop:
    def __init__(self) -> None:
        self.is_asked, self.status = False, STOPPED
        self._interruption = KeyboardInterrupt()
        self._first_to_announce = threading.Lock()
        self._alarm, self._bell = socket.socketpair()

    def listen(self) -> None:
        self._bell.setblocking(False)
        signal.set_wakeup_fd(self._bell.fileno())  # is written to even when no handler can run
        threading.Thread(target=self._enforce, daemon=True).start()
        atexit.register(self._skip_teardown)  # which runs after those that are registered later
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:  # as Ctrl-C is in a background job
                signal.signal(number, self._interrupt)

    def announce(self) -> None:
        """Say so once. A run notes on the interruption how to go on with it."""
        if self._first_to_announce.acquire(blocking=False):
            notes = getattr(self._interruption, "__notes__", [])
            line = " ".join(["Stopped.", *notes[-1:]])
            with suppress(OSError):
                cursor = SHOW_CURSOR if os.isatty(2) else ""
                os.write(2, f"{cursor}{line}\n".encode(errors="replace"))

    def _interrupt(self, *_: Any) -> None:
        if not self.is_asked:  # a second Ctrl-C would only spoil the clearing up
            self.is_asked = True
            logging.disable()  # or libraries print the traceback of what was cut short
            sys.unraisablehook = lambda dropped: None
            raise self._interruption

    def _enforce(self) -> None:
        while self._alarm.recv(1)[0] not in (signal.SIGINT, signal.SIGTERM):
            pass
        time.sleep(GRACE_SECONDS)
        if self.status:
            self.announce()
        os._exit(self.status)

    def _skip_teardown(self) -> None:
        """Unloading numba and MLflow would take another second or two."""
        if self.is_asked:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(self.status)


def _abandon_threads() -> None:
    """After a success, do not wait for a compile that a closed window began."""
    main = threading.main_thread()
    if any(not thread.daemon and thread is not main for thread in threading.enumerate()):
        sys.stdout.flush()
        timer = threading.Timer(GRACE_SECONDS, os._exit, [0])
        timer.daemon = True
        timer.start()
