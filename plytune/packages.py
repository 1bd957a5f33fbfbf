"""plytune's other packages have common names, which a user's own files may also have."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from plytune_base import PACKAGES

ROOT = Path(__file__).resolve().parents[1]


class OwnPackagesFirst:
    """An import hook for the command, in whose process those names can only mean ours."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(ROOT)]) if name in PACKAGES else None


def prefer_own_packages() -> None:
    sys.meta_path.insert(0, OwnPackagesFirst)


def check_for_clashes() -> None:
    """In a user's program the names are theirs to keep, so a clash is reported, not overridden."""
    for name in PACKAGES:
        spec = find_spec(name)
        origin = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
        if origin and Path(origin).resolve() != ROOT / name / "__init__.py":
            raise ImportError(
                f"{origin} hides plytune's own package {name!r}. Rename it, or run your program "
                "from another folder. The `plytune` command works here as it is."
            )
