"""Independent random streams, each named by its purpose, all from the user's one seed."""

import hashlib

import numpy as np

from evolve.play.selfplay import RANDOM_RANGE
from search.engine import IntArray


def derive_seed(seed: int, *purpose: object) -> int:
    digest = hashlib.sha256(" ".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:4])


def stream(seed: int, *purpose: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *purpose))


def kernel_seeds(random: np.random.Generator, *shape: int) -> IntArray:
    """Seeds for the generator inside the compiled games."""
    return random.integers(1, RANDOM_RANGE, shape)
