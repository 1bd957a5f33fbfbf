"""The limits that need the operating system: memory, and not outliving the host."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

WATCH_SECONDS = 0.1


def unenforced_limits() -> tuple[str, ...]:
    """One sentence for each limit that this system cannot enforce. Empty on Linux."""
    gaps: list[str] = []
    if sys.platform != "linux":
        gaps.append("The memory cap is not enforced on this system.")
    if sys.platform == "win32":
        gaps.append("Processes that a player starts are not ended on this system.")
    return tuple(gaps)


def cap_memory(megabytes: int | None) -> Callable[[], None]:
    """Cap the address space. Returns what lifts the cap, to make room for reporting a breach."""
    if sys.platform != "linux" or megabytes is None:  # macOS has the call but ignores it
        return lambda: None
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    cap = int(megabytes * 2**20)
    if soft != resource.RLIM_INFINITY:
        cap = min(cap, soft)
    resource.setrlimit(resource.RLIMIT_AS, (cap, hard))
    return lambda: resource.setrlimit(resource.RLIMIT_AS, before)


def guard(host: int, report_exit: Callable[[int], None]) -> None:
    """See to it that the player ends when the host does, however the host ends.

    This forks, and returns only in the child. The parent stays as a guardian that runs none of
    the player's code, so no endless loop or `except:` can get in its way. When the host sends it
    SIGTERM or vanishes, or the player dies, it deletes the scratch folder and ends its whole group.
    """
    if sys.platform == "win32":
        threading.Thread(target=_exit_with_windows_process, args=(host,), daemon=True).start()
        return
    scratch = Path.cwd()
    player = os.fork()
    if player == 0:
        return

    def end_player(*_: object) -> None:
        os.kill(player, signal.SIGKILL)

    def check_on_host(*_: object) -> None:
        if os.getppid() != host:
            end_player()

    try:
        signal.signal(signal.SIGTERM, end_player)
        signal.signal(signal.SIGALRM, check_on_host)
        signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
        _, status = os.waitpid(player, 0)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        report_exit(os.waitstatus_to_exitcode(status))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)


def _exit_with_windows_process(pid: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        os._exit(1)
