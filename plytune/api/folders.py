"""Writing into a folder again and again, without ever replacing what a person wrote or edited."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from plytune.api.arguments import PathLike, check_writable
from plytune_base.writing import write_bytes, write_text

LEDGER = ".plytune-files.json"


class OutputFolder:
    """A hidden ledger holds a checksum of everything that was written to each file."""

    def __init__(self, folder: PathLike, force: bool) -> None:
        self._folder, self._force = Path(folder), force

    def check(self, names: Iterable[str], is_spare: Callable[[Path], bool]) -> None:
        """Refuse unless each file is absent, as it was written, or spare for another reason."""
        ledger = self._ledger()

        def is_ours(path: Path) -> bool:
            known = ledger.get(path.relative_to(self._folder).as_posix(), [])
            return _checksum(path.read_bytes()) in known or is_spare(path)

        for name in names:
            check_writable(self._folder / name, is_ours, self._force)

    def write(self, files: Mapping[str, bytes]) -> list[Path]:
        # The ledger goes first, so that a kill leaves no file that it cannot account for.
        ledger = self._ledger()
        for name, content in files.items():
            ledger[name] = sorted({*ledger.get(name, []), _checksum(content)})
        write_text(self._folder / LEDGER, json.dumps({"format_version": 1, "files": ledger}))
        for name, content in files.items():
            write_bytes(self._folder / name, content)
        return [(self._folder / name).absolute() for name in files]

    def _ledger(self) -> dict[str, list[str]]:
        try:
            files = json.loads((self._folder / LEDGER).read_bytes())["files"]
            return {name: [*map(str, checksums)] for name, checksums in files.items()}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return {}  # every file then counts as the user's own


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
