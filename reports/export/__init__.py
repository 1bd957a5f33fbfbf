"""A tuned evaluator as one standard-library file that plays in its course's scaffold."""

from reports.export.file import DEFAULT_SECONDS, player_source

__all__ = ["DEFAULT_SECONDS", "player_source"]
