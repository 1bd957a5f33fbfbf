"""Processes that wait for their next task, since starting one costs as much as several games."""

import os
import threading
import weakref
from typing import NamedTuple

from evolve.players.host.hosted_player import HostedPlayer

MOST_IDLE = 2 * (os.cpu_count() or 1) + 2  # of all programs together: a game has two players


class _Idle(NamedTuple):
    owner: object
    host: HostedPlayer


_idle: list[_Idle] = []  # the last used last
_lock = threading.RLock()  # the garbage collector may come in on a thread that holds it


class KeptProcesses:
    """One program's. They end when nothing refers to this any more, if not before."""

    def __init__(self) -> None:
        self._owner = object()
        weakref.finalize(self, _close_all, self._owner)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()

    def take(self, fresh: HostedPlayer) -> HostedPlayer:
        """One that can stand in for a host that is not yet started, and otherwise that host."""
        with _lock:
            own = (each for each in _idle.copy() if each.owner is self._owner)
            if not (fitting := [each for each in own if each.host.key == fresh.key]):
                return fresh
            _idle.remove(chosen := max(fitting, key=lambda each: each.host.edits == fresh.edits))
        chosen.host.seconds = fresh.seconds
        return chosen.host

    def keep(self, host: HostedPlayer) -> None:
        if not host.is_usable:
            return host.close()
        with _lock:
            _idle.append(_Idle(self._owner, host))
            spare = _idle.pop(0) if len(_idle) > MOST_IDLE else None
        return spare.host.close() if spare else None

    def close(self) -> None:
        _close_all(self._owner)


def _close_all(owner: object) -> None:
    with _lock:
        own = [each for each in _idle.copy() if each.owner is owner]
        for each in own:
            _idle.remove(each)
    for each in own:
        each.host.close()
