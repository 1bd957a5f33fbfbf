"""The limits that need the operating system: memory, and not outliving the host.

An outside engine's guardian imports this file alone, so it may import nothing of ours.
"""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

WATCH_SECONDS = 0.1


def unenforced_limits() -> tuple[str, ...]:
    """One sentence for each limit that this system cannot enforce. Empty on Linux and macOS."""
    if sys.platform == "win32":
        return ("If a player crashes, processes that it started are not ended on this system.",)
    return ()


def cap_memory(megabytes: int | None) -> Callable[[], None]:
    """Cap the address space. Returns what lifts the cap, to make room for reporting a breach.

    The host watches memory on every system. This cap adds a MemoryError at the line to blame.
    """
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
        import subprocess

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
        try:  # with /T, whatever this process started goes too
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(os.getpid())], capture_output=True)
        finally:
            os._exit(1)
