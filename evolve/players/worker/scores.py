"""An evaluator's scores for a batch of boards, whatever kind of program it is in."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from evolve.players.host.protocol import Message
from evolve.players.worker.sloped import slopes_of

BATCH_SECONDS = 1.0  # after this the host is answered, so that slowness is not taken for a hang

Board = TypeVar("Board")


def batch_of_scores(
    score: Callable[[Board], Any], boards: Iterable[Board], seconds: float = BATCH_SECONDS
) -> Message:
    """The `scores` of as many boards as there is time for, with NaN where the evaluator fails.

    If its constants carry `slopes`, the answer has those too.
    """
    scores: list[float] = []
    slopes: list[float] = []
    deadline = time.perf_counter() + seconds
    for board in boards:
        try:
            scores.append(float(result := score(board)))
            slopes += slopes_of(result, len(scores) - 1)
        except MemoryError:
            raise
        except Exception:
            scores.append(math.nan)
        if time.perf_counter() > deadline:
            break
    return {"scores": scores, "slopes": slopes}
