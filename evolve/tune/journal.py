"""Optuna storages for a study that advances a whole generation at a time.

Optuna's own file backend locks and syncs on every change, which costs more than a trial's games,
and a killed process leaves it half a line. The journal here writes the same format.
"""

import json
from pathlib import Path
from typing import Any

from optuna.storages import BaseStorage, InMemoryStorage, JournalStorage
from optuna.storages.journal import BaseJournalBackend

from plytune_base.writing import append_bytes

CHECKPOINT = "generations"  # the study attribute that is set last in each generation
# How CMA-ES names its state among a trial's attributes. Optuna does not promise this name: under
# another, results would be the same and the journal several times as long.
CMA_STATE = "cma:optimizer"

LogEntry = dict[str, Any]


class _OneStatePerGeneration(BaseStorage):
    """CMA-ES stores its state, which can be megabytes, on every trial. It reads back only one."""

    _trial_with_state: int | None = None

    def set_trial_system_attr(self, trial_id: int, key: str, value: Any) -> None:
        if key.startswith(CMA_STATE):
            if self._trial_with_state not in (None, trial_id):
                return
            self._trial_with_state = trial_id
        super().set_trial_system_attr(trial_id, key, value)  # type: ignore[safe-super]

    def set_study_user_attr(self, study_id: int, key: str, value: Any) -> None:
        super().set_study_user_attr(study_id, key, value)  # type: ignore[safe-super]
        if key == CHECKPOINT:
            self._trial_with_state = None


class Unsaved(_OneStatePerGeneration, InMemoryStorage):
    """For a study that need not outlive its process."""


class Journal(_OneStatePerGeneration, JournalStorage):
    """Reaches the disk at each checkpoint. One process writes at a time; any number may read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._records = _Records(_recover(path) if path.exists() else [])
        super().__init__(self._records)

    def set_study_user_attr(self, study_id: int, key: str, value: Any) -> None:
        super().set_study_user_attr(study_id, key, value)
        if key == CHECKPOINT:
            append_bytes(self._path, "".join(self._records.new_lines).encode())
            self._records.new_lines.clear()


class _Records(BaseJournalBackend):
    """The storage reads each record once, in order, so none is kept after that."""

    def __init__(self, unread: list[LogEntry]) -> None:
        self.unread = unread
        self.new_lines: list[str] = []
        self._read = 0

    def read_logs(self, log_number_from: int) -> list[LogEntry]:
        records, self.unread = self.unread[log_number_from - self._read :], []
        self._read = log_number_from + len(records)
        return records

    def append_logs(self, logs: list[LogEntry]) -> None:
        self.unread += logs
        self.new_lines += [json.dumps(log, separators=(",", ":")) + "\n" for log in logs]


def _recover(path: Path) -> list[LogEntry]:
    """Read the file, and cut off any generation that was only partly written.

    What a record means is Optuna's affair, so each is replayed to see what it does to the study.
    """
    records: list[LogEntry] = []
    backend = _Records([])
    replayed = JournalStorage(backend)
    whole_records = whole_bytes = generations = 0
    study_id = trials_at_checkpoint = None
    with path.open("r+b") as file:
        while (line := file.readline()).endswith(b"\n"):
            try:
                records.append(json.loads(line))
            except ValueError:
                break
            backend.unread.append(records[-1])
            if study_id is None:
                study_id = replayed.get_study_id_from_name(replayed.get_all_studies()[0].study_name)
            checkpoint = replayed.get_study_user_attrs(study_id).get(CHECKPOINT, 0)
            if checkpoint != generations:
                generations, trials_at_checkpoint = checkpoint, replayed.get_n_trials(study_id)
            if trials_at_checkpoint is None:
                continue
            # A dashboard may add its own records after a checkpoint, but never a trial.
            if replayed.get_n_trials(study_id) == trials_at_checkpoint:
                whole_records, whole_bytes = len(records), file.tell()
            else:
                trials_at_checkpoint = None
        file.truncate(whole_bytes)
    return records[:whole_records]
