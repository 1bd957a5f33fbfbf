"""A tuned evaluator as one standard-library file that plays in its course's scaffold."""

from reports.export.file import evaluator_source, player_source

__all__ = ["evaluator_source", "player_source"]
