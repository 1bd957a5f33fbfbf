"""Settings for the tests and the commands that they start. Import this before numba."""

import gc
import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
COURSE_GAMES = ("konane", "othello", "checkers", "checkers-classroom")

# Level 1 compiles a third sooner. A cached kernel does not record its level, so a cache that
# someone else chose keeps numba's own.
if "PLYTUNE_CACHE" not in os.environ:
    os.environ["PLYTUNE_CACHE"] = str(ROOT / ".kernel_cache")
    os.environ.setdefault("NUMBA_OPT", "1")

# The tests already fill every core, and idle threads of these libraries spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# At the default of 700, the collector keeps walking the million objects that the libraries hold.
gc.set_threshold(50_000)
