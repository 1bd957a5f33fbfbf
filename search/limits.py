"""Stopping a search: at a node count, at a time, or when another thread says so."""

from search.compile.primitives import nanoseconds
from search.structs import UNLIMITED, Scratch

NODES_BETWEEN_CHECKS = 1000  # reading the clock costs about as much as one node


def set_limits(scratch: Scratch, node_limit: int, deadline: int) -> None:
    scratch.node_limit, scratch.deadline, scratch.exhausted = node_limit, deadline, False
    scratch.next_check = 0 if min(node_limit, deadline) < UNLIMITED else UNLIMITED


def is_interrupted(scratch: Scratch) -> bool:
    return bool(scratch.exhausted | scratch.cancelled)


def must_stop(scratch: Scratch) -> bool:
    """Look at the limits, if that is due, and say whether the search is interrupted."""
    if scratch.nodes > scratch.next_check:
        scratch.exhausted = scratch.nodes > scratch.node_limit or nanoseconds() > scratch.deadline
        scratch.next_check = min(scratch.nodes + NODES_BETWEEN_CHECKS, scratch.node_limit)
    return is_interrupted(scratch)
