"""Stopping a search: at a node count, at a time, or when another thread says so."""

from search.compile.primitives import nanoseconds
from search.kernels.structs import UNLIMITED, ThreadData

NODES_BETWEEN_CHECKS = 1000  # reading the clock costs about as much as one node


def set_limits(thread: ThreadData, node_limit: int, deadline: int) -> None:
    thread.node_limit, thread.deadline, thread.exhausted = node_limit, deadline, False
    thread.next_check = 0 if min(node_limit, deadline) < UNLIMITED else UNLIMITED


def is_interrupted(thread: ThreadData) -> bool:
    return bool(thread.exhausted | thread.cancelled)


def must_stop(thread: ThreadData) -> bool:
    """Look at the limits, if that is due, and say whether the search is interrupted."""
    if thread.nodes > thread.next_check:
        thread.exhausted |= thread.nodes > thread.node_limit or nanoseconds() > thread.deadline
        thread.next_check = min(thread.nodes + NODES_BETWEEN_CHECKS, thread.node_limit)
    return is_interrupted(thread)
