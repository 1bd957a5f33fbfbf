"""Moved to plytune_base.loading."""

from plytune_base.loading.top_level import NoKeyboard

__all__ = ["NoKeyboard"]
