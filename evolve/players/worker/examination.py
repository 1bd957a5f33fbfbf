"""One board given to an evaluator twice, to see what a score alone would hide."""

import math
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from evolve.players.host.protocol import Message
from evolve.players.worker.diagnosis import explain_fault


def examined(call: Callable[[int], tuple[Any, bool]]) -> Message:
    """`call` takes a seed for `random`, and gives a score and whether the board was changed."""
    try:
        (first, is_changed), (second, _) = (call(random.getrandbits(32)) for _ in range(2))
        scores = float(first), float(second)
    except MemoryError:
        raise
    except Exception as error:
        return {"error": explain_fault(error, [Path.cwd()])[1]}
    if any(map(math.isnan, scores)):
        return {"error": "it returned nan or None, and no number"}
    return {"score": scores[0], "again": scores[1], "changes_board": is_changed}
