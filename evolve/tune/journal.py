"""An Optuna journal that reaches the disk a whole generation at a time.

Optuna's own file backend locks and syncs on every change, which costs more than a trial's games,
and a killed process leaves it half a line. This one writes the same format.
"""

import json
from pathlib import Path
from typing import Any

from optuna.storages.journal import BaseJournalBackend

from plytune_base.writing import append_bytes

CHECKPOINT = "generations"  # the study attribute that is set last in each generation

LogEntry = dict[str, Any]


class Journal(BaseJournalBackend):
    """One process writes at a time; any number may read the file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unread = self._recover() if path.exists() else []
        self._read = 0
        self._unsaved: list[str] = []

    def read_logs(self, log_number_from: int) -> list[LogEntry]:
        # The storage reads each record once, in order, so none need be kept.
        records, self._unread = self._unread[log_number_from - self._read :], []
        self._read = log_number_from + len(records)
        return records

    def append_logs(self, logs: list[LogEntry]) -> None:
        self._unread += logs
        self._unsaved += [json.dumps(log, separators=(",", ":")) + "\n" for log in logs]
        if any(map(_is_checkpoint, logs)):
            append_bytes(self._path, "".join(self._unsaved).encode())
            self._unsaved = []

    def _recover(self) -> list[LogEntry]:
        """Read the file, and cut off any generation that was only partly written."""
        records: list[LogEntry] = []
        whole_records = whole_bytes = 0
        is_between_generations = False
        with self._path.open("r+b") as file:
            while (line := file.readline()).endswith(b"\n"):
                try:
                    records.append(json.loads(line))
                except ValueError:
                    break
                # A dashboard may add its own records after a checkpoint, but never a trial.
                is_between_generations &= "datetime_start" not in records[-1]
                is_between_generations |= _is_checkpoint(records[-1])
                if is_between_generations:
                    whole_records, whole_bytes = len(records), file.tell()
            file.truncate(whole_bytes)
        return records[:whole_records]


def _is_checkpoint(record: LogEntry) -> bool:
    return CHECKPOINT in record.get("user_attr", ())
