"""The heuristic that the grader swaps into an Othello player."""

import zlib

from evolve.players.host.protocol import Rows


def stand_in_value(rows: Rows, spread: int) -> int:
    """An arbitrary whole number from -spread to spread, always the same for a board."""
    return zlib.crc32("".join(rows).encode()) % (2 * spread + 1) - spread
