"""The module `konane`, under the name that some versions of the course use."""

from konane import *  # noqa: F403
